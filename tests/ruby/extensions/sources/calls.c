/* Arguments, blocks, `super`, and every way of unwinding through C. */
#include <ruby.h>

static VALUE none(VALUE self) { return self; }

static VALUE pair(VALUE self, VALUE a, VALUE b) { return rb_assoc_new(b, a); }

static VALUE seven(VALUE self, VALUE a, VALUE b, VALUE c, VALUE d, VALUE e, VALUE f, VALUE g) {
    return rb_ary_new_from_args(7, g, f, e, d, c, b, a);
}

static VALUE gathered(VALUE self, VALUE all) { return all; }

static VALUE overwrite(int argc, VALUE *argv, VALUE self) {
    for (int index = 0; index < argc; index++) argv[index] = Qnil;
    return INT2FIX(argc);
}

static VALUE scan(int argc, VALUE *argv, VALUE self) {
    VALUE first, second, rest, last, keywords, block;
    rb_scan_args(argc, argv, "11*1:&", &first, &second, &rest, &last, &keywords, &block);
    return rb_ary_new_from_args(6, first, second, rest, last, keywords, NIL_P(block) ? Qnil : Qtrue);
}

static VALUE options(int argc, VALUE *argv, VALUE self) {
    VALUE keywords, values[2];
    ID names[] = {rb_intern("size"), rb_intern("colour")};
    rb_scan_args(argc, argv, ":", &keywords);
    rb_get_kwargs(keywords, names, 1, 1, values);
    return rb_assoc_new(values[0], values[1] == Qundef ? Qfalse : values[1]);
}

static VALUE count_to(VALUE self, VALUE limit) {
    RETURN_ENUMERATOR(self, 1, &limit);
    for (long number = 1; number <= NUM2LONG(limit); number++) rb_yield(LONG2NUM(number));
    return self;
}

static VALUE first_even(RB_BLOCK_CALL_FUNC_ARGLIST(item, seen)) {
    rb_ary_push(seen, item);
    if (NUM2INT(item) % 2 == 0) rb_iter_break_value(seen);
    return Qnil;
}

static VALUE up_to_even(VALUE self, VALUE source) {
    return rb_block_call(source, rb_intern("each"), 0, NULL, first_even, rb_ary_new());
}

static VALUE note(VALUE log) {
    return rb_ary_push(log, rb_obj_class(rb_errinfo()) == rb_eRuntimeError ? Qtrue : Qfalse);
}

static VALUE ensuring(VALUE self, VALUE log) { return rb_ensure(rb_yield, Qnil, note, log); }

static VALUE protecting(VALUE self, VALUE log) {
    int state;
    VALUE result = rb_protect(rb_yield, Qnil, &state);
    rb_ary_push(log, state ? Qtrue : Qfalse);
    rb_funcall(rb_mGC, rb_intern("start"), 0);
    if (state) rb_jump_tag(state);
    return result;
}

static VALUE message_of(VALUE unused, VALUE exception) { return rb_funcall(exception, rb_intern("message"), 0); }

static VALUE rescuing(VALUE self) {
    return rb_rescue2(rb_yield, Qnil, message_of, Qnil, rb_eIOError, rb_eKeyError, (VALUE)0);
}

static VALUE fail(VALUE self, VALUE object) {
    rb_raise(rb_eArgError, "%+" PRIsVALUE " [%-5" PRIsVALUE "] %05.1f %3ld %s%%", object, object, 2.25, -7L, "end");
}

static VALUE describe(VALUE self, VALUE word) { return rb_str_plus(rb_call_super(1, &word), rb_str_new_cstr(" in C")); }

static VALUE add(VALUE self, VALUE a, VALUE b) { return rb_funcall(a, '+', 1, b); }

static VALUE recurse(VALUE self) { return rb_funcall(self, rb_intern("recurse"), 0); }

static VALUE always_equal(VALUE self, VALUE other) { return Qtrue; }

void Init_calls(void) {
    VALUE klass = rb_define_class("Calls", rb_path2class("Base"));
    rb_define_method(klass, "none", none, 0);
    rb_define_method(klass, "pair", pair, 2);
    rb_define_method(klass, "seven", seven, 7);
    rb_define_method(klass, "gathered", gathered, -2);
    rb_define_method(klass, "overwrite", overwrite, -1);
    rb_define_method(klass, "scan", scan, -1);
    rb_define_method(klass, "options", options, -1);
    rb_define_method(klass, "count_to", count_to, 1);
    rb_define_method(klass, "up_to_even", up_to_even, 1);
    rb_define_method(klass, "ensuring", ensuring, 1);
    rb_define_method(klass, "protecting", protecting, 1);
    rb_define_method(klass, "rescuing", rescuing, 0);
    rb_define_method(klass, "fail", fail, 1);
    rb_define_method(klass, "describe", describe, 1);
    rb_define_method(klass, "add", add, 2);
    rb_define_method(klass, "recurse", recurse, 0);
    rb_define_method(klass, "==", always_equal, 1);
}
