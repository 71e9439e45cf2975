/* `printf` into a String, with PRIsVALUE for objects. The C library formats everything else. */

struct directive {
    /* From the `%`, with `*.*` for the width and precision, and without the size and conversion. */
    char start[16];
    int width, precision;
    char size, conversion;
};

static int read_count(const char **cursor, va_list *args) {
    if (**cursor == '*') return ++*cursor, va_arg(*args, int);
    int count = 0;
    while (ISDIGIT(**cursor) && count < INT_MAX / 10 - 1) count = count * 10 + *(*cursor)++ - '0';
    return count;
}

static struct directive read_directive(const char **cursor, va_list *args) {
    struct directive directive = {"%", 0, -1, 0, 0};
    size_t flags = strspn(++*cursor, "-+ #0'");
    strcat(strncat(directive.start, *cursor, flags < 6 ? flags : 6), "*.*");
    *cursor += flags;
    directive.width = read_count(cursor, args);
    if (**cursor == '.') ++*cursor, directive.precision = read_count(cursor, args);
    for (; **cursor && strchr("hlLqjzt", **cursor); ++*cursor) {
        directive.size = **cursor == 'h' && directive.size == 'h' ? 'b' : **cursor;
    }
    if ((directive.conversion = **cursor)) ++*cursor;
    return directive;
}

static void append_formatted(VALUE string, const char *format, ...) {
    char *text;
    WITH_ARGS(int length, format, vasprintf(&text, format, args));
    if (length < 0) rb_memerror();
    VALUE piece = rb_str_new(text, length);
    free(text);
    rb_str_cat(string, RSTRING_PTR(piece), length);
}

static void append_object(VALUE string, const struct directive *directive, VALUE object) {
    VALUE text = strchr(directive->start, '+') ? rb_inspect(object) : rb_obj_as_string(object);
    if (directive->precision >= 0) text = rb_str_substr(text, 0, directive->precision);
    long padding = abs(directive->width) - RSTRING_LEN(text);
    bool is_left = directive->width < 0 || strchr(directive->start, '-');
    if (padding > 0 && !is_left) append_formatted(string, "%*s", (int)padding, "");
    rb_encoding *encoding = rb_enc_compatible(string, text);
    if (encoding) rb_enc_associate(string, encoding);
    rb_str_cat(string, RSTRING_PTR(text), RSTRING_LEN(text));
    if (padding > 0 && is_left) append_formatted(string, "%*s", (int)padding, "");
}

static void append_argument(VALUE string, const struct directive *directive, va_list *args) {
    char format[24], size = directive->size, conversion = directive->conversion;
    bool is_integer = conversion && strchr("diouxX", conversion), is_long = size && size != 'h' && size != 'b';
    bool is_float = conversion && strchr("aAeEfFgG", conversion);
    const char *modifier = is_float               ? (size == 'L' ? "L" : "")
                           : !is_integer || !size ? ""
                           : is_long              ? "l"
                           : size == 'h'          ? "h"
                                                  : "hh";
    snprintf(format, sizeof format, "%s%s%c", directive->start, modifier, conversion);
#define APPEND(type) append_formatted(string, format, directive->width, directive->precision, va_arg(*args, type))
    if (is_integer && is_long) APPEND(long);
    else if (is_integer || conversion == 'c') APPEND(int);
    else if (is_float && size == 'L') APPEND(long double);
    else if (is_float) APPEND(double);
    else if (conversion == 's' || conversion == 'p') APPEND(void *);
    else if (conversion) rb_str_cat(string, &conversion, 1);
}

API VALUE rb_str_vcatf(VALUE string, const char *format, va_list given) {
    va_list args;
    va_copy(args, given);
    StringValue(string);
    while (*format) {
        size_t plain = strcspn(format, "%");
        rb_str_cat(string, format, (long)plain);
        if (!*(format += plain)) break;
        struct directive directive = read_directive(&format, &args);
        if (directive.conversion == 'i' && *format == '\v')
            format++, append_object(string, &directive, va_arg(args, VALUE));
        else append_argument(string, &directive, &args);
    }
    va_end(args);
    return string;
}

API VALUE rb_enc_vsprintf(rb_encoding *encoding, const char *format, va_list args) {
    return rb_str_vcatf(rb_enc_str_new("", 0, encoding), format, args);
}

API VALUE rb_vsprintf(const char *format, va_list args) { return rb_enc_vsprintf(NULL, format, args); }

API VALUE rb_sprintf(const char *format, ...) {
    WITH_ARGS(VALUE string, format, rb_vsprintf(format, args));
    return string;
}

API VALUE rb_enc_sprintf(rb_encoding *encoding, const char *format, ...) {
    WITH_ARGS(VALUE string, format, rb_enc_vsprintf(encoding, format, args));
    return string;
}

API VALUE rb_str_catf(VALUE string, const char *format, ...) {
    WITH_ARGS(string, format, rb_str_vcatf(string, format, args));
    return string;
}
