# The native half of Psych. The rest comes from an installed Ruby.
require "psych/syntax_error"

Primitive.define_builtins("psych")

module Primitive::Yaml
  # What cannot be converted to UTF-8 is taken as it is.
  def self.exported(text)
    text.encoding == Encoding::UTF_8 || text.encoding == Encoding::BINARY ? text : text.encode(Encoding::UTF_8)
  rescue EncodingError
    text
  end
end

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
      is_io = Primitive.responds_to?(yaml, :read)
      source, encoding = is_io ? [yaml, encoding_of_io(yaml)] : readable(Primitive.to_str(yaml))
      fault = Primitive::Yaml.parse(self, handler, source, encoding)
      raise dispatch(Psych::SyntaxError).new(path, *fault) if fault

      self
    end

    internal

    def wide_encoding(encoding) = {Encoding::UTF_16LE => UTF16LE, Encoding::UTF_16BE => UTF16BE}[encoding]

    def readable(text)
      encoding = wide_encoding(text.encoding)
      encoding ? [text, encoding] : [Primitive::Yaml.exported(text), UTF8]
    end

    def encoding_of_io(io)
      encoding = dispatch(io).external_encoding
      wide_encoding(encoding) || (encoding == Encoding::UTF_8 || encoding == Encoding::US_ASCII ? UTF8 : ANY)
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

      self.line_width = dispatch(options).line_width
      self.indentation = dispatch(options).indentation
      self.canonical = dispatch(options).canonical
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

      tags = Primitive.to_ary(tags || []).dup.flat_map do |pair|
        raise "tag tuple must be of length 2" if Primitive.to_ary(pair).size < 2

        Primitive.to_ary(pair).first(2).map { |text| Primitive.to_str(text) }
      end
      write(Primitive::Yaml.start_document(@__emitter, version, tags, implicit))
    end

    def end_document(implicit) = write(Primitive::Yaml.end_document(@__emitter, implicit))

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

    internal

    def write(text)
      dispatch(@__io).write(text) if text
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
