# not yet closed
class Zlib::GzipWriter < Zlib::GzipFile
  def self.open(path, level = nil, strategy = nil, **, &) = wrap(File.open(path, "wb"), level, strategy, **, &)

  def initialize(io, level = nil, strategy = nil, **options)
    @__engine = Primitive::Compression::Engine.new(true, -Zlib::MAX_WBITS, level, nil, strategy)
    @__header = Primitive::Gzip::Header.new(nil, level || Zlib::DEFAULT_COMPRESSION, Zlib::OS_CODE)
    @__io = io
    @__crc = 0
    @__encoding, internal = Primitive::Gzip.encodings(options)
    @__converts = internal && @__encoding != Encoding::BINARY
    Primitive::Gzip.adopt_path(self, io)
  end

  def mtime=(time)
    Primitive::Gzip.unwritten(@__header, @__started).mtime = Integer(time)
  end

  def orig_name=(name)
    Primitive::Gzip.unwritten(@__header, @__started).name = Primitive.to_str(name).partition("\0").first
  end

  def comment=(comment)
    Primitive::Gzip.unwritten(@__header, @__started).comment = Primitive.to_str(comment).partition("\0").first
  end

  def crc = Primitive::Gzip.open(@__header) && @__crc

  def pos = Primitive::Gzip.open(@__header) && @__engine.counters[0]
  alias tell pos
  alias total_in pos

  def total_out = Primitive::Gzip.open(@__header) && @__engine.counters[1]

  def write(*objects)
    objects.sum do |object|
      text = Primitive.to_s(object)
      text = text.encode(@__encoding) if @__converts
      compress(text, @__sync ? Zlib::SYNC_FLUSH : Zlib::NO_FLUSH)
      text.bytesize
    end
  end

  def <<(object)
    write(object)
    self
  end

  def print(*objects)
    objects.each { |object| write(object) }
    write($\) if $\
    nil
  end

  def printf(*args)
    write(format(*args)) unless args.empty?
    nil
  end

  def putc(character)
    write(String === character ? character[0] : (Primitive.to_int(character) & 0xff).chr)
    character
  end

  def puts(*objects)
    write("\n") if objects.empty?
    objects.flatten.each do |object|
      line = Primitive.to_s(object)
      line.end_with?("\n") ? write(line) : write(line, "\n")
    end
    nil
  end

  def flush(flush = nil)
    compress("", flush || Zlib::SYNC_FLUSH)
    @__io.flush if @__io.respond_to?(:flush)
    self
  end

  def finish
    compress("", Zlib::FINISH)
    @__io.write([@__crc, pos].pack("VV"))
    @__io
  ensure
    @__header = nil
    Primitive::Compression.close(@__engine.native) if @__engine
  end

  private

  def compress(text, flush)
    header = Primitive::Gzip.open(@__header)
    unless @__started
      @__started = true
      header.mtime ||= Time.now.to_i
      @__engine.output << header.encode
    end
    @__crc = Zlib.crc32(text, @__crc)
    @__engine.run(text, flush)
    @__io.write(@__engine.take_output) unless @__engine.output.empty?
    @__io.flush if @__sync && @__io.respond_to?(:flush)
  end
end

module Primitive::Gzip
  def self.unwritten(header, started)
    Primitive::Gzip.open(header)
    started ? raise(Zlib::GzipFile::Error, "header is already written") : header
  end
end
