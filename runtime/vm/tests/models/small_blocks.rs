//! Blocks keep their contents, whichever thread makes, resizes or frees their neighbours.

use proptest::prelude::*;
use tancho_vm::SmallBlocks;

#[global_allocator]
static ALLOCATOR: SmallBlocks = SmallBlocks::new();

#[derive(Clone, Debug)]
pub enum Change {
    Make(usize),
    MakeZeroed(usize),
    Resize(prop::sample::Index, usize),
    Free(prop::sample::Index),
}

/// A change, and whether a thread without the VM's lock makes it.
pub fn operation() -> impl Strategy<Value = (Change, bool)> {
    let size = || prop_oneof![1..40usize, 300..340usize];
    let change = prop_oneof![
        size().prop_map(Change::Make),
        size().prop_map(Change::MakeZeroed),
        (any::<prop::sample::Index>(), size()).prop_map(|(index, size)| Change::Resize(index, size)),
        any::<prop::sample::Index>().prop_map(Change::Free),
    ];
    (change, prop::bool::weighted(0.1))
}

fn apply(change: &Change, blocks: &mut Vec<(u8, Vec<u8>)>, filler: u8) {
    match *change {
        Change::Make(size) => blocks.push((filler, vec![filler; size])),
        Change::MakeZeroed(size) => blocks.push((0, vec![0; size])),
        _ if blocks.is_empty() => {}
        Change::Resize(index, size) => {
            let (filler, block) = index.get_mut(blocks);
            block.resize(size, *filler);
            block.shrink_to_fit();
        }
        Change::Free(index) => drop(blocks.swap_remove(index.index(blocks.len()))),
    }
}

pub fn model(operations: &[(Change, bool)]) {
    let mut blocks = Vec::new();
    for (filler, (change, is_aside)) in (1..=u8::MAX).zip(operations) {
        if *is_aside {
            std::thread::scope(|scope| _ = scope.spawn(|| apply(change, &mut blocks, filler)));
        } else {
            apply(change, &mut blocks, filler);
        }
        assert!(blocks.iter().all(|(filler, block)| block.iter().all(|byte| byte == filler)));
    }
}
