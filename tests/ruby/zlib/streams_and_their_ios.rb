# Gzip files call their IO's own methods, report what they could not use, and refuse to be re-entered.
require "stringio"
require "zlib"

class Recorder < StringIO
  def write(text) = super.tap { (@sizes ||= []) << text.bytesize }
  def close = puts("closed after #{@sizes}")
end

class Shouter < Zlib::GzipWriter
  def write(text) = super(text.to_s.upcase)
  def start = raise
  def deliver = raise
end

io = Recorder.new
gzip = Shouter.new(io)
gzip.mtime = 1
gzip << "a" << 1
gzip.print "b"
gzip.printf("%s", "c")
gzip.close
p Zlib.gunzip(io.string)

lines = Array.new(20_000) { "row #{it * it}\n" }
io = StringIO.new
Zlib::GzipWriter.wrap(io) { |writer| lines.each { writer << it } }
reader = Zlib::GzipReader.new(StringIO.new(io.string))
p reader.readlines == lines, reader.pos, reader.level, reader.unused

packed = Zlib.gzip("text")
["short", "long enough to be a header", packed[0..-4], packed.sub("\b".b, "\a")].each do |damaged|
  Zlib::GzipReader.new(StringIO.new(damaged)).then { it.read; it.close }
rescue Zlib::GzipFile::Error => error
  p error
end

inflater = Zlib::Inflate.new
p((inflater.inflate(Zlib.deflate("x" * 50_000)) { inflater << "more" } rescue $!.class))
