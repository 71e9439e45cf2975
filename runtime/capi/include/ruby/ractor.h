/* Ractors, and storage for each. */
#ifndef RUBY_RACTOR_H
#define RUBY_RACTOR_H 1
#include "ruby.h"

struct rb_ractor_local_storage_type {
    void (*mark)(void *);
    void (*free)(void *);
};

RUBY_SYMBOL_EXPORT_BEGIN
extern const struct rb_ractor_local_storage_type rb_ractor_local_storage_type_free;
RUBY_SYMBOL_EXPORT_END
#define RB_RACTOR_LOCAL_STORAGE_TYPE_FREE (&rb_ractor_local_storage_type_free)

#define rb_ractor_stdin() rb_stdin
#define rb_ractor_stdout() rb_stdout
#define rb_ractor_stderr() rb_stderr

#endif
