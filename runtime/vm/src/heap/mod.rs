//! The non-moving, generational heap.
//!
//! Native stacks are scanned conservatively, interior pointers included, so a `Value`, or a slice of a
//! string or array, stays valid for as long as a local variable holds it. Memory from `malloc` is not
//! scanned: collect values in an `Array` or `Values`, never in a `Vec` alone.

mod backing;
mod census;
mod collect;
mod gc;
mod header;
mod huge_pages;
mod mark_copy;
mod marker;
mod memory;
mod schedule;
mod scrub;
mod space;
mod tenure;
mod verify;

pub use census::{Population, Surveyor};
pub use collect::{IS_COLLECTING, Stats, collect, each_object, find_live};
pub use gc::{Gc, Trace};
pub(crate) use gc::{NativeCell, allocate_native};
pub use header::{Header, Kind};
pub use marker::Marker;
pub use memory::{Reservation, control_group_limit, page_size, reserve};
pub(crate) use scrub::ask_loops_to_clear_stacks;
pub use scrub::{clear_stack_below, clear_unused_stacks};
pub use space::{SIZES, size_class};

use crate::{ClassId, R, Value, error, vm};
use space::{BLOCK, LARGEST_SMALL, Space, Usage};
use std::ptr::NonNull;

/// The run of free cells that one size class is handing out.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Bump {
    pub cursor: usize,
    pub limit: usize,
}

pub struct Heap {
    space: Space,
    /// For each size class: the block being filled, and the offset to go on from.
    current: [Option<(usize, usize)>; SIZES.len()],
    available: [Vec<usize>; SIZES.len()],
    /// For each size class: the blocks whose free cells are few, or lie in short runs.
    choppy: [Vec<usize>; SIZES.len()],
    /// Blocks that have taken new cells since the last collection.
    touched: Vec<usize>,
    remembered: Vec<Value>,
    young_natives: Vec<NonNull<NativeCell<()>>>,
    old_natives: Vec<NonNull<NativeCell<()>>>,
    allocated: usize,
    handed_out: census::Tally,
    /// `handed_out` at the last collection.
    collected: census::Tally,
    observer: Option<fn(usize)>,
    schedule: schedule::Schedule,
    /// What partial collections do not trace.
    tenured: tenure::Generation,
    /// What the last deep collection marked, if the next is to be a full one.
    candidates: Option<tenure::Generation>,
    last_collected: std::time::Instant,
    huge_pages: huge_pages::HugePages,
    /// The free space of `choppy`.
    idle_bytes: usize,
    /// What `old_natives` own outside the heap.
    outside_bytes: usize,
    stress_countdown: usize,
    /// Collect at every Nth allocation; 0 for never.
    stress: usize,
    pub disabled: bool,
    /// The program has yet to be told that the heap is full.
    pub(crate) is_exhausted: bool,
    /// The running loops have yet to be asked to clear the stacks.
    pub(crate) has_grown: bool,
    /// Look for missed write barriers after each collection that relies on them.
    pub verifies: bool,
    pub stats: Stats,
    roots: Vec<Value>,
    /// Each marks values that live outside the heap. They run at every collection.
    pub root_hooks: Vec<fn(&mut Marker)>,
    /// Each may mark more once all else is marked, and says whether it did. They run until none does.
    pub late_hooks: Vec<fn(&mut Marker) -> bool>,
    /// The program has asked for the collection under way, so it is in no compiled code's allocation.
    pub is_requested: bool,
    /// Each forgets the values for which `Marker::is_live` is false. They must not allocate objects.
    pub weak_hooks: Vec<fn(&Marker)>,
    /// Each runs once a collection is over. They must not allocate objects.
    pub after_hooks: Vec<fn()>,
    /// Makes this unit, if it was entered in a loop, hand over to the interpreter when its call returns.
    pub leave_compiled_loop: fn(Value),
}

impl Heap {
    pub(crate) fn new() -> Heap {
        Heap {
            space: Space::new(),
            current: [None; _],
            available: std::array::from_fn(|_| Vec::new()),
            choppy: std::array::from_fn(|_| Vec::new()),
            touched: Vec::new(),
            remembered: Vec::new(),
            young_natives: Vec::new(),
            old_natives: Vec::new(),
            allocated: 0,
            handed_out: [0; _],
            collected: [0; _],
            observer: None,
            schedule: schedule::Schedule::new(),
            tenured: tenure::Generation::default(),
            candidates: None,
            last_collected: std::time::Instant::now(),
            huge_pages: huge_pages::HugePages::new(),
            idle_bytes: 0,
            outside_bytes: 0,
            stress_countdown: 0,
            stress: 0,
            disabled: true,
            is_exhausted: false,
            has_grown: false,
            verifies: false,
            stats: Stats::default(),
            roots: Vec::new(),
            root_hooks: Vec::new(),
            late_hooks: Vec::new(),
            is_requested: false,
            weak_hooks: Vec::new(),
            after_hooks: Vec::new(),
            leave_compiled_loop: |_| {},
        }
    }

    /// Bytes handed out so far, counted a run of cells at a time.
    pub fn total_allocated(&self) -> usize {
        self.stats.allocated_bytes + self.allocated
    }

    /// Bytes that can be had before the next collection.
    pub fn headroom(&self) -> usize {
        self.schedule.nursery.saturating_sub(self.allocated)
    }

    pub fn stress(&self) -> usize {
        self.stress
    }

    /// Collects at every `period`th allocation; 0 turns that off.
    pub fn set_stress(&mut self, period: usize) {
        (self.stress, self.stress_countdown) = (period, period);
        self.close_runs();
    }

    /// Takes back the cells that the size classes have not handed out yet.
    fn close_runs(&mut self) {
        for (class, (bump, current)) in vm().bumps.iter_mut().zip(&mut self.current).enumerate() {
            self.handed_out[class] -= (bump.limit - bump.cursor) / SIZES[class];
            if let Some((block, offset)) = current {
                *offset -= bump.limit - bump.cursor;
                self.space.blocks[*block].allocated = *offset as u32;
            }
            *bump = Bump::default();
        }
    }

    /// With `singly`, the run is one cell.
    #[inline(always)]
    fn next_run_in_block(&mut self, class: usize, singly: bool) -> Option<Bump> {
        let ((block, offset), size) = (self.current[class]?, SIZES[class]);
        let (start, end) = self.space.next_free_run(block, offset, size)?;
        let end = if singly { start + size } else { end };
        self.current[class] = Some((block, end));
        self.space.blocks[block].allocated = end as u32;
        self.allocated += end - start;
        self.handed_out[class] += self.space.cells_in(block, end - start);
        let base = self.space.start_of(block);
        Some(Bump { cursor: base + start, limit: base + end })
    }

    fn next_run(&mut self, class: usize) -> Option<Bump> {
        loop {
            if let Some(run) = self.next_run_in_block(class, self.stress > 0 || self.observer.is_some()) {
                self.observer.into_iter().for_each(|observer| observer(run.cursor));
                return Some(run);
            }
            let fresh = |space: &mut Space| space.take(1, Usage::Cells { class: class as u8 });
            let with_gaps = self.schedule.fills_gaps.then(|| self.choppy[class].pop()).flatten();
            self.idle_bytes -= with_gaps.map_or(0, |block| BLOCK - self.space.blocks[block].live_bytes as usize);
            let block = with_gaps.or_else(|| self.available[class].pop()).or_else(|| fresh(&mut self.space))?;
            self.touched.push(block);
            self.current[class] = Some((block, 0));
        }
    }

    fn take_span(&mut self, bytes: usize) -> Option<usize> {
        let blocks = bytes.div_ceil(BLOCK);
        let start = self.space.take(blocks, Usage::SpanStart { blocks: blocks.try_into().ok()? })?;
        self.space.blocks[start].allocated = BLOCK as u32;
        self.touched.push(start);
        self.allocated += blocks * BLOCK;
        self.handed_out[SIZES.len()] += 1;
        self.observer.into_iter().for_each(|observer| observer(self.space.start_of(start)));
        Some(self.space.start_of(start))
    }
}

fn collect_if_due() {
    let heap = &mut vm().heap;
    let mut due = heap.allocated >= heap.schedule.nursery;
    if heap.stress > 0 {
        heap.stress_countdown -= 1;
        if heap.stress_countdown == 0 {
            heap.stress_countdown = heap.stress;
            due = true;
        }
    }
    if due && !heap.disabled {
        collect(false);
    }
}

fn with_full_collection<T>(attempt: impl Fn() -> Option<T>) -> Option<T> {
    let _errno = memory::SavedErrno::new();
    collect_if_due();
    attempt().or_else(|| {
        collect(true);
        attempt().or_else(|| {
            // Allocation cannot raise, so the spare part serves until the next poll does.
            vm().heap.space.open_spare().then_some(())?;
            report_exhaustion();
            attempt()
        })
    })
}

/// Leaves room for stacks and `malloc` in a process that has just limited its address space to `bytes`.
pub fn fit_address_space(bytes: usize) {
    vm().heap.space.shrink(bytes / 3);
}

/// Has the next poll raise NoMemoryError.
pub(crate) fn report_exhaustion() {
    vm().heap.is_exhausted = true;
    crate::interrupt::request();
}

#[inline(never)]
fn find_run(class: usize) -> Bump {
    with_full_collection(|| vm().heap.next_run(class)).unwrap_or_else(|| out_of_memory())
}

/// Allocates a cell of a size class whose run is used up.
#[inline(never)]
pub extern "C" fn refill(class: usize) -> *mut u8 {
    let heap = &mut vm().heap;
    let is_routine = heap.allocated < heap.schedule.nursery && heap.stress == 0 && heap.observer.is_none();
    let run = is_routine.then(|| heap.next_run_in_block(class, false)).flatten().unwrap_or_else(|| find_run(class));
    vm().bumps[class] = Bump { cursor: run.cursor + SIZES[class], limit: run.limit };
    run.cursor as *mut u8
}

/// Returns the cell and its real size. The caller initialises it before the next allocation.
#[inline(always)]
pub(crate) fn allocate(bytes: usize) -> (NonNull<u8>, usize) {
    if bytes > LARGEST_SMALL {
        return allocate_large(bytes).unwrap_or_else(|| out_of_memory());
    }
    let class = size_class(bytes);
    // SAFETY: `size_class` gives an index of `SIZES`.
    let (bump, size) = unsafe { (vm().bumps.get_unchecked_mut(class), *SIZES.get_unchecked(class)) };
    let mut cell = bump.cursor as *mut u8;
    if bump.cursor == bump.limit {
        std::hint::cold_path();
        cell = refill(class);
    } else {
        bump.cursor += size;
    }
    // SAFETY: cells lie inside the reservation.
    (unsafe { NonNull::new_unchecked(cell) }, size)
}

/// A small cell, if one can be had without a call.
#[inline(always)]
pub(crate) fn try_allocate(bytes: usize) -> Option<NonNull<u8>> {
    if bytes > LARGEST_SMALL {
        return None;
    }
    let class = size_class(bytes);
    // SAFETY: as in `allocate`.
    let (bump, size) = unsafe { (vm().bumps.get_unchecked_mut(class), *SIZES.get_unchecked(class)) };
    let cell = NonNull::new(bump.cursor as *mut u8).filter(|_| bump.cursor != bump.limit)?;
    bump.cursor += size;
    Some(cell)
}

#[inline(never)]
fn allocate_large(bytes: usize) -> Option<(NonNull<u8>, usize)> {
    let start = with_full_collection(|| vm().heap.take_span(bytes))?;
    Some((NonNull::new(start as *mut u8)?, bytes.next_multiple_of(BLOCK)))
}

#[inline(always)]
pub(crate) fn allocate_cell<T>(cell: T) -> NonNull<T> {
    let pointer = allocate(size_of::<T>()).0.cast::<T>();
    // SAFETY: the cell is fresh and large enough.
    unsafe { pointer.write(cell) };
    pointer
}

/// An uninitialised payload of at least `count` items. Returns its first item and its capacity.
#[inline]
pub(crate) fn allocate_buffer<T>(kind: Kind, count: usize) -> (*mut T, usize) {
    let (cell, size) = allocate(size_of::<Header>() + count * size_of::<T>());
    // SAFETY: the cell is fresh and starts with room for a header.
    unsafe {
        cell.cast().write(Header::new(kind, 0, ClassId::INTERNAL));
        (cell.add(size_of::<Header>()).as_ptr().cast(), (size - size_of::<Header>()) / size_of::<T>())
    }
}

/// How many bytes of its buffer lie before `payload`, or zero if it is embedded in an object.
pub(crate) fn room_before(payload: *const u8) -> usize {
    let Some((cell, _)) = vm().heap.space.cell_around(payload as usize - 1) else { return 0 };
    // SAFETY: a payload lies in a live cell.
    let is_buffer = matches!(unsafe { &*(cell as *const Header) }.kind(), Kind::Bytes | Kind::Values);
    if is_buffer { payload as usize - cell - size_of::<Header>() } else { 0 }
}

/// How many bytes of its buffer lie at and after `payload`.
pub(crate) fn room_from(payload: *const u8) -> usize {
    vm().heap.space.cell_around(payload as usize - 1).map_or(0, |(cell, size)| cell + size - payload as usize)
}

/// Whether `bytes` can be had in one piece, if need be after a collection, and leave room to go on.
pub(crate) fn has_room(bytes: usize) -> bool {
    let _errno = memory::SavedErrno::new();
    let fits = || vm().heap.space.has_room(bytes.saturating_add(schedule::USUAL_NURSERY));
    fits() || {
        collect(true);
        fits()
    }
}

/// Raises NoMemoryError if `bytes` more cannot be had. Call it before allocating a size that a program chose.
#[inline]
pub fn check_allocation(bytes: usize) -> R<()> {
    // A growing buffer asks for more than it needs.
    if bytes < LARGEST_SMALL || has_room(bytes.saturating_mul(2)) { Ok(()) } else { Err(error::no_memory()) }
}

/// Counts memory from `malloc` towards the next collection. A new `Gc`'s `outside_bytes` are counted already.
#[inline]
pub fn account(bytes: usize) {
    let heap = &mut vm().heap;
    heap.allocated += bytes;
    if bytes > 0 && heap.allocated >= heap.schedule.nursery && !heap.disabled {
        // A collection waits for a run to end, and one run of cells can own gigabytes.
        heap.close_runs();
    }
}

pub(crate) fn account_symbol(len: usize) {
    const TABLE_COST: usize = 96;
    account(TABLE_COST + len);
    vm().heap.schedule.count_symbol(TABLE_COST + len);
}

/// Keeps `values` alive up to here. Call it after using what they own through something that the collector does not
/// see, such as a `Vec` or a pointer to memory from `malloc`.
#[inline(always)]
pub fn keep_alive<T>(values: T) {
    std::hint::black_box(values);
}

/// Keeps `value` alive for good.
pub fn keep_forever<T: Copy + Into<Value>>(value: T) -> T {
    vm().heap.roots.push(value.into());
    value
}

#[cold]
#[inline(never)]
pub extern "C" fn remember(object: Value) {
    if let Some(header) = object.header() {
        header.set(Header::OLD, false);
        vm().heap.remembered.push(object);
    }
}

/// Ends a process that cannot start. There is no VM yet, and so no output to flush.
#[cold]
pub(crate) fn out_of_address_space() -> ! {
    eprintln!("tancho: too little address space to start; see `ulimit -v` (NoMemoryError)");
    std::process::exit(1)
}

#[cold]
pub(crate) fn out_of_memory() -> ! {
    crate::fatal("failed to allocate memory (NoMemoryError)")
}
