/* TracePoints, and looking at the stack. */
#ifndef RUBY_DEBUG_H
#define RUBY_DEBUG_H 1
#include "ruby.h"

#define RUBY_EVENT_NONE 0x0
#define RUBY_EVENT_LINE 0x1
#define RUBY_EVENT_CLASS 0x2
#define RUBY_EVENT_END 0x4
#define RUBY_EVENT_CALL 0x8
#define RUBY_EVENT_RETURN 0x10
#define RUBY_EVENT_C_CALL 0x20
#define RUBY_EVENT_C_RETURN 0x40
#define RUBY_EVENT_RAISE 0x80
#define RUBY_EVENT_ALL 0xff
#define RUBY_EVENT_B_CALL 0x100
#define RUBY_EVENT_B_RETURN 0x200
#define RUBY_EVENT_THREAD_BEGIN 0x400
#define RUBY_EVENT_THREAD_END 0x800
#define RUBY_EVENT_FIBER_SWITCH 0x1000
#define RUBY_EVENT_SCRIPT_COMPILED 0x2000
#define RUBY_EVENT_RESCUE 0x4000
#define RUBY_EVENT_TRACEPOINT_ALL 0xffff

typedef VALUE (*rb_debug_inspector_func_t)(const rb_debug_inspector_t *, void *);

/* The argument is the TracePoint itself. */
#define rb_tracearg_from_tracepoint(trace) ((rb_trace_arg_t *)(trace))
#define rb_tracearg_event(event) rb_funcall((VALUE)(event), rb_intern("event"), 0)
#define rb_tracearg_lineno(event) rb_funcall((VALUE)(event), rb_intern("lineno"), 0)
#define rb_tracearg_path(event) rb_funcall((VALUE)(event), rb_intern("path"), 0)
#define rb_tracearg_method_id(event) rb_funcall((VALUE)(event), rb_intern("method_id"), 0)
#define rb_tracearg_callee_id(event) rb_funcall((VALUE)(event), rb_intern("callee_id"), 0)
#define rb_tracearg_defined_class(event) rb_funcall((VALUE)(event), rb_intern("defined_class"), 0)
#define rb_tracearg_binding(event) rb_funcall((VALUE)(event), rb_intern("binding"), 0)
#define rb_tracearg_self(event) rb_funcall((VALUE)(event), rb_intern("self"), 0)
#define rb_tracearg_return_value(event) rb_funcall((VALUE)(event), rb_intern("return_value"), 0)
#define rb_tracearg_raised_exception(event) rb_funcall((VALUE)(event), rb_intern("raised_exception"), 0)

#endif
