class File::Stat < Object
  include Comparable

  def initialize(path)
    @__file = Primitive::Files.to_path(path)
    @__fields = Primitive::Errnos.check(Primitive::Sys.stat(@__file, true), @__file, "rb_stat_init")
  end

  def mode = Primitive::FileStats.field(@__fields, 0)
  def size = Primitive::FileStats.field(@__fields, 1)
  def dev = Primitive::FileStats.field(@__fields, 2)
  def ino = Primitive::FileStats.field(@__fields, 3)
  def nlink = Primitive::FileStats.field(@__fields, 4)
  def uid = Primitive::FileStats.field(@__fields, 5)
  def gid = Primitive::FileStats.field(@__fields, 6)
  def rdev = Primitive::FileStats.field(@__fields, 7)
  def blksize = Primitive::FileStats.field(@__fields, 8)
  def blocks = Primitive::FileStats.field(@__fields, 9)
  def atime = Time.at(Primitive::FileStats.field(@__fields, 10), @__fields[11], :nsec)
  def mtime = Time.at(Primitive::FileStats.field(@__fields, 12), @__fields[13], :nsec)
  def ctime = Time.at(Primitive::FileStats.field(@__fields, 14), @__fields[15], :nsec)

  def birthtime
    mode && (IO === @__file ? Primitive::Files.birthtime("/dev/fd/#{@__file.fileno}") : File.birthtime(@__file))
  end

  def dev_major = Primitive::FileStats.major(dev)
  def dev_minor = Primitive::FileStats.minor(dev)
  def rdev_major = Primitive::FileStats.major(rdev)
  def rdev_minor = Primitive::FileStats.minor(rdev)

  def pipe? = mode >> 12 == 1
  def chardev? = mode >> 12 == 2
  def directory? = mode >> 12 == 4
  def blockdev? = mode >> 12 == 6
  def file? = mode >> 12 == 8
  def symlink? = mode >> 12 == 10
  def socket? = mode >> 12 == 12

  def ftype
    names = {
      1 => "fifo", 2 => "characterSpecial", 4 => "directory", 6 => "blockSpecial", 8 => "file", 10 => "link",
      12 => "socket",
    }
    names.fetch(mode >> 12, "unknown").dup.force_encoding(Encoding::US_ASCII)
  end

  def setuid? = mode & 0o4000 != 0
  def setgid? = mode & 0o2000 != 0
  def sticky? = mode & 0o1000 != 0
  def zero? = size == 0
  def size? = size == 0 ? nil : size
  def owned? = uid == Primitive::Sys.geteuid
  def grpowned? = gid == Primitive::Sys.getegid || Process.groups.include?(gid)

  def world_readable? = mode & 4 == 0 ? nil : mode & 0o777
  def world_writable? = mode & 2 == 0 ? nil : mode & 0o777
  def readable? = Primitive::FileStats.allows?(self, Primitive::Sys.geteuid, 4)
  def writable? = Primitive::FileStats.allows?(self, Primitive::Sys.geteuid, 2)
  def executable? = Primitive::FileStats.allows?(self, Primitive::Sys.geteuid, 1)
  def readable_real? = Primitive::FileStats.allows?(self, Primitive::Sys.getuid, 4)
  def writable_real? = Primitive::FileStats.allows?(self, Primitive::Sys.getuid, 2)
  def executable_real? = Primitive::FileStats.allows?(self, Primitive::Sys.getuid, 1)

  def <=>(other) = Primitive.is_a?(other, File::Stat) ? mtime <=> other.mtime : nil

  def inspect
    return "#<#{self.class}: uninitialized>" unless @__fields
    shown = %i[dev ino mode nlink uid gid rdev size blksize blocks atime mtime ctime].map do |name|
      value = Primitive.send_built_in(self, name)
      "#{name}=#{name == :mode ? "0#{value.to_s(8)}" : name.end_with?("dev") ? "0x#{value.to_s(16)}" : value.inspect}"
    end
    "#<#{self.class} #{shown.join(", ")}>"
  end
end

module Primitive::FileStats
  def self.field(fields, index) = fields ? fields[index] : raise(TypeError, "uninitialized File::Stat")

  def self.major(device) = device >> 8 & 0xfff | device >> 32 & ~0xfff

  def self.minor(device) = device & 0xff | device >> 12 & 0xffffff00

  def self.allows?(stat, user, access)
    return access != 1 || stat.directory? || stat.mode & 0o111 != 0 if user == 0
    stat.mode >> (stat.uid == user ? 6 : stat.grpowned? ? 3 : 0) & access != 0
  end
end
