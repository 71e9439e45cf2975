//! Which pages the heap gets as it grows.
//!
//! Huge pages are usually eight times as quick to get. But a virtual machine that returns its free memory to the host
//! does so in huge pages, and then they are eight times as slow. So each one is timed.

use super::memory::{self, HUGE_PAGE};
use std::time::{Duration, Instant};

/// Small heaps do not pay for rounding up to huge pages.
pub(super) const SMALL_HEAP: usize = 8 * HUGE_PAGE;
/// A fault for each page costs more than asking for this much at once.
const BATCH: usize = 128 << 10;
/// Twice what as many small pages take.
const SLOW_HUGE_PAGE: Duration = Duration::from_millis(1);

/// Offsets are from `base`, which is aligned to a huge page.
pub(super) struct Backing {
    base: usize,
    /// Pages below this have been asked for, or left to their first use.
    reached: usize,
    huge_from: usize,
}

impl Backing {
    pub fn new(base: usize) -> Backing {
        Backing { base, reached: 0, huge_from: SMALL_HEAP }
    }

    /// The heap now reaches `end`, and is committed up to the next huge page.
    pub fn extend(&mut self, end: usize) {
        let start = self.reached;
        if end <= start {
            return;
        }
        let is_huge = start >= self.huge_from || end > self.huge_from + HUGE_PAGE;
        self.reached = end.next_multiple_of(if is_huge { HUGE_PAGE } else { BATCH });
        if !is_huge {
            // A large buffer may never be filled.
            return memory::populate(self.base + start, BATCH);
        }
        let first = start.next_multiple_of(HUGE_PAGE);
        memory::prefer_huge_pages(self.base + first, self.reached - first);
        if first == start {
            let started = Instant::now();
            memory::populate(self.base + start, HUGE_PAGE);
            if started.elapsed() > SLOW_HUGE_PAGE {
                self.huge_from = self.reached * 2;
            }
        }
    }
}
