# A native stream, with the input that it has not read and the output that nobody has taken.
# not yet closed
class Primitive::Compression::Engine
  CHUNK_SIZE = 16_384
  OK, ENDED, NEEDS_DICTIONARY, STALLED = 0, 1, 2, -5
  FAULTS = {
    NEEDS_DICTIONARY => [Zlib::NeedDict, "need dictionary"],
    -2 => [Zlib::StreamError, "stream error"],
    -3 => [Zlib::DataError, "data error"],
    -4 => [Zlib::MemError, "insufficient memory"],
    STALLED => [Zlib::BufError, "buffer error"],
  }.freeze

  attr_reader :native, :input, :output, :dictionaries

  def initialize(deflates, window_bits, level = nil, memory_level = nil, strategy = nil)
    @native = Primitive::Compression.stream(deflates)
    check Primitive::Compression.open(@native, window_bits || Zlib::MAX_WBITS, level || Zlib::DEFAULT_COMPRESSION,
                              memory_level || Zlib::DEF_MEM_LEVEL, strategy || Zlib::DEFAULT_STRATEGY)
    @dictionaries = {}
    forget
  end

  def initialize_copy(_other)
    @native = Primitive::Compression.copy(@native)
    @input, @output, @dictionaries = @input.dup, @output.dup, @dictionaries.dup
  end

  def finished? = @finished

  def counters = Primitive::Compression.counters(@native)

  def check(status)
    return if status == OK
    kind, message = FAULTS.fetch(status, [Zlib::Error, "unknown zlib error #{status}"])
    raise kind, Primitive::Compression.message(@native) || message
  end

  def reset
    check Primitive::Compression.reset(@native)
    forget
  end

  def take_input = @input.tap { @input = "".b }

  def take_output = @output.tap { @output = "".b }

  # With a block, yields each full chunk of output as it is made.
  def run(data, flush)
    @input = @input.empty? ? data.b : @input << data.b
    offset = 0
    begin
      until @finished
        yield take_output if block_given? && @output.bytesize >= CHUNK_SIZE
        status, read, filled = Primitive::Compression.run(@native, @input, offset, @output, flush)
        offset += read
        @finished = status == ENDED
        next if @finished || (status == NEEDS_DICTIONARY && supply_dictionary)
        check status unless status == STALLED && (filled || flush != Zlib::FINISH)
        break unless filled || (status == OK && (flush == Zlib::FINISH || offset < @input.bytesize))
      end
    ensure
      @input = @input.byteslice(offset..) || "".b
    end
  end

  # What a call answers: the output so far, or nil if that goes to a block.
  def deliver
    return take_output unless block_given?
    yield take_output if @finished
    nil
  end

  def tune(level, strategy)
    while true
      status, _, filled = Primitive::Compression.tune(@native, @output, level, strategy)
      return check(status) unless status == STALLED && filled
    end
  end

  def synchronize(data)
    status, read = Primitive::Compression.synchronize(@native, @input << data.b)
    @input = status == OK ? @input.byteslice(read..) : "".b
    check status unless status == STALLED || status == -3
    status == OK
  end

  # Once a stream has ended, further input passes through.
  def pass_input = (@output << take_input if @finished)

  private

  def forget
    @input, @output, @finished = "".b, "".b, false
  end

  def supply_dictionary
    dictionary = @dictionaries[counters[2]] or return false
    check Primitive::Compression.set_dictionary(@native, dictionary)
    true
  end
end

module Primitive::Compression
  def self.ready(engine) = engine || raise(Zlib::Error, "stream is not ready")
end

module Zlib
  class ZStream
    def avail_in = Primitive::Compression.ready(@__engine).input.bytesize

    def avail_out = Primitive::Compression.ready(@__engine) && (@__room || 0)

    def avail_out=(size)
      @__room = Primitive.to_long(size)
    end

    def total_in = Primitive::Compression.ready(@__engine).counters[0]

    def total_out = Primitive::Compression.ready(@__engine).counters[1]

    def adler = Primitive::Compression.ready(@__engine).counters[2]

    def data_type = Primitive::Compression.ready(@__engine).counters[3]

    def finished? = Primitive::Compression.ready(@__engine).finished?
    alias stream_end? finished?

    def closed? = @__engine.nil?
    alias ended? closed?

    def close
      Primitive::Compression.close(Primitive::Compression.ready(@__engine).native)
      @__engine = nil
    end
    alias end close

    def reset
      Primitive::Compression.ready(@__engine).reset
      nil
    end

    def finish(&)
      engine = Primitive::Compression.ready(@__engine)
      engine.run("", FINISH, &)
      engine.deliver(&)
    end

    def flush_next_in = Primitive::Compression.ready(@__engine).take_input

    def flush_next_out(&) = Primitive::Compression.ready(@__engine).deliver(&)
  end

  class Deflate < ZStream
    def self.deflate(data, level = nil, &)
      stream = Deflate.new(level)
      stream.deflate(Primitive.to_str(data), FINISH, &)
    ensure
      stream&.close
    end

    def initialize(level = nil, window_bits = nil, memory_level = nil, strategy = nil)
      @__engine = Primitive::Compression::Engine.new(true, window_bits, level, memory_level, strategy)
    end

    def initialize_copy(_other)
      @__engine = Primitive::Compression.ready(@__engine).dup
    end

    def deflate(data, flush = nil, &)
      engine = Primitive::Compression.ready(@__engine)
      raise StreamError, "stream error" if engine.finished? && nil != data && !Primitive.to_str(data).empty?
      nil == data ? engine.run("", FINISH, &) : engine.run(Primitive.to_str(data), flush || NO_FLUSH, &)
      engine.deliver(&)
    end

    def <<(data)
      engine = Primitive::Compression.ready(@__engine)
      nil == data ? engine.run("", FINISH) : engine.run(Primitive.to_str(data), NO_FLUSH)
      self
    end

    def flush(flush = nil, &) = deflate("", flush || SYNC_FLUSH, &)

    def params(level, strategy)
      Primitive::Compression.ready(@__engine).tune(level || DEFAULT_COMPRESSION, strategy || DEFAULT_STRATEGY)
      nil
    end

    def set_dictionary(dictionary)
      engine = Primitive::Compression.ready(@__engine)
      engine.check Primitive::Compression.set_dictionary(engine.native, dictionary)
      dictionary
    end
  end

  class Inflate < ZStream
    def self.inflate(data, &)
      engine = Primitive::Compression::Engine.new(false, nil)
      engine.run(Primitive.to_str(data), FINISH, &)
      engine.deliver(&)
    ensure
      Primitive::Compression.close(engine.native) if engine
    end

    def initialize(window_bits = nil)
      @__engine = Primitive::Compression::Engine.new(false, window_bits)
    end

    def inflate(data, buffer: nil, &)
      engine = Primitive::Compression.ready(@__engine)
      raise TypeError, "buffer keyword must be a string" unless nil == buffer || (buffer = Primitive.try_to_str(buffer))
      if !engine.finished?
        nil == data ? engine.run("", FINISH, &) : engine.run(Primitive.to_str(data), SYNC_FLUSH, &)
        output = engine.deliver(&)
        engine.pass_input
      elsif nil == data
        output = engine.deliver(&)
      else
        engine.output << Primitive.to_str(data).b
        output = "".b
      end
      buffer && output ? buffer.replace(output) : output
    end

    def <<(data)
      engine = Primitive::Compression.ready(@__engine)
      nil == data ? engine.run("", FINISH) : engine.run(Primitive.to_str(data), SYNC_FLUSH)
      engine.pass_input
      self
    end

    def sync(data) = Primitive::Compression.ready(@__engine).synchronize(Primitive.to_str(data))

    def sync_point? = Primitive::Compression.sync_point?(Primitive::Compression.ready(@__engine).native)

    def add_dictionary(dictionary)
      Primitive::Compression.ready(@__engine).dictionaries[Zlib.adler32(dictionary)] = dictionary
      nil
    end

    def set_dictionary(dictionary)
      engine = Primitive::Compression.ready(@__engine)
      engine.check Primitive::Compression.set_dictionary(engine.native, dictionary)
      engine.run("", SYNC_FLUSH) unless engine.input.empty?
      dictionary
    end
  end
end
