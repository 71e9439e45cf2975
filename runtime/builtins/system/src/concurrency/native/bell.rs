//! What a native thread sleeps on: a futex that carries a set of notes.

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::{Duration, Instant};

const ASLEEP: u32 = 1 << 31;

/// Any thread may ring it, and one waits.
pub struct Bell(AtomicU32);

impl Bell {
    pub const fn new() -> Bell {
        Bell(AtomicU32::new(0))
    }

    /// Safe in a signal handler.
    pub fn ring(&self, notes: u32) {
        if self.0.fetch_or(notes, SeqCst) == ASLEEP {
            self.futex(libc::FUTEX_WAKE, 1, None);
        }
    }

    pub fn has_rung(&self) -> bool {
        self.0.load(SeqCst) & !ASLEEP != 0
    }

    /// Takes the notes that were rung, waiting for some. Zero means the time is up.
    pub fn wait(&self, deadline: Option<Instant>) -> u32 {
        loop {
            let notes = self.0.swap(0, SeqCst) & !ASLEEP;
            if notes != 0 {
                return notes;
            }
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            if left == Some(Duration::ZERO) {
                return 0;
            } else if self.0.compare_exchange(0, ASLEEP, SeqCst, SeqCst).is_ok() {
                self.futex(libc::FUTEX_WAIT, ASLEEP, left);
            }
        }
    }

    fn futex(&self, operation: i32, value: u32, timeout: Option<Duration>) {
        let timeout = timeout.map(crate::syscall::timespec);
        let timeout = timeout.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
        // SAFETY: the word and the time-out outlive the call.
        unsafe {
            libc::syscall(libc::SYS_futex, self.0.as_ptr(), operation | libc::FUTEX_PRIVATE_FLAG, value, timeout)
        };
    }
}
