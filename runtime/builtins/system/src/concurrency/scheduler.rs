//! Which thread runs next. A thread that blocks finds its successor itself, and sleeps in `ppoll` if there is none.

use super::fiber::{self, Fiber};
use super::thread::{self, State, Thread};
use super::{interruption, signal, timer};
use crate::syscall::poll;
use std::cell::Cell;
use std::collections::VecDeque;
use std::time::{Duration, Instant};
use tancho_vm::context::{self, Context};
use tancho_vm::{Gc, R, class, error, heap, id, prelude, trace_fields, vm};

pub struct Scheduler {
    pub main: Gc<Thread>,
    /// The running fiber.
    pub fiber: Gc<Fiber>,
    /// The living threads, oldest first.
    pub threads: Vec<Gc<Thread>>,
    pub ready: VecDeque<Gc<Thread>>,
    /// The blocked threads that wait for a time or a descriptor.
    watched: Vec<Gc<Thread>>,
    switches: usize,
    pub ignores_deadlock: bool,
}

trace_fields!(Scheduler { main, fiber, threads, ready, watched });

/// What ends a thread's wait, besides `wake`.
#[derive(Default)]
pub struct Wait {
    pub deadline: Option<Instant>,
    pub fds: Vec<libc::pollfd>,
    /// Only another thread can end it.
    pub may_deadlock: bool,
}

tancho_vm::shared! {
    static SCHEDULER: Cell<Option<Gc<Scheduler>>> = const { Cell::new(None) };
}

#[inline]
pub fn scheduler() -> Gc<Scheduler> {
    SCHEDULER.get().unwrap_or_else(start)
}

#[cold]
fn start() -> Gc<Scheduler> {
    let main = Thread::blank(*class::THREAD);
    main.edit().state = State::Runnable;
    fiber::adopt(main.root, context::current());
    let scheduler = heap::keep_forever(Gc::internal(Scheduler {
        main,
        fiber: main.root,
        threads: vec![main],
        ready: VecDeque::new(),
        watched: Vec::new(),
        switches: 0,
        ignores_deadlock: false,
    }));
    SCHEDULER.set(Some(scheduler));
    scheduler
}

/// Makes a blocked thread ready. It checks for itself whether what it waited for has come about.
pub fn wake(thread: Gc<Thread>) {
    if thread.state != State::Blocked {
        return;
    }
    let scheduler = scheduler().edit();
    thread.edit().state = State::Runnable;
    if thread.wait.deadline.is_some() || !thread.wait.fds.is_empty() {
        scheduler.watched.retain(|&other| other != thread);
    }
    scheduler.ready.push_back(thread);
}

/// Blocks the running thread once, and then serves its interrupts. The wait may end early.
pub fn park(wait: Wait) -> R<()> {
    let this = thread::current();
    if !interruption::has_interrupts() {
        if wait.deadline.is_some() || !wait.fds.is_empty() {
            scheduler().edit().watched.push(this);
        }
        (this.edit().wait, this.edit().state) = (wait, State::Blocked);
        run(next_thread());
    }
    interruption::check_interrupts(true)
}

/// Lets every other ready thread run first.
pub fn preempt() {
    if prelude::is_autoloading() {
        return;
    }
    timer::start_slice();
    watch(false);
    scheduler().edit().ready.push_back(thread::current());
    run(next_thread());
}

fn run(thread: Gc<Thread>) {
    if thread.fiber != scheduler().fiber {
        context::switch_to(enter(thread));
    }
}

/// Makes `thread` the running one. The caller switches to the context.
pub fn enter(thread: Gc<Thread>) -> Gc<Context> {
    scheduler().edit().fiber = thread.fiber;
    thread.fiber.context.expect("a thread's fiber has started")
}

/// Takes a thread from the ready queue, waiting for one if need be.
pub fn next_thread() -> Gc<Thread> {
    // Threads that keep waking each other must not starve those that wait for time or input.
    const SWITCHES_BETWEEN_WATCHES: usize = 64;
    let scheduler = scheduler();
    scheduler.edit().switches += 1;
    if scheduler.switches.is_multiple_of(SWITCHES_BETWEEN_WATCHES) {
        watch(false);
    }
    loop {
        if let Some(thread) = scheduler.edit().ready.pop_front() {
            if scheduler.threads.len() > 1 {
                timer::start()
            } else {
                timer::stop()
            }
            timer::start_slice();
            return thread;
        } else if is_deadlocked() {
            let fatal = class::THREAD.ivar(id!("%fatal")).cast().unwrap_or(*class::EXCEPTION);
            interruption::interrupt(scheduler.main, error::new(fatal, "No live threads left. Deadlock?"));
        } else {
            (vm().hooks.flush_output)();
            watch(true);
        }
    }
}

fn is_deadlocked() -> bool {
    let is_stuck = |thread: &Gc<Thread>| thread.wait.may_deadlock && thread.wait.deadline.is_none();
    !scheduler().ignores_deadlock && !signal::is_pending() && scheduler().threads.iter().all(is_stuck)
}

/// Wakes the threads whose time or descriptor has come, and the main one for a signal.
fn watch(may_sleep: bool) {
    let watched = scheduler().watched.clone();
    let mut fds: Vec<libc::pollfd> = watched.iter().flat_map(|thread| thread.wait.fds.clone()).collect();
    if may_sleep {
        timer::stop();
        let deadline = watched.iter().filter_map(|thread| thread.wait.deadline).min();
        let timeout = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        signal::while_blocked(|usual_mask| {
            if !signal::is_pending() || scheduler().main.is_in_trap {
                poll(&mut fds, timeout, Some(usual_mask));
            }
        });
    } else if !fds.is_empty() {
        poll(&mut fds, Some(Duration::ZERO), None);
    }
    let (now, mut results) = (Instant::now(), fds.iter());
    let mut due: Vec<_> = watched
        .into_iter()
        .filter(|thread| {
            let ready = results.by_ref().take(thread.wait.fds.len()).filter(|fd| fd.revents != 0).count();
            ready > 0 || thread.wait.deadline.is_some_and(|deadline| deadline <= now)
        })
        .collect();
    due.sort_by_key(|thread| thread.wait.deadline);
    due.into_iter().for_each(wake);
    if signal::is_pending() && !scheduler().main.is_in_trap {
        wake(scheduler().main);
    }
}

/// Forgets every thread but the running one, which becomes the main one.
pub fn keep_only(thread: Gc<Thread>) {
    let scheduler = scheduler().edit();
    (scheduler.main, scheduler.threads) = (thread, vec![thread]);
    scheduler.ready.clear();
    scheduler.watched.clear();
}
