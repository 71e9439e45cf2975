/* Small helpers for text and sorting. */
#ifndef RUBY_UTIL_H
#define RUBY_UTIL_H 1
#include "ruby.h"

#define DECIMAL_SIZE_OF_BITS(bits) (((bits) * 3010 + 9998) / 9999)
#define DECIMAL_SIZE_OF_BYTES(bytes) DECIMAL_SIZE_OF_BITS((bytes) * CHAR_BIT)
#define DECIMAL_SIZE_OF(value) DECIMAL_SIZE_OF_BYTES(sizeof(value))
#undef strdup
#undef strtod
#define strdup ruby_strdup
#define strtod ruby_strtod
#define scan_hex ruby_scan_hex
#define scan_oct ruby_scan_oct
#define ruby_qsort qsort_r

RUBY_SYMBOL_EXPORT_BEGIN
extern const char ruby_hexdigits[];
extern const signed char ruby_digit36_to_number_table[];
RUBY_SYMBOL_EXPORT_END

#endif
