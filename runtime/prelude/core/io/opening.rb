# Opening, copying and closing streams.

module IO::WaitReadable
end

module IO::WaitWritable
end

class IO::TimeoutError < IOError
end

class IO
  def self.new(*arguments, **options)
    Primitive::Warnings.warn("#{self}::new() does not take block; use #{self}::open() instead") if block_given?
    Primitive::Streams.construct(self, *arguments, **options)
  end

  def self.for_fd(*arguments, **options)
    Primitive.check_argument_count(arguments, 1, 2)
    Primitive::Streams.adopt(allocate, arguments[0], arguments[1], options)
  end

  def self.open(*arguments, **options)
    io = Primitive::Streams.construct(self, *arguments, **options)
    return io unless block_given?
    begin
      yield io
    ensure
      Primitive::Streams.close_quietly(io)
    end
  end

  def self.sysopen(path, mode = nil, permissions = nil)
    path = Primitive::Files.to_path(path)
    Primitive::Streams.open_descriptor(path, Primitive::Streams.parse_mode(mode, {}, permissions))
  end

  def self.try_convert(object)
    return object if Primitive.is_a?(object, IO)
    io = dispatch(object).to_io if Primitive.responds_to?(object, :to_io, true)
    Primitive::Streams.check_converted(object, io) unless io.nil?
  end

  def self.pipe(external = nil, internal = nil, **options)
    ends = Primitive::Errnos.check(Primitive::Sys.pipe).zip([File::RDONLY, File::WRONLY]).map do |fd, flags|
      Primitive::Streams.set_nonblocking(fd, true)
      io = allocate
      dispatch(io).initialize(fd, flags)
      io
    end
    reader, writer = ends
    writer.sync = true
    begin
      ends.each { |io| io.binmode } if options[:binmode]
      Primitive::Streams.set_encodings(writer, nil, nil) unless external.nil? && options[:binmode]
      reader.set_encoding(external, internal, **options) unless external.nil? && options[:binmode]
    rescue Exception
      ends.each { |io| io.close }
      raise
    end
    return ends unless block_given?
    begin
      yield reader, writer
    ensure
      ends.each { |io| Primitive::Streams.close_quietly(io) }
    end
  end

  def initialize(fd, mode = nil, **options) = Primitive::Streams.adopt(self, fd, mode, options)

  def initialize_copy(source)
    return self if Primitive.same?(self, source)
    Primitive.check_frozen(self)
    source = Primitive::Streams.to_io(source)
    Primitive::Streams.flush(source)
    fd = Primitive::Sys.fcntl(Primitive::Streams.fd(source), Primitive::Sys.c_constant(:F_DUPFD_CLOEXEC), 3)
    Primitive::Streams.attach(self, Primitive::Errnos.check(fd), 0, nil)
    Primitive::Streams.copy_state(self, source)
    writer = Primitive::Streams.writer(source)
    Primitive::Streams.set_writer(self, writer.dup) unless Primitive.same?(writer, source)
    self
  end

  def reopen(target, mode = (no_mode = true; nil), **options)
    Primitive.check_frozen(self)
    other = IO.try_convert(target) if no_mode && options.empty?
    if other
      Primitive::Streams.reopen_stream(self, other)
    else
      Primitive::Streams.reopen_path(self, Primitive::Files.to_path(target), mode, options)
    end
    self
  end

  def close
    writer = Primitive::Streams.writer(self)
    begin
      Primitive::Streams.close(writer) unless Primitive.same?(writer, self)
    ensure
      Primitive::Streams.close(self)
    end
    return unless (child = @__pid)
    @__pid = nil
    Primitive::Processes.reap(child)
    nil
  end

  def close_read
    return if closed?
    writer = Primitive::Streams.writer(self)
    unless Primitive.same?(writer, self)
      Primitive::Streams.exchange(self, writer)
      return Primitive::Streams.close(writer)
    end
    if Primitive::Streams.flag?(self, :writable)
      return if Primitive::Streams.flag?(self, :duplex)
      raise IOError, "closing non-duplex IO for reading"
    end
    close
  end

  def close_write
    writer = Primitive::Streams.writer(self)
    unless Primitive.same?(writer, self)
      Primitive::Streams.set_writer(self, self)
      Primitive::Streams.set_flag(self, :writable, false)
      return Primitive::Streams.close(writer)
    end
    return if closed?
    if Primitive::Streams.flag?(self, :readable)
      return if Primitive::Streams.flag?(self, :duplex)
      raise IOError, "closing non-duplex IO for writing"
    end
    close
  end
end

module Primitive::Streams
  def self.construct(klass, ...)
    io = klass.allocate
    dispatch(io).initialize(...)
    io
  end

  def self.check_converted(object, io)
    return io if Primitive.is_a?(io, IO)
    kind = Primitive.class_of(object)
    raise TypeError, "can't convert #{kind} to IO (#{kind}#to_io gives #{Primitive.class_of(io)})"
  end

  def self.to_io(object)
    return object if Primitive.is_a?(object, IO)
    return check_converted(object, dispatch(object).to_io) if Primitive.responds_to?(object, :to_io, true)
    raise TypeError, "no implicit conversion of #{Primitive.type_name(object)} into IO"
  end

  def self.close_quietly(io)
    dispatch(io).close unless Primitive.responds_to?(io, :closed?) && dispatch(io).closed?
  rescue IOError => error
    raise unless error.message == "closed stream"
  end

  def self.adopt(io, fd, mode, options)
    fd = Primitive::Sys.to_c_int(fd)
    parsed = parse_mode(mode, options)
    actual = Primitive::Errnos.check(Primitive::Sys.fcntl(fd, Primitive::Sys.c_constant(:F_GETFL), 0))
    if !parsed[:given]
      parsed[:flags] = actual
    elsif actual & 3 != File::RDWR && actual & 3 != parsed[:flags] & 3
      raise Errno::EINVAL
    end
    path = options[:path].nil? ? nil : Primitive.to_str(options[:path]).dup.freeze
    attach(io, fd, parsed[:flags], path)
    io.autoclose = false if options.key?(:autoclose) && !options[:autoclose]
    apply_mode(io, parsed)
  end

  def self.open_descriptor(path, parsed)
    fd = Primitive::Fibers.offload { Primitive::Sys.open(path, parsed[:flags], parsed[:permissions]) }
    Primitive::Errnos.check(fd, path, "rb_sysopen")
  end

  def self.open_file(io, path, parsed)
    unnamed = parsed[:flags] & File::TMPFILE == File::TMPFILE
    attach(io, open_descriptor(path, parsed), parsed[:flags], unnamed ? nil : path)
    apply_mode(io, parsed)
  end

  def self.set_nonblocking(fd, on)
    flags = Primitive::Errnos.check(Primitive::Sys.fcntl(fd, Primitive::Sys.c_constant(:F_GETFL), 0))
    flags = on ? flags | File::NONBLOCK : flags & ~File::NONBLOCK
    Primitive::Errnos.check(Primitive::Sys.fcntl(fd, Primitive::Sys.c_constant(:F_SETFL), flags))
  end

  def self.access_name(io)
    readable, writable = flag?(io, :readable), flag?(io, :writable)
    return readable ? "a+" : "a" if flag?(io, :append)
    writable ? (readable ? "r+" : "w") : "r"
  end

  # A standard stream must go on serving in its direction.
  def self.check_reopen(io, other)
    return unless flag?(io, :standard) && !flag?(other, fd(io) == 0 ? :readable : :writable)
    from, to = access_name(io).inspect, access_name(other).inspect
    raise ArgumentError, "#{path(io)} can't change access mode from #{from} to #{to}"
  end

  def self.replace_descriptor(io, other)
    check_reopen(io, other)
    flush(io)
    flush(other)
    fd = fd(io)
    Primitive::Errnos.check(Primitive::Sys.dup2(fd(other), fd), path(other))
    Primitive::Sys.fcntl(fd, Primitive::Sys.c_constant(:F_SETFD), Primitive::Sys.c_constant(:FD_CLOEXEC)) if fd > 2
    copy_state(io, other)
    set_flag(io, :sync, true) if fd == 2
  end

  def self.reopen_stream(io, other)
    fd(io)
    return if Primitive.same?(io, other)
    replace_descriptor(io, other)
    pid = other.pid
    io.instance_exec { @__pid = pid }
    set_class(io, Primitive.class_of(other))
  end

  def self.reopen_path(io, path, mode, options)
    is_new = raw_fd(io).nil?
    keeps_mode = mode.nil? && options.empty? && !is_new
    if keeps_mode
      mode = access_name(io)
      mode += "b" if flag?(io, :binary)
    end
    parsed = parse_mode(mode, options)
    parsed[:encodings] = encodings(io) if keeps_mode
    return open_file(io, path, parsed) if is_new || raw_fd(io) < 0
    flush(io)
    other = open_file(File.allocate, path, parsed)
    begin
      set_flag(other, :sync, flag?(io, :sync)) if keeps_mode
      replace_descriptor(io, other)
    ensure
      close(other)
    end
  end
end
