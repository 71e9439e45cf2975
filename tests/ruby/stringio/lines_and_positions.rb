require "stringio"

def attempt
  p yield
rescue StandardError => error
  p error.class
end

text = "\n\none\r\n\r\n\ntwö;;three\r\n"
[[], [nil], [""], [";;"], [";"], [3], [";;", 12], [nil, 13]].each do |arguments|
  p [false, true].map { |chomp| StringIO.new(text).readlines(*arguments, chomp:) }
end
attempt { StringIO.new("a".encode("UTF-16LE")).gets("a") }
p StringIO.new("\uFEFFa\nb".encode("UTF-32BE").b, "rb:bom|utf-8").each_line.map { it.encode("UTF-8") }

io = StringIO.new(+"abc")
copy = io.dup
io.pos = 5
io.ungetc("é")
p [io.string, copy.pos, io.ungetbyte("12345"), io.string, io.pos]
io.write(io.string, 1)
copy.close_write
attempt { copy << "x" }
p [io.string, io.truncate(2), io.read, io.read(1), io.pread(5, 1)]
attempt { StringIO.allocate.read }
attempt { StringIO.new("x".freeze, "w") }
p StringIO.new("".encode("UTF-16LE")).tap { it.print "é", 1 }.string.b

class Shouting < StringIO
  def write(*texts) = super(*texts.map { it.to_s.upcase })
  def getc = "!"
end
p Shouting.new.tap { it << "a"; it.puts "b"; it.printf("%s", "c"); it.putc "d" }.then { [it.string, it.readchar] }
