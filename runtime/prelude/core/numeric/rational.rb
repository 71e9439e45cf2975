class Rational
  def numerator = @__numerator
  def denominator = @__denominator
  def to_r = self
  def to_i = @__numerator < 0 ? -(-@__numerator / @__denominator) : @__numerator / @__denominator
  def to_f = Primitive::Floats.from_ratio(@__numerator, @__denominator)
  def to_s = "#{@__numerator}/#{@__denominator}".force_encoding(Encoding::US_ASCII)
  def inspect = "(#{@__numerator}/#{@__denominator})".force_encoding(Encoding::US_ASCII)
  def hash = [:Rational, @__numerator, @__denominator].hash
  def positive? = @__numerator > 0
  def negative? = @__numerator < 0
  def -@ = Primitive::Rationals.new(-@__numerator, @__denominator)
  def abs = @__numerator < 0 ? Primitive::Rationals.new(-@__numerator, @__denominator) : self
  alias magnitude abs

  def +(other)
    case other
    when Rational then Primitive::Rationals.sum(@__numerator, @__denominator, other.numerator, other.denominator)
    when Integer then Primitive::Rationals.new(@__numerator + other * @__denominator, @__denominator)
    when Float then to_f + other
    else Primitive::Numbers.apply(self, :+, other)
    end
  end

  def -(other)
    case other
    when Rational then Primitive::Rationals.sum(@__numerator, @__denominator, -other.numerator, other.denominator)
    when Integer then Primitive::Rationals.new(@__numerator - other * @__denominator, @__denominator)
    when Float then to_f - other
    else Primitive::Numbers.apply(self, :-, other)
    end
  end

  def *(other)
    case other
    when Rational, Integer
      Primitive::Rationals.product(@__numerator, @__denominator, other.numerator, other.denominator)
    when Float then to_f * other
    else Primitive::Numbers.apply(self, :*, other)
    end
  end

  def /(other)
    case other
    when Rational, Integer
      Primitive::Rationals.product(@__numerator, @__denominator, other.denominator, other.numerator)
    when Float then to_f / other
    else Primitive::Numbers.apply(self, :/, other)
    end
  end
  alias quo /

  def fdiv(other)
    return other == 0 ? to_f / 0.0 : (self / other).to_f if Primitive::Numbers.core?(other)
    Primitive.equals?(other, 0) ? to_f / 0.0 : dispatch(self / other).to_f
  end

  def **(exponent)
    return Primitive::Rationals.new(1, 1) if Numeric === exponent && Primitive::Numbers.exact_zero?(exponent)
    exponent = exponent.numerator if Rational === exponent && exponent.denominator == 1
    if Integer === exponent
      return Primitive::Rationals.new(@__numerator**exponent, @__denominator**exponent) if exponent > 0
      Primitive::Rationals.reduce(@__denominator**-exponent, @__numerator**-exponent)
    elsif Rational === exponent && (self == 0 || self == 1)
      exponent < 0 ? 1 / self : self
    elsif Float === exponent || Rational === exponent
      to_f**exponent
    else
      Primitive::Numbers.apply(self, :**, exponent)
    end
  end

  def <=>(other)
    case other
    when Rational, Integer then @__numerator * other.denominator <=> other.numerator * @__denominator
    when Float then to_f <=> other
    else Primitive::Numbers.compare(self, other)
    end
  end

  def ==(other)
    case other
    when Rational, Integer then @__numerator == other.numerator && @__denominator == other.denominator
    when Float then to_f == other
    else dispatch(other) == self ? true : false
    end
  end

  def coerce(other)
    case other
    when Rational, Integer then [other.to_r, self]
    when Float then [other, to_f]
    when Complex then Primitive::Numbers.exact_zero?(other.imaginary) ? [Rational(other.real), self] : [other, to_c]
    else raise TypeError, "#{Primitive.class_of(other)} can't be coerced into Rational"
    end
  end

  def rationalize(tolerance = 0) = Primitive::Rationals.near(self, tolerance)

  private

  def marshal_dump = Primitive::Numbers.copy_named_variables(self, [@__numerator, @__denominator])
end

module Kernel
  module_function

  def Rational(numerator, denominator = (is_whole = true; 1), exception: true)
    if true.equal?(exception)
      return Primitive::Rationals.reduce(numerator, denominator) if Integer === numerator && Integer === denominator
      return Primitive::Rationals.parse(numerator) if is_whole && String === numerator
    end
    Primitive::Numbers.converting(exception) do
      is_whole ? Primitive::Rationals.from(numerator) : Primitive::Rationals.from_pair(numerator, denominator)
    end
  end
end

module Primitive::Rationals
  # a/b + c/d. This and the product cancel early, so that a huge operand meets only small ones in `gcd`.
  def self.sum(a, b, c, d)
    shared = b.gcd(d)
    numerator = a * (d / shared) + c * (b / shared)
    common = numerator.gcd(shared)
    new(numerator / common, (b / shared) * (d / common))
  end

  def self.product(a, b, c, d)
    raise ZeroDivisionError, "divided by 0" if d == 0
    first = a.gcd(d)
    second = c.gcd(b)
    first = -first if d < 0
    new((a / first) * (c / second), (b / second) * (d / first))
  end

  def self.near(number, tolerance)
    tolerance = Primitive::Numbers.magnitude(tolerance)
    low, high = number.abs - tolerance, number.abs + tolerance
    return number.to_r if low == high
    simplest = simplest_between(low, high)
    number.negative? ? -simplest : simplest
  end

  # Follows the continued fractions of both bounds until they part.
  def self.simplest_between(low, high)
    numerator, denominator, earlier_numerator, earlier_denominator = 1, 0, 0, 1
    until (high <=> (term = low.ceil)) == 1
      term -= 1
      numerator, earlier_numerator = term * numerator + earlier_numerator, numerator
      denominator, earlier_denominator = term * denominator + earlier_denominator, denominator
      low, high = reciprocal(high - term), reciprocal(low - term)
    end
    reduce(term * numerator + earlier_numerator, term * denominator + earlier_denominator)
  end

  def self.reciprocal(number) = Rational === number ? reduce(number.denominator, number.numerator) : 1 / number
  def self.convert(object) = Primitive::Numbers.convert(object, Rational, :to_r)

  def self.from(object)
    object = object.real if Complex === object && Primitive::Numbers.exact_zero?(object.imaginary)
    return parse(object) if String === object
    raise TypeError, "can't convert nil into Rational" if nil.equal?(object)
    unless Numeric === object
      integer = (Integer.try_convert(object) rescue nil)
      return new(integer, 1) if integer
      text = Primitive.try_to_str(object)
      return parse(text) if text
    end
    convert(object)
  end

  def self.from_pair(numerator, denominator)
    raise TypeError, "can't convert nil into Rational" if nil.equal?(numerator) || nil.equal?(denominator)
    numerator, denominator = [numerator, denominator].map do |part|
      next from(part) unless Numeric === part
      part = part.real if Complex === part && Primitive::Numbers.exact_zero?(part.imaginary)
      Float === part ? part.to_r : part
    end
    dispatch((convert(numerator) rescue numerator)) / denominator
  end
end
