/* C functions that Ruby code calls later, or on another thread, and running without the lock. */

/* A function and its data, which the collector keeps if it is an object. */
struct closure {
    rb_callback function;
    word data;
};

static void mark_closure(void *closure) { rb_gc_mark_maybe(((struct closure *)closure)->data); }

static VALUE proc_of(VALUE (*run)(VALUE, VALUE, int, const VALUE *), rb_callback function, word data) {
    VALUE holder =
        rb_data_object_zalloc(0, sizeof(struct closure), (rb_callback)mark_closure, (rb_callback)RUBY_DEFAULT_FREE);
    *(struct closure *)DATA_PTR(holder) = (struct closure){function, data};
    return rb_proc_new((rb_callback)run, holder);
}

#define CLOSURE(name, parameters, ...) \
    static VALUE name(VALUE first, VALUE holder, int argc, const VALUE *argv) { \
        struct closure *closure = DATA_PTR(holder); \
        (void)first, (void)argc, (void)argv; \
        return ((VALUE(*) parameters)closure->function)(__VA_ARGS__); \
    }

CLOSURE(run_with_data, (word), closure->data)
CLOSURE(run_with_first_and_data, (VALUE, word), first, closure->data)
CLOSURE(run_with_three, (VALUE, VALUE, VALUE), argv[0], argv[1], argv[2])

/* For a function that returns nothing, or an int. */
static VALUE run_for_effect(VALUE first, VALUE holder, int argc, const VALUE *argv) {
    return run_with_data(first, holder, argc, argv), Qnil;
}

static VALUE run_for_int(VALUE first, VALUE holder, int argc, const VALUE *argv) {
    return INT2FIX((int)run_with_first_and_data(first, holder, argc, argv));
}

API VALUE rb_thread_create(rb_callback body, void *data) {
    return PRELUDE("start_thread", proc_of(run_with_data, body, (word)data));
}

API VALUE rb_fiber_new(rb_callback body, VALUE data) { return PRELUDE("new_fiber", rb_proc_new(body, data)); }

API void rb_set_end_proc(rb_callback handler, VALUE data) {
    PRELUDE("call_at_exit", proc_of(run_for_effect, handler, data));
}

API void ruby_vm_at_exit(rb_callback handler) { PRELUDE("call_last", proc_of(run_for_effect, handler, 0)); }

API void rb_set_foreach(VALUE set, rb_callback visit, VALUE data) {
    PRELUDE("visit_set", set, proc_of(run_for_int, visit, data));
}

API VALUE rb_enumeratorize_with_size_kw(VALUE receiver, VALUE name, int argc, const VALUE *argv, rb_callback size,
                                        int keywords) {
    VALUE sizer = size ? proc_of(run_with_three, size, 0) : Qnil;
    return PRELUDE("new_enumerator", receiver, name, rb_ary_new_from_values(argc, argv), keywords ? Qtrue : Qfalse,
                   sizer);
}

API VALUE rb_enumeratorize_with_size(VALUE receiver, VALUE name, int argc, const VALUE *argv, rb_callback size) {
    return rb_enumeratorize_with_size_kw(receiver, name, argc, argv, size, rb_keyword_given_p());
}

API VALUE rb_enumeratorize(VALUE receiver, VALUE name, int argc, const VALUE *argv) {
    return rb_enumeratorize_with_size(receiver, name, argc, argv, NULL);
}

API VALUE rb_mutex_synchronize(VALUE mutex, rb_callback body, VALUE data) {
    rb_mutex_lock(mutex);
    return rb_ensure(body, data, (rb_callback)rb_mutex_unlock, mutex);
}

struct unlocked {
    rb_tancho_work *work;
    void *data, *result;
    int error;
};

/* Taking the lock again may change `errno`. */
static void run_unlocked(struct unlocked *job) {
    job->result = job->work(job->data);
    job->error = errno;
}

API void *rb_nogvl(rb_tancho_work *work, void *data, rb_unblock_function_t *unblock, void *unblock_data, int flags) {
    struct unlocked job = {work, data, NULL, 0};
    bool serves_interrupts = !(flags & RB_NOGVL_INTR_FAIL);
    while (!rb_tancho_without_lock((rb_callback)run_unlocked, &job, (rb_callback)unblock, unblock_data) &&
           serves_interrupts) {
        rb_thread_check_ints();
    }
    if (serves_interrupts) rb_thread_check_ints();
    errno = job.error;
    return job.result;
}

API void *rb_thread_call_without_gvl(rb_tancho_work *work, void *data, rb_unblock_function_t *unblock,
                                     void *unblock_data) {
    return rb_nogvl(work, data, unblock, unblock_data, 0);
}

API void *rb_thread_call_without_gvl2(rb_tancho_work *work, void *data, rb_unblock_function_t *unblock,
                                      void *unblock_data) {
    return rb_nogvl(work, data, unblock, unblock_data, RB_NOGVL_INTR_FAIL);
}

API void *rb_thread_call_with_gvl(rb_tancho_work *work, void *data) {
    if (!ruby_native_thread_p()) rb_bug("rb_thread_call_with_gvl was called on a thread that Ruby did not start");
    return rb_tancho_with_lock((rb_callback)work, data);
}

API void rb_native_cond_timedwait(void *condition, void *lock, unsigned long milliseconds) {
    struct timespec end;
    rb_timespec_now(&end);
    end.tv_nsec += (long)(milliseconds % 1000) * 1000000;
    end.tv_sec += (long)(milliseconds / 1000) + end.tv_nsec / 1000000000;
    end.tv_nsec %= 1000000000;
    pthread_cond_timedwait(condition, lock, &end);
}

API void rb_thread_wait_for(struct timeval time) { PRELUDE("sleep_for", DBL2NUM(time.tv_sec + time.tv_usec / 1e6)); }
