# not yet closed
Primitive.define_builtins("stringio")

# What a StringIO shares with its copies. Only being closed is each one's own.
class Primitive::StringStreams::State
  BYTE_ORDER_MARKS = {
    "\xEF\xBB\xBF".b => Encoding::UTF_8,
    "\xFF\xFE\0\0".b => Encoding::UTF_32LE,
    "\xFF\xFE".b => Encoding::UTF_16LE,
    "\xFE\xFF".b => Encoding::UTF_16BE,
    "\0\0\xFE\xFF".b => Encoding::UTF_32BE,
  }.freeze

  attr_accessor :string, :position, :lineno, :flags
  attr_writer :encoding

  def initialize(string, flags, encoding)
    @string = string
    @flags = flags
    @encoding = encoding
    @position = 0
    @lineno = 0
  end

  def encoding = @encoding || @string&.encoding
  def size = @string ? @string.bytesize : 0
  def end? = @position >= size
  def readable? = @flags & 3 != IO::WRONLY
  def writable? = @flags & 3 != IO::RDONLY

  def peek(from, count, encoding) = Primitive::StringStreams.bytes(@string || "", from, count, encoding)

  def take(count, encoding)
    bytes = peek(@position, count, encoding)
    @position += bytes.bytesize
    bytes
  end

  def take_byte
    byte = @string&.getbyte(@position)
    @position += 1 if byte
    byte
  end

  def take_char
    char = @string && Primitive::StringStreams.char(@string, @position, encoding)
    @position += char.bytesize if char
    char
  end

  def take_line(separator, limit, chomp)
    return if end?
    return take_paragraph(limit, chomp) if separator&.empty?
    start = @position
    stop = line_limit(limit)
    found = separator && Primitive::StringStreams.find(@string, separator, start, stop)
    @position = found ? found + separator.bytesize : stop
    found -= 1 if found && chomp && found > start && separator == "\n" && @string.getbyte(found - 1) == 13
    @lineno += 1
    peek(start, (found && chomp ? found : @position) - start, encoding)
  end

  def write(text)
    text = "#{text}" unless String === text
    string = @string or return 0
    text = converted(text) unless text.encoding == encoding
    count = text.bytesize
    return 0 if count == 0
    raise IOError, "not modifiable string" if string.frozen?
    @position = string.bytesize if @flags & IO::APPEND != 0
    if @position == string.bytesize && string.encoding != text.encoding && adopts_encoding?(text)
      string << text
    else
      Primitive::StringStreams.overwrite(string, @position, text)
    end
    @position += count
    count
  end

  def push_back(text)
    return if @string.nil? || text.empty?
    text = text.b
    missing = text.bytesize - @position
    if missing > 0
      text.append_as_bytes(peek(@position, size, Encoding::BINARY))
      @position = 0
    else
      @position = -missing
    end
    Primitive::StringStreams.overwrite(@string, @position, text)
  end

  def skip_byte_order_mark
    start = peek(0, 4, Encoding::BINARY)
    mark, @encoding = BYTE_ORDER_MARKS.find { |bytes, _| start.start_with?(bytes) }
    @position = mark.bytesize if mark
    @encoding
  end

  private

  def line_limit(limit) = limit && limit >= 0 ? Primitive::StringStreams.limit(@string, @position, limit, encoding) : size

  def take_paragraph(limit, chomp)
    stop = line_limit(limit)
    @position += 1 while @position < stop && @string.getbyte(@position) == 10
    return if @position == stop
    start = @position
    found = Primitive::StringStreams.find(@string, "\n\n", start, stop)
    @position = found || stop
    @position += 1 while @position < stop && @string.getbyte(@position) == 10
    @lineno += 1
    peek(start, (found && chomp ? found : @position) - start, encoding)
  end

  # Text added at the end follows String's rules, so a US-ASCII buffer can become UTF-8.
  def adopts_encoding?(text) = @string.encoding != Encoding::BINARY && text.encoding != Encoding::BINARY

  def converted(text)
    ours = encoding
    return text if ours == Encoding::BINARY || ours == Encoding::US_ASCII
    return text if text.encoding == Encoding::BINARY || (text.ascii_only? && ours.ascii_compatible?)
    begin
      text.encode(ours)
    rescue EncodingError
      return text if text.encoding == Encoding::US_ASCII || Encoding.compatible?(ours, text)
      raise Encoding::CompatibilityError, "incompatible character encodings: #{ours} and #{text.encoding}"
    end
  end
end

module Primitive::StringStreams
  def self.open(string, mode, options)
    string = Primitive.to_str(string) unless string.nil?
    frozen = string&.frozen?
    return Primitive::StringStreams::State.new(string, frozen ? IO::RDONLY : IO::RDWR, nil) if mode.nil? && options.empty?
    parsed = Primitive::Streams.parse_mode(mode, options)
    named = [mode, options[:mode]].any? { |text| String === text && text.include?(":") } || options[:encoding] || options[:external_encoding]
    encoding = named ? parsed[:encodings].compact.first : (Encoding::BINARY if parsed[:binary])
    stream = Primitive::StringStreams::State.new(string, parsed[:given] ? parsed[:flags] : frozen ? IO::RDONLY : IO::RDWR, encoding)
    raise Errno::EACCES if frozen && stream.writable?
    string&.clear if stream.flags & IO::TRUNC != 0
    stream.encoding = stream.skip_byte_order_mark || encoding if parsed[:bom]
    stream
  end

  def self.readable(stream, readable)
    raise IOError, "not opened for reading" unless readable
    stream
  end

  def self.writable(stream, writable)
    raise IOError, "not opened for writing" unless writable
    stream
  end

  def self.modifiable(stream)
    raise IOError, "not modifiable string" if stream.string&.frozen?
    stream
  end

  # The separator and limit that the arguments of `gets` stand for.
  def self.line_arguments(first, second, only_first)
    return [first && Primitive.to_str(first), second && Primitive.to_long(second)] unless only_first
    separator = Primitive.try_to_str(first)
    separator || first.nil? ? [separator, nil] : [$/, Primitive.to_long(first)]
  end

  def self.each_line(stream, name, first, second, only_first, chomp)
    separator, limit = Primitive::StringStreams.line_arguments(first, second, only_first)
    raise ArgumentError, "invalid limit: 0 for #{name}" if limit == 0
    while (line = stream.take_line(separator, limit, chomp))
      yield line
    end
  end

  def self.buffer(buffer)
    Primitive.to_str(buffer).tap { |text| Primitive.check_frozen(text) } unless buffer.nil?
  end

  def self.fill(buffer, bytes) = buffer ? buffer.replace(bytes.force_encoding(buffer.encoding)) : bytes
end

class StringIO
  include Enumerable

  VERSION = "3.2.0"
  MAX_LENGTH = 2**63 - 1
  SEEK_SET = 0
  SEEK_CUR = 1
  SEEK_END = 2

  def self.new(*arguments, **options, &block)
    Primitive::Warnings.warn("#{self}::new() does not take block; use #{self}::open() instead") if block
    super(*arguments, **options, &nil)
  end

  def self.open(*arguments, **options)
    io = new(*arguments, **options)
    return io unless block_given?
    begin
      yield io
    ensure
      io.instance_exec { @__readable = @__writable = @__stream&.string = nil }
    end
  end

  def initialize(string = (is_own = true; String.new(encoding: Encoding.default_external)), mode = nil, **options)
    @__stream = Primitive::StringStreams.open(string, mode, options)
    # Otherwise the encoding follows the string's.
    @__stream.encoding = @__stream.encoding unless is_own || mode || !options.empty?
    @__readable = @__stream.readable?
    @__writable = @__stream.writable?
    self
  end

  def initialize_copy(other)
    unless StringIO === other
      raise TypeError, "can't convert #{Primitive.type_name(other)} into StringIO" unless Primitive.responds_to?(other, :to_strio, true)
      converted = other.__send__(:to_strio)
      raise TypeError, "can't convert #{other.class} to StringIO (#{other.class}#to_strio gives #{converted.class})" unless StringIO === converted
      other = converted
    end
    @__stream, @__readable, @__writable = other.instance_exec { [@__stream, @__readable, @__writable] }
    self
  end

  def reopen(*arguments, **options)
    Primitive.check_frozen(self)
    if arguments.empty?
      @__stream.flags = @__stream.flags & ~3 | IO::RDWR
      @__stream.lineno = 0
      @__readable = @__writable = true
    elsif arguments.size == 1 && !(String === arguments.first)
      initialize_copy(arguments.first)
    else
      StringIO.instance_method(:initialize).bind_call(self, *arguments, **options)
    end
    @__stream.position = 0
    self
  end

  def string = @__stream.string

  def string=(string)
    string = Primitive.to_str(string) unless string.nil?
    @__stream.string = string
    @__stream.flags = string&.frozen? ? IO::RDONLY : IO::RDWR
    @__readable = true
    @__writable = @__stream.writable?
    rewind
    string
  end

  def close_read
    raise IOError, "closing non-duplex IO for reading" unless @__stream.readable?
    @__readable = nil
  end

  def close_write
    raise IOError, "closing non-duplex IO for writing" unless @__stream.writable?
    @__writable = nil
  end

  def close = @__readable = @__writable = nil
  def closed? = !@__readable && !@__writable
  def closed_read? = !@__readable
  def closed_write? = !@__writable

  def pos = @__stream.position
  alias tell pos
  def lineno = @__stream.lineno
  def size = @__stream.size
  alias length size
  def eof? = Primitive::StringStreams.readable(@__stream, @__readable).end?
  alias eof eof?
  def rewind = @__stream.position = @__stream.lineno = 0

  def lineno=(number)
    @__stream.lineno = Primitive.to_long(number)
  end

  def pos=(position)
    position = Primitive.to_long(position)
    raise Errno::EINVAL if position < 0
    @__stream.position = position
  end

  def seek(offset, whence = SEEK_SET)
    offset = Primitive.to_long(offset)
    raise IOError, "closed stream" unless @__readable || @__writable
    case whence.nil? ? SEEK_SET : Primitive.to_long(whence)
    when SEEK_SET then nil
    when SEEK_CUR then offset += @__stream.position
    when SEEK_END then offset += @__stream.size
    else raise Errno::EINVAL, "Invalid whence"
    end
    raise Errno::EINVAL unless offset.between?(0, MAX_LENGTH)
    @__stream.position = offset
    0
  end

  def truncate(length)
    string = Primitive::StringStreams.writable(@__stream, @__writable).string
    length = Primitive.to_long(length)
    raise Errno::EINVAL, "negative length" if length < 0
    Primitive::StringStreams.resize(string, length) if string
    0
  end

  def external_encoding = @__stream.encoding
  def internal_encoding = nil

  def set_encoding_by_bom
    Primitive.check_frozen(self)
    @__stream.skip_byte_order_mark if @__readable
  end

  def set_encoding(external, _internal = nil, _options = nil)
    external = external.split(":").first if String === external && external.include?(":")
    @__stream.encoding = encoding = external.nil? ? Encoding.default_external : Encoding.find(external)
    string = @__stream.string
    string.force_encoding(encoding) if string && @__writable && !string.frozen? && (+string).equal?(string)
    self
  end

  def binmode
    @__stream.encoding = Encoding::BINARY
    @__stream.string&.force_encoding(Encoding::BINARY) if @__writable
    self
  end

  def read(length = nil, buffer = nil)
    stream = Primitive::StringStreams.readable(@__stream, @__readable)
    buffer = Primitive::StringStreams.buffer(buffer)
    if length.nil?
      return unless stream.string
      rest = stream.take(stream.size, stream.encoding)
      return buffer ? buffer.replace(rest) : rest
    end
    length = Primitive.to_long(length)
    raise ArgumentError, "negative length #{length} given" if length < 0
    bytes = Primitive::StringStreams.fill(buffer, stream.take(length, Encoding::BINARY))
    bytes unless length > 0 && bytes.empty?
  end

  def pread(length, offset, buffer = nil)
    length = Primitive.to_long(length)
    raise ArgumentError, "negative string size (or size too big): #{length}" if length < 0
    return buffer || "".b if length == 0
    offset = Primitive.to_long(offset)
    raise Errno::EINVAL, "pread: Invalid offset argument: #{offset}" if offset < 0
    stream = Primitive::StringStreams.readable(@__stream, @__readable)
    raise EOFError, "end of file reached" if offset >= stream.size
    Primitive::StringStreams.fill(Primitive::StringStreams.buffer(buffer), stream.peek(offset, length, Encoding::BINARY))
  end

  def sysread(*arguments) = read(*arguments) || raise(EOFError, "end of file reached")
  alias readpartial sysread

  def read_nonblock(length, buffer = nil, exception: true)
    read(length, buffer) || (raise EOFError, "end of file reached" if exception)
  end

  def getbyte = Primitive::StringStreams.readable(@__stream, @__readable).take_byte
  def getc = Primitive::StringStreams.readable(@__stream, @__readable).take_char
  def readbyte = getbyte || raise(EOFError, "end of file reached")
  def readchar = getc || raise(EOFError, "end of file reached")
  def readline(...) = gets(...) || raise(EOFError, "end of file reached")

  def gets(first = $/, second = (only_first = true), chomp: false, **)
    stream = Primitive::StringStreams.readable(@__stream, @__readable)
    first, limit = Primitive::StringStreams.line_arguments(first, second, only_first) unless only_first && String === first
    limit == 0 ? String.new(encoding: stream.encoding) : Primitive::Streams.set_last_line(stream.take_line(first, limit, chomp))
  end

  def each_line(first = $/, second = (only_first = true), chomp: false, **_, &block)
    return to_enum(:each_line, first, *([second] unless only_first), chomp:) unless block
    Primitive::StringStreams.each_line(Primitive::StringStreams.readable(@__stream, @__readable), :each_line, first, second, only_first, chomp, &block)
    self
  end
  alias each each_line

  def readlines(first = $/, second = (only_first = true), chomp: false, **)
    stream = Primitive::StringStreams.readable(@__stream, @__readable)
    lines = []
    Primitive::StringStreams.each_line(stream, :readlines, first, second, only_first, chomp) { |line| lines << line }
    lines
  end

  def each_byte
    return to_enum(:each_byte) unless block_given?
    while (byte = Primitive::StringStreams.readable(@__stream, @__readable).take_byte)
      yield byte
    end
    self
  end

  def each_char
    return to_enum(:each_char) unless block_given?
    while (char = Primitive::StringStreams.readable(@__stream, @__readable).take_char)
      yield char
    end
    self
  end

  def each_codepoint
    return to_enum(:each_codepoint) unless block_given?
    each_char { |char| yield char.ord }
  end

  def ungetc(char)
    stream = Primitive::StringStreams.modifiable(Primitive::StringStreams.readable(@__stream, @__readable))
    return if char.nil? || stream.string.nil?
    encoding = stream.encoding
    char = Integer === char ? char.chr(encoding) : Primitive.to_str(char)
    char = Primitive::Transcoding.transcode(char, char.encoding, encoding) || char unless encoding == Encoding::BINARY
    stream.push_back(char)
  end

  def ungetbyte(byte)
    stream = Primitive::StringStreams.modifiable(Primitive::StringStreams.readable(@__stream, @__readable))
    stream.push_back(Integer === byte ? (byte & 0xff).chr : Primitive.to_str(byte)) unless byte.nil?
  end

  def write(text = "", *more)
    stream = Primitive::StringStreams.writable(@__stream, @__writable)
    count = stream.write(text)
    count += stream.write(more.shift) until more.empty?
    count
  end

  def syswrite(text) = write(text)
  def write_nonblock(text, exception: true) = write(text)

  def <<(text)
    write(text)
    self
  end

  def puts(*items) = Primitive::Streams.puts(self, *items)
  def print(*items) = Primitive::Streams.print(self, *items)

  def printf(*arguments)
    write(format(*arguments)) unless arguments.empty?
    nil
  end

  def putc(char)
    stream = Primitive::StringStreams.modifiable(Primitive::StringStreams.writable(@__stream, @__writable))
    stream.write(String === char ? char.chr : (Primitive.to_long(char) & 0xff).chr.b)
    char
  end

  def flush = self
  def fsync = 0
  def sync = true
  def tty? = false
  alias isatty tty?
  def pid = nil
  def fileno = nil
  def fcntl(*) = raise(NotImplementedError, "fcntl() function is unimplemented on this machine")

  def sync=(flag)
    flag
  end
end
