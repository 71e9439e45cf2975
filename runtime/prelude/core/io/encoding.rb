class IO
  def external_encoding
    external, = Primitive::Streams.encodings(self)
    external || (Encoding.default_external unless Primitive::Streams.flag?(self, :writable))
  end

  def internal_encoding = Primitive::Streams.encodings(self)[1]

  def set_encoding(external, internal = nil, **options)
    raise IOError, "closed stream" if closed?
    parsed = { binary: Primitive::Streams.flag?(self, :binary), text: Primitive::Streams.flag?(self, :text) }
    parsed[:encodings] =
      if !internal.nil?
        external = Primitive::Streams.encoding_if_known(external)
        internal = Encoding === internal ? internal : Primitive.try_to_str(internal) || internal
        internal = internal == "-" ? :none : Primitive::Streams.encoding_if_known(internal)
        Primitive::Streams.encoding_pair(external, internal)
      elsif external.nil?
        Primitive::Streams.encoding_pair(nil, nil)
      elsif (names = Primitive.try_to_str(external))
        Primitive::Streams.parse_encodings(names, {})
      else
        Primitive::Streams.encoding_pair(Primitive::Streams.encoding(external), nil)
      end
    parsed[:conversion] = Primitive::Streams.conversion_options(options)
    Primitive::Streams.check_encodings(parsed, Primitive::Streams.flag?(self, :readable))
    Primitive::Streams.apply_mode(self, parsed)
  end

  def set_encoding_by_bom
    Primitive.check_frozen(self)
    Primitive::Streams.fd(self)
    raise ArgumentError, "ASCII incompatible encoding needs binmode" unless Primitive::Streams.flag?(self, :binary)
    external, internal = Primitive::Streams.encodings(self)
    raise ArgumentError, "encoding conversion is set" if internal
    raise ArgumentError, "encoding is set to #{external} already" if external && external != Encoding::BINARY
    Primitive::Streams.skip_bom(self, nil) if Primitive::Streams.flag?(self, :readable)
  end

  def binmode
    [self, Primitive::Streams.writer(self)].each do |io|
      Primitive::Streams.fd(io)
      Primitive::Streams.apply_mode(io, { binary: true, encodings: [Encoding::BINARY, nil] })
    end
    self
  end

  def binmode? = Primitive::Streams.fd(self) && Primitive::Streams.flag?(self, :binary)
end

module Primitive::Streams
  def self.encoding_if_known(name)
    return name if Encoding === name
    name = Primitive.to_str(name)
    name.encoding.ascii_compatible? && !name.include?("\0") ? known_encoding(name) : encoding(name)
  end

  def self.wide_line?(line) = !line.encoding.dummy? && line.valid_encoding? && line[-1].ord == 10

  def self.writes_one_at_a_time?(output)
    return false unless Kernel === output && output.method(:write).arity == 1
    if $VERBOSE && !Primitive.same?(output, $stderr)
      Primitive::Warnings.deprecated("#{Primitive.class_of(output)}#write is outdated interface")
    end
    true
  rescue NameError
    false
  end

  # Consumes a byte order mark, and takes on the encoding that it tells of.
  def self.skip_bom(io, internal)
    marks = {
      "\xFF\xFE\0\0".b => Encoding::UTF_32LE, "\0\0\xFE\xFF".b => Encoding::UTF_32BE,
      "\xEF\xBB\xBF".b => Encoding::UTF_8, "\xFF\xFE".b => Encoding::UTF_16LE, "\xFE\xFF".b => Encoding::UTF_16BE,
    }
    seen = "".b
    while marks.any? { |mark, _| mark.size > seen.size && mark.start_with?(seen) } && (byte = getbyte(io))
      seen << byte
    end
    mark, encoding = marks.find { |candidate, _| seen.start_with?(candidate) }
    unget(io, seen.delete_prefix(mark || ""), false)
    set_encodings(io, *encoding_pair(encoding, internal)) if encoding
    encoding
  end
end
