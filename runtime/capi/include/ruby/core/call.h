/* Methods, blocks and exceptions. */

#define RUBY_METHOD_FUNC(function) ((VALUE(*)(ANYARGS))(rb_callback)(function))
#define UNLIMITED_ARGUMENTS (-1)

#define RB_NO_KEYWORDS 0
#define RB_PASS_KEYWORDS 1
#define RB_PASS_CALLED_KEYWORDS (!!rb_keyword_given_p())
#define RB_SCAN_ARGS_PASS_CALLED_KEYWORDS 0
#define RB_SCAN_ARGS_KEYWORDS 1
#define RB_SCAN_ARGS_LAST_HASH_KEYWORDS 3

static inline int rb_check_arity(int given, int least, int most) {
    if (given < least || (most != UNLIMITED_ARGUMENTS && given > most)) rb_error_arity(given, least, most);
    return given;
}

#define SIZED_ENUMERATOR_KW(object, argc, argv, size, keywords) \
    rb_enumeratorize_with_size_kw(object, ID2SYM(rb_frame_this_func()), argc, argv, size, keywords)
#define SIZED_ENUMERATOR(object, argc, argv, size) SIZED_ENUMERATOR_KW(object, argc, argv, size, rb_keyword_given_p())
#define RETURN_SIZED_ENUMERATOR_KW(object, argc, argv, size, keywords) \
    do { \
        if (!rb_block_given_p()) return SIZED_ENUMERATOR_KW(object, argc, argv, size, keywords); \
    } while (0)
#define RETURN_SIZED_ENUMERATOR(object, argc, argv, size) \
    RETURN_SIZED_ENUMERATOR_KW(object, argc, argv, size, rb_keyword_given_p())
#define RETURN_ENUMERATOR(object, argc, argv) RETURN_SIZED_ENUMERATOR(object, argc, argv, 0)
#define RETURN_ENUMERATOR_KW(object, argc, argv, keywords) RETURN_SIZED_ENUMERATOR_KW(object, argc, argv, 0, keywords)

#define RUBY_UBF_IO ((rb_unblock_function_t *)-1)
#define RUBY_UBF_PROCESS RUBY_UBF_IO
#define RB_EXT_RACTOR_SAFE rb_ext_ractor_safe
#define InitVM(name) \
    do { \
        void InitVM_##name(void); \
        InitVM_##name(); \
    } while (0)
#define rb_errno() errno
#define rb_errno_set(number) ((void)(errno = (number)))
#define rb_errno_ptr() (&errno)

#define rb_funcall2 rb_funcallv
#define rb_funcall3 rb_funcallv_public
#define rb_exc_new2 rb_exc_new_cstr
#define rb_exc_new3 rb_exc_new_str
