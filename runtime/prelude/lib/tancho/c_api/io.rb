# The C API's IO, files and processes.
module Primitive::CApi
  # The FMODE_ bits of ruby/io.h.
  def self.mode_bits
    @__mode_bits ||= { readable: 0x1, writable: 0x2, binary: 0x4, sync: 0x8, terminal: 0x10, duplex: 0x20, append: 0x40,
                       text: 0x1000 }
  end

  def self.rb_io_get_io(object)
    IO.try_convert(object) or raise TypeError, "no implicit conversion of #{Primitive.type_name(object)} into IO"
  end

  def self.rb_io_check_io(object) = IO.try_convert(object)
  def self.rb_io_taint_check(io) = Primitive.check_frozen(io)
  def self.rb_io_get_write_io(io) = Primitive::Streams.writer(io) || io
  def self.rb_io_mode(io) = mode_bits.sum { |name, bit| Primitive::Streams.flag?(io, name) ? bit : 0 } #: -> int
  def self.rb_io_path(io) = io.path
  def self.rb_io_closed_p(io) = io.closed?
  def self.rb_io_timeout(io) = io.timeout
  def self.rb_io_set_timeout(io, timeout) = (io.timeout = timeout)
  def self.check_readable(io) = Primitive::Streams.check_readable(io)
  def self.check_writable(io) = Primitive::Streams.check_writable(io)
  def self.buffered_input(io) = Primitive::Streams.buffered(io).first

  def self.rb_io_descriptor(io) #: -> int
    return io.fileno if IO === io
    Primitive.responds_to?(io, :fileno, true) ? dispatch(io).fileno : rb_io_get_io(io).fileno
  end

  def self.buffer_window(buffer, is_writing)
    return buffer.window(is_writing) if IO::Buffer === buffer
    raise TypeError, "wrong argument type #{Primitive.type_name(buffer)} (expected IO::Buffer)"
  end

  def self.rb_io_buffer_resize(buffer, size) = buffer.resize(size) #: ulong size -> void
  def self.rb_io_buffer_free(buffer) = buffer.free
  def self.rb_io_buffer_transfer(buffer) = buffer.transfer

  def self.write_bytes(io, bytes) = io.write(bytes.force_encoding(io.external_encoding || Encoding::BINARY))
  def self.rb_io_write(io, text) = dispatch(io).write(text)
  def self.rb_io_addstr(io, text) = rb_io_write(io, text).then { io }
  def self.rb_io_print(args, io) = IO === io ? io.print(*args) : args.each { rb_io_write(io, it) } && nil #: argv args
  def self.rb_io_printf(args, io) = args.empty? ? nil : rb_io_write(io, sprintf(*args)).then { nil } #: argv args
  def self.rb_io_flush(io) = dispatch(io).flush
  def self.rb_io_close(io) = io.close
  def self.rb_io_binmode(io) = io.binmode
  def self.rb_io_ascii8bit_binmode(io) = io.binmode
  def self.rb_io_eof(io) = io.eof?
  def self.rb_io_getbyte(io) = io.getbyte
  def self.rb_io_gets(io) = io.gets("\n")
  def self.rb_io_ungetbyte(io, byte) = io.ungetbyte(byte)
  def self.rb_io_ungetc(io, character) = io.ungetc(character)
  def self.rb_io_fdopen(fd, flags, path) = (path ? File : IO).for_fd(fd, flags, path:) #: int fd, int flags, text path
  def self.rb_write_error(text) = dispatch($stderr).write(text) #: text text -> void

  def self.rb_io_puts(args, io) #: argv args
    return io.puts(*args) if IO === io
    lines = args.flatten.map { |line| Primitive.to_s(line) }
    (lines.empty? ? [""] : lines).each { |line| rb_io_write(io, line.end_with?("\n") ? line : "#{line}\n") }
    nil
  end

  # Nil stands for the IO's own timeout, and false for none.
  def self.rb_io_wait(io, events, timeout)
    ready = Primitive::Streams.wait(io, events, timeout.nil? ? io.timeout : timeout || nil)
    ready != 0 && ready
  end

  def self.rb_io_maybe_wait(error, io, events, timeout) #: int error
    io.fileno
    case error
    when Errno::EINTR::Errno then events
    when Errno::EAGAIN::Errno then rb_io_wait(io, events, timeout)
    end
  end

  def self.wait_after(error, io, events, timeout, state)
    ready = rb_io_maybe_wait(error, io, events, timeout)
    raise IO::TimeoutError, "Timed out waiting for IO to become #{state}!" if ready == false
    ready || 0
  end

  def self.rb_io_maybe_wait_readable(error, io, timeout) #: int error -> int
    wait_after(error, io, IO::READABLE, timeout, "readable")
  end

  def self.rb_io_maybe_wait_writable(error, io, timeout) #: int error -> int
    wait_after(error, io, IO::WRITABLE, timeout, "writable")
  end

  def self.wait_in_scheduler(fd, events, timeout) = rb_io_wait(IO.for_fd(fd, autoclose: false), events, timeout) || 0

  def self.open_descriptor(klass, fd, mode, path, timeout, inner, outer)
    external = 0x10000
    io = Primitive::Streams.attach(klass.allocate, fd, File::RDWR, path.nil? ? nil : -Primitive.to_str(path))
    mode_bits.each { |name, bit| Primitive::Streams.set_flag(io, name, mode & bit != 0) }
    Primitive::Streams.set_encodings(io, outer || inner, outer && inner)
    io.autoclose = mode & external == 0
    io.timeout = timeout
    io
  end

  # The mode, permissions, flags of open(2), FMODE_ bits, and inner and outer encodings.
  def self.read_mode(mode, permissions, options)
    options ||= {}
    parsed = Primitive::Streams.parse_mode(mode, options, permissions)
    flags = parsed[:flags]
    bits = (flags & 3) + 1
    { File::APPEND => 0x40, File::CREAT => 0x80, File::EXCL => 0x400, File::TRUNC => 0x800 }.each do |flag, bit|
      bits |= bit if flags & flag != 0
    end
    { binary: 0x4, text: 0x1000, bom: 0x100000 }.each { |name, bit| bits |= bit if parsed[name] }
    external, internal = parsed[:encodings]
    [mode || options[:mode], permissions || options[:perm], flags, bits, internal || external, internal && external]
  end

  def self.encodings_in_options(options)
    return unless options && %i[encoding external_encoding internal_encoding].any? { |name| options.key?(name) }
    read_mode("w", nil, options.slice(:encoding, :external_encoding, :internal_encoding)).last(2)
  end

  def self.rb_get_path(object) = File.path(object)
  def self.rb_file_open(path, mode) = rb_file_open_str(path, mode) #: text path, text mode
  def self.rb_file_absolute_path(path, folder) = File.absolute_path(path, folder)
  def self.rb_file_expand_path(path, folder) = File.expand_path(path, folder)
  def self.rb_file_dirname(path) = File.dirname(path)
  def self.rb_file_directory_p(_klass, path) = File.directory?(path)
  def self.rb_file_size(file) = file.size #: -> long
  def self.rb_is_absolute_path(path) = File.absolute_path?(path) #: text path -> bool
  def self.rb_dir_getwd = Dir.pwd
  def self.rb_str_encode_ospath(path) = path

  def self.rb_file_open_str(path, mode) #: text mode
    mode ? File.new(path, mode) : raise(ArgumentError, "mode not specified")
  end

  def self.rb_last_status_get = $?
  def self.rb_process_status_wait(pid, flags) = Process::Status.wait(pid, flags) #: int pid, int flags
  def self.rb_f_kill(args) = Process.kill(*args) #: argv args
  def self.rb_detach_process(pid) = Process.detach(pid) #: int pid
  def self.rb_proc_times(_klass) = Process.times

  def self.rb_last_status_set(bits, pid) #: int bits, int pid -> void
    Primitive::Processes.set_last_status(Primitive::Processes.new_status(pid, bits))
  end

  # The child and its status, or an errno.
  def self.wait_for_child(pid, flags)
    child = Process.wait(pid, flags)
    child ? [child, $?.to_i] : [0, 0]
  rescue SystemCallError => error
    error.errno
  end
end
