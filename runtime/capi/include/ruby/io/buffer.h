/* IO::Buffer. */
#ifndef RUBY_IO_BUFFER_H
#define RUBY_IO_BUFFER_H 1
#include "../io.h"

#define RUBY_IO_BUFFER_VERSION 2
#define rb_cIOBuffer rb_path2class("IO::Buffer")

enum rb_io_buffer_flags {
    RB_IO_BUFFER_EXTERNAL = 1, RB_IO_BUFFER_INTERNAL = 2, RB_IO_BUFFER_MAPPED = 4, RB_IO_BUFFER_SHARED = 8,
    RB_IO_BUFFER_FILE = 16, RB_IO_BUFFER_LOCKED = 32, RB_IO_BUFFER_PRIVATE = 64, RB_IO_BUFFER_READONLY = 128
};

#endif
