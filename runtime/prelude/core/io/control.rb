# Positions, descriptors and waiting.

class IO
  def to_io = self

  def path = Primitive.io_path(self)&.dup
  alias to_path path

  def pid = Primitive.io_fd(self) && @__pid

  def inspect
    return Kernel.instance_method(:to_s).bind_call(self) unless (fd = Primitive.io_raw_fd(self))
    name = Primitive.io_path(self)
    state = fd < 0 ? (name ? "#{name} (closed)" : "(closed)") : name || "fd #{fd}"
    "#<#{Primitive.class_of(self)}:#{state}>"
  end

  def isatty = Primitive.sys_isatty(Primitive.io_fd(self)) == 1
  alias tty? isatty

  def stat = Primitive.file_stat(self, true, "rb_io_stat")

  def seek(offset, whence = SEEK_SET)
    Primitive.io_check(self, Primitive.io_seek(self, offset, Primitive.io_whence(whence)), "rb_io_seek")
    0
  end

  def pos=(offset)
    Primitive.io_check(self, Primitive.io_seek(self, offset, SEEK_SET), "rb_io_set_pos")
  end

  def rewind
    Primitive.io_check(self, Primitive.io_seek(self, 0, SEEK_SET), "rb_io_rewind")
    self.lineno = 0 if Primitive.io_flag?(self, :readable)
    0
  end

  def sysseek(offset, whence = SEEK_SET)
    offset, whence = Primitive.to_long(offset), Primitive.io_whence(whence)
    input, output = Primitive.io_buffered(self)
    raise IOError, "sysseek for buffered IO" if input > 0
    Primitive.warn("sysseek for buffered IO") if output > 0
    Primitive.io_check(self, Primitive.sys_lseek(Primitive.io_fd(self), offset, whence), "rb_io_sysseek")
  end

  def write_nonblock(text, exception: true)
    text, writer = Primitive.to_s(text), Primitive.io_writer(self)
    Primitive.io_check_boolean(exception, "exception")
    Primitive.io_check_writable(writer)
    Primitive.io_flush(writer)
    Primitive.io_set_nonblocking(Primitive.io_fd(writer), true)
    count = Primitive.sys_write(writer, text)
    return Primitive.io_check(writer, count, "io_write_nonblock") unless count == -Errno::EAGAIN::Errno
    exception ? raise(EAGAINWaitWritable, "write would block") : :wait_writable
  end

  def pwrite(text, offset)
    writer = Primitive.io_writer(self)
    Primitive.io_check(writer, Primitive.sys_pwrite(writer, Primitive.to_s(text), offset), "rb_io_pwrite")
  end

  def fsync = Primitive.io_check(self, Primitive.sys_fsync(Primitive.io_fd(Primitive.io_writer(flush))), "rb_io_fsync")

  def fdatasync
    fd = Primitive.io_fd(Primitive.io_writer(flush))
    Primitive.respond_to?(:sys_fdatasync) && Primitive.sys_fdatasync(fd) == 0 ? 0 : fsync
  end

  def advise(advice, offset = 0, length = 0)
    raise TypeError, "wrong argument type #{Primitive.type_name(advice)} (expected Symbol)" unless Symbol === advice
    number = %i[normal random sequential willneed dontneed noreuse].index(advice)
    raise NotImplementedError, "Unsupported advice: #{advice.inspect}" unless number
    offset, length = Primitive.to_long(offset || 0), Primitive.to_long(length || 0)
    fd = Primitive.io_fd(Primitive.io_writer(self))
    failure = Primitive.respond_to?(:sys_fadvise) ? Primitive.sys_fadvise(fd, offset, length, number) : 0
    Primitive.raise_errno(failure, path) if failure > 0
  end

  def fcntl(command, argument = nil)
    argument = Primitive.io_control_argument(argument, 256)
    command, fd = Primitive.to_c_int(command), Primitive.io_fd(self)
    if command == Primitive.c_constant(:F_SETLKW)
      busy = [-Errno::EAGAIN::Errno, -Errno::EACCES::Errno]
      command = Primitive.c_constant(:F_SETLK)
      Primitive.sleep_briefly while busy.include?(Primitive.sys_fcntl(fd, command, argument))
    end
    Primitive.io_check(self, Primitive.sys_fcntl(fd, command, argument), "rb_fcntl")
  end

  def ioctl(request, argument = nil)
    request = Primitive.to_long(request)
    argument = Primitive.io_control_argument(argument, [request >> 16 & 0x3fff, 256].max)
    Primitive.io_check(self, Primitive.sys_ioctl(Primitive.io_fd(self), request, argument), "rb_ioctl")
  end

  def close_on_exec?
    [self, Primitive.io_writer(self)].all? do |io|
      Primitive.sys_fcntl(Primitive.io_fd(io), Primitive.c_constant(:F_GETFD), 0).odd?
    end
  end

  def close_on_exec=(on)
    flags = on ? Primitive.c_constant(:FD_CLOEXEC) : 0
    [self, Primitive.io_writer(self)].each do |io|
      Primitive.sys_fcntl(Primitive.io_fd(io), Primitive.c_constant(:F_SETFD), flags)
    end
    nil
  end

  def wait_readable(timeout = nil)
    Primitive.io_check_readable(self)
    return true if Primitive.io_buffered(self)[0] > 0
    self unless Primitive.io_wait(self, READABLE, timeout) == 0
  end

  def wait_writable(timeout = nil)
    Primitive.io_check_writable(writer = Primitive.io_writer(self))
    self unless Primitive.io_wait(writer, WRITABLE, timeout) == 0
  end

  def wait_priority(timeout = nil)
    Primitive.io_check_readable(self)
    return true if Primitive.io_buffered(self)[0] > 0
    self unless Primitive.io_wait(self, PRIORITY, timeout) == 0
  end

  def wait(*arguments)
    if arguments.size == 2 && arguments.none?(Symbol)
      events = Primitive.to_c_int(arguments[0])
      raise ArgumentError, "Events must be positive integer!" if events <= 0
      return Primitive.io_wait(self, events, arguments[1]).nonzero?
    end
    modes, timeouts = arguments.partition { |argument| Symbol === argument }
    raise ArgumentError, "timeout given more than once" if timeouts.size > 1
    events = modes.empty? ? READABLE : modes.map { |mode| Primitive.io_events_named(mode) }.inject(:|)
    return true if events & READABLE != 0 && Primitive.io_buffered(self)[0] > 0
    self unless Primitive.io_wait(self, events, timeouts[0]) == 0
  end

  def self.select(readers, writers = nil, priorities = nil, timeout = nil)
    groups = [readers, writers, priorities].map do |group|
      next group.to_a.dup if group.nil? || Array === group
      raise TypeError, "wrong argument type #{Primitive.type_name(group)} (expected Array)"
    end
    requests = groups.zip([READABLE, WRITABLE, PRIORITY]).flat_map do |group, events|
      group.map do |object|
        [events == WRITABLE ? Primitive.io_writer(Primitive.to_io(object)) : Primitive.to_io(object), events]
      end
    end
    ready = Primitive.io_select(requests, timeout)
    groups.map { |group| group.reject { ready.shift == 0 } } unless ready.all?(0)
  end
end

module Primitive
  def self.io_check(io, result, place) = check_errno(result, io_path(io), place)

  def self.io_timed_out = raise(IO::TimeoutError, "Blocking operation timed out!")

  def self.io_whence(whence)
    case whence
    when :SET, :CUR, :END, :DATA, :HOLE then IO.const_get("SEEK_#{whence}")
    else to_c_int(whence)
    end
  end

  def self.io_events_named(mode)
    case mode
    when :r, :read, :readable then IO::READABLE
    when :w, :write, :writable then IO::WRITABLE
    when :rw, :read_write, :readable_writable then IO::READABLE | IO::WRITABLE
    else raise ArgumentError, "unsupported mode: #{mode}"
    end
  end

  # The kernel may write up to `size` bytes into a String.
  def self.io_control_argument(argument, size)
    return argument ? 1 : 0 if !argument || true.equal?(argument)
    return to_long(argument) unless (buffer = try_to_str(argument))
    buffer.append_as_bytes("\0" * [size - buffer.bytesize, 0].max)
  end
end
