/* Raising and warning, where that takes a format or `errno`. */

#define FORMAT_MESSAGE WITH_ARGS(VALUE message, format, rb_vsprintf(format, args))

API NEVER rb_raise(VALUE klass, const char *format, ...) {
    FORMAT_MESSAGE;
    rb_exc_raise(rb_exc_new_str(klass, message));
}

API NEVER rb_enc_raise(rb_encoding *encoding, VALUE klass, const char *format, ...) {
    WITH_ARGS(VALUE message, format, rb_enc_vsprintf(encoding, format, args));
    rb_exc_raise(rb_exc_new_str(klass, message));
}

API NEVER rb_fatal(const char *format, ...) {
    FORMAT_MESSAGE;
    rb_exc_raise(rb_exc_new_str(rb_eFatal, message));
}

API NEVER rb_loaderror(const char *format, ...) {
    FORMAT_MESSAGE;
    rb_exc_raise(rb_exc_new_str(rb_eLoadError, message));
}

API NEVER rb_name_error_str(VALUE name, const char *format, ...) {
    FORMAT_MESSAGE;
    rb_exc_raise(rb_class_new_instance(2, (VALUE[]){message, name}, rb_eNameError));
}

API NEVER rb_name_error(ID name, const char *format, ...) {
    FORMAT_MESSAGE;
    rb_name_error_str(ID2SYM(name), "%" PRIsVALUE, message);
}

API NEVER rb_frozen_error_raise(VALUE receiver, const char *format, ...) {
    FORMAT_MESSAGE;
    rb_exc_raise(PRELUDE("frozen_error", message, receiver));
}

API NEVER rb_error_frozen(const char *what) { rb_raise(rb_eFrozenError, "can't modify frozen %s", what); }

/* The heap may be in any state, so this uses none of it. */
API NEVER rb_bug(const char *format, ...) {
    if (ruby_thread_has_gvl_p()) rb_tancho_flush_output();
    fputs("tancho: a C extension reports a bug: ", stderr);
    WITH_ARGS(int written, format, vfprintf(stderr, format, args));
    if (written >= 0) fputc('\n', stderr);
    abort();
}

API NEVER rb_bug_errno(const char *message, int number) { rb_bug("%s: %s", message, strerror(number)); }

API NEVER rb_notimplement(void) {
    rb_raise(rb_eNotImpError, "%" PRIsVALUE "() function is unimplemented on this machine",
             rb_id2str(rb_frame_this_func()));
}

API VALUE rb_f_notimplement(int argc, const VALUE *argv, VALUE self, VALUE marker) {
    (void)argc, (void)argv, (void)self, (void)marker, rb_notimplement();
}

API NEVER rb_syserr_fail_str(int number, VALUE detail) { rb_exc_raise(rb_syserr_new_str(number, detail)); }

API NEVER rb_syserr_fail(int number, const char *detail) { rb_exc_raise(rb_syserr_new(number, detail)); }

API NEVER rb_sys_fail_str(VALUE detail) { rb_syserr_fail_str(errno, detail); }

API NEVER rb_sys_fail(const char *detail) { rb_syserr_fail(errno, detail); }

API NEVER rb_mod_sys_fail(VALUE module, const char *detail) { rb_mod_syserr_fail(module, errno, detail); }

API NEVER rb_mod_syserr_fail(VALUE module, int number, const char *detail) {
    VALUE exception = rb_syserr_new(number, detail);
    rb_extend_object(exception, module);
    rb_exc_raise(exception);
}

API NEVER rb_readwrite_sys_fail(enum rb_io_wait_readwrite waiting, const char *detail) {
    rb_readwrite_syserr_fail(waiting, errno, detail);
}

API void rb_warn(const char *format, ...) {
    if (NIL_P(ruby_verbose)) return;
    FORMAT_MESSAGE;
    PRELUDE("warn", message, INT2FIX(RB_WARN_CATEGORY_NONE));
}

API void rb_warning(const char *format, ...) {
    if (!RTEST(ruby_verbose)) return;
    FORMAT_MESSAGE;
    PRELUDE("warn", message, INT2FIX(RB_WARN_CATEGORY_NONE));
}

API void rb_category_warn(rb_warning_category_t category, const char *format, ...) {
    FORMAT_MESSAGE;
    PRELUDE("warn", message, INT2FIX(category));
}

API void rb_category_warning(rb_warning_category_t category, const char *format, ...) {
    if (!RTEST(ruby_verbose)) return;
    FORMAT_MESSAGE;
    PRELUDE("warn", message, INT2FIX(category));
}

API void rb_sys_warning(const char *format, ...) {
    int number = errno;
    FORMAT_MESSAGE;
    rb_warning("%" PRIsVALUE ": %s", message, strerror(number));
    errno = number;
}

static VALUE evaluate(VALUE source) { return rb_eval_string((const char *)source); }

API VALUE rb_eval_string_protect(const char *source, int *state) {
    return rb_protect((rb_callback)evaluate, (VALUE)source, state);
}

static VALUE load_file(VALUE args) { return rb_load(((VALUE *)args)[0], (int)((VALUE *)args)[1]), Qnil; }

API void rb_load_protect(VALUE path, int wraps, int *state) {
    rb_protect((rb_callback)load_file, (VALUE)(VALUE[]){path, (VALUE)wraps}, state);
}

API VALUE rb_catch_obj(VALUE tag, rb_callback body, VALUE data) {
    return PRELUDE("catch_with", tag, rb_proc_new(body, data));
}

API VALUE rb_catch(const char *tag, rb_callback body, VALUE data) {
    return rb_catch_obj(tag ? ID2SYM(rb_intern(tag)) : rb_obj_alloc(rb_cObject), body, data);
}
