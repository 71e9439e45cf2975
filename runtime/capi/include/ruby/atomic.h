/* Atomic operations on words. */
#ifndef RUBY_ATOMIC_H
#define RUBY_ATOMIC_H 1
#include "ruby.h"

typedef unsigned int rb_atomic_t;

#define RUBY_ATOMIC_FETCH_ADD(place, value) __atomic_fetch_add(&(place), value, __ATOMIC_SEQ_CST)
#define RUBY_ATOMIC_FETCH_SUB(place, value) __atomic_fetch_sub(&(place), value, __ATOMIC_SEQ_CST)
#define RUBY_ATOMIC_OR(place, value) __atomic_fetch_or(&(place), value, __ATOMIC_SEQ_CST)
#define RUBY_ATOMIC_EXCHANGE(place, value) __atomic_exchange_n(&(place), value, __ATOMIC_SEQ_CST)
#define RUBY_ATOMIC_SET(place, value) __atomic_store_n(&(place), value, __ATOMIC_SEQ_CST)
#define RUBY_ATOMIC_LOAD(place) __atomic_load_n(&(place), __ATOMIC_SEQ_CST)
#define RUBY_ATOMIC_CAS(place, old, value) __sync_val_compare_and_swap(&(place), old, value)
#define RUBY_ATOMIC_INC(place) RUBY_ATOMIC_FETCH_ADD(place, 1)
#define RUBY_ATOMIC_DEC(place) RUBY_ATOMIC_FETCH_SUB(place, 1)
#define RUBY_ATOMIC_ADD RUBY_ATOMIC_FETCH_ADD
#define RUBY_ATOMIC_SUB RUBY_ATOMIC_FETCH_SUB
#define RUBY_ATOMIC_SIZE_INC RUBY_ATOMIC_INC
#define RUBY_ATOMIC_SIZE_DEC RUBY_ATOMIC_DEC
#define RUBY_ATOMIC_SIZE_ADD RUBY_ATOMIC_ADD
#define RUBY_ATOMIC_SIZE_SUB RUBY_ATOMIC_SUB
#define RUBY_ATOMIC_SIZE_EXCHANGE RUBY_ATOMIC_EXCHANGE
#define RUBY_ATOMIC_SIZE_CAS RUBY_ATOMIC_CAS
#define RUBY_ATOMIC_PTR_LOAD RUBY_ATOMIC_LOAD
#define RUBY_ATOMIC_PTR_SET RUBY_ATOMIC_SET
#define RUBY_ATOMIC_PTR_EXCHANGE RUBY_ATOMIC_EXCHANGE
#define RUBY_ATOMIC_PTR_CAS RUBY_ATOMIC_CAS
#define RUBY_ATOMIC_VALUE_SET RUBY_ATOMIC_SET
#define RUBY_ATOMIC_VALUE_EXCHANGE RUBY_ATOMIC_EXCHANGE
#define RUBY_ATOMIC_VALUE_CAS RUBY_ATOMIC_CAS

#endif
