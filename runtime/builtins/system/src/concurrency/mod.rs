//! Threads, fibers and signals.

use std::time::Duration;
use tancho_vm::{R, interrupt};

pub fn init() {}

/// Waits until one of `fds` is ready (a closed one is, with `POLLNVAL`), and counts them. Zero means the time is up.
pub fn wait_for_fds(fds: &mut [libc::pollfd], timeout: Option<Duration>) -> R<usize> {
    let millis = timeout.map_or(-1, |timeout| timeout.as_micros().div_ceil(1000).min(i32::MAX as u128) as i32);
    loop {
        // SAFETY: the pointer and length are those of a slice.
        match usize::try_from(unsafe { libc::poll(fds.as_mut_ptr(), fds.len() as _, millis) }) {
            Ok(ready) => return Ok(ready),
            Err(_) => interrupt::poll()?,
        }
    }
}

/// Lets other threads run, between attempts at something that cannot be polled.
pub fn sleep_briefly() -> R<()> {
    wait_for_fds(&mut [], Some(Duration::from_millis(1))).map(drop)
}

/// Whether a system call may block without holding up another thread.
pub fn is_only_thread() -> bool {
    true
}

/// Runs in the child of a fork, where only the current thread lives on.
pub fn after_fork() {}
