class Rational
  def numerator = @__numerator
  def denominator = @__denominator
  def to_r = self
  def to_i = @__numerator < 0 ? -(-@__numerator / @__denominator) : @__numerator / @__denominator
  def to_f = Primitive.float_from_ratio(@__numerator, @__denominator)
  def to_s = "#{@__numerator}/#{@__denominator}".force_encoding(Encoding::US_ASCII)
  def inspect = "(#{@__numerator}/#{@__denominator})".force_encoding(Encoding::US_ASCII)
  def hash = [Rational, @__numerator, @__denominator].hash
  def positive? = @__numerator > 0
  def negative? = @__numerator < 0
  def -@ = Primitive.rational_new(-@__numerator, @__denominator)
  def abs = @__numerator < 0 ? Primitive.rational_new(-@__numerator, @__denominator) : self
  alias magnitude abs

  def +(other)
    case other
    when Rational then Primitive.rational_sum(@__numerator, @__denominator, other.numerator, other.denominator)
    when Integer then Primitive.rational_new(@__numerator + other * @__denominator, @__denominator)
    when Float then to_f + other
    else Primitive.numeric_apply(self, :+, other)
    end
  end

  def -(other)
    case other
    when Rational then Primitive.rational_sum(@__numerator, @__denominator, -other.numerator, other.denominator)
    when Integer then Primitive.rational_new(@__numerator - other * @__denominator, @__denominator)
    when Float then to_f - other
    else Primitive.numeric_apply(self, :-, other)
    end
  end

  def *(other)
    case other
    when Rational, Integer then Primitive.rational_product(@__numerator, @__denominator, other.numerator, other.denominator)
    when Float then to_f * other
    else Primitive.numeric_apply(self, :*, other)
    end
  end

  def /(other)
    case other
    when Rational, Integer then Primitive.rational_product(@__numerator, @__denominator, other.denominator, other.numerator)
    when Float then to_f / other
    else Primitive.numeric_apply(self, :/, other)
    end
  end
  alias quo /

  def fdiv(other) = other == 0 ? to_f / 0.0 : (self / other).to_f

  def **(exponent)
    return Primitive.rational_new(1, 1) if Numeric === exponent && !(Float === exponent) && exponent == 0
    exponent = exponent.numerator if Rational === exponent && exponent.denominator == 1
    if Integer === exponent
      return Primitive.rational_new(@__numerator**exponent, @__denominator**exponent) if exponent > 0
      Primitive.rational_reduce(@__denominator**-exponent, @__numerator**-exponent)
    elsif Rational === exponent && (self == 0 || self == 1)
      exponent < 0 ? 1 / self : self
    elsif Float === exponent || Rational === exponent
      to_f**exponent
    else
      Primitive.numeric_apply(self, :**, exponent)
    end
  end

  def <=>(other)
    case other
    when Rational, Integer then @__numerator * other.denominator <=> other.numerator * @__denominator
    when Float then to_f <=> other
    else Primitive.numeric_compare(self, other)
    end
  end

  def ==(other)
    case other
    when Rational, Integer then @__numerator == other.numerator && @__denominator == other.denominator
    when Float then to_f == other
    else other == self ? true : false
    end
  end

  def coerce(other)
    case other
    when Rational, Integer then [other.to_r, self]
    when Float then [other, to_f]
    when Complex then Primitive.exact_zero?(other.imaginary) ? [Rational(other.real), self] : [other, to_c]
    else raise TypeError, "#{Primitive.class_of(other)} can't be coerced into Rational"
    end
  end

  def rationalize(tolerance = 0) = Primitive.rational_near(self, tolerance)

  private

  def marshal_dump = Primitive.copy_named_variables(self, [@__numerator, @__denominator])
end

class String
  def to_r = Primitive.rational_parse(self, false)
end

module Kernel
  module_function

  def Rational(numerator, denominator = (is_whole = true; 1), exception: true)
    return Primitive.rational_reduce(numerator, denominator) if Integer === numerator && Integer === denominator && true == exception
    Primitive.numeric_converting(exception) do
      is_whole ? Primitive.rational_from(numerator) : Primitive.rational_from_pair(numerator, denominator)
    end
  end
end

module Primitive
  def self.rational_literal(numerator, denominator) = rational_reduce(numerator, denominator)
  def self.exact_zero?(number) = !(Float === number) && number == 0

  def self.rational_reduce(numerator, denominator)
    raise ZeroDivisionError, "divided by 0" if denominator == 0
    divisor = numerator.gcd(denominator)
    divisor = -divisor if denominator < 0
    rational_new(numerator / divisor, denominator / divisor)
  end

  # a/b + c/d. This and the product cancel early, so that a huge operand meets only small ones in `gcd`.
  def self.rational_sum(a, b, c, d)
    shared = b.gcd(d)
    numerator = a * (d / shared) + c * (b / shared)
    common = numerator.gcd(shared)
    rational_new(numerator / common, (b / shared) * (d / common))
  end

  def self.rational_product(a, b, c, d)
    raise ZeroDivisionError, "divided by 0" if d == 0
    first = a.gcd(d)
    second = c.gcd(b)
    first = -first if d < 0
    rational_new((a / first) * (c / second), (b / second) * (d / first))
  end

  def self.rational_scaled(mantissa, exponent)
    return rational_new(0, 1) if mantissa == 0
    exponent < 0 ? rational_reduce(mantissa, 10**-exponent) : rational_new(mantissa * 10**exponent, 1)
  end

  def self.rational_near(number, tolerance)
    low, high = number.abs - tolerance.abs, number.abs + tolerance.abs
    return number.to_r if low == high
    simplest = rational_simplest_between(low, high)
    number < 0 ? -simplest : simplest
  end

  # Follows the continued fractions of both bounds until they part.
  def self.rational_simplest_between(low, high)
    numerator, denominator, earlier_numerator, earlier_denominator = 1, 0, 0, 1
    until (term = low.ceil) < high
      term -= 1
      numerator, earlier_numerator = term * numerator + earlier_numerator, numerator
      denominator, earlier_denominator = term * denominator + earlier_denominator, denominator
      low, high = 1 / (high - term), 1 / (low - term)
    end
    rational_reduce(term * numerator + earlier_numerator, term * denominator + earlier_denominator)
  end

  def self.rational_convert(object) = numeric_convert(object, Rational, :to_r)

  def self.rational_from(object)
    object = object.real if Complex === object && exact_zero?(object.imaginary)
    return rational_parse(object, true) if String === object
    raise TypeError, "can't convert nil into Rational" if nil.equal?(object)
    unless Numeric === object
      integer = (Integer.try_convert(object) rescue nil)
      return rational_new(integer, 1) if integer
      text = try_to_str(object)
      return rational_parse(text, true) if text
    end
    rational_convert(object)
  end

  def self.rational_from_pair(numerator, denominator)
    raise TypeError, "can't convert nil into Rational" if nil.equal?(numerator) || nil.equal?(denominator)
    numerator, denominator = [numerator, denominator].map do |part|
      next rational_from(part) unless Numeric === part
      part = part.real if Complex === part && exact_zero?(part.imaginary)
      Float === part ? part.to_r : part
    end
    (rational_convert(numerator) rescue numerator) / denominator
  end

  def self.rational_parse(text, strict)
    at, negative = numeric_scan_sign(text, numeric_skip_spaces(text, 0))
    number, at = numeric_scan(text, at)
    at += 1 if number && text.getbyte(at) == ".".ord && Integer === number
    if number && text.getbyte(at) == "/".ord && (divisor = numeric_scan(text, at + 1))
      number, at = number.to_r / divisor[0], divisor[1]
    end
    numeric_check_parsed(text, at) if strict
    (negative && number ? -number : number || 0).to_r
  end

  def self.numeric_skip_spaces(text, at)
    at += 1 while (byte = text.getbyte(at)) && (byte == 32 || (byte >= 9 && byte <= 13))
    at
  end

  # Gives the offset after any sign, and whether that was a minus.
  def self.numeric_scan_sign(text, at)
    byte = text.getbyte(at)
    [byte == "+".ord || byte == "-".ord ? at + 1 : at, byte == "-".ord]
  end

  def self.numeric_check_parsed(text, at)
    return if at && numeric_skip_spaces(text, at) == text.bytesize
    raise ArgumentError, "invalid value for convert(): #{text.inspect}"
  end
end
