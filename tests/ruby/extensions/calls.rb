require_relative "support"

class Base
  def describe(word) = "#{word} from Ruby"
end
require compile("calls")
calls = Calls.new

puts "-- arguments"
p calls.pair(1, 2), calls.seven(*1..7), calls.gathered(1, a: 2), calls.add(2**62, 2**62), calls.describe("hello")
p calls.scan(1, 2), calls.scan(1, 2, 3, 4, 5, a: 6) {}, calls.scan(1, { a: 6 }), calls.options(size: 1)
p %i[none pair gathered scan].map { Calls.instance_method(it).arity }, [1, 2].include?(calls), [calls].include?(3)
p [3, 40].map { |count| (1..count).to_a.then { [calls.overwrite(*it), it.sum] } }
failure { calls.pair(1) }
failure { calls.scan(1) }
failure { calls.options }
failure { calls.options(size: 1, shape: 2) }
failure { calls.fail(:word) }
failure { calls.recurse }
p((calls.fail(1) rescue $!.backtrace_locations.first.label))

puts "-- blocks"
p calls.count_to(3).to_a, calls.count_to(9) { break it if it > 4 }, calls.up_to_even([1, 3, 6, 7]), calls.up_to_even([1])
p 500.times.sum { |turn| calls.pair(turn, calls.none).last + calls.count_to(turn).first.to_i }
left, right = calls.count_to(3), calls.count_to(2)
p Array.new(2) { [left.next, right.next] }, left.next
failure { right.next }

puts "-- unwinding"
def leave(calls, name, log) = calls.send(name, log) { return :returned }
%i[ensuring protecting].each do |name|
  log = []
  p calls.send(name, log) { :plain }, calls.send(name, log) { break :broke }, leave(calls, name, log)
  p catch(:tag) { calls.send(name, log) { calls.send(name, log) { throw :tag, :thrown } } }
  failure { calls.send(name, log) { raise "raised" } }
  waiting = Queue.new
  thread = Thread.new { calls.send(name, log) { waiting.push(1) && sleep } }
  waiting.pop
  thread.kill.join
  fiber = Fiber.new { calls.send(name, log) { Fiber.yield } }.tap(&:resume)
  failure { calls.send(name, log) { fiber.raise("into the fiber") } }
  p log, $!
end
p calls.rescuing { 1 }, calls.rescuing { raise EOFError, "rescued" }, $!
failure { calls.rescuing { raise TypeError, "passes" } }
