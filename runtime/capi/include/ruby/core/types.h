/* The types that functions take. A structure that few extensions need is completed by its own header. */

/* Any function. A macro casts each argument of this type, so that every signature is accepted. */
typedef void (*rb_callback)(void);

#define RB_BLOCK_CALL_FUNC_STRICT 1
#define RUBY_BLOCK_CALL_FUNC_TAKES_BLOCKARG 1
#define RB_BLOCK_CALL_FUNC_ARGLIST(first, data) VALUE first, VALUE data, int argc, const VALUE *argv, VALUE blockarg
typedef VALUE rb_block_call_func(RB_BLOCK_CALL_FUNC_ARGLIST(yielded_arg, callback_arg));
typedef rb_block_call_func *rb_block_call_func_t;
typedef VALUE rb_enumerator_size_func(VALUE, VALUE, VALUE);
typedef VALUE (*rb_alloc_func_t)(VALUE);
typedef VALUE rb_gvar_getter_t(ID, VALUE *);
typedef void rb_gvar_setter_t(VALUE, ID, VALUE *);
typedef void rb_unblock_function_t(void *);
typedef VALUE rb_blocking_function_t(void *);
typedef void *rb_tancho_work(void *);
typedef VALUE rb_hash_update_func(VALUE, VALUE, VALUE);

#define rb_pid_t pid_t
#define rb_uid_t uid_t
#define rb_gid_t gid_t
#define rb_off_t off_t
typedef unsigned long st_data_t, st_index_t;
typedef uint32_t rb_event_flag_t;
typedef void (*rb_event_hook_func_t)(rb_event_flag_t, VALUE, VALUE, ID, VALUE);
typedef void (*rb_postponed_job_func_t)(void *);
typedef unsigned int rb_postponed_job_handle_t;
typedef struct st_table st_table;
typedef const struct OnigEncodingTypeST rb_encoding;
typedef struct rb_io rb_io_t;
typedef struct rb_vm_struct ruby_vm_t;
typedef struct rb_trace_arg_struct rb_trace_arg_t;
typedef struct rb_debug_inspector_struct rb_debug_inspector_t;
typedef struct rb_ractor_local_key_struct *rb_ractor_local_key_t;
struct rb_ractor_local_storage_type;
struct rb_digest_metadata;
struct st_hash_type;
struct rb_io_encoding;
struct re_pattern_buffer;
struct re_registers;
struct rb_onig_error;

typedef struct {
    int maxfd;
    fd_set *fdset;
} rb_fdset_t;

typedef struct {
    VALUE begin, end, step;
    int exclude_end;
} rb_arithmetic_sequence_components_t;

typedef enum {
    RB_WARN_CATEGORY_NONE, RB_WARN_CATEGORY_DEPRECATED, RB_WARN_CATEGORY_EXPERIMENTAL, RB_WARN_CATEGORY_PERFORMANCE,
    RB_WARN_CATEGORY_STRICT_UNUSED_BLOCK
} rb_warning_category_t;

typedef struct rb_econv_t rb_econv_t;
typedef enum {
    econv_invalid_byte_sequence, econv_undefined_conversion, econv_destination_buffer_full, econv_source_buffer_empty,
    econv_finished, econv_after_output, econv_incomplete_input
} rb_econv_result_t;

enum rb_io_wait_readwrite { RB_IO_WAIT_READABLE, RB_IO_WAIT_WRITABLE };
#define RB_IO_WAIT_READABLE RB_IO_WAIT_READABLE
#define RB_IO_WAIT_WRITABLE RB_IO_WAIT_WRITABLE
