/* Running without the lock, and coming back for it. */
#include <ruby.h>
#include <ruby/thread.h>

static void *read_byte(void *fd) {
    char byte;
    return (void *)(long)(read(*(int *)fd, &byte, 1) == 1 ? byte : -errno);
}

static VALUE blocking_read(VALUE self, VALUE descriptor) {
    int fd = NUM2INT(descriptor);
    long byte;
    do byte = (long)rb_thread_call_without_gvl(read_byte, &fd, RUBY_UBF_IO, NULL);
    while (byte == -EINTR);
    return LONG2NUM(byte);
}

static void *call_block(void *block) { return (void *)rb_funcall((VALUE)block, rb_intern("call"), 0); }

static void *come_back(void *block) { return rb_thread_call_with_gvl(call_block, block); }

static VALUE round_trip(VALUE self) {
    VALUE block = rb_block_proc(), result = (VALUE)rb_thread_call_without_gvl(come_back, (void *)block, NULL, NULL);
    return RB_GC_GUARD(block), result;
}

/* The result lives only in this frame, while the function is without the lock. */
static void *keep_across_wait(void *data) {
    VALUE *arguments = data;
    void *result = rb_thread_call_with_gvl(call_block, (void *)arguments[0]);
    char byte = '.';
    return write((int)arguments[1], &byte, 1) == 1 && read((int)arguments[2], &byte, 1) == 1 ? result : (void *)Qnil;
}

static VALUE result_after_wait(VALUE self, VALUE out, VALUE in) {
    VALUE arguments[] = {rb_block_proc(), (VALUE)NUM2INT(out), (VALUE)NUM2INT(in)};
    return (VALUE)rb_thread_call_without_gvl(keep_across_wait, arguments, NULL, NULL);
}

void Init_unlocked(void) {
    rb_define_global_function("blocking_read", blocking_read, 1);
    rb_define_global_function("round_trip", round_trip, 0);
    rb_define_global_function("result_after_wait", result_after_wait, 2);
}
