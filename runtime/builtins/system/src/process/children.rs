//! Forking, exiting and waiting for children.

use crate::concurrency;
use crate::syscall::{Int, outcome, signed};
use tancho_vm::{Array, R, Value, ruby};

#[ruby("Primitive::Sys.fork")]
fn fork(_: Value) -> R<i64> {
    concurrency::fork()
}

#[ruby("Primitive::Sys.exit")]
fn exit(_: Value, status: Int) {
    // SAFETY: the call takes only an integer.
    unsafe { libc::_exit(status.0) }
}

/// The pid or negated errno, and the status.
#[ruby("Primitive::Sys.waitpid")]
fn wait(_: Value, pid: Int, flags: Int) -> R<Array> {
    let mut status = 0;
    // SAFETY: the call fills the status.
    let mut call = || unsafe { libc::waitpid(pid.0, &mut status, flags.0) };
    let found = if flags.0 & libc::WNOHANG == 0 {
        signed(concurrency::blocking_call(|| call() as isize)?)
    } else {
        outcome(call())
    };
    Ok(Array::pair(found, i64::from(status)))
}

/// Handles a signal that the process has just sent to itself.
#[ruby("Primitive::Processes.serve_signals")]
fn serve_signals(_: Value) -> R<()> {
    tancho_vm::interrupt::poll()
}
