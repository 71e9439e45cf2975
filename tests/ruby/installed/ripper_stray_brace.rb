require "ripper"

["a( b: 1 } text", "a( b: { c: -> { 1 } }, d: \"}\#{{ e: 2 }}\" }= f", "a(\n b, c: d }", "x { }"].each do |source|
  tokens = Ripper.lex(source).map { it[1] }.grep(/brace|embexpr|tlambeg/)
  p tokens
end
