/* Encodings and the characters of strings. */
#ifndef RUBY_ENCODING_H
#define RUBY_ENCODING_H 1
#include "onigmo.h"

enum { RUBY_ENCINDEX_ASCII_8BIT, RUBY_ENCINDEX_UTF_8, RUBY_ENCINDEX_US_ASCII };

enum ruby_coderange_type {
    RUBY_ENC_CODERANGE_UNKNOWN = 0,
    RUBY_ENC_CODERANGE_7BIT = 1 << 12,
    RUBY_ENC_CODERANGE_VALID = 2 << 12,
    RUBY_ENC_CODERANGE_BROKEN = 3 << 12,
    RUBY_ENC_CODERANGE_MASK = RB_TANCHO_CODE_RANGE
};
#define ENC_CODERANGE_UNKNOWN RUBY_ENC_CODERANGE_UNKNOWN
#define ENC_CODERANGE_7BIT RUBY_ENC_CODERANGE_7BIT
#define ENC_CODERANGE_VALID RUBY_ENC_CODERANGE_VALID
#define ENC_CODERANGE_BROKEN RUBY_ENC_CODERANGE_BROKEN
#define ENC_CODERANGE_MASK RUBY_ENC_CODERANGE_MASK

static inline int RB_ENC_CODERANGE(VALUE string) { return (int)(RBASIC(string)->flags & RB_TANCHO_CODE_RANGE); }

static inline void RB_ENC_CODERANGE_SET(VALUE string, int range) {
    RBASIC(string)->flags = (RBASIC(string)->flags & ~(uint32_t)RB_TANCHO_CODE_RANGE) | (uint32_t)range;
}

static inline int RB_ENCODING_GET(VALUE value) {
    if (RB_UNLIKELY(!RB_TYPE_P(value, T_STRING))) return rb_enc_get_index(value);
    return (RBASIC(value)->flags >> RB_TANCHO_ENCODING_SHIFT) & 0xff;
}

#define RB_ENC_CODERANGE_CLEAR(string) RB_ENC_CODERANGE_SET(string, 0)
#define RB_ENC_CODERANGE_ASCIIONLY(string) (rb_enc_str_coderange(string) == ENC_CODERANGE_7BIT)
#define RB_ENC_CODERANGE_CLEAN_P(range) ((range) == ENC_CODERANGE_7BIT || (range) == ENC_CODERANGE_VALID)
#define RB_ENCODING_IS_ASCII8BIT(value) (RB_ENCODING_GET(value) == RUBY_ENCINDEX_ASCII_8BIT)
#define RB_ENCODING_CODERANGE_SET(string, index, range) \
    (rb_enc_set_index(string, index), RB_ENC_CODERANGE_SET(string, range))
#define ENCODING_INLINE_MAX 255
#define ENCODING_MAXNAMELEN 42
#define ENC_CODERANGE RB_ENC_CODERANGE
#define ENC_CODERANGE_SET RB_ENC_CODERANGE_SET
#define ENC_CODERANGE_CLEAR RB_ENC_CODERANGE_CLEAR
#define ENC_CODERANGE_ASCIIONLY RB_ENC_CODERANGE_ASCIIONLY
#define ENC_CODERANGE_CLEAN_P RB_ENC_CODERANGE_CLEAN_P
#define ENCODING_GET RB_ENCODING_GET
#define ENCODING_IS_ASCII8BIT RB_ENCODING_IS_ASCII8BIT
#define ENCODING_CODERANGE_SET RB_ENCODING_CODERANGE_SET
#define ENCODING_GET_INLINED RB_ENCODING_GET
#define RB_ENCODING_GET_INLINED RB_ENCODING_GET
#define ENCODING_SET rb_enc_set_index
#define RB_ENCODING_SET rb_enc_set_index
#define ENCODING_SET_INLINED rb_enc_set_index
#define RB_ENCODING_SET_INLINED rb_enc_set_index

static inline const char *rb_enc_name(rb_encoding *encoding) { return encoding->name; }
static inline int rb_enc_mbminlen(rb_encoding *encoding) { return encoding->min_enc_len; }
static inline int rb_enc_mbmaxlen(rb_encoding *encoding) { return encoding->max_enc_len; }
static inline int rb_enc_dummy_p(rb_encoding *encoding) { return encoding->is_dummy; }
static inline int rb_enc_unicode_p(rb_encoding *encoding) { return encoding->is_unicode; }
static inline bool rb_enc_asciicompat(rb_encoding *encoding) {
    return encoding->min_enc_len == 1 && !encoding->is_dummy;
}
static inline bool rb_enc_str_asciicompat_p(VALUE string) { return rb_enc_asciicompat(rb_enc_get(string)); }

#define MBCLEN_CHARFOUND_P(length) ((length) > 0)
#define MBCLEN_CHARFOUND_LEN(length) (length)
#define MBCLEN_INVALID_P(length) ((length) == -1)
#define MBCLEN_NEEDMORE_P(length) ((length) < -1)
#define MBCLEN_NEEDMORE_LEN(length) (-1 - (length))

#define rb_enc_str_new_static rb_enc_str_new
#define rb_enc_str_new_lit(literal, encoding) rb_enc_str_new(literal, rb_strlen_lit(literal), encoding)
#define rb_enc_str_new_literal rb_enc_str_new_lit
#define rb_enc_fast_mbclen rb_enc_mbclen
#define rb_enc_code_to_mbclen rb_enc_codelen
#define rb_enc_codepoint(start, end, encoding) rb_enc_codepoint_len(start, end, NULL, encoding)
#define rb_enc_isascii(code, encoding) rb_isascii(code)
#define rb_enc_toupper(code, encoding) rb_toupper(code)
#define rb_enc_tolower(code, encoding) rb_tolower(code)
#define rb_enc_isalpha(code, encoding) rb_tancho_is_in_class(code, "alpha", encoding)
#define rb_enc_isalnum(code, encoding) rb_tancho_is_in_class(code, "alnum", encoding)
#define rb_enc_isdigit(code, encoding) rb_tancho_is_in_class(code, "digit", encoding)
#define rb_enc_islower(code, encoding) rb_tancho_is_in_class(code, "lower", encoding)
#define rb_enc_isupper(code, encoding) rb_tancho_is_in_class(code, "upper", encoding)
#define rb_enc_isspace(code, encoding) rb_tancho_is_in_class(code, "space", encoding)
#define rb_enc_ispunct(code, encoding) rb_tancho_is_in_class(code, "punct", encoding)
#define rb_enc_isprint(code, encoding) rb_tancho_is_in_class(code, "print", encoding)
#define rb_enc_iscntrl(code, encoding) rb_tancho_is_in_class(code, "cntrl", encoding)

#define ECONV_INVALID_MASK 0xf
#define ECONV_INVALID_REPLACE 0x2
#define ECONV_UNDEF_MASK 0xf0
#define ECONV_UNDEF_REPLACE 0x20
#define ECONV_UNDEF_HEX_CHARREF 0x30
#define ECONV_UNIVERSAL_NEWLINE_DECORATOR 0x100
#define ECONV_CRLF_NEWLINE_DECORATOR 0x1000
#define ECONV_CR_NEWLINE_DECORATOR 0x2000
#define ECONV_PARTIAL_INPUT 0x20000
#define ECONV_AFTER_OUTPUT 0x40000

#endif
