//! The variables of a fiber: `Thread#[]` and `Fiber.[]`.

use super::fiber::current;
use super::thread::Thread;
use tancho_vm::{Gc, Hash, Id, R, Value, class, error, id, ruby};

#[ruby("Primitive::Fibers.storage")]
fn storage(_: Value) -> Hash {
    *current().edit().storage.get_or_insert_default()
}

/// The table behind `Thread#[]`.
#[ruby("Primitive::Fibers.locals")]
fn locals(_: Value, thread: Gc<Thread>) -> Hash {
    *thread.fiber.edit().locals.get_or_insert_default()
}

#[ruby("Thread#[]")]
fn local(this: Gc<Thread>, name: Id) -> Option<Value> {
    this.fiber.locals?.get_immediate(name)
}

#[ruby("Thread#[]=")]
fn set_local(this: Gc<Thread>, name: Id, value: Value) -> R {
    if this.value().is_frozen() {
        return Err(error::raise_with(
            class::FROZEN_ERROR,
            "can't modify frozen thread locals",
            &[(id!("%receiver"), this.value())],
        ));
    }
    let locals = locals(Value::NIL, this);
    if value.is_nil() { locals.remove(name).map(drop) } else { locals.insert(name, value) }.map(|()| value)
}
