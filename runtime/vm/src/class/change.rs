//! Telling caches and compiled code that a class has changed.
//!
//! Caches check a version that belongs to the name. Compiled code checks nothing, so each change is checked against
//! its assumptions. Programs make and extend short-lived classes all the time, so only the classes that some code
//! relies on pay for that.

use super::{MOST_NAMES, Module, universal};
use crate::{Id, vm};
use std::cell::Cell;

/// An event that may make an assumption false.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Change {
    /// A method or constant of this name was added, changed or removed.
    Name(Id),
    /// An instance of the class got a singleton class, for the first time.
    FirstSingleton(super::ClassId),
    /// A module gained an ancestor or its first subclass, or gained or lost a variable.
    Structure,
    /// New instances of some class start with another shape.
    RootShape,
}

/// A cache of a method or constant of this name is good while this number stays the same.
#[inline(always)]
pub fn name_version(name: Id) -> &'static Cell<u32> {
    // SAFETY: the index is masked to the reservation, which is never freed.
    unsafe { &*name_versions().add(name.index() % MOST_NAMES) }
}

/// The table of those, by `Id::index` modulo `MOST_NAMES`.
#[inline(always)]
pub fn name_versions() -> *const Cell<u32> {
    vm().classes.versions.start().cast()
}

fn expire_caches(name: Id) {
    if !vm().classes.versions.commit((name.index() % MOST_NAMES + 1) * size_of::<u32>()) {
        crate::heap::out_of_memory();
    }
    name_version(name).update(|version| version.wrapping_add(1));
}

pub(crate) fn expire_all_caches() {
    let count = Id::index_limit().min(MOST_NAMES);
    if !vm().classes.versions.commit(count * size_of::<u32>()) {
        crate::heap::out_of_memory();
    }
    // SAFETY: that many are committed.
    let versions = unsafe { std::slice::from_raw_parts(vm().classes.versions.start().cast::<Cell<u32>>(), count) };
    versions.iter().for_each(|version| version.update(|version| version.wrapping_add(1)));
}

/// Invalidates every cache, and all compiled code, that depends on a method or constant of this name.
/// Call it after the change.
pub fn name_changed(name: Id) {
    expire_caches(name);
    universal::note_change(name);
    (vm().hooks.changed)(Change::Name(name));
}

impl Module {
    /// Asks to be told, through `Hooks::changed`, of every change to this module and its ancestors.
    pub fn rely_on(self) {
        self.lineage().for_each(|class| class.bookkeeping().is_relied_on = true);
    }

    fn may_be_relied_on(self) -> bool {
        self.data().is_relied_on || (!self.is_class() && (self.is_mixed_in() || self.refined().is_some()))
    }

    /// Call it after a change to this module.
    pub fn report(self, change: Change) {
        if self.may_be_relied_on() {
            (vm().hooks.changed)(change);
        }
    }

    /// Call it after a change to the method or constant that this module has by this name.
    pub fn entry_changed(self, name: Id) {
        if self.may_be_relied_on() || universal::Universal::named(name).is_some() {
            name_changed(name);
        } else {
            expire_caches(name);
        }
    }

    /// Call it after `member` has joined this module's chain.
    pub(super) fn gained_ancestor(self, member: Module) {
        let methods = member.methods().keys().filter(|_| self.data().was_searched);
        let kept = member.kept().into_iter().flat_map(|kept| kept.methods.keys().chain(kept.constants.keys()));
        methods.chain(member.data().constants.keys()).chain(kept).for_each(|&name| self.entry_changed(name));
        self.report(Change::Structure);
    }
}
