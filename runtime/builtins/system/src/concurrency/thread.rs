//! Thread: its states, and waiting for it.

use super::fiber::{self, Fiber};
use super::interruption::{Interrupts, check_interrupts};
use super::mutex::Mutex;
use super::native::{self, Seat, timer};
use super::realm::Realm;
use super::scheduler::{self, is_only_thread, scheduler};
use super::waiting::{self, Waiters};
use super::{deadline_after, has_passed};
use std::sync::Arc;
use std::time::Duration;
use tancho_vm::{Array, Gc, Module, R, Str, Value, bail, class, error, ruby, trace_fields};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Uninitialized,
    Runnable,
    /// In a call that blocks, without the lock.
    Calling,
    /// Asleep until a deadline.
    Napping,
    /// Asleep for ever, on purpose.
    Sleeping,
    /// Asleep until another thread acts.
    Stuck,
    Dead,
}

impl State {
    pub fn is_waiting(self) -> bool {
        matches!(self, State::Calling | State::Napping | State::Sleeping | State::Stuck)
    }
}

pub struct Thread {
    /// Change it through `scheduler::set_state`.
    pub state: State,
    pub seat: Arc<Seat>,
    /// The native thread while it lives, unless it is the main one.
    pub handle: Option<libc::pthread_t>,
    pub priority: i8,
    pub realm: Option<Gc<Realm>>,
    pub root: Gc<Fiber>,
    /// The fiber that runs when this thread does.
    pub fiber: Gc<Fiber>,
    /// `wakeup` was called since the thread last went to sleep.
    pub is_woken: bool,
    pub is_in_trap: bool,
    pub is_dying: bool,
    /// Its result is settled, though it may still be waking those who wait for it.
    pub has_ended: bool,
    pub result: Value,
    pub exception: Option<Value>,
    pub interrupts: Interrupts,
    pub joiners: Gc<Waiters>,
    pub held: Vec<Gc<Mutex>>,
    /// `Fiber.scheduler`.
    pub fiber_scheduler: Option<Value>,
}

trace_fields!(Thread { realm, root, fiber, result, exception, interrupts, joiners, held, fiber_scheduler });

impl Thread {
    pub fn blank(class: Module) -> Gc<Thread> {
        let root = Fiber::blank(*class::FIBER);
        let thread = Thread {
            state: State::Uninitialized,
            seat: Seat::new(),
            handle: None,
            priority: 0,
            realm: None,
            root,
            fiber: root,
            is_woken: false,
            is_in_trap: false,
            is_dying: false,
            has_ended: false,
            result: Value::NIL,
            exception: None,
            interrupts: Interrupts::default(),
            joiners: Gc::internal(Waiters::default()),
            held: Vec::new(),
            fiber_scheduler: None,
        };
        let thread = Gc::new(class, thread);
        *root.edit().thread.insert(thread)
    }
}

#[inline]
pub fn current() -> Gc<Thread> {
    scheduler().fiber.thread.expect("the thread of the running fiber")
}

#[ruby("Thread.current")]
fn current_thread(_: Value) -> Gc<Thread> {
    current()
}

#[ruby("Thread.main")]
fn main_thread(_: Value) -> Gc<Thread> {
    current().realm.map_or(scheduler().main, |realm| realm.main)
}

#[ruby("Thread.list")]
fn list(_: Value) -> Array {
    scheduler().threads.iter().copied().filter(|thread| !thread.has_ended && thread.realm == current().realm).collect()
}

#[ruby("Thread.pass")]
pub fn pass(_: Value) -> R<()> {
    scheduler::preempt();
    check_interrupts(false)
}

/// Sleeps until `wakeup` or the time-out, and tells whether it was woken.
pub fn sleep(timeout: Option<Duration>, may_deadlock: bool) -> R<bool> {
    let (this, deadline) = (current(), deadline_after(timeout));
    this.edit().is_woken = false;
    loop {
        scheduler::park(deadline, may_deadlock)?;
        if this.is_woken || has_passed(deadline) {
            return Ok(std::mem::take(&mut this.edit().is_woken));
        }
    }
}

#[ruby("Thread.stop")]
fn stop(_: Value) -> R<()> {
    if is_only_thread() {
        bail!(THREAD_ERROR, "stopping only thread\n\tnote: use sleep to stop forever");
    }
    sleep(None, true).map(drop)
}

#[ruby("Thread#wakeup")]
pub fn wakeup(this: Gc<Thread>) -> R<Gc<Thread>> {
    if this.state == State::Dead {
        bail!(THREAD_ERROR, "killed thread");
    }
    this.edit().is_woken = true;
    scheduler::wake(this);
    Ok(this)
}

#[ruby("Thread#join")]
fn join(this: Gc<Thread>, limit: Option<Value>) -> R<Option<Gc<Thread>>> {
    if this == current() {
        bail!(THREAD_ERROR, "Target thread must not be current thread");
    } else if this == scheduler().main {
        bail!(THREAD_ERROR, "Target thread must not be main thread");
    }
    let deadline = waiting::deadline(limit.into())?;
    if !this.has_ended && has_passed(deadline) {
        pass(Value::NIL)?;
    }
    if !waiting::wait_until(this.joiners, this.value(), deadline, || this.has_ended)? {
        return Ok(None);
    }
    this.exception.map_or(Ok(Some(this)), |exception| Err(error::raise(exception)))
}

#[ruby("Thread#value")]
fn value(this: Gc<Thread>) -> R {
    join(this, None).map(|_| this.result)
}

#[ruby("Thread#alive?")]
fn is_alive(this: Gc<Thread>) -> bool {
    !this.has_ended
}

#[ruby("Thread#stop?")]
fn is_stopped(this: Gc<Thread>) -> bool {
    this.has_ended || this.state.is_waiting()
}

#[ruby("Thread#status")]
fn status(this: Gc<Thread>) -> Value {
    if this.has_ended {
        return if this.exception.is_some() { Value::NIL } else { Value::FALSE };
    }
    match this.state {
        state if state.is_waiting() => "sleep".into(),
        _ if this.is_dying => "aborting".into(),
        _ => "run".into(),
    }
}

#[ruby("Thread#priority")]
fn priority(this: Gc<Thread>) -> i64 {
    this.priority.into()
}

#[ruby("Thread#priority=")]
fn set_priority(this: Gc<Thread>, priority: i64) -> i64 {
    this.edit().priority = priority.clamp(-3, 3) as i8;
    timer::set_priority(current().priority);
    this.priority.into()
}

#[ruby("Thread#native_thread_id")]
fn native_id(this: Gc<Thread>) -> Option<i64> {
    (!this.has_ended && this.state != State::Uninitialized).then(|| this.seat.id().into())
}

#[ruby("Primitive::Threads.set_native_name")]
fn set_native_name(_: Value, thread: Gc<Thread>, name: Str) {
    if let Some(handle) = thread.handle {
        // SAFETY: a thread gives up its handle before it gives up the lock for good.
        unsafe { native::set_name(handle, name.bytes()) };
    }
}

#[ruby("Primitive::Threads.sleeps_forever?")]
fn sleeps_forever(_: Value, thread: Gc<Thread>) -> bool {
    thread.state == State::Stuck
}

#[ruby("Primitive::Threads.fibers")]
fn fibers(_: Value, thread: Gc<Thread>) -> Array {
    Array::pair(thread.root, thread.fiber)
}

/// Waits until some `require` has ended, as the one that `fiber` is in may have. False if that cannot happen while
/// the running fiber waits, and nil if the fiber's thread is dead.
#[ruby("Primitive::Threads.wait_unless_running")]
fn wait_unless_running(_: Value, fiber: Value) -> R<Option<bool>> {
    let Some(loader) = fiber.cast::<Gc<Fiber>>() else { return Ok(Some(false)) };
    if loader.thread.is_some_and(|thread| thread.has_ended) {
        return Ok(None);
    } else if loader == fiber::current() || (loader.thread == Some(current()) && waiting::current_scheduler().is_none())
    {
        return Ok(Some(false));
    }
    waiting::wait_once(scheduler().awaiting_loads, fiber, None).map(|()| Some(true))
}

#[ruby("Primitive::Threads.load_ended")]
fn load_ended(_: Value) -> R<()> {
    waiting::wake_all(scheduler().awaiting_loads)
}

#[ruby("Thread.ignore_deadlock")]
fn ignores_deadlock(_: Value) -> bool {
    scheduler().ignores_deadlock
}

#[ruby("Thread.ignore_deadlock=")]
fn ignore_deadlock(_: Value, ignores: bool) {
    scheduler().edit().ignores_deadlock = ignores;
}

#[ruby("Fiber.scheduler")]
fn fiber_scheduler(_: Value) -> Option<Value> {
    current().fiber_scheduler
}

#[ruby("Primitive::Fibers.set_scheduler")]
fn set_fiber_scheduler(_: Value, scheduler: Value) {
    current().edit().fiber_scheduler = scheduler.non_nil();
}
