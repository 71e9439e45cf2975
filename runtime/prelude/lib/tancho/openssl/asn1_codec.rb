# The basic encoding rules of ASN.1. OpenSSL converts the numbers, identifiers and times.

module Primitive::Crypto::Asn1
  Lib = Primitive::Crypto
  TAG_CLASSES = %i[UNIVERSAL APPLICATION CONTEXT_SPECIFIC PRIVATE].freeze
  # The class for each universal tag, and the reverse.
  CLASSES = []
  TAGS = {}.compare_by_identity
  CONSTRUCTED = 0x20
  INDEFINITE = 0x80
  LONG_TAG = 0x1f

  def self.refuse(message) = raise(OpenSSL::ASN1::ASN1Error, message)

  def self.default_tag(object)
    klass = Primitive.class_of(object)
    klass = klass.superclass until klass.nil? || TAGS.key?(klass)
    TAGS[klass]
  end

  def self.encode_primitive(object) = envelop(object, 0, false, body_of(object, default_tag(object), object.value))

  def self.encode_constructed(object)
    items = Primitive.try_to_ary(object.value) ||
      (dispatch(object.value).to_a if Primitive.responds_to?(object.value, :to_a))
    raise TypeError, "can't convert #{Primitive.type_name(object.value)} into Array" unless Array === items
    if object.indefinite_length && (last = items.index { |item| OpenSSL::ASN1::EndOfContent === item })
      refuse("illegal EOC octets in value") unless last == items.size - 1
      items = items.first(last)
    end
    body = "".b
    items.each { |item| body.append_as_bytes(Lib.to_der(item)) }
    envelop(object, CONSTRUCTED, object.indefinite_length, body)
  end

  def self.envelop(object, form, is_indefinite, body)
    tag_class = TAG_CLASSES.index(object.tag_class || :UNIVERSAL) or refuse("invalid tag class: #{object.tag_class}")
    tag = Primitive::Sys.to_c_int(object.tag || refuse("tag number not specified"))
    return element(tag_class << 6 | form, tag, is_indefinite, body) unless object.tagging_mode == :EXPLICIT
    inner = element(form, default_tag(object) || refuse("explicit tagging of unknown tag"), is_indefinite, body)
    element(tag_class << 6 | CONSTRUCTED, tag, is_indefinite, inner)
  end

  def self.element(bits, tag, is_indefinite, body)
    der = tag < LONG_TAG ? [bits | tag & LONG_TAG].pack("C") : [bits | LONG_TAG, tag].pack("Cw")
    return der.append_as_bytes(INDEFINITE, body, 0, 0) if is_indefinite
    return der.append_as_bytes(body.bytesize, body) if body.bytesize < 0x80
    length = body.bytesize.digits(256).reverse
    der.append_as_bytes(0x80 | length.size, *length, body)
  end

  def self.without_header(der) = der.byteslice((der.getbyte(1) < 0x80 ? 2 : der.getbyte(1) - 0x7e)..)

  def self.body_of(object, tag, value)
    case tag
    when 1 then value.nil? ? raise(TypeError, "Can't convert nil into Boolean") : value ? "\xff" : "\0"
    when 2, 10 then without_header(Lib.call(:i2d_ASN1_INTEGER, Lib.to_asn1_integer(value)))
    when 3 then bit_string(Primitive::Sys.to_c_int(object.unused_bits), value)
    when 5 then value.nil? ? "" : refuse("nil expected")
    when 6 then without_header(Lib.call(:i2d_ASN1_OBJECT, Lib.to_oid(value)))
    when 23 then Lib.octets(Lib.to_asn1_time(value, :ASN1_UTCTIME_set))
    when 24 then Lib.octets(Lib.to_asn1_time(value, :ASN1_GENERALIZEDTIME_set))
    else Primitive.to_str(value)
    end
  end

  def self.bit_string(unused, bytes)
    refuse("unused_bits for a bitstring value must be in the range 0 to 7") unless unused.between?(0, 7)
    bytes = Primitive.to_str(bytes)
    refuse("an empty bitstring has no unused bits") if bytes.empty? && unused > 0
    [unused].pack("C") << without_unused_bits(bytes.b, unused)
  end

  def self.without_unused_bits(bytes, unused)
    bytes.setbyte(-1, bytes.getbyte(-1) >> unused << unused) unless bytes.empty?
    bytes
  end

  class Reader
    Codec = Primitive::Crypto::Asn1

    # `visitor` is told of each header.
    def initialize(der, visitor)
      @der, @visitor, @at = Lib.to_der(der).b, visitor, 0
    end

    def read_only_value
      value = read(@der.bytesize, 0)
      return value if @at == @der.bytesize
      Codec.refuse("Type mismatch. Total bytes read: #{@at} Bytes available: #{@der.bytesize} Offset: #{@at}")
    end

    def read_all = read_up_to(@der.bytesize, 0)

    private

    def read_up_to(limit, depth)
      values = []
      values << read(limit, depth) while @at < limit
      values
    end

    def next_byte(limit)
      Codec.refuse("header too long") if @at >= limit
      @der.getbyte((@at += 1) - 1)
    end

    def read_long_tag(limit)
      tag = 0
      begin
        tag = tag << 7 | (byte = next_byte(limit)) & 0x7f
        Codec.refuse("header too long") if tag > 0x7fff_ffff
      end while byte >= 0x80
      tag
    end

    # Nil if it is indefinite.
    def read_length(limit)
      length = next_byte(limit)
      return if length == INDEFINITE
      length = (length & 0x7f).times.inject(0) { |sum, _| sum << 8 | next_byte(limit) } if length > 0x7f
      length > limit - @at ? Codec.refuse("too long") : length
    end

    def read(limit, depth)
      start, first = @at, next_byte(limit)
      tag_class, is_constructed = TAG_CLASSES[first >> 6], first & CONSTRUCTED != 0
      tag = first & LONG_TAG == LONG_TAG ? read_long_tag(limit) : first & LONG_TAG
      length = read_length(limit)
      Codec.refuse("indefinite length for primitive value") unless length || is_constructed
      @visitor&.call([depth, start, @at - start, length || 0, is_constructed, tag_class, tag])
      return constructed(tag, tag_class, length, limit, depth + 1) if is_constructed
      primitive(tag, tag_class, @der.byteslice((@at += length) - length, length))
    end

    def constructed(tag, tag_class, length, limit, depth)
      values = length ? read_up_to(@at + length, depth) : read_to_end_mark(limit, depth)
      object = if tag_class != :UNIVERSAL
        OpenSSL::ASN1::ASN1Data.allocate.assign(values, tag, tag_class)
      else
        (tag == 16 || tag == 17 ? CLASSES[tag] : OpenSSL::ASN1::Constructive).allocate.assign_typed(values, tag)
      end
      object.indefinite_length = !length
      object
    end

    def read_to_end_mark(limit, depth)
      values = []
      while true
        Codec.refuse("EOC missing in indefinite length value") if @at >= limit
        value = read(limit, depth)
        return values if value.tag == 0 && value.tag_class == :UNIVERSAL
        values << value
      end
    end

    def primitive(tag, tag_class, body)
      klass = CLASSES[tag] if tag_class == :UNIVERSAL
      return OpenSSL::ASN1::ASN1Data.allocate.assign(body, tag, tag_class) unless klass
      object = klass.allocate.assign_typed(value_of(tag, body), tag)
      object.unused_bits = body.getbyte(0) if tag == 3
      object
    end

    def value_of(tag, body)
      case tag
      when 0 then body.empty? ? body : Codec.refuse("EOC not properly encoded")
      when 1 then body.bytesize == 1 ? body.getbyte(0) != 0 : Codec.refuse("invalid length for BOOLEAN")
      when 2, 10 then Lib.from_asn1_integer(Lib.call(:d2i_ASN1_INTEGER, Codec.element(0, 2, false, body)))
      when 3
        Codec.refuse("invalid bit string bits left") unless body.getbyte(0)&.between?(0, 7)
        Codec.without_unused_bits(body.byteslice(1..), body.getbyte(0))
      when 5 then Codec.refuse("null is wrong length") unless body.empty?
      when 6 then Lib.oid_name(Lib.call(:d2i_ASN1_OBJECT, Codec.element(0, tag, false, body)))
      when 23, 24 then Lib.from_asn1_time(Lib.call(:d2i_ASN1_TIME, Codec.element(0, tag, false, body)))
      else body
      end
    end
  end
end
