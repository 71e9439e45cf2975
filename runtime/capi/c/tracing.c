/* TracePoints, and the older hooks, which are built on them. */

API VALUE rb_tracepoint_new(VALUE thread, rb_event_flag_t events, rb_callback handler, void *data) {
    return PRELUDE("new_trace", thread, UINT2NUM(events), proc_of(run_for_int, handler, (word)data));
}

API rb_event_flag_t rb_tracearg_event_flag(rb_trace_arg_t *event) {
    return NUM2UINT(PRELUDE("event_bit", (VALUE)event));
}

API VALUE rb_tracearg_object(rb_trace_arg_t *event) { return PRELUDE("allocated_object", (VALUE)event); }

static VALUE run_hook(VALUE trace, VALUE holder, int argc, const VALUE *argv) {
    struct closure *hook = DATA_PTR(holder);
    rb_trace_arg_t *event = rb_tracearg_from_tracepoint(trace);
    VALUE name = rb_tracearg_method_id(event), owner = rb_tracearg_defined_class(event);
    ((rb_event_hook_func_t)hook->function)(rb_tracearg_event_flag(event), hook->data, rb_tracearg_self(event),
                                           NIL_P(name) ? 0 : SYM2ID(name), NIL_P(owner) ? 0 : owner);
    return (void)argc, (void)argv, Qnil;
}

API void rb_thread_add_event_hook(VALUE thread, rb_callback hook, rb_event_flag_t events, VALUE data) {
    VALUE trace = PRELUDE("new_trace", thread, UINT2NUM(events), proc_of(run_hook, hook, data));
    PRELUDE("add_hook", thread, ULONG2NUM((word)hook), ULONG2NUM(data), trace);
}

API void rb_add_event_hook(rb_callback hook, rb_event_flag_t events, VALUE data) {
    rb_thread_add_event_hook(Qnil, hook, events, data);
}

API int rb_thread_remove_event_hook(VALUE thread, rb_callback hook) {
    return NUM2INT(PRELUDE("remove_hooks", thread, ULONG2NUM((word)hook)));
}

API int rb_thread_remove_event_hook_with_data(VALUE thread, rb_callback hook, VALUE data) {
    return NUM2INT(PRELUDE("remove_hooks", thread, ULONG2NUM((word)hook), ULONG2NUM(data)));
}

API int rb_remove_event_hook(rb_callback hook) { return rb_thread_remove_event_hook(Qnil, hook); }

API int rb_remove_event_hook_with_data(rb_callback hook, VALUE data) {
    return rb_thread_remove_event_hook_with_data(Qnil, hook, data);
}
