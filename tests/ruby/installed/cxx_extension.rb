# Builds an extension in C++ with mkmf.
require "open3"
require "tmpdir"

Dir.mktmpdir do |folder|
  File.write("#{folder}/extconf.rb", <<~RUBY)
    require "mkmf"
    abort "no rb_enc_get" unless MakeMakefile["C++"].have_func("rb_enc_get", "ruby/encoding.h")
    create_makefile("words")
  RUBY
  File.write("#{folder}/words.cpp", <<~CXX)
    #include <ruby.h>
    #include <ruby/encoding.h>
    #include <ruby/io.h>
    #include <ruby/thread.h>
    #include <stdexcept>
    #include <string>

    static const rb_data_type_t type = {"words", {nullptr, [](void *text) { delete static_cast<std::string *>(text); }}};

    static std::string &text_of(VALUE self) {
        std::string *text;
        return *TypedData_Get_Struct(self, std::string, &type, text);
    }

    static VALUE allocate(VALUE klass) { return TypedData_Wrap_Struct(klass, &type, new std::string); }
    static VALUE add(VALUE self, VALUE word) { return text_of(self) += StringValueCStr(word), self; }

    static VALUE at(VALUE self, VALUE index) {
        long position = NUM2LONG(index);
        try {
            return rb_enc_str_new(&text_of(self).at(position), 1, rb_utf8_encoding());
        } catch (const std::out_of_range &) {
        }
        rb_raise(rb_eIndexError, "nothing at %ld", position);
    }

    extern "C" void Init_words() {
        VALUE words = rb_define_class("Words", rb_cObject);
        rb_define_alloc_func(words, allocate);
        rb_define_method(words, "<<", add, 1);
        rb_define_method(words, "[]", RUBY_METHOD_FUNC(at), 1);
    }
  CXX
  [[RbConfig.ruby, "extconf.rb"], ["make"]].each do |command|
    log, status = Open3.capture2e(*command, chdir: folder)
    abort log unless status.success?
  end
  # The libraries beside a borrowed Ruby are not the system's.
  puts File.read("#{folder}/Makefile")[/^LIBPATH =.*/].split.join(" ")
  require "#{folder}/words"
end

words = Words.new << "ab" << "cd"
p words[2], (words[9] rescue $!)
