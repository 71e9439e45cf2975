# Class methods that open a file, use it and close it.

class IO
  def self.read(path, length = nil, offset = nil, **options)
    offset = Primitive.to_long(offset) unless offset.nil?
    raise ArgumentError, "negative offset #{offset} given" if offset && offset < 0
    Primitive::Streams.with_file(path, nil, options) do |file|
      file.seek(offset) if offset
      file.read(length)
    end
  end

  def self.binread(path, length = nil, offset = nil)
    Primitive::Streams.with_file(path, "rb", {}) do |file|
      file.seek(offset) unless offset.nil?
      file.read(length)
    end
  end

  def self.write(path, text, offset = nil, **options)
    Primitive::Streams.write_file(path, text, offset, options, false)
  end

  def self.binwrite(path, text, offset = nil, **options)
    Primitive::Streams.write_file(path, text, offset, options, true)
  end

  def self.readlines(path, *arguments, chomp: false, **options)
    path = Primitive::Files.to_path(path)
    separator, limit = Primitive::Streams.line_format("readlines", arguments)
    Primitive::Streams.with_file(path, nil, options) { |file| file.readlines(separator, limit, chomp:) }
  end

  def self.foreach(path, *arguments, chomp: false, **options)
    return to_enum(:foreach, path, *arguments, chomp:, **options) unless block_given?
    path = Primitive::Files.to_path(path)
    separator, limit = Primitive::Streams.line_format("foreach", arguments)
    Primitive::Streams.with_file(path, nil, options) do |file|
      while (line = Primitive::Streams.set_last_line(Primitive::Streams.read_line(file, separator, limit, chomp)))
        yield line
      end
    end
  end

  def self.copy_stream(source, target, length = nil, offset = nil)
    length = Primitive.to_long(length) unless length.nil?
    offset = Primitive.to_long(offset) unless offset.nil?
    Primitive::Streams.with_copy_end(source, "rb", %i[readpartial read]) do |input|
      raise ArgumentError, "cannot specify src_offset for non-IO" if offset && !(IO === input)
      Primitive::Streams.check_readable(input) if IO === input
      Primitive::Streams.with_copy_end(target, "wb", %i[write]) do |output|
        Primitive::Streams.copy(input, output, length, offset)
      end
    end
  end
end

module Primitive::Streams
  def self.with_file(path, default_mode, options)
    path = Primitive::Files.to_path(path)
    if options[:open_args].nil?
      file = open_file(File.allocate, path, parse_mode(options[:mode].nil? ? default_mode : nil, options))
    else
      arguments = Primitive.to_ary(options[:open_args]).dup
      keywords = Hash === arguments.last ? arguments.pop : {}
      file = File.new(path, *arguments, **keywords)
    end
    begin
      yield file
    ensure
      close(file)
    end
  end

  def self.read_source(path) = with_file(path, "rb", {}) { |file| file.read }

  def self.write_file(path, text, offset, options, binary)
    with_file(path, File::WRONLY | File::CREAT | (offset.nil? ? File::TRUNC : 0), options) do |file|
      file.binmode if binary
      file.seek(offset) unless offset.nil?
      file.write(text)
    end
  end

  def self.with_copy_end(object, mode, abilities, &block)
    return yield object if IO === object
    # An object that wraps an IO, as an SSLSocket does, must not be passed by.
    is_file = Primitive.responds_to?(object, :to_path) && !Primitive.same?(object, ARGF)
    return yield object if !is_file && abilities.any? { |name| Primitive.responds_to?(object, name) }
    Primitive.responds_to?(object, :to_io) ? yield(to_io(object)) : with_file(object, mode, {}, &block)
  end

  def self.read_chunk(input, size, position, chunk)
    return position ? input.pread(size, position, chunk) : input.readpartial(size, chunk) if IO === input
    return dispatch(input).readpartial(size, chunk) if Primitive.responds_to?(input, :readpartial)
    dispatch(input).read(size, chunk)
  rescue EOFError
    nil
  end

  def self.copy(input, output, length, offset)
    check_writable(writer(output)) if IO === output
    encodings = encodings(output) if IO === output
    set_encodings(output, nil, nil) if encodings
    copied, chunk = 0, "".b
    while (wanted = length && length >= 0 ? [length - copied, 0x10000].min : 0x10000) > 0
      break unless read_chunk(input, wanted, offset && offset + copied, chunk)
      copied += chunk.bytesize
      IO === output ? output.write(chunk) && flush(writer(output)) : dispatch(output).write(chunk)
    end
    copied
  ensure
    set_encodings(output, *encodings) if encodings
  end
end
