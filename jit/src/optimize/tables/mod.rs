//! What the walk knows. Each table only ever saves work, so the graph is as right with it switched off.
//!
//! `ValueNumbers` and `Ranges` hold for a block and those that it dominates, and the builder has one of each.
//! `KnownMemory` and `VirtualObjects` change along a path, so each `State` has its own.

mod memory;
mod objects;
mod ranges;
mod value_numbers;

pub use memory::{Address, KnownMemory};
pub use objects::{ObjectKind, VirtualObject, VirtualObjects};
pub use ranges::Ranges;
pub use value_numbers::ValueNumbers;

/// Block 0 branches to 1 and 2, and 1 leads to 3.
#[cfg(test)]
fn branching_blocks() -> crate::ir::Dominators {
    let mut dominators = crate::ir::Dominators::default();
    [0, 0, 0, 1].into_iter().for_each(|parent| dominators.push(crate::ir::BlockId(parent)));
    dominators
}
