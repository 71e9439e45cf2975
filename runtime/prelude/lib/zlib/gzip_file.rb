# What reading and writing a gzip file share. @__header is nil once the file is closed.
# not yet closed
class Zlib::GzipFile
  class Error < Zlib::Error
    attr_reader :input
  end

  class NoFooter < Error; end
  class CRCError < Error; end
  class LengthError < Error; end

  def self.wrap(*args, **options)
    file = new(*args, **options)
    return file unless block_given?
    begin
      yield file
    ensure
      file.close unless file.closed?
    end
  end

  def to_io = Primitive::Gzip.open(@__header) && @__io

  def mtime = Time.at(Primitive::Gzip.open(@__header).mtime || 0)

  def level = Primitive::Gzip.open(@__header).level

  def os_code = Primitive::Gzip.open(@__header).os_code

  def orig_name = Primitive::Gzip.open(@__header).name&.dup

  def comment = Primitive::Gzip.open(@__header).comment&.dup

  def sync = Primitive::Gzip.open(@__header) && @__sync == true

  def sync=(flag)
    @__sync = flag ? true : false
  end

  def external_encoding = Primitive::Gzip.open(@__header) && @__encoding

  def closed? = @__header.nil?

  def close
    io = finish
    io.close if io.respond_to?(:close)
    io
  end
end

module Primitive::Gzip
  def self.open(header) = header || raise(Zlib::GzipFile::Error, "closed gzip stream")

  # The encoding of the file, and the one that the program wants if that differs.
  def self.encodings(options)
    external, internal = String === options[:encoding] ? options[:encoding].split(":", 2) : [options[:encoding]]
    external = options[:external_encoding] || external || Encoding.default_external
    internal = options[:internal_encoding] || internal
    [Encoding.find(external), internal && Encoding.find(internal)]
  end
end

module Primitive::Gzip
  # Gives a gzip file the `path` of its IO, if that has one.
  def self.adopt_path(file, io)
    return unless io.respond_to?(:path)
    path = io.path
    file.define_singleton_method(:path) { path }
  end
end
