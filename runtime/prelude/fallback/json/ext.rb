require "json/common"
require "json/ext/parser.so"
require "json/ext/generator.so"

module JSON
  class Ext::Parser
    Config = Ext::ParserConfig

    def initialize(source, options = nil)
      @source = source
      @config = Config.new(options)
    end

    def source = @source.dup
    def parse = @config.parse(@source)
  end

  Parser = Ext::Parser
  State = Ext::Generator::State
  JSON_LOADED = true

  Ext::Generator::GeneratorMethods.constants.each do |name|
    core = Object.const_get(name)
    core.remove_method(:to_json) if core.method_defined?(:to_json, false)
    core.include(Ext::Generator::GeneratorMethods.const_get(name))
  end
end
