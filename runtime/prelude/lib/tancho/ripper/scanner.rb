# Turns Prism's tokens into Ripper's, which cover the spaces too.
module Primitive::Ripping
  def self.marked?(text) = text.getbyte(0) == 0xef && text.getbyte(1) == 0xbb && text.getbyte(2) == 0xbf

  TYPES_BY_EVENT = {
    CHAR: %i[CHARACTER_LITERAL], __end__: %i[__END__], backref: %i[BACK_REFERENCE NUMBERED_REFERENCE],
    backtick: %i[BACKTICK PERCENT_LOWER_X XSTRING_BEGIN], comma: %i[COMMA], comment: %i[COMMENT], const: %i[CONSTANT],
    cvar: %i[CLASS_VARIABLE], embdoc: %i[EMBDOC_LINE], embdoc_beg: %i[EMBDOC_BEGIN], embdoc_end: %i[EMBDOC_END],
    embexpr_beg: %i[EMBEXPR_BEGIN], embexpr_end: %i[EMBEXPR_END], embvar: %i[EMBVAR], float: %i[FLOAT],
    gvar: %i[GLOBAL_VARIABLE], heredoc_beg: %i[HEREDOC_START], heredoc_end: %i[HEREDOC_END],
    ident: %i[IDENTIFIER METHOD_NAME], ignored_nl: %i[IGNORED_NEWLINE], int: %i[INTEGER], ivar: %i[INSTANCE_VARIABLE],
    imaginary: %i[FLOAT_IMAGINARY FLOAT_RATIONAL_IMAGINARY INTEGER_IMAGINARY INTEGER_RATIONAL_IMAGINARY],
    label: %i[LABEL], label_end: %i[LABEL_END], lbrace: %i[BRACE_LEFT BRACE_LEFT_ARGUMENT BRACE_LEFT_HASH],
    lbracket: %i[BRACKET_LEFT BRACKET_LEFT_ARRAY], nl: %i[NEWLINE NEWLINE_TERMINATOR], period: %i[DOT],
    lparen: %i[PARENTHESIS_LEFT PARENTHESIS_LEFT_GROUPING PARENTHESIS_LEFT_PARENTHESES],
    qsymbols_beg: %i[PERCENT_LOWER_I], qwords_beg: %i[PERCENT_LOWER_W], rational: %i[FLOAT_RATIONAL INTEGER_RATIONAL],
    rbrace: %i[BRACE_RIGHT], rbracket: %i[BRACKET_RIGHT], regexp_beg: %i[REGEXP_BEGIN], regexp_end: %i[REGEXP_END],
    rparen: %i[PARENTHESIS_RIGHT], semicolon: %i[SEMICOLON], symbeg: %i[SYMBOL_BEGIN], symbols_beg: %i[PERCENT_UPPER_I],
    tlambda: %i[MINUS_GREATER], tlambeg: %i[LAMBDA_BEGIN], tstring_beg: %i[STRING_BEGIN],
    tstring_content: %i[STRING_CONTENT], tstring_end: %i[STRING_END], words_beg: %i[PERCENT_UPPER_W],
    words_sep: %i[WORDS_SEP]
  }.freeze

  EVENTS = Hash.new { |known, type| known[type] = type.start_with?("KEYWORD_") ? :on_kw : :on_op }
  TYPES_BY_EVENT.each { |event, types| types.each { |type| EVENTS[type] = :"on_#{event}" } }

  # A token is its event, start, length and state. The end of a `<<~` heredoc also has the width to take off.
  class Scanner
    def initialize(text, flat)
      @text = text
      @found = flat.each_slice(4).filter_map do |type, start, length, state|
        [EVENTS[type], start, length, state] if length > 0
      end
    end

    def tokens
      spaces = gaps
      @found.each_with_object([]) do |token, all|
        add_spaces(all, spaces[token[1]], token[1]) if spaces.key?(token[1])
        all << token
      end
    end

    private

    # The start of the text that no token covers, by its end.
    def gaps
      covered = Primitive::Ripping.marked?(@text) ? 3 : 0
      @found.sort_by { |token| token[1] }.each_with_object({}) do |(_, start, length), gaps|
        gaps[start] = covered if covered < start
        covered = [covered, start + length].max
      end
    end

    def add_spaces(all, start, limit)
      all << [:on_sp, start, limit - start, all.last ? all.last[3] : Ripper::EXPR_BEG]
    end
  end
end
