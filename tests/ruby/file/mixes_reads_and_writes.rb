path = File.join(ENV.fetch("TMPDIR", "/tmp"), "tancho-update-#{$$}")
File.open(path, "w+") do |file|
  File.delete(path)
  file.puts("one", "two", "three")
  p file.size
  file.rewind
  file.gets
  file.write("TWO")
  p file.pos, file.read, file.pread(7, 0)
end
