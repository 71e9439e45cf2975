# What the parser and the generator leave to Ruby.
# not yet closed
module Primitive::Json
  def self.error(kind, message, *details)
    return JSON::NestingError.new(message) if kind == :nesting
    return JSON::GeneratorError.new(message, *details) if kind == :generate

    line, column = details
    error = JSON::ParserError.new("#{message} at line #{line} column #{column}")
    error.instance_variable_set(:@line, line)
    error.instance_variable_set(:@column, column)
    error
  end

  def self.state(options) = JSON::State.from_state(options)

  def self.options(options)
    return options if Hash === options

    conversion = %i[to_hash to_h].find { |name| options.respond_to?(name) }
    raise TypeError, "can't convert #{options.class} into Hash" unless conversion

    options.public_send(conversion)
  end

  def self.decimal(decimal_class, text)
    return text.to_f if decimal_class == Float

    maker = %i[try_convert new].find { |name| decimal_class.respond_to?(name) }
    return decimal_class.public_send(maker, text) if maker

    outer, _, name = decimal_class.name.rpartition("::")
    (outer.empty? ? Kernel : Object.const_get(outer)).__send__(name, text)
  end

  def self.utf8(text)
    if text.encoding == Encoding::BINARY && (relabelled = text.dup.force_encoding(Encoding::UTF_8)).valid_encoding?
      Primitive::Warnings.warn("JSON.generate: UTF-8 string passed as BINARY, this will raise an encoding error in json 3.0")
      return relabelled
    end
    converted = text.encode(Encoding::UTF_8)
    return converted if converted.valid_encoding?

    raise JSON::GeneratorError.new("source sequence is illegal/malformed utf-8", text)
  rescue EncodingError => error
    raise JSON::GeneratorError.new(error.message, text)
  end

  # Keys of different classes may be written alike.
  def self.check_keys(hash, allowed)
    return if allowed.nil? && !Warning[:deprecated]

    name, = hash.keys.map(&:to_s).tally.find { |_, count| count > 1 }
    return unless name

    message = "detected duplicate key #{name.inspect} in #{hash.inspect}"
    raise JSON::GeneratorError, message if allowed == false

    Primitive::Warnings.deprecated("#{message}.\nThis will raise an error in json 3.0 unless enabled via `allow_duplicate_key: true`")
  end

  # Turns the options that choose classes into steps of `on_load`.
  def self.parser_options(options)
    raise TypeError, "wrong argument type #{options.class} (expected Hash)" unless Hash === options

    object_class = options[:object_class]
    array_class = options[:array_class]
    additions = options.fetch(:create_additions, false) != false
    return options unless object_class || array_class || additions
    if additions && options[:symbolize_names]
      raise ArgumentError, "options :symbolize_names and :create_additions cannot be  used in conjunction"
    end

    on_load = lambda do |value|
      was_object = Hash === value
      if was_object && object_class
        value = value.each_with_object(object_class.new) { |(key, member), object| object[key] = member }
      elsif array_class && Array === value
        value = value.each_with_object(array_class.new) { |member, array| array << member }
      end
      value = addition(value, was_object, options[:match_string]) if additions
      options[:on_load] ? options[:on_load].call(value) : value
    end
    options.merge(on_load:)
  end

  def self.addition(value, was_object, string_classes)
    if was_object && (path = value[JSON.create_id])
      maker = constant(path)
      creatable = maker.respond_to?(:json_creatable?) ? maker.json_creatable? : maker.respond_to?(:json_create)
    elsif string_classes && String === value
      creatable, maker = string_classes.find { |pattern, _| pattern.match?(value) }
    end
    creatable ? maker.json_create(value) : value
  end

  def self.constant(path)
    Object.const_get(path)
  rescue NameError => error
    raise ArgumentError, "can't get const #{path}: #{error}"
  end

  def self.load(source, callback, options, defaults)
    options, callback = callback, nil if Hash === callback && !options
    options = options ? defaults.merge(options) : defaults
    options = options.merge(on_load: callback.to_proc) if callback
    if source.respond_to?(:to_str) then source = source.to_str
    elsif source.respond_to?(:to_io) then source = source.to_io.read
    elsif source.respond_to?(:read) then source = source.read
    end
    JSON.parse(options[:allow_blank] && (source.nil? || source.empty?) ? "null" : source, options)
  end
end
