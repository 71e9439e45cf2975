/* Arrays, hashes and structs. */

static inline long rb_array_len(VALUE array) { return ((struct rb_tancho_sequence *)array)->length; }

static inline const VALUE *rb_array_const_ptr(VALUE array) {
    return (const VALUE *)((struct rb_tancho_sequence *)array)->start;
}

#define RARRAY_LENINT(array) rb_long2int(RARRAY_LEN(array))
#define RARRAY_AREF(array, index) (RARRAY_CONST_PTR(array)[index])
#define RARRAY_PTR_USE(array, pointer, statement) \
    do { \
        VALUE *pointer = RARRAY_PTR(array); \
        statement; \
    } while (0)
#define RARRAY_LEN rb_array_len
#define RARRAY_CONST_PTR rb_array_const_ptr
#define RARRAY_PTR rb_tancho_expose_array
#define RARRAY_ASET rb_tancho_array_set
#define rb_ary_new2 rb_ary_new_capa
#define rb_ary_new3 rb_ary_new_from_args
#define rb_ary_new4 rb_ary_new_from_values
#define rb_ary_hidden_new rb_ary_new_capa
#define rb_ary_tmp_new rb_ary_new_capa
#define rb_ary_resurrect rb_ary_dup
#define rb_ary_freeze rb_obj_freeze

#define RHASH_EMPTY_P(hash) (RHASH_SIZE(hash) == 0)
#define RSTRUCT_LEN(record) NUM2LONG(rb_struct_size(record))
#define RSTRUCT_GET(record, index) rb_struct_aref(record, INT2NUM(index))
#define RSTRUCT_SET(record, index, value) rb_struct_aset(record, INT2NUM(index), value)
#define RHASH_SIZE rb_hash_size_num
#define RHASH_TBL(hash) rb_hash_tbl(hash, __FILE__, __LINE__)
#define RHASH_SET_IFNONE rb_hash_set_ifnone
#define rb_hash_freeze rb_obj_freeze
#define rb_struct_alloc_noinit rb_obj_alloc
#define rb_hash_uint32 rb_hash_uint
