class Numeric
  def +@ = self
  def dup = self
  def integer? = false
  def real? = true
  def finite? = true
  def infinite? = nil
  def zero? = Primitive.equals?(self, 0)
  def nonzero? = dispatch(self).zero? ? nil : self
  def positive? = Primitive::Numbers.above_zero?(self)
  def negative? = Primitive::Numbers.below_zero?(self)
  def abs = Primitive::Numbers.below_zero?(self) ? -dispatch(self) : self
  alias magnitude abs
  def abs2 = dispatch(self) * self
  def to_int = dispatch(self).to_i
  def real = self
  def imaginary = 0
  alias imag imaginary
  def conjugate = self
  alias conj conjugate
  def arg = Primitive::Numbers.below_zero?(self) ? Math::PI : 0
  alias angle arg
  alias phase arg
  def rectangular = [self, 0]
  alias rect rectangular
  def polar = Primitive::Numbers.core?(self) ? [abs, arg] : [dispatch(self).abs, dispatch(self).arg]
  def to_c = Primitive::Complexes.new(self, 0)
  def i = Primitive::Complexes.new(0, self)
  def numerator = dispatch(dispatch(self).to_r).numerator
  def denominator = dispatch(dispatch(self).to_r).denominator
  def floor(*args) = Float(self).floor(*args)
  def ceil(*args) = Float(self).ceil(*args)
  def round(...) = Float(self).round(...)
  def truncate(*args) = Float(self).truncate(*args)
  def fdiv(other) = dispatch(Float(self)) / other
  def div(other) = Primitive::Numbers.floored_quotient(self, other)
  def %(other) = Primitive::Numbers.modulus(self, other)
  alias modulo %
  def divmod(other) = [Primitive::Numbers.floored_quotient(self, other), Primitive::Numbers.modulus(self, other)]
  def remainder(other) = Primitive::Numbers.remainder(self, other)
  def <=>(other) = Primitive.equals?(self, other) ? 0 : nil
  def eql?(other) = Primitive::Numbers.same_class?(self, other) && Primitive.equals?(self, other)
  def coerce(other) = Primitive::Numbers.same_class?(self, other) ? [other, self] : [Float(self), Float(other)].reverse

  def quo(other)
    return dispatch(self).fdiv(other) if Float === other
    (Integer === self ? to_r : Primitive::Rationals.convert(self)) / other
  end

  def -@
    zero, value = Primitive::Numbers.coerce(0, self)
    dispatch(zero) - value
  end

  def clone(freeze: true)
    raise ArgumentError, "can't unfreeze #{Primitive.class_of(self)}" if false.equal?(freeze)
    return self if true.equal?(freeze) || freeze.nil?
    raise ArgumentError, "unexpected value for freeze: #{Primitive.class_of(freeze)}"
  end

  def singleton_method_added(name)
    singleton_class.remove_method(name)
    raise TypeError, "can't define singleton method \"#{name}\" for #{Primitive.class_of(self)}"
  end
end

module Primitive::Numbers
  def self.same_class?(first, second) = Primitive.same?(Primitive.class_of(first), Primitive.class_of(second))
  def self.exact_zero?(number) = !(Float === number) && (core?(number) ? number == 0 : Primitive.equals?(number, 0))
  def self.modulus(dividend, divisor) = dispatch(dividend) - dispatch(divisor) * dispatch(dividend).div(divisor)

  # These work on the core real numbers directly, and ask any other.
  def self.core?(number) = Integer === number || Float === number || Rational === number
  def self.negated(number) = core?(number) ? -number : -dispatch(number)
  def self.magnitude(number) = core?(number) ? number.abs : dispatch(number).abs
  def self.above_zero?(number) = core?(number) ? (number <=> 0) == 1 : !!(dispatch(comparable(number, :>)) > 0)
  def self.below_zero?(number) = core?(number) ? (number <=> 0) == -1 : !!(dispatch(comparable(number, :<)) < 0)

  def self.comparable(number, operator)
    return number if Numeric === number && !(Complex === number)
    Primitive.responds_to?(number, operator) ? number : comparison_failed(number, 0)
  end

  def self.floored_quotient(dividend, divisor)
    raise ZeroDivisionError, "divided by 0" if 0 == divisor
    dispatch(dispatch(dividend) / divisor).floor
  end

  def self.remainder(dividend, divisor)
    dividend, divisor = coerce(dividend, divisor) unless Numeric === divisor
    modulus = dispatch(dividend) % divisor
    return modulus if Primitive.equals?(modulus, 0)
    signs_differ = (below_zero?(dividend) && above_zero?(divisor)) || (above_zero?(dividend) && below_zero?(divisor))
    return modulus unless signs_differ
    Float === divisor && divisor.infinite? ? dividend : dispatch(modulus) - divisor
  end

  # Reads the `exception:` keyword of a conversion.
  def self.raises?(exception)
    return exception if true.equal?(exception) || false.equal?(exception)
    raise ArgumentError, "expected true or false as exception: #{dispatch(exception).inspect}"
  end

  def self.converting(exception)
    return yield if raises?(exception)
    yield rescue nil
  end

  # An explicit conversion, such as by `to_r`.
  def self.convert(object, target, name)
    return object if target === object
    unless Primitive.responds_to?(object, name, true)
      raise TypeError, "can't convert #{Primitive.type_name(object)} into #{target}"
    end
    result = object.__send__(name)
    return result if target === result
    source = Primitive.class_of(object)
    raise TypeError, "can't convert #{source} to #{target} (#{source}##{name} gives #{Primitive.class_of(result)})"
  end

  def self.copy_named_variables(source, target)
    source.instance_variables.each { |name| target.instance_variable_set(name, source.instance_variable_get(name)) }
    target
  end

  def self.debugging? = $DEBUG
end
