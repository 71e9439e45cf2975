/* Calls from Rust into C, which catch the jump that a failed function of the API makes. */

#define THROWN ((VALUE)0x34)
#define MOST_COPIED_ARGUMENTS 16

static const struct call no_call = {Qnil, Qnil, Qfalse, Qnil, NULL};

#if defined(__x86_64__) && defined(__ELF__)
/* Most of what `tancho_call_method` costs is saving registers for a jump. Compiled code can do without them, so this
 * entry keeps only the frame pointer. Its landing holds that and a null, and its frame is the top of its stack. */
_Static_assert(sizeof(struct frame) == 80 && offsetof(struct frame, landing) == 40 && Qnil == 4 && Qfalse == 0,
               "the numbers in tancho_call_clobbering");
__asm__(".pushsection .text\n"
        ".p2align 6\n"
        ".type tancho_call_clobbering, @function\n"
        "tancho_call_clobbering:\n" /* method, self, args, block */
        ".cfi_startproc\n"
        "    sub $88, %rsp\n"
        ".cfi_def_cfa_offset 96\n"
        "    mov %rsi, 0(%rsp)\n"
        "    mov %rcx, 8(%rsp)\n"
        "    movq $0, 16(%rsp)\n"
        "    movq $4, 24(%rsp)\n"
        "    mov %rdi, 32(%rsp)\n"
        "    mov %rbp, 40(%rsp)\n"
        "    movq $0, 48(%rsp)\n"
        "    mov current@gottpoff(%rip), %rbx\n"
        "    mov %fs:(%rbx), %r12\n"
        "    mov %r12, 80(%rsp)\n"
        "    mov %rsp, %fs:(%rbx)\n"
        "    mov (%rdi), %rax\n"
        "    mov %rsi, %rdi\n"
        "    mov (%rdx), %rsi\n"
        "    mov 16(%rdx), %rcx\n"
        "    mov 8(%rdx), %rdx\n"
        "    call *%rax\n"
        "    mov %eax, %ecx\n" /* The VM's two private words must not get in. */
        "    or $0x10, %ecx\n"
        "    cmp $0x34, %cl\n"
        "    je 2f\n"
        "1:  mov %r12, %fs:(%rbx)\n"
        ".cfi_remember_state\n"
        "    add $88, %rsp\n"
        ".cfi_def_cfa_offset 8\n"
        "    ret\n"
        ".cfi_restore_state\n"
        "2:  mov $4, %eax\n"
        "    jmp 1b\n"
        "tancho_land_clobbering:\n" /* frame */
        "    mov %rdi, %rsp\n"
        "    mov 40(%rsp), %rbp\n"
        "    mov 80(%rsp), %r12\n"
        "    mov current@gottpoff(%rip), %rbx\n"
        "    mov $0x34, %eax\n"
        "    jmp 1b\n"
        ".cfi_endproc\n"
        ".size tancho_call_clobbering, . - tancho_call_clobbering\n"
        ".popsection\n");
__attribute__((visibility("hidden"))) void tancho_call_clobbering(void);
__attribute__((visibility("hidden"))) NEVER tancho_land_clobbering(struct frame *frame);

void (*tancho_clobbering_entry(int arity))(void) { return arity >= 0 && arity <= 3 ? tancho_call_clobbering : NULL; }

static inline void land_if_clobbering(struct frame *frame) {
    if (!frame->landing[1]) tancho_land_clobbering(frame);
}
#else
void (*tancho_clobbering_entry(int arity))(void) { return (void)arity, NULL; }

static inline void land_if_clobbering(struct frame *frame) { (void)frame; }
#endif

static __attribute__((noinline)) NEVER jump(void) {
    if (!current) {
        fputs("tancho: a C extension raised an exception outside any call from Ruby\n", stderr);
        abort();
    }
    land_if_clobbering(current);
    JUMP_TO(current->landing, 1);
}

const struct call *tancho_current_call(void) { return current ? &current->call : &no_call; }

struct outcome tancho_callback(const struct call *call, word (*function)(word, word, word, word, word),
                               const word *args) {
    struct frame frame, *volatile previous = current;
    frame.call = *call;
    if (MARK_LANDING(frame.landing)) {
        current = previous;
        return (struct outcome){0, true};
    }
    current = &frame;
    word result = function(args[0], args[1], args[2], args[3], args[4]);
    current = previous;
    return (struct outcome){result, false};
}

/* The function may write to its arguments, which are the caller's own. */
static __attribute__((noinline)) VALUE call_with_count(void *function, VALUE self, const VALUE *args, size_t count) {
    VALUE few[MOST_COPIED_ARGUMENTS + 1], *copy = few;
    if (count > MOST_COPIED_ARGUMENTS) copy = RARRAY_PTR(rb_ary_new_from_values((long)count, args));
    else
        for (size_t index = 0; index < count; index++) few[index] = args[index];
    return ((VALUE(*)(int, VALUE *, VALUE))function)((int)count, copy, self);
}

/* A function that takes fewer arguments ignores the others. */
static __attribute__((noinline)) VALUE call_with_many(void *function, VALUE self, const VALUE *args, size_t count) {
    typedef VALUE V;
    VALUE a[15] = {0};
    memcpy(a, args, count * sizeof(VALUE));
    return ((V(*)(V, V, V, V, V, V, V, V, V, V, V, V, V, V, V, V))function)(
        self, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13], a[14]);
}

static inline VALUE call_function(const struct method *method, VALUE self, const VALUE *args, size_t count) {
    void *function = method->function;
    if (method->arity == 0) return ((VALUE(*)(VALUE))function)(self);
    switch (method->arity) {
    case -2: return ((VALUE(*)(VALUE, VALUE))function)(self, rb_ary_new_from_values((long)count, args));
    case -1: return call_with_count(function, self, args, count);
    case 1: return ((VALUE(*)(VALUE, VALUE))function)(self, args[0]);
    case 2: return ((VALUE(*)(VALUE, VALUE, VALUE))function)(self, args[0], args[1]);
    case 3: return ((VALUE(*)(VALUE, VALUE, VALUE, VALUE))function)(self, args[0], args[1], args[2]);
    default: return call_with_many(function, self, args, count);
    }
}

/* Both tiers call this directly. */
VALUE tancho_call_method(const struct method *method, VALUE self, const VALUE *args, size_t count, VALUE block,
                         VALUE keywords) {
    struct frame frame, *volatile previous = current;
    frame.call = (struct call){self, block, keywords, Qnil, method};
    if (MARK_LANDING(frame.landing)) {
        current = previous;
        return THROWN;
    }
    current = &frame;
    VALUE result = call_function(method, self, args, count);
    current = previous;
    /* The VM's two private words must not get in. */
    return RB_UNLIKELY((result | (THROWN ^ Qundef)) == THROWN) ? Qnil : result;
}
