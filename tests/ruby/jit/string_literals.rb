# A literal that is only read is never made; one that is kept or changed is a fresh String each time.
def lookup(table) = table["key"]
def extended(suffix) = +"é" << suffix << "ab"
def fresh = "a literal of some length"
def late(flag) = (text = "late"; flag + 1; text)

table = { "key" => 1 }
identity = { "key".freeze => 2 }.compare_by_identity
p Array.new(3000) { |i| lookup(i < 2900 ? table : identity) }.tally
p Array.new(3000) { |i| extended(i < 2900 ? "x" : 33) }.tally
strings = Array.new(3000) { fresh }
strings.first.upcase!
p strings.tally, strings.uniq(&:object_id).size, strings.last.encoding
p Array.new(3000) { |i| late(i < 2900 ? 1 : 1.5) << "r" }.tally
