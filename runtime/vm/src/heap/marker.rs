//! Marking, on an explicit stack.

use super::collect::Depth;
use super::mark_copy::MarkCopy;
use super::space::{BLOCK, Space};
use super::{Header, Kind, NativeCell};
use crate::{Array, Env, Hash, Id, Proc, Str, Trace, Value, object, vm};

/// What a Rust value counts as. Its tables lie elsewhere in memory, and their references are not counted.
const NATIVE_WORK: usize = 24;
const CACHE_LINE: usize = 64;

/// Most cells are not in the cache when they are marked.
#[inline(always)]
fn prefetch_line(address: usize) {
    // SAFETY: a hint, which reads nothing that the program can see.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!("prefetcht0 [{}]", in(reg) address, options(nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("prfm pstl1keep, [{}]", in(reg) address, options(nomem, nostack, preserves_flags));
    }
}

#[inline(always)]
fn prefetch(address: usize) {
    prefetch_line(address);
    prefetch_line(address + CACHE_LINE);
}

pub struct Marker {
    space: &'static Space,
    pub(super) pending: Vec<Value>,
    depth: Depth,
    /// Unless the collection is minor, the marks as they were: they tell which old cells are allocated.
    pub(super) previous_marks: Option<MarkCopy>,
    /// In a full collection with collectable symbols, the ids seen.
    symbols: Option<Vec<bool>>,
    /// Buffers of values that a native frame points into.
    borrowed_buffers: Vec<(usize, usize)>,
    /// Objects that a native frame may be in the middle of changing.
    pub(super) borrowed_natives: Vec<Value>,
    /// The interpreter writes to these without a barrier.
    pub(crate) running_environments: Vec<Value>,
    /// References followed, as a measure of this collection's cost.
    pub(super) work: usize,
    /// The bytes of the payloads that this collection has marked for their owners.
    pub(super) buffers_marked: usize,
    /// In a full collection, what the cells visited own outside the heap.
    pub(super) outside_bytes: usize,
    /// The verifier skips stacks, where a stale word may point to a cell that was allocated later.
    pub(super) skips_stacks: bool,
}

impl Marker {
    pub(super) fn new(space: &'static Space, depth: Depth, previous_marks: Option<MarkCopy>) -> Marker {
        let symbols = (depth == Depth::Full && Id::collectable_count() > 0).then(|| vec![false; Id::index_limit()]);
        let (borrowed_buffers, borrowed_natives) = Default::default();
        Marker {
            space,
            pending: Vec::new(),
            depth,
            running_environments: Vec::new(),
            previous_marks,
            symbols,
            borrowed_buffers,
            borrowed_natives,
            work: 0,
            buffers_marked: 0,
            outside_bytes: 0,
            skips_stacks: false,
        }
    }

    #[inline(always)]
    pub fn mark(&mut self, value: Value) {
        if value.is_heap() {
            if self.space.mark(value.bits() as usize) {
                self.pending.push(value);
            }
        } else if value.is_symbol() && self.symbols.is_some() {
            self.mark_name((value.bits() >> 8) as u32);
        }
    }

    #[inline(always)]
    pub fn mark_all(&mut self, values: &[Value]) {
        self.work += values.len();
        for &value in values {
            self.mark(value);
        }
    }

    #[inline(never)]
    fn mark_name(&mut self, bits: u32) {
        // A stray word on a stack can look like a Symbol with any index.
        if let (Some(seen), Some(id)) = (&mut self.symbols, Id::from_bits(bits))
            && let Some(is_seen) = seen.get_mut(id.index())
        {
            *is_seen = true;
        }
    }

    /// Keeps the payload that `pointer` points into, or just past. Its owner marks the contents.
    #[inline]
    pub(crate) fn mark_buffer<T>(&mut self, pointer: *const T) {
        if let Some((cell, size)) = self.space.cell_around((pointer as usize).wrapping_sub(1)) {
            self.buffers_marked += self.space.mark(cell) as usize * size;
        }
    }

    /// Whether an object that survived an earlier collection can die in this one.
    pub fn frees_old(&self) -> bool {
        self.depth != Depth::Minor
    }

    /// Whether `value` survives this collection. Meaningful once marking is over.
    pub fn is_live(&self, value: Value) -> bool {
        match (value.as_symbol(), &self.symbols) {
            (Some(id), Some(seen)) => seen.get(id.index()) == Some(&true),
            _ => !value.is_heap() || self.space.is_marked(value.bits() as usize),
        }
    }

    fn is_allocated(&self, cell: usize) -> bool {
        cell % BLOCK < self.space.blocks[self.space.block_of(cell)].allocated as usize
            || self
                .previous_marks
                .as_ref()
                .map_or_else(|| self.space.is_marked(cell), |marks| marks.has(self.space, cell))
    }

    /// The object that starts at `address`, if there is one. Any word may be given.
    pub fn object_at(&self, address: usize) -> Option<Value> {
        self.space.cell_around(address).filter(|&(cell, _)| cell == address && self.is_allocated(cell))?;
        // SAFETY: an allocated cell is initialised.
        let (value, kind) = unsafe { (Value::from_bits(address as u64), (*(address as *const Header)).kind()) };
        (!matches!(kind, Kind::Bytes | Kind::Values)).then_some(value)
    }

    /// Marks whatever the words in `start..end` may refer to.
    ///
    /// # Safety
    /// The range must be readable.
    pub(crate) unsafe fn mark_conservatively(&mut self, start: usize, end: usize) {
        if self.skips_stacks {
            return;
        }
        self.work += end.saturating_sub(start) / size_of::<usize>();
        for address in (start.next_multiple_of(size_of::<usize>())..end).step_by(size_of::<usize>()) {
            // SAFETY: the caller's promise. Volatile, as the word may be one that Rust deems uninitialised.
            let word = unsafe { (address as *const usize).read_volatile() };
            let Some((cell, size)) = self.space.cell_around(word) else {
                if self.symbols.is_some() {
                    // Rust code holds a name as a Symbol, or as a bare `Id` in either half of a word.
                    [0, 8, 32].into_iter().for_each(|shift| self.mark_name((word >> shift) as u32));
                }
                continue;
            };
            if !self.is_allocated(cell) {
                continue;
            }
            // SAFETY: an allocated cell is initialised.
            let (value, kind) = unsafe { (Value::from_bits(cell as u64), (*(cell as *const Header)).kind()) };
            match kind {
                Kind::Bytes => _ = self.space.mark(cell),
                Kind::Values => self.borrowed_buffers.push((cell, size)),
                // A frame's tagged word is no reference of Rust's.
                Kind::Native | Kind::Module if word == cell || word >= cell + size_of::<Header>() => {
                    self.borrowed_natives.push(value);
                    self.mark(value);
                }
                _ => self.mark(value),
            }
        }
    }

    /// Runs `scan`, and leaves it to the caller to repeat the write barriers of the objects that it finds borrowed.
    pub(crate) fn set_aside_borrowed_natives(&mut self, scan: impl FnOnce(&mut Marker)) -> Vec<Value> {
        let earlier = self.borrowed_natives.len();
        scan(self);
        self.borrowed_natives.split_off(earlier)
    }

    /// The unused end of a buffer holds what earlier cells left there, so only words that are whole values count.
    fn mark_borrowed_buffer(&mut self, buffer: usize, size: usize) {
        for address in (buffer + size_of::<Header>()..buffer + size).step_by(size_of::<Value>()) {
            // SAFETY: the word lies in the heap, and an allocated cell is initialised.
            unsafe {
                let word = (address as *const usize).read_volatile();
                let is_object =
                    self.space.cell_around(word).is_some_and(|(cell, _)| cell == word && self.is_allocated(cell))
                        && !matches!((*(word as *const Header)).kind(), Kind::Bytes | Kind::Values);
                if is_object || Value::from_bits(word as u64).is_symbol() {
                    self.mark(Value::from_bits(word as u64));
                }
            }
        }
    }

    /// Each object waits in a short queue between being fetched and being visited. Halfway, a Hash's entries are.
    fn visit_pending(&mut self) {
        const AHEAD: usize = 16;
        let (mut queue, mut added, mut visited) = ([Value::NIL; AHEAD], 0, 0);
        loop {
            while added - visited < AHEAD
                && let Some(value) = self.pending.pop()
            {
                prefetch(value.bits() as usize);
                queue[added % AHEAD] = value;
                added += 1;
            }
            if visited == added {
                return;
            }
            if let Some(hash) = queue[(visited + AHEAD / 2) % AHEAD].cast::<Hash>() {
                prefetch(hash.entries_address());
            }
            self.visit(queue[visited % AHEAD]);
            visited += 1;
        }
    }

    pub(super) fn drain(&mut self) {
        loop {
            self.visit_pending();
            // A buffer that no live owner has marked is a slice that outlived its array.
            let Some((cell, size)) = self.borrowed_buffers.pop() else { return };
            if self.space.mark(cell) {
                self.mark_borrowed_buffer(cell, size);
            }
        }
    }

    /// Marks what a marked object refers to.
    #[inline(always)]
    pub(super) fn visit(&mut self, value: Value) {
        // SAFETY: only heap values are visited.
        let header = unsafe { value.header().unwrap_unchecked() };
        header.set(Header::OLD, true);
        self.work += 4;
        if !header.class_id().is_permanent() {
            self.mark(header.class_id().value());
        }
        if header.has(Header::SIDE_TABLE) {
            vm().side_ivars.trace_entry(value, self);
        }
        // SAFETY: each handle is the address of a cell, and the kind says which.
        unsafe {
            match header.kind() {
                Kind::Object => object::trace(value, self),
                Kind::String => std::mem::transmute::<Value, Str>(value).trace_contents(self),
                Kind::Array => std::mem::transmute::<Value, Array>(value).trace_contents(self),
                Kind::Hash => std::mem::transmute::<Value, Hash>(value).trace_contents(self),
                Kind::Proc => std::mem::transmute::<Value, Proc>(value).trace_contents(self),
                Kind::Env => std::mem::transmute::<Value, Env>(value).trace_contents(self),
                Kind::Module | Kind::Native => {
                    self.work += NATIVE_WORK;
                    NativeCell::trace_erased(value.bits() as *mut _, self);
                    if self.depth == Depth::Full {
                        self.outside_bytes += NativeCell::outside_bytes_erased(value.bits() as *mut _);
                    }
                }
                Kind::Float | Kind::Bytes | Kind::Values => {}
            }
        }
    }

    pub(super) fn release_symbols(&self) {
        if self.symbols.is_some() {
            Id::release_unless(|id| self.is_live(id.into()));
        }
    }
}

impl Trace for Value {
    #[inline]
    fn trace(&self, marker: &mut Marker) {
        marker.mark(*self);
    }
}
