module Zlib
  class ZStream
    def avail_in = engine.input.bytesize

    def avail_out = engine && (@__room || 0)

    def avail_out=(size)
      @__room = engine && Primitive.to_long(size)
    end

    def total_in = engine.counters[0]

    def total_out = engine.counters[1]

    def adler = engine.counters[2]

    def data_type = engine.counters[3]

    def finished? = engine.finished?
    alias stream_end? finished?

    def closed? = @__engine.nil?
    alias ended? closed?

    def close
      Primitive::Compression.close(engine.native)
      @__engine = nil
    end
    alias end close

    def reset
      engine.reset
      nil
    end

    def finish(&)
      engine.run("", FINISH, &)
      engine.deliver(&)
    end

    def flush_next_in = engine.take_input

    def flush_next_out(&) = engine.deliver(&)

    internal

    def engine = @__engine || raise(Error, "stream is not ready")

    # A block that is given a chunk may let another thread in.
    def exclusively(&) = (@__lock ||= Thread::Mutex.new).synchronize(&)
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
      @__engine, @__lock = engine.dup, nil
    end

    def deflate(data, flush = nil, &)
      raise StreamError, "stream error" if engine.finished? && nil != data && !Primitive.to_str(data).empty?
      exclusively do
        nil == data ? engine.run("", FINISH, &) : engine.run(Primitive.to_str(data), flush || NO_FLUSH, &)
        engine.deliver(&)
      end
    end

    def <<(data)
      nil == data ? engine.run("", FINISH) : engine.feed(Primitive.to_str(data))
      self
    end

    def flush(flush = nil, &) = deflate("", flush || SYNC_FLUSH, &)

    def params(level, strategy)
      engine.tune(level || DEFAULT_COMPRESSION, strategy || DEFAULT_STRATEGY)
      nil
    end

    def set_dictionary(dictionary)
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

    def inflate(data, buffer: nil, &block)
      return exclusively { next_output(data, &block) } if buffer.nil?
      buffer = Primitive.to_str(buffer)
      output = exclusively { block ? next_output(data) { |chunk| yield buffer.replace(chunk) } : next_output(data) }
      output && buffer.replace(output)
    end

    def <<(data)
      nil == data ? engine.run("", FINISH) : engine.run(Primitive.to_str(data), SYNC_FLUSH)
      engine.pass_input
      self
    end

    def sync(data) = engine.synchronize(Primitive.to_str(data))

    def sync_point? = Primitive::Compression.sync_point?(engine.native)

    def add_dictionary(dictionary)
      engine.dictionaries[Zlib.adler32(dictionary)] = dictionary
      self
    end

    def set_dictionary(dictionary)
      engine.check Primitive::Compression.set_dictionary(engine.native, dictionary)
      dictionary
    end

    internal

    def next_output(data, &)
      if !engine.finished?
        nil == data ? engine.run("", FINISH, &) : engine.run(Primitive.to_str(data), SYNC_FLUSH, &)
        engine.deliver(&).tap { engine.pass_input }
      elsif nil == data
        engine.deliver(&)
      else
        engine.output << Primitive.to_str(data).b
        "".b
      end
    end
  end
end
