//! What the system gives: address space, pages, and the limits on them.

use std::path::Path;
use std::sync::OnceLock;

pub(super) const HUGE_PAGE: usize = 2 << 20;
const COMMIT_STEP: usize = 1 << 20;

fn map(bytes: usize, protection: i32) -> Option<*mut u8> {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: a fresh anonymous mapping aliases nothing.
    let start = unsafe { libc::mmap(std::ptr::null_mut(), bytes, protection, flags, -1, 0) };
    (start != libc::MAP_FAILED).then_some(start.cast())
}

/// Zeroed pages that take no memory until they are touched. All of them count towards `ulimit -d`.
pub fn reserve(bytes: usize) -> Option<*mut u8> {
    map(bytes, libc::PROT_READ | libc::PROT_WRITE)
}

/// Address space that reads as zeros, and is never freed. Only the committed part, at its start, can be written and
/// counts towards `ulimit -d` and the system's commit limit.
pub struct Reservation {
    start: *mut u8,
    len: usize,
    committed: usize,
}

impl Reservation {
    pub fn new(bytes: usize) -> Option<Reservation> {
        let len = bytes.next_multiple_of(COMMIT_STEP);
        Some(Reservation { start: map(len, libc::PROT_READ)?, len, committed: 0 })
    }

    #[inline(always)]
    pub fn start(&self) -> *mut u8 {
        self.start
    }

    pub fn committed(&self) -> usize {
        self.committed
    }

    /// Makes the first `bytes` writable, or as many as there are. False if the system refuses.
    #[inline]
    #[must_use]
    pub fn commit(&mut self, bytes: usize) -> bool {
        bytes <= self.committed || self.extend(bytes.next_multiple_of(COMMIT_STEP).min(self.len))
    }

    /// Gives back the address space beyond the first `bytes`, or beyond the committed part.
    pub(super) fn truncate(&mut self, bytes: usize) {
        let len = bytes.next_multiple_of(COMMIT_STEP).clamp(self.committed, self.len);
        // SAFETY: the pages are part of this mapping, and have never been written.
        unsafe { libc::munmap(self.start.wrapping_add(len).cast(), self.len - len) };
        self.len = len;
    }

    #[cold]
    fn extend(&mut self, end: usize) -> bool {
        let (from, protection) = (self.start.wrapping_add(self.committed), libc::PROT_READ | libc::PROT_WRITE);
        // SAFETY: the pages are part of this mapping.
        let is_granted = unsafe { libc::mprotect(from.cast(), end - self.committed, protection) } == 0;
        if is_granted {
            self.committed = end;
        }
        is_granted
    }
}

pub fn page_size() -> usize {
    // SAFETY: `sysconf` only reads.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// Gives the system back the pages that lie wholly inside a range.
///
/// # Safety
/// Nothing in the range may be read before it is written again.
pub(super) unsafe fn discard(start: usize, bytes: usize) {
    let page = page_size();
    let (first, end) = (start.next_multiple_of(page), (start + bytes) / page * page);
    // SAFETY: the caller's promise.
    unsafe { libc::madvise(first as *mut _, end.saturating_sub(first), libc::MADV_DONTNEED) };
}

/// Has the system back committed pages now. It is only advice, which old kernels ignore.
pub(super) fn populate(start: usize, bytes: usize) {
    #[cfg(target_os = "linux")]
    // SAFETY: it changes no contents.
    unsafe {
        libc::madvise(start as *mut _, bytes, libc::MADV_POPULATE_WRITE)
    };
}

pub(super) fn prefer_huge_pages(start: usize, bytes: usize) {
    #[cfg(target_os = "linux")]
    // SAFETY: it changes no contents.
    unsafe {
        libc::madvise(start as *mut _, bytes, libc::MADV_HUGEPAGE)
    };
}

pub(super) fn physical() -> usize {
    // SAFETY: `sysconf` only reads.
    page_size() * unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) } as usize
}

/// `usize::MAX` for no limit.
fn resource_limit(resource: libc::c_int) -> usize {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: `limit` is valid for writes.
    unsafe { libc::getrlimit(resource as _, &mut limit) };
    limit.rlim_cur as usize
}

/// About how much more can be mapped under `ulimit -v`.
pub(super) fn address_space_left() -> usize {
    let mut left = resource_limit(libc::RLIMIT_AS as _);
    // SAFETY: the mapping was made just to see that it could be.
    let unmap = |start: *mut u8, bytes| unsafe { libc::munmap(start.cast(), bytes) };
    while left != usize::MAX
        && left > COMMIT_STEP
        && map(left, libc::PROT_NONE).map(|start| unmap(start, left)).is_none()
    {
        left -= left / 8;
    }
    left
}

/// The lowest memory limit of the control groups that `membership`, as in `/proc/self/cgroup`, puts a process in.
pub fn control_group_limit(membership: &str, read: impl Fn(&Path) -> Option<String>) -> Option<usize> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                ("/sys/fs/cgroup/memory", "memory.limit_in_bytes")
            }
            _ => return None,
        };
        // A container sees its own group at the root, whatever path it is told.
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| read(&Path::new(root).join(group).join(file))?.trim().parse().ok()).min()
    };
    membership.lines().filter_map(limit_of).min()
}

/// What counts towards `ulimit -d`.
fn data_in_use() -> Option<usize> {
    const DATA_FIELD: usize = 5;
    let pages: usize = std::fs::read_to_string("/proc/self/statm").ok()?.split(' ').nth(DATA_FIELD)?.parse().ok()?;
    Some(pages * page_size())
}

/// How large a heap that has `committed` bytes may become, leaving room for what the process needs besides.
pub(super) fn heap_limit(committed: usize) -> usize {
    static CONTROL_GROUP: OnceLock<Option<usize>> = OnceLock::new();
    let read = |path: &Path| std::fs::read_to_string(path).ok();
    let group = CONTROL_GROUP.get_or_init(|| control_group_limit(&read(Path::new("/proc/self/cgroup"))?, read));
    let data = Some(resource_limit(libc::RLIMIT_DATA as _)).filter(|&limit| limit != usize::MAX);
    let data = data.map(|limit| limit.saturating_sub(data_in_use().unwrap_or(0).saturating_sub(committed)));
    group.iter().copied().chain(data).min().map_or(usize::MAX, |limit| limit / 8 * 7)
}

/// Puts `errno` back when it is dropped. An extension may allocate between a system call and its look at that.
pub(super) struct SavedErrno(i32);

impl SavedErrno {
    pub fn new() -> SavedErrno {
        // SAFETY: this thread's own variable.
        SavedErrno(unsafe { *libc::__errno_location() })
    }
}

impl Drop for SavedErrno {
    fn drop(&mut self) {
        // SAFETY: as above.
        unsafe { *libc::__errno_location() = self.0 };
    }
}
