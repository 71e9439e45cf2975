class File
  def initialize(path, mode = nil, permissions = (no_permissions = true; nil), **options)
    raise RuntimeError, "reinitializing File" if Primitive.io_raw_fd(self)
    if no_permissions && !(String === path) && Primitive.responds_to?(path, :to_int, true)
      return Primitive.io_adopt(self, path, mode, options)
    end
    Primitive.io_open_file(self, Primitive.to_path(path), Primitive.io_parse_mode(mode, options, permissions))
  end

  def self.delete(*paths) = Primitive.file_apply(paths) { |path| Primitive.sys_unlink(path) }
  alias unlink delete

  def self.chmod(mode, *paths)
    mode = Primitive.to_long(mode)
    Primitive.file_apply(paths) { |path| Primitive.sys_chmod(path, mode) }
  end

  def self.lchmod(mode, *paths)
    mode = Primitive.to_long(mode)
    here, flags = Primitive.c_constant(:AT_FDCWD), Primitive.c_constant(:AT_SYMLINK_NOFOLLOW)
    Primitive.file_apply(paths) { |path| Primitive.sys_fchmodat(here, path, mode, flags) }
  end

  def self.chown(owner, group, *paths)
    owner, group = Primitive.to_long(owner || -1), Primitive.to_long(group || -1)
    Primitive.file_apply(paths) { |path| Primitive.sys_chown(path, owner, group) }
  end

  def self.lchown(owner, group, *paths)
    owner, group = Primitive.to_long(owner || -1), Primitive.to_long(group || -1)
    Primitive.file_apply(paths) { |path| Primitive.sys_lchown(path, owner, group) }
  end

  def self.utime(accessed, modified, *paths) = Primitive.file_set_times(accessed, modified, paths, true)

  def self.lutime(accessed, modified, *paths) = Primitive.file_set_times(accessed, modified, paths, false)

  def self.rename(from, to) = Primitive.file_relate(:sys_rename, from, to, "rb_file_s_rename")

  def self.link(from, to) = Primitive.file_relate(:sys_link, from, to, "rb_file_s_link")

  def self.symlink(from, to) = Primitive.file_relate(:sys_symlink, from, to, "rb_file_s_symlink")

  def self.readlink(path)
    path = Primitive.to_path(path)
    Primitive.file_name(Primitive.check_errno(Primitive.sys_readlink(path), path, "rb_readlink"))
  end

  def self.truncate(path, size)
    path = Primitive.to_path(path)
    Primitive.check_errno(Primitive.sys_truncate(path, size), path, "rb_file_s_truncate")
  end

  def self.mkfifo(path, mode = 0o666)
    path = Primitive.to_path(path)
    Primitive.check_errno(Primitive.sys_mkfifo(path, mode), path, "rb_file_s_mkfifo")
  end

  def self.umask(*mask)
    Primitive.check_argument_count(mask, 0, 1)
    previous = Primitive.sys_umask(mask.fetch(0, 0))
    Primitive.sys_umask(previous) if mask.empty?
    previous
  end

  def self.split(path)
    path = Primitive.to_path(path)
    [File.dirname(path), File.basename(path)]
  end

  def self.absolute_path?(path) = Primitive.to_path(path).start_with?("/")

  def self.realpath(path, base = nil)
    encoding = (path = Primitive.to_path(path)).encoding
    path = Primitive.file_under(base, path)
    real = Primitive.sys_realpath(path)
    if Integer === real && File.basename(path) == ".." && File.exist?(File.dirname(path))
      return File.dirname(File.realpath(File.dirname(path)))
    end
    Primitive.check_errno(real, path, "rb_check_realpath_internal").force_encoding(encoding)
    real.valid_encoding? ? real : real.b
  end

  def self.realdirpath(path, base = nil)
    path = Primitive.file_under(base, path)
    while Primitive.file_missing?(path) && File.symlink?(path)
      path = Primitive.file_under(File.dirname(path), File.readlink(path))
    end
    if Primitive.file_missing?(path)
      File.join(File.realpath(File.dirname(path)), File.basename(path))
    else
      File.realpath(path)
    end
  end

  def chmod(mode) = Primitive.io_check(self, Primitive.sys_fchmod(Primitive.io_fd(self), mode), "rb_file_chmod")

  def chown(owner, group)
    Primitive.io_check(self, Primitive.sys_fchown(Primitive.io_fd(self), owner || -1, group || -1), "rb_file_chown")
  end

  def truncate(size)
    size = Primitive.to_long(size)
    Primitive.io_check_writable(self)
    Primitive.io_flush(self)
    Primitive.io_check(self, Primitive.sys_ftruncate(Primitive.io_fd(self), size), "rb_file_truncate")
  end

  def flock(operation)
    operation = Primitive.to_c_int(operation)
    Primitive.io_flush(self)
    while (result = Primitive.sys_flock(Primitive.io_fd(self), operation | LOCK_NB)) == -Errno::EAGAIN::Errno
      return false if operation & LOCK_NB != 0
      Primitive.sleep_briefly
    end
    Primitive.io_check(self, result, "rb_file_flock")
  end
end

module Primitive
  # Labels bytes from the file system, and transcodes them to the internal encoding if they can be.
  def self.file_name(bytes, encoding = Encoding.default_external)
    return bytes if encoding == Encoding::US_ASCII && !bytes.ascii_only?
    bytes.force_encoding(encoding)
    (internal = Encoding.default_internal) ? bytes.encode(internal) : bytes
  rescue EncodingError
    bytes
  end

  def self.file_apply(paths)
    paths.map { |path| to_path(path) }.each { |path| check_errno(yield(path), path, "apply2files") }.size
  end

  def self.file_relate(call, from, to, place)
    from, to = to_path(from), to_path(to)
    result = __send__(call, from, to)
    raise_errno(-result, to, "syserr_fail2_in") if result < 0 && result == -Errno::EEXIST::Errno
    result < 0 ? raise_errno(-result, "(#{from}, #{to})", place) : 0
  end

  def self.file_set_times(accessed, modified, paths, follow)
    times = accessed.nil? && modified.nil? ? [] : [accessed, modified].flat_map do |time|
      raise TypeError, "can't convert #{class_of(time)} into time" unless Time === time || Numeric === time
      time = Time.at(time)
      [time.to_i, time.nsec]
    end
    file_apply(paths) { |path| sys_utimens(path, follow, *times) }
  end

  def self.file_under(base, path)
    path = to_path(path)
    base.nil? || path.start_with?("/") ? path : File.join(base, path)
  end

  def self.file_missing?(path) = sys_realpath(path) == -Errno::ENOENT::Errno

  # What `~user` stands for.
  def self.file_absolute_home(user)
    home = Dir.home(user)
    raise ArgumentError, "non-absolute home#{" of #{user}" unless user.empty?}" unless home.start_with?("/")
    home
  end
end
