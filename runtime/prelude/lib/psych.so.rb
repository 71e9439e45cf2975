# The native half of Psych. The rest comes from an installed Ruby.
# not yet closed
require "psych/syntax_error"

Primitive.define_builtins("psych")

module Psych
  def self.libyaml_version = [0, 2, 5]

  class Handler; end

  class Parser
    ANY = 0
    UTF8 = 1
    UTF16LE = 2
    UTF16BE = 3

    def mark = Mark.new(@__index || 0, @__line || 0, @__column || 0)

    private

    def _native_parse(handler, yaml, path)
      text = yaml.respond_to?(:read) ? yaml.read : Primitive.to_str(yaml)
      encoding = { Encoding::BINARY => ANY, Encoding::UTF_16LE => UTF16LE, Encoding::UTF_16BE => UTF16BE }[text.encoding]
      text = text.encode(Encoding::UTF_8) unless encoding || text.encoding == Encoding::US_ASCII
      fault = Primitive::Yaml.parse(self, handler, text, encoding || (yaml.respond_to?(:read) ? ANY : UTF8))
      raise Psych::SyntaxError.new(path, *fault) if fault

      self
    end
  end

  class Emitter < Handler
    def initialize(io, options = nil)
      @__io = io
      @__emitter = Primitive::Yaml.emitter
      @__indentation = 2
      @__line_width = 0
      @__canonical = false
      return unless options

      self.line_width = options.line_width
      self.indentation = options.indentation
      self.canonical = options.canonical
    end

    def canonical = @__canonical
    def indentation = @__indentation
    def line_width = @__line_width

    def canonical=(on)
      @__canonical = on == true
    end

    def indentation=(width)
      @__indentation = (2..9).cover?(width = Primitive.to_long(width)) ? width : 2
    end

    def line_width=(width)
      @__line_width = [Primitive.to_long(width), -1].max
    end

    def start_stream(encoding)
      write(Primitive::Yaml.start_stream(@__emitter, encoding, @__indentation, @__line_width, @__canonical))
    end

    def start_document(version, tags, implicit)
      raise TypeError, "wrong argument type #{Primitive.type_name(version)} (expected Array)" unless Array === version

      tags = Primitive.to_ary(tags || []).flat_map do |pair|
        raise "tag tuple must be of length 2" if Primitive.to_ary(pair).size < 2

        pair.first(2)
      end
      write(Primitive::Yaml.start_document(@__emitter, version, tags, implicit))
    end

    def end_document(implicit = false) = write(Primitive::Yaml.end_document(@__emitter, implicit))

    def scalar(value, anchor, tag, plain, quoted, style)
      write(Primitive::Yaml.scalar(@__emitter, value, anchor, tag, plain, quoted, style))
    end

    def start_sequence(anchor, tag, implicit, style)
      write(Primitive::Yaml.start_sequence(@__emitter, anchor, tag, implicit, style))
    end

    def start_mapping(anchor, tag, implicit, style)
      write(Primitive::Yaml.start_mapping(@__emitter, anchor, tag, implicit, style))
    end

    def alias(anchor) = write(Primitive::Yaml.reference(@__emitter, anchor))
    def end_sequence = write(Primitive::Yaml.end_sequence(@__emitter))
    def end_mapping = write(Primitive::Yaml.end_mapping(@__emitter))
    def end_stream = write(Primitive::Yaml.end_stream(@__emitter))

    private

    def write(text)
      @__io.write(text) if text
      self
    end
  end

  class ClassLoader
    private

    def path2class(path) = Primitive::Marshalling.module_at_path(path)
  end

  module Visitors
    class Visitor; end

    class ToRuby < Visitor
      private

      def build_exception(exception_class, message)
        exception = exception_class.allocate
        ::Exception.instance_method(:initialize).bind_call(exception, message)
        exception
      end
    end

    class YAMLTree < Visitor; end
  end
end
