//! A child process that exists only to run another program.
//!
//! It borrows this one's memory until then. A `fork` would copy the page tables, and make every later write to the
//! heap fault once, which takes milliseconds in a large application.

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr::null_mut;

const STACK_BYTES: usize = 64 << 10;
const COULD_NOT_START: c_int = 127;

struct Task<F> {
    exec: F,
    /// The signals that were blocked before all were.
    mask: libc::sigset_t,
}

extern "C" fn run<F: Fn()>(task: *mut c_void) -> c_int {
    // SAFETY: the parent's task outlives its use here, and these calls are allowed after a fork.
    unsafe {
        let task = &*task.cast::<Task<F>>();
        // A handler would act on the parent's memory.
        for signal in 1..=libc::SIGRTMAX() {
            let mut action: libc::sigaction = std::mem::zeroed();
            if libc::sigaction(signal, null_mut(), &mut action) == 0
                && ![libc::SIG_DFL, libc::SIG_IGN].contains(&action.sa_sigaction)
            {
                libc::signal(signal, libc::SIG_DFL);
            }
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, &task.mask, null_mut());
        (task.exec)();
        libc::_exit(COULD_NOT_START)
    }
}

/// Runs `exec` in a child, and gives its pid. `exec` must not allocate or write to memory but its stack, and returns
/// only if it fails. A child that `changes_identity` gets its own memory, as libc would change every thread's too.
pub fn start<F: Fn()>(changes_identity: bool, exec: F) -> std::io::Result<i32> {
    let mut stack = Vec::<u128>::with_capacity(STACK_BYTES / size_of::<u128>());
    // SAFETY: no signal is handled while the child shares memory, and this thread, with the stack and the task, waits
    // until it no longer does.
    unsafe {
        let (mut all, mut mask) = (MaybeUninit::uninit(), MaybeUninit::zeroed());
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), mask.as_mut_ptr());
        let mut task = Task { exec, mask: mask.assume_init() };
        let (top, argument) = (stack.spare_capacity_mut().as_mut_ptr_range().end.cast(), (&raw mut task).cast());
        let pid = match changes_identity {
            true => match libc::fork() {
                0 => run::<F>(argument),
                pid => pid,
            },
            false => libc::clone(run::<F>, top, libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD, argument),
        };
        let outcome = if pid < 0 { Err(std::io::Error::last_os_error()) } else { Ok(pid) };
        libc::pthread_sigmask(libc::SIG_SETMASK, &task.mask, null_mut());
        outcome
    }
}
