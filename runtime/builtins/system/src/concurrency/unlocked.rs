//! Blocking calls.

use super::interruption;
use crate::errno;
use tancho_vm::{R, context};

/// How to end a blocking call early, for an interrupt.
#[derive(Clone, Copy)]
pub enum Unblock<'a> {
    /// Its system call fails with `EINTR`.
    Signal,
    /// Another thread calls this.
    Call(&'a (dyn Fn() + Sync)),
    Never,
}

/// Serves interrupts, and then runs `work`, which touches no Ruby value.
pub fn without_lock<T>(work: impl FnOnce() -> T + Send, _: Unblock) -> R<T> {
    check_interrupts().map(|()| work())
}

/// Like `without_lock`, but does nothing if an interrupt is pending.
pub fn try_without_lock<T>(work: impl FnOnce() -> T + Send, _: Unblock) -> Option<T> {
    (!interruption::has_interrupts()).then(work)
}

/// Runs Ruby code from inside `without_lock`.
pub fn with_lock<T>(work: impl FnOnce() -> T) -> T {
    work()
}

pub fn holds_lock() -> bool {
    context::is_running_here()
}

pub fn is_ruby_thread() -> bool {
    holds_lock()
}

/// Runs signal handlers, and raises what other threads have sent to this one.
pub fn check_interrupts() -> R<()> {
    interruption::check_interrupts(true)
}

/// Makes a system call that gives -1 for a failure, again after each `EINTR`. Gives its result or the errno.
pub fn blocking_call(mut call: impl FnMut() -> isize + Send) -> R<Result<usize, i32>> {
    loop {
        match without_lock(|| usize::try_from(call()).map_err(|_| errno::last()), Unblock::Signal)? {
            Err(libc::EINTR) => {}
            result => return Ok(result),
        }
    }
}
