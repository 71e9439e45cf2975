/* The system's locks and condition variables. */
#ifndef RUBY_THREAD_NATIVE_H
#define RUBY_THREAD_NATIVE_H 1
#include "ruby.h"

#include <pthread.h>

typedef pthread_t rb_nativethread_id_t;
typedef pthread_mutex_t rb_nativethread_lock_t;
typedef pthread_cond_t rb_nativethread_cond_t;

#define rb_native_mutex_initialize(lock) ((void)pthread_mutex_init(lock, NULL))
#define rb_native_cond_initialize(condition) ((void)pthread_cond_init(condition, NULL))
#define rb_nativethread_self pthread_self
#define rb_native_mutex_destroy pthread_mutex_destroy
#define rb_native_mutex_lock pthread_mutex_lock
#define rb_native_mutex_trylock pthread_mutex_trylock
#define rb_native_mutex_unlock pthread_mutex_unlock
#define rb_nativethread_lock_initialize rb_native_mutex_initialize
#define rb_nativethread_lock_destroy rb_native_mutex_destroy
#define rb_nativethread_lock_lock rb_native_mutex_lock
#define rb_nativethread_lock_unlock rb_native_mutex_unlock
#define rb_native_cond_destroy pthread_cond_destroy
#define rb_native_cond_signal pthread_cond_signal
#define rb_native_cond_broadcast pthread_cond_broadcast
#define rb_native_cond_wait pthread_cond_wait

#endif
