# defines: IO::Buffer

# A buffer is a window (@__offset, @__size) on memory, which is a String or a mapping. A slice also has an @__owner,
# and is valid while its owner still has that memory.
class IO::Buffer
  include Comparable

  class LockedError < RuntimeError; end
  class AllocationError < RuntimeError; end
  class AccessError < RuntimeError; end
  class InvalidatedError < RuntimeError; end
  class MaskError < ArgumentError; end

  PAGE_SIZE = Primitive::Sys.sysconf(Primitive::Processes.configuration_names.assoc("SC_PAGESIZE")[1])[0]
  DEFAULT_SIZE = [65_536, PAGE_SIZE].max
  EXTERNAL, INTERNAL, MAPPED, SHARED, LOCKED, PRIVATE, READONLY = 1, 2, 4, 8, 32, 64, 128
  LITTLE_ENDIAN, BIG_ENDIAN, NETWORK_ENDIAN = 4, 8, 8
  HOST_ENDIAN = [1].pack("S").getbyte(0) == 1 ? LITTLE_ENDIAN : BIG_ENDIAN

  def self.for(text)
    text = Primitive.to_str(text)
    return allocate.attach(text.dup.freeze, text.bytesize, EXTERNAL | READONLY) unless block_given?
    buffer = allocate.attach(text, text.bytesize, EXTERNAL | (text.frozen? ? READONLY : 0))
    Primitive::Buffers.lock(text, true) unless (is_frozen = text.frozen?)
    begin
      yield buffer
    ensure
      buffer.attach(nil, 0, 0)
      Primitive::Buffers.lock(text, false) unless is_frozen
    end
  end

  def self.string(size, &block)
    raise TypeError, "not an integer" unless Integer === size
    raise ArgumentError, "negative string size (or size too big)" if Primitive.to_long(size) < 0
    raise LocalJumpError, "no block given" unless block
    ("\0".b * size).tap { |text| self.for(text, &block) }
  end

  def self.map(file, size = nil, offset = 0, flags = 0)
    file, offset = Primitive::Streams.to_io(file), Primitive.to_long(offset)
    raise ArgumentError, "Invalid negative or zero file size!" if (available = file.flush.stat.size) <= 0
    raise ArgumentError, "Size can't be zero!" if size && Primitive::Buffers.count(size, "Size") == 0
    raise ArgumentError, "Size can't be larger than file size!" if size && size > available
    raise ArgumentError, "Offset can't be negative!" if offset < 0
    raise ArgumentError, "Offset too large!" if (size || 1) > available - offset
    size, flags = size || available - offset, Primitive::Buffers.count(flags, "Flags")
    mapping = Primitive::Buffers.map(file.fileno, size, offset, flags & READONLY == 0, flags & PRIVATE == 0)
    flags = MAPPED | FILE | flags & READONLY | (flags & PRIVATE == 0 ? EXTERNAL | SHARED : PRIVATE)
    allocate.attach(Primitive::Errnos.check(mapping, "io_buffer_map_file:mmap"), size, flags)
  end

  def self.size_of(type) = Array === type ? type.sum { |each| size_of(each) } : Primitive::Buffers.format_of(type)[1]

  def initialize(size = DEFAULT_SIZE, flags = (no_flags = true; 0))
    size = Primitive::Buffers.count(size, "Size")
    reserve(size, no_flags ? usual_flags(size) : Primitive::Buffers.count(flags, "Flags"))
  end

  def initialize_copy(source) = copy_from(other_buffer(source))

  def size = @__size || 0
  def empty? = size == 0
  def null? = @__memory.nil?
  def valid? = @__owner.nil? || @__owner.holds?(@__memory, @__offset + @__size)
  def external? = has?(EXTERNAL)
  def internal? = has?(INTERNAL)
  def mapped? = has?(MAPPED)
  def shared? = has?(SHARED)
  def locked? = has?(LOCKED)
  def private? = has?(PRIVATE)
  def readonly? = has?(READONLY)

  def locked
    raise LockedError, "Buffer already locked!" if locked?
    @__flags = @__flags.to_i | LOCKED
    begin
      yield self
    ensure
      @__flags &= ~LOCKED
    end
  end

  def free = locked? ? raise(LockedError, "Buffer is locked!") : attach(nil, 0, 0)

  def transfer
    raise LockedError, "Cannot transfer ownership of locked buffer!" if locked?
    self.class.allocate.attach(@__memory, size, @__flags, @__offset, @__owner).tap { free }
  end

  def resize(new_size)
    new_size = Primitive::Buffers.count(new_size, "Size")
    raise LockedError, "Cannot resize locked buffer!" if locked?
    return reserve(new_size, usual_flags(new_size)) if null?
    raise AccessError, "Cannot resize external buffer!" if external?
    Primitive::Errnos.fail_with(Errno::EINVAL::Errno, "rb_io_buffer_resize:mremap") if new_size == 0 && mapped?
    return free if new_size == 0
    kept = get_string(0, [size, new_size].min)
    return attach(@__memory.replace(kept.ljust(new_size, "\0")), new_size, @__flags) if internal?
    reserve(new_size, mapped? ? @__flags : @__flags | usual_flags(new_size))
    Primitive::Buffers.write(@__memory, 0, kept)
    self
  end

  def slice(offset = nil, length = nil)
    offset, length = span(offset, length)
    owner = @__owner || (self unless of_string?)
    self.class.allocate.attach(@__memory, length, @__flags.to_i & READONLY, @__offset.to_i + offset, owner)
  end

  def get_string(offset = nil, length = nil, encoding = Encoding::BINARY)
    offset, length = span(offset, length)
    raise InvalidatedError, "Buffer has been invalidated!" unless valid?
    (null? ? +"" : Primitive::Buffers.read(@__memory, @__offset + offset, length)).force_encoding(encoding)
  end

  def set_string(text, offset = nil, length = nil, source_offset = nil)
    text = Primitive.to_str(text)
    store(text.bytesize, offset, length, source_offset) { |from, count| text.byteslice(from, count) }
  end

  def copy(source, offset = nil, length = nil, source_offset = nil)
    store(other_buffer(source).size, offset, length, source_offset) { |from, count| source.get_string(from, count) }
  end

  def clear(byte = 0, offset = nil, length = nil)
    combine(*span(offset, length), :replace, [Primitive::Sys.to_c_int(byte)].pack("C"))
  end

  def get_value(type, offset) = Primitive::Buffers.decode(type, get_string(offset, width(type, offset)))

  def set_value(type, offset, value)
    check_writable
    width(type, offset) && offset + set_string(Primitive::Buffers.encode(type, value), offset)
  end

  def get_values(types, offset)
    raise ArgumentError, "Argument buffer_types should be an array!" unless Array === types
    types.map { |type| get_value(type, offset).tap { offset += IO::Buffer.size_of(type) } }
  end

  def set_values(types, offset, values)
    raise ArgumentError, "Argument buffer_types should be an array!" unless Array === types
    raise ArgumentError, "Argument values should be an array!" unless Array === values
    raise ArgumentError, "Argument buffer_types and values should have the same length!" if types.size != values.size
    types.each_with_index { |type, index| offset = set_value(type, offset, values[index]) }
    offset
  end

  def each(type = :U8, offset = 0, count = nil)
    return to_enum(:each, type, offset, count) unless block_given?
    step, offset = IO::Buffer.size_of(type), Primitive::Buffers.count(offset, "Offset")
    (count ? Primitive::Buffers.count(count, "Count") : (size - offset) / step).times do |index|
      yield offset + index * step, get_value(type, offset + index * step)
    end
    self
  end

  def values(type, offset = 0, count = nil) = [].tap { |all| each(type, offset, count) { |_, value| all << value } }

  def each_byte(offset = 0, count = nil)
    block_given? ? each(:U8, offset, count) { |_, byte| yield byte } : to_enum(:each_byte, offset, count)
  end

  def <=>(other) = (size <=> other_buffer(other).size).nonzero? || get_string <=> other.get_string

  def &(mask) = writable_copy.and!(mask)
  def |(mask) = writable_copy.or!(mask)
  def ^(mask) = writable_copy.xor!(mask)
  def ~ = writable_copy.not!
  def and!(mask) = combine(0, size, :&, pattern_of(mask))
  def or!(mask) = combine(0, size, :|, pattern_of(mask))
  def xor!(mask) = combine(0, size, :^, pattern_of(mask))
  def not! = combine(0, size, :^, "\xff")

  def read(io, length = nil, offset = nil) = fill(Primitive::Streams.to_io(io), nil, *span(offset, length))

  def pread(io, from, length = nil, offset = nil)
    fill(Primitive::Streams.to_io(io), Primitive.to_long(from), *span(offset, length))
  end

  def write(io, length = nil, offset = nil) = drain(Primitive::Streams.to_io(io), nil, *span(offset, length))

  def pwrite(io, from, length = nil, offset = nil)
    drain(Primitive::Streams.to_io(io), Primitive.to_long(from), *span(offset, length))
  end

  def hexdump(offset = nil, length = nil, width = 16)
    offset, length = span(offset, length)
    raise ArgumentError, "Width must be at least 1!" if Primitive::Buffers.count(width, "Width") < 1
    return if null? || !valid?
    get_string(offset, length).bytes.each_slice(width).with_index.map do |bytes, row|
      shown = bytes.map { |byte| byte.between?(32, 126) ? byte.chr : "." }.join
      digits = bytes.map { |byte| format("%02x ", byte) }.join.ljust(3 * width)
      format("0x%08x  %s%s", offset + row * width, digits, shown)
    end.join("\n")
  end

  def to_s
    states = {
      NULL: null?, EXTERNAL: external?, INTERNAL: internal?, MAPPED: mapped?, FILE: has?(FILE), SHARED: shared?,
      LOCKED: locked?, PRIVATE: private?, READONLY: readonly?, SLICE: @__owner || of_string?, INVALID: !valid?,
    }
    shown = states.filter_map { |name, on| " #{name}" if on }.join
    format("#<%s 0x%016x+%d%s>", self.class, null? ? 0 : @__memory.object_id + @__offset, size, shown)
  end

  def inspect
    omitted = "(and #{size - MOST_SHOWN} more bytes not printed)" if size > MOST_SHOWN && valid?
    [to_s, hexdump(0, [size, MOST_SHOWN].min), omitted].compact.join("\n")
  end

  internal

  FILE = 16
  MOST_SHOWN = 256

  def attach(memory, size, flags, offset = 0, owner = nil)
    @__memory, @__size, @__flags, @__offset, @__owner = memory, size, flags, offset, owner
    self
  end

  def reserve(size, flags)
    return attach(nil, 0, 0) if size == 0
    return attach("\0".b * size, size, flags) if flags & INTERNAL != 0
    raise AllocationError, "Could not allocate buffer!" if flags & MAPPED == 0
    mapping = Primitive::Buffers.map(-1, size, 0, true, flags & SHARED != 0)
    attach(Primitive::Errnos.check(mapping, "io_buffer_map_memory:mmap"), size, flags)
  end

  def copy_from(source)
    bytes = source.get_string
    reserve(source.size, usual_flags(source.size)).set_string(bytes)
    self
  end

  def usual_flags(size) = size < PAGE_SIZE ? INTERNAL : MAPPED
  def writable_copy = IO::Buffer.allocate.copy_from(self)
  def has?(flag) = @__flags.to_i & flag != 0
  def of_string? = external? && String === @__memory
  def holds?(memory, limit) = Primitive.same?(@__memory, memory) && limit <= size

  def overlaps?(memory, offset, length)
    Primitive.same?(@__memory, memory) && @__offset < offset + length && offset < @__offset + size
  end

  def other_buffer(object)
    return object if IO::Buffer === object
    raise TypeError, "wrong argument type #{Primitive.type_name(object)} (expected IO::Buffer)"
  end

  def check_writable
    raise AccessError, "Buffer is not writable!" if readonly? || frozen? || @__memory&.frozen?
    raise InvalidatedError, "Buffer is invalid!" unless valid?
  end

  # For C: a String or an address, the offset and the size.
  def window(is_writing)
    check_writable if is_writing
    raise InvalidatedError, "Buffer has been invalidated!" unless valid?
    [null? ? 0 : String === @__memory ? @__memory : Primitive::Buffers.address(@__memory), @__offset.to_i, size]
  end

  def span(offset, length)
    offset = Primitive::Buffers.count(offset || 0, "Offset")
    raise ArgumentError, "The given offset is bigger than the buffer size!" if length.nil? && offset > size
    length = Primitive::Buffers.count(length || size - offset, "Length")
    raise ArgumentError, "Specified offset+length is bigger than the buffer size!" if offset + length > size
    [offset, length]
  end

  def width(type, offset)
    width = Primitive::Buffers.format_of(type)[1]
    return width if Primitive::Buffers.count(offset, "Offset") + width <= size
    raise ArgumentError, "Type extends beyond end of buffer! (offset=#{offset} > size=#{size})"
  end

  # The block gives a copy of a part of the source.
  def store(source_size, offset, length, from)
    check_writable
    from = Primitive::Buffers.count(from || 0, "Offset")
    raise ArgumentError, "The given source offset is bigger than the source itself!" if from > source_size
    offset, length = span(offset, length || source_size - from)
    if from + length > source_size
      raise ArgumentError, "The computed source range exceeds the size of the source buffer!"
    end
    Primitive::Buffers.write(@__memory, @__offset + offset, yield(from, length)) unless null?
    length
  end

  def pattern_of(mask)
    raise MaskError, "Zero-length mask given!" if other_buffer(mask).empty?
    raise MaskError, "Mask overlaps source buffer!" if mask.overlaps?(@__memory, @__offset, size)
    mask.get_string
  end

  def combine(offset, length, operator, pattern)
    check_writable
    Primitive::Buffers.combine(@__memory, @__offset + offset, length, operator, pattern) unless null?
    self
  end

  # Reads at least `length` bytes, unless the input ends. Gives the count, or the negated errno.
  def fill(io, from, offset, length)
    if (scheduler = Primitive::Fibers.scheduler_with(from ? :io_pread : :io_read))
      return from ? scheduler.io_pread(io, self, from, length, offset) : scheduler.io_read(io, self, length, offset)
    end
    check_writable
    repeat_until(length) do |done|
      bytes = Primitive::Streams.read_directly(io, size - offset - done, from && from + done)
      String === bytes ? set_string(bytes, offset + done) : bytes
    end
  end

  # Writes at least `length` bytes. Gives the count, or the negated errno.
  def drain(io, from, offset, length)
    io = Primitive::Streams.writer(io)
    if (scheduler = Primitive::Fibers.scheduler_with(from ? :io_pwrite : :io_write))
      return from ? scheduler.io_pwrite(io, self, from, length, offset) : scheduler.io_write(io, self, length, offset)
    end
    repeat_until(length) do |done|
      Primitive::Streams.write_directly(io, get_string(offset + done), from && from + done)
    end
  end

  def repeat_until(length)
    done = 0
    begin
      count = yield done
      return count if count < 0
      done += count
    end while count > 0 && done < length
    done
  end
end

module Primitive::Buffers
  # The directive for `pack`, and the size. A capital letter is for big-endian.
  FORMATS = {
    U8: ["C", 1], S8: ["c", 1], u16: ["S<", 2], U16: ["S>", 2], s16: ["s<", 2], S16: ["s>", 2], u32: ["L<", 4],
    U32: ["L>", 4], s32: ["l<", 4], S32: ["l>", 4], u64: ["Q<", 8], U64: ["Q>", 8], s64: ["q<", 8], S64: ["q>", 8],
    u128: ["Q<Q<", 16], U128: ["Q>Q>", 16], s128: ["Q<q<", 16], S128: ["q>Q>", 16],
    f32: ["e", 4], F32: ["g", 4], f64: ["E", 8], F64: ["G", 8],
  }.freeze

  def self.format_of(type) = FORMATS[type] || raise(ArgumentError, "Invalid type name!")

  def self.decode(type, bytes)
    directive, size = format_of(type)
    return bytes.unpack1(directive) if size < 16
    high, low = directive.end_with?("<") ? bytes.unpack(directive).reverse : bytes.unpack(directive)
    high << 64 | low
  end

  def self.encode(type, value)
    directive, size = format_of(type)
    return [value].pack(directive) if type.start_with?("f", "F")
    value, is_signed = Primitive.to_int(value), type.start_with?("s", "S")
    check_range(value, [size * 8, 32].max, is_signed)
    return [value].pack(directive) if size < 16
    (directive.end_with?("<") ? [value, value >> 64] : [value >> 64, value]).pack(directive)
  end

  # As in C, a negative number will do for an unsigned one, and narrower types are cut down from an `int`.
  def self.check_range(value, bits, is_signed)
    if value < 0 && bits == 128 && !is_signed
      raise RangeError, "negative integer cannot be converted to unsigned 128-bit integer"
    end
    return if value.bit_length < bits || (value.bit_length == bits && value > 0 && !is_signed)
    name = "#{"unsigned " unless is_signed}#{{ 32 => "int", 64 => "long long", 128 => "__int128" }[bits]}"
    raise RangeError, "integer #{value} too #{value < 0 ? "small" : "big"} to convert to '#{name}'"
  end

  def self.count(count, name)
    raise TypeError, "not an Integer" unless Integer === count
    count < 0 ? raise(ArgumentError, "#{name} can't be negative!") : count
  end
end
