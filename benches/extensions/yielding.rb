# A C loop that yields to a Ruby block.
require_relative "probe/build"

total = 0
1000.times { Probe.count(20_000) { |number| total += number } }
puts total
