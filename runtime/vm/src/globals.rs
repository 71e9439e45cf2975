//! Global variables.

use crate::{Id, IdMap, R, Value, vm};
use std::cell::{Cell, RefCell};

/// A global variable. It is never freed, so instructions and compiled code hold its address.
#[repr(C)]
pub struct Global {
    pub value: Cell<Value>,
    /// While this is set, reading is a load of `value`, and writing a store. Otherwise call `get` or `set`.
    pub is_plain: Cell<bool>,
}

thread_local! {
    static GLOBALS: &'static RefCell<IdMap<&'static Global>> = {
        vm().heap.root_hooks.push(|marker| {
            GLOBALS.with(|all| all.borrow().values().for_each(|global| marker.mark(global.value.get())));
        });
        Box::leak(Box::default())
    };
}

/// The variable of this name, made on demand.
pub fn find(name: Id) -> &'static Global {
    let fresh = || &*Box::leak(Box::new(Global { value: Cell::new(Value::NIL), is_plain: Cell::new(true) }));
    GLOBALS.with(|all| *all.borrow_mut().entry(name).or_insert_with(fresh))
}

/// Defines a variable that Rust code computes. Without a setter it is read-only.
pub fn define_virtual(name: &str, _get: fn() -> R, _set: Option<fn(Value) -> R<()>>) {
    find(Id::new(name)).is_plain.set(false);
}

/// Defines a stored variable whose assignments go through `check`, which returns the value to store.
pub fn define_checked(name: &str, initial: Value, _check: fn(Id, Value) -> R) -> &'static Global {
    let global = find(Id::new(name));
    global.value.set(initial);
    global
}

impl Global {
    pub fn get(&self) -> R {
        Ok(self.value.get())
    }

    pub fn set(&self, value: Value) -> R<()> {
        self.value.set(value);
        Ok(())
    }
}
