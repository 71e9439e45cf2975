//! A cache for `is_a?`. A class of a large application has dozens of ancestors, all over the heap.

use super::{ClassId, Module};
use crate::vm;

const WAYS: usize = 1 << 11;

#[derive(Clone, Copy)]
struct Answer {
    /// The class and the ancestor. Zero where there is no answer.
    key: u64,
    /// A class never loses an ancestor, but "no" holds only while `Kinship::changes` is this.
    changes: u32,
    is_kin: bool,
}

pub(super) struct Kinship {
    answers: Box<[Answer]>,
    changes: u32,
}

impl Kinship {
    pub fn new() -> Kinship {
        // SAFETY: all zeros is no answer.
        Kinship { answers: unsafe { Box::new_zeroed_slice(WAYS).assume_init() }, changes: 0 }
    }
}

/// Call it when a module has gained an ancestor.
pub(super) fn note_change() {
    let kinship = &mut vm().classes.kinship;
    kinship.changes = kinship.changes.wrapping_add(1);
    if kinship.changes == 0 {
        forget();
    }
}

pub(super) fn forget() {
    vm().classes.kinship = Kinship::new();
}

impl ClassId {
    /// Like `Module::inherits`.
    #[inline]
    pub fn is_within(self, ancestor: Module) -> bool {
        if self == ancestor.id() {
            return true;
        }
        let (key, kinship) = (u64::from(self.0) << u32::BITS | u64::from(ancestor.id().0), &mut vm().classes.kinship);
        let way = key.wrapping_mul(crate::hashing::MULTIPLIER) >> (u64::BITS - WAYS.ilog2());
        let answer = &mut kinship.answers[way as usize];
        if answer.key != key || !(answer.is_kin || answer.changes == kinship.changes) {
            *answer = Answer { key, changes: kinship.changes, is_kin: self.search_ancestors(ancestor) };
        }
        answer.is_kin
    }

    #[inline(never)]
    fn search_ancestors(self, ancestor: Module) -> bool {
        self.inherits(ancestor)
    }
}
