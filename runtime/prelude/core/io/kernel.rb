# Kernel's shorthands for IO.

module Kernel
  module_function

  def Pathname(path) = Primitive.same?(Primitive.class_of(path), Pathname) ? path : Pathname.new(path)

  def gets(...) = dispatch(Primitive::Argf.instance).gets(...)

  def readline(...) = dispatch(Primitive::Argf.instance).readline(...)

  def readlines(...) = dispatch(Primitive::Argf.instance).readlines(...)

  def open(*arguments, **options, &block)
    Primitive.check_argument_count(arguments, 1, nil)
    unless Primitive.responds_to?(arguments[0], :to_open)
      Primitive.check_argument_count(arguments, 1, 3)
      return File.open(Primitive::Files.to_path(arguments[0]), *arguments.drop(1), **options, &block)
    end
    io = dispatch(arguments[0]).to_open(*arguments.drop(1), **options)
    return io unless block
    begin
      yield io
    ensure
      Primitive::Streams.close_quietly(io) if Primitive.responds_to?(io, :close)
    end
  end

  def syscall(*arguments)
    Primitive::Warnings.deprecated("syscall will be removed from Ruby; Fiddle is a safer way") if $VERBOSE
    raise ArgumentError, "too few arguments for syscall" if arguments.empty?
    raise ArgumentError, "too many arguments for syscall" if arguments.size > 8
    number = Primitive.to_long(arguments.shift)
    arguments.map! { |argument| Primitive.try_to_str(argument) || Primitive.to_long(argument) }
    Primitive::Errnos.check(Primitive::Sys.syscall(number, *arguments))
  end

  def test(command, *files)
    letter = String === command && !command.empty? ? command[0] : (Primitive::Sys.to_c_int(command) & 0xff).chr
    name = {
      "b" => :blockdev?, "c" => :chardev?, "d" => :directory?, "e" => :exist?, "f" => :file?, "g" => :setgid?,
      "G" => :grpowned?, "k" => :sticky?, "l" => :symlink?, "o" => :owned?, "O" => :owned?, "p" => :pipe?,
      "r" => :readable?, "R" => :readable_real?, "s" => :size?, "S" => :socket?, "u" => :setuid?, "w" => :writable?,
      "W" => :writable_real?, "x" => :executable?, "X" => :executable_real?, "z" => :zero?, "M" => :mtime,
      "A" => :atime, "C" => :ctime, "-" => :identical?, "=" => :==, "<" => :<, ">" => :>,
    }[letter]
    raise ArgumentError, "unknown command '#{"\\" if "'\\".include?(letter)}#{letter}'" unless name
    count = "-=<>".include?(letter) ? 3 : 2
    Primitive.check_argument_count([command, *files], count, count)
    return Primitive.send_built_in(File, name, *files) unless "=<>".include?(letter)
    return false unless files.all? { |file| File.exist?(file) }
    Primitive.send_built_in(File.mtime(files[0]), name, File.mtime(files[1]))
  end
end

module Primitive::Argf
  def self.instance = ::ARGF
end
