# Modes and options. A parsed mode is a Hash of :flags (for open(2)), :binary, :text, :bom, :encodings,
# :conversion (options for String#encode) and :permissions.

module Primitive
  def self.io_parse_mode(mode, options, permissions = nil)
    unless options[:mode].nil?
      raise ArgumentError, "mode specified twice" unless mode.nil?
      mode = options[:mode]
    end
    unless options[:perm].nil?
      raise ArgumentError, "perm specified twice" unless permissions.nil?
      permissions = options[:perm]
    end
    parsed = { flags: File::RDONLY, given: !mode.nil?, permissions: permissions.nil? ? 0o666 : to_c_int(permissions) }
    if !(String === mode) && responds_to?(mode, :to_int, true)
      parsed[:flags] = to_c_int(mode)
    elsif !mode.nil?
      io_parse_mode_string(to_str(mode), parsed)
    end
    io_parse_options(options, parsed) unless options.empty?
    parsed[:encodings] ||= io_encoding_pair(parsed[:binary] ? Encoding::BINARY : nil, nil)
    io_check_encodings(parsed, parsed[:flags] & 3 != File::WRONLY)
    parsed
  end

  def self.io_parse_mode_string(mode, parsed)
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
    parsed[:encodings] = io_parse_encodings(mode.byteslice(colon + 1, mode.bytesize), parsed) if colon
  end

  def self.io_parse_options(options, parsed)
    io_check_text_or_binary(options[:textmode], "textmode", parsed, :text, :binary)
    io_check_text_or_binary(options[:binmode], "binmode", parsed, :binary, :text)
    parsed[:text] ||= options[:textmode]
    parsed[:binary] ||= options[:binmode]
    raise ArgumentError, "both textmode and binmode specified" if parsed[:text] && parsed[:binary]
    unless options[:flags].nil?
      parsed[:flags] |= to_c_int(options[:flags])
      parsed[:given] = true
    end
    if (encodings = io_encodings_from_options(options, parsed))
      raise ArgumentError, "encoding specified twice" if parsed[:encodings]
      parsed[:encodings] = encodings
    end
    parsed[:conversion] = io_conversion_options(options)
  end

  def self.io_check_text_or_binary(value, name, parsed, own, opposite)
    return if value.nil?
    raise ArgumentError, "#{name} specified twice" if parsed[own]
    raise ArgumentError, "both textmode and binmode specified" if parsed[opposite]
  end

  def self.io_encodings_from_options(options, parsed)
    both, external = options[:encoding], options[:external_encoding]
    if external.nil? && !options.key?(:internal_encoding)
      return if both.nil?
      name = try_to_str(both)
      return name ? io_parse_encodings(name, parsed) : io_encoding_pair(io_encoding(both), nil)
    end
    unless both.nil?
      warn("Ignoring encoding parameter '#{both}': #{external.nil? ? "internal" : "external"}_encoding is used")
    end
    internal = options[:internal_encoding]
    if options.key?(:internal_encoding)
      internal = internal.nil? || try_to_str(internal) == "-" ? :none : io_encoding(internal)
    end
    io_encoding_pair(external.nil? ? nil : io_encoding(external), internal)
  end

  def self.io_encoding(name) = encoding_at(encoding_index(name))

  def self.io_known_encoding(name)
    Encoding.find(name)
  rescue ArgumentError
    warn("Unsupported encoding #{name} ignored")
    nil
  end

  # "external", "external:internal", or either after "BOM|".
  def self.io_parse_encodings(names, parsed)
    raise ArgumentError, "invalid encoding name (non ASCII)" unless names.encoding.ascii_compatible?
    raise ArgumentError, "invalid encoding name (NUL byte)" if names.include?("\0")
    external, colon, internal = names.rpartition(":")
    external, internal = internal, nil if colon.empty?
    if external[0, 4].casecmp?("bom|")
      external = external[4..]
      external[0, 3].casecmp?("utf") ? parsed[:bom] = true : warn("BOM with non-UTF encoding #{external} is nonsense")
    end
    external = io_known_encoding(external)
    io_encoding_pair(external, internal == "-" ? :none : internal && io_known_encoding(internal))
  end

  # What an IO stores. An internal encoding of nil is the default one, and :none forbids transcoding.
  def self.io_encoding_pair(external, internal)
    source = external || Encoding.default_external
    internal = source == Encoding::BINARY ? nil : internal || Encoding.default_internal
    return [source, nil] if internal == source
    internal.nil? || internal == :none ? [external, nil] : [source, internal]
  end

  def self.io_conversion_options(options)
    conversion = options.slice(
      :invalid, :undef, :replace, :fallback, :xml, :newline, :universal_newline, :crlf_newline, :cr_newline, :lf_newline
    ).select { |_, value| value }
    return if conversion.empty?
    { invalid: "invalid byte sequence", undef: "undefined character" }.each do |key, name|
      raise ArgumentError, "unknown value for #{name}" unless conversion.fetch(key, :replace) == :replace
    end
    conversion[:replace] &&= to_str(conversion[:replace])
    { xml: %i[text attr], newline: %i[universal crlf cr lf] }.each do |key, allowed|
      next if !(value = conversion[key]) || allowed.include?(value)
      raise ArgumentError, "unexpected value for #{key} option#{": #{value}" if Symbol === value}"
    end
    conversion[:"#{conversion.delete(:newline)}_newline"] = true if conversion[:newline]
    conversion
  end

  def self.io_converts_newlines?(conversion)
    conversion && conversion.any? { |key, _| key.end_with?("_newline") }
  end

  def self.io_check_encodings(parsed, readable)
    external, internal = parsed[:encodings]
    if readable && !internal && !parsed[:binary] && !(external || Encoding.default_external).ascii_compatible?
      raise ArgumentError, "ASCII incompatible encoding needs binmode"
    end
    if parsed[:binary] && io_converts_newlines?(parsed[:conversion])
      raise ArgumentError, "newline decorator with binary mode"
    end
  end

  def self.io_apply_mode(io, parsed)
    conversion = parsed[:conversion]
    io_set_flag(io, :binary, parsed[:binary])
    io_set_flag(io, :text, parsed[:text])
    universal = io_converts_newlines?(conversion) ? conversion[:universal_newline] : parsed[:text]
    io_set_flag(io, :universal_newline, universal)
    io_set_flag(io, :decorated, conversion)
    io.instance_exec { @__conversion = conversion } if conversion
    io_set_encodings(io, *parsed[:encodings])
    io_skip_bom(io, parsed[:encodings][1]) if parsed[:bom] && io_flag?(io, :readable)
    io
  end
end
