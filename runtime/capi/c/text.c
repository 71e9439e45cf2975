/* Strings, encodings and digits, where the caller passes pointers. */

#include <locale.h>

const char ruby_hexdigits[] = "0123456789abcdef0123456789ABCDEF";

API VALUE rb_string_value(volatile VALUE *variable) { return *variable = rb_str_to_str(*variable); }

API char *rb_string_value_ptr(volatile VALUE *variable) { return StringValuePtr(*variable); }

API char *rb_string_value_cstr(volatile VALUE *variable) {
    rb_tancho_check_no_null(StringValue(*variable));
    return RSTRING_PTR(*variable);
}

API VALUE rb_str_tmp_new(long length) { return rb_str_new(NULL, length); }

API VALUE rb_str_export(VALUE string) { return rb_str_export_to_enc(string, rb_default_external_encoding()); }

API VALUE rb_str_export_locale(VALUE string) { return rb_str_export_to_enc(string, rb_locale_encoding()); }

API VALUE rb_external_str_new(const char *start, long length) {
    return rb_external_str_new_with_enc(start, length, rb_default_external_encoding());
}

API VALUE rb_locale_str_new(const char *start, long length) {
    return rb_external_str_new_with_enc(start, length, rb_locale_encoding());
}

API VALUE rb_filesystem_str_new(const char *start, long length) { return rb_external_str_new(start, length); }

API VALUE rb_external_str_new_cstr(const char *text) { return rb_external_str_new(text, (long)strlen(text)); }

API VALUE rb_locale_str_new_cstr(const char *text) { return rb_locale_str_new(text, (long)strlen(text)); }

API VALUE rb_filesystem_str_new_cstr(const char *text) { return rb_external_str_new_cstr(text); }

API VALUE rb_interned_str_cstr(const char *text) { return rb_interned_str(text, (long)strlen(text)); }

API VALUE rb_enc_interned_str_cstr(const char *text, rb_encoding *encoding) {
    return rb_enc_interned_str(text, (long)strlen(text), encoding);
}

API VALUE rb_interned_str(const char *start, long length) {
    VALUE string = rb_usascii_str_new(start, length);
    return rb_str_to_interned_str(rb_enc_str_asciionly_p(string) ? string : rb_enc_associate(string, NULL));
}

API VALUE rb_check_symbol(volatile VALUE *name) {
    if (SYMBOL_P(*name)) return *name;
    if (NIL_P(rb_check_string_type(*name)))
        rb_raise(rb_eTypeError, "%+" PRIsVALUE " is not a symbol nor a string", *name);
    VALUE string = StringValue(*name);
    return rb_check_symbol_cstr(RSTRING_PTR(string), RSTRING_LEN(string), rb_enc_get(string));
}

static ID id_or_zero(VALUE symbol) { return NIL_P(symbol) ? 0 : SYM2ID(symbol); }

API ID rb_check_id(volatile VALUE *name) { return id_or_zero(rb_check_symbol(name)); }

API ID rb_check_id_cstr(const char *start, long length, rb_encoding *encoding) {
    return id_or_zero(rb_check_symbol_cstr(start, length, encoding));
}

API int rb_enc_to_index(rb_encoding *encoding) { return encoding ? encoding->ruby_encoding_index : 0; }

API int rb_ascii8bit_encindex(void) { return RUBY_ENCINDEX_ASCII_8BIT; }

API int rb_utf8_encindex(void) { return RUBY_ENCINDEX_UTF_8; }

API int rb_usascii_encindex(void) { return RUBY_ENCINDEX_US_ASCII; }

API int rb_locale_encindex(void) { return rb_enc_to_index(rb_locale_encoding()); }

API int rb_filesystem_encindex(void) { return rb_enc_to_index(rb_filesystem_encoding()); }

API rb_encoding *rb_filesystem_encoding(void) { return rb_default_external_encoding(); }

API VALUE rb_enc_default_external(void) { return rb_enc_from_encoding(rb_default_external_encoding()); }

API VALUE rb_enc_default_internal(void) { return rb_enc_from_encoding(rb_default_internal_encoding()); }

API char *rb_enc_left_char_head(const char *start, const char *at, const char *end, rb_encoding *encoding) {
    return rb_tancho_char_start(start, end, at - start, encoding);
}

API char *rb_enc_right_char_head(const char *start, const char *at, const char *end, rb_encoding *encoding) {
    char *head = rb_enc_left_char_head(start, at, end, encoding);
    return head < at ? head + rb_enc_mbclen(head, end, encoding) : head;
}

API char *rb_enc_prev_char(const char *start, const char *at, const char *end, rb_encoding *encoding) {
    return at > start ? rb_enc_left_char_head(start, at - 1, end, encoding) : NULL;
}

API int rb_enc_ascget(const char *start, const char *end, int *length, rb_encoding *encoding) {
    if (!MBCLEN_CHARFOUND_P(rb_enc_precise_mbclen(start, end, encoding))) return -1;
    unsigned int code = rb_enc_codepoint_len(start, end, length, encoding);
    return code < 128 ? (int)code : -1;
}

static int copy_out(char *out, VALUE string) {
    return memcpy(out, RSTRING_PTR(string), (size_t)RSTRING_LEN(string)), RSTRING_LENINT(string);
}

API int rb_uv_to_utf8(char *out, unsigned long code) { return copy_out(out, PRELUDE("utf8_of", ULONG2NUM(code))); }

API int rb_tancho_case_fold(const char **cursor, const char *end, char *out, rb_encoding *encoding) {
    VALUE character = rb_enc_str_new(*cursor, rb_enc_mbclen(*cursor, end, encoding), encoding);
    *cursor += RSTRING_LEN(character);
    return copy_out(out, PRELUDE("case_fold", character));
}

API int rb_memcicmp(const void *left, const void *right, long length) {
    int order = 0;
    for (long at = 0; at < length && !order; at++)
        order = TOLOWER(((unsigned char *)left)[at]) - TOLOWER(((unsigned char *)right)[at]);
    return order;
}

API long rb_memsearch(const void *needle, long needle_length, const void *text, long length, rb_encoding *encoding) {
    for (const char *at = text; (at = memmem(at, (size_t)((char *)text + length - at), needle, (size_t)needle_length));
         at++) {
        if ((at - (char *)text) % rb_enc_mbminlen(encoding) == 0) return at - (char *)text;
    }
    return -1;
}

/* clang-format off */
#define DIGITS_FROM(character, value) \
    [character] = value, value + 1, value + 2, value + 3, value + 4, value + 5, value + 6, value + 7, value + 8, value + 9
#define LETTERS_FROM(a) DIGITS_FROM(a, 10), DIGITS_FROM(a + 10, 20), 30, 31, 32, 33, 34, 35
const signed char ruby_digit36_to_number_table[256] = {
    [0 ... '0' - 1] = -1, DIGITS_FROM('0', 0), ['9' + 1 ... 'A' - 1] = -1, LETTERS_FROM('A'),
    ['Z' + 1 ... 'a' - 1] = -1, LETTERS_FROM('a'), ['z' + 1 ... 255] = -1,
};

/* clang-format on */

/* A negative `most` sets no limit. */
API unsigned long ruby_scan_digits(const char *start, ssize_t most, int base, size_t *used, int *overflowed) {
    unsigned long number = 0;
    *overflowed = false;
    for (*used = 0; *used < (size_t)most; ++*used) {
        int digit = ruby_digit36_to_number_table[(unsigned char)start[*used]];
        if (digit < 0 || digit >= base) break;
        *overflowed |= __builtin_mul_overflow(number, base, &number);
        *overflowed |= __builtin_add_overflow(number, digit, &number);
    }
    return number;
}

API unsigned long ruby_scan_hex(const char *start, size_t most, size_t *used) {
    return ruby_scan_digits(start, (ssize_t)most, 16, used, &(int){0});
}

API unsigned long ruby_scan_oct(const char *start, size_t most, size_t *used) {
    return ruby_scan_digits(start, (ssize_t)most, 8, used, &(int){0});
}

/* It knows no locale, infinity or NaN. */
API double ruby_strtod(const char *text, char **end) {
    static locale_t plain;
    const char *first = text + (*text == '+' || *text == '-');
    if (!plain) plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (ISDIGIT(*first) || *first == '.') return strtod_l(text, end, plain);
    if (end) *end = (char *)text;
    return 0;
}

API size_t ruby_strlcpy(char *out, const char *text, size_t size) { return (size_t)snprintf(out, size, "%s", text); }

API size_t ruby_strlcat(char *out, const char *text, size_t size) {
    size_t used = strnlen(out, size);
    return used + ruby_strlcpy(out + used, text, size - used);
}
