# The second `@x` needs no guard and no load, and the second product is the first.
class Point
  def initialize = @x = 3
  def subject(factor) = @x * factor + @x * factor
end
point = Point.new
point.subject(5)
point.subject(5)
