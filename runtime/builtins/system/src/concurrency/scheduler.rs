//! The living threads, and how one stops running and starts again.

use super::fiber::{self, Fiber};
use super::interruption::{self, check_interrupts, has_interrupts};
use super::native::{Seat, lock, timer};
use super::observer::{self, Moment};
use super::realm::{self, Realm};
use super::signal;
use super::thread::{self, State, Thread};
use super::waiting::Waiters;
use std::cell::Cell;
use std::sync::Arc;
use std::time::Instant;
use tancho_vm::{Gc, R, class, context, heap, interrupt, prelude, trace_fields};

pub struct Scheduler {
    pub main: Gc<Thread>,
    /// The running fiber.
    pub fiber: Gc<Fiber>,
    /// The running Ractor's.
    pub realm: Option<Gc<Realm>>,
    /// The living threads, oldest first.
    pub threads: Vec<Gc<Thread>>,
    /// How many of them are `State::Stuck`.
    stuck: usize,
    pub ignores_deadlock: bool,
    /// Those who wait for another's `require` to end.
    pub awaiting_loads: Gc<Waiters>,
}

trace_fields!(Scheduler { main, fiber, realm, threads, awaiting_loads });

tancho_vm::shared! {
    static SCHEDULER: Cell<Option<Gc<Scheduler>>> = Cell::new(None);
}

#[inline]
pub fn scheduler() -> Gc<Scheduler> {
    SCHEDULER.get().unwrap_or_else(start)
}

#[cold]
fn start() -> Gc<Scheduler> {
    let main = Thread::blank(*class::THREAD);
    (main.edit().state, main.edit().seat) = (State::Runnable, Seat::for_main());
    fiber::adopt(main.root, context::current());
    let scheduler = heap::keep_forever(Gc::internal(Scheduler {
        main,
        fiber: main.root,
        awaiting_loads: Gc::internal(Waiters::default()),
        threads: vec![main],
        realm: None,
        stuck: 0,
        ignores_deadlock: false,
    }));
    SCHEDULER.set(Some(scheduler));
    scheduler
}

/// Whether a system call may block without holding up another thread.
#[inline]
pub fn is_only_thread() -> bool {
    SCHEDULER.get().is_none_or(|scheduler| scheduler.threads.len() == 1)
}

pub fn set_state(thread: Gc<Thread>, state: State) {
    let previous = std::mem::replace(&mut thread.edit().state, state);
    let stuck = &mut scheduler().edit().stuck;
    *stuck = *stuck + usize::from(state == State::Stuck) - usize::from(previous == State::Stuck);
}

/// Ends a thread's wait. It checks for itself whether what it waited for has come about.
pub fn wake(thread: Gc<Thread>) {
    if thread.state == State::Calling {
        thread.seat.unblock();
    } else if thread.state.is_waiting() {
        set_state(thread, State::Runnable);
        lock::wake(&thread.seat);
    }
}

/// Runs `absence`, which gives up the lock and takes it again, with the running thread in `state`.
pub fn step_aside(state: State, mut absence: impl FnMut(&Arc<Seat>)) {
    let this = thread::current();
    let seat = this.seat.clone();
    observer::tell(Moment::Ran);
    set_state(this, state);
    context::step_aside(&mut || absence(&seat));
    enter(this);
    observer::tell(observer::end_of(state));
}

/// Makes `thread`, which has just taken the lock, the running one.
pub fn enter(thread: Gc<Thread>) {
    set_state(thread, State::Runnable);
    scheduler().edit().fiber = thread.fiber;
    if thread.realm != scheduler().realm {
        realm::switch_to(thread.realm);
    }
    timer::set_priority(thread.priority);
    if (signal::is_pending() && thread == scheduler().main) || !thread.interrupts.pending.is_empty() {
        interrupt::request();
    }
}

/// Blocks the running thread once, and then serves its interrupts. The wait may end early.
/// `may_deadlock` says that only another thread can end it.
pub fn park(deadline: Option<Instant>, may_deadlock: bool) -> R<()> {
    let state = match deadline {
        Some(_) => State::Napping,
        None if may_deadlock => State::Stuck,
        None => State::Sleeping,
    };
    if state == State::Stuck && !has_interrupts() {
        detect_deadlock(1);
    }
    if !has_interrupts() {
        step_aside(state, |seat| lock::sleep(seat, deadline));
    }
    check_interrupts(true)
}

/// Lets every other ready thread run first.
pub fn preempt() {
    if !is_only_thread() && !prelude::is_autoloading() && lock::is_contended() {
        step_aside(State::Runnable, lock::pass);
    }
}

/// Tells the main thread if no thread can ever run again, once `about_to_stick` more are stuck.
pub fn detect_deadlock(about_to_stick: usize) {
    let scheduler = scheduler();
    if scheduler.stuck + about_to_stick == scheduler.threads.len()
        && !scheduler.ignores_deadlock
        && !signal::is_pending()
    {
        interruption::report_deadlock();
    }
}
