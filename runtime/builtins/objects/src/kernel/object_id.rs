//! Object ids, which are handed out on demand.

use std::cell::RefCell;
use std::collections::HashMap;
use tancho_vm::{Value, heap, ruby, vm};

#[derive(Default)]
struct ObjectIds {
    /// Weak. An address may be used again, but a number never is.
    numbers: HashMap<Value, i64>,
    /// Those that were numbered since the last collection.
    young: Vec<Value>,
    last: i64,
}

tancho_vm::shared! {
    static OBJECT_IDS: RefCell<ObjectIds> = RefCell::default();
}

pub fn init() {
    vm().heap.weak_hooks.push(|marker| {
        OBJECT_IDS.with_borrow_mut(|ObjectIds { numbers, young, .. }| {
            young.drain(..).filter(|&object| !marker.is_live(object)).for_each(|object| _ = numbers.remove(&object));
            if marker.frees_old() {
                numbers.retain(|&object, _| marker.is_live(object));
            }
        });
    });
}

#[ruby("Kernel#object_id", "BasicObject#__id__")]
fn object_id(this: Value) -> i64 {
    // Immediates are their own ids, and none is a positive multiple of this.
    const STEP: i64 = 8;
    if !this.is_heap() {
        return this.bits() as i64;
    }
    OBJECT_IDS.with_borrow_mut(|ObjectIds { numbers, young, last }| {
        *numbers.entry(this).or_insert_with(|| {
            heap::account(size_of::<(Value, i64)>());
            young.push(this);
            *last += STEP;
            *last + STEP
        })
    })
}

/// The live object that has been given this id, or nil.
#[ruby("Primitive::Collector.object_with_id")]
fn object_with_id(_: Value, number: i64) -> Option<Value> {
    OBJECT_IDS.with_borrow(|ids| ids.numbers.iter().find(|entry| *entry.1 == number).map(|entry| *entry.0))
}
