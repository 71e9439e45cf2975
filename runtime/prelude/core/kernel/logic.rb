class NilClass
  def to_a = []
  def to_h = {}
  def to_i = 0
  def to_f = 0.0
  def to_r = Rational(0, 1)
  def to_c = Complex(0, 0)
  def rationalize(_tolerance = nil) = Rational(0, 1)
  def &(_other) = false
  def |(other) = other ? true : false
  alias ^ |
  def =~(_other) = nil
end

class TrueClass
  def &(other) = other ? true : false
  def |(_other) = true
  def ^(other) = other ? false : true
end

class FalseClass
  def &(_other) = false
  def |(other) = other ? true : false
  alias ^ |
end
