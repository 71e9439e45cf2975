# not yet closed
module JSON
  module Ext
    module Generator
      # The options of the generator, which reads them from the hidden variables.
      class State
        SETTERS = %i[
          indent space space_before object_nl array_nl max_nesting allow_nan ascii_only script_safe escape_slash
          strict depth buffer_initial_length as_json
        ].to_h { |name| [name, :"#{name}="] }.freeze
        private_constant :SETTERS

        def self.from_state(options)
          return options if self === options

          Hash === options ? new(options) : new
        end

        def self.generate(object, options, io) = new(options).generate(object, io)

        def initialize(options = nil)
          configure(options) if options
        end

        def configure(options)
          Primitive::Json.options(options).each do |name, value|
            if (setter = SETTERS[name])
              __send__(setter, value)
            elsif name == :allow_duplicate_key
              @__allow_duplicate_key = !!value
            end
          end
          self
        end
        alias merge configure

        def generate(object, io = nil)
          text = Primitive::Json.generate(object, self)
          return text unless io

          io.write(text)
          io
        end

        def indent = @__indent || ""
        def space = @__space || ""
        def space_before = @__space_before || ""
        def object_nl = @__object_nl || ""
        def array_nl = @__array_nl || ""
        def max_nesting = @__max_nesting || 100
        def depth = @__depth || 0
        def buffer_initial_length = @__buffer_initial_length || 1024
        def as_json = @__as_json || false
        def allow_nan? = !!@__allow_nan
        def ascii_only? = !!@__ascii_only
        def script_safe = !!@__script_safe
        def strict = !!@__strict
        def check_circular? = max_nesting != 0

        def indent=(text)
          @__indent = layout(text)
        end

        def space=(text)
          @__space = layout(text)
        end

        def space_before=(text)
          @__space_before = layout(text)
        end

        def object_nl=(text)
          @__object_nl = layout(text)
        end

        def array_nl=(text)
          @__array_nl = layout(text)
        end

        def max_nesting=(limit)
          @__max_nesting = limit ? Primitive.to_long(limit) : 0
        end

        def depth=(depth)
          @__depth = depth ? Primitive.to_long(depth) : 0
        end

        def buffer_initial_length=(length)
          @__buffer_initial_length = length if length && Primitive.to_long(length) > 0
        end

        def as_json=(converter)
          @__as_json = converter && converter.to_proc
        end

        def allow_nan=(on)
          @__allow_nan = on
        end

        def ascii_only=(on)
          @__ascii_only = on
        end

        def script_safe=(on)
          @__script_safe = on
        end

        def strict=(on)
          @__strict = on
        end

        alias strict? strict
        alias script_safe? script_safe
        alias escape_slash script_safe
        alias escape_slash? script_safe
        alias escape_slash= script_safe=

        def [](name) = respond_to?(name) ? __send__(name) : instance_variable_get("@#{name}")

        def []=(name, value)
          respond_to?("#{name}=") ? __send__("#{name}=", value) : instance_variable_set("@#{name}", value)
        end

        def to_h
          options = {
            indent:, space:, space_before:, object_nl:, array_nl:, as_json:, allow_nan: allow_nan?,
            ascii_only: ascii_only?, max_nesting:, script_safe:, strict:, depth:, buffer_initial_length:
          }
          options[:allow_duplicate_key] = @__allow_duplicate_key unless @__allow_duplicate_key.nil?
          instance_variables.each { |name| options[name[1..].to_sym] = instance_variable_get(name) }
          options
        end
        alias to_hash to_h

        private

        def layout(text)
          return unless text
          raise TypeError, "wrong argument type #{text.class} (expected String)" unless String === text

          -text
        end
      end
    end
  end
end
