# The library loads this file on every Ruby but CRuby. Here it is the library's face on Tancho's own parser.
require "tancho/parsing/options"
require "tancho/parsing/results"
require "tancho/parsing/tokens"

module Prism
  VERSION = Primitive::Parsing.library_version

  class << self
    def parse(source, **options) = Primitive::Parsing.run(source, options) { |run| run.result(ParseResult, run.tree) }

    def lex(source, **options)
      Primitive::Parsing.run(source, options, true) { |run| run.result(LexResult, run.tokens) }
    end

    def parse_comments(source, **options) = Primitive::Parsing.run(source, options) { |run| run.comments }
    def parse_success?(source, **options) = Primitive::Parsing.run(source, options) { |run| run.success? }
    def parse_failure?(source, **options) = !parse_success?(source, **options)
    def profile(source, **options) = Primitive::Parsing.run(source, options) { nil }

    def parse_lex(source, **options)
      Primitive::Parsing.run(source, options, true) do |run|
        run.result(ParseLexResult, run.finished([run.tree, run.tokens]))
      end
    end

    def parse_file(path, **options) = parse(Primitive::Parsing.read(path), **options, filepath: path)
    def lex_file(path, **options) = lex(Primitive::Parsing.read(path), **options, filepath: path)
    def parse_lex_file(path, **options) = parse_lex(Primitive::Parsing.read(path), **options, filepath: path)
    def parse_file_comments(path, **options) = parse_comments(Primitive::Parsing.read(path), **options, filepath: path)
    def parse_file_success?(path, **options) = parse_success?(Primitive::Parsing.read(path), **options, filepath: path)
    def parse_file_failure?(path, **options) = !parse_file_success?(path, **options)
    def profile_file(path, **options) = profile(Primitive::Parsing.read(path), **options, filepath: path)

    def parse_stream(stream, **options)
      text = +""
      while (line = dispatch(stream).gets)
        text << line
        # In a string or a comment, that line does not end the program.
        break if line.chomp == "__END__" && parse_success?(text, **options)
      end
      parse(text, **options)
    end

    def dump(source, **options)
      require "tancho/parsing/writer"
      Primitive::Parsing::Writer.new.document(parse(source, **options))
    end

    def dump_file(path, **options) = dump(Primitive::Parsing.read(path), **options, filepath: path)
  end

  class StringQuery
    def self.local?(text) = Primitive::Parsing.name?(:local, text)
    def self.constant?(text) = Primitive::Parsing.name?(:constant, text)
    def self.method_name?(text) = Primitive::Parsing.name?(:method, text)
  end
end
