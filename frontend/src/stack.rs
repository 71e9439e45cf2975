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

pub fn with_large_stack<T>(action: impl FnOnce(StackLimit) -> T) -> T {
    let allocate = || SIZES.into_iter().find_map(|size| Some((DefaultStack::new(size).ok()?, size)));
    let kept = spare().take();
    let Some((mut stack, size)) = kept.or_else(allocate) else {
        return action(StackLimit(stack_address() - MARGIN / 4));
    };
    let result = corosensei::on_stack(&mut stack, || action(StackLimit(stack_address() - size + MARGIN)));
    *spare() = Some((stack, size));
    result
}
