/* Regexps and their matches. */
#ifndef RUBY_RE_H
#define RUBY_RE_H 1
#include "encoding.h"

#ifndef ONIG_ESCAPE_REGEX_T_COLLISION
typedef OnigRegexType regex_t;
#endif

/* A compiled pattern is the Regexp itself. */
#define RREGEXP_PTR(regexp) ((OnigRegex)(regexp))
#define RREGEXP_SRC rb_tancho_regexp_source
#define RREGEXP_SRC_PTR(regexp) RSTRING_PTR(RREGEXP_SRC(regexp))
#define RREGEXP_SRC_LEN(regexp) RSTRING_LEN(RREGEXP_SRC(regexp))

#endif
