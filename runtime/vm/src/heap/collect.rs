//! A collection. Marks are sticky: a minor collection keeps them, so it only finds the young survivors.
//!
//! A partial one goes back to the marks of the tenured cells (`tenure.rs`), so it frees what has outlived a few minor
//! collections, such as the objects of one request, without tracing the program's classes and code.

use super::mark_copy::MarkCopy;
use super::schedule::{Findings, Schedule, USUAL_NURSERY};
use super::space::{BLOCK, SIZES, Usage};
use super::tenure::Generation;
use super::{Header, Heap, Kind, Marker, NativeCell, remember};
use crate::{Array, ClassId, Trace, Value, context, vm};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A block with less free space than the first fraction is full, and with less than the second, choppy.
const FULL_FRACTION: usize = 32;
const CHOPPY_FRACTION: usize = 4;
/// Free cells that lie in runs of a few are slow to hand out, and are handed out again after every collection. So such
/// blocks are left idle until the next deeper one, up to a sixteenth of the live heap and to this much.
const MOST_IDLE: usize = 8 << 20;
const SHORT_RUN: usize = 256;
const CELLS_IN_GOOD_RUN: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Depth {
    Minor,
    Partial,
    Full,
}

/// For the profiler's signal handler.
pub static IS_COLLECTING: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, Default)]
pub struct Stats {
    /// Partial collections count as minor, and full ones as major.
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

/// Collects now: everything if `full`, and otherwise as deeply as is due.
#[inline(never)]
pub fn collect(full: bool) {
    // The collector's own frames are scanned too.
    super::scrub::clear_stack_below();
    let live_bytes = vm().heap.schedule.live_bytes();
    mark_and_reclaim(full);
    vm().heap.after_hooks.iter().for_each(|hook| hook());
    // A stale word that holds a chain of dead objects shows as growth.
    if vm().heap.schedule.live_bytes() > live_bytes + live_bytes / 16 {
        // Compiled code that is allocating is not in the chain of frames, as it will be at its next poll.
        vm().heap.has_grown = true;
        crate::interrupt::request();
    }
}

#[inline(never)]
fn mark_and_reclaim(full: bool) {
    IS_COLLECTING.store(true, Relaxed);
    let started = Instant::now();
    let heap = &mut vm().heap;
    let depth = if full { Depth::Full } else { heap.depth_due() };
    if depth != Depth::Minor {
        super::scrub::clear_dead_temporaries();
    }
    heap.close_runs();
    heap.collected = heap.handed_out;
    heap.stats.was_forced = full || heap.allocated < heap.schedule.nursery;
    heap.stats.was_major = depth == Depth::Full;
    heap.stats.was_for_outside = heap.schedule.is_full_outside(heap.outside_bytes);
    let mut marker = heap.start_marking(depth);

    marker.mark_all(&heap.roots);
    vm().trace(&mut marker);
    context::trace_running(&mut marker);
    heap.root_hooks.iter().for_each(|hook| hook(&mut marker));
    marker.drain();
    while heap.late_hooks.iter().any(|hook| hook(&mut marker)) {
        marker.drain();
    }
    if heap.verifies && depth != Depth::Full {
        super::verify::check_barriers(&mut marker);
    }

    vm().side_ivars.retain_live(&marker, marker.frees_old());
    heap.weak_hooks.iter().for_each(|hook| hook(&marker));
    marker.release_symbols();
    let survivors = (depth == Depth::Full && !full).then(|| heap.twice_marked()).flatten();
    let marked_before = heap.stats.live_bytes;
    let freeing = Instant::now();
    heap.drop_dead_natives(depth);
    // Freeing takes as long for each dead object whenever it is done, so more room would save none of it.
    let freeing = freeing.elapsed();
    heap.reclaim_blocks(depth != Depth::Minor);
    if depth == Depth::Full {
        heap.outside_bytes = marker.outside_bytes;
    }
    heap.plan_next(depth, &mut marker, marked_before, started + freeing);
    if depth == Depth::Full {
        heap.tenure(survivors.filter(|_| !heap.schedule.is_growing));
    }
    if depth != Depth::Minor {
        heap.nominate();
    }
    // Their frames may be discarded, and never run the barrier.
    heap.note_changes(&marker.running_environments);
    // Rust code may hold a `&mut` into these, whose write barrier has already run.
    for object in std::mem::take(&mut marker.borrowed_natives) {
        if object.header().is_some_and(|header| header.has(Header::OLD)) {
            remember(object);
        }
    }
    heap.huge_pages.step(started);
    heap.last_collected = Instant::now();
    heap.stats.time += heap.last_collected - started;
    IS_COLLECTING.store(false, Relaxed);
}

impl Heap {
    fn depth_due(&self) -> Depth {
        let due = self.schedule.depth_due(self.outside_bytes);
        let stressed = Schedule::depth_under_stress(self.stats.minor_count + self.stats.major_count);
        if self.stress > 0 { due.max(stressed) } else { due }
    }

    /// Takes away the marks that a collection of this depth finds afresh, and visits the changed objects that keep theirs.
    fn start_marking(&mut self, depth: Depth) -> Marker {
        let remembered = std::mem::take(&mut self.remembered);
        if depth == Depth::Full {
            self.tenured = Generation::default();
        }
        self.note_changes(&remembered);
        let previous_marks = (depth != Depth::Minor).then(|| MarkCopy::of(&self.space));
        if depth != Depth::Minor {
            self.tenured.marks.restore(&mut self.space);
        }
        let mut marker = Marker::new(&vm().heap.space, depth, previous_marks);
        match depth {
            Depth::Minor => remembered.into_iter().for_each(|object| marker.visit(object)),
            _ => self.tenured.changed.iter().for_each(|&object| marker.visit(object)),
        }
        marker
    }

    fn drop_dead_natives(&mut self, depth: Depth) {
        let mut candidates = std::mem::take(&mut self.young_natives);
        if depth != Depth::Minor {
            // The oldest stay first, as a `Generation` needs.
            candidates.splice(..0, self.old_natives.drain(self.tenured.natives..));
            self.outside_bytes = self.tenured.outside_bytes;
        }
        for cell in candidates.drain(..) {
            if !self.space.is_marked(cell.as_ptr() as usize) {
                // SAFETY: the cell is dead, is not yet reused, and leaves the lists here.
                unsafe { NativeCell::drop_erased(cell.as_ptr()) };
                continue;
            }
            self.old_natives.push(cell);
            if depth != Depth::Full {
                // SAFETY: the cell is marked.
                self.outside_bytes += unsafe { NativeCell::outside_bytes_erased(cell.as_ptr()) };
            }
        }
        self.young_natives = candidates;
    }

    fn reclaim_blocks(&mut self, everywhere: bool) {
        self.current.fill(None);
        let most_idle = (self.stats.live_bytes / 16 + USUAL_NURSERY).min(MOST_IDLE);
        let mut blocks = std::mem::take(&mut self.touched);
        if everywhere {
            self.available.iter_mut().chain(&mut self.choppy).for_each(Vec::clear);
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
                    if live > 0 && free >= size.max(BLOCK / FULL_FRACTION) {
                        let may_idle = self.idle_bytes + free <= most_idle && size < SHORT_RUN && live > free / 8;
                        let is_choppy = || free < self.space.free_runs(index, size) * size * CELLS_IN_GOOD_RUN;
                        if (free < BLOCK / CHOPPY_FRACTION && size < SHORT_RUN) || (may_idle && is_choppy()) {
                            self.idle_bytes += free;
                            self.choppy[class as usize].push(index);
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

    fn plan_next(&mut self, depth: Depth, marker: &mut Marker, marked_before: usize, started: Instant) {
        let Stats { live_bytes, was_forced, .. } = self.stats;
        let (allocated_bytes, outside_bytes) = (std::mem::take(&mut self.allocated), self.outside_bytes);
        self.stats.allocated_bytes += allocated_bytes;
        if depth == Depth::Full {
            self.stats.major_count += 1;
            self.space.close_spare(live_bytes);
        } else {
            self.stats.minor_count += 1;
        }
        let kept_bytes = [marked_before, self.tenured.bytes, 0][depth as usize];
        let old_bytes = marker.previous_marks.take().map_or(marked_before, |mut marks| {
            marks.keep_marked(&self.space);
            marks.bytes(&self.space)
        });
        self.schedule.plan(Findings {
            depth,
            was_forced,
            allocated_bytes,
            live_bytes,
            outside_bytes,
            vacant_bytes: self.space.vacant_bytes(),
            work: marker.work,
            traced_bytes: live_bytes - kept_bytes,
            young_bytes: live_bytes - old_bytes,
            pause: started.elapsed().as_secs_f64(),
            interval: (started - self.last_collected).as_secs_f64(),
            clock: if depth == Depth::Minor { 0.0 } else { processor_time() },
        });
    }
}

/// In seconds. A server's idle time must not make collecting look cheap.
fn processor_time() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes only `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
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
