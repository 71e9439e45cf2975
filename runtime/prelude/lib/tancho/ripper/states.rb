# Prism gives each token the state that its lexer is in. CRuby's lexer differs in what surrounds the tokens, since
# its parser sets the state between them, and since it looks past comments for a leading dot.
class Primitive::Ripping::States
  NAMING = Ripper::EXPR_FNAME | Ripper::EXPR_FITEM

  def initialize(text)
    @text = text
    @resting = Ripper::EXPR_BEG
    @earlier = []
    @literals = []
    @parentheses = []
  end

  # The state of the spaces before `token`.
  def before(token) = (@looking_ahead if token && token[0] == :on_comment) || @resting

  # `ends_statement` is for a comment.
  def settle(token, ends_statement)
    case token[0]
    when :on_comment then return settle_comment(token, ends_statement)
    when :on_ignored_nl then token[3] = @resting
    when :on_regexp_beg, :on_heredoc_beg then @literals << token[3]
    when :on_regexp_end, :on_heredoc_end then token[3] = @literals.pop || token[3]
    end
    @looking_ahead = (@resting if token[0] == :on_nl)
    @resting = after(token)
    @earlier = [token, *@earlier.first(2)]
  end

  private

  def keyword?(token, word) = token && token[0] == :on_kw && @text.byteslice(token[1], token[2]) == word
  def definition?(token) = keyword?(token, "def") && token[3] == Ripper::EXPR_FNAME

  def settle_comment(token, ends_statement)
    token[3] = before(token)
    @is_method_name = false if ends_statement
    @looking_ahead, @resting = @resting, Ripper::EXPR_BEG if ends_statement && !@looking_ahead
  end

  def after(token)
    previous, second, third = @earlier
    follows_name, @is_method_name = @is_method_name, false
    if previous && previous[0] == :on_symbeg && previous[2] == 1
      keyword?(second, "alias") && second[3] == NAMING ? NAMING : Ripper::EXPR_END
    elsif keyword?(previous, "alias") && previous[3] == NAMING && token[0] != :on_symbeg
      NAMING
    elsif definition?(previous)
      @is_method_name = true
      Ripper::EXPR_ENDFN
    elsif previous && previous[0] == :on_period && definition?(third)
      @is_method_name = true
      Ripper::EXPR_ENDFN | Ripper::EXPR_LABEL
    else
      after_ordinary(token, follows_name) || token[3]
    end
  end

  def after_ordinary(token, follows_name)
    case token[0]
    when :on_regexp_end, :on_heredoc_end then Ripper::EXPR_END
    when :on_embexpr_beg then Ripper::EXPR_BEG
    when :on_ident then Ripper::EXPR_END | Ripper::EXPR_LABEL if follows_name
    when :on_lparen then @parentheses.push(follows_name) && nil
    when :on_rparen then Ripper::EXPR_BEG if @parentheses.pop
    when :on_kw then after_keyword(token) if token[3] == Ripper::EXPR_BEG
    end
  end

  # A pattern may start with a label.
  def after_keyword(token)
    is_in_for, @is_in_for = @is_in_for, keyword?(token, "for")
    Ripper::EXPR_BEG | Ripper::EXPR_LABEL if keyword?(token, "in") && !is_in_for
  end
end
