reader, writer = IO.pipe("ISO-8859-1:UTF-8")
writer.set_encoding("ISO-8859-1")
p writer.write("café\n", "é")
writer.close
line = reader.gets
p line.bytes, line.encoding, reader.read(1).bytes

reader, writer = IO.pipe
reader.set_encoding("UTF-8", newline: :universal)
writer.write("a\r\nb\rc\n")
writer.close
p reader.readlines
