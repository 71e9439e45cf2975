/* What a profiler may call from its signal handler: jobs for the next poll, and the stack's frames. */

#define MOST_JOBS 32
#define MOST_FRAMES 2048
#define INVALID_JOB POSTPONED_JOB_HANDLE_INVALID

static struct {
    _Atomic(rb_postponed_job_func_t) run;
    void *_Atomic data;
} jobs[MOST_JOBS];
/* A bit for each job. */
static _Atomic uint32_t due_jobs;

API unsigned int rb_postponed_job_preregister(unsigned int flags, rb_postponed_job_func_t run, void *data) {
    (void)flags;
    for (unsigned job = 0; job < MOST_JOBS; job++) {
        rb_postponed_job_func_t found = NULL;
        if (atomic_compare_exchange_strong(&jobs[job].run, &found, run) || found == run) {
            jobs[job].data = data;
            return job;
        }
    }
    return INVALID_JOB;
}

API void rb_postponed_job_trigger(unsigned int job) {
    if (job >= MOST_JOBS) return;
    due_jobs |= 1U << job;
    rb_tancho_request_poll();
}

/* 0 if the table is full, 1 if the job has become due, and 2 if it was already. */
API int rb_postponed_job_register_one(unsigned int flags, rb_postponed_job_func_t run, void *data) {
    unsigned job = rb_postponed_job_preregister(flags, run, data);
    if (job == INVALID_JOB) return 0;
    bool was_due = due_jobs >> job & 1;
    rb_postponed_job_trigger(job);
    return 1 + was_due;
}

API int rb_postponed_job_register(unsigned int flags, rb_postponed_job_func_t run, void *data) {
    return rb_postponed_job_register_one(flags, run, data) != 0;
}

bool tancho_has_due_jobs(void) { return due_jobs != 0; }

static VALUE run_job(VALUE job) { return jobs[job].run(jobs[job].data), Qnil; }

/* A job's exception has nowhere to go. */
void tancho_run_due_jobs(void) {
    static bool is_running;
    if (is_running) return;
    is_running = true;
    VALUE error = rb_errinfo();
    for (uint32_t due = atomic_exchange(&due_jobs, 0); due; due &= due - 1) {
        int state;
        rb_protect((rb_callback)run_job, (VALUE)__builtin_ctz(due), &state);
        if (state) rb_set_errinfo(error);
    }
    is_running = false;
}

/* A signal may come while the frames are half built. So its handler gets those of the poll after the signal before. */
static struct {
    VALUE frames[MOST_FRAMES];
    int lines[MOST_FRAMES];
    _Atomic int count;
} sample;
static VALUE state_key, marking_state;

/* Whether the signals have paused for so long that the sample may be from another profile. */
static bool has_paused(void) {
    static long last, gap;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    long now = time.tv_sec * 1000000000 + time.tv_nsec, usual = gap;
    gap = now - last, last = now;
    return gap / 4 > usual;
}

static void take_sample(void *unused) {
    (void)unused, sample.count = 0;
    sample.count = rb_tancho_read_frames(0, MOST_FRAMES, sample.frames, sample.lines);
}

static void mark_sample(void *unused) { (void)unused, rb_gc_mark_locations(sample.frames, sample.frames + sample.count); }

static void prepare_sampling(void) {
    rb_gc_register_mark_object(rb_data_object_wrap(0, &sample, (rb_callback)mark_sample, NULL));
    state_key = ID2SYM(rb_intern("state")), marking_state = ID2SYM(rb_intern("marking"));
}

/* A signal is blocked while its handler runs. */
static bool is_in_timer_handler(void) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    return sigismember(&blocked, SIGPROF) || sigismember(&blocked, SIGALRM) || sigismember(&blocked, SIGVTALRM);
}

API int rb_profile_frames(int skipped, int most, VALUE *frames, int *lines) {
    if (!is_in_timer_handler() && ruby_thread_has_gvl_p()) return rb_tancho_read_frames(skipped, most, frames, lines);
    if (has_paused()) sample.count = 0;
    int count = 0;
    for (int at = skipped; at < sample.count && count < most; at++, count++) {
        frames[count] = sample.frames[at];
        if (lines) lines[count] = sample.lines[at];
    }
    rb_postponed_job_register_one(0, take_sample, NULL);
    return count;
}

/* No Ruby code can run during a collection, all of which is marking. */
API VALUE rb_gc_latest_gc_info(VALUE key) {
    if (rb_during_gc()) return key == state_key ? marking_state : Qnil;
    return PRELUDE("latest_collection", key);
}
