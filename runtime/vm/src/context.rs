//! Stacks that Ruby code runs on: the mechanism under Fibers and Threads.
//!
//! Each context is a coroutine of one root loop, so any context can switch to any other.

use crate::frame::{self, Link};
use crate::interrupt::{self, stack_pointer};
use crate::{Env, Gc, Marker, R, Trace, Value, bail, heap, vm};
use corosensei::stack::{DefaultStack, Stack};
use corosensei::{Coroutine, CoroutineResult, Yielder};
use std::cell::RefCell;

const MAIN_STACK_BYTES: usize = 24 << 20;
/// What Rust code may use between two polls.
const NATIVE_MARGIN: usize = 256 << 10;
/// Room past the limit for the frames that compiled code hands back.
const VALUE_MARGIN: usize = 640 << 10;
/// How far below its last known stack pointer a switch may save registers.
const SWITCH_FRAME_BYTES: usize = 512;
const MOST_SPARE_STACKS: usize = 32;
/// A context that is never finished costs this much, in touched pages, until it is collected.
const ACCOUNTED_BYTES: usize = 16 << 10;

type Next = Option<Gc<Context>>;

/// The stack of interpreter frames.
struct ValueStack {
    base: *mut Value,
    bytes: usize,
}

impl Drop for ValueStack {
    fn drop(&mut self) {
        // SAFETY: the mapping is this stack's own.
        unsafe { libc::munmap(self.base.cast(), self.bytes) };
    }
}

thread_local! {
    static SPARE_STACKS: RefCell<Vec<(DefaultStack, ValueStack)>> = const { RefCell::new(Vec::new()) };
}

struct Stacks {
    coroutine: Coroutine<(), Next, Next>,
    values: ValueStack,
    native_base: usize,
    native_limit: usize,
}

pub struct Context {
    /// Gone once the context has finished.
    stacks: Option<Box<Stacks>>,
    yielder: *const Yielder<(), Next>,
    native_top: usize,
    frame: *mut Link,
    stack_top: *mut Value,
    current_error: Value,
    /// What its frames may be in the middle of changing, if there has been a collection since it stopped.
    borrowed_natives: RefCell<Vec<Value>>,
    /// Objects that are being inspected, compared or hashed, for `guard_recursion`.
    pub(crate) in_progress: foldhash::HashSet<(crate::Id, Value, Value)>,
    /// The Fiber that this context runs, for its owner to set.
    pub owner: Value,
    /// The environment that the context's block was made in, on another stack.
    pub origin: Option<Env>,
    /// Keeps this context's own `$~` and `$_` in place of the origin's.
    pub(crate) origin_variables: Option<Env>,
}

impl Context {
    /// A context that will run `body(owner)`, and then switch for good to the context which that returns.
    pub fn new(stack_bytes: usize, owner: Value, body: fn(Value) -> Gc<Context>) -> R<Gc<Context>> {
        let stacks = take_stacks(stack_bytes).or_else(|| {
            heap::collect(true);
            take_stacks(stack_bytes)
        });
        let Some(stacks) = stacks else { bail!(FIBER_ERROR, "can't allocate machine stack to fiber") };
        Ok(Context::on(stacks, owner, move || Some(body(current().owner))))
    }

    fn on(
        (native, values): (DefaultStack, ValueStack),
        owner: Value,
        body: impl FnOnce() -> Next + 'static,
    ) -> Gc<Context> {
        let (native_base, native_limit) = (native.base().get(), native.limit().get() + NATIVE_MARGIN);
        let coroutine = Coroutine::with_stack(native, move |yielder: &Yielder<(), Next>, ()| {
            current().edit().yielder = yielder;
            body()
        });
        Gc::internal(Context {
            stack_top: values.base,
            stacks: Some(Box::new(Stacks { coroutine, values, native_base, native_limit })),
            yielder: std::ptr::null(),
            native_top: native_base,
            frame: std::ptr::null_mut(),
            current_error: Value::NIL,
            borrowed_natives: Default::default(),
            in_progress: Default::default(),
            owner,
            origin: None,
            origin_variables: None,
        })
    }

    pub fn is_finished(&self) -> bool {
        self.stacks.is_none()
    }

    /// The innermost activation of a context that is not running.
    pub fn saved_frame(&self) -> *mut Link {
        self.frame
    }

    /// Frees the stacks of a context that is not running, without unwinding them.
    pub fn discard(&mut self) {
        self.frame = std::ptr::null_mut();
        let Some(mut stacks) = self.stacks.take() else { return };
        if !stacks.coroutine.started() {
            stacks.coroutine.force_unwind();
        }
        // SAFETY: nothing will run on the stack again; what its frames own is leaked.
        unsafe { stacks.coroutine.force_reset() };
        let Stacks { coroutine, values, .. } = *stacks;
        let spare = (coroutine.into_stack(), values);
        SPARE_STACKS.with_borrow_mut(|all| all.extend((all.len() < MOST_SPARE_STACKS).then_some(spare)));
    }

    fn trace_stacks(&self, marker: &mut Marker, native_top: usize, frame: *mut Link, stack_top: *mut Value) {
        let Some(stacks) = &self.stacks else { return };
        // SAFETY: these are the used parts of the two stacks, and the chain of frames on them.
        unsafe {
            marker.mark_conservatively(native_top, stacks.native_base);
            marker.mark_conservatively(stacks.values.base as usize, stack_top as usize);
            frame::trace_environments(frame, marker);
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.discard();
    }
}

impl Trace for Context {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.current_error, self.owner]);
        self.origin.trace(marker);
        self.origin_variables.trace(marker);
        if !vm().context.is_some_and(|running| std::ptr::eq(running.get(), self)) {
            // Their write barriers can wait until it runs again, so minor collections pass over an idle context.
            let found = marker.set_aside_borrowed_natives(|marker| {
                self.trace_stacks(marker, self.native_top, self.frame, self.stack_top)
            });
            if !found.is_empty() {
                self.borrowed_natives.replace(found);
            }
        }
    }

    fn outside_bytes(&self) -> usize {
        ACCOUNTED_BYTES
    }
}

fn take_stacks(bytes: usize) -> Option<(DefaultStack, ValueStack)> {
    let value_bytes = bytes / 8 + VALUE_MARGIN;
    let spare = SPARE_STACKS.with_borrow_mut(|all| {
        all.iter().rposition(|(_, values)| values.bytes == value_bytes).map(|found| all.swap_remove(found))
    });
    spare.or_else(|| {
        let native = DefaultStack::new(bytes + NATIVE_MARGIN).ok()?;
        Some((native, ValueStack { base: heap::reserve(value_bytes)?.cast(), bytes: value_bytes }))
    })
}

#[inline]
pub fn current() -> Gc<Context> {
    vm().context.expect("a running context")
}

/// The lowest native stack pointer, and the highest top of the interpreter's stack.
pub(crate) fn limits() -> (usize, usize) {
    let stacks = current().get().stacks.as_ref().expect("the stacks of the running context");
    (stacks.native_limit, stacks.values.base as usize + stacks.values.bytes - VALUE_MARGIN)
}

/// Runs `target`, which must not be finished. Returns when some context switches back to this one.
#[inline(always)]
pub fn switch_to(target: Gc<Context>) {
    assert!(!target.is_finished(), "a switch to a finished context");
    let this = current().edit();
    (this.frame, this.stack_top, this.current_error) = (vm().frame, vm().stack_top, vm().current_error);
    this.native_top = stack_pointer() - SWITCH_FRAME_BYTES;
    // SAFETY: the yielder lives at the base of the running stack.
    unsafe { &*this.yielder }.suspend(Some(target));
}

/// Runs `program` in the first context, with the collector on, until it returns.
pub fn run_main(program: impl FnOnce() + 'static) {
    let stacks = take_stacks(MAIN_STACK_BYTES).unwrap_or_else(|| heap::out_of_memory());
    let main = heap::keep_forever(Context::on(stacks, Value::NIL, || {
        vm().heap.disabled = false;
        program();
        None
    }));
    let mut next = Some(main);
    while let Some(context) = next {
        let state = vm();
        (state.frame, state.stack_top, state.current_error) = (context.frame, context.stack_top, context.current_error);
        state.context = Some(context);
        interrupt::restore_limits();
        context.borrowed_natives.borrow_mut().drain(..).for_each(Value::write_barrier);
        let Some(stacks) = &mut context.edit().stacks else { return };
        next = match stacks.coroutine.resume(()) {
            CoroutineResult::Yield(next) => next,
            CoroutineResult::Return(next) => {
                context.edit().discard();
                next
            }
        };
    }
}

#[inline(never)]
pub(crate) fn trace_running(marker: &mut Marker) {
    let mut saved = [0usize; 20];
    // SAFETY: stores the callee-saved registers in `saved`, where the scan finds them.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!(
            "mov [rdi], rbx", "mov [rdi + 8], rbp", "mov [rdi + 16], r12",
            "mov [rdi + 24], r13", "mov [rdi + 32], r14", "mov [rdi + 40], r15",
            in("rdi") saved.as_mut_ptr(),
        );
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!(
            "stp x19, x20, [x0]", "stp x21, x22, [x0, 16]", "stp x23, x24, [x0, 32]",
            "stp x25, x26, [x0, 48]", "stp x27, x28, [x0, 64]", "str x29, [x0, 80]",
            "stp d8, d9, [x0, 96]", "stp d10, d11, [x0, 112]", "stp d12, d13, [x0, 128]", "stp d14, d15, [x0, 144]",
            in("x0") saved.as_mut_ptr(),
        );
    }
    current().trace_stacks(marker, stack_pointer().min(saved.as_ptr() as usize), vm().frame, vm().stack_top);
    std::hint::black_box(&saved);
}
