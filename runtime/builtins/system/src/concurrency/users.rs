//! The fibers that are using a descriptor. They must be gone before it is closed, and its number is used again.

use super::fiber::{self, Fiber};
use super::scheduler;
use super::thread::{self, State};
use super::waiting::{self, Waiters};
use tancho_vm::{Array, Gc, R, Value, call, class, error, id, send, trace_fields, unwind};

pub const CLOSED_ELSEWHERE: &str = "stream closed in another thread";

#[derive(Default)]
pub struct Users {
    /// Each with the Fiber scheduler that it waits in, unless it is in a system call.
    fibers: Vec<(Gc<Fiber>, Option<Value>)>,
    closers: Option<Gc<Waiters>>,
}

trace_fields!(Users { fibers, closers });

impl Users {
    /// Runs `body` with the running fiber as a user.
    pub fn include<T>(users: Gc<Users>, scheduler: Option<Value>, body: impl FnOnce() -> R<T>) -> R<T> {
        let entry = (fiber::current(), scheduler);
        users.edit().fibers.push(entry);
        let result = body();
        if let Some(place) = users.fibers.iter().rposition(|&other| other == entry) {
            users.edit().fibers.swap_remove(place);
        }
        match users.closers {
            Some(closers) => unwind::ensure(result, || waiting::wake_all(closers)),
            None => result,
        }
    }

    /// Interrupts every user of `io`, and waits until they have left.
    pub fn evict(users: Gc<Users>, io: Value) -> R<()> {
        if users.fibers.is_empty() {
            return Ok(());
        }
        let (entries, awaited) = (Array::new(), Array::new());
        users.fibers.iter().for_each(|&(fiber, scheduler)| entries.push(Array::pair(fiber, scheduler)));
        let is_user = |fiber: Value| users.fibers.iter().any(|(user, _)| user.value() == fiber);
        for entry in entries.iter().filter_map(Value::cast::<Array>) {
            let Some(fiber) = entry.at(0).cast().filter(|_| is_user(entry.at(0))) else { continue };
            if interrupt(fiber, entry.at(1).non_nil())? {
                awaited.push(fiber);
            }
        }
        let closers = *users.edit().closers.get_or_insert_with(|| Gc::internal(Waiters::default()));
        waiting::wait_until(closers, io, None, || !awaited.iter().any(is_user)).map(drop)
    }
}

/// False if there is no use in waiting for the fiber to leave.
fn interrupt(fiber: Gc<Fiber>, fiber_scheduler: Option<Value>) -> R<bool> {
    let Some(thread) = fiber.thread.filter(|thread| thread.state != State::Dead && fiber != fiber::current()) else {
        return Ok(false);
    };
    let Some(hooks) = fiber_scheduler else {
        scheduler::wake(thread);
        return Ok(true);
    };
    if thread.fiber_scheduler != Some(hooks) || !call::responds_to(hooks, id!("fiber_interrupt"), false)? {
        return Ok(false);
    }
    send(hooks, id!("fiber_interrupt"), &[fiber.value(), error::new(class::IO_ERROR, CLOSED_ELSEWHERE)])?;
    Ok(thread != thread::current() || waiting::current_scheduler().is_some())
}
