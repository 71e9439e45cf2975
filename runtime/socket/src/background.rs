//! The resolver cannot be interrupted, so each query has a thread of its own, which is left to finish alone if the
//! program stops waiting.

use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Once, mpsc};
use std::time::{Duration, Instant};
use tancho_system::{concurrency, errno};
use tancho_vm::R;

/// `None` if the time runs out.
pub fn in_background<T: Send + 'static>(
    timeout: Option<Duration>,
    query: impl FnOnce() -> T + Send + 'static,
) -> R<Option<T>> {
    // SAFETY: the call takes only integers, and nothing else owns the descriptor that it makes.
    let done = Arc::new(match unsafe { libc::eventfd(0, libc::EFD_CLOEXEC) } {
        -1 => return Err(errno::raise(errno::last(), "eventfd(2)", "")),
        fd => unsafe { OwnedFd::from_raw_fd(fd) },
    });
    let ((sender, answer), bell, running) = (mpsc::channel(), done.clone(), Running::new());
    let spawned = tancho_vm::interrupt::without_signals(|| {
        std::thread::Builder::new().name("resolver".into()).spawn(move || {
            _ = sender.send(query());
            drop(running);
            // SAFETY: the call takes only integers.
            unsafe { libc::eventfd_write(bell.as_raw_fd(), 1) };
        })
    });
    let thread = spawned
        .map_err(|failure| errno::raise(failure.raw_os_error().unwrap_or(libc::EAGAIN), "pthread_create(3)", ""))?;
    concurrency::wait_for_fds(&mut [libc::pollfd { fd: done.as_raw_fd(), events: libc::POLLIN, revents: 0 }], timeout)?;
    // With the answer in, the thread only has to let go of the descriptor.
    Ok(answer.try_recv().ok().inspect(|_| _ = thread.join()))
}

static RUNNING: AtomicUsize = AtomicUsize::new(0);

/// Counts a query. The child of a fork would inherit any lock that one holds inside the C library, so a fork waits.
struct Running;

impl Running {
    fn new() -> Running {
        /// A query that takes longer is waiting for the network, and holds no lock meanwhile.
        const PATIENCE: Duration = Duration::from_millis(100);
        static REGISTER: Once = Once::new();

        extern "C" fn before_fork() {
            let start = Instant::now();
            while RUNNING.load(SeqCst) > 0 && start.elapsed() < PATIENCE {
                std::thread::sleep(Duration::from_micros(200));
            }
        }

        extern "C" fn in_child() {
            RUNNING.store(0, SeqCst);
        }

        // SAFETY: the handlers touch only an atomic.
        REGISTER.call_once(|| _ = unsafe { libc::pthread_atfork(Some(before_fork), None, Some(in_child)) });
        RUNNING.fetch_add(1, SeqCst);
        Running
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        RUNNING.fetch_sub(1, SeqCst);
    }
}
