def take(queue) = queue.shift

queue = []
p (0...5000).sum { queue << it << 1; take(queue) }, queue.size
whole = Array.new(40) { it }
part = whole[1..]
p take(part), part.push(:last).values_at(0, -1), take(whole), whole.unshift(:first).values_at(0, 1, -1)
small = [1, 2]
p take(small), take(small), take(small), small.push(3, 4, 5, 6)
p (take([1].freeze) rescue $!.class)
