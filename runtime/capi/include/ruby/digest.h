/* Algorithms in C for subclasses of Digest::Base, which keep one in their variable "metadata". */
#ifndef RUBY_DIGEST_H
#define RUBY_DIGEST_H 1
#include "ruby.h"

#define RUBY_DIGEST_API_VERSION 3
/* The metadata is typed data, from `rb_digest_make_metadata`. */
#define DIGEST_USE_RB_EXT_RESOLVE_SYMBOL 1

typedef int (*rb_digest_hash_init_func_t)(void *);
typedef void (*rb_digest_hash_update_func_t)(void *, unsigned char *, size_t);
typedef int (*rb_digest_hash_finish_func_t)(void *, unsigned char *);

typedef struct rb_digest_metadata {
    int api_version;
    size_t digest_len, block_len, ctx_size;
    rb_digest_hash_init_func_t init_func;
    rb_digest_hash_update_func_t update_func;
    rb_digest_hash_finish_func_t finish_func;
} rb_digest_metadata_t;

#define rb_id_metadata() rb_intern("metadata")

#endif
