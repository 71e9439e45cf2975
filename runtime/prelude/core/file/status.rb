# What File and FileTest tell about a file, mostly by way of File::Stat.

class File
  def self.stat(path) = Primitive::Files.stat(Primitive::Files.to_path(path), true, "rb_file_s_stat")
  def self.lstat(path) = Primitive::Files.stat(Primitive::Files.to_path(path), false, "rb_file_s_lstat")
  def self.ftype(path) = Primitive::Files.stat(Primitive::Files.to_path(path), false, "rb_file_s_ftype").ftype
  def self.size(file) = Primitive::Files.stat(file, true, "rb_file_s_size").size
  def self.atime(file) = Primitive::Files.stat(file, true, "rb_file_s_atime").atime
  def self.mtime(file) = Primitive::Files.stat(file, true, "rb_file_s_mtime").mtime
  def self.ctime(file) = Primitive::Files.stat(file, true, "rb_file_s_ctime").ctime
  def self.birthtime(file) = Primitive::Files.birthtime(Primitive::Files.to_path(file))

  def self.blockdev?(file) = Primitive::Files.test(file) { |stat| stat.blockdev? }
  def self.chardev?(file) = Primitive::Files.test(file) { |stat| stat.chardev? }
  def self.pipe?(file) = Primitive::Files.test(file) { |stat| stat.pipe? }
  def self.socket?(file) = Primitive::Files.test(file) { |stat| stat.socket? }
  def self.setuid?(file) = Primitive::Files.test(file) { |stat| stat.setuid? }
  def self.setgid?(file) = Primitive::Files.test(file) { |stat| stat.setgid? }
  def self.sticky?(file) = Primitive::Files.test(file) { |stat| stat.sticky? }
  def self.owned?(file) = Primitive::Files.test(file) { |stat| stat.owned? }
  def self.grpowned?(file) = Primitive::Files.test(file) { |stat| stat.grpowned? }
  def self.zero?(file) = Primitive::Files.test(file) { |stat| stat.zero? }
  alias empty? zero?
  def self.size?(file) = Primitive::Files.test(file) { |stat| stat.size? } || nil
  def self.world_readable?(file) = Primitive::Files.test(file) { |stat| stat.world_readable? } || nil
  def self.world_writable?(file) = Primitive::Files.test(file) { |stat| stat.world_writable? } || nil
  def self.symlink?(path) = Primitive::Files.test(Primitive::Files.to_path(path), false) { |stat| stat.symlink? }

  def self.readable?(path) = Primitive::Files.accessible?(path, 4)
  def self.writable?(path) = Primitive::Files.accessible?(path, 2)
  def self.executable?(path) = Primitive::Files.accessible?(path, 1)
  def self.readable_real?(path) = Primitive::Sys.access(Primitive::Files.to_path(path), 4) == 0
  def self.writable_real?(path) = Primitive::Sys.access(Primitive::Files.to_path(path), 2) == 0
  def self.executable_real?(path) = Primitive::Sys.access(Primitive::Files.to_path(path), 1) == 0

  def self.identical?(file, other)
    ours, theirs = Primitive::Sys.stat(file, true), Primitive::Sys.stat(other, true)
    Array === ours && Array === theirs && ours[2, 2] == theirs[2, 2]
  end

  def lstat = Primitive::Streams.fd(self) && path && File.lstat(path)
  def atime = stat.atime
  def mtime = stat.mtime
  def ctime = stat.ctime
  def birthtime = Primitive::Files.birthtime("/dev/fd/#{Primitive::Streams.fd(self)}")
  def size = flush.stat.size
end

module FileTest
  module_function

  def blockdev?(file) = File.blockdev?(file)
  def chardev?(file) = File.chardev?(file)
  def directory?(file) = File.directory?(file)
  def executable?(file) = File.executable?(file)
  def executable_real?(file) = File.executable_real?(file)
  def exist?(file) = File.exist?(file)
  def file?(file) = File.file?(file)
  def grpowned?(file) = File.grpowned?(file)
  def owned?(file) = File.owned?(file)
  def pipe?(file) = File.pipe?(file)
  def readable?(file) = File.readable?(file)
  def readable_real?(file) = File.readable_real?(file)
  def setgid?(file) = File.setgid?(file)
  def setuid?(file) = File.setuid?(file)
  def size(file) = File.size(file)
  def size?(file) = File.size?(file)
  def socket?(file) = File.socket?(file)
  def sticky?(file) = File.sticky?(file)
  def symlink?(file) = File.symlink?(file)
  def world_readable?(file) = File.world_readable?(file)
  def world_writable?(file) = File.world_writable?(file)
  def writable?(file) = File.writable?(file)
  def writable_real?(file) = File.writable_real?(file)
  def zero?(file) = File.zero?(file)
  alias empty? zero?
  def identical?(file, other) = File.identical?(file, other)
end

module Primitive::Files
  def self.stat(file, follow, place)
    file = (IO.try_convert(file) unless String === file) || to_path(file)
    fields = Primitive::Errnos.check(Primitive::Sys.stat(file, follow), IO === file ? file.path : file, place)
    wrap_stat(File::Stat.allocate, fields, file)
  end

  def self.wrap_stat(stat, fields, file)
    stat.instance_exec { @__fields, @__file = fields, file }
    stat
  end

  def self.test(file, follow = true)
    fields = Primitive::Sys.stat(file, follow)
    Array === fields && yield(wrap_stat(File::Stat.allocate, fields, nil))
  end

  def self.accessible?(path, access)
    here, as_effective_user = Primitive::Sys.c_constant(:AT_FDCWD), Primitive::Sys.c_constant(:AT_EACCESS)
    Primitive::Sys.faccessat(here, to_path(path), access, as_effective_user) == 0
  end

  def self.birthtime(path)
    seconds, nanoseconds = Primitive::Errnos.check(birth(path), path, "rb_file_s_birthtime")
    raise NotImplementedError, "birthtime is unimplemented on this filesystem" unless seconds
    Time.at(seconds, nanoseconds, :nsec)
  end
end
