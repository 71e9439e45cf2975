//! `TracePoint` and `set_trace_func`: who listens for which events, and calling them.

mod current;
mod function;
mod target;

use current::Current;
use std::cell::{Cell, RefCell};
use tancho_system::concurrency::current_ractor;
use tancho_vm::events::{self, Events, Occurrence};
use tancho_vm::{
    Array, Gc, Id, Module, Proc, R, Value, bail, class, heap, id, ruby, send, shared, trace_fields, unwind,
};
use target::Target;

const NAMES: [(&str, Events); 17] = [
    ("line", events::LINE),
    ("class", events::CLASS),
    ("end", events::END),
    ("call", events::CALL),
    ("return", events::RETURN),
    ("c_call", events::C_CALL),
    ("c_return", events::C_RETURN),
    ("raise", events::RAISE),
    ("b_call", events::B_CALL),
    ("b_return", events::B_RETURN),
    ("thread_begin", events::THREAD_BEGIN),
    ("thread_end", events::THREAD_END),
    ("fiber_switch", events::FIBER_SWITCH),
    ("script_compiled", events::SCRIPT_COMPILED),
    ("rescue", events::RESCUE),
    ("a_call", events::CALL | events::B_CALL | events::C_CALL),
    ("a_return", events::RETURN | events::B_RETURN | events::C_RETURN),
];

fn name_of(event: Events) -> &'static str {
    NAMES.iter().find(|&&(_, known)| known == event).map_or("unknown", |(name, _)| name)
}

struct Listener {
    /// Nil for a function of `set_trace_func`.
    trace_point: Value,
    handler: Proc,
    events: Events,
    /// The only one whose events it gets.
    ractor: Value,
    /// Nil for all threads.
    thread: Value,
    target: Option<Target>,
    is_removed: Cell<bool>,
}

trace_fields!(Listener { trace_point, handler, ractor, thread, target });

#[derive(Default)]
struct Listeners {
    /// In the order in which they are called. A change makes a new Array, since a handler may make one.
    all: Array,
    /// Its methods cause no events.
    trace_point_class: Option<Module>,
    watches_allocation: bool,
}

trace_fields!(Listeners { all, trace_point_class });

shared! {
    static LISTENERS: RefCell<Option<Gc<Listeners>>> = const { RefCell::new(None) };
}

fn listeners() -> Gc<Listeners> {
    LISTENERS.with_borrow(|known| *known).unwrap_or_else(|| {
        let listeners = heap::keep_forever(Gc::internal(Listeners::default()));
        LISTENERS.set(Some(listeners));
        events::set_listener(notify);
        listeners
    })
}

fn each_listener() -> impl Iterator<Item = Gc<Listener>> {
    listeners().all.iter().filter_map(Value::cast)
}

/// Tells the VM what is wanted now.
fn publish() {
    let (mut everywhere, mut targeted) = (if listeners().watches_allocation { events::ALLOCATION } else { 0 }, 0);
    for listener in each_listener() {
        // A listener for one thread ends with it.
        targeted |= if listener.thread.is_nil() { 0 } else { events::THREAD_END };
        match &listener.target {
            Some(target) => targeted |= target.mark(listener.events),
            None => everywhere |= listener.events,
        }
    }
    events::want(everywhere, targeted);
}

pub fn watch_allocation(is_watched: bool) {
    listeners().edit().watches_allocation = is_watched;
    publish();
}

/// The newest is called first, but those with a target come after all the others.
fn add(listener: Listener) {
    let place =
        if listener.target.is_some() { each_listener().filter(|other| other.target.is_none()).count() } else { 0 };
    let all = listeners().all.copy();
    all.splice(place, 0, &[Gc::internal(listener).value()]);
    listeners().edit().all = all;
    publish();
}

fn remove(is_unwanted: impl Fn(&Listener) -> bool) {
    for listener in each_listener().filter(|listener| is_unwanted(listener)) {
        listener.is_removed.set(true);
        listener.target.iter().for_each(Target::unmark);
    }
    let kept: Array = each_listener().filter(|listener| !listener.is_removed.get()).collect();
    if kept.len() < listeners().all.len() {
        listeners().edit().all = kept;
        publish();
    }
}

fn current_thread() -> R {
    send(class::THREAD, id!("current").closed(), &[])
}

/// `events::set_listener`.
fn notify(occurrence: Occurrence) -> R<()> {
    let is_own =
        |owner: Module| Some(owner.attached().and_then(Value::cast).unwrap_or(owner)) == listeners().trace_point_class;
    if Current::get().is_some() || occurrence.native.is_some_and(|(method, _)| is_own(method.owner)) {
        return Ok(());
    }
    let result = Current::during(occurrence, |current| {
        each_listener().filter(|listener| listener.events & occurrence.event != 0).try_for_each(|listener| {
            let is_elsewhere = listener.target.as_ref().is_some_and(|target| !target.covers(&current));
            if listener.is_removed.get()
                || is_elsewhere
                || listener.ractor != current_ractor()
                || !(listener.thread.is_nil() || listener.thread == current_thread()?)
            {
                return Ok(());
            }
            match listener.trace_point.non_nil() {
                Some(trace_point) => listener.handler.call(&[trace_point]).map(drop),
                None => function::call(listener.handler, current),
            }
        })
    });
    unwind::ensure(result, || {
        if occurrence.event == events::THREAD_END {
            let thread = current_thread()?;
            remove(|listener| listener.thread == thread);
        }
        Ok(())
    })
}

#[ruby("Primitive::Tracing.install", library = "trace_point")]
fn install(_: Value, trace_point_class: Module) {
    listeners().edit().trace_point_class = Some(trace_point_class);
}

/// The set of these events, or of all if there are none.
#[ruby("Primitive::Tracing.event_set", library = "trace_point")]
fn event_set(_: Value, names: &[Value]) -> R<i64> {
    let mut set = if names.is_empty() { !events::ALLOCATION } else { 0 };
    for name in names {
        let name: Id = name.to_name()?;
        let Some((_, events)) = NAMES.iter().find(|(known, _)| known.as_bytes() == &*name.bytes()) else {
            bail!(ARGUMENT_ERROR, "unknown event: {name}");
        };
        set |= events;
    }
    Ok(set.into())
}

#[ruby("Primitive::Tracing.listen", library = "trace_point")]
fn listen(
    _: Value,
    trace_point: Value,
    handler: Proc,
    events: i64,
    thread: Value,
    target: Value,
    line: Value,
) -> R<()> {
    let events = events as Events;
    let target = target.non_nil().map(|target| Target::new(target, line, events)).transpose()?;
    add(Listener {
        trace_point,
        handler,
        events,
        ractor: current_ractor(),
        thread,
        target,
        is_removed: Cell::new(false),
    });
    Ok(())
}

#[ruby("Primitive::Tracing.unlisten", library = "trace_point")]
fn unlisten(_: Value, trace_point: Value) {
    remove(|listener| listener.trace_point == trace_point);
}

#[ruby("Primitive::Tracing.listener_count", library = "trace_point")]
fn listener_count(_: Value) -> usize {
    listeners().all.len()
}
