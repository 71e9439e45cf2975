//! Forking, exiting and waiting for children.

use crate::concurrency;
use crate::syscall::{Int, outcome};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use tancho_vm::{Array, R, Value, ruby};

#[ruby("Primitive::Sys.fork")]
fn fork(_: Value) -> i64 {
    // SAFETY: only this native thread runs Ruby code, and `after_fork` sees to the helpers that are lost.
    let pid = outcome(unsafe { libc::fork() });
    if pid == 0 {
        concurrency::after_fork();
    }
    pid
}

#[ruby("Primitive::Sys.exit")]
fn exit(_: Value, status: Int) {
    // SAFETY: the call takes only an integer.
    unsafe { libc::_exit(status.0) }
}

/// Lets other threads run until the child may have ended.
fn await_change(pid: i32, flags: i32) -> R<()> {
    #[cfg(target_os = "linux")]
    if pid > 0 && flags == 0 {
        // SAFETY: the call takes only integers, and gives a descriptor that nothing else owns.
        let handle = unsafe {
            let fd = libc::syscall(libc::SYS_pidfd_open, pid, 0) as i32;
            (fd >= 0).then(|| OwnedFd::from_raw_fd(fd))
        };
        if let Some(handle) = handle {
            let entry = libc::pollfd { fd: handle.as_raw_fd(), events: libc::POLLIN, revents: 0 };
            return concurrency::wait_for_fds(&mut [entry], None).map(drop);
        }
    }
    concurrency::sleep_briefly()
}

/// The pid or negated errno, and the status.
#[ruby("Primitive::Sys.waitpid")]
fn wait(_: Value, pid: Int, flags: Int) -> R<Array> {
    loop {
        let mut status = 0;
        // SAFETY: the call fills the status.
        let found = outcome(unsafe { libc::waitpid(pid.0, &mut status, flags.0 | libc::WNOHANG) });
        if found != 0 || flags.0 & libc::WNOHANG != 0 {
            return Ok(Array::pair(found, i64::from(status)));
        }
        await_change(pid.0, flags.0)?;
    }
}

/// Handles a signal that the process has just sent to itself.
#[ruby("Primitive::Processes.serve_signals")]
fn serve_signals(_: Value) -> R<()> {
    tancho_vm::interrupt::poll()
}
