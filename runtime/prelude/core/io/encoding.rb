class IO
  def external_encoding
    external, = Primitive.io_encodings(self)
    external || (Encoding.default_external unless Primitive.io_flag?(self, :writable))
  end

  def internal_encoding = Primitive.io_encodings(self)[1]

  def set_encoding(external, internal = nil, **options)
    parsed = { binary: Primitive.io_flag?(self, :binary), text: Primitive.io_flag?(self, :text) }
    parsed[:encodings] =
      if !internal.nil?
        external = Primitive.io_encoding(external)
        internal = Encoding === internal ? internal : Primitive.try_to_str(internal) || internal
        Primitive.io_encoding_pair(external, internal == "-" ? :none : Primitive.io_encoding(internal))
      elsif external.nil?
        Primitive.io_encoding_pair(nil, nil)
      elsif (names = Primitive.try_to_str(external))
        Primitive.io_parse_encodings(names, {})
      else
        Primitive.io_encoding_pair(Primitive.io_encoding(external), nil)
      end
    parsed[:conversion] = Primitive.io_conversion_options(options)
    Primitive.io_check_encodings(parsed, Primitive.io_flag?(self, :readable))
    Primitive.io_apply_mode(self, parsed)
  end

  def set_encoding_by_bom
    Primitive.check_frozen(self)
    Primitive.io_fd(self)
    raise ArgumentError, "ASCII incompatible encoding needs binmode" unless Primitive.io_flag?(self, :binary)
    external, internal = Primitive.io_encodings(self)
    raise ArgumentError, "encoding conversion is set" if internal
    raise ArgumentError, "encoding is set to #{external} already" if external && external != Encoding::BINARY
    Primitive.io_skip_bom(self, nil) if Primitive.io_flag?(self, :readable)
  end

  def binmode
    [self, Primitive.io_writer(self)].each do |io|
      Primitive.io_fd(io)
      Primitive.io_apply_mode(io, { binary: true, encodings: [Encoding::BINARY, nil] })
    end
    self
  end

  def binmode? = Primitive.io_fd(self) && Primitive.io_flag?(self, :binary)
end

module Primitive
  def self.io_conversion(io) = io_flag?(io, :decorated) ? io.instance_exec { @__conversion } : {}

  def self.io_convert_input(io, text)
    text.encode(io_encodings(io)[1], **io_conversion(io).slice(:invalid, :undef, :replace, :fallback))
  end

  def self.io_convert_output(io, text)
    external, = io_encodings(io)
    external = text.encoding if external.nil? || external == Encoding::BINARY
    converted = text.encode(external, **io_conversion(io).except(:universal_newline))
    mark_size = external == Encoding::UTF_16 ? 2 : external == Encoding::UTF_32 ? 4 : 0
    return converted if mark_size == 0 || text.empty? || text.encoding == external
    # Only the first output starts with a byte order mark.
    io.instance_exec { @__has_mark ? converted.byteslice(mark_size..) : (@__has_mark = true) && converted }
  end

  # A line separator as it appears in the stream.
  def self.io_encode_separator(io, separator)
    external, internal = io_encodings(io)
    external ||= Encoding.default_external
    shown = internal || external
    is_default = separator == "\n" || separator == "\n\n"
    unless is_default || separator.encoding == shown || separator.ascii_only? && shown.ascii_compatible?
      raise ArgumentError, "encoding mismatch: #{shown} IO with #{separator.encoding} RS"
    end
    separator.encode(external)
  end

  def self.io_wide_line?(line) = !line.encoding.dummy? && line.valid_encoding? && line[-1].ord == 10

  def self.io_writes_one_at_a_time?(output)
    return false unless Kernel === output && Kernel.instance_method(:method).bind_call(output, :write).arity == 1
    warn_deprecated("#{class_of(output)}#write is outdated interface") if $VERBOSE && !same?(output, $stderr)
    true
  rescue NameError
    false
  end

  # Consumes a byte order mark, and takes on the encoding that it tells of.
  def self.io_skip_bom(io, internal)
    marks = {
      "\xFF\xFE\0\0".b => Encoding::UTF_32LE, "\0\0\xFE\xFF".b => Encoding::UTF_32BE,
      "\xEF\xBB\xBF".b => Encoding::UTF_8, "\xFF\xFE".b => Encoding::UTF_16LE, "\xFE\xFF".b => Encoding::UTF_16BE,
    }
    seen = "".b
    while marks.any? { |mark, _| mark.size > seen.size && mark.start_with?(seen) } && (byte = io_getbyte(io))
      seen << byte
    end
    mark, encoding = marks.find { |candidate, _| seen.start_with?(candidate) }
    io_unget(io, seen.delete_prefix(mark || ""), false)
    io_set_encodings(io, *io_encoding_pair(encoding, internal)) if encoding
    encoding
  end
end
