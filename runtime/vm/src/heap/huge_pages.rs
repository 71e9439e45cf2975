//! Moves the memory of a long-running process to huge pages, where that takes hardly any more of it.
//!
//! A large program's classes, code and caches span far more small pages than the processor keeps translations for.

use super::memory::{HUGE_PAGE, page_size};
use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

const FIRST_ROUND: Duration = Duration::from_secs(2);
const LONGEST_REST: Duration = Duration::from_secs(16);
/// Moving one takes under a millisecond, in which the program stands still.
const BETWEEN_STEPS: Duration = Duration::from_millis(5);
const MOST_EXAMINED: usize = 16;
/// At most this fraction of a huge page may be memory that the process did not own before.
const WASTE_FRACTION: usize = 16;
/// Linux has had it since 6.1, and refuses it before.
const MADV_COLLAPSE: i32 = 25;

pub(super) struct HugePages {
    due: Instant,
    rest: Duration,
    /// What this round has yet to examine.
    mappings: Vec<Range<usize>>,
}

impl HugePages {
    pub fn new() -> HugePages {
        HugePages { due: Instant::now() + FIRST_ROUND, rest: FIRST_ROUND, mappings: Vec::new() }
    }

    /// Moves at most one huge page's worth, if that is due.
    pub fn step(&mut self, now: Instant) {
        if now < self.due {
            return;
        }
        if self.mappings.is_empty() {
            self.mappings = anonymous_mappings(&std::fs::read_to_string("/proc/self/maps").unwrap_or_default());
        }
        let Ok(page_map) = File::open("/proc/self/pagemap") else { return self.end_round(now) };
        let mut starts = std::iter::from_fn(|| self.next_start()).take(MOST_EXAMINED);
        if let Some(start) = starts.find(|&start| is_owned(&page_map, start)) {
            // SAFETY: advice, which changes no contents, even if another thread has mapped something else there since.
            unsafe { libc::madvise(start as *mut _, HUGE_PAGE, MADV_COLLAPSE) };
        }
        self.due = now + BETWEEN_STEPS;
        if self.mappings.is_empty() {
            self.end_round(now);
        }
    }

    fn next_start(&mut self) -> Option<usize> {
        let mapping = self.mappings.last_mut()?;
        let start = mapping.start;
        mapping.start += HUGE_PAGE;
        self.mappings.pop_if(|mapping| mapping.start == mapping.end);
        Some(start)
    }

    fn end_round(&mut self, now: Instant) {
        self.due = now + self.rest;
        self.rest = LONGEST_REST.min(self.rest * 2);
    }
}

/// The whole huge pages within each private, writable mapping of no file. `maps` is as in `/proc/self/maps`.
fn anonymous_mappings(maps: &str) -> Vec<Range<usize>> {
    let parse = |line: &str| {
        let [range, "rw-p", _, _, "0", ..] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
        let (start, end) = range.split_once('-')?;
        let (start, end) = (usize::from_str_radix(start, 16).ok()?, usize::from_str_radix(end, 16).ok()?);
        Some(start.next_multiple_of(HUGE_PAGE)..end / HUGE_PAGE * HUGE_PAGE).filter(|range| !range.is_empty())
    };
    maps.lines().filter_map(parse).collect()
}

/// Whether nearly all of it is in memory, and not shared with a forked process, which a move would end.
fn is_owned(page_map: &File, start: usize) -> bool {
    const PRESENT_AND_EXCLUSIVE: u64 = 1 << 63 | 1 << 56;
    let pages = HUGE_PAGE / page_size();
    let mut entries = vec![[0; size_of::<u64>()]; pages];
    let is_foreign = |entry: &&[u8; _]| !u64::from_ne_bytes(**entry) & PRESENT_AND_EXCLUSIVE != 0;
    page_map.read_exact_at(entries.as_flattened_mut(), (start / page_size() * size_of::<u64>()) as u64).is_ok()
        && entries.iter().filter(is_foreign).count() <= pages / WASTE_FRACTION
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_huge_pages_of_private_memory_are_candidates() {
        let maps = "\
            00100000-00700000 rw-p 00000000 00:00 0                          [heap]\n\
            00800000-00900000 rw-p 00000000 00:00 0 \n\
            01000000-02000000 rw-p 00000000 fe:01 77                         /a file\n\
            02000000-03000000 rw-s 00000000 00:00 0 \n\
            03000000-04000000 r-xp 00000000 00:00 0 \n\
            04000000-04200000 rw-p 00000000 00:00 0 \n";
        assert_eq!(anonymous_mappings(maps), [0x20_0000..0x60_0000, 0x400_0000..0x420_0000]);
    }
}
