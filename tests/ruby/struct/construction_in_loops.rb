Pair = Struct.new(:left, :right)
Size = Data.define(:width, :height)

def build(n) = [Pair.new(n), Pair.new(right: n), Size.new(n, 1.5), Size.new(height: n, width: 2), Array.new(2) { it + n }]
def area(n) = Size.new(n, 2).then { it.width * it.height }

p (1..300).map { build(it) }.last, build(0).map(&:frozen?), (1..300).sum { area(it) }
class Pair
  def initialize(*, **) = super(:changed)
end
class Size
  def initialize(width:, height:) = super(width: height, height: width)
end
p build(1)
