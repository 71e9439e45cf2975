# Modes and options. A parsed mode is a Hash of :flags (for open(2)), :binary, :text, :bom, :encodings,
# :conversion (options for String#encode) and :permissions.

module Primitive::Streams
  def self.parse_mode(mode, options, permissions = nil)
    unless options[:mode].nil?
      raise ArgumentError, "mode specified twice" unless mode.nil?
      mode = options[:mode]
    end
    unless options[:perm].nil?
      raise ArgumentError, "perm specified twice" unless permissions.nil?
      permissions = options[:perm]
    end
    permissions = permissions.nil? ? 0o666 : Primitive::Sys.to_c_int(permissions)
    parsed = { flags: File::RDONLY, given: !mode.nil?, permissions: }
    if Integer === mode || (!mode.nil? && !(String === mode) && Primitive.responds_to?(mode, :to_int, true))
      parsed[:flags] = Primitive::Sys.to_c_int(mode)
    elsif !mode.nil?
      parse_mode_string(Primitive.to_str(mode), parsed)
    end
    parse_options(options, parsed) unless options.empty?
    parsed[:encodings] ||= encoding_pair(parsed[:binary] ? Encoding::BINARY : nil, nil)
    check_encodings(parsed, parsed[:flags] & 3 != File::WRONLY)
    parsed
  end

  def self.parse_mode_string(mode, parsed)
    colon = mode.byteindex(":")
    flags = case mode.getbyte(0)
            when 114 then File::RDONLY
            when 119 then File::WRONLY | File::CREAT | File::TRUNC
            when 97 then File::WRONLY | File::CREAT | File::APPEND
            end
    at = 0
    while flags && (at += 1) < (colon || mode.bytesize)
      case mode[at]
      when "b" then parsed[:binary] = true
      when "t" then parsed[:text] = true
      when "+" then flags = flags & ~File::WRONLY | File::RDWR
      when "x" then flags = mode.start_with?("w") ? flags | File::EXCL : nil
      else flags = nil
      end
    end
    raise ArgumentError, "invalid access mode #{mode}" if !flags || parsed[:binary] && parsed[:text]
    parsed[:flags] = flags
    parsed[:encodings] = parse_encodings(mode.byteslice(colon + 1, mode.bytesize), parsed) if colon
  end

  def self.parse_options(options, parsed)
    check_text_or_binary(options[:textmode], "textmode", parsed, :text, :binary)
    check_text_or_binary(options[:binmode], "binmode", parsed, :binary, :text)
    parsed[:text] ||= options[:textmode]
    parsed[:binary] ||= options[:binmode]
    raise ArgumentError, "both textmode and binmode specified" if parsed[:text] && parsed[:binary]
    unless options[:flags].nil?
      parsed[:flags] |= Primitive::Sys.to_c_int(options[:flags])
      parsed[:given] = true
    end
    if (encodings = encodings_from_options(options, parsed))
      raise ArgumentError, "encoding specified twice" if parsed[:encodings]
      parsed[:encodings] = encodings
    end
    parsed[:conversion] = conversion_options(options)
  end

  def self.check_text_or_binary(value, name, parsed, own, opposite)
    return if value.nil?
    raise ArgumentError, "#{name} specified twice" if parsed[own]
    raise ArgumentError, "both textmode and binmode specified" if parsed[opposite]
  end

  def self.encodings_from_options(options, parsed)
    both, external = options[:encoding], options[:external_encoding]
    if external.nil? && !options.key?(:internal_encoding)
      return if both.nil?
      name = Primitive.try_to_str(both)
      return name ? parse_encodings(name, parsed) : encoding_pair(encoding(both), nil)
    end
    unless both.nil?
      used = external.nil? ? "internal" : "external"
      Primitive::Warnings.warn("Ignoring encoding parameter '#{both}': #{used}_encoding is used")
    end
    internal = options[:internal_encoding]
    if options.key?(:internal_encoding)
      internal = internal.nil? || Primitive.try_to_str(internal) == "-" ? :none : encoding(internal)
    end
    encoding_pair(external.nil? ? nil : encoding(external), internal)
  end

  def self.encoding(name) = Primitive::Encodings.at(Primitive::Encodings.index(name))

  def self.known_encoding(name)
    Encoding.find(name)
  rescue ArgumentError
    Primitive::Warnings.warn("Unsupported encoding #{name} ignored")
    nil
  end

  # "external", "external:internal", or either after "BOM|".
  def self.parse_encodings(names, parsed)
    raise ArgumentError, "invalid encoding name (non ASCII)" unless names.encoding.ascii_compatible?
    raise ArgumentError, "invalid encoding name (NUL byte)" if names.include?("\0")
    external, colon, internal = names.rpartition(":")
    external, internal = internal, nil if colon.empty?
    if external[0, 4].casecmp?("bom|")
      external = external[4..]
      parsed[:bom] = external[0, 3].casecmp?("utf")
      Primitive::Warnings.warn("BOM with non-UTF encoding #{external} is nonsense") unless parsed[:bom]
    end
    external = known_encoding(external)
    # A byte order mark may yet change the external one.
    encoding_pair(external, parsed[:internal] = internal == "-" ? :none : internal && known_encoding(internal))
  end

  # What an IO stores. An internal encoding of nil is the default one, and :none forbids transcoding.
  def self.encoding_pair(external, internal)
    source = external || Encoding.default_external
    internal = source == Encoding::BINARY ? nil : internal || Encoding.default_internal
    return [source, nil] if internal == source
    internal.nil? || internal == :none ? [external, nil] : [source, internal]
  end

  def self.conversion_options(options)
    conversion = options.slice(
      :invalid, :undef, :replace, :fallback, :xml, :newline, :universal_newline, :crlf_newline, :cr_newline, :lf_newline
    ).select { |_, value| value }
    return if conversion.empty?
    { invalid: "invalid byte sequence", undef: "undefined character" }.each do |key, name|
      raise ArgumentError, "unknown value for #{name}" unless conversion.fetch(key, :replace) == :replace
    end
    conversion[:replace] &&= Primitive.to_str(conversion[:replace])
    { xml: %i[text attr], newline: %i[universal crlf cr lf] }.each do |key, allowed|
      next if !(value = conversion[key]) || allowed.include?(value)
      raise ArgumentError, "unexpected value for #{key} option#{": #{value}" if Symbol === value}"
    end
    conversion[:"#{conversion.delete(:newline)}_newline"] = true if conversion[:newline]
    conversion
  end

  def self.converts_newlines?(conversion)
    conversion && conversion.any? { |key, _| key.end_with?("_newline") }
  end

  def self.check_encodings(parsed, readable)
    external, internal = parsed[:encodings]
    if readable && !internal && !parsed[:binary] && !(external || Encoding.default_external).ascii_compatible?
      raise ArgumentError, "ASCII incompatible encoding needs binmode"
    end
    if parsed[:binary] && converts_newlines?(parsed[:conversion])
      raise ArgumentError, "newline decorator with binary mode"
    end
  end

  def self.apply_mode(io, parsed)
    conversion = parsed[:conversion]
    set_flag(io, :binary, parsed[:binary])
    set_flag(io, :text, parsed[:text])
    universal = converts_newlines?(conversion) ? conversion[:universal_newline] : parsed[:text]
    set_flag(io, :universal_newline, universal)
    set_conversion(io, conversion)
    set_encodings(io, *parsed[:encodings])
    if parsed[:bom] && flag?(io, :readable) && skip_bom(io, parsed[:internal])
      check_encodings({ **parsed, encodings: encodings(io) }, true)
    end
    io
  end
end
