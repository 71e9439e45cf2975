/* `malloc` that raises, and that the collector takes into account. Any thread may call it, with or without the lock. */

#include <malloc.h>

static __thread long malloc_balance __attribute__((tls_model("initial-exec")));

long tancho_take_malloc_balance(void) {
    long balance = malloc_balance;
    malloc_balance = 0;
    return balance;
}

static void *raise_no_memory(void *unused) { (void)unused, rb_memerror(); }

static void *counted(void *memory) {
    if (!memory) rb_thread_call_with_gvl(raise_no_memory, NULL);
    malloc_balance += (long)malloc_usable_size(memory);
    return memory;
}

static size_t product(size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes)) {
        rb_raise(rb_eArgError, "integer overflow: %zu * %zu > %zu", count, size, SIZE_MAX);
    }
    return bytes ? bytes : 1;
}

API void *ruby_xmalloc(size_t bytes) { return counted(malloc(bytes ? bytes : 1)); }

API void *ruby_xmalloc2(size_t count, size_t size) { return ruby_xmalloc(product(count, size)); }

API void *ruby_xcalloc(size_t count, size_t size) { return counted(calloc(1, product(count, size))); }

API void *ruby_xrealloc2(void *memory, size_t count, size_t size) {
    return ruby_xrealloc(memory, product(count, size));
}

API char *ruby_strdup(const char *text) { return counted(strdup(text)); }

API void rb_gc_adjust_memory_usage(ssize_t change) { malloc_balance += change; }

API void *ruby_xrealloc(void *memory, size_t bytes) {
    malloc_balance -= (long)malloc_usable_size(memory);
    return counted(realloc(memory, bytes ? bytes : 1));
}

API void ruby_xfree(void *memory) {
    malloc_balance -= (long)malloc_usable_size(memory);
    free(memory);
}

API VALUE rb_data_object_zalloc(VALUE klass, size_t bytes, rb_callback mark, rb_callback release) {
    VALUE object = rb_data_object_wrap(klass, NULL, mark, release);
    DATA_PTR(object) = ruby_xcalloc(1, bytes);
    return object;
}

API VALUE rb_data_typed_object_zalloc(VALUE klass, size_t bytes, const rb_data_type_t *type) {
    VALUE object = rb_data_typed_object_wrap(klass, NULL, type);
    DATA_PTR(object) = ruby_xcalloc(1, bytes);
    return object;
}

API void rb_gc_mark_locations(const VALUE *start, const VALUE *end) {
    while (start < end) rb_gc_mark_maybe(*start++);
}

static void mark_scratch(void *memory) {
    rb_gc_mark_locations(memory, (VALUE *)memory + malloc_usable_size(memory) / sizeof(VALUE));
}

API void *rb_alloc_tmp_buffer2(volatile VALUE *holder, long count, size_t size) {
    static const rb_data_type_t scratch = {
        "scratch", {.dmark = mark_scratch, .dfree = RUBY_DEFAULT_FREE}, NULL, NULL, 0};
    if (count < 0) rb_raise(rb_eArgError, "negative buffer size (or size too big)");
    *holder = rb_data_typed_object_zalloc(0, product((size_t)count, size), &scratch);
    return DATA_PTR(*holder);
}

API void rb_free_tmp_buffer(volatile VALUE *holder) {
    if (!*holder) return;
    ruby_xfree(DATA_PTR(*holder));
    DATA_PTR(*holder) = NULL;
    *holder = 0;
}

API void rb_mem_clear(VALUE *values, long count) {
    while (count-- > 0) *values++ = Qnil;
}

/* Hints that a collector which never moves, and frees only what it finds dead, has no use for. */
API void rb_str_free(VALUE string) { (void)string; }

API void rb_ary_free(VALUE array) { (void)array; }

API VALUE rb_obj_hide(VALUE object) { return object; }

API VALUE rb_obj_reveal(VALUE object, VALUE klass) { return (void)klass, object; }
