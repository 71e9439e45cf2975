require "json/common"
require "json/errors"

module JSON
  module Ext
    module Generator
      module GeneratorMethods
        %i[Object Hash Array Integer Float String TrueClass FalseClass NilClass].each { const_set(it, Module.new) }
      end

      class State
        def self.from_state(options)
          return options if self === options
          ::Hash === options ? dispatch(self).new(options) : State.new
        end

        def indent = Primitive::Json.setting(self, :indent)
        def space = Primitive::Json.setting(self, :space)
        def space_before = Primitive::Json.setting(self, :space_before)
        def object_nl = Primitive::Json.setting(self, :object_nl)
        def array_nl = Primitive::Json.setting(self, :array_nl)
        def as_json = Primitive::Json.setting(self, :as_json)
        def max_nesting = Primitive::Json.setting(self, :max_nesting)
        def depth = Primitive::Json.setting(self, :depth)
        def buffer_initial_length = Primitive::Json.setting(self, :buffer_initial_length)
        def script_safe = Primitive::Json.setting(self, :script_safe)
        def strict = Primitive::Json.setting(self, :strict)
        def allow_nan? = Primitive::Json.setting(self, :allow_nan)
        def ascii_only? = Primitive::Json.setting(self, :ascii_only)
        def check_circular? = max_nesting != 0

        %i[
          indent space space_before object_nl array_nl as_json max_nesting depth buffer_initial_length script_safe
          strict allow_nan ascii_only
        ].each { |name| define_method(:"#{name}=") { |value| _configure({name => value}) && nil } }

        alias strict? strict
        alias script_safe? script_safe
        alias escape_slash script_safe
        alias escape_slash? script_safe
        alias escape_slash= script_safe=

        private

        def allow_duplicate_key? = Primitive::Json.setting(self, :allow_duplicate_key)
      end
    end
  end
end

Primitive.define_builtins("json/generator")
Primitive::Json.adopt_state(JSON::Ext::Generator::State)

module Primitive::Json
  # Keys of different classes may be written alike.
  def self.check_keys(hash, raises) = dispatch(JSON).on_mixed_keys_hash(hash, raises)

  def self.utf8(text)
    if text.encoding == Encoding::BINARY && (relabelled = String.new(text, encoding: Encoding::UTF_8)).valid_encoding?
      warning = "JSON.generate: UTF-8 string passed as BINARY, this will raise an encoding error in json 3.0"
      Primitive::Warnings.warn(warning)
      return relabelled
    end
    converted = String.new(text).encode(Encoding::UTF_8)
    converted.valid_encoding? ? converted : raise(error(:generate, "source sequence is illegal/malformed utf-8", text))
  rescue EncodingError => fault
    raise error(:generate, fault.message, text)
  end
end

require "json/ext/generator/state"
