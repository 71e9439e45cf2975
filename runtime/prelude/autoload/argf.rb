# defines: ARGF

ARGF = Primitive::Argf.new_class.class_exec do
  include Enumerable

  def initialize(*argv)
    @__argv = argv
    @__lineno = 0
  end

  def initialize_copy(source)
    Primitive.check_frozen(self)
    @__argv = source.argv.dup
  end

  def argv = @__argv
  def to_s = +"ARGF"
  alias_method :inspect, :to_s

  def file
    Primitive::Argf.advance(self)
    @__file || $stdin
  end

  def filename
    Primitive::Argf.advance(self)
    @__filename || +"-"
  end
  alias_method :path, :filename

  def to_io = dispatch(file).to_io

  def fileno = dispatch(Primitive::Argf.stream(self, "no stream")).fileno
  alias_method :to_i, :fileno

  def pos = dispatch(Primitive::Argf.stream(self, "no stream to tell")).pos
  alias_method :tell, :pos

  def pos=(position)
    dispatch(Primitive::Argf.stream(self, "no stream to set position")).pos = position
  end

  def seek(*arguments) = dispatch(Primitive::Argf.stream(self, "no stream to seek")).seek(*arguments)

  def rewind
    stream = Primitive::Argf.stream(self, "no stream to rewind")
    @__lineno -= stream.lineno if IO === stream
    dispatch(stream).rewind
  end

  def lineno = @__lineno

  def lineno=(number)
    @__lineno = Primitive::Sys.to_c_int(number)
    Primitive::Streams.set_last_line_number(@__lineno) if equal?(Primitive::Argf.instance)
  end

  def eof? = dispatch(file).eof?
  alias_method :eof, :eof?

  def closed? = dispatch(file).closed?

  def skip
    Primitive::Argf.finish_file(self) if @__is_current
    self
  end

  def close
    Primitive::Argf.advance(self)
    Primitive::Argf.finish_file(self)
    @__lineno = 0 if @__argv.empty?
    self
  end

  def binmode
    @__binmode = true
    @__file.binmode if @__is_current
    self
  end

  def binmode? = !!@__binmode

  def external_encoding = @__encodings ? @__encodings[0] : Encoding.default_external

  def internal_encoding = @__encodings ? @__encodings[1] : Encoding.default_internal

  def set_encoding(*arguments, **options)
    stream = dispatch(Primitive::Argf.stream(self, "no stream to set encoding")).set_encoding(*arguments, **options)
    @__encodings = [stream.external_encoding, stream.internal_encoding]
    self
  end

  def inplace_mode = @__inplace

  def inplace_mode=(extension)
    @__inplace = extension ? Primitive::Commands.word(extension).dup.freeze : nil
  end

  def gets(*arguments, **options)
    line = Primitive::Argf.next_file(self) { |stream| dispatch(stream).gets(*arguments, **options) }
    self.lineno += 1 if line
    Primitive::Streams.set_last_line(line)
  end

  def readline(...) = gets(...) || raise(EOFError, "end of file reached")

  def each_line(*arguments, **options)
    return to_enum(:each_line, *arguments, **options) unless block_given?
    Primitive::Streams.line_format("each_line", arguments)
    while (line = Primitive::Argf.next_file(self) { |stream| dispatch(stream).gets(*arguments, **options) })
      self.lineno += 1
      yield line
    end
    self
  end
  alias_method :each, :each_line

  def readlines(*arguments, **options) = [].tap { |lines| each_line(*arguments, **options) { |line| lines << line } }
  alias_method :to_a, :readlines

  def getc = Primitive::Argf.next_file(self) { |stream| dispatch(stream).getc }
  def getbyte = Primitive::Argf.next_file(self) { |stream| dispatch(stream).getbyte }
  def readchar = getc || raise(EOFError, "end of file reached")
  def readbyte = getbyte || raise(EOFError, "end of file reached")

  def each_byte
    return to_enum(:each_byte) unless block_given?
    while (byte = getbyte)
      yield byte
    end
    self
  end

  def each_char
    return to_enum(:each_char) unless block_given?
    while (character = getc)
      yield character
    end
    self
  end

  def each_codepoint = block_given? ? each_char { |character| yield character.ord } : to_enum(:each_codepoint)

  def read(length = nil, buffer = nil)
    length = Primitive.to_long(length) unless length.nil?
    buffer = Primitive.to_str(buffer).clear unless buffer.nil?
    Primitive::Argf.next_file(self) do |stream|
      next unless (part = dispatch(stream).read(*length))
      buffer = buffer ? buffer << part : part
      length && (length -= part.bytesize) == 0 || nil
    end
    buffer
  end

  def readpartial(length, buffer = nil)
    Primitive::Argf.read_some(self, buffer, true) { |stream| dispatch(stream).readpartial(length, buffer) }
  end

  def read_nonblock(length, buffer = nil, exception: true)
    Primitive::Argf.read_some(self, buffer, exception) do |stream|
      dispatch(stream).read_nonblock(length, buffer, exception:)
    end
  end

  def to_write_io = @__output || raise(IOError, "not opened for writing")
  def write(*objects) = to_write_io.write(*objects)
  def puts(*objects) = Primitive::Streams.puts(self, *objects)
  def print(*objects) = Primitive::Streams.print(self, *objects)
  def printf(*arguments) = to_write_io.printf(*arguments)
  def putc(character) = to_write_io.putc(character)

  def <<(object)
    dispatch(self).write(object)
    self
  end

  new.tap { |argf| argf.instance_exec { @__argv = ARGV } }
end

module Primitive::Argf
  # Opens the next file unless one is current, and tells whether there is one.
  def self.advance(argf)
    argf.instance_exec do
      @__file = $stdin if @__is_current && @__filename == "-"
      next true if @__is_current
      next false if @__argv.empty? && @__has_named_files
      @__has_named_files ||= !@__argv.empty?
      @__filename = @__argv.empty? ? +"-" : Primitive::Files.to_path(@__argv.shift)
      @__file = @__filename == "-" ? $stdin : File.open(@__filename)
      @__file.binmode if @__binmode
      @__file.set_encoding(*@__encodings) if @__encodings
      @__is_current = true
      next true if !@__inplace || Primitive::Argf.start_replacement(self, @__file, @__filename, @__inplace)
      Primitive::Argf.finish_file(self)
      Primitive::Argf.advance(self)
    end
  end

  # Sends `$stdout` to a new file in the place of the original. False means that the original is to be skipped.
  def self.start_replacement(argf, original, path, extension)
    end_replacement(argf)
    if path == "-"
      has_named_files = Primitive.hidden(argf, :"%has_named_files")
      Primitive::Warnings.warn("Can't do inplace edit for stdio#{"; skipping" if has_named_files}")
      return !has_named_files
    end
    begin
      extension.empty? ? File.unlink(path) : File.rename(path, path + extension)
    rescue SystemCallError => error
      action = extension.empty? ? "remove #{path}" : "rename #{path} to #{path}#{extension}"
      Primitive::Warnings.warn("Can't #{action}: #{Primitive::Errnos.message(error.errno)}, skipping file")
      return false
    end
    $stdout = Primitive.set_hidden(argf, :"%output", File.open(path, "w"))
    $stdout.chmod(original.stat.mode)
  end

  def self.end_replacement(argf)
    return unless (output = Primitive.hidden(argf, :"%output"))
    $stdout = STDOUT if $stdout.equal?(output)
    output.close
    Primitive.set_hidden(argf, :"%output", nil)
  end

  # The output stays open for a next file that is not edited in place.
  def self.finish_file(argf)
    argf.instance_exec do
      @__file.close unless @__file.nil? || @__filename == "-"
      @__is_current = false
      @__argv.empty? ? Primitive::Argf.end_replacement(self) : @__output&.flush
    end
  end

  def self.stream(argf, complaint) = advance(argf) ? argf.file : raise(ArgumentError, complaint)

  def self.exhausted?(argf) = argf.argv.empty?

  # The block's first answer, trying one file after another.
  def self.next_file(argf)
    while advance(argf)
      answer = yield argf.file
      return answer if answer
      finish_file(argf)
      break if exhausted?(argf)
    end
  end

  # The end of a file that is not the last reads as nothing.
  def self.read_some(argf, buffer, raises)
    buffer = Primitive.to_str(buffer).clear unless buffer.nil?
    if advance(argf)
      begin
        answer = yield argf.file
        return answer if answer
      rescue EOFError
        # The next file may have more.
      end
      finish_file(argf)
      return buffer || "".b unless exhausted?(argf)
    end
    raise EOFError, "end of file reached" if raises
  end
end
