//! Stacks that Ruby code runs on: the mechanism under Fibers and Threads.
//!
//! Each native thread has a root loop. Its contexts are coroutines of that loop, so any of them can switch to any
//! other. The VM's fields describe the running context, of which there is at most one, on the thread with the lock.

use crate::frame::{self, Link};
use crate::interrupt::{self, stack_pointer};
use crate::stacks::{Layout, Mapping};
use crate::unwind::Unwind;
use crate::{Env, Gc, Marker, R, Trace, Value, bail, heap, vm};
use corosensei::{Coroutine, CoroutineResult, Yielder};
use std::cell::{Cell, RefCell};
use tancho_frontend::Names;

const MAIN_STACK_BYTES: usize = 24 << 20;
/// How far below its last known stack pointer a switch may save registers.
const SWITCH_FRAME_BYTES: usize = 512;
/// A context that is never finished costs this much, in touched pages, until it is collected.
const ACCOUNTED_BYTES: usize = 16 << 10;

/// The context to run next. None ends the root loop.
type Next = Option<Gc<Context>>;
type Registers = [usize; 20];
type Wrapper = fn(&mut dyn FnMut());

thread_local! {
    static IS_RUNNING_HERE: Cell<bool> = const { Cell::new(false) };
}

crate::shared! {
    /// Wraps the root loop of each native thread but the first, for a profiler to set up its clock.
    pub static AROUND_THREAD: Cell<Wrapper> = Cell::new(|run| run());
}

struct Stacks {
    coroutine: Coroutine<(), Next, Next, Mapping>,
    layout: Layout,
}

pub struct Context {
    /// Gone once the context has finished.
    stacks: Option<Box<Stacks>>,
    yielder: *const Yielder<(), Next>,
    native_top: usize,
    frame: *mut Link,
    stack_top: *mut Value,
    current_error: Value,
    /// What was in flight when its thread released the lock.
    unwind: Unwind,
    /// The frames that run without the lock, as they were when `step_in` last returned to them.
    unlocked_frames: Vec<usize>,
    /// What its frames may be in the middle of changing, if there has been a collection since it stopped.
    borrowed_natives: RefCell<Vec<Value>>,
    /// Objects that are being inspected, compared or hashed, for `guard_recursion`.
    pub(crate) in_progress: crate::recursion::InProgress,
    /// What `Kernel#catch` is waiting for.
    pub catch_tags: Vec<Value>,
    /// The Fiber that this context runs, for its owner to set.
    pub owner: Value,
    /// The environment that the context's block was made in, on another stack.
    pub origin: Option<Env>,
    /// Keeps this context's own `$~` and `$_` in place of the origin's.
    pub(crate) origin_variables: Option<Env>,
}

impl Context {
    /// A context that will run `body(owner)`, and then switch for good to the context which that returns.
    pub fn new(stack_bytes: usize, owner: Value, body: fn(Value) -> Next) -> R<Gc<Context>> {
        let mapping = Mapping::take(stack_bytes).or_else(|| {
            heap::collect(true);
            Mapping::take(stack_bytes)
        });
        let Some(mapping) = mapping else { bail!(FIBER_ERROR, "can't allocate machine stack to fiber") };
        Ok(Context::on(mapping, owner, move || body(current().owner)))
    }

    fn on(mapping: Mapping, owner: Value, body: impl FnOnce() -> Next + 'static) -> Gc<Context> {
        let layout = mapping.layout();
        let coroutine = Coroutine::with_stack(mapping, move |yielder: &Yielder<(), Next>, ()| {
            current().edit().yielder = yielder;
            body()
        });
        Gc::internal(Context {
            stack_top: layout.value_base(),
            stacks: Some(Box::new(Stacks { coroutine, layout })),
            yielder: std::ptr::null(),
            native_top: layout.native_base(),
            frame: std::ptr::null_mut(),
            current_error: Value::NIL,
            unwind: Unwind::Raise(Value::NIL),
            unlocked_frames: Vec::new(),
            borrowed_natives: Default::default(),
            in_progress: Default::default(),
            catch_tags: Vec::new(),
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
        stacks.coroutine.into_stack().give_back();
    }

    #[inline(always)]
    fn save(&mut self, native_top: usize) {
        (self.frame, self.stack_top, self.current_error) = (vm().frame, vm().stack_top, vm().current_error);
        self.native_top = native_top;
    }

    fn trace_stacks(&self, marker: &mut Marker, native_top: usize, frame: *mut Link, stack_top: *mut Value) {
        let Some(stacks) = &self.stacks else { return };
        let copied = self.unlocked_frames.as_ptr_range();
        // SAFETY: these are the used parts of the two stacks, a copy, and the chain of frames on them.
        unsafe {
            marker.mark_conservatively(copied.start as usize, copied.end as usize);
            marker.mark_conservatively(native_top, stacks.layout.native_base());
            marker.mark_conservatively(stacks.layout.value_base() as usize, stack_top as usize);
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
        self.unwind.trace(marker);
        self.catch_tags.trace(marker);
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

#[inline]
pub fn current() -> Gc<Context> {
    vm().context.expect("a running context")
}

/// Whether the running context is on the calling native thread. Safe in a signal handler.
#[inline]
pub fn is_running_here() -> bool {
    IS_RUNNING_HERE.get()
}

/// The lowest native stack pointer, and the highest top of the interpreter's stack.
pub(crate) fn limits() -> (usize, usize) {
    let layout = current().get().stacks.as_ref().expect("the stacks of the running context").layout;
    (layout.native_limit(), layout.value_limit())
}

#[inline(always)]
fn load(context: Gc<Context>) {
    let state = vm();
    (state.frame, state.stack_top, state.current_error) = (context.frame, context.stack_top, context.current_error);
    state.context = Some(context);
    interrupt::restore_limits();
    context.borrowed_natives.borrow_mut().drain(..).for_each(Value::write_barrier);
}

fn vacate() {
    IS_RUNNING_HERE.set(false);
    (vm().context, vm().frame) = (None, std::ptr::null_mut());
}

fn suspend(context: Gc<Context>, native_top: usize) {
    context.edit().save(native_top);
    context.edit().unwind = std::mem::replace(&mut vm().unwind, Unwind::Raise(Value::NIL));
    vacate();
}

fn resume(context: Gc<Context>) {
    load(context);
    vm().unwind = std::mem::replace(&mut context.edit().unwind, Unwind::Raise(Value::NIL));
    IS_RUNNING_HERE.set(true);
}

/// Runs `target`, which must not be finished, nor another thread's. Returns when some context switches back.
#[inline(always)]
pub fn switch_to(target: Gc<Context>) {
    assert!(!target.is_finished(), "a switch to a finished context");
    let this = current().edit();
    this.save(stack_pointer() - SWITCH_FRAME_BYTES);
    // SAFETY: the yielder lives at the base of the running stack.
    unsafe { &*this.yielder }.suspend(Some(target));
}

/// Leaves the VM without a running context during `away`, which releases the lock and takes it again.
///
/// The collector sees the registers and the frames of the callers, but not those of `away`.
#[inline(never)]
pub fn step_aside(away: &mut dyn FnMut()) {
    let mut registers = Registers::default();
    let native_top = save_registers(&mut registers);
    let this = current();
    suspend(this, native_top);
    away();
    resume(this);
    this.edit().unlocked_frames.clear();
    std::hint::black_box(&registers);
}

/// Runs `work` in `context`, from inside its `step_aside`. The caller has taken the lock again.
pub fn step_in<T>(context: Gc<Context>, work: impl FnOnce() -> T) -> T {
    let native_top = context.native_top;
    resume(context);
    let result = work();
    std::hint::black_box(&result);
    copy_unlocked_frames(context, native_top);
    suspend(context, native_top);
    result
}

/// They may now hold objects, such as a callback's result, and will change while another thread collects.
#[inline(never)]
fn copy_unlocked_frames(context: Gc<Context>, end: usize) {
    let mut registers = Registers::default();
    let addresses = (save_registers(&mut registers)..end).step_by(size_of::<usize>());
    let copy = &mut context.edit().unlocked_frames;
    copy.clear();
    // SAFETY: this is the running stack. Volatile, as a word may be one that Rust deems uninitialised.
    copy.extend(addresses.map(|address| unsafe { (address as *const usize).read_volatile() }));
    std::hint::black_box(&registers);
}

fn root_loop(first: Gc<Context>) {
    IS_RUNNING_HERE.set(true);
    let mut next = Some(first);
    while let Some(context) = next {
        load(context);
        let Some(stacks) = &mut context.edit().stacks else { break };
        next = match stacks.coroutine.resume(()) {
            CoroutineResult::Yield(next) => next,
            CoroutineResult::Return(next) => {
                context.edit().discard();
                next
            }
        };
    }
    vacate();
}

/// Runs `program` in the first context, with the collector on, until it returns.
pub fn run_main(program: impl FnOnce() + 'static) {
    let mapping = Mapping::take(MAIN_STACK_BYTES).unwrap_or_else(|| heap::out_of_memory());
    root_loop(heap::keep_forever(Context::on(mapping, Value::NIL, || {
        vm().heap.disabled = false;
        program();
        None
    })));
}

/// What a new native thread needs in order to run Ruby code. Something else must keep the context alive.
pub struct ThreadStart {
    first: Gc<Context>,
    names: Names,
}

impl ThreadStart {
    pub fn new(first: Gc<Context>) -> ThreadStart {
        ThreadStart { first, names: Names::current() }
    }

    /// Runs contexts on the calling native thread, until one ends without a successor.
    ///
    /// # Safety
    /// The thread must hold the lock, now and whenever one of its contexts is running.
    pub unsafe fn run(self) {
        // SAFETY: names are used only by running contexts.
        unsafe { self.names.adopt() };
        AROUND_THREAD.get()(&mut || root_loop(self.first));
    }
}

/// Stores the callee-saved registers where a scan finds them, and gives the address to scan from.
#[inline(always)]
fn save_registers(saved: &mut Registers) -> usize {
    // SAFETY: there is room for them all.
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
    stack_pointer().min(saved.as_ptr() as usize)
}

#[inline(never)]
pub(crate) fn trace_running(marker: &mut Marker) {
    let mut registers = Registers::default();
    let native_top = save_registers(&mut registers);
    current().trace_stacks(marker, native_top, vm().frame, vm().stack_top);
    std::hint::black_box(&registers);
}
