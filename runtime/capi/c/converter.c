/* `rb_econv_t`, which stands for an Encoding::Converter. */

struct rb_econv_t {
    VALUE converter;
};

API rb_econv_t *rb_econv_open_opts(const char *from, const char *to, int flags, VALUE options) {
    VALUE converter = PRELUDE("new_converter", text_or_nil(from), text_or_nil(to), INT2NUM(flags), options);
    if (NIL_P(converter)) return NULL;
    rb_econv_t *handle = ALLOC(rb_econv_t);
    handle->converter = converter;
    rb_gc_register_address(&handle->converter);
    return handle;
}

API rb_econv_t *rb_econv_open(const char *from, const char *to, int flags) {
    return rb_econv_open_opts(from, to, flags, Qnil);
}

API void rb_econv_check_error(rb_econv_t *handle) { PRELUDE("check_converter", handle->converter); }

API void rb_econv_close(rb_econv_t *handle) {
    rb_gc_unregister_address(&handle->converter);
    xfree(handle);
}

/* The options stay as they are: whatever takes the flags takes them too. */
API int rb_econv_prepare_options(VALUE options, VALUE *prepared, int flags) { return *prepared = options, flags; }

API int rb_econv_prepare_opts(VALUE options, VALUE *prepared) { return rb_econv_prepare_options(options, prepared, 0); }

API rb_econv_result_t rb_econv_convert(rb_econv_t *handle, const unsigned char **in, const unsigned char *in_end,
                                       unsigned char **out, unsigned char *out_end, int flags) {
    long given = in && *in ? in_end - *in : 0, room = out && *out ? out_end - *out : 0;
    VALUE source = rb_str_new(given ? (const char *)*in : "", given), target = rb_str_new("", 0);
    VALUE result = PRELUDE("convert_part", handle->converter, source, target, LONG2NUM(room), INT2NUM(flags));
    if (given) *in += given - RSTRING_LEN(source);
    if (room) *out = mempcpy(*out, RSTRING_PTR(target), (size_t)RSTRING_LEN(target));
    return (rb_econv_result_t)FIX2INT(result);
}

API VALUE rb_econv_str_append(rb_econv_t *handle, VALUE source, VALUE target, int flags) {
    if (NIL_P(target)) target = rb_str_new("", 0);
    PRELUDE("convert_part", handle->converter, rb_str_dup(source), target, Qnil, INT2NUM(flags & ~ECONV_AFTER_OUTPUT));
    rb_econv_check_error(handle);
    return target;
}

API VALUE rb_econv_str_convert(rb_econv_t *handle, VALUE source, int flags) {
    return rb_econv_str_append(handle, source, Qnil, flags);
}

API int rb_io_extract_encoding_option(VALUE options, rb_encoding **inner, rb_encoding **outer, int *mode) {
    VALUE pair = PRELUDE("encodings_in_options", options);
    if (NIL_P(pair)) return (void)mode, false;
    *inner = encoding_or_null(RARRAY_AREF(pair, 0)), *outer = encoding_or_null(RARRAY_AREF(pair, 1));
    return true;
}
