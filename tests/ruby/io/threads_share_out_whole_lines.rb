# Threads that read lines from one stream each get whole ones. CRuby can tear them.
lines = Array.new(20_000) { "line #{it} #{"x" * (it % 50)}\n" }
IO.pipe do |reader, writer|
  Thread.new { lines.each_slice(7) { writer.write(it.join) } && writer.close }
  p Array.new(4) { Thread.new { reader.each_line.to_a } }.flat_map(&:value).sort == lines.sort
end
