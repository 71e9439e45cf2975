//! `set_trace_func`, and its twins for one thread.

use super::current::Current;
use super::{Listener, add, name_of, remove};
use tancho_system::concurrency::current_ractor;
use tancho_vm::events::{self, Events, Occurrence};
use tancho_vm::frame::{self, Location};
use tancho_vm::{Gc, Proc, R, Value, bail, ruby, vm};

const REPORTED: Events =
    events::LINE | events::CLASS | events::END | events::CALL | events::RETURN | events::NATIVE_CALLS | events::RAISE;

pub fn call(function: Proc, current: Gc<Current>) -> R<()> {
    let (name, owner) = current.method().unzip();
    let args = [
        name_of(current.occurrence.event).replace('_', "-").into(),
        current.path().into(),
        current.line().into(),
        name.into(),
        current.binding().into(),
        owner.map(|owner| owner.attached().unwrap_or(owner.value())).into(),
    ];
    function.call(&args).map(drop)
}

fn add_function(receiver: Value, function: Value, thread: Value) -> R {
    let Some(handler) = function.cast() else { bail!(TYPE_ERROR, "trace_func needs to be Proc") };
    let was_watched = events::is_wanted(events::NATIVE_CALLS);
    add(Listener {
        trace_point: Value::NIL,
        handler,
        events: REPORTED,
        ractor: current_ractor(),
        thread,
        target: None,
        is_removed: false.into(),
    });
    // The call that is running began unwatched, so nothing else would report its end.
    if let Some(Location::Builtin(method)) = frame::locations(vm().frame).next().filter(|_| !was_watched) {
        events::report(Occurrence {
            event: events::C_RETURN,
            line: None,
            native: Some((method, receiver)),
            value: function,
        })?;
    }
    Ok(function)
}

fn replace_functions(receiver: Value, function: Value, thread: Value) -> R {
    let is_replaced = |listener: &Listener| {
        listener.trace_point.is_nil() && listener.thread == thread && listener.ractor == current_ractor()
    };
    if function.is_nil() {
        remove(is_replaced);
        return Ok(function);
    }
    remove(|listener| is_replaced(listener) && function.is::<Proc>());
    add_function(receiver, function, thread)
}

#[ruby("Kernel#set_trace_func", module_function)]
fn set_for_all(this: Value, function: Value) -> R {
    replace_functions(this, function, Value::NIL)
}

#[ruby("Thread#set_trace_func")]
fn set_for_thread(this: Value, function: Value) -> R {
    replace_functions(this, function, this)
}

#[ruby("Thread#add_trace_func")]
fn add_for_thread(this: Value, function: Value) -> R {
    add_function(this, function, this)
}
