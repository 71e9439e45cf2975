require "json/ext/generator" unless defined?(JSON::Ext::Generator::State)

class JSON::Ext::Generator::State
  def initialize(options = nil)
    configure(options) if options
  end

  def configure(options)
    conversion = %i[to_hash to_h].find { |name| options.respond_to?(name) }
    raise TypeError, "can't convert #{options.class} into Hash" unless conversion
    _configure(options.public_send(conversion))
  end
  alias merge configure

  def [](name) = respond_to?(name) ? __send__(name) : instance_variable_get("@#{name}")

  def []=(name, value)
    respond_to?("#{name}=") ? __send__("#{name}=", value) : instance_variable_set("@#{name}", value)
  end

  def to_h
    options = {
      indent:, space:, space_before:, object_nl:, array_nl:, as_json:, allow_nan: allow_nan?,
      ascii_only: ascii_only?, max_nesting:, script_safe:, strict:, depth:, buffer_initial_length:
    }
    options[:allow_duplicate_key] = allow_duplicate_key? unless allow_duplicate_key?.nil?
    instance_variables.each { |name| options[name[1..].to_sym] = instance_variable_get(name) }
    options
  end
  alias to_hash to_h
end
