def check(n)
  doubled = n * 2
  raise "odd" if n.odd?
end

2000.times { check(it) rescue nil }
seen = []
trace = TracePoint.new(:raise) { seen << it.binding.local_variable_get(:doubled) }
trace.enable { 2000.times { check(it) rescue nil } }
p seen.size, seen.tally.size, seen.last
