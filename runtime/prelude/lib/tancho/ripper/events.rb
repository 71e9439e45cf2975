# The names of Ripper's events, and the states of its lexer.
class Ripper
  Version = "0.1.0"

  events_by_arity = {
    0 => %i[
      args_forward args_new excessed_comma mlhs_new mrhs_new qsymbols_new qwords_new redo regexp_new retry return0
      stmts_new string_content symbols_new void_stmt word_new words_new xstring_new yield0 zsuper
    ],
    1 => %i[
      BEGIN END arg_ambiguous arg_paren array assoc_splat assoclist_from_args bare_assoc_hash begin blockarg break
      const_ref defined dyna_symbol else ensure fcall hash kwrest_param mlhs_paren mrhs_new_from_args next nokw_param
      paren parse_error program rest_param return string_dvar string_embexpr string_literal super symbol symbol_literal
      top_const_field top_const_ref undef var_field var_ref vcall xstring_literal yield
    ],
    2 => %i[
      alias alias_error aref aref_field args_add args_add_block args_add_star assign assign_error assoc_new block_var
      brace_block case class_name_error command const_path_field const_path_ref do_block dot2 dot3 heredoc_dedent
      if_mod lambda magic_comment massign method_add_arg method_add_block mlhs_add mlhs_add_post mlhs_add_star module
      mrhs_add mrhs_add_star operator_ambiguous param_error qsymbols_add qwords_add regexp_add regexp_literal
      rescue_mod sclass stmts_add string_add string_concat symbols_add unary unless_mod until until_mod var_alias while
      while_mod word_add words_add xstring_add
    ],
    3 => %i[binary call class def elsif field for hshptn if ifop in opassign unless when],
    4 => %i[aryptn bodystmt command_call fndptn rescue],
    5 => %i[defs],
    7 => %i[params]
  }
  PARSER_EVENT_TABLE = events_by_arity.flat_map { |arity, events| events.product([arity]) }.sort.to_h

  SCANNER_EVENT_TABLE = %i[
    CHAR __end__ backref backtick comma comment const cvar embdoc embdoc_beg embdoc_end embexpr_beg embexpr_end embvar
    float gvar heredoc_beg heredoc_end ident ignored_nl imaginary int ivar kw label label_end lbrace lbracket lparen nl
    op period qsymbols_beg qwords_beg rational rbrace rbracket regexp_beg regexp_end rparen semicolon sp symbeg
    symbols_beg tlambda tlambeg tstring_beg tstring_content tstring_end words_beg words_sep ignored_sp
  ].to_h { |event| [event, 1] }

  states = %w[BEG END ENDARG ENDFN ARG CMDARG MID FNAME DOT CLASS LABEL LABELED FITEM]
  states.each_with_index { |name, bit| const_set("EXPR_#{name}", 1 << bit) }
  EXPR_NONE = 0
  EXPR_VALUE = EXPR_BEG
  EXPR_BEG_ANY = EXPR_BEG | EXPR_MID | EXPR_CLASS
  EXPR_ARG_ANY = EXPR_ARG | EXPR_CMDARG
  EXPR_END_ANY = EXPR_END | EXPR_ENDARG | EXPR_ENDFN
  @__state_names = Hash.new do |known, state|
    known[state] = state == 0 ? "NONE" : states.select.with_index { |_, bit| state[bit] == 1 }.join("|")
  end

  def self.lex_state_name(state) = Primitive.hidden(Ripper, :"%state_names")[Primitive.to_int(state)].dup
end
