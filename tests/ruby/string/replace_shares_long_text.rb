source = "a" * 500
copies = [String.new(source), String.new.replace(source), Class.new(String).new(source).dup]
source << "b"
source[0] = "c"
copies.each_with_index { |copy, index| copy[index] = "é" }
p source.squeeze, copies.map(&:squeeze)
p copies[0].replace("short") << "!", copies[1].size
p String.new(capacity: 100_000).concat("x" * 10_000).size
