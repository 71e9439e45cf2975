/* What the files of the C layer share. They are compiled as one, with the generated wrappers last. */

#define TANCHO_C_API_ITSELF 1
#include "ruby.h"
#include "ruby/debug.h"
#include "ruby/digest.h"
#include "ruby/io.h"
#include "ruby/ractor.h"
#include "ruby/re.h"
#include "ruby/thread.h"
#include "ruby/version.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>

/* These mark a definition whose prototype goes into the headers, and one that does not return. */
#define API
#define NEVER __attribute__((__noreturn__)) void

typedef unsigned long word;

/* What Rust returns, in two registers. If it has failed, the VM holds the reason. */
struct outcome {
    word result, failed;
};

/* `Foreign` and `Call` in Rust. */
struct method {
    void *function;
    int arity;
};

struct call {
    VALUE self, block, keywords, iteration;
    const struct method *method;
};

/* The compiler's own pair saves three words, where the library's saves every register. */
#if defined(__x86_64__) || !defined(__clang__)
typedef void *landing[5];
#define MARK_LANDING __builtin_setjmp
#define JUMP_TO __builtin_longjmp
#else
typedef jmp_buf landing;
#define MARK_LANDING _setjmp
#define JUMP_TO _longjmp
#endif

/* A call from Rust into C. Only C frames lie between it and the code that runs. */
struct frame {
    struct call call;
    landing landing;
};

static __thread struct frame *current __attribute__((used, tls_model("initial-exec")));

static NEVER jump(void);
static void prepare_sampling(void);
const struct call *tancho_current_call(void);

/* Ends each call to Rust, during which another fiber may have entered or left C. */
static inline word settle(struct frame *frame, struct outcome outcome) {
    current = frame;
    if (RB_UNLIKELY(outcome.failed)) jump();
    return outcome.result;
}

static inline word bits_of(double number) {
    return (union {
               double number;
               word bits;
           }){.number = number}
        .bits;
}
static inline double double_of(word bits) {
    return (union {
               double number;
               word bits;
           }){.bits = bits}
        .number;
}
static VALUE text_or_nil(const char *text) { return text ? rb_utf8_str_new_cstr(text) : Qnil; }
static rb_encoding *encoding_or_null(VALUE encoding) { return NIL_P(encoding) ? NULL : rb_to_encoding(encoding); }

static VALUE call_prelude(ID *cache, const char *name, int count, const VALUE *args) {
    return rb_tancho_call_prelude(*cache ? *cache : (*cache = (rb_intern)(name)), count, args);
}

/* Calls a helper in the prelude's `Primitive::CApi`. */
#define PRELUDE(name, ...) \
    rb_tancho_call_prelude(rb_intern(name), sizeof((VALUE[]){__VA_ARGS__}) / sizeof(VALUE), (VALUE[]){__VA_ARGS__})

/* Sets `variable` from an expression that reads `args`, the arguments after `last`. */
#define WITH_ARGS(variable, last, expression) \
    va_list args; \
    va_start(args, last); \
    variable = expression; \
    va_end(args)
