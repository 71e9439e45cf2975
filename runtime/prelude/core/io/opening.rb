# Opening, copying and closing streams.

module IO::WaitReadable
end

module IO::WaitWritable
end

class IO::TimeoutError < IOError
end

class IO
  def self.new(*arguments, **options)
    Primitive.warn("#{self}::new() does not take block; use #{self}::open() instead") if block_given?
    Primitive.io_construct(self, *arguments, **options)
  end

  def self.for_fd(*arguments, **options)
    Primitive.check_argument_count(arguments, 1, 2)
    Primitive.io_adopt(allocate, arguments[0], arguments[1], options)
  end

  def self.open(*arguments, **options)
    io = Primitive.io_construct(self, *arguments, **options)
    return io unless block_given?
    begin
      yield io
    ensure
      Primitive.io_close_quietly(io)
    end
  end

  def self.sysopen(path, mode = nil, permissions = nil)
    path = Primitive.to_path(path)
    Primitive.io_open_descriptor(path, Primitive.io_parse_mode(mode, {}, permissions))
  end

  def self.try_convert(object)
    return object if Primitive.is_a?(object, IO)
    io = object.__send__(:to_io) if Primitive.responds_to?(object, :to_io, true)
    Primitive.io_check_converted(object, io) unless io.nil?
  end

  def self.pipe(external = nil, internal = nil, **options)
    ends = Primitive.check_errno(Primitive.sys_pipe).zip([File::RDONLY, File::WRONLY]).map do |fd, flags|
      Primitive.io_set_nonblocking(fd, true)
      io = allocate
      io.__send__(:initialize, fd, flags)
      io
    end
    reader, writer = ends
    writer.sync = true
    Primitive.io_set_encodings(writer, nil, nil)
    begin
      ends.each(&:binmode) if options[:binmode]
      reader.set_encoding(external, internal, **options) unless external.nil? && options[:binmode]
    rescue Exception
      ends.each(&:close)
      raise
    end
    return ends unless block_given?
    begin
      yield reader, writer
    ensure
      ends.each { |io| Primitive.io_close_quietly(io) }
    end
  end

  def initialize(fd, mode = nil, **options) = Primitive.io_adopt(self, fd, mode, options)

  def initialize_copy(source)
    return self if Primitive.same?(self, source)
    source = Primitive.to_io(source)
    Primitive.io_flush(source)
    fd = Primitive.sys_fcntl(Primitive.io_fd(source), Primitive.c_constant(:F_DUPFD_CLOEXEC), 3)
    Primitive.io_attach(self, Primitive.check_errno(fd), 0, nil)
    Primitive.io_copy_state(self, source)
    writer = Primitive.io_writer(source)
    Primitive.io_set_writer(self, writer.dup) unless Primitive.same?(writer, source)
    self
  end

  def reopen(target, mode = (no_mode = true; nil), **options)
    Primitive.check_frozen(self)
    other = IO.try_convert(target) if no_mode && options.empty?
    if other
      Primitive.io_reopen_stream(self, other)
    else
      Primitive.io_reopen_path(self, Primitive.to_path(target), mode, options)
    end
    self
  end

  def close
    writer = Primitive.io_writer(self)
    begin
      Primitive.io_close(writer) unless Primitive.same?(writer, self)
    ensure
      Primitive.io_close(self)
    end
    return unless (child = @__pid)
    @__pid = nil
    Primitive.process_reap(child)
    nil
  end

  def close_read
    return if closed?
    writer = Primitive.io_writer(self)
    unless Primitive.same?(writer, self)
      Primitive.io_close(self)
      Primitive.io_attach(self, Primitive.io_fd(writer), File::WRONLY, nil)
      Primitive.io_copy_state(self, writer)
      Primitive.io_set_flag(self, :duplex, true)
      writer.autoclose = false
      return Primitive.io_close(writer)
    end
    if Primitive.io_flag?(self, :writable)
      return if Primitive.io_flag?(self, :duplex)
      raise IOError, "closing non-duplex IO for reading"
    end
    close
  end

  def close_write
    writer = Primitive.io_writer(self)
    unless Primitive.same?(writer, self)
      Primitive.io_set_writer(self, self)
      Primitive.io_set_flag(self, :writable, false)
      return Primitive.io_close(writer)
    end
    return if closed?
    if Primitive.io_flag?(self, :readable)
      return if Primitive.io_flag?(self, :duplex)
      raise IOError, "closing non-duplex IO for writing"
    end
    close
  end
end

module Primitive
  def self.io_construct(klass, ...)
    io = klass.allocate
    io.__send__(:initialize, ...)
    io
  end

  def self.io_check_converted(object, io)
    return io if is_a?(io, IO)
    raise TypeError, "can't convert #{class_of(object)} to IO (#{class_of(object)}#to_io gives #{class_of(io)})"
  end

  def self.to_io(object)
    return object if is_a?(object, IO)
    raise TypeError, "no implicit conversion of #{type_name(object)} into IO" unless responds_to?(object, :to_io, true)
    io_check_converted(object, object.__send__(:to_io))
  end

  def self.io_close_quietly(io)
    io.close unless responds_to?(io, :closed?) && io.closed?
  rescue IOError => error
    raise unless error.message == "closed stream"
  end

  def self.io_adopt(io, fd, mode, options)
    fd = to_c_int(fd)
    parsed = io_parse_mode(mode, options)
    actual = check_errno(sys_fcntl(fd, c_constant(:F_GETFL), 0))
    if !parsed[:given]
      parsed[:flags] = actual
    elsif actual & 3 != File::RDWR && actual & 3 != parsed[:flags] & 3
      raise Errno::EINVAL
    end
    path = options[:path].nil? ? nil : to_str(options[:path]).dup.freeze
    io_attach(io, fd, parsed[:flags], path)
    io.autoclose = false if options.key?(:autoclose) && !options[:autoclose]
    io_apply_mode(io, parsed)
  end

  def self.io_open_descriptor(path, parsed)
    check_errno(sys_open(path, parsed[:flags], parsed[:permissions]), path, "rb_sysopen")
  end

  def self.io_open_file(io, path, parsed)
    unnamed = File.const_defined?(:TMPFILE) && parsed[:flags] & File::TMPFILE == File::TMPFILE
    io_attach(io, io_open_descriptor(path, parsed), parsed[:flags], unnamed ? nil : path)
    io_apply_mode(io, parsed)
  end

  def self.io_set_nonblocking(fd, on)
    flags = check_errno(sys_fcntl(fd, c_constant(:F_GETFL), 0))
    check_errno(sys_fcntl(fd, c_constant(:F_SETFL), on ? flags | File::NONBLOCK : flags & ~File::NONBLOCK))
  end

  def self.io_access_name(io)
    readable, writable = io_flag?(io, :readable), io_flag?(io, :writable)
    return readable ? "a+" : "a" if io_flag?(io, :append)
    writable ? (readable ? "r+" : "w") : "r"
  end

  # A standard stream must go on serving in its direction.
  def self.io_check_reopen(io, other)
    return unless io_flag?(io, :standard) && !io_flag?(other, io_fd(io) == 0 ? :readable : :writable)
    from, to = io_access_name(io).inspect, io_access_name(other).inspect
    raise ArgumentError, "#{io_path(io)} can't change access mode from #{from} to #{to}"
  end

  def self.io_replace_descriptor(io, other)
    io_check_reopen(io, other)
    io_flush(io)
    io_flush(other)
    fd = io_fd(io)
    check_errno(sys_dup2(io_fd(other), fd), io_path(other))
    sys_fcntl(fd, c_constant(:F_SETFD), c_constant(:FD_CLOEXEC)) if fd > 2
    io_copy_state(io, other)
    io_set_flag(io, :sync, true) if fd == 2
    conversion = io_conversion(other)
    io.instance_exec { @__conversion = conversion }
  end

  def self.io_reopen_stream(io, other)
    io_fd(io)
    return if same?(io, other)
    io_replace_descriptor(io, other)
    pid = other.pid
    io.instance_exec { @__pid = pid }
    io_set_class(io, class_of(other))
  end

  def self.io_reopen_path(io, path, mode, options)
    is_new = io_raw_fd(io).nil?
    keeps_mode = mode.nil? && options.empty? && !is_new
    if keeps_mode
      mode = io_access_name(io)
      mode += "b" if io_flag?(io, :binary)
    end
    parsed = io_parse_mode(mode, options)
    parsed[:encodings] = io_encodings(io) if keeps_mode
    return io_open_file(io, path, parsed) if is_new || io_raw_fd(io) < 0
    io_flush(io)
    other = io_open_file(File.allocate, path, parsed)
    begin
      io_set_flag(other, :sync, io_flag?(io, :sync)) if keeps_mode
      io_replace_descriptor(io, other)
    ensure
      io_close(other)
    end
  end
end
