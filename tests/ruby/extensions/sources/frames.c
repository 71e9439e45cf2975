/* The bindings of the running frames. */
#include <ruby.h>
#include <ruby/debug.h>

static VALUE collect(const rb_debug_inspector_t *inspector, void *unused) {
    VALUE bindings = rb_ary_new();
    long count = RARRAY_LEN(rb_debug_inspector_backtrace_locations(inspector));
    for (long index = 0; index < count; index++) {
        VALUE binding = rb_debug_inspector_frame_binding_get(inspector, index);
        if (!NIL_P(binding)) rb_ary_push(bindings, binding);
    }
    return bindings;
}

static VALUE bindings(VALUE self) { return rb_debug_inspector_open(collect, NULL); }

static VALUE own_binding(VALUE self) { return rb_binding_new(); }

void Init_frames(void) {
    rb_define_global_function("bindings", bindings, 0);
    rb_define_global_function("own_binding", own_binding, 0);
}
