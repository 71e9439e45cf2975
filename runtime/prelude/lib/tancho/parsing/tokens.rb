# The parser's tokens, as version 1 of the library has them.
module Primitive::Parsing
  # Those that the parser tells apart more finely.
  OLDER_TOKENS = {
    NEWLINE_TERMINATOR: :NEWLINE, BRACE_LEFT_ARGUMENT: :BRACE_LEFT, BRACE_LEFT_HASH: :BRACE_LEFT,
    KEYWORD_DO_BLOCK: :KEYWORD_DO, KEYWORD_DO_LAMBDA: :KEYWORD_DO, PARENTHESIS_LEFT_GROUPING: :PARENTHESIS_LEFT,
    XSTRING_BEGIN: :BACKTICK
  }.freeze

  # Each is its type, start, length and state. A comment takes in the end of its line.
  def self.tokens(found)
    found[:tokens].each_slice(4).with_object([]) do |token, all|
      type = token[0] = OLDER_TOKENS.fetch(token[0], token[0])
      previous = all.last
      if (type == :NEWLINE || type == :IGNORED_NEWLINE) && previous&.first == :COMMENT && previous.size == 4 &&
         previous[1] + previous[2] == token[1]
        previous[2] += token[2]
        previous << type
      elsif type != :WORDS_SEP_IMPLICIT
        all << token
      end
    end
  end
end
