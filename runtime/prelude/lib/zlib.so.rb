Primitive.define_builtins("zlib")

module Zlib
  VERSION = "3.2.3"
  ZLIB_VERSION = Primitive::Compression.version.freeze

  BINARY, TEXT, UNKNOWN = 0, 1, 2
  ASCII = TEXT
  DEFAULT_COMPRESSION, NO_COMPRESSION, BEST_SPEED, BEST_COMPRESSION = -1, 0, 1, 9
  DEFAULT_STRATEGY, FILTERED, HUFFMAN_ONLY, RLE, FIXED = 0, 1, 2, 3, 4
  MAX_WBITS, DEF_MEM_LEVEL, MAX_MEM_LEVEL = 15, 8, 9
  NO_FLUSH, SYNC_FLUSH, FULL_FLUSH, FINISH = 0, 2, 3, 4

  OS_MSDOS, OS_AMIGA, OS_VMS, OS_UNIX, OS_VMCMS, OS_ATARI, OS_OS2, OS_MACOS = 0, 1, 2, 3, 4, 5, 6, 7
  OS_ZSYSTEM, OS_CPM, OS_TOPS20, OS_WIN32, OS_QDOS, OS_RISCOS, OS_UNKNOWN = 8, 9, 10, 11, 12, 13, 255
  OS_CODE = OS_UNIX

  class Error < StandardError; end
  class StreamEnd < Error; end
  class NeedDict < Error; end
  class DataError < Error; end
  class StreamError < Error; end
  class MemError < Error; end
  class BufError < Error; end
  class VersionError < Error; end
  class InProgressError < Error; end

  module_function

  def zlib_version = ZLIB_VERSION.dup

  def crc32(data = nil, start = nil) = Primitive::Compression.sum(true, data, start)

  def adler32(data = nil, start = nil) = Primitive::Compression.sum(false, data, start)

  def crc32_combine(first, second, second_length) = Primitive::Compression.combine(true, first, second, second_length)

  def adler32_combine(first, second, second_length)
    Primitive::Compression.combine(false, first, second, second_length)
  end

  def crc_table = Array.new(256) { |byte| Zlib.crc32(byte.chr, 0xffffffff) ^ 0xffffffff }

  def self.deflate(data, level = nil, &) = Deflate.deflate(data, level, &)

  def self.inflate(data, &) = Inflate.inflate(data, &)

  def self.gzip(data, level: nil, strategy: nil)
    data = Primitive.to_str(data)
    body = Deflate.new(level, -MAX_WBITS, nil, strategy).deflate(data, FINISH)
    Primitive::Gzip::Header.new(Time.now.to_i, level, OS_CODE).encode << body << [crc32(data), data.bytesize].pack("VV")
  end

  def self.gunzip(data)
    source = Primitive::Gzip::Source.new(nil, Primitive.to_str(data).b)
    Primitive::Gzip::Header.read(source)
    text = source.inflate_all
    raise GzipFile::Error, "unexpected end of file" if !source.unread.empty? && source.unread.bytesize < 8
    source.check_footer
    text
  end
end

module Primitive::Compression
  def self.sum(is_crc, data, start)
    unless nil == start
      start = Primitive.to_int(start)
      raise RangeError, "bignum too big to convert into 'unsigned long'" if start < -2**63 || start >= 2**64
    end
    initial = is_crc ? 0 : 1
    return initial if nil == data
    sum = (start || initial) & 0xffffffff
    return checksum(is_crc, sum, data) unless IO === data
    while (piece = dispatch(data).read(8192)) do sum = checksum(is_crc, sum, piece) end
    sum
  end
end

require "zlib/engine"
require "zlib/streams"
require "zlib/gzip_format"
require "zlib/gzip_file"
require "zlib/gzip_reader"
require "zlib/gzip_writer"
