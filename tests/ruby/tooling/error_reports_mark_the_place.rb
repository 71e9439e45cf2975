def report
  yield
rescue Exception => error
  puts error.detailed_message(highlight: false, did_you_mean: false).gsub(__FILE__, "FILE"), "--"
end
def two(a, b) = 1
def self.three(a) = 1
x = nil
report { x.foo(1) }
report { x + 1 }
report { 1 + nil }
report { x[1] }
report { x[1] = 2 }
report { x.foo = 2 }
report { -x }
report { x += 1 }
report { y = 1; y += nil }
report { nope }
report { nope(1) { } }
report { Nope }
report { Comparable::Nope }
report { Nope::Other }
report { Integer("z") }
report { Integer("z",
  10) }
report { two(1) }
report { three }
report { ->(a) {}.call }
report { x
	  .foo }
report { x.
  foo }
report { "é".nope }
report { raise ArgumentError, "mine" }
report { raise TypeError }
report { raise NameError, "mine" }
report { x.foo += 1 }
report { x[0] ||= 1 }
report { 1&.nope }
report { [nil].each(&:foo) }
report { eval("nope") }
