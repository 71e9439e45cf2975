class Float
  def to_f = self # intrinsic: NumberOp::ToFloat
  def -@ = self * -1.0 # intrinsic: NumberOp::Negate
  def abs = self < 0.0 ? 0.0 - self : self + 0.0 # intrinsic: NumberOp::Abs
  alias magnitude abs
  def zero? = self == 0.0
  def positive? = self > 0.0
  def negative? = self < 0.0
  def nan? = self != self # intrinsic: NumberOp::IsNan
  def finite? = self - self == 0.0
  def infinite? = self > MAX ? 1 : (self < 0.0 - MAX ? -1 : nil)
  def quo(other) = self / other
  alias fdiv quo
  def coerce(other) = [Float(other), self]
  def numerator = finite? ? to_r.numerator : self
  def denominator = finite? ? to_r.denominator : 1
  def arg = nan? ? self : (Primitive::Floats.sign_bit?(self) ? Math::PI : 0)
  alias angle arg
  alias phase arg

  def to_r
    mantissa, exponent = Primitive::Floats.decode(self)
    return Primitive::Rationals.new(mantissa << exponent, 1) if exponent >= 0
    Primitive::Rationals.reduce(mantissa, 1 << -exponent)
  end

  def rationalize(tolerance = Primitive.undefined)
    return Primitive::Rationals.near(self, tolerance) unless Primitive.same?(tolerance, Primitive.undefined)
    mantissa, exponent = Primitive::Floats.decode(self)
    return to_r if mantissa == 0 || exponent >= 0
    to_r.rationalize(Primitive::Rationals.new(1, 1 << (1 - exponent)))
  end
end

module Primitive::Floats
  # The Integers m and e for which the float is m * 2**e.
  def self.decode(float)
    fraction, exponent = Math.frexp(float)
    [Math.ldexp(fraction, Float::MANT_DIG).to_i, exponent - Float::MANT_DIG]
  end
end
