require "stringio"

%w[US-ASCII BINARY ISO-8859-1].each do |name|
  io = StringIO.new("ab".encode(name))
  io.seek(0, IO::SEEK_END)
  io << "é"
  p [io.string.bytes, io.string.encoding, io.external_encoding]
end

io = StringIO.new(+"")
io.string = "é".b
p io.read.encoding
