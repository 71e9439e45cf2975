//! Monitor: a Mutex that its owner may lock again. It is in Rust so that no interrupt comes between its steps.

use super::mutex::{self, Mutex};
use tancho_vm::class::{self, Allocator};
use tancho_vm::{Block, Gc, R, Value, bail, builtin, error, id, ruby, send, trace_fields, unwind};

pub struct Monitor {
    mutex: Gc<Mutex>,
    /// Meaningful while the mutex is locked.
    depth: usize,
}

trace_fields!(Monitor { mutex });

#[ruby("Primitive::Threads.define_monitor")]
fn define(_: Value) {
    class::define("Monitor", class::OBJECT).set_allocator(Allocator::Custom(|class| {
        Ok(Gc::new(class, Monitor { mutex: Mutex::create(), depth: 0 }).value())
    }));
    builtin::define_all("monitor");
}

#[ruby("Monitor#try_enter", "Monitor#try_mon_enter", "Monitor#mon_try_enter", library = "monitor")]
fn try_enter(this: Gc<Monitor>) -> bool {
    if mutex::try_lock(this.mutex) {
        this.edit().depth = 0;
    }
    let is_entered = is_owned(this);
    this.edit().depth += usize::from(is_entered);
    is_entered
}

#[ruby("Monitor#enter", "Monitor#mon_enter", library = "monitor")]
fn enter(this: Gc<Monitor>) -> R<()> {
    if !is_owned(this) {
        mutex::lock(this.mutex)?;
        this.edit().depth = 0;
    }
    this.edit().depth += 1;
    Ok(())
}

#[ruby("Monitor#exit", "Monitor#mon_exit", library = "monitor")]
fn exit(this: Gc<Monitor>) -> R<()> {
    check_owner(this)?;
    this.edit().depth = this.depth.saturating_sub(1);
    if this.depth == 0 { mutex::unlock(this.mutex).map(drop) } else { Ok(()) }
}

#[ruby("Monitor#synchronize", "Monitor#mon_synchronize", library = "monitor")]
fn synchronize(this: Gc<Monitor>, block: Block) -> R {
    let block = error::expect_block(block)?;
    enter(this)?;
    unwind::ensure(block.call(&[]), || exit(this))
}

#[ruby("Monitor#mon_locked?", library = "monitor")]
fn is_locked(this: Gc<Monitor>) -> bool {
    mutex::is_locked(this.mutex)
}

#[ruby("Monitor#mon_owned?", library = "monitor")]
fn is_owned(this: Gc<Monitor>) -> bool {
    mutex::is_owned(this.mutex)
}

#[ruby("Monitor#mon_check_owner", library = "monitor")]
fn check_owner(this: Gc<Monitor>) -> R<()> {
    if !is_owned(this) {
        bail!(THREAD_ERROR, "current fiber not owner");
    }
    Ok(())
}

#[ruby("Monitor#wait_for_cond", library = "monitor")]
fn wait(this: Gc<Monitor>, condition: Value, timeout: Value) -> R<bool> {
    let depth = this.depth;
    let woken = send(condition, id!("wait"), &[this.mutex.value(), timeout]);
    if is_owned(this) {
        this.edit().depth = depth;
    }
    woken.map(Value::is_truthy)
}
