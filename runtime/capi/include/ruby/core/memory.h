/* Memory from `malloc`, and what the collector has to be told. */

#define xmalloc ruby_xmalloc
#define xmalloc2 ruby_xmalloc2
#define xcalloc ruby_xcalloc
#define xrealloc ruby_xrealloc
#define xrealloc2 ruby_xrealloc2
#define xfree ruby_xfree
#define RB_ALLOC(type) ((type *)ruby_xmalloc(sizeof(type)))
#define RB_ALLOC_N(type, count) ((type *)ruby_xmalloc2(count, sizeof(type)))
#define RB_ZALLOC(type) RB_ZALLOC_N(type, 1)
#define RB_ZALLOC_N(type, count) ((type *)ruby_xcalloc(count, sizeof(type)))
#define RB_REALLOC_N(variable, type, count) \
    ((variable) = (type *)ruby_xrealloc2((void *)(variable), count, sizeof(type)))
#define ALLOCA_N(type, count) ((type *)alloca(sizeof(type) * (count)))

/* Scratch memory that the collector scans, and frees if an exception skips `ALLOCV_END`. */
#define RUBY_ALLOCV_LIMIT 1024
#define RB_ALLOCV_N(type, holder, count) \
    ((type *)((size_t)(count) < RUBY_ALLOCV_LIMIT / sizeof(type) \
                  ? ((holder) = 0, alloca((size_t)(count) * sizeof(type))) \
                  : rb_alloc_tmp_buffer2(&(holder), (long)(count), sizeof(type))))
#define RB_ALLOCV(holder, bytes) ((void *)RB_ALLOCV_N(char, holder, bytes))
#define RB_ALLOCV_END(holder) rb_free_tmp_buffer(&(holder))
#define rb_alloc_tmp_buffer(holder, bytes) rb_alloc_tmp_buffer2(holder, bytes, 1)
#define ALLOC RB_ALLOC
#define ALLOC_N RB_ALLOC_N
#define ZALLOC RB_ZALLOC
#define ZALLOC_N RB_ZALLOC_N
#define REALLOC_N RB_REALLOC_N
#define ALLOCV RB_ALLOCV
#define ALLOCV_N RB_ALLOCV_N
#define ALLOCV_END RB_ALLOCV_END

static inline void *ruby_nonempty_memcpy(void *to, const void *from, size_t bytes) {
    return bytes ? memcpy(to, from, bytes) : to;
}

#define MEMZERO(to, type, count) memset(to, 0, sizeof(type) * (size_t)(count))
#define MEMCPY(to, from, type, count) ruby_nonempty_memcpy(to, from, sizeof(type) * (size_t)(count))
#define MEMMOVE(to, from, type, count) memmove(to, from, sizeof(type) * (size_t)(count))
#define MEMCMP(left, right, type, count) memcmp(left, right, sizeof(type) * (size_t)(count))

#define RB_GC_GUARD(variable) \
    (*__extension__({ \
        volatile VALUE *rb_guarded = &(variable); \
        __asm__ volatile("" : : "m"(*rb_guarded)); \
        rb_guarded; \
    }))

static inline VALUE rb_tancho_written(VALUE holder, VALUE value) {
    if (!RB_SPECIAL_CONST_P(holder) && (RBASIC(holder)->flags & RB_TANCHO_OLD)) rb_gc_writebarrier(holder, value);
    return holder;
}

static inline VALUE rb_tancho_write(VALUE holder, VALUE *slot, VALUE value) {
    *slot = value;
    return rb_tancho_written(holder, value);
}

#define RB_OBJ_WRITE(holder, slot, value) rb_tancho_write((VALUE)(holder), (VALUE *)(slot), (VALUE)(value))
#define RB_OBJ_WRITTEN(holder, old, value) ((void)(old), rb_tancho_written((VALUE)(holder), (VALUE)(value)))
#define USE_RGENGC 1

/* Objects never move. */
#define rb_gc_mark_movable rb_gc_mark
static inline VALUE rb_gc_location(VALUE value) { return value; }
static inline void rb_gc_mark_and_move(VALUE *slot) { rb_gc_mark(*slot); }
#define rb_global_variable rb_gc_register_address
