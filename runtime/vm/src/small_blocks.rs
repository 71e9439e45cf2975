//! The allocator of Rust's memory. Small blocks come from a pool, and the rest from `malloc`.
//!
//! A large program has hundreds of thousands of them, in its code and caches. Rust tells a block's size when it frees
//! it, so they need no headers, and only the thread with the VM's lock takes them, so they need no locks. The pool never
//! joins free blocks, and its fixed size bounds what that can waste.

use crate::context;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, UnsafeCell};
use std::mem::MaybeUninit;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

const WORD: usize = size_of::<usize>();
const LARGEST: usize = 320;
const POOL_WORDS: usize = (32 << 20) / WORD;

struct FreeBlock {
    next: *mut FreeBlock,
}

/// The free blocks of one size.
struct Bin {
    own: Cell<*mut FreeBlock>,
    /// Freed by threads without the lock.
    returned: AtomicPtr<FreeBlock>,
}

pub struct SmallBlocks {
    /// By size in words.
    bins: [Bin; LARGEST / WORD + 1],
    used_words: Cell<usize>,
    pool: UnsafeCell<[MaybeUninit<usize>; POOL_WORDS]>,
}

// SAFETY: only the thread with the VM's lock touches the cells.
unsafe impl Sync for SmallBlocks {}

impl SmallBlocks {
    #[allow(clippy::new_without_default, reason = "it is too large to be anything but a static")]
    pub const fn new() -> SmallBlocks {
        SmallBlocks {
            bins: [const { Bin { own: Cell::new(null_mut()), returned: AtomicPtr::new(null_mut()) } }; _],
            used_words: Cell::new(0),
            pool: UnsafeCell::new([MaybeUninit::uninit(); _]),
        }
    }

    #[inline(always)]
    fn contains(&self, block: *mut u8) -> bool {
        block.addr().wrapping_sub(self.pool.get().addr()) < POOL_WORDS * WORD
    }

    /// `None` if the pool does not serve this layout or this thread, or is used up.
    #[inline(always)]
    fn take(&self, layout: Layout) -> Option<*mut u8> {
        if layout.size() > LARGEST || layout.align() > WORD || !context::is_running_here() {
            return None;
        }
        let words = layout.size().div_ceil(WORD);
        let (bin, used) = (&self.bins[words], self.used_words.get());
        if bin.own.get().is_null() && !bin.returned.load(Ordering::Relaxed).is_null() {
            bin.own.set(bin.returned.swap(null_mut(), Ordering::Acquire));
        }
        let block = bin.own.get();
        if !block.is_null() {
            // SAFETY: a block in a list is free, and holds its link.
            bin.own.set(unsafe { (*block).next });
            return Some(block.cast());
        }
        (used + words <= POOL_WORDS).then(|| {
            self.used_words.set(used + words);
            self.pool.get().cast::<usize>().wrapping_add(used).cast()
        })
    }

    /// # Safety
    /// The block must be the pool's, of this size, and no longer in use.
    #[inline(always)]
    unsafe fn give_back(&self, block: *mut FreeBlock, size: usize) {
        // SAFETY: the caller's promise. Every block has room for a link.
        unsafe {
            let bin = self.bins.get_unchecked(size.div_ceil(WORD));
            if context::is_running_here() {
                return block.write(FreeBlock { next: bin.own.replace(block) });
            }
            bin.returned.update(Ordering::Release, Ordering::Relaxed, |next| {
                block.write(FreeBlock { next });
                block
            });
        }
    }
}

// SAFETY: a block of the pool is aligned to a word, and is in one list or in use.
unsafe impl GlobalAlloc for SmallBlocks {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on, here and below.
        self.take(layout).unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe {
            let zeroed = self.take(layout).inspect(|block| block.write_bytes(0, layout.size()));
            zeroed.unwrap_or_else(|| System.alloc_zeroed(layout))
        }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe {
            if self.contains(block) {
                self.give_back(block.cast(), layout.size())
            } else {
                System.dealloc(block, layout)
            }
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        unsafe {
            if !self.contains(block) && size > LARGEST {
                return System.realloc(block, layout, size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
