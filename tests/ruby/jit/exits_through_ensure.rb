# `break` and `return` pass through inlined `ensure` bodies, in order, also when a guard fails inside one.
def guarded(log, mark)
  yield
ensure
  log << mark + mark
end

def breaks(log, mark) = [1, 2, 3].each { |n| guarded(log, mark) { guarded(log, n) { break } ; break } }
def finds(table, wanted) = table.each { |key, value| return key if value == wanted }
def returns(log, mark) = guarded(log, 1) { guarded(log, mark) { return :early } }

def replaces(log)
  guarded(log, 2) { return :first }
ensure
  log << $!
end

table = { a: 1, b: 2, c: 3 }
results = Array.new(3000) do |i|
  log = []
  mark = i < 2900 ? 3 : "x"
  [breaks(log, mark), finds(table, i % 3 + 1), returns(log, mark), replaces(log), log]
end
results.tally.each { p it }
table[:d] = 4
p table
