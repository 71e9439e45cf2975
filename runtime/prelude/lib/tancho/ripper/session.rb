# One run of a Ripper: where it is in the source, and what has been told so far.
class Primitive::Ripping::Session
  attr_reader :lineno, :column, :state, :token

  # A parse that wants no other events needs no tree.
  TREELESS = Ripper::PARSER_EVENT_TABLE.keys.select { |event| event.end_with?("_error") } +
             %i[heredoc_dedent magic_comment arg_ambiguous operator_ambiguous]
  OF_TREE = (Ripper::PARSER_EVENT_TABLE.keys - TREELESS).map { |event| :"on_#{event}" }

  # The errors that have an event of their own, which is given the token at fault.
  OWN_EVENTS = {
    alias_argument: :on_alias_error, class_name: :on_class_name_error, module_name: :on_class_name_error,
    argument_formal_class: :on_param_error, argument_formal_constant: :on_param_error,
    argument_formal_global: :on_param_error, argument_formal_ivar: :on_param_error,
    write_target_readonly: :on_assign_error, write_target_in_method: :on_assign_error
  }.freeze

  def initialize(ripper, input, first_line)
    @ripper = ripper
    @input = input
    @first_line = first_line
  end

  def failed? = @failed || false
  def end_seen? = @end_seen || false
  def encoding = @found ? @found[:encoding] : String === @input ? @input.encoding : Encoding::UTF_8

  def run
    raise ArgumentError, "Ripper#parse is not reentrant" if @lineno
    return if @found
    scan
    @failed = !@found[:errors].empty?
    @wants_tree = OF_TREE.any? { |name| @ripper.method(name).owner != Ripper }
    begin
      move_to(0, Ripper::EXPR_BEG, "")
      @found[:warnings].each { |_, message, start, _, level| warn_of(message, start, level) }
      result = walk if @wants_tree && !@failed
      tell_tokens(@tokens.size)
      tell_error(*@found[:errors].first) if @failed
      result
    ensure
      @lineno = @column = @state = @token = nil
    end
  end

  def tell(event, *arguments) = dispatch(@ripper).__send__(event, *arguments)

  # What the Ripper made of the token at `offset`. The tree may cut the text otherwise than the lexer does.
  def value_at(offset, event, text)
    index = @indexes[offset]
    return tell_tokens(index + 1)[index] if index && @tokens[index][2] == text.bytesize && @tokens[index][0] == event
    move_to(offset, @state, text)
    tell(event, @token)
  end

  def tell_tokens_before(offset)
    tell_tokens(@values.size + 1) while (upcoming = @tokens[@values.size]) && upcoming[1] < offset
  end

  private

  def scan
    text = String === @input ? @input : read_all
    name = text.encoding.name if text.encoding.ascii_compatible?
    @found = Primitive::Parsing.parse(text, { line: @first_line, encoding: name, partial_script: true, tokens: true })
    @found[:errors].each { |_, message, _, _, level| raise ArgumentError, message if level == 1 }
    @text = String.new(text, encoding: @found[:encoding])
    @tokens = Primitive::Ripping::Scanner.new(@text, Primitive::Parsing.tokens(@found)).tokens
    @values = []
    @magic_comments = @found[:magic_comments].dup
    @line_index = 0
  end

  def read_all
    lines = []
    while (line = dispatch(@input).gets)
      raise TypeError, "gets returned #{Primitive.class_of(line)} (expected String or nil)" unless String === line
      lines << line
    end
    lines.empty? ? +"" : lines.join
  end

  def walk
    require "tancho/ripper/walker"
    @indexes = {}
    @tokens.each_with_index { |(_, start), index| @indexes[start] = index }
    run = Primitive::Parsing::Run.new(@text, @found, false)
    run.tree.accept(Primitive::Ripping::Walker.new(@text).telling(self, run.source))
  end

  def move_to(offset, state, token)
    starts = @found[:offsets]
    unless starts[@line_index] <= offset && offset < (starts[@line_index + 1] || offset + 1)
      @line_index = (starts.bsearch_index { |start| start > offset } || starts.size) - 1
    end
    @lineno = @first_line + @line_index
    @column = offset - starts[@line_index]
    @column = [@column - 3, 0].max if @line_index == 0 && Primitive::Ripping.marked?(@text)
    @state = state
    @token = token
  end

  def tell_tokens(count)
    while @values.size < count
      event, start, length, state, indentation = @tokens[@values.size]
      move_to(start, state, @text.byteslice(start, length))
      tell_magic_comments(start + length) if event == :on_comment
      @end_seen = true if event == :on___end__
      @values << dispatch(@ripper).__send__(event, @token)
      tell(:on_heredoc_dedent, nil, indentation) if indentation && !@wants_tree
    end
    @values
  end

  def tell_magic_comments(limit)
    while @magic_comments.first && @magic_comments.first[0] < limit
      key, key_length, value, value_length = @magic_comments.shift
      tell(:on_magic_comment, @text.byteslice(key, key_length).tr("-", "_"), @text.byteslice(value, value_length))
    end
  end

  def warn_of(message, start, level)
    move_to(start, @state, "")
    tell(level == 0 ? :warn : :warning, message.gsub("%", "%%"))
  end

  # Only the first error is told, as later ones follow from Prism's way of recovering. Editors know input that is
  # merely unfinished by CRuby's words.
  def tell_error(name, message, start, length, _level)
    index = @tokens.index { |(_, at)| at == start }
    if message.include?("meets end of file") || name == :heredoc_term
      move_to(@text.bytesize, @state, "")
      tell(:compile_error, message)
    elsif @found[:incomplete]
      move_to(@text.bytesize, @state, "")
      tell(:on_parse_error, "syntax error, unexpected end-of-input")
    else
      move_to(start, index ? @tokens[index][3] : @state, @text.byteslice(start, index ? @tokens[index][2] : length))
      return tell(OWN_EVENTS[name], message, index && @values[index]) if OWN_EVENTS.key?(name)
      tell(:on_parse_error, message.start_with?("unexpected") ? "syntax error, #{message}" : message)
    end
  end
end
