/* TracePoints, and looking at the stack. */
#ifndef RUBY_DEBUG_H
#define RUBY_DEBUG_H 1
#include "ruby.h"

#define POSTPONED_JOB_HANDLE_INVALID ((rb_postponed_job_handle_t)-1)

typedef VALUE (*rb_debug_inspector_func_t)(const rb_debug_inspector_t *, void *);

/* The argument is the TracePoint itself. */
#define rb_tracearg_from_tracepoint(trace) ((rb_trace_arg_t *)(trace))
#define rb_tracearg_event(event) rb_funcall((VALUE)(event), rb_intern("event"), 0)
#define rb_tracearg_lineno(event) rb_funcall((VALUE)(event), rb_intern("lineno"), 0)
#define rb_tracearg_path(event) rb_funcall((VALUE)(event), rb_intern("path"), 0)
#define rb_tracearg_method_id(event) rb_funcall((VALUE)(event), rb_intern("method_id"), 0)
#define rb_tracearg_callee_id(event) rb_funcall((VALUE)(event), rb_intern("callee_id"), 0)
#define rb_tracearg_defined_class(event) rb_funcall((VALUE)(event), rb_intern("defined_class"), 0)
#define rb_tracearg_parameters(event) rb_funcall((VALUE)(event), rb_intern("parameters"), 0)
#define rb_tracearg_eval_script(event) rb_funcall((VALUE)(event), rb_intern("eval_script"), 0)
#define rb_tracearg_binding(event) rb_funcall((VALUE)(event), rb_intern("binding"), 0)
#define rb_tracearg_self(event) rb_funcall((VALUE)(event), rb_intern("self"), 0)
#define rb_tracearg_return_value(event) rb_funcall((VALUE)(event), rb_intern("return_value"), 0)
#define rb_tracearg_raised_exception(event) rb_funcall((VALUE)(event), rb_intern("raised_exception"), 0)

#endif
