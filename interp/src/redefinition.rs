//! Handlers that do the work of a core method check nothing. When one is redefined, they are all taken back.

use crate::dispatch::At;
use crate::frames::TIER;
use crate::profile::Threaded;
use crate::threading;
use std::cell::RefCell;
use std::collections::HashSet;
use tancho_vm::class::{Change, is_built_in_everywhere};
use tancho_vm::{ClassId, Id, vm};

#[derive(Default)]
struct Reliance {
    methods: Vec<(ClassId, Id)>,
    /// The code that has such handlers.
    users: HashSet<*mut Threaded>,
}

tancho_vm::shared! {
    static RELIANCE: &'static RefCell<Reliance> = Box::leak(Box::default());
}

fn with_reliance<T>(action: impl FnOnce(&mut Reliance) -> T) -> T {
    RELIANCE.with(|reliance| action(&mut reliance.borrow_mut()))
}

/// Whether the instruction may do the work of these core methods itself, until it is told otherwise.
pub(crate) fn may_bypass(at: At, methods: &[(ClassId, Id)]) -> bool {
    let code = at.code();
    if code.is_prelude() {
        return true;
    } else if !methods.iter().all(|&(class, name)| class.runs_built_in_at(code.cref, name)) {
        return false;
    }
    with_reliance(|reliance| {
        for method in methods {
            if !reliance.methods.contains(method) {
                method.0.rely_on();
                reliance.methods.push(*method);
            }
        }
        reliance.users.insert(Threaded::of(code));
    });
    true
}

pub(crate) fn forget(threaded: &mut Threaded) {
    with_reliance(|reliance| reliance.users.remove(&(threaded as *mut Threaded)));
}

/// `Hooks::changed`.
pub fn changed(change: Change) {
    let is_booting = vm().frame.is_null();
    if is_booting {
        return;
    } else if let Change::Name(name) = change {
        withdraw_bypasses(name);
        if name == tancho_vm::events::trigger() {
            crate::tracing::arm_all();
        }
    }
    TIER.get().into_iter().for_each(|tier| (tier.changed)(change));
}

fn withdraw_bypasses(name: Id) {
    let classes: Vec<ClassId> = with_reliance(|reliance| {
        reliance.methods.iter().filter(|method| method.1 == name).map(|method| method.0).collect()
    });
    if classes.into_iter().any(|class| !class.runs_built_in(name) || !is_built_in_everywhere(name)) {
        let users = with_reliance(|reliance| {
            reliance.methods.clear();
            std::mem::take(&mut reliance.users)
        });
        // SAFETY: code leaves the set as it is dropped.
        users.into_iter().for_each(|threaded| threading::reset_bypasses(unsafe { &mut *threaded }));
    }
}
