//! The parser and the compiler recurse as deeply as the source nests, and a fiber's stack is small.
//! So they run on a stack of their own, of which only the touched pages cost memory.

use corosensei::stack::DefaultStack;
use std::sync::{Mutex, MutexGuard, PoisonError};

const SIZES: [usize; 2] = [256 << 20, 32 << 20];
const MARGIN: usize = 1 << 20;

/// One for all threads, which mostly take turns.
fn spare() -> MutexGuard<'static, Option<(DefaultStack, usize)>> {
    static SPARE: Mutex<Option<(DefaultStack, usize)>> = Mutex::new(None);
    SPARE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The address below which recursion must stop.
#[derive(Clone, Copy)]
pub struct StackLimit(usize);

impl StackLimit {
    pub fn is_exceeded(self) -> bool {
        stack_address() < self.0
    }
}

fn stack_address() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

/// The stack counts towards `ulimit -d` in full, so under a tight one the large size would starve the heap.
fn sizes() -> &'static [usize] {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: `limit` is valid for writes.
    unsafe { libc::getrlimit(libc::RLIMIT_DATA, &mut limit) };
    if (limit.rlim_cur as usize) / 8 < SIZES[0] { &SIZES[1..] } else { &SIZES }
}

pub fn with_large_stack<T>(action: impl FnOnce(StackLimit) -> T) -> T {
    let allocate = || sizes().iter().find_map(|&size| Some((DefaultStack::new(size).ok()?, size)));
    let kept = spare().take();
    let Some((mut stack, size)) = kept.or_else(allocate) else {
        return action(StackLimit(stack_address() - MARGIN / 4));
    };
    let result = corosensei::on_stack(&mut stack, || action(StackLimit(stack_address() - size + MARGIN)));
    *spare() = Some((stack, size));
    result
}
