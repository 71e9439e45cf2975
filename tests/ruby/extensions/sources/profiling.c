/* What profilers and debuggers use. */
#include <ruby.h>
#include <ruby/debug.h>
#include <signal.h>

#define MOST 8

static VALUE describe(VALUE frame, int line) {
    return rb_ary_new_from_args(7, rb_profile_frame_full_label(frame), rb_profile_frame_method_name(frame),
                                rb_profile_frame_classpath(frame), rb_profile_frame_singleton_method_p(frame),
                                rb_profile_frame_first_lineno(frame), INT2FIX(line), rb_profile_frame_path(frame));
}

static VALUE frames(VALUE self, VALUE most) {
    VALUE found[MOST], all = rb_ary_new();
    int lines[MOST], count = rb_profile_frames(0, NUM2INT(most), found, lines);
    for (int at = 0; at < count; at++) rb_ary_push(all, describe(found[at], lines[at]));
    return all;
}

static VALUE samples, top_frame, state_key;
static rb_postponed_job_handle_t recording;

static void record(void *unused) {
    if (top_frame) rb_ary_push(samples, rb_profile_frame_method_name(top_frame));
    rb_raise(rb_eRuntimeError, "a job's exception is dropped");
}

static void on_timer(int signal) {
    if (rb_during_gc()) rb_gc_latest_gc_info(state_key);
    else if (rb_profile_frames(0, 1, &top_frame, NULL) == 0) top_frame = 0;
    rb_postponed_job_trigger(recording);
}

static VALUE sample_into(VALUE self, VALUE list) {
    struct timeval interval = {0, NIL_P(list) ? 0 : 500};
    if (!NIL_P(list)) samples = list;
    recording = rb_postponed_job_preregister(0, record, NULL);
    signal(SIGALRM, on_timer);
    return INT2FIX(setitimer(ITIMER_REAL, &(struct itimerval){interval, interval}, NULL));
}

static void log_event(rb_event_flag_t event, VALUE log, VALUE receiver, ID name, VALUE owner) {
    VALUE kind = rb_str_new_cstr(event == RUBY_EVENT_CALL ? "call" : "return");
    rb_ary_push(log, rb_assoc_new(kind, rb_obj_class(receiver)));
}

static VALUE hooked(VALUE self) {
    VALUE log = rb_ary_new();
    rb_add_event_hook(log_event, RUBY_EVENT_CALL | RUBY_EVENT_RETURN, log);
    rb_yield(Qnil);
    rb_ary_push(log, INT2FIX(rb_remove_event_hook(log_event)));
    rb_yield(Qnil);
    return log;
}

static VALUE is_singleton(VALUE self, VALUE klass) { return FL_TEST(klass, FL_SINGLETON) ? Qtrue : Qfalse; }

void Init_profiling(void) {
    rb_gc_latest_gc_info(state_key = ID2SYM(rb_intern("state")));
    rb_global_variable(&samples);
    rb_global_variable(&top_frame);
    rb_define_global_function("frames", frames, 1);
    rb_define_global_function("sample_into", sample_into, 1);
    rb_define_global_function("hooked", hooked, 0);
    rb_define_global_function("singleton?", is_singleton, 1);
}
