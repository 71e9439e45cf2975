//! The address space of the heap: blocks, size classes and mark bits.
//!
//! A marked cell is live and an unmarked one is free, so nothing is swept: the allocator bumps through the
//! runs of unmarked cells. A block holds cells of one size; a large cell takes a span of blocks.

use super::backing::{Backing, SMALL_HEAP};
use super::memory::{self, HUGE_PAGE, Reservation};

pub(super) const BLOCK: usize = 32 << 10;
const GRANULE: usize = 8;
pub(super) const WORDS_PER_BLOCK: usize = BLOCK / GRANULE / 64;
pub(super) type BlockMarks = [u64; WORDS_PER_BLOCK];
const LARGEST_RESERVATION: usize = 64 << 30;
const SPARE_FRACTION: usize = 16;
/// Pages are committed this far ahead, so that there are some for raising NoMemoryError when the system has no more.
const COMMITTED_AHEAD: usize = 2 * HUGE_PAGE;

pub const SIZES: [usize; 35] = [
    16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 112, 128, 160, 192, 224, 256, 320, 384, 448, 512, 640, 768, 896, 1024,
    1280, 1632, 2048, 2728, 3272, 4096, 5456, 8192, 10920, 16384,
];
pub(super) const LARGEST_SMALL: usize = SIZES[SIZES.len() - 1];

static CLASS_BY_WORDS: [u8; LARGEST_SMALL / GRANULE + 1] = {
    let mut table = [0; LARGEST_SMALL / GRANULE + 1];
    let (mut words, mut class) = (0, 0);
    while words < table.len() {
        if SIZES[class] < words * GRANULE {
            class += 1;
        }
        table[words] = class as u8;
        words += 1;
    }
    table
};

#[inline(always)]
pub fn size_class(bytes: usize) -> usize {
    CLASS_BY_WORDS[bytes.div_ceil(GRANULE)] as usize
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    Free,
    Cells { class: u8 },
    SpanStart { blocks: u32 },
    SpanRest { start: u32 },
}

#[derive(Clone, Copy)]
pub(super) struct Block {
    pub usage: Usage,
    /// Every cell below this offset was live at the last collection or has been handed out since.
    pub allocated: u32,
    pub live_bytes: u32,
    /// 2^32 / cell size, rounded up.
    reciprocal: u32,
}

pub(super) struct Space {
    pub base: usize,
    cells: Reservation,
    bitmap: Reservation,
    backing: Backing,
    /// The size of the address space, and how much of it the limits on memory allow.
    reserved: usize,
    limit: usize,
    /// Whether the last part of `limit`, which is kept for raising NoMemoryError, may be used.
    is_spare_open: bool,
    pub marks: *mut u64,
    pub blocks: Vec<Block>,
    /// No block below this one is free.
    first_free: usize,
}

impl Space {
    pub fn new() -> Space {
        let available = memory::physical().min(memory::address_space_left() / 2);
        let mut reserved = LARGEST_RESERVATION.min(available) & !(HUGE_PAGE - 1);
        let cells = loop {
            match Reservation::new(HUGE_PAGE + reserved) {
                Some(cells) => break cells,
                None if reserved > 2 * SMALL_HEAP => reserved = (reserved / 2) & !(HUGE_PAGE - 1),
                None => super::out_of_address_space(),
            }
        };
        let bitmap = Reservation::new(reserved / GRANULE / 8).unwrap_or_else(|| super::out_of_address_space());
        let (base, marks) = ((cells.start() as usize).next_multiple_of(HUGE_PAGE), bitmap.start().cast());
        let (limit, blocks, backing) = (reserved, Vec::new(), Backing::new(base));
        Space { base, cells, bitmap, backing, reserved, limit, is_spare_open: false, marks, blocks, first_free: 0 }
    }

    /// How far the heap may reach, given that it is about to reach `end`. A small one does not ask for the limits.
    fn usable(&mut self, end: usize) -> usize {
        if end > SMALL_HEAP && self.commitment(end) > self.cells.committed() {
            self.limit = self.reserved.min(memory::heap_limit(self.cells.committed()));
        }
        if self.is_spare_open { self.limit } else { self.limit - self.limit / SPARE_FRACTION }
    }

    /// How much of `cells` to commit for a heap that reaches `end`.
    fn commitment(&self, end: usize) -> usize {
        // Whole huge pages are committed, or the system would have to use small ones.
        let end = (end + if self.is_spare_open { 0 } else { COMMITTED_AHEAD }).next_multiple_of(HUGE_PAGE);
        self.base - self.cells.start() as usize + end
    }

    fn commit(&mut self, end: usize) -> bool {
        let bytes = self.commitment(end);
        self.cells.commit(bytes) && self.bitmap.commit(bytes / GRANULE / 8)
    }

    /// Shrinks the reservation to `bytes`, or to what is in use.
    pub fn shrink(&mut self, bytes: usize) {
        self.reserved = self.reserved.min(bytes.max(self.cells.committed()).max(SMALL_HEAP)) & !(HUGE_PAGE - 1);
        self.limit = self.limit.min(self.reserved);
        self.cells.truncate(HUGE_PAGE + self.reserved);
        self.bitmap.truncate(self.reserved / GRANULE / 8);
    }

    /// Lets the spare part be used. False if it already could be.
    pub fn open_spare(&mut self) -> bool {
        !std::mem::replace(&mut self.is_spare_open, true)
    }

    /// Sets the spare part aside again, if what is live leaves ample room without it.
    pub fn close_spare(&mut self, live_bytes: usize) {
        self.is_spare_open &= live_bytes >= self.limit.min(self.cells.committed()) / 2;
    }

    /// Whether `bytes` are free in one piece.
    pub fn has_room(&mut self, bytes: usize) -> bool {
        let touched = self.blocks.len() * BLOCK;
        // Asking for the limits takes a system call. For a little, those of the heap's last growth will do.
        let end = if bytes < COMMITTED_AHEAD / 2 { touched } else { touched.saturating_add(bytes) };
        let untouched = self.usable(end.min(self.reserved)).saturating_sub(touched);
        let mut gaps = self.blocks.split(|block| block.usage != Usage::Free);
        bytes <= untouched
            || gaps.next_back().is_some_and(|last| bytes <= last.len() * BLOCK + untouched)
            || gaps.any(|gap| bytes <= gap.len() * BLOCK)
    }

    pub fn vacant_bytes(&self) -> usize {
        self.blocks[self.first_free..].iter().filter(|block| block.usage == Usage::Free).count() * BLOCK
    }

    /// The size of the mark bitmap.
    pub fn mark_bytes(&self) -> usize {
        self.reserved / GRANULE / 8
    }

    pub fn start_of(&self, block: usize) -> usize {
        self.base + block * BLOCK
    }

    pub fn block_of(&self, address: usize) -> usize {
        address.wrapping_sub(self.base) / BLOCK
    }

    /// The lowest run of `count` free blocks, which keeps the heap dense.
    pub fn take(&mut self, count: usize, usage: Usage) -> Option<usize> {
        let is_free = |block: &Block| block.usage == Usage::Free;
        self.first_free += self.blocks[self.first_free..].iter().take_while(|block| !is_free(block)).count();
        let (mut start, mut end) = (self.first_free, self.first_free);
        while end < self.blocks.len() && end - start < count {
            end += 1;
            if !is_free(&self.blocks[end - 1]) {
                start = end;
            }
        }
        let end = (start + count) * BLOCK;
        if end > self.usable(end) || !self.commit(end) {
            return None;
        }
        self.backing.extend(end);
        let rest = Block { usage: Usage::SpanRest { start: start as u32 }, allocated: 0, live_bytes: 0, reciprocal: 0 };
        self.blocks.resize(self.blocks.len().max(start + count), rest);
        self.blocks[start..start + count].fill(rest);
        self.blocks[start].usage = usage;
        if let Usage::Cells { class } = usage {
            self.blocks[start].reciprocal = (1u64 << 32).div_ceil(SIZES[class as usize] as u64) as u32;
        }
        Some(start)
    }

    pub fn release(&mut self, start: usize, count: usize) {
        self.blocks[start..start + count].iter_mut().for_each(|block| block.usage = Usage::Free);
        self.first_free = self.first_free.min(start);
        if count * BLOCK >= 2 * HUGE_PAGE {
            // SAFETY: nothing lives in the blocks.
            unsafe { memory::discard(self.start_of(start), count * BLOCK) };
        }
    }

    /// The start and size of the cell around `address`, whether or not it is allocated.
    #[inline]
    pub fn cell_around(&self, address: usize) -> Option<(usize, usize)> {
        let index = self.block_of(address);
        let block = self.blocks.get(index)?;
        match block.usage {
            Usage::Free => None,
            Usage::Cells { class } => {
                let size = SIZES[class as usize];
                let offset = (((address % BLOCK) * block.reciprocal as usize) >> 32) * size;
                (offset + size <= BLOCK).then(|| (self.start_of(index) + offset, size))
            }
            Usage::SpanStart { blocks } => Some((self.start_of(index), blocks as usize * BLOCK)),
            Usage::SpanRest { start } => match self.blocks[start as usize].usage {
                Usage::SpanStart { blocks } => Some((self.start_of(start as usize), blocks as usize * BLOCK)),
                _ => None,
            },
        }
    }

    /// How many of the block's cells make up `bytes`.
    #[inline(always)]
    pub fn cells_in(&self, block: usize, bytes: usize) -> usize {
        (bytes * self.blocks[block].reciprocal as usize) >> 32
    }

    /// The word and bit of a cell's mark.
    #[inline(always)]
    pub fn mark_position(&self, cell: usize) -> (usize, u64) {
        let granule = (cell - self.base) / GRANULE;
        (granule / 64, 1 << (granule % 64))
    }

    #[inline(always)]
    pub fn is_marked(&self, cell: usize) -> bool {
        let (word, bit) = self.mark_position(cell);
        // SAFETY: the bitmap covers the reservation.
        unsafe { *self.marks.add(word) & bit != 0 }
    }

    /// Whether the cell was unmarked.
    #[inline(always)]
    pub fn mark(&self, cell: usize) -> bool {
        let (word, bit) = self.mark_position(cell);
        // SAFETY: the bitmap covers the reservation.
        unsafe {
            let before = *self.marks.add(word);
            *self.marks.add(word) = before | bit;
            before & bit == 0
        }
    }

    #[inline(always)]
    pub fn marks_of(&self, block: usize) -> &BlockMarks {
        // SAFETY: the bitmap covers the reservation.
        unsafe { &*self.marks.add(block * WORDS_PER_BLOCK).cast() }
    }

    pub fn set_marks(&mut self, block: usize, marks: &BlockMarks) {
        // SAFETY: the bitmap covers the reservation.
        unsafe { *self.marks.add(block * WORDS_PER_BLOCK).cast() = *marks }
    }

    pub fn marked_cells(&self, block: usize) -> usize {
        let marks = self.marks_of(block);
        // Most blocks of a minor collection are empty, and not every x86-64 can count bits in one instruction.
        let is_empty = marks.iter().fold(0, |any, word| any | word) == 0;
        if is_empty { 0 } else { marks.iter().map(|word| word.count_ones() as usize).sum() }
    }

    /// About how many runs the free cells of `block` lie in. `size` must be less than a word of marks covers.
    pub fn free_runs(&self, block: usize, size: usize) -> usize {
        let (marks, stride) = (self.marks_of(block), size / GRANULE);
        let before_gaps = |pair: &[u64]| pair[0] & !(pair[0] >> stride | pair[1] << (64 - stride));
        marks.windows(2).map(|pair| before_gaps(pair).count_ones() as usize).sum()
    }

    /// The offset of the first marked cell of `block` at or after `offset`.
    #[inline(always)]
    pub fn next_marked(&self, block: usize, offset: usize) -> Option<usize> {
        let (marks, granule) = (self.marks_of(block), offset / GRANULE);
        let mut index = granule / 64;
        let mut word = marks.get(index)? & (!0 << (granule % 64));
        while word == 0 {
            index += 1;
            word = *marks.get(index)?;
        }
        Some((index * 64 + word.trailing_zeros() as usize) * GRANULE)
    }

    /// The first run of free cells of `block` at or after `offset`, as offsets.
    #[inline(always)]
    pub fn next_free_run(&self, block: usize, mut offset: usize, size: usize) -> Option<(usize, usize)> {
        let (marks, stride) = (self.marks_of(block), size / GRANULE);
        while offset + size <= BLOCK {
            let (index, shift) = (offset / GRANULE / 64, offset / GRANULE % 64);
            let pair = u128::from(marks[index]) | u128::from(marks.get(index + 1).copied().unwrap_or(0)) << 64;
            let ahead = (pair >> shift) as u64;
            if ahead & 1 == 0 {
                break;
            }
            // All the marked cells in sight are passed at once, as a loop over them would be mispredicted.
            let last_in_row = ahead & !ahead.unbounded_shr(stride as u32);
            offset += last_in_row.trailing_zeros() as usize * GRANULE + size;
        }
        (offset + size <= BLOCK)
            .then(|| (offset, self.next_marked(block, offset).unwrap_or_else(|| self.cells_in(block, BLOCK) * size)))
    }
}
