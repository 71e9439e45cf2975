//! Which objects Ractors may share: those that are frozen, with all that they refer to.

use crate::heap::Kind;
use crate::{Array, ClassId, Hash, IdKind, Module, Proc, Value, class, id, vm};
use foldhash::{HashMap, HashSet};
use std::cell::RefCell;

/// A walk over more objects than this is not repeated.
const LONG_WALK: usize = 16;

crate::shared! {
    /// For each object, the part of it that was found not to be frozen, if any. Freezing is never undone.
    static VERDICTS: RefCell<HashMap<Value, Option<Value>>> = {
        vm().heap.weak_hooks.push(|marker| VERDICTS.with_borrow_mut(|all| all.retain(|&object, _| marker.is_live(object))));
        RefCell::default()
    };
}

/// Whether it is shareable whatever it holds: an immediate, a module, or an object that guards its own state.
pub fn is_always_shareable(object: Value) -> bool {
    !object.is_heap()
        || object.is::<Module>()
        || object.class_id() == ClassId::INTERNAL
        || object.ivar(id!("%shareable")).is_truthy()
}

/// Visits what `object` refers to, as far as programs can tell.
pub fn each_part(object: Value, mut visit: impl FnMut(Value)) {
    // A plain object keeps its members, or a Range its ends, in hidden variables. Other kinds keep caches there.
    let is_plain = object.is_kind(Kind::Object);
    for name in object.all_ivar_names().into_iter().filter(|name| is_plain || name.kind() == IdKind::InstanceVariable) {
        match object.ivar(name).cast::<Hash>().filter(|_| name == id!("%table") && object.is_a(class::SET)) {
            Some(members) => members.iter().for_each(|(member, _)| visit(member)),
            None => visit(object.ivar(name)),
        }
    }
    if let Some(items) = object.cast::<Array>() {
        items.iter().for_each(visit);
    } else if let Some(hash) = object.cast::<Hash>() {
        hash.iter().flat_map(<[Value; 2]>::from).for_each(&mut visit);
        visit(hash.default_proc().map_or_else(|| hash.default_value(), Value::from));
    } else if let Some(block) = object.cast::<Proc>().filter(|block| block.code().is_some()) {
        visit(block.self_value());
    }
}

fn is_sealed(object: Value) -> bool {
    object.is_frozen() && object.cast::<Proc>().is_none_or(Proc::is_detached)
}

/// It allocates no object, and runs no Ruby code.
pub fn is_shareable(root: Value) -> bool {
    if is_always_shareable(root) {
        return true;
    } else if !is_sealed(root) {
        return false;
    }
    match VERDICTS.with_borrow(|all| all.get(&root).copied()) {
        Some(None) => return true,
        Some(Some(flaw)) if !is_sealed(flaw) => return false,
        _ => {}
    }
    let (mut pending, mut seen) = (vec![root], HashSet::default());
    let flaw = loop {
        match pending.pop() {
            Some(object) if is_always_shareable(object) || !seen.insert(object) => {}
            Some(object) if is_sealed(object) => each_part(object, |part| pending.push(part)),
            flaw => break flaw,
        }
    };
    if seen.len() + pending.len() > LONG_WALK {
        VERDICTS.with_borrow_mut(|all| all.insert(root, flaw));
    }
    flaw.is_none()
}
