require "json/version"
require "json/loading"

module JSON
  NaN = Float::NAN
  Infinity = Float::INFINITY
  MinusInfinity = -Float::INFINITY

  autoload :GenericObject, "json/generic_object"

  class JSONError < StandardError; end

  class ParserError < JSONError
    attr_reader :line, :column
  end

  class NestingError < ParserError; end

  class GeneratorError < JSONError
    attr_reader :invalid_object

    def initialize(message, object = nil)
      @invalid_object = object
      super(message)
    end

    def detailed_message(...) = invalid_object.nil? ? super : "#{super}\nInvalid object: #{invalid_object.inspect}"
  end

  # Text that is JSON already, and is written as it is.
  Fragment = Struct.new(:json) do
    def initialize(json)
      super(String.try_convert(json) || raise(TypeError, "no implicit conversion of #{json.class} into String"))
    end

    def to_json(*) = json
  end

  # A parser and a strict generator, with a block that converts what JSON has no form for.
  class Coder
    def initialize(options = nil, &converter)
      options = { **options, strict: true }
      options[:as_json] = converter if converter
      @state = State.new(options)
      @config = Parser::Config.new(Loading.parser_options(options))
    end

    def dump(object, io = nil) = @state.generate(object, io)
    def load(source) = @config.parse(source)
    def load_file(path) = load(File.read(path, encoding: "UTF-8"))

    alias generate dump
    alias parse load
  end

  class << self
    attr_accessor :load_default_options, :unsafe_load_default_options, :dump_default_options

    def parser = Parser
    def generator = Ext::Generator
    def state = State
    def create_id = Thread.current[:"JSON.create_id"] || "json_class"

    def create_id=(name)
      Thread.current[:"JSON.create_id"] = -name
    end

    def deprecation_warning(message, _uplevel = nil) = Kernel.warn(message, uplevel: 2, category: :deprecated)

    def [](object, options = nil) = object.respond_to?(:to_str) ? parse(object, options) : generate(object, options)

    private

    # The generator calls this for a Hash whose keys are of several classes.
    def on_mixed_keys_hash(hash, raises)
      name, = hash.keys.map(&:to_s).tally.find { |_, count| count > 1 } if raises || Warning[:deprecated]
      return unless name
      message = "detected duplicate key #{name.inspect} in #{hash.inspect}"
      raise GeneratorError, message if raises
      advice = "This will raise an error in json 3.0 unless enabled via `allow_duplicate_key: true`"
      deprecation_warning("#{message}.\n#{advice}")
    end
  end

  self.load_default_options = { allow_nan: true, allow_blank: true, create_additions: nil }
  self.unsafe_load_default_options = { max_nesting: false, allow_nan: true, allow_blank: true, create_additions: true }
  self.dump_default_options = { max_nesting: false, allow_nan: true }

  module_function

  def parse(source, options = nil) = Parser.parse(source, options && Loading.parser_options(options))
  def parse!(source, options = nil) = parse(source, { max_nesting: false, allow_nan: true, **options })
  def load_file(path, options = nil) = parse(File.read(path, encoding: "UTF-8"), options)
  def load_file!(path, options = nil) = parse!(File.read(path, encoding: "UTF-8"), options)

  def load(source, callback = nil, options = nil)
    Loading.load(source, callback, options, JSON.load_default_options)
  end

  def unsafe_load(source, callback = nil, options = nil)
    Loading.load(source, callback, options, JSON.unsafe_load_default_options)
  end

  def generate(object, options = nil)
    State === options ? options.generate(object) : State.generate(object, options, nil)
  end

  def pretty_generate(object, options = nil)
    return options.generate(object) if State === options

    state = State.new({ indent: "  ", space: " ", object_nl: "\n", array_nl: "\n" })
    (options ? state.configure(options) : state).generate(object)
  end

  # After the object come an IO, a nesting limit and options, each of which may be left out.
  def dump(object, *rest)
    state = State.new(JSON.dump_default_options)
    options = rest.pop if Hash === rest.last
    io, limit = rest
    io = io.to_io if io.respond_to?(:to_io)
    io, limit = nil, io unless limit || io.respond_to?(:write)
    state.max_nesting = limit if limit
    (options ? state.configure(options) : state).generate(object, io)
  rescue NestingError
    raise ArgumentError, "exceed depth limit"
  end

  { fast_generate: :generate, unparse: :generate, fast_unparse: :generate, pretty_unparse: :pretty_generate,
    restore: :load }.each do |old, current|
    define_singleton_method(old) do |*arguments|
      deprecation_warning("JSON.#{old} is deprecated and will be removed in json 3.0.0, just use JSON.#{current}")
      __send__(current, *arguments)
    end
  end
end

module Kernel
  private

  def JSON(object, options = nil) = JSON[object, options]
  def j(*objects) = puts(*objects.map { |object| JSON.generate(object, allow_nan: true, max_nesting: false) })
  def jj(*objects) = puts(*objects.map { |object| JSON.pretty_generate(object, allow_nan: true, max_nesting: false) })
end
