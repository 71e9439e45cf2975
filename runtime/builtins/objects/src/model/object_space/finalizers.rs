//! Finalisers. The collector only queues them; they run at the next interrupt.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use tancho_vm::{Array, Marker, R, Trace, Value, id, interrupt, primitive, ruby, send, unwind, vm};

/// Each Array holds the object's id, and then its finalisers.
#[derive(Default)]
struct Finalizers {
    watched: HashMap<Value, Array>,
    due: VecDeque<Array>,
}

tancho_vm::shared! {
    static TABLE: &'static RefCell<Finalizers> = {
        vm().heap.root_hooks.push(mark);
        vm().heap.weak_hooks.push(queue_dead);
        Box::leak(Box::default())
    };
    static IS_ANY_DEFINED: Cell<bool> = const { Cell::new(false) };
    static IS_ANY_DUE: Cell<bool> = const { Cell::new(false) };
    static ARE_RUNNING: Cell<bool> = const { Cell::new(false) };
}

/// `action` must not allocate objects.
fn with_table<T>(action: impl FnOnce(&mut Finalizers) -> T) -> T {
    TABLE.with(|table| action(&mut table.borrow_mut()))
}

fn mark(marker: &mut Marker) {
    with_table(|table| table.watched.values().chain(&table.due).for_each(|entry| entry.trace(marker)));
}

fn queue(is_due: impl Fn(Value) -> bool) {
    with_table(|table| {
        table.due.extend(table.watched.extract_if(|&object, _| is_due(object)).map(|(_, entry)| entry));
        IS_ANY_DUE.set(!table.due.is_empty());
    });
}

fn queue_dead(marker: &Marker) {
    queue(|object| !marker.is_live(object));
    if IS_ANY_DUE.get() {
        interrupt::request();
    }
}

/// The object's entry, which is made if it has none.
#[ruby("Primitive::Collector.finalizer_entry")]
fn entry(_: Value, object: Value, object_id: Value) -> Array {
    IS_ANY_DEFINED.set(true);
    let fresh = Array::from_slice(&[object_id]);
    with_table(|table| *table.watched.entry(object).or_insert(fresh))
}

/// Gives a copy the finalisers of its original.
pub fn copy_finalizers(copy: Value, original: Value) -> R<()> {
    let entry = IS_ANY_DEFINED.get().then(|| with_table(|table| table.watched.get(&original).copied())).flatten();
    if let Some(entry) = entry.map(Array::copy) {
        entry.set(0, send(copy, id!("__id__").closed(), &[])?);
        with_table(|table| table.watched.insert(copy, entry));
    }
    Ok(())
}

#[ruby("ObjectSpace#undefine_finalizer", module_function)]
fn undefine(_: Value, object: Value) -> R {
    object.check_frozen()?;
    with_table(|table| table.watched.remove(&object));
    Ok(object)
}

#[ruby("Primitive::Collector.finalizers_pending?")]
fn are_pending(_: Value) -> bool {
    IS_ANY_DUE.get() && !ARE_RUNNING.get()
}

#[ruby("Primitive::Collector.run_finalizers")]
pub(super) fn run_pending(this: Value) -> R<()> {
    if !are_pending(this) {
        return Ok(());
    }
    ARE_RUNNING.set(true);
    let mut due = std::iter::from_fn(|| with_table(|table| table.due.pop_front()));
    let result = due.try_for_each(|entry| send(primitive!(Collector), id!("finalize"), &[entry.value()]).map(drop));
    unwind::ensure(result, || {
        ARE_RUNNING.set(false);
        IS_ANY_DUE.set(with_table(|table| !table.due.is_empty()));
        Ok(())
    })
}

#[ruby("Primitive::Collector.run_all_finalizers")]
fn run_all(this: Value) -> R<()> {
    ARE_RUNNING.set(false);
    loop {
        queue(|_| true);
        if !IS_ANY_DUE.get() {
            return Ok(());
        }
        run_pending(this)?;
    }
}
