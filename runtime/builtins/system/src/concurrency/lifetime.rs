//! How a thread starts and ends, and what becomes of threads at `fork` and at exit.

use super::interruption::{KILL, check_interrupts, interrupt};
use super::native::{self, Seat, lock, timer};
use super::observer::{self, Moment};
use super::scheduler::{self, scheduler};
use super::thread::{State, Thread, current};
use super::{deadline_after, fiber, mutex, signal, waiting};
use crate::errno;
use std::time::Duration;
use tancho_vm::context::{Context, ThreadStart};
use tancho_vm::unwind::{self, Unwind};
use tancho_vm::{
    Args, Array, Gc, Module, R, Throw, Value, bail, class, error, events, id, primitive, ruby, send, send_with,
};

const STACK_BYTES: usize = 8 << 20;

fn run(root: Value) -> Option<Gc<Context>> {
    let this = root.cast::<Gc<fiber::Fiber>>().and_then(|root| root.thread).expect("the thread of a root fiber");
    scheduler::enter(this);
    observer::tell(Moment::Started);
    let result = check_interrupts(false)
        .and_then(|()| events::announce(events::THREAD_BEGIN, Value::NIL))
        .and_then(|()| fiber::call_body(this.root));
    let result = unwind::ensure(result, || events::announce(events::THREAD_END, Value::NIL));
    match unwind::ensure(result, close_fiber_scheduler).map_err(Throw::take_at_stack_base) {
        Ok(value) => this.edit().result = value,
        Err(Unwind::Raise(exception)) => fail(this, exception),
        Err(_) => {}
    }
    observer::tell(Moment::Ran);
    if this == scheduler().main {
        _ = send(primitive!(Processes), id!("finish"), &[this.exception.into()]);
    }
    bury(this);
    scheduler().edit().threads.retain(|&other| other != this);
    scheduler::detect_deadlock(0);
    None
}

fn fail(thread: Gc<Thread>, exception: Value) {
    thread.edit().exception = Some(exception);
    if thread == scheduler().main {
        return;
    }
    if exception.is_a(class::SYSTEM_EXIT) {
        interrupt(scheduler().main, exception);
    } else {
        _ = send(primitive!(Threads), id!("failed"), &[thread.value(), exception]).map_err(Throw::take);
    }
}

fn close_fiber_scheduler() -> R<()> {
    match current().fiber_scheduler {
        Some(_) => send(primitive!(Fibers), id!("replace_scheduler"), &[Value::NIL]).map(drop),
        None => Ok(()),
    }
}

/// Waking a joiner may call its Fiber scheduler, which may block. So the thread lives until they are all woken.
fn bury(thread: Gc<Thread>) {
    thread.edit().interrupts.pending.clear();
    thread.edit().has_ended = true;
    mutex::release_all(thread);
    while !thread.joiners.is_empty() {
        if let Err(Unwind::Raise(exception)) = waiting::wake_all(thread.joiners).map_err(Throw::take) {
            thread.edit().exception.get_or_insert(exception);
        }
    }
    scheduler::set_state(thread, State::Dead);
    thread.edit().handle = None;
    fiber::finish(thread.root);
}

fn cannot_create(number: i32) -> Throw {
    error!(THREAD_ERROR, "can't create Thread: {}", errno::description(number))
}

#[ruby("Thread#initialize")]
fn initialize(this: Gc<Thread>, args: Args) -> R<Gc<Thread>> {
    let Some(body) = args.block else { bail!(THREAD_ERROR, "must be called with a block") };
    send(primitive!(Threads), id!("inherit"), &[this.value()])?;
    if this.state != State::Uninitialized {
        bail!(THREAD_ERROR, "already initialized thread");
    }
    let context = Context::new(STACK_BYTES, Value::NIL, run).map_err(|throw| {
        throw.rescue(class::FIBER_ERROR).map_or_else(|throw| throw, |_| cannot_create(libc::ENOMEM))
    })?;
    let (seat, start) = (this.seat.clone(), ThreadStart::new(context));
    let life = move || {
        seat.occupy();
        lock::await_start(&seat);
        // SAFETY: the thread has the lock, and `scheduler::step_aside` is the only way in which it gives that up.
        unsafe { start.run() };
        lock::leave();
    };
    // SAFETY: the new thread touches the VM only once it has been admitted, and given the lock.
    let handle = timer::prepare().and_then(|()| unsafe { native::spawn(Box::new(life)) }).map_err(cannot_create)?;
    this.root.edit().body = Some(body);
    fiber::store_arguments(this.root, args);
    fiber::inherit_storage(this.root);
    fiber::adopt(this.root, context);
    let (thread, creator) = (this.edit(), current());
    (thread.state, thread.handle, thread.realm) = (State::Runnable, Some(handle), creator.realm);
    (thread.priority, thread.interrupts.masks) = (creator.priority, creator.interrupts.masks.clone());
    scheduler().edit().threads.push(this);
    lock::admit(&this.seat);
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

fn others() -> impl Iterator<Item = Gc<Thread>> {
    let others: Array = scheduler().threads.iter().copied().filter(|&other| other != current()).collect();
    others.iter().filter_map(Value::cast)
}

/// Gives the child's pid, 0 in the child, or the negated errno. Only the running thread lives on in the child.
pub fn fork() -> R<i64> {
    let this = current();
    if this.realm.is_some() {
        send(primitive!(Ractors), id!("refuse"), &["can not fork from non-main Ractors".into()])?;
    }
    // The child must not take its own first signals for its parent's.
    let pid = tancho_vm::interrupt::without_signals(|| {
        let pid = lock::fork();
        if pid == 0 {
            signal::discard_pending();
            (this.edit().seat, this.edit().handle) = (Seat::for_main(), None);
        }
        pid
    });
    if pid == 0 {
        this.edit().fiber_scheduler = None;
        scheduler().edit().main = this;
        fiber::make_root();
        others().for_each(|other| scheduler::set_state(other, State::Dead));
        others().for_each(bury);
        scheduler().edit().threads = vec![this];
        observer::tell(Moment::Forked);
    }
    Ok(pid)
}

#[ruby("Primitive::Threads.terminate_all")]
fn terminate_all(_: Value) -> R<()> {
    let closed = close_fiber_scheduler();
    // The others see that the program is over. Finalisers come later, and run in a living thread.
    current().edit().has_ended = true;
    let result = unwind::ensure(closed, || {
        while let Some(first) = others().next() {
            for thread in others() {
                thread.edit().interrupts.masks.clear();
                if !thread.is_dying || matches!(thread.state, State::Sleeping | State::Stuck) {
                    interrupt(thread, KILL);
                }
            }
            let deadline = deadline_after(Some(Duration::from_millis(100)));
            waiting::wait_until(first.joiners, first.value(), deadline, || first.state == State::Dead)?;
        }
        Ok(())
    });
    current().edit().has_ended = false;
    result
}
