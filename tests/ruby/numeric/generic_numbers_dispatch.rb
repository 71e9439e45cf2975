# Numeric's methods call a subclass's own, and Rational and Complex ignore what they do not ask for.
class Metres < Numeric
  attr_reader :count

  def initialize(count) = @count = count
  def inspect = "#{count}m"
  alias to_s inspect
  def coerce(other) = [Metres.new(other), self]
  def to_r = count.to_r
  def to_i = count.to_i
  def <=>(other) = count <=> (Metres === other ? other.count : other)
  def -@ = Metres.new(-count)
  %i[+ - * /].each { |name| define_method(name) { |other| Metres.new(count.send(name, Metres === other ? other.count : other)) } }
  def floor = count.floor
end

length = Metres.new(-7)
p length.abs, length.abs2, length.div(2), length.divmod(Metres.new(2)), length.remainder(Metres.new(2)), length.to_int, length.numerator
p length.negative?, length.nonzero?, length.polar, length.step(Metres.new(-4), Metres.new(2)).to_a
p Complex(length, Metres.new(2)) * 3, -Complex(length, length), Complex(length, length).to_s

class Integer
  def gcd(_) = raise
end
p Rational(6, 4) + Rational(1, 6), Rational("10/4"), "1.25e1/5".to_r, Rational(3, 4).round(1), 0.75.to_r, Time.at(1.5).to_f
p Random.ancestors.first(3).map(&:name), Random.instance_method(:rand).owner.name
