//! What branches and guards have shown of values: their kinds, their class, and the bounds of integers.

use crate::ir::{BlockId, Dominators, Type, Val};

pub struct Ranges {
    is_on: bool,
    /// By value: narrower types, each true in the blocks that one dominates. Later ones are the narrower.
    learnt: Vec<Vec<(BlockId, Type)>>,
}

impl Ranges {
    /// If it is off, it learns kinds and classes but no bounds.
    pub fn new(is_on: bool) -> Ranges {
        Ranges { is_on, learnt: Vec::new() }
    }

    /// The type that `value` has been shown to have in `block`.
    pub fn find(&self, value: Val, block: BlockId, dominators: &Dominators) -> Option<Type> {
        self.learnt.get(value.index())?.iter().rfind(|entry| dominators.dominates(entry.0, block)).map(|entry| entry.1)
    }

    /// Notes that `value`, known to be of type `before` in `block`, is also of type `fact` from there on.
    /// Gives the new type, if that is narrower.
    pub fn narrow(&mut self, value: Val, block: BlockId, before: Type, fact: Type) -> Option<Type> {
        let both = before.intersect(fact);
        let after = if self.is_on { both } else { Type { min: before.min, max: before.max, ..both } };
        (after != before).then(|| {
            self.learnt.resize_with(self.learnt.len().max(value.index() + 1), Vec::new);
            self.learnt[value.index()].push((block, after));
            after
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_hold_below_the_branch_that_showed_them() {
        let (mut ranges, blocks) = (Ranges::new(true), super::super::branching_blocks());
        let positive = ranges.narrow(Val(4), BlockId(1), Type::FIXNUM, Type::range(1, i64::MAX)).unwrap();
        ranges.narrow(Val(4), BlockId(3), positive, Type::range(-5, 9));
        let bounds = [1, 2, 3].map(|block| ranges.find(Val(4), BlockId(block), &blocks).map(|ty| (ty.min, ty.max)));
        assert_eq!(bounds, [Some((1, Type::FIXNUM.max)), None, Some((1, 9))]);
        assert!(ranges.narrow(Val(4), BlockId(1), positive, Type::range(0, i64::MAX)).is_none());
    }

    #[test]
    fn switched_off_it_learns_only_kinds() {
        let mut ranges = Ranges::new(false);
        assert!(ranges.narrow(Val(0), BlockId(0), Type::FIXNUM, Type::range(1, 9)).is_none());
        assert!(ranges.narrow(Val(0), BlockId(0), Type::VALUE, Type::FLOAT).is_some());
    }
}
