# The parts may be any real Numeric, so arithmetic on them is dispatched.
class Complex
  def self.polar(abs, arg = 0)
    Primitive::Complexes.polar(Primitive::Complexes.part(abs), Primitive::Complexes.part(arg), self)
  end

  def real = @__real
  def imaginary = @__imaginary
  alias imag imaginary
  def real? = false
  def rectangular = [@__real, @__imaginary]
  alias rect rectangular
  def polar = [abs, arg]
  def abs
    is_on_an_axis = Primitive::Numbers.exact_zero?(@__real) || Primitive::Numbers.exact_zero?(@__imaginary)
    is_on_an_axis ? dispatch(dispatch(@__real) + @__imaginary).abs : Math.hypot(@__real, @__imaginary)
  end
  alias magnitude abs
  def abs2 = dispatch(dispatch(@__real) * @__real) + dispatch(@__imaginary) * @__imaginary
  def arg = Math.atan2(@__imaginary, @__real)
  alias angle arg
  alias phase arg
  def conjugate = with_parts(@__real, negated(@__imaginary))
  alias conj conjugate
  def -@ = with_parts(negated(@__real), negated(@__imaginary))
  def finite? = ask(@__real, :finite?) && ask(@__imaginary, :finite?) ? true : false
  def infinite? = ask(@__real, :infinite?) || ask(@__imaginary, :infinite?) ? 1 : nil
  def hash = [:Complex, @__real, @__imaginary].hash
  def denominator = ask(@__real, :denominator).lcm(ask(@__imaginary, :denominator))
  def to_c = self
  def to_i = dispatch(only_real(Integer)).to_i
  def to_f = dispatch(only_real(Float)).to_f
  def to_r = dispatch(Float === @__imaginary && @__imaginary == 0.0 ? @__real : only_real(Rational)).to_r
  def rationalize(*args) = dispatch(only_real(Rational)).rationalize(*args)
  def to_s = spelt { |part| dispatch(part).to_s }
  def inspect = spelt { |part| dispatch(part).inspect }.prepend("(") << ")"
  def fdiv(other) = divided(other, :fdiv) { |top, bottom| dispatch(top).fdiv(bottom) }

  def /(other)
    divided(other, :quo) { |top, bottom| Primitive::Numbers.core?(top) ? top.quo(bottom) : dispatch(top).quo(bottom) }
  end
  alias quo /

  def numerator
    common = denominator
    with_parts(*rectangular.map { |part| ask(part, :numerator) * (common / ask(part, :denominator)) })
  end

  def +(other)
    if Complex === other then with_parts(dispatch(@__real) + other.real, dispatch(@__imaginary) + other.imaginary)
    elsif Primitive::Complexes.real_number?(other) then with_parts(dispatch(@__real) + other, @__imaginary)
    else Primitive::Numbers.apply(self, :+, other)
    end
  end

  def -(other)
    if Complex === other then with_parts(dispatch(@__real) - other.real, dispatch(@__imaginary) - other.imaginary)
    elsif Primitive::Complexes.real_number?(other) then with_parts(dispatch(@__real) - other, @__imaginary)
    else Primitive::Numbers.apply(self, :-, other)
    end
  end

  def *(other)
    if Complex === other
      real = dispatch(term(@__real, other.real)) - term(@__imaginary, other.imaginary)
      with_parts(real, dispatch(term(@__real, other.imaginary)) + term(@__imaginary, other.real))
    elsif Primitive::Complexes.real_number?(other)
      with_parts(dispatch(@__real) * other, dispatch(@__imaginary) * other)
    else
      Primitive::Numbers.apply(self, :*, other)
    end
  end

  def **(exponent)
    return with_parts(1, 0) if Numeric === exponent && Primitive::Numbers.exact_zero?(exponent)
    exponent = exponent.numerator if Rational === exponent && exponent.denominator == 1
    exponent = exponent.real if Complex === exponent && Primitive::Numbers.exact_zero?(exponent.imaginary)
    if Integer === exponent && exponent != 1 && (eighths = eighths_of_a_turn)
      return power_at_angle(eighths, exponent)
    end
    return whole_power(exponent) if Integer === exponent && exponent.bit_length < 63
    unless Complex === exponent || Primitive::Complexes.real_number?(exponent)
      return Primitive::Numbers.apply(self, :**, exponent)
    end
    Complex === exponent && self == 0 && exponent.real > 0 ? with_parts(0.0, 0.0) : polar_power(exponent)
  end

  def ==(other)
    if Complex === other then dispatch(@__real) == other.real && dispatch(@__imaginary) == other.imaginary
    elsif Primitive::Complexes.real_number?(other) then dispatch(@__real) == other && dispatch(@__imaginary) == 0
    else dispatch(other) == self
    end ? true : false
  end

  def <=>(other)
    return Primitive::Numbers.compare(self, other) unless Numeric === other
    return unless dispatch(@__imaginary) == 0
    return dispatch(@__real) <=> other unless Complex === other
    dispatch(@__real) <=> other.real if dispatch(other.imaginary) == 0
  end

  def eql?(other)
    Complex === other && Primitive::Numbers.same_class?(@__real, other.real) &&
      Primitive::Numbers.same_class?(@__imaginary, other.imaginary) && self == other
  end

  def coerce(other)
    return [with_parts(other, 0), self] if Primitive::Complexes.real_number?(other)
    return [other, self] if Complex === other
    raise TypeError, "#{Primitive.class_of(other)} can't be coerced into #{self.class}"
  end

  private

  def marshal_dump = Primitive::Numbers.copy_named_variables(self, [@__real, @__imaginary])

  internal

  def with_parts(real, imaginary) = Primitive::Complexes.new(real, imaginary, self.class)
  def negated(part) = Primitive::Numbers.negated(part)

  def ask(part, name, *args)
    Primitive::Numbers.core?(part) ? Primitive.send_built_in(part, name, *args) : part.__send__(name, *args)
  end

  def only_real(target)
    return @__real if Primitive::Numbers.exact_zero?(@__imaginary)
    raise RangeError, "can't convert #{self} into #{target}"
  end

  # A product in which zero times infinity is zero.
  def term(left, right)
    product = dispatch(left) * right
    return product unless Float === product && product.nan?
    return left * (right <=> 0).to_f if left == 0 && right.infinite?
    right == 0 && left.infinite? ? (left <=> 0).to_f * right : product
  end

  # Scales by the larger part of the divisor, so that no square overflows. The block divides two parts.
  def divided(divisor, operator)
    real, imaginary = @__real, @__imaginary
    if !(Complex === divisor)
      return Primitive::Numbers.apply(self, operator, divisor) unless Primitive::Complexes.real_number?(divisor)
    elsif dispatch(dispatch(divisor.real).abs) > dispatch(divisor.imaginary).abs
      ratio = yield divisor.imaginary, divisor.real
      real, imaginary = dispatch(real) + dispatch(imaginary) * ratio, dispatch(imaginary) - dispatch(real) * ratio
      divisor = dispatch(divisor.real) * (1 + dispatch(ratio) * ratio)
    else
      ratio = yield divisor.real, divisor.imaginary
      real, imaginary = dispatch(dispatch(real) * ratio) + imaginary, dispatch(dispatch(imaginary) * ratio) - real
      divisor = dispatch(divisor.imaginary) * (1 + dispatch(ratio) * ratio)
    end
    real = Primitive::Complexes.whole_if_possible(yield(real, divisor))
    with_parts(real, Primitive::Complexes.whole_if_possible(yield(imaginary, divisor)))
  end

  # The angle, if it lies on an axis or a diagonal.
  def eighths_of_a_turn
    if @__imaginary == 0 then Primitive::Numbers.below_zero?(@__real) ? 4 : 0
    elsif @__real == 0 then Primitive::Numbers.below_zero?(@__imaginary) ? 6 : 2
    elsif @__real == @__imaginary then Primitive::Numbers.below_zero?(@__real) ? 5 : 1
    elsif @__real == negated(@__imaginary) then Primitive::Numbers.below_zero?(@__real) ? 3 : 7
    end
  end

  # Such powers need no rounded angle, however large the exponent.
  def power_at_angle(eighths, exponent)
    side = Primitive::Numbers.magnitude(eighths % 4 == 2 ? @__imaginary : @__real)
    size = eighths.even? ? dispatch(side)**exponent : dispatch(2 * side * side)**(exponent / 2)
    size = dispatch(size) * side if eighths.odd? && exponent.odd?
    signs = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]][eighths * exponent % 8]
    zero = Float === size ? 0.0 : Rational === size ? 0r : 0
    with_parts(*signs.map { |sign| sign == 0 ? zero : sign < 0 ? negated(size) : size })
  end

  def whole_power(exponent)
    return (with_parts(1, 0) / self).whole_power(-exponent) if exponent < 0
    result = base = self
    exponent -= 1
    while exponent > 0
      while exponent.even?
        real, imaginary = base.real, base.imaginary
        difference = dispatch(dispatch(real) * real) - dispatch(imaginary) * imaginary
        base = with_parts(difference, dispatch(2 * real) * imaginary)
        exponent >>= 1
      end
      result *= base
      exponent -= 1
    end
    result
  end

  def polar_power(exponent)
    radius, angle = polar
    if Complex === exponent
      growth = Math.log(radius)
      radius = Math.exp(growth * exponent.real - angle * exponent.imaginary)
      return Primitive::Complexes.polar(radius, angle * exponent.real + growth * exponent.imaginary, self.class)
    end
    Primitive::Warnings.warn("in a**b, b may be too big") if Integer === exponent
    Primitive::Complexes.polar(radius**exponent, angle * exponent, self.class)
  end

  def spelt
    is_negative = if Float === @__imaginary then !@__imaginary.nan? && Primitive::Floats.sign_bit?(@__imaginary)
    else Primitive::Numbers.below_zero?(@__imaginary)
    end
    text = String.new(encoding: Encoding::US_ASCII)
    text << yield(@__real) << (is_negative ? "-" : "+") << yield(Primitive::Numbers.magnitude(@__imaginary))
    text << (text.match?(/\d\z/) ? "i" : "*i")
  end
end
