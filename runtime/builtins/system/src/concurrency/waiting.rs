//! Sleeping, and waiting in line: what Mutex, Queue, ConditionVariable and `join` share.

use super::fiber::{self, Fiber};
use super::scheduler;
use super::thread::{self, State};
use super::{deadline_after, has_passed};
use std::collections::VecDeque;
use std::time::{Duration, Instant};
use tancho_vm::{Gc, Id, R, Value, bail, call, id, ruby, send, trace_fields, try_send};

#[derive(Clone, Copy)]
struct Waiter {
    fiber: Gc<Fiber>,
    /// What it waits on.
    blocker: Value,
    /// The Fiber scheduler that it blocks through. Its hook may make the fiber blocking for a while.
    scheduler: Option<Value>,
}

trace_fields!(Waiter { fiber, blocker, scheduler });

/// A line of fibers. This is all there is to a ConditionVariable.
#[derive(Default)]
pub struct Waiters {
    line: VecDeque<Waiter>,
}

trace_fields!(Waiters { line });

impl Waiters {
    pub fn is_empty(&self) -> bool {
        self.line.is_empty()
    }
}

/// The Fiber scheduler, if the running fiber is non-blocking.
pub fn current_scheduler() -> Option<Value> {
    let fiber = fiber::current();
    fiber.thread?.fiber_scheduler.filter(|_| !fiber.is_blocking)
}

/// The current scheduler, if it has this optional hook.
pub fn scheduler_with(hook: Id) -> R<Option<Value>> {
    let Some(scheduler) = current_scheduler() else { return Ok(None) };
    Ok(call::responds_to(scheduler, hook, false)?.then_some(scheduler))
}

#[ruby("Primitive::Fibers.scheduler_with")]
fn scheduler_with_hook(_: Value, hook: Id) -> R<Option<Value>> {
    scheduler_with(hook)
}

#[ruby("Fiber.current_scheduler")]
fn scheduler_in_use(_: Value) -> Option<Value> {
    current_scheduler()
}

/// Runs `body` with the running fiber in line. It also tells whether something took the fiber out of it.
fn in_line<T>(waiters: Gc<Waiters>, blocker: Value, body: impl FnOnce() -> R<T>) -> (R<T>, bool) {
    let this = fiber::current();
    waiters.edit().line.push_back(Waiter { fiber: this, blocker, scheduler: current_scheduler() });
    let result = body();
    let place = waiters.line.iter().position(|waiter| waiter.fiber == this);
    (result, place.and_then(|place| waiters.edit().line.remove(place)).is_none())
}

/// Waits until `is_done`, which is tried after each waking. False means the time is up.
pub fn wait_until(
    waiters: Gc<Waiters>,
    blocker: Value,
    deadline: Option<Instant>,
    is_done: impl Fn() -> bool,
) -> R<bool> {
    while !is_done() {
        if has_passed(deadline) {
            return Ok(false);
        }
        wait_once(waiters, blocker, deadline)?;
    }
    Ok(true)
}

/// Waits in line until woken, or for no reason.
pub fn wait_once(waiters: Gc<Waiters>, blocker: Value, deadline: Option<Instant>) -> R<()> {
    let (result, was_chosen) = in_line(waiters, blocker, || match current_scheduler() {
        Some(scheduler) => {
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()).as_secs_f64());
            send(scheduler, id!("block"), &[blocker, left.into()]).map(drop)
        }
        None => scheduler::park(deadline, true),
    });
    // A fiber that was woken, only to be interrupted, passes its turn on.
    if result.is_err() && was_chosen {
        tancho_vm::unwind::ensure(result, || wake_one(waiters).map(drop))
    } else {
        result
    }
}

/// False if nobody is waiting.
#[inline]
pub fn wake_one(waiters: Gc<Waiters>) -> R<bool> {
    while let Some(Waiter { fiber, blocker, scheduler }) = waiters.edit().line.pop_front() {
        let Some(thread) = fiber.thread.filter(|thread| thread.state != State::Dead) else { continue };
        match scheduler.filter(|_| thread.fiber_scheduler.is_some()) {
            Some(scheduler) => _ = send(scheduler, id!("unblock"), &[blocker, fiber.value()])?,
            None => _ = thread::wakeup(thread)?,
        }
        return Ok(true);
    }
    Ok(false)
}

pub fn wake_all(waiters: Gc<Waiters>) -> R<()> {
    (0..waiters.line.len()).try_for_each(|_| wake_one(waiters).map(drop))
}

pub fn count(waiters: Gc<Waiters>) -> usize {
    waiters.line.iter().filter(|waiter| waiter.fiber.thread.is_some_and(|thread| thread.state != State::Dead)).count()
}

/// When a `timeout:` in seconds runs out. Nil is never.
pub fn deadline(timeout: Value) -> R<Option<Instant>> {
    let Some(timeout) = timeout.non_nil() else { return Ok(None) };
    let seconds = timeout.to_f64_leniently()?;
    Ok(deadline_after(Duration::try_from_secs_f64(seconds.max(0.0)).ok()))
}

/// A time-out, or the argument of `sleep`.
pub fn interval(value: Value) -> R<Duration> {
    let seconds = if value.is_integer() {
        value.to_i64()? as f64
    } else if let Some(float) = value.as_float() {
        float
    } else if let Some(parts) = try_send(value, id!("divmod"), &[Value::fixnum(1)])? {
        let parts = parts.to_ary()?;
        let nanoseconds = send(parts.at(1), id!("*"), &[Value::fixnum(1_000_000_000)])?.to_i64()?;
        parts.at(0).to_i64()? as f64 + nanoseconds as f64 / 1e9
    } else {
        bail!(TYPE_ERROR, "can't convert {} into time interval", value.class());
    };
    match Duration::try_from_secs_f64(seconds) {
        Ok(duration) => Ok(duration),
        Err(_) if seconds < 0.0 => bail!(ARGUMENT_ERROR, "time interval must not be negative"),
        Err(_) if !seconds.is_finite() => {
            bail!(RANGE_ERROR, "{} out of Time range", if seconds.is_nan() { "NaN" } else { "Inf" })
        }
        Err(_) => bail!(RANGE_ERROR, "{seconds:.6} out of Time range"),
    }
}

pub fn seconds_since(start: Instant) -> i64 {
    start.elapsed().as_secs_f64().round() as i64
}

#[ruby("Kernel#sleep", module_function)]
fn sleep(_: Value, duration: Option<Value>) -> R<i64> {
    let start = Instant::now();
    match current_scheduler() {
        Some(scheduler) => _ = send(scheduler, id!("kernel_sleep"), duration.as_slice())?,
        None => _ = thread::sleep(duration.and_then(Value::non_nil).map(interval).transpose()?, false)?,
    }
    Ok(seconds_since(start))
}

#[ruby("Thread::ConditionVariable#wait")]
fn wait(this: Gc<Waiters>, mutex: Value, timeout: Option<Value>) -> R {
    in_line(this, mutex, || send(mutex, id!("sleep"), &[timeout.into()])).0
}

#[ruby("Thread::ConditionVariable#signal")]
fn signal(this: Gc<Waiters>) -> R<Gc<Waiters>> {
    wake_one(this).map(|_| this)
}

#[ruby("Thread::ConditionVariable#broadcast")]
fn broadcast(this: Gc<Waiters>) -> R<Gc<Waiters>> {
    wake_all(this).map(|()| this)
}
