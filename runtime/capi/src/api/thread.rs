//! The lock.

use super::exception::{resume, suspend};
use crate::boundary::{Address, Word};
use crate::callback::{Call, Callback};
use std::cell::Cell;
use std::time::Duration;
use tancho_system::concurrency::{self, Unblock};
use tancho_vm::{R, Throw, Value};

/// `RUBY_UBF_IO`.
const UNBLOCK_BY_SIGNAL: Callback = Callback(Word::MAX);

thread_local! {
    /// What `rb_protect` would say of the failure that is leaving this thread's unlocked function.
    static ESCAPING: Cell<i32> = const { Cell::new(0) };
}

/// Runs `work` unless an interrupt is pending. It serves none.
pub fn rb_tancho_without_lock(work: Callback, data: Address, unblock: Callback, unblock_data: Address) -> R<bool> {
    let wake = || _ = unblock.call_for(&Call::NONE, [unblock_data]);
    let unblock = match unblock.present() {
        None => Unblock::Never,
        Some(UNBLOCK_BY_SIGNAL) => Unblock::Signal,
        Some(_) => Unblock::Call(&wake),
    };
    match concurrency::try_without_lock(move || work.call_for(&Call::NONE, [data]).is_ok(), unblock) {
        Some(false) => Err(resume(ESCAPING.take())),
        outcome => Ok(outcome.is_some()),
    }
}

/// If `work` raises, the unlocked function that called this is left too, and the exception goes on from there.
pub fn rb_tancho_with_lock(work: Callback, data: Address) -> R<Address> {
    if concurrency::holds_lock() {
        return work.call_for(&Call::current(), [data]);
    }
    concurrency::with_lock(|| work.call_for(&Call::NONE, [data]).map_err(suspend)).map_err(|state| {
        ESCAPING.set(state);
        Throw::pending()
    })
}

pub fn ruby_thread_has_gvl_p() -> bool {
    concurrency::holds_lock()
}

pub fn ruby_native_thread_p() -> bool {
    concurrency::is_ruby_thread()
}

pub fn rb_thread_check_ints() -> R<()> {
    concurrency::check_interrupts()
}

pub fn rb_fiber_scheduler_current() -> Option<Value> {
    concurrency::current_scheduler()
}

/// `poll` on `count` entries, for `seconds` unless that is negative.
pub fn rb_tancho_poll(entries: Address, count: usize, seconds: f64) -> R<usize> {
    // SAFETY: the C layer passes its own array.
    let entries = unsafe { std::slice::from_raw_parts_mut(entries as *mut libc::pollfd, count) };
    concurrency::wait_for_fds(entries, Duration::try_from_secs_f64(seconds).ok())
}
