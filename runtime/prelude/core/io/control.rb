# Positions, descriptors and waiting.

class IO
  def to_io = self

  def path = Primitive::Streams.path(self)&.dup
  alias to_path path

  def pid = Primitive::Streams.fd(self) && @__pid

  def inspect
    return Primitive.default_description(self) unless (fd = Primitive::Streams.raw_fd(self))
    name = Primitive::Streams.path(self)
    state = fd < 0 ? (name ? "#{name} (closed)" : "(closed)") : name || "fd #{fd}"
    "#<#{Primitive.class_of(self)}:#{state}>"
  end

  def isatty = Primitive::Sys.isatty(Primitive::Streams.fd(self)) == 1
  alias tty? isatty

  def stat = Primitive::Files.stat(self, true, "rb_io_stat")

  def seek(offset, whence = SEEK_SET)
    whence = Primitive::Streams.whence(whence)
    Primitive::Streams.check(self, Primitive::Streams.seek(self, offset, whence), "rb_io_seek")
    0
  end

  def pos=(offset)
    Primitive::Streams.check(self, Primitive::Streams.seek(self, offset, SEEK_SET), "rb_io_set_pos")
  end

  def rewind
    Primitive::Streams.check(self, Primitive::Streams.seek(self, 0, SEEK_SET), "rb_io_rewind")
    self.lineno = 0 if Primitive::Streams.flag?(self, :readable)
    0
  end

  def sysseek(offset, whence = SEEK_SET)
    offset, whence = Primitive.to_long(offset), Primitive::Streams.whence(whence)
    input, output = Primitive::Streams.buffered(self)
    raise IOError, "sysseek for buffered IO" if input > 0
    Primitive::Warnings.warn("sysseek for buffered IO") if output > 0
    Primitive::Streams.check(self, Primitive::Sys.lseek(Primitive::Streams.fd(self), offset, whence), "rb_io_sysseek")
  end

  def write_nonblock(text, exception: true)
    text, writer = Primitive.to_s(text), Primitive::Streams.writer(self)
    Primitive::Streams.check_boolean(exception, "exception")
    count = Primitive::Streams.write_now(writer, text)
    return count if count >= 0
    Primitive::Streams.check(writer, count, "io_write_nonblock") unless count == -Errno::EAGAIN::Errno
    exception ? raise(EAGAINWaitWritable, "write would block") : :wait_writable
  end

  def pwrite(text, offset)
    text, offset, writer = Primitive.to_s(text), Primitive.to_long(offset), Primitive::Streams.writer(self)
    Primitive::Streams.check_writable(writer)
    count = if (scheduler = Primitive::Fibers.scheduler_with(:io_pwrite))
              Primitive::Fibers.write_through(scheduler, writer, text, offset)
            else
              Primitive::Streams.write_directly(writer, text, offset)
            end
    Primitive::Streams.check(writer, count, "rb_io_pwrite")
  end

  def fsync
    result = Primitive::Streams.synchronize_with_disk(Primitive::Streams.writer(flush), false)
    Primitive::Streams.check(self, result, "rb_io_fsync")
  end

  def fdatasync = Primitive::Streams.synchronize_with_disk(Primitive::Streams.writer(flush), true) == 0 ? 0 : fsync

  def advise(advice, offset = 0, length = 0)
    raise TypeError, "advice must be a Symbol" unless Symbol === advice
    number = %i[normal random sequential willneed dontneed noreuse].index(advice)
    raise NotImplementedError, "Unsupported advice: #{advice.inspect}" unless number
    offset, length = Primitive.to_long(offset || 0), Primitive.to_long(length || 0)
    fd = Primitive::Streams.fd(Primitive::Streams.writer(self))
    failure = Primitive::Sys.fadvise(fd, offset, length, number)
    Primitive::Errnos.fail_with(failure, path) if failure > 0
  end

  def fcntl(command, argument = nil)
    argument = Primitive::Streams.control_argument(argument, 256)
    command = Primitive::Sys.to_c_int(command)
    result = Primitive::Streams.check(self, Primitive::Streams.fcntl(self, command, argument), "rb_fcntl")
    if command == Primitive::Sys.c_constant(:F_DUPFD) && result > 2
      Primitive::Sys.fcntl(result, Primitive::Sys.c_constant(:F_SETFD), Primitive::Sys.c_constant(:FD_CLOEXEC))
    end
    result
  end

  def ioctl(request, argument = nil)
    request = Primitive.to_long(request)
    argument = Primitive::Streams.control_argument(argument, [request >> 16 & 0x3fff, 256].max)
    Primitive::Streams.check(self, Primitive::Streams.ioctl(self, request, argument), "rb_ioctl")
  end

  def close_on_exec?
    [self, Primitive::Streams.writer(self)].all? do |io|
      Primitive::Sys.fcntl(Primitive::Streams.fd(io), Primitive::Sys.c_constant(:F_GETFD), 0).odd?
    end
  end

  def close_on_exec=(on)
    flags = on ? Primitive::Sys.c_constant(:FD_CLOEXEC) : 0
    [self, Primitive::Streams.writer(self)].each do |io|
      Primitive::Sys.fcntl(Primitive::Streams.fd(io), Primitive::Sys.c_constant(:F_SETFD), flags)
    end
    nil
  end

  def wait_readable(timeout = nil)
    Primitive::Streams.check_readable(self)
    return true if Primitive::Streams.buffered(self)[0] > 0
    self unless Primitive::Streams.wait(self, READABLE, timeout) == 0
  end

  def wait_writable(timeout = nil)
    Primitive::Streams.check_writable(writer = Primitive::Streams.writer(self))
    self unless Primitive::Streams.wait(writer, WRITABLE, timeout) == 0
  end

  def wait_priority(timeout = nil)
    Primitive::Streams.check_readable(self)
    return true if Primitive::Streams.buffered(self)[0] > 0
    self unless Primitive::Streams.wait(self, PRIORITY, timeout) == 0
  end

  def wait(*arguments)
    if arguments.size == 2 && arguments.none? { |argument| Symbol === argument }
      events = Primitive::Sys.to_c_int(arguments[0])
      raise ArgumentError, "Events must be positive integer!" if events <= 0
      return Primitive::Streams.wait(self, events, arguments[1]).nonzero?
    end
    modes, timeouts = arguments.partition { |argument| Symbol === argument }
    raise ArgumentError, "timeout given more than once" if timeouts.size > 1
    events = modes.empty? ? READABLE : 0
    modes.each { |mode| events |= Primitive::Streams.events_named(mode) }
    return true if events & READABLE != 0 && Primitive::Streams.buffered(self)[0] > 0
    self unless Primitive::Streams.wait(self, events, timeouts[0]) == 0
  end
end

module Primitive::Streams
  def self.check(io, result, place) = Primitive::Errnos.check(result, path(io), place)

  def self.timed_out = raise(IO::TimeoutError, "Blocking operation timed out!")

  def self.whence(whence)
    case whence
    when :SET, :CUR, :END, :DATA, :HOLE then IO.const_get("SEEK_#{whence}")
    else Primitive::Sys.to_c_int(whence)
    end
  end

  def self.events_named(mode)
    case mode
    when :r, :read, :readable then IO::READABLE
    when :w, :write, :writable then IO::WRITABLE
    when :rw, :read_write, :readable_writable then IO::READABLE | IO::WRITABLE
    else raise ArgumentError, "unsupported mode: #{mode}"
    end
  end

  # The kernel may write up to `size` bytes into a String.
  def self.control_argument(argument, size)
    return argument ? 1 : 0 if !argument || true.equal?(argument)
    return Primitive.to_long(argument) unless (buffer = Primitive.try_to_str(argument))
    buffer.append_as_bytes("\0" * [size - buffer.bytesize, 0].max)
  end
end
