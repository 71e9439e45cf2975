def reading(text)
  reader, writer = IO.pipe
  reader.set_encoding("UTF-8")
  writer.write(text)
  writer.close
  p yield(reader)
end

reading("a\nb\r\nc") { |io| io.readlines(chomp: true) }
reading("\n\none\ntwo\n\n\n\nthree\n") { |io| io.readlines("") }
reading("a--b--") { |io| io.each_line("--").to_a }
reading("héllo\n") { |io| [io.gets(2).bytes, io.lineno, io.gets, io.lineno, io.gets] }
reading("x" * 20_000 + "END!") { |io| [io.gets("END").size, io.read] }
reading("bc") { |io| io.ungetc("a") || [io.getc, io.getbyte, io.read(5), io.read(5), io.read, io.eof?] }
