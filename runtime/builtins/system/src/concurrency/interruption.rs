//! The exceptions that other threads send to a thread, `kill`, and the masks that put them off.

use super::scheduler::{self, scheduler};
use super::signal;
use super::thread::{Thread, current, pass};
use std::cell::Cell;
use std::collections::VecDeque;
use tancho_vm::unwind::Unwind;
use tancho_vm::{Array, Block, Gc, Hash, Module, R, Value, class, error, id, primitive, ruby, send, trace_fields};

/// Stands for `kill` among the pending exceptions. `Thread.handle_interrupt` takes it for an Integer.
pub const KILL: Value = Value::fixnum(0);

tancho_vm::shared! {
    static JOB_RUNNER: Cell<fn() -> R<()>> = const { Cell::new(|| Ok(())) };
}

/// Has `runner` called whenever a thread looks for interrupts, for the work that extensions have put off.
pub fn set_job_runner(runner: fn() -> R<()>) {
    JOB_RUNNER.set(runner);
}

/// What has been sent to a thread, and when it may be served.
#[derive(Default)]
pub struct Interrupts {
    pub pending: VecDeque<Value>,
    /// The arguments of `handle_interrupt`, innermost last.
    pub masks: Vec<Hash>,
}

trace_fields!(Interrupts { pending, masks });

impl Interrupts {
    /// `immediate`, `on_blocking` or `never`.
    fn timing_of(&self, interruption: Value) -> Value {
        let timing_in = |mask: &Hash| {
            let entry = |module: Module| mask.iter().find(|&(key, _)| key == module.value());
            interruption.class().ancestors().find_map(entry).map(|(_, timing)| timing)
        };
        self.masks.iter().rev().find_map(timing_in).unwrap_or(id!("immediate").into())
    }

    fn next(&self, is_blocking: bool) -> Option<usize> {
        self.pending.iter().position(|&interruption| {
            let timing = self.timing_of(interruption);
            timing == id!("immediate").into() || (is_blocking && timing == id!("on_blocking").into())
        })
    }
}

/// Has `thread` raise the exception as soon as its masks allow.
pub fn interrupt(thread: Gc<Thread>, exception: Value) {
    thread.edit().interrupts.pending.push_back(exception);
    scheduler::wake(thread);
}

/// Raises `fatal` in the main thread, which adds what each thread is waiting in.
pub fn report_deadlock() {
    let fatal = class::THREAD.ivar(id!("%fatal")).cast().unwrap_or(*class::EXCEPTION);
    let exception = error::new(fatal, "No live threads left. Deadlock?");
    exception.init_ivar(id!("%deadlock"), Value::TRUE);
    interrupt(scheduler().main, exception);
}

fn takes_signals(thread: Gc<Thread>) -> bool {
    signal::is_pending() && thread == scheduler().main && !thread.is_in_trap
}

/// Whether the running thread has something to serve instead of blocking.
pub fn has_interrupts() -> bool {
    let this = current();
    takes_signals(this) || this.interrupts.next(true).is_some()
}

/// Runs signal handlers, and raises what other threads have sent to this one.
pub fn check_interrupts(is_blocking: bool) -> R<()> {
    JOB_RUNNER.get()()?;
    let this = current();
    if takes_signals(this) {
        this.edit().is_in_trap = true;
        let result = signal::deliver_pending();
        this.edit().is_in_trap = false;
        result?;
    }
    match this.interrupts.next(is_blocking).and_then(|index| this.edit().interrupts.pending.remove(index)) {
        None => Ok(()),
        Some(KILL) => {
            this.edit().is_dying = true;
            Err(Unwind::Tagged { tag: this.value(), value: Value::NIL }.throw())
        }
        Some(exception) if exception.ivar(id!("%deadlock")).is_truthy() => {
            exception.init_ivar(id!("%deadlock"), Value::FALSE);
            exception.init_ivar(id!("%message"), send(primitive!(Threads), id!("describe_deadlock"), &[])?);
            Err(error::raise(exception))
        }
        // Its cause was settled by the sender.
        Some(exception) => match send(exception, id!("exception"), &[])? {
            exception if exception.is_a(class::EXCEPTION) => Err(error::raise(exception)),
            _ => Err(error!(TYPE_ERROR, "exception object expected")),
        },
    }
}

#[ruby("Thread#kill", "Thread#terminate", "Thread#exit")]
fn kill(this: Gc<Thread>) -> R<Gc<Thread>> {
    if this == scheduler().main {
        let exit = send(class::SYSTEM_EXIT, id!("new").closed(), &["exit".into()])?;
        return send_exception(Value::NIL, this, exit).map(|()| this);
    }
    if !this.has_ended && !this.is_dying {
        interrupt(this, KILL);
        check_interrupts(false)?;
    }
    Ok(this)
}

#[ruby("Primitive::Threads.interrupt")]
fn send_exception(_: Value, thread: Gc<Thread>, exception: Value) -> R<()> {
    if thread.has_ended {
        return Ok(());
    }
    interrupt(thread, exception);
    if thread == current() { check_interrupts(false) } else { pass(Value::NIL) }
}

#[ruby("Primitive::Threads.pending")]
fn pending(_: Value, thread: Gc<Thread>) -> Array {
    Array::from_slice(thread.edit().interrupts.pending.make_contiguous())
}

#[ruby("Primitive::Threads.with_mask")]
fn with_mask(_: Value, mask: Hash, block: Block) -> R {
    let (this, block) = (current(), block.ok_or_else(error::no_block)?);
    this.edit().interrupts.masks.push(mask);
    let result = check_interrupts(false).and_then(|()| block.call(&[Value::NIL]));
    this.edit().interrupts.masks.pop();
    tancho_vm::unwind::ensure(result, || check_interrupts(false))
}
