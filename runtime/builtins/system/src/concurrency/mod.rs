//! Threads, fibers and signals.
//!
//! Each Thread is a native thread, and only the one that holds the lock runs Ruby code. It gives the lock up when it
//! blocks, or at an interrupt poll once its time slice is over. Its fibers are coroutines on that native thread.

mod fiber;
mod interruption;
mod lifetime;
mod locals;
mod monitor;
mod mutex;
mod native;
mod observer;
mod queue;
mod realm;
mod scheduler;
mod signal;
mod thread;
mod unlocked;
mod users;
mod waiting;

use scheduler::scheduler;
use std::time::{Duration, Instant};
use tancho_vm::class::{self, Allocator, constants};
use tancho_vm::{Body, Gc, Id, R, Value, Visibility, id, primitive, try_send, vm};

pub use interruption::set_job_runner;
pub(crate) use lifetime::fork;
pub(crate) use mutex::Mutex;
pub use native::Unblock;
pub use observer::{Moment, each_thread, set_observer};
pub use realm::current_ractor;
pub use scheduler::is_only_thread;
pub use unlocked::{
    blocking_call, check_interrupts, holds_lock, is_ruby_thread, try_without_lock, wait_for_fds, with_lock,
    without_lock, without_lock_briefly,
};
pub(crate) use users::{CLOSED_ELSEWHERE, Users};
pub use waiting::{current_scheduler, interval, scheduler_with};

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
    mutex::CLASS.set(Some(define("Mutex", *class::OBJECT, |class| Ok(Gc::new(class, Mutex::default()).value()))));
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
    observer::tell(Moment::Ran);
    if try_send(primitive!(Collector), id!("finalizers_pending?"), &[])?.is_some_and(Value::is_truthy) {
        try_send(primitive!(Collector), id!("run_finalizers"), &[])?;
    }
    if signal::is_pending() && thread::current() != scheduler().main && !scheduler().main.is_in_trap {
        scheduler::wake(scheduler().main);
        scheduler::preempt();
    } else if native::timer::slice_is_over() {
        scheduler::preempt();
    }
    interruption::check_interrupts(false)
}

/// Whether `object` is a part of running threads, or of making them wait.
pub(crate) fn is_bound_to_threads(object: Value) -> bool {
    object.is::<Gc<thread::Thread>>()
        || object.is::<Gc<fiber::Fiber>>()
        || object.is::<Gc<Mutex>>()
        || object.is::<Gc<monitor::Monitor>>()
        || object.is::<Gc<queue::Queue>>()
        || object.is::<Gc<waiting::Waiters>>()
}

/// None is never, as is a time too far off to be told.
pub fn deadline_after(timeout: Option<Duration>) -> Option<Instant> {
    timeout.and_then(|timeout| Instant::now().checked_add(timeout))
}

fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| deadline <= Instant::now())
}
