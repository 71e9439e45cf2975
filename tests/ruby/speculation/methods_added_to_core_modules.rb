def answers(value) = [value.respond_to?(:late), value.itself, value.clamp(1, 5)]

6000.times { answers(9) }
p answers(9)

module Kernel
  def late = nil
  def itself = :replaced
end
p answers(9)

module Comparable
  def clamp(*) = :replaced
end
p answers(9)
