//! Where machine code lies: packed into one reservation, near the runtime's functions.
//!
//! A page is never writable and executable at once. So only the thread with the VM's lock places code, as no other can
//! be running any.

use super::Assembly;
use crate::insight::LineTable;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::time::Duration;
use tancho_vm::frame::Entry;
use tancho_vm::heap::page_size;
use wasmtime_internal_jit_icache_coherence as coherence;

/// What is being compiled may pass the limit on code.
const SLACK: usize = 8 << 20;
const SMALLEST: usize = 1 << 20;
/// More than the executable has below its code.
const GAP: usize = 64 << 20;
const LINE: usize = 64;
/// The stub that keeps every register comes first.
const STUB_ROOM: usize = 1024;

/// The ranges that hold no code.
#[derive(Default)]
struct Gaps {
    by_start: BTreeMap<usize, usize>,
    by_len: BTreeSet<(usize, usize)>,
}

impl Gaps {
    fn add(&mut self, Range { mut start, mut end }: Range<usize>) {
        if let Some((&before, _)) = self.by_start.range(..start).next_back().filter(|&(at, len)| at + len == start) {
            start -= self.remove(before);
        }
        end += self.remove(end);
        self.by_start.insert(start, end - start);
        self.by_len.insert((end - start, start));
    }

    /// The length of the gap that started here, or zero.
    fn remove(&mut self, start: usize) -> usize {
        self.by_start.remove(&start).inspect(|&len| _ = self.by_len.remove(&(len, start))).unwrap_or(0)
    }

    /// The start of the smallest gap that is long enough.
    fn take(&mut self, wanted: usize) -> Option<usize> {
        let &(len, start) = self.by_len.range((wanted, 0)..).next()?;
        self.remove(start);
        if len > wanted {
            self.add(start + wanted..start + len);
        }
        Some(start)
    }
}

#[derive(Default)]
struct Space {
    whole: Range<usize>,
    gaps: Gaps,
    used: usize,
    has_stub: bool,
}

tancho_vm::shared! {
    static SPACE: RefCell<Space> = RefCell::default();
}

fn map(len: usize) -> Option<usize> {
    let wish = (map as *const () as usize).saturating_sub(GAP + len) / SMALLEST * SMALLEST;
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: a fresh mapping aliases nothing. Without `MAP_FIXED` the address is only a wish.
    let start = unsafe { libc::mmap(wish as *mut _, len, libc::PROT_NONE, flags, -1, 0) };
    (start != libc::MAP_FAILED).then_some(start as usize)
}

/// The addresses that code can have. They are reserved at the first call, and are none if that fails.
pub fn code_space(limit: usize) -> Range<u64> {
    SPACE.with_borrow_mut(|space| {
        let mut len = limit + SLACK;
        while space.whole.is_empty() && len >= SMALLEST {
            if let Some(start) = map(len) {
                space.whole = start..start + len;
                space.gaps.add(start + STUB_ROOM..start + len);
            }
            len = len / 2 / SMALLEST * SMALLEST;
        }
        space.whole.start as u64..space.whole.end as u64
    })
}

/// The memory that live code takes.
pub fn code_bytes() -> usize {
    SPACE.with_borrow(|space| space.used)
}

/// `None` if executable memory is denied.
fn write(start: usize, bytes: &[u8]) -> Option<()> {
    let first = start / page_size() * page_size();
    // SAFETY: the pages are part of the reservation, and no compiled code runs until they are executable again.
    let protect = |access| unsafe { libc::mprotect(first as *mut _, start + bytes.len() - first, access) } == 0;
    protect(libc::PROT_READ | libc::PROT_WRITE).then_some(())?;
    // SAFETY: the range is a gap, and writable.
    unsafe { (start as *mut u8).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    // SAFETY: the range is readable.
    let is_coherent = unsafe { coherence::clear_cache(start as *const _, bytes.len()) }.is_ok();
    if !protect(libc::PROT_READ | libc::PROT_EXEC) {
        if code_bytes() > 0 {
            tancho_vm::fatal("the system no longer allows executable memory; run with --disable-jit");
        }
        return None;
    }
    (is_coherent && coherence::pipeline_flush_mt().is_ok()).then_some(())
}

pub struct MachineCode {
    address: usize,
    len: usize,
    pub compile_time: Duration,
    pub line_table: LineTable,
}

impl MachineCode {
    /// `None` if there is no room for it, or it could not run.
    pub fn place(Assembly { mut bytes, links, stub, compile_time, line_table }: Assembly) -> Option<MachineCode> {
        let (start, has_stub) = SPACE.with_borrow(|space| (space.whole.start, space.has_stub));
        if !has_stub {
            write(start, Some(&*stub).filter(|stub| start != 0 && stub.len() <= STUB_ROOM)?)?;
            SPACE.with_borrow_mut(|space| space.has_stub = true);
        }
        let room = bytes.len().next_multiple_of(LINE);
        let address = SPACE.with_borrow_mut(|space| space.gaps.take(room))?;
        let is_written = links.iter().all(|link| link.apply(&mut bytes, address as u64).is_some())
            && write(address, &bytes).is_some();
        SPACE.with_borrow_mut(|space| space.used += room);
        Some(MachineCode { address, len: bytes.len(), compile_time, line_table }).filter(|_| is_written)
    }

    pub fn entry(&self) -> Entry {
        // SAFETY: the function was compiled with that signature.
        unsafe { std::mem::transmute::<usize, Entry>(self.address) }
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the pages are readable, and `self` keeps the range.
        unsafe { std::slice::from_raw_parts(self.address as *const u8, self.len) }
    }
}

/// Running code keeps its unit, and so this, alive.
impl Drop for MachineCode {
    fn drop(&mut self) {
        let room = self.len.next_multiple_of(LINE);
        SPACE.with_borrow_mut(|space| {
            space.gaps.add(self.address..self.address + room);
            space.used -= room;
        });
    }
}

#[test]
fn neighbouring_gaps_join_and_the_smallest_is_taken() {
    let mut gaps = Gaps::default();
    [0..10, 20..30, 50..55, 10..20].into_iter().for_each(|gap| gaps.add(gap));
    assert_eq!([4, 25, 5, 2].map(|len| gaps.take(len)), [Some(50), Some(0), Some(25), None]);
}
