/* The insides of buffers, Hashes and patterns. */
#include <ruby.h>
#include <ruby/fiber/scheduler.h>
#include <ruby/io/buffer.h>
#include <ruby/oniguruma.h>

#if !defined(RUBY_VM) || !RUBY_INTERN_H
#error "this looks like Ruby 1.8"
#endif

static VALUE capitalize(VALUE self, VALUE buffer) {
    char *start;
    size_t size;
    rb_io_buffer_get_bytes_for_writing(buffer, (void **)&start, &size);
    for (size_t at = 0; at < size; at++) start[at] = (char)toupper(start[at]);
    return rb_fiber_scheduler_io_result(size ? (ssize_t)size : -1, EAGAIN);
}

static VALUE contents(VALUE self, VALUE buffer) {
    const void *start;
    size_t size;
    rb_io_buffer_get_bytes_for_reading(buffer, &start, &size);
    return rb_str_new(start, (long)size);
}

static VALUE look_up(VALUE self, VALUE hash, VALUE key) {
    st_data_t value = Qnil;
    st_lookup(RHASH_TBL(hash), key, &value);
    return rb_assoc_new(SIZET2NUM(RHASH_TBL(hash)->num_entries), value);
}

static VALUE search(VALUE self, VALUE source, VALUE text) {
    OnigRegex pattern;
    OnigErrorInfo error;
    const UChar *start = (UChar *)RSTRING_PTR(text), *end = (UChar *)RSTRING_END(text);
    if (onig_new(&pattern, (UChar *)RSTRING_PTR(source), (UChar *)RSTRING_END(source), ONIG_OPTION_DEFAULT,
                 ONIG_ENCODING_ASCII, ONIG_SYNTAX_DEFAULT, &error) != ONIG_NORMAL) {
        return Qfalse;
    }
    OnigRegion *region = onig_region_new();
    VALUE found = rb_ary_new_from_args(1, LONG2NUM(onig_search(pattern, start, end, start, end, NULL, 0)));
    if (onig_search(pattern, start, end, start, end, region, 0) >= 0) rb_ary_push(found, LONG2NUM(region->end[1]));
    onig_region_free(region, 1);
    onig_free(pattern);
    return found;
}

static VALUE new_class(VALUE self, VALUE parent) { return rb_define_class_id(rb_intern("Ignored"), parent); }

static VALUE nameless_variable(VALUE self) { return rb_ivar_get(self, 0); }

static VALUE try_load(VALUE self, VALUE path) {
    int state;
    rb_load_protect(path, 0, &state);
    VALUE error = rb_errinfo();
    return rb_set_errinfo(Qnil), state ? rb_obj_class(error) : Qnil;
}

void Init_insides(void) {
    rb_define_global_function("capitalize", capitalize, 1);
    rb_define_global_function("contents", contents, 1);
    rb_define_global_function("look_up", look_up, 2);
    rb_define_global_function("search", search, 2);
    rb_define_global_function("new_class", new_class, 1);
    rb_define_global_function("nameless_variable", nameless_variable, 0);
    rb_define_global_function("try_load", try_load, 1);
}
