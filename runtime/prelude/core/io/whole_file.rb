# Class methods that open a file, use it and close it.
# not yet closed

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

  def self.write(path, text, offset = nil, **options) = Primitive::Streams.write_file(path, text, offset, options, false)

  def self.binwrite(path, text, offset = nil, **options) = Primitive::Streams.write_file(path, text, offset, options, true)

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
      Primitive::Streams.with_copy_end(target, "wb", %i[write]) { |output| Primitive::Streams.copy(input, output, length, offset) }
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
    return yield to_io(object) if !Primitive.same?(object, ARGF) && Primitive.responds_to?(object, :to_io)
    is_stream = abilities.any? { |name| Primitive.responds_to?(object, name) } && !Primitive.responds_to?(object, :to_path)
    is_stream ? yield(object) : with_file(object, mode, {}, &block)
  end

  def self.copy(input, output, length, offset)
    check_writable(writer(output)) if IO === output
    encodings = encodings(output) if IO === output
    set_encodings(output, nil, nil) if encodings
    reader, copied, chunk = Primitive.responds_to?(input, :readpartial) ? :readpartial : :read, 0, "".b
    while (wanted = length && length >= 0 ? [length - copied, 0x10000].min : 0x10000) > 0
      begin
        break unless offset ? input.pread(wanted, offset + copied, chunk) : input.__send__(reader, wanted, chunk)
      rescue EOFError
        break
      end
      copied += chunk.bytesize
      output.write(chunk)
      flush(writer(output)) if IO === output
    end
    copied
  ensure
    set_encodings(output, *encodings) if encodings
  end
end
