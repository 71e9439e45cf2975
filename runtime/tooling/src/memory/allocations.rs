//! `ObjectSpace.trace_object_allocations`: where each cell was made.

use foldhash::HashMap;
use std::cell::{Cell, RefCell};
use tancho_vm::backtrace::{self, Line, path_string};
use tancho_vm::{Array, Marker, Trace, Value, frame, ruby, shared, vm};

#[derive(Clone, Copy)]
struct Birth {
    /// The innermost frame that a backtrace would show.
    line: Line,
    generation: usize,
}

shared! {
    static BIRTHS: RefCell<HashMap<usize, Birth>> = RefCell::default();
    static HAS_HOOKS: Cell<bool> = const { Cell::new(false) };
}

fn record(address: usize) {
    let Some(line) = backtrace::lines(frame::locations(vm().frame)).next() else { return };
    let generation = vm().heap.stats.minor_count + vm().heap.stats.major_count;
    BIRTHS.with_borrow_mut(|all| all.insert(address, Birth { line, generation }));
}

fn keep_places(marker: &mut Marker) {
    BIRTHS.with_borrow(|all| all.values().for_each(|birth| birth.line.trace(marker)));
}

fn forget_dead(marker: &Marker) {
    // SAFETY: the address is that of a cell, and only its mark is read.
    BIRTHS.with_borrow_mut(|all| all.retain(|&address, _| marker.is_live(unsafe { Value::from_bits(address as u64) })));
}

#[ruby("Primitive::Collector.record_births", library = "objspace")]
fn record_births(_: Value, is_on: bool) {
    if !HAS_HOOKS.replace(true) {
        vm().heap.root_hooks.push(keep_places);
        vm().heap.weak_hooks.push(forget_dead);
    }
    crate::tracing::watch_allocation(is_on);
    vm().heap.observe(is_on.then_some(record));
}

#[ruby("Primitive::Collector.forget_births", library = "objspace")]
fn forget_births(_: Value) {
    BIRTHS.take();
}

/// The file, the line, the generation, and the method's owner and name.
#[ruby("Primitive::Collector.birth_of", library = "objspace")]
fn birth_of(_: Value, object: Value) -> Option<Array> {
    let Birth { line, generation } = BIRTHS.with_borrow(|all| all.get(&(object.bits() as usize)).copied())?;
    let path = line.source().map(|source| path_string(&source.path));
    let (owner, name) = line.method().map(|method| (method.owner, method.name)).unzip();
    Some(Array::from_slice(&[path.into(), line.lineno().into(), generation.into(), owner.into(), name.into()]))
}
