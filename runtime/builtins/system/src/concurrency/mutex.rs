//! Mutex.

use super::fiber::{self, Fiber};
use super::thread::{self, Thread};
use super::waiting::{self, Waiters};
use std::cell::Cell;
use std::time::Instant;
use tancho_vm::{Block, Gc, Module, R, Value, bail, id, ruby, send, trace_fields, unwind};

#[derive(Default)]
pub struct Mutex {
    owner: Option<Gc<Fiber>>,
    /// Made at the first contention.
    waiters: Option<Gc<Waiters>>,
}

trace_fields!(Mutex { owner, waiters });

tancho_vm::shared! {
    pub static CLASS: Cell<Option<Module>> = Cell::new(None);
}

impl Mutex {
    pub fn create() -> Gc<Mutex> {
        Gc::new(CLASS.get().expect("the class, from start-up"), Mutex::default())
    }

    /// Runs `body` with the mutex locked, even in a trap. If the running fiber could never get it, it goes without.
    pub fn hold_if_possible<T>(mutex: Gc<Mutex>, body: impl FnOnce() -> R<T>) -> R<T> {
        let is_hopeless = |owner: Gc<Fiber>| {
            owner == fiber::current()
                || (owner.thread == Some(thread::current()) && waiting::current_scheduler().is_none())
        };
        if mutex.owner.is_some_and(is_hopeless) {
            return body();
        }
        acquire(mutex)?;
        unwind::ensure(body(), || unlock(mutex).map(drop))
    }
}

#[ruby("Thread::Mutex#try_lock")]
pub fn try_lock(this: Gc<Mutex>) -> bool {
    let is_free = this.owner.is_none();
    if is_free {
        this.edit().owner = Some(fiber::current());
        thread::current().edit().held.push(this);
    }
    is_free
}

#[ruby("Thread::Mutex#lock")]
pub fn lock(this: Gc<Mutex>) -> R<Gc<Mutex>> {
    if thread::current().is_in_trap {
        bail!(THREAD_ERROR, "can't be called from trap context");
    }
    acquire(this).map(|()| this)
}

fn acquire(mutex: Gc<Mutex>) -> R<()> {
    if let Some(owner) = mutex.owner {
        if owner == fiber::current() {
            bail!(THREAD_ERROR, "deadlock; recursive locking");
        } else if owner.thread == Some(thread::current()) && waiting::current_scheduler().is_none() {
            bail!(THREAD_ERROR, "deadlock; lock already owned by another fiber belonging to the same thread");
        }
        let waiters = *mutex.edit().waiters.get_or_insert_with(|| Gc::internal(Waiters::default()));
        waiting::wait_until(waiters, mutex.value(), None, || mutex.owner.is_none())?;
    }
    try_lock(mutex);
    Ok(())
}

/// Takes the lock whatever interrupts the wait, and then lets the last interruption go on.
fn reacquire(mutex: Gc<Mutex>) -> R<()> {
    let mut result = acquire(mutex);
    while result.is_err() && mutex.owner.is_none_or(|owner| owner.thread != Some(thread::current())) {
        result = unwind::ensure(result, || acquire(mutex));
    }
    result
}

fn release(mutex: Gc<Mutex>) -> R<()> {
    mutex.edit().owner = None;
    mutex.waiters.filter(|waiters| !waiters.is_empty()).map_or(Ok(()), |waiters| waiting::wake_one(waiters).map(drop))
}

pub fn release_all(thread: Gc<Thread>) {
    while let Some(mutex) = thread.edit().held.pop() {
        _ = release(mutex).map_err(|throw| throw.take());
    }
}

#[ruby("Thread::Mutex#unlock")]
pub fn unlock(this: Gc<Mutex>) -> R<Gc<Mutex>> {
    if this.owner.is_none() {
        bail!(THREAD_ERROR, "Attempt to unlock a mutex which is not locked");
    } else if !is_owned(this) {
        bail!(THREAD_ERROR, "Attempt to unlock a mutex which is locked by another thread/fiber");
    }
    let held = &mut thread::current().edit().held;
    if let Some(index) = held.iter().rposition(|&mutex| mutex == this) {
        held.swap_remove(index);
    }
    release(this).map(|()| this)
}

#[ruby("Thread::Mutex#locked?")]
pub fn is_locked(this: Gc<Mutex>) -> bool {
    this.owner.is_some()
}

#[ruby("Thread::Mutex#owned?")]
pub fn is_owned(this: Gc<Mutex>) -> bool {
    this.owner == Some(fiber::current())
}

#[ruby("Thread::Mutex#synchronize")]
fn synchronize(this: Gc<Mutex>, block: Block) -> R {
    let Some(block) = block else { bail!(THREAD_ERROR, "must be called with a block") };
    lock(this)?;
    unwind::ensure(block.call(&[]), || unlock(this).map(drop))
}

#[ruby("Thread::Mutex#sleep")]
fn sleep(this: Gc<Mutex>, timeout: Option<Value>) -> R<Option<i64>> {
    let duration = timeout.and_then(Value::non_nil).map(waiting::interval).transpose()?;
    let start = Instant::now();
    unlock(this)?;
    let woken = match waiting::current_scheduler() {
        Some(scheduler) => send(scheduler, id!("kernel_sleep"), &[timeout.into()]).map(|_| true),
        None => thread::sleep(duration, true),
    };
    Ok(unwind::ensure(woken, || reacquire(this))?.then(|| waiting::seconds_since(start)))
}
