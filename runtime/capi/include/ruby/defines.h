/* The system's headers that extensions take for granted, and attributes. */
#ifndef RUBY_DEFINES_H
#define RUBY_DEFINES_H 1

#include "config.h"
#ifdef RUBY_EXTCONF_H
#include RUBY_EXTCONF_H
#endif

#include <alloca.h>
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

#ifdef __cplusplus
#define ANYARGS ...
#define RUBY_SYMBOL_EXPORT_BEGIN extern "C" { _Pragma("GCC visibility push(default)")
#define RUBY_SYMBOL_EXPORT_END _Pragma("GCC visibility pop") }
#else
#define ANYARGS
#define RUBY_SYMBOL_EXPORT_BEGIN _Pragma("GCC visibility push(default)")
#define RUBY_SYMBOL_EXPORT_END _Pragma("GCC visibility pop")
#endif

#define RUBY_EXTERN extern __attribute__((visibility("default")))
#define RUBY_FUNC_EXPORTED __attribute__((visibility("default")))
#define NORETURN(declaration) __attribute__((__noreturn__)) declaration
#define NOINLINE(declaration) __attribute__((__noinline__)) declaration
#define ALWAYS_INLINE(declaration) __attribute__((__always_inline__)) declaration
#define DEPRECATED(declaration) __attribute__((__deprecated__)) declaration
#define PUREFUNC(declaration) __attribute__((__pure__)) declaration
#define CONSTFUNC(declaration) __attribute__((__const__)) declaration
#define MAYBE_UNUSED(declaration) __attribute__((__unused__)) declaration
#define WARN_UNUSED_RESULT(declaration) __attribute__((__warn_unused_result__)) declaration
#define PRINTF_ARGS(declaration, text, first) __attribute__((__format__(__printf__, text, first))) declaration
#define PACKED_STRUCT(declaration) declaration __attribute__((__packed__))
#define PACKED_STRUCT_UNALIGNED PACKED_STRUCT
#define RB_UNUSED_VAR(variable) variable __attribute__((__unused__))
#define RBIMPL_ATTR_NORETURN() __attribute__((__noreturn__))
#define RBIMPL_ATTR_MAYBE_UNUSED() __attribute__((__unused__))
#define RBIMPL_ATTR_FORMAT(style, text, first) __attribute__((__format__(style, text, first)))
#define RBIMPL_PRINTF_FORMAT __printf__
#define RB_GNUC_EXTENSION __extension__
#define RB_GNUC_EXTENSION_BLOCK(expression) __extension__({ expression; })
#define RB_LIKELY(truth) __builtin_expect(!!(truth), 1)
#define RB_UNLIKELY(truth) __builtin_expect(!!(truth), 0)
#define UNREACHABLE __builtin_unreachable()
#define UNREACHABLE_RETURN(value) __builtin_unreachable()
#define ASSUME(truth) ((truth) ? (void)0 : __builtin_unreachable())
#define RUBY_ALIGNAS(bytes) __attribute__((__aligned__(bytes)))
#define RUBY_ALIGNOF(type) __alignof__(type)
#define RB_THREAD_LOCAL_SPECIFIER __thread
#define FLEX_ARY_LEN
#define STRINGIZE0(text) #text
#define STRINGIZE(text) STRINGIZE0(text)
#define TOKEN_PASTE(left, right) left##right
#define _(parameters) parameters
#define __(parameters) parameters

#ifndef RUBY_DEBUG
#define RUBY_DEBUG 0
#endif
#define RUBY_ASSERT_ALWAYS(truth, ...) ((truth) ? (void)0 : rb_bug("%s:%d: failed: %s", __FILE__, __LINE__, #truth))
#if RUBY_DEBUG
#define RUBY_ASSERT RUBY_ASSERT_ALWAYS
#else
#define RUBY_ASSERT(...) ((void)0)
#endif
#define RUBY_ASSERT_MESG RUBY_ASSERT

#ifndef TRUE
#define TRUE 1
#endif
#ifndef FALSE
#define FALSE 0
#endif

#define LONG_LONG long long
#define PATH_SEP ":"
#define PATH_SEP_CHAR ':'
#define PRI_LL_PREFIX "ll"
#define PRI_64_PREFIX "l"
#define PRI_SIZE_PREFIX "z"
#define PRI_PTRDIFF_PREFIX "t"
#define PRI_TIMET_PREFIX "l"
#define PRI_PIDT_PREFIX ""
#define PRI_VALUE_PREFIX "l"
#define PRIdSIZE "zd"
#define PRIuSIZE "zu"
#define PRIxSIZE "zx"
#define PRIdPTRDIFF "td"
#define PRIdVALUE "ld"
#define PRIuVALUE "lu"
#define PRIxVALUE "lx"
#define PRIXVALUE "lX"
/* The compiler sees a long. `rb_sprintf` sees the vertical tab, and prints the object. */
#define PRIsVALUE "li\v"

#endif
