# defines: Pathname
# dispatch: always

class Pathname
  VERSION = "0.4.0"
  SEPARATOR_PAT = %r{/}

  def self.pwd = new(Dir.pwd)
  def self.getwd = new(Dir.pwd)

  def self.glob(*arguments, **options, &block)
    paths = Dir.glob(*arguments, **options).map { |found| new(found) }
    block ? paths.each(&block) && nil : paths
  end

  def initialize(path)
    path = path.to_path if !(String === path) && Primitive.responds_to?(path, :to_path)
    @path = Primitive.try_to_str(path)&.dup or raise TypeError, "Pathname.new requires a String, #to_path or #to_str"
    raise ArgumentError, "pathname contains null byte" if @path.b.include?("\0")
  end

  def freeze
    @path.freeze
    super
  end

  def to_s = @path.dup
  alias to_path to_s

  def inspect = "#<Pathname:#{@path}>"
  def hash = @path.hash

  def ==(other) = Pathname === other && other.path == @path
  alias === ==
  alias eql? ==

  def <=>(other) = Pathname === other ? @path.tr("/", "\0") <=> other.path.tr("/", "\0") : nil

  def sub(*arguments, &block) = self.class.new(@path.sub(*arguments, &block))

  def sub_ext(extension) = self.class.new(@path.delete_suffix(File.extname(@path)) + extension)

  def absolute? = @path.start_with?("/")
  def relative? = !absolute?
  def root? = absolute? && Primitive::Pathnames.names(@path).empty?
  def parent = self + ".."

  def mountpoint?
    ours, above = lstat, parent.lstat
    ours.dev != above.dev || ours.ino == above.ino
  rescue Errno::ENOENT
    false
  end

  def each_filename(&block) = block ? Primitive::Pathnames.names(@path).each(&block) && nil : to_enum(:each_filename)

  def ascend
    return to_enum(:ascend) unless block_given?
    yield self
    path = @path
    while (cut = Primitive::Pathnames.last_name_start(path)) > 0
      path = Primitive::Pathnames.without_trailing_slashes(path.byteslice(0, cut))
      yield self.class.new(path)
    end
  end

  def descend(&block) = block ? ascend.to_a.reverse_each(&block) && nil : to_enum(:descend)

  # Where links may be involved, ".." stays, and so does an ending that demands a directory.
  def cleanpath(consider_symlink = false)
    names, kept = Primitive::Pathnames.names(@path), []
    names.each do |name|
      next if name == "." || name == ".." && kept.empty? && absolute?
      name == ".." && !consider_symlink && !kept.empty? && kept.last != ".." ? kept.pop : kept << name
    end
    return self.class.new(absolute? ? "/" : ".") if kept.empty?
    if consider_symlink && kept.last != ".." && (names.last == "." || @path.end_with?("/"))
      kept << (names.last == "." ? "." : "")
    end
    self.class.new("#{"/" if absolute?}#{kept.join("/")}")
  end

  def +(other)
    other = Pathname.new(other) unless Pathname === other
    return Pathname.new(other.path) if other.absolute?
    Pathname.new(Primitive::Pathnames.append(@path, other.path))
  end
  alias / +

  def join(*parts)
    return self if parts.empty?
    self + parts.map { |part| Pathname.new(part) }.reverse.inject { |joined, part| part + joined }
  end

  def relative_path_from(base)
    target, base = cleanpath, (Pathname === base ? base : Pathname.new(base)).cleanpath
    if target.absolute? != base.absolute?
      raise ArgumentError, "different prefix: #{target.path[%r{\A/?}].inspect} and #{base.path.inspect}"
    end
    ours, theirs = [target, base].map { |pathname| Primitive::Pathnames.names(pathname.path) - ["."] }
    shared = ours.zip(theirs).take_while { |one, other| one == other }.size
    raise ArgumentError, "base_directory has ..: #{base.path.inspect}" if theirs.drop(shared).include?("..")
    steps = [".."] * (theirs.size - shared) + ours.drop(shared)
    Pathname.new(steps.empty? ? "." : steps.join("/"))
  end

  def children(with_directory = true)
    Dir.children(@path).map { |name| self.class.new(with_directory && @path != "." ? File.join(@path, name) : name) }
  end

  def each_child(with_directory = true, &block) = children(with_directory).each(&block)
  def entries = Dir.entries(@path).map { |name| self.class.new(name) }
  def each_entry = block_given? ? Dir.foreach(@path) { |name| yield self.class.new(name) } : to_enum(:each_entry)

  def glob(pattern, flags = 0, &block)
    paths = Dir.glob(pattern, flags, base: @path).map { |found| self + found }
    block ? paths.each(&block) && nil : paths
  end

  def mkpath(mode: nil)
    ascend.take_while { |path| !path.directory? }.reverse_each do |path|
      path.mkdir
      path.chmod(mode) if mode
    rescue SystemCallError
      raise unless path.directory?
    end
    self
  end

  def mkdir(...) = Dir.mkdir(@path, ...)
  def rmdir = Dir.rmdir(@path)
  def opendir(&block) = Dir.open(@path, &block)
  def empty? = directory? ? Dir.empty?(@path) : File.empty?(@path)

  def unlink = directory? && !symlink? ? rmdir : File.unlink(@path)
  alias delete unlink

  def each_line(...) = File.foreach(@path, ...)
  def read(...) = File.read(@path, ...)
  def binread(...) = File.binread(@path, ...)
  def readlines(...) = File.readlines(@path, ...)
  def write(...) = File.write(@path, ...)
  def binwrite(...) = File.binwrite(@path, ...)
  def sysopen(...) = File.sysopen(@path, ...)
  def open(...) = File.open(@path, ...)
  def rename(to) = File.rename(@path, to)
  def truncate(size) = File.truncate(@path, size)
  def make_link(old) = File.link(old, @path)
  def make_symlink(old) = File.symlink(old, @path)
  def fnmatch(pattern, ...) = File.fnmatch(pattern, @path, ...)
  def fnmatch?(...) = fnmatch(...)
  def split = File.split(@path).map { |part| self.class.new(part) }
  def dirname = self.class.new(File.dirname(@path))
  def readlink = self.class.new(File.readlink(@path))

  %i[chmod lchmod].each { |name| define_method(name) { |mode| File.public_send(name, mode, @path) } }

  %i[chown lchown utime lutime].each do |name|
    define_method(name) { |first, second| File.public_send(name, first, second, @path) }
  end

  %i[basename expand_path realpath realdirpath].each do |name|
    define_method(name) { |*arguments| self.class.new(File.public_send(name, @path, *arguments)) }
  end

  %i[
    atime birthtime ctime mtime ftype stat lstat extname size blockdev? chardev? directory? executable? executable_real?
    exist? file? grpowned? owned? pipe? readable? readable_real? setgid? setuid? size? socket? sticky? symlink?
    world_readable? world_writable? writable? writable_real? zero?
  ].each { |name| define_method(name) { File.public_send(name, @path) } }

  protected

  attr_reader :path
end

module Primitive::Pathnames
  def self.names(path) = path.b.split("/").reject(&:empty?).each { |name| name.force_encoding(path.encoding) }

  # `rest` is relative.
  def self.append(base, rest)
    loop do
      rest = without_first_name(rest) while first_name(rest) == "."
      cut = last_name_start(base)
      last = without_trailing_slashes(base.byteslice(cut..))
      break unless last == "." || first_name(rest) == ".." && !["..", ""].include?(last) && !last.start_with?("/")
      base = base.byteslice(0, cut)
      rest = without_first_name(rest) unless last == "."
    end
    base = without_trailing_slashes(base)
    rest = without_first_name(rest) while base.end_with?("/") && first_name(rest) == ".."
    rest.empty? ? (base.empty? ? "." : base) : base.empty? ? rest : File.join(base, rest)
  end

  # A root keeps its slashes.
  def self.without_trailing_slashes(path)
    size = path.bytesize
    size -= 1 while size > 0 && path.getbyte(size - 1) == 47
    size == 0 ? path : path.byteslice(0, size)
  end

  def self.last_name_start(path)
    trimmed = without_trailing_slashes(path)
    trimmed.end_with?("/") ? 0 : (trimmed.b.rindex("/") || -1) + 1
  end

  def self.first_name(path) = path.b.partition("/")[0]

  def self.without_first_name(path)
    at = first_name(path).bytesize
    at += 1 while path.getbyte(at) == 47
    path.byteslice(at..)
  end
end
