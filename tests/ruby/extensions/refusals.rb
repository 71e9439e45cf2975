# The expected output is Tancho's own: CRuby loads these, or crashes at the call.
require_relative "support"

def refusal(name, source, **)
  File.write("#{FOLDER}/#{name}.c", source)
  library = compile(name, "#{FOLDER}/#{name}.c", **)
  require library
rescue LoadError => error
  puts error.message.sub(FOLDER, "")
  p error.path, $LOADED_FEATURES.include?(library)
end

refusal("foreign", "void rb_define_module(char *); void Init_foreign(void) { rb_define_module(\"A\"); }", flags: [])
refusal("lacking", "#include <ruby.h>\nvoid rb_unheard_of(void); void Init_lacking(void) { rb_unheard_of(); }")
refusal("nameless", "#include <ruby.h>\nvoid Init_other(void) {}")
refusal("raising", "#include <ruby.h>\nvoid Init_raising(void) { rb_loaderror(\"no %s\", \"licence\"); }")
File.write("#{FOLDER}/prying.c", <<~C)
  #include <ruby.h>
  void Init_prying(void) { rb_p(*(VALUE *)DATA_PTR(rb_eval_string("[1].each"))); }
C
failure { require compile("prying", "#{FOLDER}/prying.c") }

# Every function that the headers declare is in the executable.
declared = File.read("#{FOLDER}/include/ruby/core/functions.h").scan(/^[^#].*?\b(r(?:b|uby)_\w+)\([^(]*\);$/).flatten
File.write("#{FOLDER}/whole.c", <<~C)
  #include <ruby.h>
  rb_callback all[] = {#{declared.map { "(rb_callback)#{it}" }.join(", ")}};
  void Init_whole(void) {}
C
p declared.size > 500, require(compile("whole", "#{FOLDER}/whole.c"))
