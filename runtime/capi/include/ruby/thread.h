/* Running C code without the lock. */
#ifndef RUBY_THREAD_H
#define RUBY_THREAD_H 1
#include "ruby.h"

#define RB_NOGVL_INTR_FAIL 1
#define RB_NOGVL_UBF_ASYNC_SAFE 2
#define RB_NOGVL_OFFLOAD_SAFE 4

#endif
