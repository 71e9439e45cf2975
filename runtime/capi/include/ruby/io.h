/* IO objects and their descriptors. */
#ifndef RUBY_IO_H
#define RUBY_IO_H 1
#include "encoding.h"

#include <poll.h>

#define FMODE_READABLE 0x1
#define FMODE_WRITABLE 0x2
#define FMODE_READWRITE 0x3
#define FMODE_BINMODE 0x4
#define FMODE_SYNC 0x8
#define FMODE_TTY 0x10
#define FMODE_DUPLEX 0x20
#define FMODE_APPEND 0x40
#define FMODE_CREATE 0x80
#define FMODE_EXCL 0x400
#define FMODE_TRUNC 0x800
#define FMODE_TEXTMODE 0x1000
#define FMODE_EXTERNAL 0x10000
#define FMODE_SETENC_BY_BOM 0x100000

typedef enum rb_io_event {
    RUBY_IO_READABLE = POLLIN,
    RUBY_IO_PRIORITY = POLLPRI,
    RUBY_IO_WRITABLE = POLLOUT
} rb_io_event_t;
#define RB_WAITFD_IN POLLIN
#define RB_WAITFD_PRI POLLPRI
#define RB_WAITFD_OUT POLLOUT
#define RUBY_IO_TIMEOUT_DEFAULT Qnil

typedef struct rb_io_encoding {
    rb_encoding *enc, *enc2;
    int ecflags;
    VALUE ecopts;
} rb_io_enc_t;

/* A picture of an IO as it was at the latest `GetOpenFile`. Changing it changes nothing. */
struct rb_io {
    VALUE self, pathv, tied_io_for_writing;
    int fd, mode;
    FILE *stdio_file;
};

#define RB_IO_POINTER(io, pointer) ((pointer) = rb_tancho_open_file(io))
#define GetOpenFile RB_IO_POINTER
#define rb_io_check_char_readable rb_io_check_readable
#define rb_io_check_byte_readable rb_io_check_readable
#define rb_io_check_initialized rb_io_check_closed
#define rb_thread_wait_for_single_fd rb_wait_for_single_fd

#endif
