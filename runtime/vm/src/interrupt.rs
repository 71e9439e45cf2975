//! The poll that serves signals, preemption and stack limits.

use crate::{R, Throw, context, error, vm};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

static REQUESTED: AtomicBool = AtomicBool::new(false);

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

#[cold]
#[inline(never)]
pub fn serve() -> R<()> {
    if stack_pointer() < context::limits().0 {
        return Err(stack_overflow());
    }
    if std::mem::take(&mut vm().heap.is_exhausted) {
        return Err(error::no_memory());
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
