//! The poll that serves signals, preemption and stack limits.

use crate::frame::{self, Location};
use crate::{R, Throw, context, error, vm};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};

static REQUESTED: AtomicBool = AtomicBool::new(false);
static POLLS_PUT_OFF: AtomicU32 = AtomicU32::new(0);

/// Makes running Ruby code call `Hooks::serve_interrupt` soon. Safe in a signal handler, or on another thread.
pub fn request() {
    REQUESTED.store(true, SeqCst);
    vm().native_limit.store(usize::MAX, SeqCst);
    vm().stack_limit.store(0, SeqCst);
}

#[inline]
pub(crate) fn restore_limits() {
    let (native_limit, stack_limit) = context::limits();
    vm().native_limit.store(native_limit, std::sync::atomic::Ordering::Release);
    vm().stack_limit.store(stack_limit, SeqCst);
    if REQUESTED.load(SeqCst) {
        request();
    }
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let pointer: usize;
    // SAFETY: reads a register.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags));
    }
    pointer
}

/// Serves interrupts, which may run any Ruby code, and raises SystemStackError when the native stack is low.
/// Call it in recursive Rust code, and in loops that a program can make endless.
#[inline(always)]
pub fn poll() -> R<()> {
    if stack_pointer() < vm().native_limit.load(std::sync::atomic::Ordering::Relaxed) { serve() } else { Ok(()) }
}

/// Like `poll`, but it keeps built-in Ruby atomic.
#[inline(always)]
pub fn poll_in_built_in() -> R<()> {
    let is_due = stack_pointer() < vm().native_limit.load(std::sync::atomic::Ordering::Relaxed);
    if is_due && !is_put_off() { serve() } else { check_stack() }
}

/// Built-in Ruby is atomic, as C is. A request waits for the program's code, or a blocking call, unless built-in Ruby
/// has asked so often that it may be in a long loop.
#[cold]
pub fn is_put_off() -> bool {
    const MOST_POLLS: u32 = 10_000;
    let in_ruby = |location| if let Location::Ruby(code, _) = location { Some(code) } else { None };
    REQUESTED.load(SeqCst)
        && frame::locations(vm().frame).find_map(in_ruby).is_some_and(|code| code.is_prelude())
        && POLLS_PUT_OFF.fetch_add(1, SeqCst) < MOST_POLLS
}

/// The end of the interpreter's stack, which `Vm::stack_limit` hides while there is a request.
pub fn real_stack_limit() -> usize {
    context::limits().1
}

#[cold]
#[inline(never)]
pub fn serve() -> R<()> {
    POLLS_PUT_OFF.store(0, SeqCst);
    if stack_pointer() < context::limits().0 {
        return Err(stack_overflow());
    }
    if std::mem::take(&mut vm().heap.is_exhausted) {
        return Err(error::no_memory());
    }
    if std::mem::take(&mut vm().heap.has_grown) {
        crate::heap::ask_loops_to_clear_stacks();
    }
    let requested = REQUESTED.swap(false, SeqCst);
    restore_limits();
    if requested { (vm().hooks.serve_interrupt)() } else { Ok(()) }
}

#[cold]
pub fn stack_overflow() -> Throw {
    error!(SYSTEM_STACK_ERROR, "stack level too deep")
}

/// Raises SystemStackError when the native stack is low. It serves no interrupts, so it runs no Ruby code.
#[inline(always)]
pub fn check_stack() -> R<()> {
    let is_low = |limit| stack_pointer() < limit;
    if is_low(vm().native_limit.load(std::sync::atomic::Ordering::Relaxed)) && is_low(context::limits().0) {
        return Err(stack_overflow());
    }
    Ok(())
}

/// Runs `body` with every signal held back. A thread that starts in there never takes one that is meant for the program.
pub fn without_signals<T>(body: impl FnOnce() -> T) -> T {
    // SAFETY: the sets are locals, and all zeroes is a valid one.
    unsafe {
        let (mut all, mut usual) = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_BLOCK, &all, &mut usual);
        let result = body();
        libc::pthread_sigmask(libc::SIG_SETMASK, &usual, std::ptr::null_mut());
        result
    }
}
