//! A copy of the mark bits. It leaves out free blocks, so a heap that was once huge is as cheap to collect as any.

use super::space::{BlockMarks, Space, Usage, WORDS_PER_BLOCK};

#[derive(Default)]
pub(super) struct MarkCopy {
    /// For each block, its index in `marks`, or one past any.
    slots: Vec<u32>,
    marks: Vec<BlockMarks>,
}

fn has_cells(space: &Space, block: usize) -> bool {
    matches!(space.blocks[block].usage, Usage::Cells { .. } | Usage::SpanStart { .. })
}

impl MarkCopy {
    pub fn of(space: &Space) -> MarkCopy {
        let blocks = (0..space.blocks.len()).filter(|&block| has_cells(space, block));
        let mut copy =
            MarkCopy { slots: vec![u32::MAX; space.blocks.len()], marks: Vec::with_capacity(blocks.clone().count()) };
        for block in blocks {
            copy.slots[block] = copy.marks.len() as u32;
            copy.marks.push(*space.marks_of(block));
        }
        copy
    }

    #[inline]
    fn of_block(&self, block: usize) -> Option<&BlockMarks> {
        self.marks.get(*self.slots.get(block)? as usize)
    }

    #[inline]
    pub fn has(&self, space: &Space, cell: usize) -> bool {
        let (word, bit) = space.mark_position(cell);
        self.of_block(word / WORDS_PER_BLOCK).is_some_and(|marks| marks[word % WORDS_PER_BLOCK] & bit != 0)
    }

    /// Makes these the only marks. Their blocks must still be in use.
    pub fn restore(&self, space: &mut Space) {
        for block in 0..space.blocks.len() {
            if has_cells(space, block) {
                space.set_marks(block, self.of_block(block).unwrap_or(&[0; WORDS_PER_BLOCK]));
            }
        }
    }
}
