//! The memory of a context: a guard page, the native stack that grows down to it, and the interpreter's stack above.

use crate::Value;
use corosensei::stack::{Stack, StackPointer};
use std::cell::RefCell;

/// What Rust code may use between two polls.
const NATIVE_MARGIN: usize = 256 << 10;
/// Room past the limit for the frames that compiled code hands back.
const VALUE_MARGIN: usize = 640 << 10;
/// A whole number of pages, whatever their size.
const GUARD: usize = 64 << 10;
const MOST_SPARE: usize = 32;

crate::shared! {
    static SPARE: RefCell<Vec<Mapping>> = RefCell::default();
}

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    start: usize,
    native_bytes: usize,
}

impl Layout {
    fn value_bytes(self) -> usize {
        self.native_bytes / 8
    }

    fn size(self) -> usize {
        GUARD + NATIVE_MARGIN + self.native_bytes + self.value_bytes() + VALUE_MARGIN
    }

    /// The lowest stack pointer that Ruby code may have.
    pub fn native_limit(self) -> usize {
        self.start + GUARD + NATIVE_MARGIN
    }

    pub fn native_base(self) -> usize {
        self.native_limit() + self.native_bytes
    }

    pub fn value_base(self) -> *mut Value {
        self.native_base() as *mut Value
    }

    /// The highest top of the interpreter's stack.
    pub fn value_limit(self) -> usize {
        self.native_base() + self.value_bytes()
    }
}

pub(crate) struct Mapping(Layout);

impl Mapping {
    /// Only the pages that are touched cost memory.
    pub fn take(native_bytes: usize) -> Option<Mapping> {
        let spare = SPARE.with_borrow_mut(|all| {
            all.iter().rposition(|spare| spare.0.native_bytes == native_bytes).map(|found| all.swap_remove(found))
        });
        spare.or_else(|| Mapping::new(native_bytes))
    }

    fn new(native_bytes: usize) -> Option<Mapping> {
        // `MAP_GROWSDOWN` has it counted as stack, and not against the limit on data. The guard stops it from growing.
        let flags =
            libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_STACK | libc::MAP_GROWSDOWN;
        let size = Layout { start: 0, native_bytes }.size();
        // SAFETY: a fresh anonymous mapping aliases nothing, and the guard is a part of it.
        unsafe {
            let start = libc::mmap(std::ptr::null_mut(), size, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0);
            let mapping =
                (start != libc::MAP_FAILED).then(|| Mapping(Layout { start: start as usize, native_bytes }))?;
            (libc::mprotect(start, GUARD, libc::PROT_NONE) == 0).then_some(mapping)
        }
    }

    pub fn layout(&self) -> Layout {
        self.0
    }

    pub fn give_back(self) {
        SPARE.with_borrow_mut(|all| all.extend((all.len() < MOST_SPARE).then_some(self)));
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this owns the mapping.
        unsafe { libc::munmap(self.0.start as *mut _, self.0.size()) };
    }
}

// SAFETY: both ends are aligned to pages, and the lower one is a guard.
unsafe impl Stack for Mapping {
    fn base(&self) -> StackPointer {
        StackPointer::new(self.0.native_base()).expect("a mapped address")
    }

    fn limit(&self) -> StackPointer {
        StackPointer::new(self.0.start).expect("a mapped address")
    }
}
