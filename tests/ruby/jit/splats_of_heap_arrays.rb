# A splat of an Array that already exists is passed without a copy, so the callee must not see it change.
def pair(a, b) = [a, b]
def five(a, b, c, d, e) = (ROW.clear; [a, b, c, d, e])
def keyed(a, key: 0) = [a, key]
def relay(values) = yield(*values)
def through(callable, values) = callable.call(*values)
def named(object, values) = object.send(*values)
ruby2_keywords def collect(*all) = all
ROW = []

blocks = [proc { |a| a }, proc { |a, b| [b, a] }, proc { |*all| all << 0 }, proc { |a, key: 0| [a, key] }, :to_s.to_proc]
lists = [[1], [[1, 2]], [10, 2], collect(1, key: 2), [1, {key: 2}]]
seen = Set.new
300.times do
  blocks.product(lists) do |block, list|
    seen << [relay(list, &block), through(block, list)]
  rescue TypeError, ArgumentError => error
    seen << error.class
  end
  seen << five(*ROW.replace([1, 2, 3, 4, 5])) << pair(*lists[2]) << keyed(*lists[3])
  list = [:push, 1, 2]
  seen << named(list, list).dup << (through(->(a) { a }, lists[2]) rescue $!.message)
end
seen.each { p it }
p lists
