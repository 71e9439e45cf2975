//! What the threads of one Ractor have in common. Those of the main Ractor have no realm.

use super::scheduler::scheduler;
use super::thread::{self, Thread};
use tancho_vm::globals::{self, Global};
use tancho_vm::{Gc, Value, id, isolation, ruby, trace_fields};

pub struct Realm {
    ractor: Value,
    pub main: Gc<Thread>,
    /// Its own `$stdin`, `$stdout` and `$stderr`. While it runs, these are the main Ractor's.
    streams: Vec<Value>,
}

trace_fields!(Realm { ractor, main, streams });

fn stream_variables() -> [&'static Global; 3] {
    [id!("$stdin"), id!("$stdout"), id!("$stderr")].map(globals::find)
}

/// Makes `next` the running Ractor's realm.
#[cold]
pub fn switch_to(next: Option<Gc<Realm>>) {
    let previous = std::mem::replace(&mut scheduler().edit().realm, next);
    for realm in previous.into_iter().chain(next) {
        for (variable, stream) in stream_variables().into_iter().zip(&mut realm.edit().streams) {
            *stream = variable.value.replace(*stream);
        }
    }
    isolation::set_confined(next.is_some());
}

/// Makes `thread`, which has not run yet, the first of a new Ractor.
#[ruby("Primitive::Ractors.confine")]
fn confine(_: Value, thread: Gc<Thread>, ractor: Value, input: Value, output: Value, errors: Value) {
    isolation::begin();
    let realm = Gc::internal(Realm { ractor, main: thread, streams: vec![input, output, errors] });
    thread.edit().realm = Some(realm);
}

/// Nil in the main Ractor.
pub fn current_ractor() -> Value {
    thread::current().realm.map_or(Value::NIL, |realm| realm.ractor)
}

#[ruby("Primitive::Ractors.current")]
fn current(_: Value) -> Value {
    current_ractor()
}
