# What reading and writing a gzip file share. @__header is nil once the file is closed.
class Zlib::GzipFile
  class Error < Zlib::Error
    attr_reader :input

    def inspect = @input ? "#{super.chop}, input=#{dispatch(@input).inspect}>" : super
  end

  class NoFooter < Error; end
  class CRCError < Error; end
  class LengthError < Error; end

  def self.wrap(*args, **options)
    file = dispatch(self).new(*args, **options)
    return file unless block_given?
    begin
      yield file
    ensure
      file.close unless file.closed?
    end
  end

  def to_io = header && @__io

  def mtime = Time.at(header.mtime || 0)

  def level = header.level

  def os_code = header.os_code

  def orig_name = header.name&.dup

  def comment = header.comment&.dup

  def sync = header && @__sync == true

  def sync=(flag)
    @__sync = flag ? true : false
  end

  def closed? = @__header.nil?

  def close
    return @__io if closed?
    io = finish
    dispatch(io).close if Primitive.responds_to?(io, :close)
    io
  end

  internal

  def header = @__header || raise(Error, "closed gzip stream")
end

module Primitive::Gzip
  # The encoding of the file, and the one that the program wants if that differs.
  def self.encodings(options)
    external, internal = String === options[:encoding] ? options[:encoding].split(":", 2) : [options[:encoding]]
    external = options[:external_encoding] || external || Encoding.default_external
    internal = options[:internal_encoding] || internal
    [Encoding.find(external), internal && Encoding.find(internal)]
  end

  # Gives a gzip file the `path` of its IO, if that has one.
  def self.before_null(text) = Primitive.to_str(text).then { it.byteslice(0, it.b.index("\0") || it.bytesize) }

  def self.adopt_path(file, io)
    return unless Primitive.responds_to?(io, :path)
    path = dispatch(io).path
    file.define_singleton_method(:path) { path }
  end
end
