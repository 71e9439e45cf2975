# defines: IO::Buffer
# not yet closed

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
  DEFAULT_SIZE = 65_536
  EXTERNAL, INTERNAL, MAPPED, SHARED, LOCKED, PRIVATE, READONLY = 1, 2, 4, 8, 32, 64, 128
  LITTLE_ENDIAN, BIG_ENDIAN, NETWORK_ENDIAN = 4, 8, 8
  HOST_ENDIAN = [1].pack("S").getbyte(0) == 1 ? LITTLE_ENDIAN : BIG_ENDIAN

  FILE = 16
  FORMATS = {
    U8: ["C", 1], S8: ["c", 1], u16: ["S<", 2], U16: ["S>", 2], s16: ["s<", 2], S16: ["s>", 2], u32: ["L<", 4],
    U32: ["L>", 4], s32: ["l<", 4], S32: ["l>", 4], u64: ["Q<", 8], U64: ["Q>", 8], s64: ["q<", 8], S64: ["q>", 8],
    f32: ["e", 4], F32: ["g", 4], f64: ["E", 8], F64: ["G", 8],
  }.freeze
  private_constant :FILE, :FORMATS

  class << self
    def for(text)
      text = Primitive.to_str(text)
      return allocate.__send__(:attach, text.dup.freeze, text.bytesize, EXTERNAL | READONLY) unless block_given?
      begin
        yield buffer = allocate.__send__(:attach, text, text.bytesize, EXTERNAL | (text.frozen? ? READONLY : 0))
      ensure
        buffer.__send__(:attach, nil, 0, 0)
      end
    end

    def string(size, &block)
      raise TypeError, "not an integer" unless Integer === size
      raise ArgumentError, "negative string size (or size too big)" if Primitive.to_long(size) < 0
      raise LocalJumpError, "no block given" unless block
      ("\0".b * size).tap { |text| self.for(text, &block) }
    end

    def map(file, size = nil, offset = 0, flags = 0)
      raise ArgumentError, "Invalid negative or zero file size!" if (available = file.size) <= 0
      raise ArgumentError, "Size can't be zero!" if size && Primitive::Buffers.buffer_count(size, "Size") == 0
      raise ArgumentError, "Size can't be larger than file size!" if size && size > available
      raise ArgumentError, "Offset can't be negative!" if (offset = Primitive.to_long(offset)) < 0
      raise ArgumentError, "Offset too large!" if (size || 1) > available - offset
      size ||= available - offset
      mapping = Primitive::Sys.mmap(file.fileno, size, offset, flags & READONLY == 0, flags & PRIVATE == 0)
      flags = MAPPED | FILE | flags & READONLY | (flags & PRIVATE == 0 ? EXTERNAL | SHARED : PRIVATE)
      allocate.__send__(:attach, Primitive::Errnos.check(mapping, "io_buffer_map_file:mmap"), size, flags)
    end

    def size_of(type)
      return type.sum { |each| size_of(each) } if Array === type
      FORMATS.fetch(type) { raise ArgumentError, "Invalid type name!" }[1]
    end
  end

  def initialize(size = DEFAULT_SIZE, flags = (no_flags = true; 0))
    size, flags = Primitive::Buffers.buffer_count(size, "Size"), Primitive::Buffers.buffer_count(flags, "Flags")
    flags = size < PAGE_SIZE ? INTERNAL : MAPPED if no_flags
    return attach(nil, 0, 0) if size == 0
    raise AllocationError, "Could not allocate buffer!" if flags & (INTERNAL | MAPPED) == 0
    attach("\0".b * size, size, flags)
  end

  def initialize_copy(source)
    attach(source.null? ? nil : source.get_string, source.size, source.size < PAGE_SIZE ? INTERNAL : MAPPED)
  end

  def size = @__size || 0
  def empty? = size == 0
  def null? = @__memory.nil?
  def valid? = @__owner.nil? || @__owner.holds?(@__memory, @__offset + @__size)

  %i[EXTERNAL INTERNAL MAPPED SHARED LOCKED PRIVATE READONLY].each do |name|
    flag = const_get(name)
    define_method("#{name.downcase}?") { @__flags.to_i & flag != 0 }
  end

  def locked
    raise LockedError, "Buffer already locked!" if locked?
    begin
      @__flags |= LOCKED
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
    new_size = Primitive::Buffers.buffer_count(new_size, "Size")
    raise LockedError, "Cannot resize locked buffer!" if locked?
    return tap { initialize(new_size) } if null?
    raise AccessError, "Cannot resize external buffer!" if external?
    Primitive::Errnos.fail_with(Errno::EINVAL::Errno, "rb_io_buffer_resize:mremap") if new_size == 0 && mapped?
    return free if new_size == 0
    kept = get_string(0, [size, new_size].min).ljust(new_size, "\0")
    if String === @__memory && !@__owner
      attach(@__memory.replace(kept), new_size, @__flags)
    else
      attach(kept, new_size, @__flags)
    end
  end

  def slice(offset = nil, length = nil)
    offset, length = span(offset, length)
    owner = @__owner || (self unless external? && String === @__memory)
    self.class.allocate.attach(@__memory, length, @__flags & READONLY, @__offset + offset, owner)
  end

  def get_string(offset = nil, length = nil, encoding = Encoding::BINARY)
    offset, length = span(offset, length)
    raise InvalidatedError, "Buffer has been invalidated!" unless valid?
    return "".dup.force_encoding(encoding) if null?
    at = @__offset + offset
    text = String === @__memory ? @__memory.byteslice(at, length) : Primitive::Buffers.mapping_read(@__memory, at, length)
    (text || +"").force_encoding(encoding)
  end

  def set_string(text, offset = 0, length = nil, source_offset = 0)
    text = Primitive.to_str(text)
    raise AccessError, "Buffer is not writable!" if readonly? || frozen?
    raise InvalidatedError, "Buffer is invalid!" unless valid?
    if Primitive::Buffers.buffer_count(source_offset, "Offset") > text.bytesize
      raise ArgumentError, "The given source offset is bigger than the buffer size!"
    end
    offset, length = span(offset, length || text.bytesize - source_offset)
    if source_offset + length > text.bytesize
      raise ArgumentError, "Specified source offset+length is bigger than the buffer size!"
    end
    Primitive::Buffers.memory_write(@__memory, @__offset + offset, text.byteslice(source_offset, length)) unless null?
    length
  end

  def copy(source, *placement) = set_string(other_buffer(source).get_string, *placement)

  def clear(byte = 0, offset = nil, length = nil)
    offset, length = span(offset, length)
    set_string((byte & 0xff).chr * length, offset)
    self
  end

  def get_value(type, offset) = get_string(offset, width(type, offset)).unpack1(FORMATS[type][0])

  def set_value(type, offset, value)
    width(type, offset) && offset + set_string([value].pack(FORMATS[type][0]), offset)
  end

  def get_values(types, offset) = types.map { |type| get_value(type, offset).tap { offset += FORMATS[type][1] } }

  def set_values(types, offset, values)
    raise ArgumentError, "Argument buffer_types and values should have equal length!" unless types.size == values.size
    types.zip(values).inject(offset) { |at, (type, value)| set_value(type, at, value) }
  end

  def each(type, offset = 0, count = nil)
    return to_enum(:each, type, offset, count) unless block_given?
    step = IO::Buffer.size_of(type)
    (count || (size - offset) / step).times do |index|
      yield offset + index * step, get_value(type, offset + index * step)
    end
    self
  end

  def values(type, offset = 0, count = nil) = each(type, offset, count).map { |_, value| value }

  def each_byte(offset = 0, count = nil)
    block_given? ? each(:U8, offset, count) { |_, byte| yield byte } : to_enum(:each_byte, offset, count)
  end

  def <=>(other) = (size <=> other_buffer(other).size).nonzero? || get_string <=> other.get_string

  { :& => :and!, :| => :or!, :^ => :xor! }.each do |operator, in_place|
    define_method(operator) { |mask| dup.__send__(in_place, mask) }
    define_method(in_place) do |mask|
      pattern = other_buffer(mask).get_string.bytes
      raise MaskError, "Zero-length mask given!" if pattern.empty?
      raise MaskError, "Mask overlaps source buffer!" if mask.overlaps?(@__memory, @__offset, size)
      masked = get_string.bytes.map.with_index { |byte, at| byte.__send__(operator, pattern[at % pattern.size]) }
      set_string(masked.pack("C*"))
      self
    end
  end

  def ~ = dup.not!

  def not! = set_string(get_string.bytes.map(&:~).pack("C*")) && self

  def read(io, length = nil, offset = nil) = fill(length, offset) { |room, _| io.sysread(room) }

  def pread(io, from, length = nil, offset = nil) = fill(length, offset) { |room, done| io.pread(room, from + done) }

  def write(io, length = nil, offset = nil) = io.flush.syswrite(get_string(offset, length))

  def pwrite(io, from, length = nil, offset = nil) = io.pwrite(get_string(offset, length), from)

  def hexdump(offset = 0, length = nil, width = 16)
    raise ArgumentError, "Width must be at least 1!" if Primitive::Buffers.buffer_count(width, "Width") < 1
    return if null? || !valid?
    get_string.byteslice(offset, length || size).to_s.bytes.each_slice(width).with_index.map do |bytes, row|
      shown = bytes.map { |byte| byte.between?(32, 126) ? byte.chr : "." }.join
      digits = bytes.map { |byte| format("%02x ", byte) }.join.ljust(3 * width)
      format("0x%08x  %s%s", offset + row * width, digits, shown)
    end.join("\n")
  end

  def to_s
    states = {
      NULL: null?, EXTERNAL: external?, INTERNAL: internal?, MAPPED: mapped?, FILE: @__flags.to_i & FILE != 0,
      SHARED: shared?, LOCKED: locked?, PRIVATE: private?, READONLY: readonly?,
      SLICE: @__owner || external? && String === @__memory, INVALID: !valid?,
    }
    shown = states.filter_map { |name, on| " #{name}" if on }.join
    format("#<%s 0x%016x+%d%s>", self.class, null? ? 0 : @__memory.object_id + @__offset, size, shown)
  end

  def inspect
    omitted = "(and #{size - 512} more bytes not printed)" if size > 512 && valid?
    [to_s, hexdump(0, 512), omitted].compact.join("\n")
  end

  protected

  def attach(memory, size, flags, offset = 0, owner = nil)
    @__memory, @__size, @__flags, @__offset, @__owner = memory, size, flags, offset, owner
    self
  end

  def holds?(memory, limit) = Primitive.same?(@__memory, memory) && limit <= size

  def overlaps?(memory, offset, length)
    Primitive.same?(@__memory, memory) && @__offset < offset + length && offset < @__offset + size
  end

  private

  def other_buffer(object)
    if IO::Buffer === object
      object
    else
      raise(TypeError, "wrong argument type #{Primitive.type_name(object)} (expected IO::Buffer)")
    end
  end

  def span(offset, length)
    offset = Primitive::Buffers.buffer_count(offset || 0, "Offset")
    raise ArgumentError, "The given offset is bigger than the buffer size!" if length.nil? && offset > size
    length = Primitive::Buffers.buffer_count(length || size - offset, "Length")
    if offset + length > size
      raise(ArgumentError, "Specified offset+length is bigger than the buffer size!")
    else
      [offset, length]
    end
  end

  def width(type, offset)
    width = IO::Buffer.size_of(type)
    return width if Primitive::Buffers.buffer_count(offset, "Offset") + width <= size
    raise ArgumentError, "Type extends beyond end of buffer (offset=#{offset} > size=#{size})!"
  end

  # Reads at least `length` bytes, unless the input ends.
  def fill(length, offset)
    offset, length = span(offset, length)
    done = 0
    begin
      done += set_string(yield(size - offset - done, done), offset + done)
    end while done < length
    done
  rescue EOFError
    done
  end
end

module Primitive::Buffers
  def self.buffer_count(count, name)
    raise TypeError, "not an Integer" unless Integer === count
    count < 0 ? raise(ArgumentError, "#{name} can't be negative!") : count
  end
end
