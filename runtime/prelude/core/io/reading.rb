class IO
  def each_line(*arguments, chomp: false, **options)
    return to_enum(:each_line, *arguments, chomp:, **options) unless block_given?
    separator, limit = Primitive::Streams.line_format("each_line", arguments)
    while (line = Primitive::Streams.read_line(self, separator, limit, chomp))
      yield line
    end
    self
  end
  alias each each_line

  def each_byte
    return to_enum(:each_byte) unless block_given?
    while (byte = Primitive::Streams.getbyte(self))
      yield byte
    end
    self
  end

  def each_char
    return to_enum(:each_char) unless block_given?
    while (character = Primitive::Streams.getc(self))
      yield character
    end
    self
  end

  def each_codepoint
    return to_enum(:each_codepoint) unless block_given?
    while (character = Primitive::Streams.getc(self))
      yield character.ord
    end
    self
  end

  def readchar = Primitive::Streams.getc(self) || raise(EOFError, "end of file reached")

  def readbyte = Primitive::Streams.getbyte(self) || raise(EOFError, "end of file reached")

  def ungetbyte(bytes)
    Primitive::Streams.check_readable(self)
    return if bytes.nil?
    Primitive::Streams.unget(self, Integer === bytes ? (bytes & 0xff).chr : Primitive.to_str(bytes), false)
  end

  def ungetc(text)
    Primitive::Streams.check_readable(self)
    external, internal = Primitive::Streams.encodings(self)
    text = Integer === text ? text.chr(internal || external || Encoding.default_external) : Primitive.to_str(text)
    Primitive::Streams.unget(self, text, true)
  end

  def read_nonblock(length, buffer = nil, exception: true)
    Primitive::Streams.check_boolean(exception, "exception")
    text = Primitive::Streams.read_now(self, length, buffer)
    return text if text
    return exception ? raise(EOFError, "end of file reached") : nil if text.nil?
    exception ? raise(EAGAINWaitReadable, "read would block") : :wait_readable
  end

  def pread(length, offset, buffer = nil)
    length, offset = Primitive.to_long(length), Primitive.to_long(offset)
    raise ArgumentError, "negative string size (or size too big)" if length < 0
    buffer = Primitive.to_str(buffer) unless buffer.nil?
    return buffer || "".b if length == 0
    Primitive::Streams.check_readable(self)
    text = if (scheduler = Primitive::Fibers.scheduler_with(:io_pread))
             Primitive::Fibers.read_through(scheduler, self, length, offset)
           else
             Primitive::Streams.read_directly(self, length, offset)
           end
    Primitive::Streams.check(self, text, "rb_io_pread")
    Primitive::Streams.deliver(text, buffer).tap { raise EOFError, "end of file reached" if text.empty? }
  end
end

module Primitive::Streams
  def self.check_boolean(value, name)
    return value if true.equal?(value) || false.equal?(value)
    raise ArgumentError, "expected true or false as #{name}: #{Primitive.inspect(value)}"
  end
end
