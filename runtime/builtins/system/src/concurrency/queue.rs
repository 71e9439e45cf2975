//! Queue and SizedQueue.

use super::waiting::{self, Waiters};
use tancho_vm::{Array, Gc, Keywords, R, Value, bail, id, ruby, trace_fields, try_send};

pub struct Queue {
    items: Array,
    /// Zero until the queue is initialised.
    limit: usize,
    is_closed: bool,
    readers: Gc<Waiters>,
    writers: Gc<Waiters>,
}

trace_fields!(Queue { items, readers, writers });

impl Default for Queue {
    fn default() -> Queue {
        let waiters = || Gc::internal(Waiters::default());
        Queue { items: Array::new(), limit: 0, is_closed: false, readers: waiters(), writers: waiters() }
    }
}

#[inline]
fn check_initialized(queue: Gc<Queue>) -> R<()> {
    if queue.limit == 0 {
        bail!(TYPE_ERROR, "{} not initialized", queue.value().inspect()?);
    }
    Ok(())
}

#[ruby("Thread::Queue#initialize")]
fn initialize(this: Gc<Queue>, items: Option<Value>) -> R<()> {
    this.edit().limit = usize::MAX;
    let Some(items) = items else { return Ok(()) };
    let Some(converted) = try_send(items, id!("to_a"), &[])? else {
        bail!(TYPE_ERROR, "can't convert {} into Array", items.type_name());
    };
    let converted: Array = converted.cast().ok_or_else(|| items.bad_conversion("Array", id!("to_a"), converted))?;
    this.items.extend(converted.as_slice());
    Ok(())
}

#[ruby("Thread::SizedQueue#initialize", "Thread::SizedQueue#max=")]
fn set_limit(this: Gc<Queue>, limit: i64) -> R<i64> {
    if limit <= 0 {
        bail!(ARGUMENT_ERROR, "queue size must be positive");
    }
    this.edit().limit = limit as usize;
    waiting::wake_all(this.writers).map(|()| limit)
}

#[ruby("Thread::SizedQueue#max")]
fn limit(this: Gc<Queue>) -> usize {
    this.limit
}

#[ruby("Thread::Queue#push", "Thread::Queue#<<", "Thread::Queue#enq")]
fn push(this: Gc<Queue>, item: Value) -> R<Gc<Queue>> {
    check_initialized(this)?;
    if this.is_closed {
        bail!(CLOSED_QUEUE_ERROR, "queue closed");
    }
    this.items.push(item);
    waiting::wake_one(this.readers).map(|_| this)
}

/// Waits until `is_ready`, as the arguments of `push` and `pop` say. False means the time is up.
fn wait(
    queue: Gc<Queue>,
    (waiters, state): (Gc<Waiters>, &str),
    (non_block, keywords): (Option<bool>, Keywords),
    is_ready: impl Fn() -> bool,
) -> R<bool> {
    check_initialized(queue)?;
    let timeout = Value::from(keywords.only([id!("timeout")])?[0]);
    if non_block == Some(true) {
        if !timeout.is_nil() {
            bail!(ARGUMENT_ERROR, "can't set a timeout if non_block is enabled");
        } else if !is_ready() {
            bail!(THREAD_ERROR, "queue {state}");
        }
    }
    waiting::wait_until(waiters, queue.value(), waiting::deadline(timeout)?, || is_ready() || queue.is_closed)
}

#[ruby("Thread::SizedQueue#push", "Thread::SizedQueue#<<", "Thread::SizedQueue#enq", arity = -2)]
fn push_when_there_is_room(
    this: Gc<Queue>,
    item: Value,
    non_block: Option<bool>,
    keywords: Keywords,
) -> R<Option<Gc<Queue>>> {
    let has_room = || this.items.len() < this.limit || this.is_closed;
    wait(this, (this.writers, "full"), (non_block, keywords), has_room)?.then(|| push(this, item)).transpose()
}

#[ruby("Thread::Queue#pop", "Thread::Queue#shift", "Thread::Queue#deq")]
fn pop(this: Gc<Queue>, non_block: Option<bool>, keywords: Keywords) -> R<Option<Value>> {
    wait(this, (this.readers, "empty"), (non_block, keywords), || !this.items.is_empty())?;
    let item = this.items.shift();
    waiting::wake_one(this.writers).map(|_| item)
}

#[ruby("Thread::Queue#close")]
fn close(this: Gc<Queue>) -> R<Gc<Queue>> {
    this.edit().is_closed = true;
    waiting::wake_all(this.readers)?;
    waiting::wake_all(this.writers).map(|()| this)
}

#[ruby("Thread::Queue#closed?")]
fn is_closed(this: Gc<Queue>) -> bool {
    this.is_closed
}

#[ruby("Thread::Queue#clear")]
fn clear(this: Gc<Queue>) -> R<Gc<Queue>> {
    this.items.truncate(0);
    waiting::wake_all(this.writers).map(|()| this)
}

#[ruby("Thread::Queue#length", "Thread::Queue#size")]
fn length(this: Gc<Queue>) -> usize {
    this.items.len()
}

#[ruby("Thread::Queue#empty?")]
fn is_empty(this: Gc<Queue>) -> bool {
    this.items.is_empty()
}

#[ruby("Thread::Queue#num_waiting")]
fn waiting_count(this: Gc<Queue>) -> usize {
    waiting::count(this.readers) + waiting::count(this.writers)
}
