/* Functions with a variable number of arguments, and reading a method's own. */

/* Declares `values`, with the `count` arguments after `last`. */
#define TAKE_VALUES(last, count) \
    VALUE values[(count) > 0 ? (count) : 1]; \
    WITH_ARGS(values[0], last, read_values(values, count, args))

static inline VALUE read_values(VALUE *values, long count, va_list args) {
    for (long index = 0; index < count; index++) values[index] = va_arg(args, VALUE);
    return count > 0 ? values[0] : Qnil;
}

API VALUE rb_funcall(VALUE receiver, ID name, int count, ...) {
    TAKE_VALUES(count, count);
    return rb_funcallv(receiver, name, count, values);
}

API VALUE rb_yield_values(int count, ...) {
    TAKE_VALUES(count, count);
    return rb_yield_values2(count, values);
}

API VALUE rb_ary_new_from_args(long count, ...) {
    TAKE_VALUES(count, count);
    return rb_ary_new_from_values(count, values);
}

API VALUE rb_struct_new(VALUE klass, ...) {
    int count = RARRAY_LENINT(rb_struct_s_members(klass));
    TAKE_VALUES(klass, count);
    return rb_class_new_instance(count, values, klass);
}

static VALUE read_until_zero(va_list args) {
    VALUE all = rb_ary_new();
    for (VALUE next; (next = va_arg(args, VALUE));) rb_ary_push(all, next);
    return all;
}

static VALUE read_names(va_list args) {
    VALUE all = rb_ary_new();
    for (const char *next; (next = va_arg(args, const char *));) rb_ary_push(all, ID2SYM(rb_intern(next)));
    return all;
}

API VALUE rb_rescue2(rb_callback body, VALUE data, rb_callback handler, VALUE handler_data, ...) {
    WITH_ARGS(VALUE classes, handler_data, read_until_zero(args));
    return rb_tancho_rescue(body, data, handler, handler_data, classes);
}

static VALUE kept(VALUE klass) { return rb_gc_register_mark_object(klass), klass; }

API VALUE rb_struct_define(const char *name, ...) {
    WITH_ARGS(VALUE members, name, read_names(args));
    return kept(PRELUDE("define_struct", text_or_nil(name), members));
}

API VALUE rb_struct_define_under(VALUE outer, const char *name, ...) {
    WITH_ARGS(VALUE members, name, read_names(args));
    return kept(PRELUDE("define_struct_under", outer, text_or_nil(name), members));
}

API VALUE rb_data_define(VALUE superclass, ...) {
    WITH_ARGS(VALUE members, superclass, read_names(args));
    if (!superclass) superclass = rb_path2class("Data");
    if (!RB_TYPE_P(superclass, T_CLASS)) rb_unexpected_type(superclass, T_CLASS);
    return PRELUDE("define_data", superclass, members);
}

static int read_digit(const char **format) { return ISDIGIT(**format) ? *(*format)++ - '0' : 0; }

static bool read_mark(const char **format, char mark) { return **format == mark && ++*format; }

static int scan_args(int mode, int argc, const VALUE *argv, const char *format, va_list args) {
    const char *cursor = format;
    int leading = read_digit(&cursor), optional = read_digit(&cursor);
    bool has_rest = read_mark(&cursor, '*');
    int trailing = read_digit(&cursor);
    bool has_keywords = read_mark(&cursor, ':'), has_block = read_mark(&cursor, '&');
    if (*cursor) rb_fatal("bad scan arg format: %s", format);

    VALUE keywords = Qnil, *variable;
    if (has_keywords && argc > 0) {
        bool are_given = mode == RB_SCAN_ARGS_LAST_HASH_KEYWORDS
                             ? RB_TYPE_P(argv[argc - 1], T_HASH)
                             : mode == RB_SCAN_ARGS_KEYWORDS || RTEST(tancho_current_call()->keywords);
        if (are_given) keywords = rb_hash_dup(argv[--argc]);
    }
    rb_check_arity(argc, leading + trailing, has_rest ? UNLIMITED_ARGUMENTS : leading + optional + trailing);

#define ASSIGN(value) \
    if ((variable = va_arg(args, VALUE *))) *variable = (value)
    int next = 0, end = argc - trailing;
    for (int index = 0; index < leading + optional; index++, next += next < end) ASSIGN(next < end ? argv[next] : Qnil);
    if (has_rest) ASSIGN(rb_ary_new_from_values(end - next, argv + next));
    for (next = end; next < argc; next++) ASSIGN(argv[next]);
    if (has_keywords) ASSIGN(keywords);
    if (has_block) ASSIGN(tancho_current_call()->block);
    return argc;
}

API int rb_scan_args(int argc, const VALUE *argv, const char *format, ...) {
    WITH_ARGS(int count, format, scan_args(RB_SCAN_ARGS_PASS_CALLED_KEYWORDS, argc, argv, format, args));
    return count;
}

API int rb_scan_args_kw(int mode, int argc, const VALUE *argv, const char *format, ...) {
    WITH_ARGS(int count, format, scan_args(mode, argc, argv, format, args));
    return count;
}

/* Those that are found are removed from the Hash, unless there is nowhere to put them. */
API int rb_get_kwargs(VALUE keywords, const ID *names, int required, int optional, VALUE *values) {
    bool allows_others = optional < 0;
    int wanted = required + (allows_others ? -1 - optional : optional), found = 0;
    VALUE missing = Qnil;
    if (!NIL_P(keywords) && !values) keywords = rb_hash_dup(keywords);
    for (int index = 0; index < wanted; index++) {
        VALUE name = ID2SYM(names[index]), value = NIL_P(keywords) ? Qundef : rb_hash_lookup2(keywords, name, Qundef);
        if (value != Qundef) found++, rb_hash_delete(keywords, name);
        else if (index < required) missing = rb_ary_push(NIL_P(missing) ? rb_ary_new() : missing, name);
        if (values) values[index] = value;
    }
    if (!NIL_P(missing)) rb_tancho_keyword_error(true, missing);
    if (!allows_others && !NIL_P(keywords) && !RHASH_EMPTY_P(keywords))
        rb_tancho_keyword_error(false, rb_hash_keys(keywords));
    return found;
}

API VALUE rb_extract_keywords(VALUE *hash) {
    VALUE parts = PRELUDE("split_keywords", *hash);
    *hash = RARRAY_AREF(parts, 1);
    return RARRAY_AREF(parts, 0);
}
