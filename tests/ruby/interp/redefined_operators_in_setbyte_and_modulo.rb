# `setbyte` takes an Integer's low byte itself, and `Numeric#%` is defined in terms of `*`.
class Integer
  def &(other) = 1
  def *(other) = 3
end
zero = Object.new
def zero.to_int = 0
p [(1 << 70) + 254, -(1 << 70) - 2, zero].map { |byte| (+"a").tap { it.setbyte(0, byte) }.bytes }
p 3r % 7
