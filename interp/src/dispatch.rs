//! How control passes from one handler to the next.
//!
//! A handler's last call becomes a jump only if no local has a destructor or has its address taken. So handlers
//! hold scalar fast paths only, and leave the rest to a `Step`, which is an ordinary function.

use crate::{tracing, unwinding};
use tancho_frontend::{Insn, Reg};
use tancho_vm::frame::Frame;
use tancho_vm::{Code, Gc, Op, R, Value, vm};

/// The position of the interpreter. It travels in three machine registers.
#[derive(Clone, Copy)]
pub struct At {
    pub op: *mut Op,
    pub registers: *mut Value,
    pub frame: *mut Frame,
}

pub type Handler = fn(*mut Op, *mut Value, *mut Frame) -> Value;

/// The op to go on at, in the innermost frame. Null when the interpreter returns `vm().stack_top[0]` to Rust.
pub type Step = *mut Op;

// SAFETY, for the methods of `At`: `op` is an op of the frame's code, `registers` are the frame's, and the frontend
// has checked that operands are registers of the iseq and that targets are its instructions.
impl At {
    #[inline(always)]
    pub fn op<'a>(self) -> &'a mut Op {
        unsafe { &mut *self.op }
    }

    #[inline(always)]
    pub fn frame<'a>(self) -> &'a mut Frame {
        unsafe { &mut *self.frame }
    }

    #[inline(always)]
    pub fn code(self) -> Gc<Code> {
        self.frame().code
    }

    #[inline(always)]
    pub fn get(self, register: u16) -> Value {
        unsafe { *self.registers.add(register as usize) }
    }

    #[inline(always)]
    pub fn set(self, register: u16, value: Value) {
        unsafe { *self.registers.add(register as usize) = value };
    }

    #[inline(always)]
    pub fn this(self) -> Value {
        self.get(Reg::SELF.0)
    }

    #[inline(always)]
    pub fn b(self) -> Value {
        self.get(self.op().b)
    }

    #[inline(always)]
    pub fn c(self) -> Value {
        self.get(self.op().c)
    }

    /// The value in `data`, which the code keeps alive.
    #[inline(always)]
    pub fn constant(self) -> Value {
        unsafe { Value::from_bits(self.op().data) }
    }

    /// What `data` points to. The handler knows the type, and `Threaded` owns it.
    #[inline(always)]
    pub fn data<'a, T>(self) -> &'a mut T {
        unsafe { &mut *(self.op().data as *mut T) }
    }

    #[inline(always)]
    pub fn pc(self) -> usize {
        unsafe { self.op.offset_from_unsigned(self.code().ops.get()) }
    }

    #[inline(always)]
    pub fn insn<'a>(self) -> &'a Insn {
        &self.code().get().iseq.insns[self.pc()]
    }

    #[inline(always)]
    pub fn following(self) -> At {
        At { op: self.op.wrapping_add(1), ..self }
    }

    #[inline(always)]
    pub fn run(self) -> Value {
        let handler = unsafe { std::mem::transmute::<usize, Handler>(self.op().handler) };
        handler(self.op, self.registers, self.frame)
    }

    #[inline(always)]
    pub fn next(self) -> Value {
        self.following().run()
    }

    /// Stores the result, and goes on.
    #[inline(always)]
    pub fn give(self, value: Value) -> Value {
        self.set(self.op().a, value);
        self.next()
    }

    #[inline(always)]
    pub fn jump(self) -> Value {
        At { op: self.op().data as *mut Op, ..self }.run()
    }

    #[inline(always)]
    pub fn branch(self, taken: bool) -> Value {
        if taken { self.jump() } else { self.next() }
    }

    #[inline(always)]
    pub fn pass_to(self, handler: Handler) -> Value {
        handler(self.op, self.registers, self.frame)
    }

    pub fn install(self, handler: Handler) {
        *(if tracing::is_armed(self.op()) { tracing::displaced(self) } else { &mut self.op().handler }) =
            handler as usize;
    }

    /// Starts the instruction again, with the handler that it has now.
    #[inline(always)]
    pub fn again(self) -> Step {
        tracing::without_events(self)
    }

    /// Records the position, for backtraces, unwinding and returns.
    #[inline(always)]
    pub fn save(self) {
        self.frame().link.place = self.op as usize;
    }

    /// Stores the result of an operation that may have run Ruby code, or starts unwinding.
    #[inline(always)]
    pub fn complete(self, result: R) -> Step {
        self.proceed(result.map(|value| At { registers: self.frame().registers, ..self }.set(self.op().a, value)))
    }

    #[inline(always)]
    pub fn proceed(self, result: R<()>) -> Step {
        if result.is_ok() { self.following().op } else { unwinding::unwind() }
    }
}

#[inline(always)]
pub fn take(step: Step) -> Value {
    let frame = vm().frame.cast::<Frame>();
    // SAFETY: the contract of `Step`.
    unsafe {
        if step.is_null() { *vm().stack_top } else { At { op: step, registers: (*frame).registers, frame }.run() }
    }
}

/// Declares handlers, whose bodies see their position as an `At`.
macro_rules! handlers {
    ($($(#[$meta:meta])* fn $name:ident $([$($generics:tt)*])? ($at:ident) $body:block)*) => {$(
        $(#[$meta])*
        pub fn $name$(<$($generics)*>)?(
            op: *mut tancho_vm::Op, registers: *mut tancho_vm::Value, frame: *mut tancho_vm::frame::Frame,
        ) -> tancho_vm::Value {
            let $at = $crate::dispatch::At { op, registers, frame };
            $body
        }
    )*};
}

/// Declares handlers whose bodies may do anything, and give a `Step`.
macro_rules! steps {
    ($($(#[$meta:meta])* fn $name:ident($at:ident) $body:block)*) => {$(
        $(#[$meta])*
        #[inline(never)]
        pub fn $name(
            op: *mut tancho_vm::Op, registers: *mut tancho_vm::Value, frame: *mut tancho_vm::frame::Frame,
        ) -> tancho_vm::Value {
            #[inline(never)]
            fn $name(op: *mut tancho_vm::Op, registers: *mut tancho_vm::Value, frame: *mut tancho_vm::frame::Frame) -> $crate::dispatch::Step {
                let $at = $crate::dispatch::At { op, registers, frame };
                $at.save();
                $body
            }
            $crate::dispatch::take($name(op, registers, frame))
        }
    )*};
}

pub(crate) use {handlers, steps};
