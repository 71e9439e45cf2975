class File
  def initialize(path, mode = nil, permissions = (no_permissions = true; nil), **options)
    raise RuntimeError, "reinitializing File" if Primitive::Streams.raw_fd(self)
    if no_permissions && !(String === path) && Primitive.responds_to?(path, :to_int, true)
      return Primitive::Streams.adopt(self, path, mode, options)
    end
    path = Primitive::Files.to_path(path)
    Primitive::Streams.open_file(self, path, Primitive::Streams.parse_mode(mode, options, permissions))
  end

  def self.delete(*paths) = Primitive::Files.apply(paths) { |path| Primitive::Sys.unlink(path) }
  alias unlink delete

  def self.chmod(mode, *paths)
    mode = Primitive.to_long(mode)
    Primitive::Files.apply(paths) { |path| Primitive::Sys.chmod(path, mode) }
  end

  def self.lchmod(mode, *paths)
    mode = Primitive.to_long(mode)
    here, flags = Primitive::Sys.c_constant(:AT_FDCWD), Primitive::Sys.c_constant(:AT_SYMLINK_NOFOLLOW)
    Primitive::Files.apply(paths) { |path| Primitive::Sys.fchmodat(here, path, mode, flags) }
  end

  def self.chown(owner, group, *paths)
    owner, group = Primitive.to_long(owner || -1), Primitive.to_long(group || -1)
    Primitive::Files.apply(paths) { |path| Primitive::Sys.chown(path, owner, group) }
  end

  def self.lchown(owner, group, *paths)
    owner, group = Primitive.to_long(owner || -1), Primitive.to_long(group || -1)
    Primitive::Files.apply(paths) { |path| Primitive::Sys.lchown(path, owner, group) }
  end

  def self.utime(accessed, modified, *paths) = Primitive::Files.set_times(accessed, modified, paths, true)

  def self.lutime(accessed, modified, *paths) = Primitive::Files.set_times(accessed, modified, paths, false)

  def self.rename(from, to) = Primitive::Files.relate(:rename, from, to, "rb_file_s_rename")

  def self.link(from, to) = Primitive::Files.relate(:link, from, to, "rb_file_s_link")

  def self.symlink(from, to) = Primitive::Files.relate(:symlink, from, to, "rb_file_s_symlink")

  def self.readlink(path)
    path = Primitive::Files.to_path(path)
    Primitive::Files.name_of(Primitive::Errnos.check(Primitive::Sys.readlink(path), path, "rb_readlink"))
  end

  def self.truncate(path, size)
    path = Primitive::Files.to_path(path)
    Primitive::Errnos.check(Primitive::Sys.truncate(path, size), path, "rb_file_s_truncate")
  end

  def self.mkfifo(path, mode = 0o666)
    path = Primitive::Files.to_path(path)
    Primitive::Errnos.check(Primitive::Sys.mkfifo(path, mode), path, "rb_file_s_mkfifo")
  end

  def self.umask(*mask)
    Primitive.check_argument_count(mask, 0, 1)
    previous = Primitive::Sys.umask(mask.fetch(0, 0))
    Primitive::Sys.umask(previous) if mask.empty?
    previous
  end

  def self.split(path)
    path = Primitive::Files.to_path(path)
    [File.dirname(path), File.basename(path)]
  end

  def self.absolute_path?(path) = Primitive::Files.to_path(path).start_with?("/")

  def self.realpath(path, base = nil)
    encoding = (path = Primitive::Files.to_path(path)).encoding
    path = Primitive::Files.under(base, path)
    real = Primitive::Sys.realpath(path)
    if Integer === real && File.basename(path) == ".." && File.exist?(File.dirname(path))
      return File.dirname(File.realpath(File.dirname(path)))
    end
    # A link in /proc may lead to a pipe or a socket, which has no path.
    return File.join(File.realpath(File.dirname(path)), File.basename(path)) if Integer === real && File.exist?(path)
    Primitive::Errnos.check(real, path, "rb_check_realpath_internal").force_encoding(encoding)
    real.valid_encoding? ? real : real.b
  end

  def self.realdirpath(path, base = nil)
    base = nil if base && (base = Primitive::Files.to_path(base)).empty?
    path = Primitive::Files.under(base, path)
    while Primitive::Files.missing?(path) && File.symlink?(path)
      path = Primitive::Files.under(File.dirname(path), File.readlink(path))
    end
    if path.empty?
      Dir.pwd
    elsif Primitive::Files.missing?(path) && !path.end_with?("/")
      File.join(File.realpath(File.dirname(path)), File.basename(path))
    else
      File.realpath(path)
    end
  end

  def chmod(mode) = Primitive::Streams.check(self, Primitive::Sys.fchmod(fileno, mode), "rb_file_chmod")

  def chown(owner, group)
    Primitive::Streams.check(self, Primitive::Sys.fchown(fileno, owner || -1, group || -1), "rb_file_chown")
  end

  def truncate(size)
    size = Primitive.to_long(size)
    Primitive::Streams.check_writable(self)
    Primitive::Streams.flush(self)
    Primitive::Streams.check(self, Primitive::Sys.ftruncate(Primitive::Streams.fd(self), size), "rb_file_truncate")
  end

  def flock(operation)
    operation = Primitive::Sys.to_c_int(operation)
    Primitive::Streams.flush(self)
    result = Primitive::Streams.flock(self, operation)
    return false if result == -Errno::EAGAIN::Errno
    Primitive::Streams.check(self, result, "rb_file_flock")
  end
end

module Primitive::Files
  # Labels bytes from the file system, and transcodes them to the internal encoding if they can be.
  def self.name_of(bytes, encoding = Encoding.default_external)
    return bytes if encoding == Encoding::US_ASCII && !bytes.ascii_only?
    bytes.force_encoding(encoding)
    (internal = Encoding.default_internal) ? bytes.encode(internal) : bytes
  rescue EncodingError
    bytes
  end

  def self.apply(paths)
    paths.map { |path| to_path(path) }.each { |path| Primitive::Errnos.check(yield(path), path, "apply2files") }.size
  end

  def self.relate(call, from, to, place)
    from, to = to_path(from), to_path(to)
    result = Primitive::Sys.__send__(call, from, to)
    Primitive::Errnos.fail_with(-result, to, "syserr_fail2_in") if result < 0 && result == -Errno::EEXIST::Errno
    result < 0 ? Primitive::Errnos.fail_with(-result, "(#{from}, #{to})", place) : 0
  end

  def self.set_times(accessed, modified, paths, follow)
    times = accessed.nil? && modified.nil? ? [] : [accessed, modified].flat_map do |time|
      raise TypeError, "can't convert #{Primitive.class_of(time)} into time" unless Time === time || Numeric === time
      time = Time.at(time)
      [time.to_i, time.nsec]
    end
    apply(paths) { |path| Primitive::Sys.utimens(path, follow, *times) }
  end

  def self.under(base, path)
    path = to_path(path)
    base.nil? || path.start_with?("/") ? path : File.join(base, path)
  end

  def self.missing?(path) = Primitive::Sys.realpath(path) == -Errno::ENOENT::Errno

  # What `~user` stands for.
  def self.absolute_home(user)
    home = Dir.home(user)
    raise ArgumentError, "non-absolute home#{" of #{user}" unless user.empty?}" unless home.start_with?("/")
    home
  end
end
