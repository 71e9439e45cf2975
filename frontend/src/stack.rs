//! The parser and the compiler recurse as deeply as the source nests, and a fiber's stack is small.
//! So they run on a stack of their own, of which only the touched pages cost memory.

use corosensei::stack::DefaultStack;
use std::cell::Cell;

const SIZES: [usize; 2] = [256 << 20, 32 << 20];
const MARGIN: usize = 1 << 20;

thread_local! {
    static SPARE: Cell<Option<(DefaultStack, usize)>> = const { Cell::new(None) };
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
    let Some((mut stack, size)) = SPARE.take().or_else(allocate) else {
        return action(StackLimit(stack_address() - MARGIN / 4));
    };
    let result = corosensei::on_stack(&mut stack, || action(StackLimit(stack_address() - size + MARGIN)));
    SPARE.set(Some((stack, size)));
    result
}
