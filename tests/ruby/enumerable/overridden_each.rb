list = [1, 2, 3]
def list.each = yield(10)
p list.inject(1) { |a, b| a + b }, list.each_slice(1).to_a, list.group_by(&:even?), list.map { it }

range = Class.new(Range) { def each = yield(:only) }.new(1, 3)
p range.map { it }, range.to_a
