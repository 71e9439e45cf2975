//! Tells a profiler what threads do.

use super::scheduler::scheduler;
use super::thread::{self, State};
use std::cell::Cell;
use tancho_vm::Value;
use tancho_vm::frame::Link;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// The thread has just begun.
    Started,
    /// It has been running, and now serves an interrupt or gives up the lock.
    Ran,
    /// It has the lock again, after a wait or a blocking call.
    Waited,
    /// It has the lock again, and was ready to run all the time.
    Queued,
    /// It is the only one left, in a child process.
    Forked,
}

/// It is given the running Thread, and must run no Ruby code.
pub type Observer = fn(Moment, Value);

tancho_vm::shared! {
    static OBSERVER: Cell<Option<Observer>> = const { Cell::new(None) };
}

pub fn set_observer(observer: Option<Observer>) {
    OBSERVER.set(observer);
}

#[inline]
pub(super) fn tell(moment: Moment) {
    if let Some(observer) = OBSERVER.get() {
        observer(moment, thread::current().value());
    }
}

pub(super) fn end_of(state: State) -> Moment {
    if state == State::Runnable { Moment::Queued } else { Moment::Waited }
}

/// Gives each living thread, what it has been doing, and its innermost activation.
pub fn each_thread(mut visit: impl FnMut(Moment, Value, *mut Link)) {
    for &other in &scheduler().threads {
        match other.fiber.context {
            _ if other == thread::current() => visit(Moment::Ran, other.value(), tancho_vm::vm().frame),
            Some(context) => visit(end_of(other.state), other.value(), context.saved_frame()),
            None => {}
        }
    }
}
