//! The nodes that have been computed already, by their operation and operands.

use crate::ir::{BlockId, Dominators, Op, Repr, Val};
use foldhash::HashMap;
use smallvec::SmallVec;

const USUAL_COUNT: usize = 200;

type Key = (Op, Repr, SmallVec<[Val; 4]>);

pub struct ValueNumbers {
    is_on: bool,
    latest: HashMap<Key, (Val, BlockId)>,
}

impl ValueNumbers {
    /// Constants are numbered even if it is off, as the builder tells them apart by their nodes.
    pub fn new(is_on: bool) -> ValueNumbers {
        ValueNumbers { is_on, latest: HashMap::with_capacity_and_hasher(USUAL_COUNT, Default::default()) }
    }

    /// Notes that `value`, which is defined in `block`, is the result of this operation.
    pub fn insert(&mut self, (op, repr, args): (Op, Repr, &[Val]), value: Val, block: BlockId) {
        if self.is_on || matches!(op, Op::Const(_)) {
            self.latest.insert((op, repr, args.into()), (value, block));
        }
    }

    /// The result of this operation, if it is available in `block`.
    pub fn find(&self, (op, repr, args): (Op, Repr, &[Val]), block: BlockId, dominators: &Dominators) -> Option<Val> {
        let &(value, defined_in) = self.latest.get(&(op, repr, args.into()))?;
        dominators.dominates(defined_in, block).then_some(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNTAG: (Op, Repr, &[Val]) = (Op::Untag, Repr::Word, &[Val(1)]);

    #[test]
    fn a_value_is_found_only_where_its_block_dominates() {
        let (mut numbers, blocks) = (ValueNumbers::new(true), super::super::branching_blocks());
        numbers.insert(UNTAG, Val(7), BlockId(1));
        let found = [0, 1, 2, 3].map(|block| numbers.find(UNTAG, BlockId(block), &blocks));
        assert_eq!(found, [None, Some(Val(7)), None, Some(Val(7))]);
        assert_eq!(numbers.find((Op::Untag, Repr::Word, &[Val(2)]), BlockId(1), &blocks), None);
    }

    #[test]
    fn switched_off_it_keeps_only_constants() {
        let (mut numbers, blocks) = (ValueNumbers::new(false), super::super::branching_blocks());
        let constant = (Op::Const(1), Repr::Word, &[][..]);
        numbers.insert(UNTAG, Val(7), BlockId(0));
        numbers.insert(constant, Val(8), BlockId(0));
        assert_eq!([UNTAG, constant].map(|key| numbers.find(key, BlockId(0), &blocks)), [None, Some(Val(8))]);
    }
}
