/* IO objects as `rb_io_t`, descriptors, and waiting for them. */

#include <fcntl.h>

static void mark_open_file(void *pointer) {
    rb_io_t *file = pointer;
    rb_gc_mark_locations(&file->self, &file->tied_io_for_writing + 1);
}

API rb_io_t *rb_tancho_open_file(VALUE io) {
    VALUE holder = rb_iv_get(io = rb_io_taint_check(rb_io_get_io(io)), "%open_file");
    if (NIL_P(holder) || ((rb_io_t *)DATA_PTR(holder))->self != io) {
        holder = rb_data_object_zalloc(0, sizeof(rb_io_t), (rb_callback)mark_open_file, (rb_callback)RUBY_DEFAULT_FREE);
        rb_iv_set(io, "%open_file", holder);
    }
    rb_io_t *file = DATA_PTR(holder);
    file->self = io;
    rb_io_check_closed(file);
    file->mode = rb_io_mode(io);
    file->pathv = rb_io_path(io);
    VALUE writer = rb_io_get_write_io(io);
    file->tied_io_for_writing = writer == io ? Qfalse : writer;
    return file;
}

API void rb_io_check_closed(rb_io_t *file) { file->fd = rb_io_descriptor(file->self); }

API void rb_io_check_readable(rb_io_t *file) { PRELUDE("check_readable", file->self); }

API void rb_io_check_writable(rb_io_t *file) { PRELUDE("check_writable", file->self); }

API void rb_io_synchronized(rb_io_t *file) { rb_funcall(file->self, rb_intern("sync="), 1, Qtrue); }

API int rb_io_read_pending(rb_io_t *file) { return NUM2INT(PRELUDE("buffered_input", file->self)); }

API ssize_t rb_io_bufwrite(VALUE io, const void *start, size_t bytes) {
    return NUM2SSIZET(PRELUDE("write_bytes", io, rb_str_new(start, (long)bytes)));
}

API void rb_io_set_nonblock(rb_io_t *file) {
    if (fcntl(file->fd, F_SETFL, fcntl(file->fd, F_GETFL) | O_NONBLOCK) < 0) rb_sys_fail_str(file->pathv);
}

API FILE *rb_io_stdio_file(rb_io_t *file) {
    const char *access = !(file->mode & FMODE_WRITABLE) ? "r" : file->mode & FMODE_READABLE ? "r+" : "w";
    if (!file->stdio_file && !(file->stdio_file = fdopen(file->fd, access))) rb_sys_fail_str(file->pathv);
    return file->stdio_file;
}

API VALUE rb_io_open_descriptor(VALUE klass, int fd, int mode, VALUE path, VALUE timeout,
                                struct rb_io_encoding *encodings) {
    VALUE inner = rb_enc_from_encoding(encodings ? encodings->enc : NULL),
          outer = rb_enc_from_encoding(encodings ? encodings->enc2 : NULL);
    return PRELUDE("open_descriptor", klass, INT2FIX(fd), INT2FIX(mode), path, timeout, inner, outer);
}

API void rb_io_extract_modeenc(VALUE *mode, VALUE *permissions, VALUE options, int *open_flags, int *bits,
                               struct rb_io_encoding *encodings) {
    VALUE found = PRELUDE("read_mode", *mode, permissions ? *permissions : Qnil, options);
    const VALUE *parts = RARRAY_CONST_PTR(found);
    *mode = parts[0], *open_flags = NUM2INT(parts[2]), *bits = NUM2INT(parts[3]);
    if (permissions) *permissions = parts[1];
    *encodings = (struct rb_io_encoding){encoding_or_null(parts[4]), encoding_or_null(parts[5]), 0, Qnil};
}

/* Tancho keeps no count of descriptors, and reserves none that an extension could be given. */
API void rb_update_max_fd(int fd) { (void)fd; }

API int rb_reserved_fd_p(int fd) { return (void)fd, false; }

API void rb_fd_fix_cloexec(int fd) { fcntl(fd, F_SETFD, fd > STDERR_FILENO ? FD_CLOEXEC : 0); }

API int rb_cloexec_open(const char *path, int flags, mode_t mode) { return open(path, flags | O_CLOEXEC, mode); }

API int rb_cloexec_fcntl_dupfd(int fd, int lowest) {
    return fcntl(fd, F_DUPFD_CLOEXEC, lowest > STDERR_FILENO ? lowest : STDERR_FILENO + 1);
}

API int rb_cloexec_dup(int fd) { return rb_cloexec_fcntl_dupfd(fd, 0); }

API int rb_cloexec_pipe(int *fds) { return pipe2(fds, O_CLOEXEC | O_NONBLOCK); }

API int rb_pipe(int *fds) { return rb_cloexec_pipe(fds); }

API int rb_cloexec_dup2(int fd, int target) {
    if (dup2(fd, target) < 0) return -1;
    return rb_fd_fix_cloexec(target), target;
}

static double seconds_of(const struct timeval *timeout) {
    return timeout ? timeout->tv_sec + timeout->tv_usec / 1e6 : -1;
}

API VALUE rb_fiber_scheduler_make_timeout(struct timeval *timeout) {
    return timeout ? DBL2NUM(seconds_of(timeout)) : Qnil;
}

/* A descriptor that has failed or hung up is ready for whatever was asked. */
static int ready_events(struct pollfd entry) {
    return entry.revents & (POLLERR | POLLHUP) ? entry.events : entry.revents & entry.events;
}

API int rb_wait_for_single_fd(int fd, int events, struct timeval *timeout) {
    struct pollfd entry = {fd, (short)events, 0};
    if (!NIL_P(rb_fiber_scheduler_current())) {
        return NUM2INT(PRELUDE("wait_in_scheduler", INT2FIX(fd), INT2FIX(events),
                               timeout ? DBL2NUM(seconds_of(timeout)) : Qfalse));
    }
    rb_tancho_poll(&entry, 1, seconds_of(timeout));
    return entry.revents & POLLNVAL ? (errno = EBADF, -1) : ready_events(entry);
}

API int rb_thread_wait_fd(int fd) { return rb_wait_for_single_fd(fd, RB_WAITFD_IN, NULL); }

API int rb_thread_fd_writable(int fd) { return rb_wait_for_single_fd(fd, RB_WAITFD_OUT, NULL); }

static int wait_after_errno(int fd, int events) {
    if (fd < 0) rb_raise(rb_eIOError, "closed stream");
    if (errno == EINTR) return rb_thread_check_ints(), true;
    return errno == EAGAIN && (rb_wait_for_single_fd(fd, events, NULL), true);
}

API int rb_io_wait_readable(int fd) { return wait_after_errno(fd, RB_WAITFD_IN); }

API int rb_io_wait_writable(int fd) { return wait_after_errno(fd, RB_WAITFD_OUT); }

/* A set has `maxfd` bits, which may be more than FD_SETSIZE. */
#define SET_WORD(set, fd) (((word *)(set)->fdset)[(fd) / 64])
#define SET_BIT(fd) (1UL << (fd) % 64)

static size_t set_bytes(int bits) {
    return bits > FD_SETSIZE ? (size_t)(bits + 63) / 64 * sizeof(word) : sizeof(fd_set);
}

API void rb_fd_init(rb_fdset_t *set) { *set = (rb_fdset_t){0, ZALLOC(fd_set)}; }

API void rb_fd_zero(rb_fdset_t *set) { memset(set->fdset, 0, set_bytes(set->maxfd)); }

API int rb_fd_isset(int fd, const rb_fdset_t *set) { return fd < set->maxfd && SET_WORD(set, fd) & SET_BIT(fd); }

API void rb_fd_clr(int fd, rb_fdset_t *set) {
    if (fd < set->maxfd) SET_WORD(set, fd) &= ~SET_BIT(fd);
}

API int rb_fd_max(const rb_fdset_t *set) { return set->maxfd; }

API fd_set *rb_fd_ptr(const rb_fdset_t *set) { return set->fdset; }

API void rb_fd_term(rb_fdset_t *set) {
    xfree(set->fdset);
    *set = (rb_fdset_t){0, NULL};
}

API void rb_fd_set(int fd, rb_fdset_t *set) {
    size_t had = set_bytes(set->maxfd), needed = set_bytes(fd + 1);
    if (needed > had) memset((char *)(set->fdset = xrealloc(set->fdset, needed)) + had, 0, needed - had);
    if (fd >= set->maxfd) set->maxfd = fd + 1;
    SET_WORD(set, fd) |= SET_BIT(fd);
}

API void rb_fd_copy(rb_fdset_t *set, const fd_set *source, int bits) {
    set->fdset = memcpy(xrealloc(set->fdset, set_bytes(bits)), source, set_bytes(bits));
    set->maxfd = bits;
}

API void rb_fd_dup(rb_fdset_t *set, const rb_fdset_t *source) { rb_fd_copy(set, source->fdset, source->maxfd); }

API int rb_thread_fd_select(int limit, rb_fdset_t *reading, rb_fdset_t *writing, rb_fdset_t *urgent,
                            struct timeval *timeout) {
    rb_fdset_t *sets[] = {reading, writing, urgent};
    const short events[] = {POLLIN, POLLOUT, POLLPRI};
    VALUE holder;
    struct pollfd *entries = ALLOCV_N(struct pollfd, holder, limit + 1);
    int count = 0, ready = 0;
    for (int fd = 0; fd < limit; fd++) {
        entries[count] = (struct pollfd){fd, 0, 0};
        for (int kind = 0; kind < 3; kind++)
            entries[count].events |= sets[kind] && rb_fd_isset(fd, sets[kind]) ? events[kind] : 0;
        count += entries[count].events != 0;
    }
    rb_tancho_poll(entries, (size_t)count, seconds_of(timeout));
    for (struct pollfd *entry = entries; entry < entries + count; entry++) {
        if (entry->revents & POLLNVAL) return errno = EBADF, -1;
        for (int kind = 0; kind < 3; kind++) {
            if (ready_events(*entry) & events[kind]) ready++;
            else if (sets[kind]) rb_fd_clr(entry->fd, sets[kind]);
        }
    }
    ALLOCV_END(holder);
    return ready;
}

API pid_t rb_waitpid(pid_t pid, int *status, int flags) {
    VALUE found = PRELUDE("wait_for_child", INT2FIX(pid), INT2FIX(flags));
    if (FIXNUM_P(found)) return errno = FIX2INT(found), -1;
    if (status) *status = NUM2INT(RARRAY_AREF(found, 1));
    return NUM2INT(RARRAY_AREF(found, 0));
}
