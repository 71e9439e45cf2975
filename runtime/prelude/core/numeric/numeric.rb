# not yet closed
class Numeric
  def +@ = self
  def dup = self
  def integer? = false
  def real? = true
  def finite? = true
  def infinite? = nil
  def zero? = self == 0 ? true : false
  def nonzero? = zero? ? nil : self
  def positive? = self > 0 ? true : false
  def negative? = self < 0 ? true : false
  def abs = self < 0 ? -self : self
  alias magnitude abs
  def abs2 = self * self
  def to_int = to_i
  def real = self
  def imaginary = 0
  alias imag imaginary
  def conjugate = self
  alias conj conjugate
  def arg = self < 0 ? Math::PI : 0
  alias angle arg
  alias phase arg
  def rectangular = [self, 0]
  alias rect rectangular
  def polar = [abs, arg]
  def to_c = Primitive::Complexes.new(self, 0)
  def i = Primitive::Complexes.new(0, self)
  def numerator = to_r.numerator
  def denominator = to_r.denominator
  def floor(*args) = Float(self).floor(*args)
  def ceil(*args) = Float(self).ceil(*args)
  def round(...) = Float(self).round(...)
  def truncate(*args) = Float(self).truncate(*args)
  def fdiv(other) = Float(self) / other
  def divmod(other) = [div(other), self % other]
  def %(other) = self - other.__send__(:*, div(other))
  alias modulo %
  def remainder(other) = Primitive::Numbers.remainder(self, other)
  def <=>(other) = Primitive.equals?(self, other) ? 0 : nil
  def eql?(other) = Primitive.same?(Primitive.class_of(self), Primitive.class_of(other)) && Primitive.equals?(self, other)

  def -@
    zero, value = Primitive::Numbers.coerce(0, self)
    zero - value
  end

  def coerce(other)
    Primitive.same?(Primitive.class_of(self), Primitive.class_of(other)) ? [other, self] : [Float(other), Float(self)]
  end

  def div(other)
    raise ZeroDivisionError, "divided by 0" if 0 == other
    (self / other).floor
  end

  def quo(other)
    Float === other ? fdiv(other) : Primitive::Rationals.convert(self) / other
  end

  def clone(freeze: true)
    raise ArgumentError, "can't unfreeze #{Primitive.class_of(self)}" if false == freeze
    raise ArgumentError, "unexpected value for freeze: #{Primitive.class_of(freeze)}" unless true == freeze || freeze.nil?
    self
  end

  def singleton_method_added(name)
    singleton_class.remove_method(name)
    raise TypeError, "can't define singleton method \"#{name}\" for #{Primitive.class_of(self)}"
  end
end

module Primitive::Numbers
  def self.remainder(dividend, divisor)
    dividend, divisor = Primitive::Numbers.coerce(dividend, divisor) unless Numeric === divisor
    modulus = dividend % divisor
    return modulus if Primitive.equals?(modulus, 0)
    return modulus unless (dividend < 0 && divisor > 0) || (dividend > 0 && divisor < 0)
    Float === divisor && divisor.infinite? ? dividend : modulus - divisor
  end

  # Reads the `exception:` keyword of a conversion.
  def self.raises?(exception)
    return exception if true == exception || false == exception
    raise ArgumentError, "expected true or false as exception: #{exception.inspect}"
  end

  def self.converting(exception)
    return yield if raises?(exception)
    yield rescue nil
  end

  # An explicit conversion, such as by `to_r`.
  def self.convert(object, target, name)
    return object if target === object
    raise TypeError, "can't convert #{Primitive.type_name(object)} into #{target}" unless Primitive.responds_to?(object, name, true)
    result = object.__send__(name)
    return result if target === result
    raise TypeError, "can't convert #{Primitive.class_of(object)} to #{target} (#{Primitive.class_of(object)}##{name} gives #{Primitive.class_of(result)})"
  end

  def self.copy_named_variables(source, target)
    source.instance_variables.each { |name| target.instance_variable_set(name, source.instance_variable_get(name)) }
    target
  end

  def self.debugging? = $DEBUG
end
