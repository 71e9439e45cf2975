//! Compiled code keeps the classes that it tests for alive. `GC.start` finds the units that are the last to hold one,
//! and they are thrown away, so that the next collection frees the class and `subclasses` forgets it.

use crate::driver::MOST_COMPILATIONS;
use crate::unit::Unit;
use std::cell::RefCell;
use tancho_vm::{Gc, Marker, Module, Trace, vm};

tancho_vm::shared! {
    /// Both lists are empty outside a collection, and hold only marked units.
    static POSTPONED: RefCell<Vec<Gc<Unit>>> = const { RefCell::new(Vec::new()) };
    static HOLDERS: RefCell<Vec<Gc<Unit>>> = const { RefCell::new(Vec::new()) };
}

/// Whether the unit's roots are left for `mark_postponed`. Code must not use up its compilations this way.
pub fn postpone(unit: Gc<Unit>, marker: &Marker) -> bool {
    let is_judged =
        vm().heap.is_requested && marker.frees_old() && !unit.is_invalid() && unit.generation < MOST_COMPILATIONS / 2;
    if is_judged {
        POSTPONED.with_borrow_mut(|units| units.push(unit));
    }
    is_judged
}

pub fn mark_postponed(marker: &mut Marker) -> bool {
    let units = POSTPONED.take();
    let is_holder = |unit: &&Gc<Unit>| unit.roots.iter().any(|&root| root.is::<Module>() && !marker.is_live(root));
    HOLDERS.with_borrow_mut(|holders| holders.extend(units.iter().filter(is_holder)));
    units.iter().for_each(|unit| unit.roots.trace(marker));
    !units.is_empty()
}

pub fn take_holders() -> Vec<Gc<Unit>> {
    HOLDERS.take()
}
