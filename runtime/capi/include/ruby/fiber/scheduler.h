/* The Fiber scheduler, whose hooks for IO answer with a count or a negated errno. */
#ifndef RUBY_FIBER_SCHEDULER_H
#define RUBY_FIBER_SCHEDULER_H 1
#include "../ruby.h"

#define RUBY_FIBER_SCHEDULER_VERSION 3

static inline VALUE rb_fiber_scheduler_io_result(ssize_t count, int error) {
    return SSIZET2NUM(count == -1 ? -error : count);
}

static inline ssize_t rb_fiber_scheduler_io_result_apply(VALUE result) {
    ssize_t count = NUM2SSIZET(result);
    return count < 0 ? (errno = (int)-count, -1) : count;
}

#endif
