# not yet closed
class Complex
  def self.polar(abs, arg = 0) = Primitive::Complexes.polar(Primitive::Complexes.part(abs), Primitive::Complexes.part(arg), self)

  def real = @__real
  def imaginary = @__imaginary
  alias imag imaginary
  def real? = false
  def rectangular = [@__real, @__imaginary]
  alias rect rectangular
  def polar = [abs, arg]
  def abs = Math.hypot(@__real.to_f, @__imaginary.to_f)
  alias magnitude abs
  def abs2 = @__real * @__real + @__imaginary * @__imaginary
  def arg = Math.atan2(@__imaginary.to_f, @__real.to_f)
  alias angle arg
  alias phase arg
  def conjugate = Primitive::Complexes.new(@__real, -@__imaginary, self.class)
  alias conj conjugate
  def -@ = Primitive::Complexes.new(-@__real, -@__imaginary, self.class)
  def finite? = @__real.finite? && @__imaginary.finite? ? true : false
  def infinite? = @__real.infinite? || @__imaginary.infinite? ? 1 : nil
  def hash = [Complex, @__real, @__imaginary].hash
  def denominator = @__real.denominator.lcm(@__imaginary.denominator)
  def to_c = self
  def to_i = Primitive::Complexes.only_real(self, Integer).to_i
  def to_f = Primitive::Complexes.only_real(self, Float).to_f
  def to_r = (Float === @__imaginary && @__imaginary == 0.0 ? @__real : Primitive::Complexes.only_real(self, Rational)).to_r
  def rationalize(*args) = Primitive::Complexes.only_real(self, Rational).rationalize(*args)
  def to_s = Primitive::Complexes.text(self, :to_s)
  def inspect = Primitive::Complexes.text(self, :inspect).prepend("(") << ")"
  def /(other) = Primitive::Complexes.divide(self, other, :quo)
  alias quo /
  def fdiv(other) = Primitive::Complexes.divide(self, other, :fdiv)

  def numerator
    common = denominator
    parts = rectangular.map { |part| part.numerator * (common / part.denominator) }
    Primitive::Complexes.new(*parts, self.class)
  end

  def +(other)
    if Complex === other then Primitive::Complexes.new(@__real + other.real, @__imaginary + other.imaginary, self.class)
    elsif Primitive::Complexes.real_number?(other) then Primitive::Complexes.new(@__real + other, @__imaginary, self.class)
    else Primitive::Numbers.apply(self, :+, other)
    end
  end

  def -(other)
    if Complex === other then Primitive::Complexes.new(@__real - other.real, @__imaginary - other.imaginary, self.class)
    elsif Primitive::Complexes.real_number?(other) then Primitive::Complexes.new(@__real - other, @__imaginary, self.class)
    else Primitive::Numbers.apply(self, :-, other)
    end
  end

  def *(other)
    if Complex === other
      real = Primitive::Complexes.term(@__real, other.real) - Primitive::Complexes.term(@__imaginary, other.imaginary)
      imaginary = Primitive::Complexes.term(@__real, other.imaginary) + Primitive::Complexes.term(@__imaginary, other.real)
      Primitive::Complexes.new(real, imaginary, self.class)
    elsif Primitive::Complexes.real_number?(other)
      Primitive::Complexes.new(@__real * other, @__imaginary * other, self.class)
    else
      Primitive::Numbers.apply(self, :*, other)
    end
  end

  def **(exponent)
    return Primitive::Complexes.new(1, 0, self.class) if Numeric === exponent && Primitive::Numbers.exact_zero?(exponent)
    exponent = exponent.numerator if Rational === exponent && exponent.denominator == 1
    exponent = exponent.real if Complex === exponent && Primitive::Numbers.exact_zero?(exponent.imaginary)
    return Primitive::Complexes.integer_power(self, exponent) if Integer === exponent && exponent.bit_length < 63
    return Primitive::Numbers.apply(self, :**, exponent) unless Complex === exponent || Primitive::Complexes.real_number?(exponent)
    return Primitive::Complexes.new(0, 0, self.class) if self == 0
    radius, angle = polar
    if Complex === exponent
      growth = Math.log(radius)
      radius, angle = Math.exp(exponent.real * growth - exponent.imaginary * angle), angle * exponent.real + exponent.imaginary * growth
      return Primitive::Complexes.polar(radius, angle, self.class)
    end
    Primitive::Warnings.warn("in a**b, b may be too big") if Integer === exponent
    Primitive::Complexes.polar(radius**exponent, angle * exponent, self.class)
  end

  def ==(other)
    return @__real == other.real && @__imaginary == other.imaginary ? true : false if Complex === other
    (Primitive::Complexes.real_number?(other) ? @__real == other && @__imaginary == 0 : other == self) ? true : false
  end

  def <=>(other)
    return Primitive::Numbers.compare(self, other) unless Numeric === other
    return unless @__imaginary == 0
    return @__real <=> other unless Complex === other
    @__real <=> other.real if other.imaginary == 0
  end

  def eql?(other)
    Complex === other && @__real.class == other.real.class && @__imaginary.class == other.imaginary.class && self == other
  end

  def coerce(other)
    return [Primitive::Complexes.new(other, 0, self.class), self] if Primitive::Complexes.real_number?(other)
    return [other, self] if Complex === other
    raise TypeError, "#{Primitive.class_of(other)} can't be coerced into #{self.class}"
  end

  private

  def marshal_dump = Primitive::Numbers.copy_named_variables(self, [@__real, @__imaginary])
end

class String
  def to_c = Primitive::Complexes.parse(self, false)
end

module Kernel
  module_function

  def Complex(real, imaginary = (is_alone = true; 0), exception: true)
    if true == exception && (Float === real || Integer === real) && (Float === imaginary || Integer === imaginary)
      return Primitive::Complexes.new(real, imaginary)
    end
    Primitive::Complexes.check_encoding(real) if String === real
    Primitive::Complexes.part(real) if Numeric === imaginary && !is_alone && !(Numeric === real || String === real || nil.equal?(real))
    Primitive::Numbers.converting(exception) do
      is_alone ? Primitive::Complexes.from(real) : Primitive::Complexes.from_pair(real, imaginary)
    end
  end
end

module Primitive::Complexes
  def self.imaginary_literal(number) = new(0, number)
  def self.real_number?(object) = Numeric === object && object.real?

  def self.part(object)
    return object.real if Complex === object && object.imaginary == 0
    real_number?(object) ? object : raise(TypeError, "not a real")
  end

  def self.only_real(complex, target)
    Primitive::Numbers.exact_zero?(complex.imaginary) ? complex.real : raise(RangeError, "can't convert #{complex} into #{target}")
  end

  # A product in which zero times infinity is zero.
  def self.term(left, right)
    product = left * right
    return product unless Float === product && product.nan?
    return left * (right <=> 0).to_f if left == 0 && right.infinite?
    right == 0 && left.infinite? ? (left <=> 0).to_f * right : product
  end

  # Scales by the larger part of the divisor, so that no square overflows.
  def self.divide(complex, divisor, operator)
    real, imaginary = complex.rectangular
    if !(Complex === divisor)
      return Primitive::Numbers.apply(complex, operator, divisor) unless real_number?(divisor)
    elsif divisor.real.abs > divisor.imaginary.abs
      ratio = divisor.imaginary.__send__(operator, divisor.real)
      real, imaginary, divisor = real + imaginary * ratio, imaginary - real * ratio, divisor.real * (1 + ratio * ratio)
    else
      ratio = divisor.real.__send__(operator, divisor.imaginary)
      real, imaginary, divisor = real * ratio + imaginary, imaginary * ratio - real, divisor.imaginary * (1 + ratio * ratio)
    end
    real, imaginary = real.__send__(operator, divisor), imaginary.__send__(operator, divisor)
    new(whole_if_possible(real), whole_if_possible(imaginary), complex.class)
  end

  def self.whole_if_possible(number) = Rational === number && number.denominator == 1 ? number.numerator : number

  def self.integer_power(base, exponent)
    return integer_power(divide(new(1, 0), base, :quo), -exponent) if exponent < 0
    result = base
    exponent -= 1
    while exponent > 0
      while exponent.even?
        real, imaginary = base.rectangular
        base = new(real * real - imaginary * imaginary, 2 * real * imaginary, base.class)
        exponent >>= 1
      end
      result *= base
      exponent -= 1
    end
    result
  end

  def self.sqrt(complex)
    radius, real = complex.abs, complex.real.to_f
    imaginary = Math.sqrt((radius - real) / 2)
    new(Math.sqrt((radius + real) / 2), Primitive::Floats.sign_bit?(complex.imaginary.to_f) ? -imaginary : imaginary)
  end

  def self.polar(radius, angle, kind = Complex)
    if Primitive::Numbers.exact_zero?(radius) || Primitive::Numbers.exact_zero?(angle) then new(radius, 0, kind)
    elsif angle == Math::PI then new(-radius, 0.0, kind)
    elsif angle == Math::PI / 2 then new(0.0, radius, kind)
    elsif angle == 0.0 then new(radius, 0.0, kind)
    else new(radius * Math.cos(angle), radius * Math.sin(angle), kind)
    end
  end

  # The angle is `turns` times pi, which keeps the axes exact.
  def self.from_half_turns(radius, turns)
    return new(0.0, turns % 2 == 0.5 ? radius : -radius) if turns % 1 == 0.5
    new(radius * Math.cos(turns * Math::PI), radius * Math.sin(turns * Math::PI))
  end

  def self.text(complex, method)
    imaginary = complex.imaginary
    negative = Float === imaginary ? !imaginary.nan? && Primitive::Floats.sign_bit?(imaginary) : imaginary < 0
    text = String.new(encoding: Encoding::US_ASCII)
    text << complex.real.__send__(method) << (negative ? "-" : "+") << imaginary.abs.__send__(method)
    text << (text.getbyte(-1).between?("0".ord, "9".ord) ? "i" : "*i")
  end

  def self.from(object)
    return parse(object, true) if String === object
    raise TypeError, "can't convert nil into Complex" if nil.equal?(object)
    return Primitive::Numbers.convert(object, Complex, :to_c) unless Numeric === object
    object.real? ? new(object, 0) : object
  end

  def self.from_pair(real, imaginary)
    raise TypeError, "can't convert nil into Complex" if nil.equal?(real) || nil.equal?(imaginary)
    real, imaginary = [real, imaginary].map do |part|
      part = parse(part, true) if String === part
      Complex === part && Primitive::Numbers.exact_zero?(part.imaginary) ? part.real : part
    end
    raise TypeError, "not a real" unless Numeric === real && Numeric === imaginary
    return real if Complex === real && Primitive::Numbers.exact_zero?(imaginary)
    real.real? && imaginary.real? ? new(real, imaginary) : real + imaginary * new(0, 1)
  end

  def self.check_encoding(text)
    raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{text.encoding}" unless text.encoding.ascii_compatible?
  end

  def self.parse(text, strict)
    check_encoding(text)
    raise ArgumentError, "string contains null byte" if strict && text.include?("\0")
    first, at, is_imaginary = scan_part(text, Primitive::Numbers.skip_spaces(text, 0))
    result = is_imaginary ? new(0, first) : new(first || 0, 0)
    case first && !is_imaginary && text.byteslice(at, 1)
    when "@"
      angle, at = scan_real(text, at + 1)
      result = polar(first, angle) if angle
    when "+", "-"
      second, after, is_imaginary = scan_part(text, at)
      result, at = new(first, second), after if is_imaginary
    end
    Primitive::Numbers.check_parsed(text, at) if strict
    result
  end

  # Gives a number, where it ends, and whether it had the imaginary unit; or nil.
  def self.scan_part(text, start)
    number, at = scan_real(text, start)
    at, negative = Primitive::Numbers.scan_sign(text, start) unless number
    return [number || (negative ? -1 : 1), at + 1, true] if "ijIJ".bytes.include?(text.getbyte(at))
    [number, at, false] if number
  end

  def self.scan_real(text, start)
    at, negative = Primitive::Numbers.scan_sign(text, start)
    number, at, is_float = Primitive::Numbers.scan(text, at)
    return unless number
    if text.getbyte(at) == "/".ord && (digits = Primitive.keeping_last_match { text.byteslice(at + 1..).b[/\A\d+(?:_\d+)*/] })
      number, at = number.to_r / digits.to_i, at + 1 + digits.size
    elsif is_float
      number = number.to_f
    end
    [negative ? -number : number, at]
  end
end
