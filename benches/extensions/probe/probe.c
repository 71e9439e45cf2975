#include <ruby.h>

static VALUE nothing(VALUE self) { return Qnil; }

static VALUE count(VALUE self, VALUE limit) {
    for (long number = 0, end = NUM2LONG(limit); number < end; number++) rb_yield(LONG2FIX(number));
    return self;
}

void Init_probe(void) {
    VALUE probe = rb_define_module("Probe");
    rb_define_singleton_method(probe, "nothing", nothing, 0);
    rb_define_singleton_method(probe, "count", count, 1);
}
