class StringIO
  include Enumerable

  VERSION = "3.2.0"
  MAX_LENGTH = 2**63 - 1
  SEEK_SET = 0
  SEEK_CUR = 1
  SEEK_END = 2

  Primitive.define_builtins("stringio")
  Primitive::StringStreams.install(self)

  def self.new(...)
    Primitive::Warnings.warn("#{self}::new() does not take block; use #{self}::open() instead") if block_given?
    Primitive::StringStreams.construct(self, ...)
  end

  def self.open(...)
    io = Primitive::StringStreams.construct(self, ...)
    return io unless block_given?
    begin
      yield io
    ensure
      Primitive::StringStreams.release(io)
    end
  end

  def internal_encoding = nil
  def binmode = Primitive::StringStreams.set_encoding(self, Encoding::BINARY)

  def set_encoding(external, _internal = nil, _options = nil)
    encoding = Encoding === external ? external : external.nil? ? Encoding.default_external : nil
    encoding ||= Primitive::Streams.parse_encodings(Primitive.to_str(external), {}).first || Encoding::BINARY
    Primitive::StringStreams.set_encoding(self, encoding)
  end

  def each_line(*arguments, **options, &block)
    return Primitive::Enumerators.over(self, :each_line, *arguments, **options) unless block
    Primitive::StringStreams.each_line(self, *arguments, **options, &block)
  end
  alias each each_line

  def each_byte
    return Primitive::Enumerators.over(self, :each_byte) unless block_given?
    while (byte = getbyte)
      yield byte
    end
    self
  end

  def each_char
    return Primitive::Enumerators.over(self, :each_char) unless block_given?
    while (char = getc)
      yield char
    end
    self
  end

  def each_codepoint
    return Primitive::Enumerators.over(self, :each_codepoint) unless block_given?
    while (code = Primitive::StringStreams.next_code_point(self))
      yield code
    end
    self
  end

  def readbyte = found(dispatch(self).getbyte)
  def readchar = found(dispatch(self).getc)
  def readline(...) = found(dispatch(self).gets(...))
  def sysread(...) = found(dispatch(self).read(...))
  alias readpartial sysread

  def read_nonblock(length, buffer = nil, exception: true)
    exception == false ? read(length, buffer) : found(read(length, buffer))
  end

  def syswrite(text) = dispatch(self).write(text)
  def write_nonblock(text, **) = dispatch(self).write(text)
  def puts(*items) = Primitive::Streams.puts(self, *items)
  def print(*items) = Primitive::Streams.print(self, *items)

  def <<(text)
    dispatch(self).write(text)
    self
  end

  def printf(*arguments)
    dispatch(self).write(format(*arguments))
    nil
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

  internal

  def found(input) = input.nil? ? raise(EOFError, "end of file reached") : input
end

module Primitive::StringStreams
  def self.construct(klass, *arguments, **options)
    io = klass.allocate
    dispatch(io).initialize(*arguments, **options)
    io
  end

  # The flags of open(2) if any are given, the encoding, and whether to look for a byte order mark.
  def self.parse_mode(mode, options)
    parsed = Primitive::Streams.parse_mode(mode, options)
    [(parsed[:flags] if parsed[:given]), parsed[:encodings].compact.last, parsed[:bom]]
  end
end
