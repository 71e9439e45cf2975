# A tree of ten kinds of node, evaluated through one call that sees them all, and visited through `send`.
Leaf = Struct.new(:number) do
  def value(_scale) = number
  def kind = :visit_leaf
end

OPERATORS = %i[+ - ^ | &].flat_map { [[it, 1], [it, 2]] }.drop(1).map do |operator, shift|
  Class.new(Struct.new(:left, :right)) do
    class_eval "def value(scale) = (left.value(scale) #{operator} right.value(scale)) + (scale >> #{shift})"
    def kind = :visit_pair
  end
end

class Counter
  def visit(node) = send(node.kind, node)
  def visit_leaf(_leaf) = 1
  def visit_pair(pair) = visit(pair.left) + visit(pair.right)
end

def tree(depth, random)
  depth == 0 ? Leaf.new(random.rand(100)) : OPERATORS.sample(random:).new(tree(depth - 1, random), tree(depth - 1, random))
end

root = tree(7, Random.new(1))
counter = Counter.new
p 60_000.times.sum { root.value(it) }
p 60_000.times.sum { counter.visit(root) }
