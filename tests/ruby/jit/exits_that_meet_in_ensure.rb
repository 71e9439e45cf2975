# Several exits reach one `ensure` body, with different values and different targets.
TABLE = { a: 1, b: 2, c: 3, d: 4 }

def guarded(log)
  yield
ensure
  log << :ensured
end

def outer_or_inner(log, wanted)
  leave_method = proc { |value| return [:method, value] }
  inner = lambda do
    TABLE.each do |key, value|
      leave_method.call(key) if value == wanted
      return value * 0.5 if value == wanted - 4
      break key.to_s if value == wanted - 8
    end
  end
  [:after, guarded(log) { inner.call }]
end

def pair_above(limit) = TABLE.find { |_, value| value > limit }

results = Array.new(6000) do |turn|
  log = []
  [outer_or_inner(log, turn % 14), pair_above(turn < 5900 ? turn % 5 : 1.5), log]
end
results.tally.each { p it }
TABLE[:e] = 5
p TABLE
