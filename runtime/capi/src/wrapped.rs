//! Objects that wrap a C structure, and their life with the collector.
//!
//! One without write barriers is remembered again after every collection, so each minor one rescans it. A dead one's
//! `dfree` runs once the collection is over if its type allows that, and otherwise at the next interrupt.

use crate::boundary::{Address, FromC, Out, Text, Word};
use crate::callback::{Call, Callback};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use tancho_vm::heap::{self, Header};
use tancho_vm::{Gc, Marker, Module, R, Trace, Value, foreign, interrupt, ruby, shared, vm};

const FREES_IMMEDIATELY: Word = 1;
const HAS_WRITE_BARRIERS: Word = 32;
const LISTS_REFERENCES: Word = 16384;
/// In the object's header.
const TYPED: u32 = foreign::WRAPS_DATA << 1;
/// `RUBY_DEFAULT_FREE`.
pub const DEFAULT_FREE: Callback = Callback(Word::MAX);
/// The index of an object whose cell is being found.
const UNBORN: usize = usize::MAX;
/// How far memory from `xmalloc` may grow before the first major collection that it causes.
const SMALLEST_MALLOC_LIMIT: usize = 16 << 20;

/// `rb_data_type_t`.
#[repr(C)]
pub struct DataType {
    pub name: Text,
    pub mark: Callback,
    pub free: Callback,
    size: Callback,
    unused: [Word; 2],
    pub parent: Option<&'static DataType>,
    data: Address,
    flags: Word,
}

impl FromC for Option<&'static DataType> {
    fn from_c(word: Word) -> R<Self> {
        // SAFETY: the extension is trusted that this is null or a type, which outlives its instances.
        Ok(unsafe { (word as *const DataType).as_ref() })
    }
}

/// `struct RData`, after the cell's first two words. C code writes the first three fields.
#[repr(C)]
pub struct Wrapped {
    mark: Cell<Callback>,
    free: Cell<Callback>,
    pub pointer: Cell<Address>,
    pub kind: Option<&'static DataType>,
    /// Its place in `State::all`.
    index: Cell<usize>,
}

#[derive(Default)]
struct State {
    /// Weak.
    all: Vec<Gc<Wrapped>>,
    /// Those without barriers that this collection has met.
    met: Vec<Value>,
    /// Arrays that C code may write to. Weak.
    exposed_arrays: Vec<Value>,
    /// C variables that hold objects, and how often each was registered.
    variables: HashMap<*mut Value, usize>,
    free_now: Vec<(Callback, Address)>,
    free_later: Vec<(Callback, Address)>,
    malloc_bytes: usize,
    malloc_limit: usize,
}

shared! {
    static STATE: RefCell<State> = RefCell::default();
    static MARKER: Cell<*mut Marker> = const { Cell::new(std::ptr::null_mut()) };
    static SERVE_OTHERS: Cell<fn() -> R<()>> = const { Cell::new(|| Ok(())) };
}

unsafe extern "C" {
    /// By how much this thread's `xmalloc` has outgrown its `xfree` since the last time.
    safe fn tancho_take_malloc_balance() -> isize;
    fn ruby_xfree(pointer: Address);
}

pub fn install() {
    let heap = &mut vm().heap;
    heap.root_hooks.push(|marker| {
        let mark = |&variable: &*mut Value| mark_word(marker, Out(variable).get().unwrap_or_default().bits() as Word);
        STATE.with_borrow(|state| state.variables.keys().for_each(mark));
    });
    heap.weak_hooks.push(|marker| {
        STATE.with_borrow_mut(|state| {
            state.exposed_arrays.retain(|&array| marker.is_live(array));
            state.met.retain(|&object| marker.is_live(object));
            state.met.drain(..).chain(state.exposed_arrays.iter().copied()).for_each(Value::write_barrier);
        })
    });
    heap.after_hooks.push(|| {
        free_all(STATE.with_borrow_mut(|state| std::mem::take(&mut state.free_now)));
        count_malloc();
        if STATE.with_borrow(|state| !state.free_later.is_empty()) {
            interrupt::request();
        }
    });
    SERVE_OTHERS.set(std::mem::replace(&mut vm().hooks.serve_interrupt, || {
        free_deferred();
        SERVE_OTHERS.get()()
    }));
}

/// Marks `word` if it is an object. Any word may be given.
pub fn mark_word(marker: &mut Marker, word: Word) {
    let symbol = Some(crate::boundary::value_of(word)).filter(|value| value.is_symbol());
    marker.object_at(word).or(symbol).trace(marker);
}

/// Runs `action` if a `dmark` function is running.
#[inline]
pub fn with_marker(action: impl FnOnce(&mut Marker)) {
    // SAFETY: the pointer is set only while `trace` lends its marker.
    unsafe { MARKER.get().as_mut() }.map(action);
}

pub fn register_variable(variable: *mut Value) {
    STATE.with_borrow_mut(|state| *state.variables.entry(variable).or_default() += 1);
}

pub fn unregister_variable(variable: *mut Value) {
    STATE.with_borrow_mut(|state| match state.variables.get_mut(&variable) {
        Some(count @ 2..) => *count -= 1,
        _ => _ = state.variables.remove(&variable),
    });
}

pub fn rescan_for_good(array: Value) {
    array.write_barrier();
    STATE.with_borrow_mut(|state| state.exposed_arrays.push(array));
}

fn free_all(dead: Vec<(Callback, Address)>) {
    for (free, pointer) in dead {
        if free == DEFAULT_FREE {
            // SAFETY: that is what the extension asked for.
            unsafe { ruby_xfree(pointer) };
        } else {
            // The reason for an unwinding that is under way must outlast this, and a destructor has nobody to raise to.
            let pending = vm().unwind;
            _ = free.call_for(&Call::NONE, [pointer]);
            vm().unwind = pending;
        }
    }
}

pub fn free_deferred() {
    free_all(STATE.with_borrow_mut(|state| std::mem::take(&mut state.free_later)));
    count_malloc();
}

/// Brings the count of memory from `xmalloc` up to date, and gives its growth.
fn count_malloc() -> usize {
    let balance = tancho_take_malloc_balance();
    STATE.with_borrow_mut(|state| {
        state.malloc_bytes = state.malloc_bytes.saturating_add_signed(balance);
        state.malloc_limit = state.malloc_limit.min(malloc_limit(state.malloc_bytes));
    });
    balance.max(0) as usize
}

fn malloc_limit(bytes: usize) -> usize {
    bytes + SMALLEST_MALLOC_LIMIT.max(bytes + vm().heap.stats.live_bytes)
}

/// Lets memory from `xmalloc` bring on collections: a small object may hold a whole document.
fn apply_malloc_pressure() {
    heap::account(count_malloc());
    let is_over = STATE.with_borrow(|state| state.malloc_bytes > state.malloc_limit.max(SMALLEST_MALLOC_LIMIT));
    if is_over && !vm().heap.disabled {
        heap::collect(true);
        STATE.with_borrow_mut(|state| state.malloc_limit = malloc_limit(state.malloc_bytes));
    }
}

impl Wrapped {
    pub fn allocate(
        class: Module,
        pointer: Address,
        mark: Callback,
        free: Callback,
        kind: Option<&'static DataType>,
    ) -> Value {
        // Any collection comes first: an extension may finish the structure between this call and its next.
        apply_malloc_pressure();
        let (unmarked, free, index) = (Cell::new(Callback(0)), Cell::new(free), Cell::new(UNBORN));
        let wrapped = Wrapped { mark: unmarked, free, pointer: Cell::new(pointer), kind, index };
        let object = foreign::wrap(class, if kind.is_some() { TYPED } else { 0 }, wrapped);
        object.mark.set(mark);
        STATE.with_borrow_mut(|state| {
            object.index.set(state.all.len());
            state.all.push(object);
        });
        object.value()
    }

    fn has_flag(&self, flag: Word) -> bool {
        self.kind.is_some_and(|kind| kind.flags & flag != 0)
    }

    fn take_destructor(&self) -> Option<(Callback, Address)> {
        self.free.replace(Callback(0)).present().zip(Some(self.pointer.replace(0)).filter(|&pointer| pointer != 0))
    }
}

impl Trace for Wrapped {
    fn trace(&self, marker: &mut Marker) {
        let (Some(mark), pointer) = (self.mark.get().present(), self.pointer.get()) else { return };
        if !self.has_flag(HAS_WRITE_BARRIERS) {
            STATE.with_borrow_mut(|state| state.met.push(state.all[self.index.get()].value()));
        }
        if pointer != 0 && self.has_flag(LISTS_REFERENCES) {
            let offsets = (0..).map_while(|index| Out((mark.0 as *mut Word).wrapping_add(index)).get());
            let references = offsets.take_while(|&offset| offset != Word::MAX);
            references.for_each(|offset| Out((pointer + offset) as *mut Value).get().trace(marker));
        } else if pointer != 0 {
            MARKER.set(marker);
            _ = mark.call_for(&Call::NONE, [pointer]);
            MARKER.set(std::ptr::null_mut());
        }
    }

    /// Only for `ObjectSpace.memsize_of`: `dsize` may walk a whole document, so the collector counts `xmalloc` instead.
    fn outside_bytes(&self) -> usize {
        let is_asked = self.index.get() != UNBORN && self.pointer.get() != 0 && !heap::IS_COLLECTING.load(Relaxed);
        let size = self.kind.and_then(|kind| kind.size.present()).filter(|_| is_asked);
        size.and_then(|size| size.call_for(&Call::NONE, [self.pointer.get()]).ok()).unwrap_or(0)
    }
}

impl Drop for Wrapped {
    fn drop(&mut self) {
        STATE.with_borrow_mut(|state| {
            state.all.swap_remove(self.index.get());
            state.all.get(self.index.get()).inspect(|moved| moved.index.set(self.index.get()));
            let is_immediate = self.has_flag(FREES_IMMEDIATELY) || self.free.get() == DEFAULT_FREE;
            if is_immediate { &mut state.free_now } else { &mut state.free_later }.extend(self.take_destructor());
        });
    }
}

/// Runs every destructor as the program ends, since one may have output to write. A structure that only needs
/// `xfree` is left.
#[ruby("Primitive::CApi.free_everything", library = "c_api")]
fn free_everything(_: Value) {
    free_deferred();
    // A destructor may leave another structure unfit to be marked.
    vm().heap.disabled = true;
    for object in STATE.with_borrow(|state| state.all.clone()).into_iter().rev() {
        if ![DEFAULT_FREE, Callback(0)].contains(&object.free.get()) {
            free_all(object.take_destructor().into_iter().collect());
        }
    }
}

pub fn is_exposed(array: Value) -> bool {
    array.header().is_some_and(|header| header.has(Header::EXPOSED))
}
