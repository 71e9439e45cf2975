//! The figures behind `GC.stat` and `objspace`.

mod allocations;

use std::cell::RefCell;
use tancho_vm::heap::{Population, Surveyor};
use tancho_vm::{Array, R, Value, error, ruby, shared, vm};

shared! {
    static SURVEYOR: RefCell<Option<Surveyor>> = const { RefCell::new(None) };
}

/// Rails asks twice for each event that it logs.
#[ruby("Primitive::Collector.allocated_cells")]
fn allocated_cells(_: Value) -> usize {
    vm().heap.allocated_cells()
}

/// For each size of cell: the size, blocks, capacity, old cells, young cells and all cells ever made.
#[ruby("Primitive::Collector.populations")]
fn populations(_: Value) -> Array {
    let describe = |Population { cell_size, blocks, capacity, old, young, total_allocated }| {
        [cell_size, blocks, capacity, old, young, total_allocated].into_iter().collect::<Array>()
    };
    vm().heap.populations().into_iter().map(describe).collect()
}

/// Minor collections, major collections, the size of a block and the number of blocks.
#[ruby("Primitive::Collector.counters")]
fn counters(_: Value) -> Array {
    let (stats, (block_size, blocks)) = (vm().heap.stats, vm().heap.extent());
    [stats.minor_count, stats.major_count, block_size, blocks].into_iter().collect()
}

/// Whether the latest collection was asked for, was a major one, and was due to memory outside the heap.
#[ruby("Primitive::Collector.latest")]
fn latest(_: Value) -> Array {
    let stats = vm().heap.stats;
    [stats.was_forced, stats.was_major, stats.was_for_outside].into_iter().collect()
}

fn survey(object: Value) -> R<(usize, Vec<Value>)> {
    let mut surveyor = SURVEYOR.take().or_else(Surveyor::new).ok_or_else(error::no_memory)?;
    let found = surveyor.survey(object);
    SURVEYOR.set(Some(surveyor));
    Ok(found)
}

#[ruby("Primitive::Collector.bytes_of", library = "objspace")]
fn bytes_of(_: Value, object: Value) -> R<usize> {
    Ok(survey(object)?.0)
}

/// Nil for an immediate value.
#[ruby("Primitive::Collector.references_of", library = "objspace")]
fn references_of(_: Value, object: Value) -> R<Option<Array>> {
    let (class, (_, found)) = (object.class_id().value(), survey(object)?);
    let references = object
        .is_heap()
        .then(|| [class].into_iter().chain(found.into_iter().filter(|&other| other != class)).collect());
    tancho_vm::heap::keep_alive(object);
    Ok(references)
}

#[ruby("Primitive::Collector.address_of", library = "objspace")]
fn address_of(_: Value, object: Value) -> u64 {
    object.bits()
}

/// The class that a method lookup starts from, which may be a singleton class.
#[ruby("Primitive::Collector.first_class_of", library = "objspace")]
fn first_class_of(_: Value, object: Value) -> Value {
    object.class_id().value()
}
