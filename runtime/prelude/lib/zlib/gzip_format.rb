# The framing of a gzip member (RFC 1952).
class Primitive::Gzip::Header
  MAGIC = "\x1f\x8b".b.freeze
  DEFLATE = 8
  HAS_CHECKSUM, HAS_EXTRA, HAS_NAME, HAS_COMMENT, ENCRYPTED = 2, 4, 8, 16, 32
  SPEED_FLAGS = { Zlib::BEST_SPEED => 4, Zlib::BEST_COMPRESSION => 2 }.freeze

  attr_accessor :mtime, :level, :os_code, :name, :comment

  def self.read(source)
    is_gzip = source.has?(10) && source.unread.start_with?(MAGIC)
    source.fail_with(Zlib::GzipFile::Error, "not in gzip format") unless is_gzip
    method, flags, mtime, speed, os_code = source.take(10).unpack("x2CCVCC")
    fail_with "unsupported compression method #{method}" unless method == DEFLATE
    fail_with "multi-part gzip file is not supported" if flags.anybits?(HAS_CHECKSUM)
    fail_with "encrypted gzip file is not supported" if flags.anybits?(ENCRYPTED)
    fail_with format("unknown flags 0x%02x", flags) if flags >= ENCRYPTED * 2
    if flags.anybits?(HAS_EXTRA)
      size = source.take(2)&.unpack1("v")
      fail_with "unexpected end of file" unless size && source.take(size)
    end
    level = SPEED_FLAGS.keys.find { |known| speed.anybits?(SPEED_FLAGS[known]) }
    header = new(mtime, level || Zlib::DEFAULT_COMPRESSION, os_code)
    header.name = source.take_terminated || fail_with("unexpected end of file") if flags.anybits?(HAS_NAME)
    header.comment = source.take_terminated || fail_with("unexpected end of file") if flags.anybits?(HAS_COMMENT)
    header
  end

  def self.fail_with(message) = raise(Zlib::GzipFile::Error, message)

  def initialize(mtime, level, os_code)
    @mtime, @level, @os_code = mtime, level, os_code
  end

  def encode
    flags = (@name ? HAS_NAME : 0) | (@comment ? HAS_COMMENT : 0)
    fixed = [MAGIC, DEFLATE, flags, @mtime, SPEED_FLAGS.fetch(@level, 0), @os_code].pack("a2CCVCC")
    [@name, @comment].compact.each { |text| fixed << text.b << 0 }
    fixed
  end
end

# The compressed bytes of a member, read from an IO as they are needed.
class Primitive::Gzip::Source
  READ_SIZE = 2048

  attr_reader :engine, :crc, :bytes_read, :unread

  def initialize(io, unread = "".b)
    @io, @unread = io, unread
    @engine = Primitive::Compression::Engine.new(false, -Zlib::MAX_WBITS)
    @crc = @size = @bytes_read = 0
  end

  def has?(count)
    read_more or return false while @unread.bytesize < count
    true
  end

  def take(count) = (@unread.slice!(0, count) if has?(count))

  # The error keeps what has been read and not used.
  def fail_with(kind, message)
    error = kind.new(message)
    error.instance_variable_set(:@input, unused) if unused
    raise error
  end

  def take_terminated
    read_more or return until (length = @unread.index("\0"))
    take(length + 1).chop
  end

  def finished? = @engine.finished?

  # The next output, which may be empty.
  def inflate
    raise Zlib::GzipFile::Error, "unexpected end of file" if @unread.empty? && !read_more
    @engine.run(@unread, Zlib::SYNC_FLUSH)
    @unread = @engine.take_input
    output = @engine.take_output
    @crc = Zlib.crc32(output, @crc)
    @size += output.bytesize
    output
  end

  def inflate_all
    output = "".b
    output << inflate until finished?
    output
  end

  def check_footer
    return if @checked
    @checked = true
    crc, size = (take(8) || fail_with(Zlib::GzipFile::NoFooter, "footer is not found")).unpack("VV")
    raise Zlib::GzipFile::CRCError, "invalid compressed data -- crc error" unless crc == @crc
    raise Zlib::GzipFile::LengthError, "invalid compressed data -- length error" unless size == @size & 0xffffffff
  end

  def unused = (@unread.dup unless @unread.empty?)

  private

  def read_more
    return unless @io
    data = @io.__send__(Primitive.responds_to?(@io, :readpartial) ? :readpartial : :read, READ_SIZE)
    return if data.nil? || (data = Primitive.to_str(data)).empty?
    @bytes_read += data.bytesize
    @unread << data.b
  rescue EOFError
    nil
  end
end
