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
    def initialize(text, tokens)
      @text = text
      @states = Primitive::Ripping::States.new(text)
      @ending_comments = {}
      @found = tokens.filter_map do |type, start, length, state, ending|
        @ending_comments[start] = true if ending == :NEWLINE
        [EVENTS[type], start, length, state] if length > 0 && type != :EOF
      end
      @tokens = []
      @heredocs = []
      @open_braces = 0
    end

    def tokens
      spaces = gaps
      @found.each do |token|
        add_spaces(spaces[token[1]], token[1], @states.before(token)) if spaces.key?(token[1])
        @states.settle(token, @ending_comments[token[1]])
        add(token)
      end
      add_spaces(spaces[@text.bytesize], @text.bytesize, @states.before(nil)) if spaces.key?(@text.bytesize)
      @tokens
    end

    private

    def text_of((_, start, length)) = @text.byteslice(start, length).b

    # The start of each piece of text that no token covers, by its end.
    def gaps
      covered = Primitive::Ripping.marked?(@text) ? 3 : 0
      in_order = @found.sort_by { |token| token[1] } << [nil, @text.bytesize, 0]
      in_order.each_with_object({}) do |(_, start, length), gaps|
        gaps[start] = covered if covered < start
        covered = [covered, start + length].max
      end
    end

    def add_pieces(event, start, pieces, state)
      pieces.each do |piece|
        @tokens << [event, start, piece.bytesize, state] unless piece.empty?
        start += piece.bytesize
      end
    end

    def add_spaces(start, limit, state)
      # What the lexer could not read at all is no token.
      text = @text.byteslice(start, limit - start).b[/\A(?:\s|\\\r?\n)*/n]
      add_pieces(:on_sp, start, text.include?("\\") ? text.split(/(\\\r?\n)/n) : [text], state)
    end

    def add(token)
      case token[0]
      when :on_words_sep then return add_pieces(:on_words_sep, token[1], text_of(token).lines, token[3])
      when :on___end__ then token[2] = text_of(token).each_line.first.bytesize
      when :on_lbrace, :on_tlambeg then @open_braces += 1
      when :on_rbrace then close_brace(token)
      when :on_heredoc_beg then @heredocs << [token, nil, 0]
      when :on_heredoc_end then close_heredoc(token)
      when :on_embexpr_end then @heredocs.last&.then { |heredoc| heredoc[2] -= 1 }
      when :on_tstring_content, :on_embvar, :on_embexpr_beg then note_indentation(token)
      end
      @tokens << token
    end

    # A brace that closes none is taken to end an interpolation. Template languages find the end of Ruby code by that.
    def close_brace(token)
      @open_braces > 0 ? @open_braces -= 1 : token[0] = :on_embexpr_end
    end

    # Each open heredoc is its first token, its least indentation so far, and the depth of interpolation.
    def note_indentation(token)
      heredoc = @heredocs.last or return
      is_own = heredoc[2] == 0
      heredoc[2] += 1 if token[0] == :on_embexpr_beg
      return unless is_own && @text.getbyte(token[1] - 1) == 10
      line = text_of(token)
      return if line.end_with?("\n") && line.strip.empty?
      width = line.each_byte.take_while { |byte| byte == 32 || byte == 9 }.inject(0) do |columns, byte|
        byte == 9 ? (columns / 8 + 1) * 8 : columns + 1
      end
      heredoc[1] = [width, heredoc[1] || width].min
    end

    def close_heredoc(token)
      opening, width = @heredocs.pop
      token << width if width && width > 0 && text_of(opening).start_with?("<<~")
    end
  end
end
