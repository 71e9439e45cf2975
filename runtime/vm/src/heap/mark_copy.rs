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

    pub fn keep_marked(&mut self, space: &Space) {
        for (block, &slot) in self.slots.iter().enumerate() {
            let words = self.marks.get_mut(slot as usize).into_iter().flatten();
            words.zip(space.marks_of(block)).for_each(|(word, marked)| *word &= marked);
        }
    }

    /// The size of the cells, whose blocks must still be in use.
    pub fn bytes(&self, space: &Space) -> usize {
        let cells = |marks: &BlockMarks| marks.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        let bytes_in = |block| Some(cells(self.of_block(block)?) * space.cell_around(space.start_of(block))?.1);
        (0..self.slots.len()).filter_map(bytes_in).sum()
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
