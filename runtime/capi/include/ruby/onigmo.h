/* The part of the regular expression library that extensions use: encodings, and matching a Regexp. */
#ifndef RUBY_ONIGMO_H
#define RUBY_ONIGMO_H 1
#include "ruby.h"

typedef unsigned char OnigUChar;
typedef unsigned int OnigCodePoint, OnigOptionType;
typedef ptrdiff_t OnigPosition;
typedef rb_encoding *OnigEncoding;
typedef struct OnigEncodingTypeST OnigEncodingType;
typedef struct re_pattern_buffer OnigRegexType, *OnigRegex;
#ifndef ONIG_ESCAPE_UCHAR_COLLISION
#define UChar OnigUChar
#endif

struct OnigEncodingTypeST {
    const char *name;
    int ruby_encoding_index, min_enc_len, max_enc_len;
    bool is_dummy, is_unicode;
};

typedef struct re_registers {
    int allocated, num_regs;
    OnigPosition *beg, *end;
} OnigRegion;

#define ONIG_MAX_ERROR_MESSAGE_LEN 90

typedef struct rb_onig_error {
    char message[ONIG_MAX_ERROR_MESSAGE_LEN];
} OnigErrorInfo;

#define ONIG_NORMAL 0
#define ONIG_MISMATCH (-1)
#define ONIGERR_INVALID_PATTERN (-100)
#define ONIG_SYNTAX_RUBY NULL
#define ONIG_SYNTAX_DEFAULT ONIG_SYNTAX_RUBY
#define ONIG_ENCODING_ASCII rb_ascii8bit_encoding()
#define ONIG_OPTION_NONE 0
#define ONIG_OPTION_DEFAULT ONIG_OPTION_NONE
#define ONIG_OPTION_IGNORECASE 1
#define ONIG_OPTION_EXTEND 2
#define ONIG_OPTION_MULTILINE 4
#define ONIGENC_CODE_TO_MBC_MAXLEN 7
#define ONIGENC_GET_CASE_FOLD_CODES_MAX_NUM 13
#define ONIGENC_CASE_FOLD (1 << 19)
#define ONIGENC_IS_UNICODE(encoding) ((encoding)->is_unicode)
#define ONIGENC_MBC_CASE_FOLD(encoding, flags, cursor, end, out) \
    rb_tancho_case_fold((const char **)(cursor), (const char *)(end), (char *)(out), encoding)

/* The executable has an Oniguruma of its own, under the plain names. */
#define onig_new rb_onig_new
#define onig_free rb_onig_free
#define onig_error_code_to_str rb_onig_error_code_to_str
#define onig_region_new rb_onig_region_new
#define onig_match rb_onig_match
#define onig_search rb_onig_search
#define onig_foreach_name rb_onig_foreach_name
#define onig_name_to_backref_number rb_onig_name_to_backref_number
#define onig_region_init rb_onig_region_init
#define onig_region_clear rb_onig_region_clear
#define onig_region_set rb_onig_region_set
#define onig_region_free rb_onig_region_free

#endif
