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
    unwritten_header.mtime = Integer(time)
  end

  def orig_name=(name)
    unwritten_header.name = Primitive::Gzip.before_null(name)
  end

  def comment=(comment)
    unwritten_header.comment = Primitive::Gzip.before_null(comment)
  end

  def crc = header && @__crc

  def pos = header && @__engine.counters[0]
  alias tell pos

  def write(*objects) = objects.size == 1 ? write_one(objects[0]) : objects.sum { |object| write_one(object) }

  def <<(object)
    dispatch(self).write(object)
    self
  end

  def print(*objects) = Primitive::Streams.print(self, *objects)

  def puts(*objects) = Primitive::Streams.puts(self, *objects)

  def printf(*args)
    dispatch(self).write(format(*args))
    nil
  end

  def putc(character)
    dispatch(self).write(String === character ? character.chr : (Primitive.to_int(character) & 0xff).chr)
    character
  end

  def flush(flush = nil)
    start unless @__started && header
    @__engine.run("", flush || Zlib::SYNC_FLUSH)
    deliver
    flush_io
    self
  end

  def finish
    start unless @__started && header
    @__engine.run("", Zlib::FINISH)
    @__engine.output << [@__crc, pos].pack("VV")
    deliver
    @__io
  ensure
    @__header = nil
    Primitive::Compression.close(@__engine.native) if @__engine
  end

  internal

  def unwritten_header = header && @__started ? raise(Zlib::GzipFile::Error, "header is already written") : header

  def start
    header.mtime ||= Time.now.to_i
    @__started = true
    @__engine.output << header.encode
  end

  def write_one(object)
    text = String === object ? object : Primitive.to_s(object)
    text = text.encode(@__encoding) if @__converts
    start unless @__started && header
    @__crc = Primitive::Compression.checksum(true, @__crc, text)
    @__sync ? @__engine.run(text, Zlib::SYNC_FLUSH) : @__engine.feed(text)
    deliver
    text.bytesize
  end

  def deliver
    return if @__engine.output.empty?
    dispatch(@__io).write(@__engine.take_output)
    flush_io if @__sync
  end

  def flush_io = (dispatch(@__io).flush if Primitive.responds_to?(@__io, :flush))
end
