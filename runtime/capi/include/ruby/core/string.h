/* Strings, names and ASCII characters. */

static inline long RSTRING_LEN(VALUE string) { return ((struct rb_tancho_sequence *)string)->length; }

/* C may write through the pointer, so what is known of the characters is forgotten: always for a short string, and for
 * a long one only when it is first exposed, which keeps a loop over it linear. */
static inline char *RSTRING_PTR(VALUE string) {
    uint32_t flags = RBASIC(string)->flags;
    bool forgets = (flags & RB_TANCHO_CODE_RANGE) && !(flags & FL_FREEZE) && RSTRING_LEN(string) <= 1024;
    if (RB_UNLIKELY(!(flags & RB_TANCHO_EXPOSED) || forgets)) rb_tancho_expose_string(string);
    return (char *)((struct rb_tancho_sequence *)string)->start;
}

static inline char *RSTRING_END(VALUE string) { return RSTRING_PTR(string) + RSTRING_LEN(string); }
static inline int RSTRING_LENINT(VALUE string) { return rb_long2int(RSTRING_LEN(string)); }

static inline VALUE rb_tancho_string_value(volatile VALUE *variable) {
    VALUE value = *variable;
    return RB_LIKELY(RB_TYPE_P(value, T_STRING)) ? value : rb_string_value(variable);
}

/* Extensions test for these with #ifdef. */
#define RSTRING_LEN RSTRING_LEN
#define RSTRING_PTR RSTRING_PTR
#define RSTRING_END RSTRING_END
#define RSTRING_LENINT RSTRING_LENINT
#define RSTRING_GETMEM(string, start, length) ((start) = RSTRING_PTR(string), (length) = RSTRING_LEN(string))
#define StringValue(variable) rb_tancho_string_value(&(variable))
#define StringValuePtr(variable) RSTRING_PTR(StringValue(variable))
#define StringValueCStr(variable) rb_string_value_cstr(&(variable))
#define SafeStringValue StringValue
#define ExportStringValue(variable) ((variable) = rb_str_export(StringValue(variable)))
#define FilePathValue(variable) ((variable) = rb_get_path(variable))
#define FilePathStringValue FilePathValue

#define rb_strlen_lit(literal) ((long)sizeof(literal "") - 1)
#define rb_str_new_lit(literal) rb_str_new(literal, rb_strlen_lit(literal))
#define rb_str_new_literal rb_str_new_lit
#define rb_str_new_static rb_str_new
#define rb_usascii_str_new_lit(literal) rb_usascii_str_new(literal, rb_strlen_lit(literal))
#define rb_usascii_str_new_literal rb_usascii_str_new_lit
#define rb_usascii_str_new_static rb_usascii_str_new
#define rb_utf8_str_new_lit(literal) rb_utf8_str_new(literal, rb_strlen_lit(literal))
#define rb_utf8_str_new_literal rb_utf8_str_new_lit
#define rb_utf8_str_new_static rb_utf8_str_new
#define rb_str_new2 rb_str_new_cstr
#define rb_str_new3 rb_str_resurrect
#define rb_str_new_shared rb_str_dup
#define rb_str_new4 rb_str_new_frozen
#define rb_str_dup_frozen rb_str_new_frozen
#define rb_str_new5 rb_str_new_with_class
#define rb_str_buf_new2 rb_str_new_cstr
#define rb_str_buf_new_cstr rb_str_new_cstr
#define rb_usascii_str_new2 rb_usascii_str_new_cstr
#define rb_str_buf_cat rb_str_cat
#define rb_str_cat2 rb_str_cat_cstr
#define rb_str_buf_cat2 rb_str_cat_cstr
#define rb_str_buf_append rb_str_append
#define rb_str_freeze rb_obj_freeze
#define rb_get_path_no_checksafe rb_get_path

static inline VALUE rb_tancho_id2sym(ID name) { return RB_LIKELY(name >= 128) ? name : rb_id2sym(name); }
#define ID2SYM rb_tancho_id2sym
#define RB_ID2SYM rb_tancho_id2sym
#define SYM2ID rb_sym2id
#define RB_SYM2ID rb_sym2id
#define RUBY_CONST_ID(variable, text) ((variable) = rb_intern(text))
#define CONST_ID RUBY_CONST_ID
#define rb_intern_const rb_intern

/* A literal is looked up once. C++ may ask outside a function, where this would not compile. */
#ifndef __cplusplus
#define rb_intern(text) \
    (__builtin_constant_p(text) ? __extension__({ \
        static ID rb_cached_name; \
        RB_LIKELY(rb_cached_name) ? rb_cached_name : (rb_cached_name = (rb_intern)(text)); \
    }) : (rb_intern)(text))
#endif

static inline int rb_isascii(int c) { return (unsigned)c < 128; }
static inline int rb_isupper(int c) { return c >= 'A' && c <= 'Z'; }
static inline int rb_islower(int c) { return c >= 'a' && c <= 'z'; }
static inline int rb_isalpha(int c) { return rb_isupper(c) || rb_islower(c); }
static inline int rb_isdigit(int c) { return c >= '0' && c <= '9'; }
static inline int rb_isalnum(int c) { return rb_isalpha(c) || rb_isdigit(c); }
static inline int rb_isxdigit(int c) { return rb_isdigit(c) || ((c | 32) >= 'a' && (c | 32) <= 'f'); }
static inline int rb_isblank(int c) { return c == ' ' || c == '\t'; }
static inline int rb_isspace(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static inline int rb_iscntrl(int c) { return (unsigned)c < ' ' || c == 127; }
static inline int rb_isprint(int c) { return c >= ' ' && c < 127; }
static inline int rb_isgraph(int c) { return c > ' ' && c < 127; }
static inline int rb_ispunct(int c) { return rb_isgraph(c) && !rb_isalnum(c); }
static inline int rb_tolower(int c) { return rb_isupper(c) ? c + 32 : c; }
static inline int rb_toupper(int c) { return rb_islower(c) ? c - 32 : c; }
#define ISASCII rb_isascii
#define ISUPPER rb_isupper
#define ISLOWER rb_islower
#define ISALPHA rb_isalpha
#define ISDIGIT rb_isdigit
#define ISALNUM rb_isalnum
#define ISXDIGIT rb_isxdigit
#define ISBLANK rb_isblank
#define ISSPACE rb_isspace
#define ISCNTRL rb_iscntrl
#define ISPRINT rb_isprint
#define ISGRAPH rb_isgraph
#define ISPUNCT rb_ispunct
#define TOLOWER rb_tolower
#define TOUPPER rb_toupper
#define STRCASECMP st_locale_insensitive_strcasecmp
#define STRNCASECMP st_locale_insensitive_strncasecmp
#define STRTOUL strtoul
#define ruby_strtoul strtoul
#define ruby_snprintf snprintf
#define ruby_vsnprintf vsnprintf

/* glibc has had these only since 2.38. */
#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 38
#define strlcpy ruby_strlcpy
#define strlcat ruby_strlcat
#endif
