require "stringio"
require "zlib"

text = (1..5000).map { "line #{it}\n" }.join
packed = Zlib.deflate(text)
p Zlib.inflate(packed) == text, Zlib.gunzip(Zlib.gzip(text)) == text, Zlib.crc32(text), Zlib.adler32(text), Zlib.crc_table[1]

file = StringIO.new
writer = Zlib::GzipWriter.new(file)
writer.orig_name = "lines.txt"
writer.write(text)
writer.finish
Zlib::GzipReader.wrap(StringIO.new(file.string)) { |reader| p reader.orig_name, reader.gets, reader.read(4), reader.readlines.size }
