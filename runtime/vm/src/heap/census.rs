//! Figures about the heap and its cells, for `GC.stat` and `objspace`. All are worked out when they are asked for.

use super::collect::Depth;
use super::space::{BLOCK, SIZES, Usage};
use super::{Header, Heap, Kind, Marker, reserve};
use crate::{ClassId, Value, vm};

/// The cells of one size. Payloads and environments are cells too.
#[derive(Clone, Copy, Default)]
pub struct Population {
    /// Zero for the large cells, which take whole blocks.
    pub cell_size: usize,
    pub blocks: usize,
    pub capacity: usize,
    /// The survivors of the last collection.
    pub old: usize,
    /// Those made since.
    pub young: usize,
    pub total_allocated: usize,
}

/// For each size class, and last for the large cells: how many have been handed out, in runs.
pub(super) type Tally = [usize; SIZES.len() + 1];

impl Heap {
    fn allocated_cells_of(&self, class: usize) -> usize {
        let unused = vm().bumps.get(class).map_or(0, |bump| (bump.limit - bump.cursor) / SIZES[class]);
        self.handed_out[class] - unused
    }

    /// Every cell that has ever been allocated. It takes constant time.
    pub fn allocated_cells(&self) -> usize {
        (0..self.handed_out.len()).map(|class| self.allocated_cells_of(class)).sum()
    }

    /// Each size class, and last the large cells.
    pub fn populations(&self) -> [Population; SIZES.len() + 1] {
        let mut all = std::array::from_fn(|class| {
            let total_allocated = self.allocated_cells_of(class);
            let (cell_size, young) = (SIZES.get(class).copied().unwrap_or(0), total_allocated - self.collected[class]);
            Population { cell_size, young, total_allocated, ..Population::default() }
        });
        for block in &self.space.blocks {
            let (class, size, blocks) = match block.usage {
                Usage::Cells { class } => (class as usize, SIZES[class as usize], 1),
                Usage::SpanStart { blocks } => (SIZES.len(), BLOCK, blocks as usize),
                Usage::Free | Usage::SpanRest { .. } => continue,
            };
            let population: &mut Population = &mut all[class];
            population.blocks += blocks;
            population.capacity += BLOCK / size;
            population.old += block.live_bytes as usize / size;
        }
        all
    }

    /// The objects that `is_wanted` picks from the survivors of the last collection and those made since.
    pub(super) fn find_uncollected(&mut self, is_wanted: impl Fn(Value) -> bool) -> Vec<Value> {
        self.close_runs();
        let marker = Marker::new(&vm().heap.space, Depth::Minor, None);
        let cells = self.space.blocks.iter().enumerate().flat_map(|(index, block)| {
            let (size, count) = match block.usage {
                Usage::Cells { class } => (SIZES[class as usize], BLOCK / SIZES[class as usize]),
                Usage::SpanStart { .. } => (BLOCK, 1),
                Usage::Free | Usage::SpanRest { .. } => (BLOCK, 0),
            };
            let start = self.space.start_of(index);
            (0..count).map(move |cell| start + cell * size)
        });
        cells.filter_map(|cell| marker.object_at(cell)).filter(|&object| is_wanted(object)).collect()
    }

    /// The size of a block, and how many the heap has ever had in use at once.
    pub fn extent(&self) -> (usize, usize) {
        (BLOCK, self.space.blocks.len())
    }

    /// Has `observer` told the address of each cell, before it is initialised. It must not allocate objects.
    pub fn observe(&mut self, observer: Option<fn(usize)>) {
        self.observer = observer;
        self.close_runs();
    }
}

/// Finds what objects refer to, with the collector's own tracing, on mark bits of its own.
pub struct Surveyor {
    marks: *mut u64,
    bytes: usize,
}

impl Surveyor {
    pub fn new() -> Option<Surveyor> {
        let bytes = vm().heap.space.mark_bytes();
        Some(Surveyor { marks: reserve(bytes)?.cast(), bytes })
    }

    /// The bytes that `object` takes, with its payloads, and the objects that it refers to, directly or through
    /// cells that programs cannot see. The list does not keep them alive.
    pub fn survey(&mut self, object: Value) -> (usize, Vec<Value>) {
        let space = &mut vm().heap.space;
        let Some((cell, size)) = space.cell_around(object.bits() as usize).filter(|_| object.is_heap()) else {
            return (0, Vec::new());
        };
        let real_marks = std::mem::replace(&mut space.marks, self.marks);
        space.mark(cell);
        let mut marker = Marker::new(&vm().heap.space, Depth::Minor, None);
        marker.skips_stacks = true;
        visit_quietly(&mut marker, object);
        let (bytes, mut found) = (size + marker.buffers_marked + outside_bytes(object), Vec::new());
        while let Some(value) = marker.pending.pop() {
            match value.class_id() == ClassId::INTERNAL {
                true => visit_quietly(&mut marker, value),
                false => found.push(value),
            }
        }
        vm().heap.space.marks = real_marks;
        // SAFETY: the mapping is this surveyor's own, and reads as zeros afterwards.
        unsafe { libc::madvise(self.marks.cast(), self.bytes, libc::MADV_DONTNEED) };
        found.reverse();
        (bytes, found)
    }
}

impl Drop for Surveyor {
    fn drop(&mut self) {
        // SAFETY: the mapping is this surveyor's own.
        unsafe { libc::munmap(self.marks.cast(), self.bytes) };
    }
}

/// Visits without making the object old.
fn visit_quietly(marker: &mut Marker, object: Value) {
    let Some(header) = object.header() else { return };
    let was_old = header.has(Header::OLD);
    marker.visit(object);
    header.set(Header::OLD, was_old);
}

fn outside_bytes(object: Value) -> usize {
    let is_native = object.is_kind(Kind::Native) || object.is_kind(Kind::Module);
    // SAFETY: both kinds are native cells.
    if is_native { unsafe { super::NativeCell::outside_bytes_erased(object.bits() as *mut _) } } else { 0 }
}
