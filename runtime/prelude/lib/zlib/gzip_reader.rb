# Inflated bytes wait in @__buffer from @__offset on.
class Zlib::GzipReader < Zlib::GzipFile
  include Enumerable

  def self.open(path, **, &) = wrap(File.open(path, "rb"), **, &)

  def self.zcat(io, options = {}, &block)
    text = nil
    begin
      reader = dispatch(self).new(io, **options)
      block ? reader.each(&block) : (text = text ? text << reader.read : reader.read)
      unused = reader.unused
      reader.finish
      position = dispatch(io).pos - (unused ? unused.bytesize : 0)
      dispatch(io).pos = position if unused
    end while position < dispatch(io).size
    text
  end

  def initialize(io, options = {})
    @__io = io
    @__encoding, @__internal = Primitive::Gzip.encodings(options)
    @__conversion = options.slice(:invalid, :undef, :replace)
    start
    Primitive::Gzip.adopt_path(self, io)
  end

  def lineno = header && @__lineno

  def lineno=(number)
    @__lineno = Primitive.to_long(number)
  end

  def crc = header && @__source.crc

  def pos = header && @__source.engine.counters[1] - available
  alias tell pos

  def external_encoding = header && @__encoding

  def eof? = fill(1) == 0
  alias eof eof?

  def unused
    return unless available == 0 && @__source.finished?
    @__source.check_footer
    @__source.unused
  end

  def rewind
    header
    dispatch(@__io).seek(-@__source.bytes_read, IO::SEEK_CUR)
    start
    0
  end

  def finish
    @__source.check_footer if available == 0 && @__source.finished?
    @__io
  ensure
    @__header = nil
  end

  def read(length = nil, buffer = nil)
    if nil == length
      data = decode(consume(fill(Float::INFINITY)))
      @__source.check_footer
    else
      length = checked_length(length)
      data = consume(length) if fill(length) > 0 || length == 0
    end
    return data unless buffer
    Primitive.to_str(buffer).replace(data || "")
    buffer if data
  end

  def readpartial(length, buffer = nil)
    length = checked_length(length)
    raise EOFError, "end of file reached" if length > 0 && eof?
    buffer ? Primitive.to_str(buffer).then { it.replace(consume(length).force_encoding(it.encoding)) } : consume(length)
  end

  def getbyte = (@__buffer.getbyte((@__offset += 1) - 1) if fill(1) > 0)

  def readbyte = getbyte || raise(EOFError, "end of file reached")

  def getc
    return if fill(LONGEST_CHARACTER) == 0
    decode(consume(@__buffer.byteslice(@__offset, LONGEST_CHARACTER).force_encoding(@__encoding)[0].bytesize))
  end

  def readchar = getc || raise(EOFError, "end of file reached")

  def ungetbyte(byte) = unread(String === byte ? byte.byteslice(0, 1) : (Primitive.to_long(byte) & 0xff).chr)

  def ungetc(character) = Integer === character ? ungetbyte(character) : unread(Primitive.to_str(character))

  def each_byte
    return to_enum(:each_byte) unless block_given?
    while (byte = getbyte) do yield byte end
  end

  def each_char
    return to_enum(:each_char) unless block_given?
    while (character = getc) do yield character end
  end

  def gets(*args, chomp: false)
    line = next_line(*line_format(*args), chomp)
    Primitive::Streams.set_last_line(line) if line
    line
  end

  def readline(...) = gets(...) || raise(EOFError, "end of file reached")

  def each(*args, chomp: false)
    return to_enum(:each, *args, chomp:) unless block_given?
    separator, limit = line_format(*args)
    raise ArgumentError, "invalid limit: 0 for each_line" if limit == 0
    while (line = next_line(separator, limit, chomp)) do yield line end
    self
  end
  alias each_line each

  def readlines(*, **) = each(*, **).to_a

  internal

  LONGEST_CHARACTER = 4

  def start
    @__source = Primitive::Gzip::Source.new(@__io)
    @__header = Primitive::Gzip::Header.read(@__source)
    @__buffer = "".b
    @__offset = @__lineno = 0
  end

  def available = header && @__buffer.bytesize - @__offset

  # Tries to have `wanted` bytes ready, and answers how many are.
  def fill(wanted)
    while available < wanted && !@__source.finished?
      @__buffer = @__buffer.byteslice(@__offset..) if @__offset > 0
      @__offset = 0
      @__buffer << @__source.inflate
    end
    @__source.check_footer if available == 0 && @__source.finished?
    available
  end

  def consume(length) = @__buffer.byteslice(@__offset, length).tap { |bytes| @__offset += bytes.bytesize }

  def unread(text)
    @__buffer = text.b << consume(available)
    @__offset = 0
    nil
  end

  def decode(bytes)
    bytes.force_encoding(@__encoding)
    @__internal ? bytes.encode(@__internal, **@__conversion) : bytes
  end

  def checked_length(length)
    length = Primitive.to_long(length)
    length < 0 ? raise(ArgumentError, "negative length #{length} given") : length
  end

  def line_format(separator = $/, limit = (no_limit = true; nil))
    separator, limit = $/, separator if no_limit && nil != separator && !Primitive.try_to_str(separator)
    limit &&= Primitive.to_long(limit)
    [separator && Primitive.to_str(separator).b, limit && limit >= 0 ? limit : Float::INFINITY]
  end

  def next_line(separator, limit, chomp)
    return decode("".b) if limit == 0
    paragraph = separator&.empty?
    skip_newlines if paragraph
    return if eof?
    separator = "\n\n" if paragraph
    length = separator ? length_through(separator, limit) : fill(limit)
    line = consume(length > limit ? whole_characters(limit) : length)
    skip_newlines if paragraph
    @__lineno += 1
    decode(chomp ? line.chomp(separator || "\n") : line)
  end

  def skip_newlines
    @__offset += 1 while !eof? && @__buffer.getbyte(@__offset) == 10
  end

  # The length up to the end of the next separator; or else more than `limit`, or all that is left.
  def length_through(separator, limit)
    searched = 0
    until (found = @__buffer.byteindex(separator, @__offset + searched))
      ready = available
      return ready if ready > limit || fill(ready + 1) == ready
      searched = [ready - separator.bytesize, 0].max
    end
    found - @__offset + separator.bytesize
  end

  # `limit`, or a little more if that would cut a character.
  def whole_characters(limit)
    ready = fill(limit + LONGEST_CHARACTER)
    longer = (limit..[limit + LONGEST_CHARACTER - 1, ready].min).find do |length|
      @__buffer.byteslice(@__offset, length).force_encoding(@__encoding)[-1].valid_encoding?
    end
    longer || limit
  end
end
