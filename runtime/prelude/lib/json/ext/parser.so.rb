require "json/common"
require "json/errors"

module JSON
  module Ext
    class Parser; end

    class ParserConfig; end
  end
end

Primitive.define_builtins("json/parser")
Primitive::Json.adopt_config(JSON::Ext::ParserConfig)

module Primitive::Json
  def self.deprecated(message) = dispatch(JSON).deprecation_warning(message)

  # A receiver and the name of a method. Like BigDecimal, a class may have a function of its own name.
  def self.decimal_maker(decimal_class)
    name = %i[try_convert new].find { |maker| Primitive.responds_to?(decimal_class, maker) }
    return [decimal_class, name] if name
    return unless Class === decimal_class
    outer, _, name = decimal_class.name.rpartition("::")
    [outer.empty? ? Kernel : Object.const_get(outer), name.to_sym]
  end
end
