# A native stream, with the input that it has not read and the output that nobody has taken.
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
    raise Zlib::InProgressError, "zlib stream is in progress" if @is_running
    @input = @input.empty? ? data.b : @input << data.b
    offset = 0
    begin
      @is_running = true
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
      @is_running = false
      @input = @input.byteslice(offset..) || "".b
    end
  end

  # Gives a deflater more data, without flushing.
  def feed(data)
    return run(data, Zlib::NO_FLUSH) if @is_running
    check Primitive::Compression.feed(@native, data, @output)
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
