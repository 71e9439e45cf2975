//! What branches and guards have shown of values: their kinds, their class, and the bounds of integers.

use crate::ir::{BlockId, Dominators, Type, Val};
use std::cell::Cell;

pub struct Ranges {
    is_on: bool,
    /// By value: its latest fact.
    latest: Vec<Option<u32>>,
    facts: Vec<Fact>,
}

/// A type that is true in the blocks that `block` dominates, and narrower than those of earlier facts there.
struct Fact {
    block: BlockId,
    ty: Type,
    earlier: Option<u32>,
    /// The last search that began here, and what it found. Many exits in one block ask after the same value.
    searched: Cell<(BlockId, Option<u32>)>,
}

impl Ranges {
    /// If it is off, it learns kinds and classes but no bounds.
    pub fn new(is_on: bool) -> Ranges {
        Ranges { is_on, latest: Vec::new(), facts: Vec::new() }
    }

    /// The type that `value` has been shown to have in `block`.
    pub fn find(&self, value: Val, block: BlockId, dominators: &Dominators) -> Option<Type> {
        let (latest, fact) = ((*self.latest.get(value.index())?)?, |index: u32| &self.facts[index as usize]);
        let searched = &fact(latest).searched;
        if searched.get().0 != block {
            let mut indexes = std::iter::successors(Some(latest), |&later| fact(later).earlier);
            searched.set((block, indexes.find(|&index| dominators.dominates(fact(index).block, block))));
        }
        searched.get().1.map(|index| fact(index).ty)
    }

    /// Notes that `value`, known to be of type `before` in `block`, is also of type `fact` from there on.
    /// Gives the new type, if that is narrower.
    pub fn narrow(&mut self, value: Val, block: BlockId, before: Type, fact: Type) -> Option<Type> {
        let both = before.intersect(fact);
        let after = if self.is_on { both } else { Type { min: before.min, max: before.max, ..both } };
        (after != before).then(|| {
            self.latest.resize(self.latest.len().max(value.index() + 1), None);
            let index = self.facts.len() as u32;
            let earlier = self.latest[value.index()].replace(index);
            self.facts.push(Fact { block, ty: after, earlier, searched: Cell::new((block, Some(index))) });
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
