//! A dominator tree that grows a leaf at a time, with skew-binary jump pointers for logarithmic queries.

use super::BlockId;

#[derive(Clone, Copy)]
struct Entry {
    parent: BlockId,
    jump: BlockId,
    depth: u32,
}

#[derive(Default)]
pub struct Dominators(Vec<Entry>);

impl Dominators {
    /// Adds the next block. The first is the root.
    pub fn push(&mut self, parent: BlockId) {
        let Some(&above) = self.0.get(parent.index()) else {
            return self.0.push(Entry { parent, jump: parent, depth: 0 });
        };
        let next = self.at(above.jump);
        let is_even = above.depth - next.depth == next.depth - self.at(next.jump).depth;
        self.0.push(Entry { parent, jump: if is_even { next.jump } else { parent }, depth: above.depth + 1 });
    }

    fn at(&self, block: BlockId) -> Entry {
        self.0[block.index()]
    }

    fn ancestor_at(&self, mut block: BlockId, depth: u32) -> BlockId {
        while self.at(block).depth > depth {
            let entry = self.at(block);
            block = if self.at(entry.jump).depth >= depth { entry.jump } else { entry.parent };
        }
        block
    }

    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        above <= below && self.ancestor_at(below, self.at(above).depth) == above
    }

    pub fn common(&self, mut first: BlockId, second: BlockId) -> BlockId {
        while !self.dominates(first, second) {
            first = self.at(first).parent;
        }
        first
    }
}
