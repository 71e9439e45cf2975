//! Calls that may block, during which other threads run.

use super::interruption::{self, has_interrupts};
use super::native::{Seat, Unblock, lock, timer};
use super::scheduler::{self, is_only_thread, scheduler};
use super::thread::{self, State, Thread};
use super::{deadline_after, signal};
use crate::{errno, syscall};
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tancho_vm::context::{self, Context};
use tancho_vm::{Gc, R, Value, id, prelude, send};

/// A thread's time without the lock.
struct Absence<'a> {
    thread: Gc<Thread>,
    context: Gc<Context>,
    seat: &'a Arc<Seat>,
    unblock: Unblock<'a>,
    state: State,
}

thread_local! {
    static ABSENCE: Cell<*const ()> = const { Cell::new(std::ptr::null()) };
}

impl Absence<'_> {
    /// Releases the lock. Only the holder sends interrupts, so just a signal can have come unnoticed.
    fn begin(&self, is_interrupted: impl FnOnce() -> bool) {
        // SAFETY: `end` follows, before the frame that owns this is left.
        unsafe { self.seat.begin_call(self.unblock) };
        if is_interrupted() {
            self.seat.unblock();
        }
        ABSENCE.set(std::ptr::from_ref(self).cast());
        lock::release();
    }

    fn end(&self) {
        ABSENCE.set(std::ptr::null());
        self.seat.end_call(self.unblock);
        lock::acquire(self.seat);
    }
}

fn run_unlocked<T>(work: impl FnOnce() -> T, unblock: Unblock, state: State) -> T {
    let (thread, context) = (thread::current(), context::current());
    let takes_signals = thread == scheduler().main && !thread.is_in_trap;
    if takes_signals && matches!(unblock, Unblock::Call(_)) {
        // Without the clock's thread, a signal waits until the call is over.
        _ = timer::prepare();
    }
    // What `work` borrows stays in this frame, where the collector sees it.
    let (work, mut result) = (ManuallyDrop::new(work), None);
    scheduler::step_aside(state, |seat| {
        let absence = Absence { thread, context, seat, unblock, state };
        absence.begin(|| takes_signals && signal::is_pending());
        // SAFETY: this runs once, and the original is never dropped.
        result = Some(unsafe { std::ptr::read(&*work) }());
        absence.end();
    });
    tancho_vm::heap::keep_alive(&work);
    result.expect("the result of the work")
}

/// Runs `work`, which must touch no Ruby value, while other threads run.
///
/// Interrupts are served before it and not after, so its result is never lost. When an interrupt has ended it early,
/// call this again.
pub fn without_lock<T>(work: impl FnOnce() -> T + Send, unblock: Unblock) -> R<T> {
    while has_interrupts() {
        check_interrupts()?;
    }
    Ok(run_unlocked(work, unblock, State::Calling))
}

/// Like `without_lock`, but does nothing if an interrupt is pending.
pub fn try_without_lock<T>(work: impl FnOnce() -> T + Send, unblock: Unblock) -> Option<T> {
    (!has_interrupts()).then(|| run_unlocked(work, unblock, State::Calling))
}

/// Like `without_lock`, for work that may be slow but ends by itself, such as on a disk. It serves no interrupts,
/// and must not call `with_lock`.
#[inline]
pub fn without_lock_briefly<T>(work: impl FnOnce() -> T + Send) -> T {
    if is_only_thread() || prelude::is_autoloading() {
        work()
    } else {
        run_unlocked(work, Unblock::Never, State::Runnable)
    }
}

/// Runs `work` with the lock, from inside `without_lock`. It panics on a thread that is not Ruby's.
pub fn with_lock<T>(work: impl FnOnce() -> T) -> T {
    if holds_lock() {
        return work();
    }
    // SAFETY: the pointer is set only while the frame that owns the absence is below this one.
    let absence = unsafe { ABSENCE.get().cast::<Absence>().as_ref() }.expect("a Ruby thread");
    absence.end();
    let (result, is_interrupted) = context::step_in(absence.context, || {
        scheduler::enter(absence.thread);
        let result = work();
        scheduler::set_state(absence.thread, absence.state);
        (result, has_interrupts())
    });
    absence.begin(|| is_interrupted);
    result
}

pub fn holds_lock() -> bool {
    context::is_running_here()
}

/// False on a native thread that a C library has started.
pub fn is_ruby_thread() -> bool {
    holds_lock() || !ABSENCE.get().is_null()
}

/// Runs signal handlers, and raises what other threads have sent to this one.
pub fn check_interrupts() -> R<()> {
    interruption::check_interrupts(true)?;
    // What is put off until the scheduler's own loop must not wait for a fiber that never blocks.
    if !thread::current().interrupts.pending.is_empty()
        && let Some(scheduler) = super::scheduler_with(id!("yield"))?
    {
        send(scheduler, id!("yield"), &[])?;
    }
    Ok(())
}

/// Makes a system call that gives -1 for a failure, again after each `EINTR`. Gives its result or the errno.
pub fn blocking_call(mut call: impl FnMut() -> isize + Send) -> R<Result<usize, i32>> {
    loop {
        match without_lock(|| errno::check(call()), Unblock::Signal)? {
            Err(libc::EINTR) => check_interrupts()?,
            result => return Ok(result),
        }
    }
}

/// Waits until one of `fds` is ready (a closed one is, with `POLLNVAL`), and counts them. Zero means the time is up.
pub fn wait_for_fds(fds: &mut [libc::pollfd], timeout: Option<Duration>) -> R<usize> {
    let deadline = deadline_after(timeout);
    let left = || deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
    blocking_call(|| syscall::poll(fds, left()))?.map_err(|number| errno::raise(number, Value::NIL, ""))
}
