/* Hash tables of words, in the order of insertion. */
#include "ruby.h"
#ifndef RUBY_ST_H
#define RUBY_ST_H 1

enum st_retval { ST_CONTINUE, ST_STOP, ST_DELETE, ST_CHECK, ST_REPLACE };
#define ST_DATA_T_DEFINED 1
#define SIZEOF_ST_INDEX_T 8

typedef int st_compare_func(st_data_t, st_data_t);
typedef st_index_t st_hash_func(st_data_t);
typedef int st_foreach_callback_func(st_data_t, st_data_t, st_data_t);
typedef int st_update_callback_func(st_data_t *, st_data_t *, st_data_t, int);

struct st_hash_type {
    st_compare_func *compare;
    st_hash_func *hash;
};

struct st_table {
    const struct st_hash_type *type;
    st_index_t num_entries;
    /* Deleted entries count as used. `buckets` has the number of the first entry of each chain, plus one. */
    st_index_t used, capacity, *buckets;
    struct st_table_entry *entries;
};

#define st_is_member(table, key) st_lookup(table, key, (st_data_t *)0)
#define st_init_table rb_st_init_table
#define st_init_numtable rb_st_init_numtable
#define st_init_strtable rb_st_init_strtable
#define st_init_strcasetable rb_st_init_strcasetable
#define st_lookup rb_st_lookup
#define st_get_key rb_st_get_key
#define st_insert rb_st_insert
#define st_delete rb_st_delete
#define st_shift rb_st_shift
#define st_update rb_st_update
#define st_foreach rb_st_foreach
#define st_keys rb_st_keys
#define st_free_table rb_st_free_table
#define st_clear rb_st_clear
#define st_copy rb_st_copy
#define st_memsize rb_st_memsize
#define st_table_size rb_st_table_size
#define st_numcmp rb_st_numcmp
#define st_numhash rb_st_numhash
#define st_locale_insensitive_strcasecmp rb_st_locale_insensitive_strcasecmp
#define st_locale_insensitive_strncasecmp rb_st_locale_insensitive_strncasecmp
#define st_init_table_with_size(type, size) ((void)(size), st_init_table(type))
#define st_init_numtable_with_size(size) ((void)(size), st_init_numtable())
#define st_init_strtable_with_size(size) ((void)(size), st_init_strtable())
#define st_init_strcasetable_with_size(size) ((void)(size), st_init_strcasetable())
#define st_hash(start, length, seed) rb_hash_uint(seed, rb_memhash(start, (long)(length)))
#define st_add_direct st_insert
#define st_foreach_safe st_foreach
#define st_strcasecmp st_locale_insensitive_strcasecmp
#define st_strncasecmp st_locale_insensitive_strncasecmp
#define st_hash_start rb_hash_start
#define st_hash_uint rb_hash_uint
#define st_hash_uint32 rb_hash_uint
#define st_hash_end rb_hash_end

#endif
