//! A collection. Marks are sticky: a minor collection keeps them, so it only finds the young survivors.

use super::space::{BLOCK, SIZES, Usage};
use super::{Header, Heap, Kind, Marker, NativeCell, remember};
use crate::{Array, ClassId, Trace, Value, context, vm};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub(super) const SMALLEST_NURSERY: usize = 1 << 20;
pub(super) const SMALLEST_MAJOR_THRESHOLD: usize = 2 << 20;
pub(super) const SMALLEST_OUTSIDE_GROWTH: usize = 4 << 20;
/// A block with less free space than this fraction is not worth allocating from.
const REUSE_FRACTION: usize = 4;
/// Free cells that lie in runs of a few are slow to hand out, and are handed out again after every collection. So such
/// blocks are left idle until the next major one, up to a quarter of the live heap and to this much.
const MOST_IDLE: usize = 8 << 20;
const SHORT_RUN: usize = 256;
const CELLS_IN_GOOD_RUN: usize = 6;
/// Where major collections follow each other this closely, the old generation gets further room, up to the next.
const FEW_MINORS: usize = 16;
const MOST_EXTRA_ROOM: usize = 6 << 20;
const MAJOR_EVERY_UNDER_STRESS: usize = 16;

/// For the profiler's signal handler.
pub static IS_COLLECTING: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, Default)]
pub struct Stats {
    pub minor_count: usize,
    pub major_count: usize,
    pub live_bytes: usize,
    pub allocated_bytes: usize,
    pub time: Duration,
    /// Whether the latest collection was asked for, was a major one, and was due to memory outside the heap.
    pub was_forced: bool,
    pub was_major: bool,
    pub was_for_outside: bool,
}

/// Collects now. It is a major collection if `full`, or if the old generation has grown enough.
#[inline(never)]
pub fn collect(full: bool) {
    // The collector's own frames are scanned too.
    super::scrub::clear_stack_below();
    let threshold = vm().heap.major_threshold;
    mark_and_reclaim(full);
    vm().heap.after_hooks.iter().for_each(|hook| hook());
    // A stale word that holds a chain of dead objects shows as growth.
    if vm().heap.major_threshold > threshold + threshold / 16 {
        super::scrub::ask_loops_to_clear_stacks();
    }
}

#[inline(never)]
fn mark_and_reclaim(full: bool) {
    IS_COLLECTING.store(true, Relaxed);
    let started = Instant::now();
    let heap = &mut vm().heap;
    let stressed =
        heap.stress > 0 && (heap.stats.minor_count + heap.stats.major_count).is_multiple_of(MAJOR_EVERY_UNDER_STRESS);
    let has_grown = heap.stats.live_bytes > heap.major_threshold || heap.outside_bytes > heap.outside_threshold;
    let major = full || stressed || has_grown;
    if major {
        super::scrub::clear_dead_temporaries();
    }
    heap.close_runs();
    heap.collected = heap.handed_out;
    (heap.stats.was_forced, heap.stats.was_major) = (full || heap.allocated < heap.nursery, major);
    heap.stats.was_for_outside = heap.outside_bytes > heap.outside_threshold;
    let previous_marks = major.then(|| heap.space.take_marks());
    let mut marker = Marker::new(&vm().heap.space, previous_marks);

    for object in std::mem::take(&mut heap.remembered) {
        if !major {
            marker.visit(object);
        }
    }
    marker.mark_all(&heap.roots);
    vm().trace(&mut marker);
    context::trace_running(&mut marker);
    heap.root_hooks.iter().for_each(|hook| hook(&mut marker));
    marker.drain();
    while heap.late_hooks.iter().any(|hook| hook(&mut marker)) {
        marker.drain();
    }
    if heap.verifies && !major {
        super::verify::check_barriers(&mut marker);
    }

    vm().side_ivars.retain_live(&marker, major);
    heap.weak_hooks.iter().for_each(|hook| hook(&marker));
    marker.release_symbols();
    heap.drop_dead_natives(major);
    if major {
        heap.outside_bytes = marker.outside_bytes;
    }
    heap.reclaim_blocks(major);
    // Rust code may hold a `&mut` into these, whose write barrier has already run.
    for object in std::mem::take(&mut marker.borrowed_natives) {
        if object.header().is_some_and(|header| header.has(Header::OLD)) {
            remember(object);
        }
    }
    heap.plan_next(major, marker.work);
    heap.stats.time += started.elapsed();
    IS_COLLECTING.store(false, Relaxed);
}

impl Heap {
    fn drop_dead_natives(&mut self, major: bool) {
        let mut candidates = std::mem::take(&mut self.young_natives);
        if major {
            candidates.append(&mut self.old_natives);
        }
        for cell in candidates.drain(..) {
            if self.space.is_marked(cell.as_ptr() as usize) {
                self.old_natives.push(cell);
                // SAFETY: the cell is marked.
                self.outside_bytes +=
                    if major { 0 } else { unsafe { NativeCell::outside_bytes_erased(cell.as_ptr()) } };
            } else {
                // SAFETY: the cell is dead, is not yet reused, and leaves the lists here.
                unsafe { NativeCell::drop_erased(cell.as_ptr()) };
            }
        }
        self.young_natives = candidates;
    }

    fn reclaim_blocks(&mut self, major: bool) {
        self.current.fill(None);
        let most_idle = (self.stats.live_bytes / 4 + SMALLEST_NURSERY).min(MOST_IDLE);
        let mut blocks = std::mem::take(&mut self.touched);
        if major {
            self.available.iter_mut().for_each(Vec::clear);
            blocks = (0..self.space.blocks.len()).collect();
            self.idle_bytes = 0;
        }
        for &index in blocks.iter().rev() {
            let block = self.space.blocks[index];
            let (live, span) = match block.usage {
                Usage::Free | Usage::SpanRest { .. } => continue,
                Usage::Cells { class } => {
                    let live = self.space.marked_cells(index) * SIZES[class as usize];
                    let (size, free) = (SIZES[class as usize], BLOCK - live);
                    if live > 0 && free >= size.max(BLOCK / REUSE_FRACTION) {
                        let may_idle = self.idle_bytes + free <= most_idle && size < SHORT_RUN && live > free / 8;
                        if may_idle && free < self.space.free_runs(index, size) * size * CELLS_IN_GOOD_RUN {
                            self.idle_bytes += free;
                        } else {
                            self.available[class as usize].push(index);
                        }
                    }
                    (live, 1)
                }
                Usage::SpanStart { blocks } => (self.space.marked_cells(index) * BLOCK, blocks as usize),
            };
            self.stats.live_bytes = self.stats.live_bytes + live * span - block.live_bytes as usize * span;
            self.space.blocks[index].live_bytes = live as u32;
            self.space.blocks[index].allocated = 0;
            if live == 0 {
                self.space.release(index, span);
            }
        }
        // The emptiest blocks have the longest runs, so they are taken first.
        for blocks in &mut self.available {
            blocks.sort_by_key(|&block| std::cmp::Reverse(self.space.blocks[block].live_bytes));
        }
    }

    fn plan_next(&mut self, major: bool, work: usize) {
        let live = self.stats.live_bytes;
        self.stats.allocated_bytes += std::mem::take(&mut self.allocated);
        if major {
            self.stats.major_count += 1;
            self.space.close_spare(live);
            let minors = self.stats.minor_count - std::mem::replace(&mut self.minors_at_major, self.stats.minor_count);
            // A heap that is growing needs its major collections, however many.
            let is_churning = minors < FEW_MINORS && live < self.major_threshold * 7 / 8 && !self.stats.was_forced;
            self.extra_room = match is_churning {
                true => (self.extra_room + SMALLEST_NURSERY).min(MOST_EXTRA_ROOM),
                false => self.extra_room - self.extra_room / 8,
            };
            self.major_threshold = SMALLEST_MAJOR_THRESHOLD.max(live + (live * 5 / 8).max(live / 4 + self.extra_room));
            let outside = self.outside_bytes;
            self.outside_threshold = outside + SMALLEST_OUTSIDE_GROWTH.max((live + outside) * 5 / 8);
        } else {
            self.stats.minor_count += 1;
            // A costly minor collection earns a longer pause before the next, within what the live size justifies.
            let wanted = (work * 64).min(live / 4 + 2 * SMALLEST_NURSERY).max(work * 2);
            // All of it may survive, so it must not reach far past the next major collection.
            let room = self.major_threshold.saturating_sub(live).max(live / 4);
            self.nursery = SMALLEST_NURSERY.max(((self.nursery + wanted) / 2).min(room));
        }
    }
}

/// The cells that `is_wanted` picks from those that survive a full collection. The list does not keep them alive.
pub fn find_live(is_wanted: impl Fn(Value) -> bool) -> Vec<Value> {
    collect(true);
    marked_cells().filter(|&value| is_wanted(value)).collect()
}

pub(super) fn marked_cells() -> impl Iterator<Item = Value> {
    let space = &vm().heap.space;
    (0..space.blocks.len()).flat_map(move |block| {
        let next = move |offset: &usize| space.next_marked(block, offset + size_of::<Header>());
        // SAFETY: a marked cell is live.
        std::iter::successors(space.next_marked(block, 0), next)
            .map(move |offset| unsafe { Value::from_bits((space.start_of(block) + offset) as u64) })
    })
}

/// Every live object that a program may see, after a full collection. While the collector is disabled there
/// is none, and memory profilers count on seeing the garbage too.
pub fn each_object() -> Array {
    let is_visible = |cell: Value| cell.class_id() != ClassId::INTERNAL && !cell.is_kind(Kind::Env);
    let found = if vm().heap.disabled { vm().heap.find_uncollected(is_visible) } else { find_live(is_visible) };
    let was_disabled = std::mem::replace(&mut vm().heap.disabled, true);
    let objects = Array::from_slice(&found);
    vm().heap.disabled = was_disabled;
    objects
}
