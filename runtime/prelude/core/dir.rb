class Dir
  def self.pwd
    path = Primitive::Errnos.check(Primitive::Sys.getcwd, "getcwd")
    if path.ascii_only? || Encoding.default_external != Encoding::US_ASCII
      path.force_encoding(Encoding.default_external)
    else
      path
    end
  end
  alias getwd pwd

  def self.home(user = nil)
    unless user.nil? || (user = Primitive.to_str(user)).empty?
      account = Primitive::Accounts.of_user(user)
      return account ? Primitive::Files.name_of(account[5]) : raise(ArgumentError, "user #{user} doesn't exist")
    end
    home = Primitive::Sys.getenv("HOME") || Primitive::Accounts.of_user(Primitive::Sys.getuid)&.at(5)
    home ? Primitive::Files.name_of(home) : raise(ArgumentError, "couldn't find HOME environment -- expanding '~'")
  end

  def self.chdir(path = ENV["HOME"] || ENV["LOGDIR"] || raise(ArgumentError, "HOME/LOGDIR not set"))
    path = Primitive::Files.to_path(path)
    Primitive::Dirs.check_conflict(block_given?)
    previous = Dir.pwd if block_given?
    Primitive::Errnos.check(Primitive::Sys.chdir(path), path, block_given? ? "dir_chdir0" : "chdir_path")
    return 0 unless previous
    begin
      Primitive::Dirs.changed { yield path }
    ensure
      Primitive::Errnos.check(Primitive::Sys.chdir(previous), previous, "dir_chdir0")
    end
  end

  def self.fchdir(fd, &block)
    Primitive::Dirs.check_conflict(block)
    return Primitive::Errnos.check(Primitive::Sys.fchdir(fd), "fchdir") unless block
    Dir.open(".") do |previous|
      Primitive::Errnos.check(Primitive::Sys.fchdir(fd), "fchdir")
      Primitive::Dirs.changed(&block)
    ensure
      Primitive::Errnos.check(Primitive::Sys.fchdir(previous.fileno), "fchdir")
    end
  end

  def self.chroot(path)
    path = Primitive::Files.to_path(path)
    Primitive::Errnos.check(Primitive::Sys.chroot(path), path, "dir_s_chroot")
  end

  def self.mkdir(path, mode = 0o777)
    path = Primitive::Files.to_path(path)
    Primitive::Errnos.check(Primitive::Sys.mkdir(path, mode), path, "dir_s_mkdir")
  end

  def self.rmdir(path)
    path = Primitive::Files.to_path(path)
    Primitive::Errnos.check(Primitive::Sys.rmdir(path), path, "dir_s_rmdir")
  end
  alias delete rmdir
  alias unlink rmdir

  def self.empty?(path)
    Dir.open(path) { |directory| directory.each_child { return false } }
    true
  rescue Errno::ENOTDIR
    false
  end

  def self.entries(path, encoding: nil) = Dir.open(path, encoding:) { |directory| directory.names }

  def self.children(path, encoding: nil) = Dir.open(path, encoding:) { |directory| directory.children }

  def self.foreach(path, encoding: nil, &block)
    return to_enum(:foreach, path, encoding:) unless block
    Dir.open(path, encoding:) { |directory| directory.each(&block) }
    nil
  end

  def self.each_child(path, encoding: nil, &block)
    return to_enum(:each_child, path, encoding:) unless block
    Dir.open(path, encoding:) { |directory| directory.each_child(&block) }
    nil
  end

  def self.glob(patterns, positional_flags = 0, flags: positional_flags, base: nil, sort: true, &block)
    flags = Primitive::Sys.to_c_int(flags)
    Primitive::Streams.check_boolean(sort, "sort")
    base = Dir === base ? base.path || "/dev/fd/#{base.fileno}" : base.nil? ? "" : Primitive::Files.to_path(base)
    if String === patterns && patterns.encoding.ascii_compatible? && patterns.include?("\0")
      raise ArgumentError, "nul-separated glob pattern is deprecated"
    end
    paths = (Primitive.try_to_ary(patterns) || [patterns]).map do |pattern|
      pattern = Primitive::Files.to_path(pattern)
      pattern.force_encoding(Encoding.default_external) if pattern.encoding == Encoding::US_ASCII
      Primitive::Dirs.glob(pattern, flags, base, sort)
    end.flatten(1)
    return paths unless block
    paths.each(&block)
    nil
  end

  def self.[](*patterns, base: nil, sort: true) = Dir.glob(patterns.size == 1 ? patterns[0] : patterns, base:, sort:)

  def self.open(path, encoding: nil)
    directory = allocate
    Primitive::Dirs.open(directory, path, encoding)
    return directory unless block_given?
    begin
      yield directory
    ensure
      directory.close
    end
  end

  def self.for_fd(fd)
    stream = Primitive::Errnos.check(Primitive::Sys.fdopendir(fd), "fdopendir")
    allocate.tap { |directory| directory.instance_exec { @__stream, @__encoding = stream, Encoding.default_external } }
  end

  def initialize(path, encoding: nil) = Primitive::Dirs.open(self, path, encoding)

  def path = @__path&.dup
  alias to_path path

  def inspect = @__path ? "#<#{self.class}:#{@__path}>" : to_s

  def fileno = Primitive::Sys.dirfd(Primitive::Dirs.stream(@__stream))

  def close
    Primitive::Errnos.check(Primitive::Sys.closedir(Primitive::Dirs.stream(@__stream)), "closedir")
    nil
  end

  def read
    name = Primitive::Sys.readdir(Primitive::Dirs.stream(@__stream))
    name && Primitive::Files.name_of(name, @__encoding)
  end

  def each
    return to_enum(:each) unless block_given?
    rewind
    while (name = read)
      yield name
    end
    self
  end

  def each_child
    return to_enum(:each_child) unless block_given?
    each { |name| yield name unless name.b == "." || name.b == ".." }
  end

  def children = [].tap { |names| each_child { |name| names << name } }

  def tell = Primitive::Sys.telldir(Primitive::Dirs.stream(@__stream))
  alias pos tell

  def seek(position)
    Primitive::Sys.seekdir(Primitive::Dirs.stream(@__stream), position)
    self
  end

  def pos=(position)
    seek(position)
    position
  end

  def rewind
    Primitive::Sys.rewinddir(Primitive::Dirs.stream(@__stream))
    self
  end

  def chdir(&block) = Dir.fchdir(fileno, &block)

  internal

  def names = [].tap { |names| each { |name| names << name } }
end

module Primitive::Dirs
  def self.stream(stream) = stream || raise(IOError, "uninitialized Dir")

  def self.open(directory, path, encoding)
    path = Primitive::Files.to_path(path)
    encoding = encoding.nil? ? Encoding.default_external : Primitive::Streams.encoding(encoding)
    stream = Primitive::Errnos.check(Primitive::Sys.opendir(path), path, "dir_initialize")
    directory.instance_exec { @__stream, @__path, @__encoding = stream, path, encoding }
  end

  # Runs the block of a `chdir`.
  def self.changed
    outer, @__dir_changer = @__dir_changer, Thread.current
    yield
  ensure
    @__dir_changer = outer
  end

  def self.check_conflict(has_block)
    return unless @__dir_changer
    raise "conflicting chdir during another chdir block" unless Primitive.same?(@__dir_changer, Thread.current)
    Primitive::Warnings.warn("conflicting chdir during another chdir block") unless has_block
  end
end
