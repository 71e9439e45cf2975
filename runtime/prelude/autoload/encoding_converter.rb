# Converters and their errors. As a first line, the next would be taken for a magic comment.
# defines: Encoding::Converter, Encoding::ConverterNotFoundError, Encoding::InvalidByteSequenceError, Encoding::UndefinedConversionError, Primitive::Transcoding::Conversion
# not yet closed
class Encoding
  class ConverterNotFoundError < EncodingError; end

  class UndefinedConversionError < EncodingError
    def source_encoding_name = @__source&.name
    def destination_encoding_name = @__destination&.name
    def source_encoding = @__source
    def destination_encoding = @__destination
    def error_char = @__bytes&.dup&.force_encoding(@__source)
  end

  class InvalidByteSequenceError < EncodingError
    def source_encoding_name = @__source&.name
    def destination_encoding_name = @__destination&.name
    def source_encoding = @__source
    def destination_encoding = @__destination
    def error_bytes = @__bytes
    def readagain_bytes = (@__again unless @__again&.empty?)
    def incomplete_input? = @__incomplete
  end

  class Converter
    INVALID_MASK = 0xf
    INVALID_REPLACE = 0x2
    UNDEF_MASK = 0xf0
    UNDEF_REPLACE = 0x20
    UNDEF_HEX_CHARREF = 0x30
    PARTIAL_INPUT = 0x2_0000
    AFTER_OUTPUT = 0x4_0000
    UNIVERSAL_NEWLINE_DECORATOR = 0x100
    CRLF_NEWLINE_DECORATOR = 0x1000
    CR_NEWLINE_DECORATOR = 0x2000
    LF_NEWLINE_DECORATOR = 0x4000
    XML_TEXT_DECORATOR = 0x8000
    XML_ATTR_CONTENT_DECORATOR = 0x1_0000
    XML_ATTR_QUOTE_DECORATOR = 0x10_0000

    def self.asciicompat_encoding(encoding)
      encoding = Primitive::Encodings.or_name(encoding)
      Primitive::Transcoding::Conversion.ascii_counterpart(encoding) if Encoding === encoding
    end

    def self.search_convpath(source, destination, flags = nil, **options)
      Primitive::Transcoding::Conversion.open(source, destination, flags, options).path
    end

    def initialize(source, destination = (only_path = true), flags = nil, **options)
      @__conversion =
        if only_path
          path = Primitive.try_to_ary(source) or raise ArgumentError, "wrong number of arguments (given 1, expected 2..3)"
          Primitive::Transcoding::Conversion.along(path)
        else
          Primitive::Transcoding::Conversion.open(source, destination, flags, options)
        end
    end

    def source_encoding = @__conversion.source
    def destination_encoding = @__conversion.destination
    def convpath = @__conversion.path
    def inspect = "#<#{self.class}: #{@__conversion ? @__conversion.description : "uninitialized"}>"
    def replacement = @__conversion.replacement.dup
    def primitive_errinfo = @__conversion.error_info
    def last_error = @__conversion.error
    def putback(limit = nil) = @__conversion.put_back(limit && Primitive.to_long(limit))

    def ==(other)
      return nil unless Converter === other
      @__conversion.settings == other.instance_exec { @__conversion.settings }
    end

    def replacement=(text)
      text = Primitive.to_str(text)
      Primitive::Transcoding::Conversion.check_replacement(text)
      begin
        @__conversion.replacement = text
      rescue EncodingError
        raise UndefinedConversionError, "replacement character setup failed"
      end
    end

    def insert_output(text)
      @__conversion.insert(Primitive.to_str(text))
      nil
    end

    def primitive_convert(source, destination, offset = nil, size = nil, flags = nil, **options)
      offset = Primitive.to_long(offset) unless offset.nil?
      size = Primitive.to_long(size) unless size.nil?
      options = flags if Hash === flags
      partial = flags.nil? || Hash === flags ? options[:partial_input] : Primitive.to_long(flags).anybits?(PARTIAL_INPUT)
      destination = Primitive.to_str(destination)
      source = Primitive.to_str(source) unless source.nil?
      Primitive.check_frozen(destination)
      offset ||= destination.bytesize
      raise ArgumentError, "negative output_byteoffset" if offset < 0
      raise ArgumentError, "output_byteoffset too big" if offset > destination.bytesize
      raise ArgumentError, "negative output_bytesize" if size && size < 0

      encoding = destination_encoding || destination.encoding
      status, output, unread = @__conversion.step(source || "", size, partial)
      source.replace(unread.force_encoding(source.encoding)) if source && !source.empty?
      destination.force_encoding(BINARY).bytesplice(offset, destination.bytesize, output).force_encoding(encoding)
      status
    end

    def finish = @__conversion.convert("", false)

    def convert(text)
      raise ArgumentError, "converter already finished" if primitive_errinfo.first == :finished
      @__conversion.convert(Primitive.to_str(text), true)
    end
  end
end

# The state of a converter: its buffers, its last error, and what it does about errors.
class Primitive::Transcoding::Conversion
  Converter = Encoding::Converter
  UTF_8 = Encoding::UTF_8
  DECORATORS = {
    "xml_text_escape" => Converter::XML_TEXT_DECORATOR,
    "xml_attr_content_escape" => Converter::XML_ATTR_CONTENT_DECORATOR,
    "xml_attr_quote" => Converter::XML_ATTR_QUOTE_DECORATOR,
    "crlf_newline" => Converter::CRLF_NEWLINE_DECORATOR,
    "cr_newline" => Converter::CR_NEWLINE_DECORATOR,
    "lf_newline" => Converter::LF_NEWLINE_DECORATOR,
    "universal_newline" => Converter::UNIVERSAL_NEWLINE_DECORATOR,
  }.freeze
  # The neighbour of each encoding on its way to UTF-8, where that is not UTF-8 itself.
  TOWARDS_UTF_8 = {
    Encoding::ISO_2022_JP => Encoding::Stateless_ISO_2022_JP,
    Encoding::Stateless_ISO_2022_JP => Encoding::EUC_JP,
    Encoding::CP50220 => Encoding::CP51932,
    Encoding::CP50221 => Encoding::CP51932,
  }.freeze

  class << self
    def ascii_counterpart(encoding)
      TOWARDS_UTF_8.fetch(encoding, UTF_8) if !encoding.ascii_compatible? && Primitive::Transcoding.new(encoding, UTF_8, 0)
    end

    def check_replacement(text)
      raise ArgumentError, "replacement string is broken: #{text.dump} as #{text.encoding}" unless text.valid_encoding?
      text
    end

    def open(source, destination, flags, options)
      options, flags = flags, nil if Hash === flags
      source = Primitive::Encodings.or_name(source)
      destination = Primitive::Encodings.or_name(destination)
      new(source, destination, flags ? Primitive.to_long(flags) : flags_of(options), replacement_of(options))
    end

    def along(path)
      pairs, names = path.partition { |step| Primitive.try_to_ary(step) }
      raise ArgumentError, "not a 2-element array" unless pairs.all? { |pair| pair.size == 2 }
      flags = names.sum { |name| DECORATORS[Primitive.to_str(name)] or raise ArgumentError, "decoration failed: #{name}" }
      open(pairs.dig(0, 0) || "", pairs.dig(-1, 1) || "", flags, {})
    end

    # String#encode, when there are options or errors.
    def encode(text, source, destination, options)
      flags = flags_of(options)
      replacement = replacement_of(options)
      known = Encoding === source && Encoding === destination
      if DECORATORS.each_value.none? { |bit| flags.anybits?(bit) }
        if known && source == destination && options[:invalid]
          return Primitive::Strings.copy(text).force_encoding(source).scrub(replacement)
        end
        converted = known && Primitive::Transcoding.transcode(text, source, destination)
        return converted if converted
        return Primitive::Strings.copy(text) if source == destination
      elsif source == destination && known
        return encode(encode(text, source, UTF_8, {}), UTF_8, source, options) unless source.ascii_compatible?
        return new("", "", flags, nil).convert(text, false).force_encoding(source)
      end
      new(source, destination, flags, replacement, fallback_of(options)).convert(text, false)
    end

    private

    def flags_of(options)
      flags = newline_flags(options)
      flags |= Converter::INVALID_REPLACE if replaces?(options[:invalid], "invalid")
      flags |= Converter::UNDEF_REPLACE if replaces?(options[:undef], "undefined")
      case options[:xml]
      when nil then flags
      when :text then flags | Converter::UNDEF_HEX_CHARREF | DECORATORS["xml_text_escape"]
      when :attr then flags | Converter::UNDEF_HEX_CHARREF | DECORATORS["xml_attr_content_escape"] | DECORATORS["xml_attr_quote"]
      else unexpected(:xml, options[:xml])
      end
    end

    def newline_flags(options)
      case options[:newline]
      when nil then DECORATORS.sum { |name, bit| name.end_with?("newline") && options[name.to_sym] ? bit : 0 }
      when :universal, :crlf, :cr, :lf then DECORATORS["#{options[:newline]}_newline"]
      else unexpected(:newline, options[:newline])
      end
    end

    def unexpected(option, value)
      raise ArgumentError, "unexpected value for #{option} option#{": #{value}" if Symbol === value}"
    end

    def replaces?(value, kind)
      raise ArgumentError, "unknown value for #{kind} character option" unless value.nil? || value == :replace
      value
    end

    def replacement_of(options)
      check_replacement(Primitive.to_str(options[:replace])) unless options[:replace].nil?
    end

    def fallback_of(options)
      fallback = options[:fallback]
      Primitive.try_to_hash(fallback) || (fallback if Primitive.responds_to?(fallback, :[]))
    end
  end

  attr_reader :source, :destination

  def initialize(source, destination, flags, replacement, fallback = nil)
    @flags = flags
    @fallback = fallback
    @source, @destination = source, destination unless source == "" && destination == ""
    @transcoder = make_transcoder or raise Encoding::ConverterNotFoundError, "code converter not found (#{description})"
    @unread = "".b
    @output = "".b
    @status = :source_buffer_empty
    begin
      self.replacement = replacement if replacement
    rescue EncodingError
      raise Encoding::ConverterNotFoundError, "code converter not found (#{description})"
    end
  end

  def settings = [@source, @destination, @flags, replacement]

  def description
    conversion = "#{@source} to #{@destination}" if @source
    text = [conversion, (decorators.join(",") unless decorators.empty?)].compact.join(" with ")
    text.empty? ? "no-conversion" : text
  end

  def path
    steps = encodings.each_cons(2).to_a
    steps.insert(@destination.nil? || @destination.ascii_compatible? ? -1 : -2, *decorators)
  end

  def replacement
    @replacement ||= insertion_encoding == UTF_8 ? "\u{fffd}" : "?".encode(Encoding::US_ASCII)
  end

  def replacement=(text)
    @replacement = text.encode(insertion_encoding)
  end

  def insert(text)
    encoding = @destination.nil? || @destination.ascii_compatible? ? insertion_encoding : UTF_8
    Primitive::Transcoding.insert(@transcoder, text.encode(encoding), @output) or raise ArgumentError, "too big fallback string"
  end

  def put_back(limit)
    count = [limit, @again_count || 0].compact.min.clamp(0, @unread.bytesize)
    @again_count -= count if @again_count
    @unread.slice!(@unread.bytesize - count, count).force_encoding(@source || Encoding::BINARY)
  end

  # Converts until something stops it. Gives the reason, at most `limit` bytes of output, and the input that is left.
  def step(text, limit, partial)
    input = @unread.empty? ? text.b : @unread + text.b
    @unread = "".b
    @fault = @again_count = nil
    offset = 0
    @status = nil
    offset = advance(input, offset, limit, partial) until @status
    @status = :destination_buffer_full if limit && @output.bytesize > limit && !@fault
    [@status, @output.slice!(0, limit || @output.bytesize), input.byteslice(offset..)]
  end

  def convert(text, partial)
    _, output, = step(text, nil, partial)
    raise error if @fault
    output.force_encoding(@destination || Encoding::BINARY)
  end

  def error_info
    return [@status, nil, nil, nil, nil] unless @fault
    from, to, bytes, again = @fault
    [@status, from.name, to.name, bytes.dup, again.dup]
  end

  def error
    return unless @fault
    from, to, bytes, again = @fault
    incomplete = @status == :incomplete_input
    exception =
      if @status == :undefined_conversion
        Encoding::UndefinedConversionError.new(undefined_message(from, to, bytes))
      else
        followed = " followed by #{again.dump}" unless again.empty?
        Encoding::InvalidByteSequenceError.new("#{"incomplete " if incomplete}#{bytes.dump}#{followed} on #{from}")
      end
    exception.instance_exec { @__source, @__destination, @__bytes, @__again, @__incomplete = from, to, bytes, again, incomplete }
    exception
  end

  private

  def decorators = DECORATORS.select { |_, bit| @flags.anybits?(bit) }.keys

  def make_transcoder
    return if decorators.count { |name| name.end_with?("newline") } > 1
    # Latin-1 passes every byte through.
    return Primitive::Transcoding.new(Encoding::ISO_8859_1, Encoding::ISO_8859_1, @flags) unless @source
    Primitive::Transcoding.new(@source, @destination, @flags) if Encoding === @source && Encoding === @destination && @source != @destination
  end

  def insertion_encoding
    return Encoding::BINARY unless @destination
    @destination.name.start_with?("UTF-") ? UTF_8 : @destination.ascii_compatible? ? @destination : Encoding::EUC_JP
  end

  def way_to_utf_8(encoding) = encoding == UTF_8 ? [UTF_8] : [encoding, *way_to_utf_8(TOWARDS_UTF_8.fetch(encoding, UTF_8))]

  def encodings
    return [] unless @source
    up, down = way_to_utf_8(@source), way_to_utf_8(@destination)
    turn = (up & down).first
    up.take(up.index(turn) + 1) + down.take(down.index(turn)).reverse
  end

  # Runs to the next stop, and sets the status unless conversion can go on from the offset that it gives.
  def advance(input, offset, limit, partial)
    status, offset, length, again, char = Primitive::Transcoding.run(@transcoder, input, offset, @output, *limit)
    if partial && (status == :finished || status == :incomplete_input)
      @unread = input.byteslice(offset..)
      @status = :source_buffer_empty
      return input.bytesize
    end
    Primitive::Transcoding.finish(@transcoder, @output) if status == :finished
    bytes = input.byteslice(offset, length)
    substitute = substitute_for(status, char, bytes) if length > 0
    if substitute
      insert_substitute(substitute)
      return offset + length
    end
    @status = status
    @unread = input.byteslice(offset + length, again)
    @again_count = again
    @fault = [*failed_step(char), char ? char.b : bytes, @unread.dup] if length > 0
    offset + length + again
  end

  def failed_step(char)
    steps = encodings
    char && steps.include?(UTF_8) && steps.last != UTF_8 ? steps[steps.index(UTF_8), 2] : steps.take(2)
  end

  def substitute_for(status, char, bytes)
    return (replacement if @flags & Converter::INVALID_MASK == Converter::INVALID_REPLACE) unless status == :undefined_conversion
    case @flags & Converter::UNDEF_MASK
    when Converter::UNDEF_REPLACE then replacement
    when Converter::UNDEF_HEX_CHARREF then "&#x#{char.ord.to_s(16).upcase};" if char
    else
      result = @fallback && @fallback[char || bytes.dup.force_encoding(@source)]
      Primitive.to_str(result) unless result.nil?
    end
  end

  def insert_substitute(text)
    insert(text)
  rescue EncodingError
    raise ArgumentError, "too big fallback string"
  end

  def undefined_message(from, to, bytes)
    shown = from == UTF_8 ? format("U+%04X", bytes.dup.force_encoding(UTF_8).ord) : bytes.dump
    # Ruby's converters spell the Windows code pages in capitals, and so take them for other encodings.
    names = encodings.map { |encoding| encoding.name.match?(/\AWindows-\d+\z/) ? encoding.name.upcase : encoding.name }
    return "#{shown} from #{from} to #{to}" if names == [@source.name, @destination.name]
    "#{shown} to #{names[encodings.index(to)]} in conversion from #{[@source.name, *names.drop(1)].join(" to ")}"
  end
end
