//! Threads, fibers and signals.
//!
//! Threads are green: each is a set of fibers, and all run on the one native thread. A thread gives way when it
//! blocks, or at an interrupt poll once its time slice is over.

mod fiber;
mod interruption;
mod locals;
mod mutex;
mod queue;
mod scheduler;
mod signal;
mod thread;
mod timer;
mod unlocked;
mod waiting;

use scheduler::{Wait, scheduler};
use std::time::{Duration, Instant};
use tancho_vm::class::{self, Allocator, constants};
use tancho_vm::{Body, Gc, Id, R, Value, Visibility, id, primitive, try_send, vm};

pub use unlocked::{
    Unblock, blocking_call, check_interrupts, holds_lock, is_ruby_thread, try_without_lock, with_lock, without_lock,
};
pub use waiting::{current_scheduler, interval};

pub fn init() {
    class::THREAD.set_allocator(Allocator::Undefined);
    class::FIBER.set_allocator(Allocator::Custom(|class| Ok(fiber::Fiber::blank(class).value())));
    let define = |name: &str, superclass, allocate| {
        let class = class::define(&format!("Thread::{name}"), superclass);
        class.set_allocator(Allocator::Custom(allocate));
        if name != "Mutex" {
            class.define(id!("initialize_copy"), Body::Undefined, Visibility::Private);
        }
        constants::define(*class::OBJECT, Id::new(name), class.value());
        class
    };
    define("Mutex", *class::OBJECT, |class| Ok(Gc::new(class, mutex::Mutex::default()).value()));
    define("ConditionVariable", *class::OBJECT, |class| Ok(Gc::new(class, waiting::Waiters::default()).value()));
    let allocate_queue = |class| Ok(Gc::new(class, queue::Queue::default()).value());
    define("SizedQueue", define("Queue", *class::OBJECT, allocate_queue), allocate_queue);
    class::define("fatal", class::EXCEPTION);
    let fatal = constants::remove(*class::OBJECT, id!("fatal")).and_then(|constant| constant.value);
    class::THREAD.init_ivar(id!("%fatal"), fatal.into());
    signal::init();
    vm().hooks.serve_interrupt = serve_interrupt;
}

fn serve_interrupt() -> R<()> {
    if try_send(primitive!(Collector), id!("finalizers_pending?"), &[])?.is_some_and(Value::is_truthy) {
        try_send(primitive!(Collector), id!("run_finalizers"), &[])?;
    }
    if timer::slice_is_over() || (signal::is_pending() && thread::current() != scheduler().main) {
        scheduler::preempt();
    }
    interruption::check_interrupts(false)
}

/// Waits until one of `fds` is ready (a closed one is, with `POLLNVAL`), and counts them. Zero means the time is up.
pub fn wait_for_fds(fds: &mut [libc::pollfd], timeout: Option<Duration>) -> R<usize> {
    let deadline = deadline_after(timeout);
    loop {
        let ready = crate::syscall::poll(fds, Some(Duration::ZERO), None);
        if ready > 0 || has_passed(deadline) {
            return Ok(ready);
        }
        scheduler::park(Wait { deadline, fds: fds.to_vec(), may_deadlock: false })?;
    }
}

fn deadline_after(timeout: Option<Duration>) -> Option<Instant> {
    Instant::now().checked_add(timeout?)
}

fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| deadline <= Instant::now())
}

/// Lets other threads run, between attempts at something that cannot be polled.
pub fn sleep_briefly() -> R<()> {
    wait_for_fds(&mut [], Some(Duration::from_millis(1))).map(drop)
}

/// Whether a system call may block without holding up another thread.
pub fn is_only_thread() -> bool {
    scheduler().threads.len() == 1
}

/// Runs in the child of a fork, where only the current thread lives on.
pub fn after_fork() {
    timer::forget();
    signal::discard_pending();
    thread::abandon_others();
}
