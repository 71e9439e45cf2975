require "ripper"
require "stringio"

SOURCE = <<~'RUBY'
  # frozen_string_literal: true
  class Größe < Base # trailing
    # leading
    alias :== eql?
    def self.call(name, *rest, mark: "!", &) = new(name) \
      .run
    def show text
      puts <<~TEXT if text&.match?(/\A#{mark}/i)
        #{text}: one
          two
      TEXT
      for word in %w[a
                     b] do next end
    end
  end
  case {a: 1}
  in {a: Integer => found} then -> { found } end
  __END__
  rest
RUBY

Ripper.lex(SOURCE).group_by { it[0][0] }.each_value do |tokens|
  puts tokens.map { |(_, column), type, text, state| "#{column}:#{type[3..]}#{text.inspect}#{state}" }.join(" ")
end
pp Ripper.sexp(SOURCE)
p Ripper.tokenize("a = 1 \r\nb\t"), Ripper.sexp("def"), Ripper.sexp(StringIO.new("1 + 2"))
p ["x = [1,", "x = [1]", "1 = x", "'open"].map { Ripper.new(it).tap(&:parse).error? }
p Ripper::Lexer.new("def open(a)\n  [1,").scan.filter_map(&:message).map { it.include?("unexpected end-of-input") }

class Outline < Ripper
  def entries = @entries ||= []
  def on_const(name) = "#{name}@#{lineno}:#{column}"
  def on_class(name, parent, _body) = entries << [name, parent, filename]
  def on_magic_comment(key, value) = entries << [key, value]
end
outline = Outline.new(SOURCE, "size.rb", 10)
outline.parse
p outline.entries, outline.end_seen?, outline.lineno, outline.encoding
p Ripper.sexp("def a = (return yield 1; return super 1; return yield(1); b yield 1)")
p Ripper.lex("a(:def).b c").map { it.last.to_s }
