//! Global variables.

use crate::{Array, Id, IdMap, Proc, R, Trace, Value, error, id, isolation, primitive, send, vm};
use std::cell::{Cell, RefCell};

/// A global variable. It is never freed, so instructions and compiled code hold its address.
#[repr(C)]
pub struct Global {
    pub value: Cell<Value>,
    /// While this is set, reading is a load of `value`, and writing a store. Otherwise call `get` or `set`.
    pub is_plain: Cell<bool>,
    name: Id,
    kind: Cell<Kind>,
    /// The commands of `trace_var`, oldest first.
    tracers: Cell<Option<Array>>,
    is_tracing: Cell<bool>,
}

#[derive(Clone, Copy)]
enum Kind {
    Unassigned,
    Stored,
    Checked(fn(Id, Value) -> R),
    Virtual(fn() -> R, Option<fn(Value) -> R<()>>),
    /// A C extension's, with its getter and setter.
    Hooked(Proc, Proc),
    Alias(&'static Global),
}

crate::shared! {
    static GLOBALS: &'static RefCell<IdMap<&'static Global>> = {
        vm().heap.root_hooks.push(|marker| {
            for global in GLOBALS.with(|all| all.borrow()).values() {
                marker.mark(global.value.get());
                global.tracers.get().trace(marker);
            }
        });
        Box::leak(Box::default())
    };
}

/// The variable of this name, made on demand.
pub fn find(name: Id) -> &'static Global {
    let fresh = || {
        &*Box::leak(Box::new(Global {
            value: Cell::new(Value::NIL),
            is_plain: Cell::new(false),
            name: name.pin(),
            kind: Cell::new(Kind::Unassigned),
            tracers: Cell::new(None),
            is_tracing: Cell::new(false),
        }))
    };
    GLOBALS.with(|all| *all.borrow_mut().entry(name).or_insert_with(fresh))
}

/// The variable of this name, if anything has mentioned it.
pub fn existing(name: Id) -> Option<&'static Global> {
    GLOBALS.with(|all| all.borrow().get(&name).copied())
}

pub fn names() -> Vec<Id> {
    GLOBALS.with(|all| all.borrow().keys().copied().collect())
}

/// Sends every access through `get` and `set`, now that they have Ractors to check.
pub(crate) fn stop_direct_access() {
    GLOBALS.with(|all| all.borrow().values().for_each(|global| global.is_plain.set(false)));
}

/// `defined?($name)`.
pub fn is_defined(name: Id) -> bool {
    existing(name).is_some_and(Global::is_defined)
}

/// `alias $new $old`.
pub fn alias(new: Id, old: Id) {
    let (new, old) = (find(new), find(old).original());
    if !std::ptr::eq(new, old) {
        new.set_kind(Kind::Alias(old));
    }
}

/// Defines a variable that Rust code computes. Without a setter it is read-only.
pub fn define_virtual(name: &str, get: fn() -> R, set: Option<fn(Value) -> R<()>>) {
    find(Id::new(name)).set_kind(Kind::Virtual(get, set));
}

/// Defines a variable that two Procs read and write. They are never collected.
pub fn define_hooked(name: Id, get: Proc, set: Proc) {
    find(name).set_kind(Kind::Hooked(crate::heap::keep_forever(get), crate::heap::keep_forever(set)));
}

/// Defines a stored variable whose assignments go through `check`, which returns the value to store.
pub fn define_checked(name: &str, initial: Value, check: fn(Id, Value) -> R) -> &'static Global {
    let global = find(Id::new(name));
    global.value.set(initial);
    global.set_kind(Kind::Checked(check));
    global
}

/// The check of a stored variable that programs cannot assign.
pub fn read_only(name: Id, _: Value) -> R {
    Err(error::name_error(Value::NIL, name, format!("{name} is a read-only variable")))
}

impl Global {
    fn set_kind(&self, kind: Kind) {
        self.kind.set(kind);
        self.is_plain.set(matches!(kind, Kind::Stored) && self.tracers.get().is_none() && !isolation::is_on());
    }

    fn original(&self) -> &Global {
        if let Kind::Alias(other) = self.kind.get() { other.original() } else { self }
    }

    pub fn is_defined(&self) -> bool {
        !matches!(self.original().kind.get(), Kind::Unassigned)
    }

    pub fn get(&self) -> R {
        match self.kind.get() {
            Kind::Virtual(get, _) => get(),
            Kind::Hooked(get, _) => get.call(&[]),
            Kind::Alias(other) => other.get(),
            _ if let Err(throw) = isolation::check_global(self.name) => Err(throw),
            Kind::Unassigned if vm().verbose.is_truthy() => {
                let message = format!("global variable '{}' not initialized", self.name);
                crate::warning::warn(message).map(|_| self.value.get())
            }
            _ => Ok(self.value.get()),
        }
    }

    pub fn set(&self, value: Value) -> R<()> {
        let target = self.original();
        if !matches!(target.kind.get(), Kind::Virtual(..)) {
            isolation::check_global(target.name)?;
        }
        match target.kind.get() {
            Kind::Checked(check) => target.value.set(check(self.name, value)?),
            Kind::Virtual(_, Some(set)) => set(value)?,
            Kind::Hooked(_, set) => _ = set.call(&[value])?,
            Kind::Virtual(_, None) => _ = read_only(self.name, value)?,
            _ => {
                target.value.set(value);
                target.set_kind(Kind::Stored);
            }
        }
        target.tracers.get().map_or(Ok(()), |tracers| target.run_tracers(tracers, value))
    }

    #[cold]
    fn run_tracers(&self, tracers: Array, value: Value) -> R<()> {
        if self.is_tracing.replace(true) {
            return Ok(());
        }
        let result = send(primitive!(Globals), id!("run_global_tracers"), &[tracers.value(), value]);
        self.is_tracing.set(false);
        result.map(drop)
    }

    pub fn tracers(&self) -> Option<Array> {
        self.original().tracers.get()
    }

    pub fn set_tracers(&self, tracers: Array) {
        let target = self.original();
        target.tracers.set(Some(tracers).filter(|tracers| !tracers.is_empty()));
        target.set_kind(target.kind.get());
    }
}

/// Reads the variable of this name.
pub fn get(name: Id) -> R {
    find(name).get()
}
