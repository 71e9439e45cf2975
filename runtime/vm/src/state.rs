//! The state of the VM.

use crate::class::{self, Classes};
use crate::context::Context;
use crate::frame::Link;
use crate::heap::{Bump, Heap, SIZES};
use crate::object::Shapes;
use crate::side_ivars::SideIvars;
use crate::unwind::Unwind;
use crate::{Code, Gc, Marker, R, Trace, Value};
use std::hash::BuildHasher;
use std::mem::MaybeUninit;
use std::sync::atomic::AtomicUsize;

/// How the VM reaches the layers above it.
#[derive(Clone, Copy)]
pub struct Hooks {
    /// Runs code, given `self`, the context and bound parameters. Returns `THROWN` for an error.
    pub interpret: fn(Gc<Code>, Value, Value, &[Value]) -> Value,
    /// Something changed that code may rely on.
    pub changed: fn(class::Change),
    /// Serves `interrupt::request`: signals, preemption, finalisers.
    pub serve_interrupt: fn() -> R<()>,
    /// Writes out buffered output, without running Ruby code, before a fatal error.
    pub flush_output: fn(),
}

#[repr(C)]
pub struct Vm {
    /// Native code must stop when its stack pointer is below this. An interrupt raises it to the maximum.
    pub native_limit: AtomicUsize,
    /// The interpreter must stop when `stack_top` would pass this. An interrupt lowers it to zero.
    pub stack_limit: AtomicUsize,
    /// The innermost activation.
    pub frame: *mut Link,
    /// The first free word of the interpreter's stack.
    pub stack_top: *mut Value,
    pub bumps: [Bump; SIZES.len()],
    /// Why a `Throw` is in flight.
    pub unwind: Unwind,
    /// `$!`.
    pub current_error: Value,
    /// The top-level `self`.
    pub main: Value,
    /// `$VERBOSE`.
    pub verbose: Value,
    pub warn_deprecated: bool,
    /// Calls or loop turns before code is offered to the JIT.
    pub hot_threshold: i32,
    pub hash_seed: u64,
    pub hooks: Hooks,
    pub heap: Heap,
    pub(crate) classes: Classes,
    pub(crate) shapes: Shapes,
    pub(crate) side_ivars: SideIvars,
    pub(crate) context: Option<Gc<Context>>,
    /// The data of a `Gc` whose cell is being allocated.
    pub(crate) unborn: Option<*const dyn Trace>,
}

static mut VM: MaybeUninit<Vm> = MaybeUninit::uninit();

/// Do not hold the reference across a call into the VM.
#[inline(always)]
pub fn vm() -> &'static mut Vm {
    let state = (&raw mut VM).cast::<Vm>();
    // SAFETY: `boot` runs first, and only the thread with the lock uses more than the atomic fields.
    unsafe { &mut *state }
}

/// Makes the heap and the core classes. The collector stays off until `context::run_main`.
pub fn boot(hooks: Hooks) {
    let state = Vm {
        native_limit: AtomicUsize::new(0),
        stack_limit: AtomicUsize::new(0),
        frame: std::ptr::null_mut(),
        stack_top: std::ptr::null_mut(),
        bumps: [Bump::default(); _],
        unwind: Unwind::Raise(Value::NIL),
        current_error: Value::NIL,
        main: Value::NIL,
        verbose: Value::FALSE,
        warn_deprecated: false,
        hot_threshold: i32::MAX,
        hash_seed: std::hash::RandomState::new().hash_one(0),
        hooks,
        // The heap takes its share of the address space that the tables leave.
        classes: Classes::new(),
        heap: Heap::new(),
        shapes: Shapes::new(),
        side_ivars: SideIvars::default(),
        context: None,
        unborn: None,
    };
    // SAFETY: nothing refers to the VM yet.
    unsafe { (&raw mut VM).write(MaybeUninit::new(state)) };
    class::boot();
    vm().main = class::OBJECT.new_object();
}

impl Trace for Vm {
    fn trace(&self, marker: &mut Marker) {
        marker.mark_all(&[self.current_error, self.main]);
        self.unwind.trace(marker);
        self.context.trace(marker);
        if let Some(data) = self.unborn {
            // SAFETY: `allocate_native` holds the data while the pointer is set.
            unsafe { (*data).trace(marker) };
        }
    }
}

/// Ends the process for a fault that Ruby code cannot be told of.
pub fn fatal(message: &str) -> ! {
    (vm().hooks.flush_output)();
    eprintln!("tancho: {message}");
    std::process::exit(1)
}
