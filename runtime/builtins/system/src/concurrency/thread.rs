//! Thread: its start, its states and its end.

use super::fiber::{self, Fiber};
use super::interruption::{Interrupts, KILL, check_interrupts, interrupt};
use super::mutex::{self, Mutex};
use super::scheduler::{self, Wait, scheduler};
use super::waiting::{self, Waiters};
use super::{deadline_after, has_passed, timer};
use std::time::Duration;
use tancho_vm::context::Context;
use tancho_vm::unwind::Unwind;
use tancho_vm::{
    Args, Array, Gc, Module, R, Value, bail, class, error, id, primitive, ruby, send, send_with, trace_fields,
};

const STACK_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Uninitialized,
    Runnable,
    Blocked,
    Dead,
}

pub struct Thread {
    pub state: State,
    pub root: Gc<Fiber>,
    /// The fiber that runs when this thread does.
    pub fiber: Gc<Fiber>,
    /// Meaningful while the thread is blocked.
    pub wait: Wait,
    /// `wakeup` was called since the thread last went to sleep.
    pub is_woken: bool,
    pub is_in_trap: bool,
    pub is_dying: bool,
    result: Value,
    exception: Option<Value>,
    pub interrupts: Interrupts,
    joiners: Gc<Waiters>,
    pub held: Vec<Gc<Mutex>>,
    /// `Fiber.scheduler`.
    pub fiber_scheduler: Option<Value>,
}

trace_fields!(Thread { root, fiber, result, exception, interrupts, joiners, held, fiber_scheduler });

impl Thread {
    pub fn blank(class: Module) -> Gc<Thread> {
        let root = Fiber::blank(*class::FIBER);
        let thread = Thread {
            state: State::Uninitialized,
            root,
            fiber: root,
            wait: Wait::default(),
            is_woken: false,
            is_in_trap: false,
            is_dying: false,
            result: Value::NIL,
            exception: None,
            interrupts: Interrupts::default(),
            joiners: Gc::internal(Waiters::default()),
            held: Vec::new(),
            fiber_scheduler: None,
        };
        *root.edit().thread.insert(Gc::new(class, thread))
    }
}

#[inline]
pub fn current() -> Gc<Thread> {
    scheduler().fiber.thread.expect("the thread of the running fiber")
}

fn run(_: Value) -> Option<Gc<Context>> {
    let this = current();
    let result = check_interrupts(false).and_then(|()| fiber::call_body(this.root));
    let result = tancho_vm::unwind::ensure(result, || match this.fiber_scheduler {
        Some(_) => send(class::FIBER, id!("set_scheduler"), &[Value::NIL]).map(drop),
        None => Ok(()),
    });
    match result.map_err(tancho_vm::Throw::take_at_stack_base) {
        Ok(value) => this.edit().result = value,
        Err(Unwind::Raise(exception)) if exception.is_a(class::SYSTEM_EXIT) && this != scheduler().main => {
            this.edit().exception = Some(exception);
            interrupt(scheduler().main, exception);
        }
        Err(Unwind::Raise(exception)) if this == scheduler().main => this.edit().exception = Some(exception),
        Err(Unwind::Raise(exception)) => {
            this.edit().exception = Some(exception);
            _ = send(primitive!(Threads), id!("failed"), &[this.value(), exception]).map_err(|throw| throw.take());
        }
        Err(_) => {}
    }
    if this == scheduler().main {
        _ = send(primitive!(Processes), id!("finish"), &[this.exception.into()]);
    }
    bury(this);
    scheduler().edit().threads.retain(|&other| other != this);
    Some(scheduler::enter(scheduler::next_thread()))
}

fn bury(thread: Gc<Thread>) {
    mutex::release_all(thread);
    _ = waiting::wake_all(thread.joiners).map_err(|throw| throw.take());
    thread.edit().interrupts.pending.clear();
    thread.edit().state = State::Dead;
    fiber::finish(thread.root);
}

pub fn abandon_others() {
    let this = current();
    let others: Array = scheduler().threads.iter().copied().filter(|&other| other != this).collect();
    let others = || others.iter().filter_map(Value::cast::<Gc<Thread>>);
    others().for_each(|other| other.edit().state = State::Dead);
    others().for_each(bury);
    this.edit().fiber_scheduler = None;
    scheduler::keep_only(this);
}

#[ruby("Thread#initialize")]
fn initialize(this: Gc<Thread>, args: Args) -> R<Gc<Thread>> {
    let Some(body) = args.block else { bail!(THREAD_ERROR, "must be called with a block") };
    send(primitive!(Threads), id!("inherit"), &[this.value()])?;
    if this.state != State::Uninitialized {
        bail!(THREAD_ERROR, "already initialized thread");
    }
    let context = Context::new(STACK_BYTES, Value::NIL, run).or_else(|throw| {
        throw.rescue(class::FIBER_ERROR)?;
        bail!(THREAD_ERROR, "can't create Thread: Cannot allocate memory")
    })?;
    this.root.edit().body = Some(body);
    fiber::store_arguments(this.root, args);
    fiber::inherit_storage(this.root);
    fiber::adopt(this.root, context);
    (this.edit().state, this.edit().interrupts.masks) = (State::Runnable, current().interrupts.masks.clone());
    scheduler().edit().threads.push(this);
    scheduler().edit().ready.push_back(this);
    timer::start();
    Ok(this)
}

#[ruby("Thread.new")]
fn new(class: Module, args: Args) -> R<Gc<Thread>> {
    let thread = Thread::blank(class);
    send_with(thread.value(), id!("initialize"), args)?;
    if thread.state == State::Uninitialized {
        bail!(THREAD_ERROR, "uninitialized thread - check '{class}#initialize'");
    }
    Ok(thread)
}

#[ruby("Thread.start", "Thread.fork")]
fn start(class: Module, args: Args) -> R<Gc<Thread>> {
    if args.block.is_none() {
        bail!(ARGUMENT_ERROR, "tried to create Proc object without a block");
    }
    initialize(Thread::blank(class), args)
}

#[ruby("Thread.current")]
fn current_thread(_: Value) -> Gc<Thread> {
    current()
}

#[ruby("Thread.main")]
fn main_thread(_: Value) -> Gc<Thread> {
    scheduler().main
}

#[ruby("Thread.list")]
fn list(_: Value) -> Array {
    scheduler().threads.iter().copied().collect()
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
        scheduler::park(Wait { deadline, fds: Vec::new(), may_deadlock })?;
        if this.is_woken || has_passed(deadline) {
            return Ok(std::mem::take(&mut this.edit().is_woken));
        }
    }
}

#[ruby("Thread.stop")]
fn stop(_: Value) -> R<()> {
    if super::is_only_thread() {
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
    if this.state != State::Dead && has_passed(deadline) {
        pass(Value::NIL)?;
    }
    if !waiting::wait_until(this.joiners, this.value(), deadline, || this.state == State::Dead)? {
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
    this.state != State::Dead
}

#[ruby("Thread#stop?")]
fn is_stopped(this: Gc<Thread>) -> bool {
    matches!(this.state, State::Dead | State::Blocked)
}

#[ruby("Thread#status")]
fn status(this: Gc<Thread>) -> Value {
    match this.state {
        State::Dead if this.exception.is_some() => Value::NIL,
        State::Dead => Value::FALSE,
        State::Blocked => "sleep".into(),
        _ if this.is_dying => "aborting".into(),
        _ => "run".into(),
    }
}

#[ruby("Primitive::Threads.sleeps_forever?")]
fn sleeps_forever(_: Value, thread: Gc<Thread>) -> bool {
    thread.state == State::Blocked && thread.wait.deadline.is_none() && thread.wait.may_deadlock
}

#[ruby("Primitive::Threads.fibers")]
fn fibers(_: Value, thread: Gc<Thread>) -> Array {
    Array::pair(thread.root, thread.fiber)
}

/// Gives way to the thread of `fiber`, which holds a lock. False if that is the running thread, or is dead.
#[ruby("Primitive::Threads.wait_unless_running")]
fn wait_unless_running(_: Value, fiber: Value) -> R<bool> {
    let holder = fiber.cast::<Gc<Fiber>>().and_then(|fiber| fiber.thread);
    if holder.is_none_or(|holder| holder == current() || holder.state == State::Dead) {
        return Ok(false);
    }
    super::sleep_briefly().map(|()| true)
}

#[ruby("Primitive::Threads.terminate_all")]
fn terminate_all(_: Value) -> R<()> {
    if current().fiber_scheduler.is_some() {
        send(class::FIBER, id!("set_scheduler"), &[Value::NIL])?;
    }
    while let Some(&first) = scheduler().threads.iter().find(|&&thread| thread != current()) {
        for thread in scheduler().threads.clone().into_iter().filter(|&thread| thread != current()) {
            thread.edit().interrupts.masks.clear();
            if !thread.is_dying || (thread.state == State::Blocked && thread.wait.deadline.is_none()) {
                interrupt(thread, KILL);
            }
        }
        let deadline = deadline_after(Some(Duration::from_millis(100)));
        waiting::wait_until(first.joiners, first.value(), deadline, || first.state == State::Dead)?;
    }
    Ok(())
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
