require "stringio"

io = StringIO.new(+"one\ntwo\r\nthree")
p io.gets, io.gets(chomp: true), io.lineno, io.getc
io.ungetc("T")
p io.read(3), io.read, io.read(1), io.eof?
io.pos += 2
io << 4
io.puts [5, [6]]
p io.string
io.close_write
begin
  io.write("x")
rescue IOError => error
  puts error.message
end
