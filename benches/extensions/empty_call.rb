# The cost of entering and leaving C.
require_relative "probe/build"

def calls(count)
  made = 0
  made += 1 while made < count && Probe.nothing.nil?
  made
end

puts 1000.times.sum { calls(50_000) }
