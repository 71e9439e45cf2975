//! Exceptions and other non-local exits. They travel as `Err(Throw)`, with the reason kept in the VM.

use crate::error::local_jump_error;
use crate::{Env, Marker, Module, Proc, R, Trace, Value, id, vm};

/// Proof that the VM holds a reason to unwind. Pass it on with `?`, or call `take` before running Ruby code.
#[derive(Debug)]
pub struct Throw(());

#[derive(Clone, Copy)]
pub enum Unwind {
    Raise(Value),
    /// To the call that was given this block.
    Break {
        block: Proc,
        value: Value,
    },
    /// Out of the method or lambda that runs in `env`; without one, out of the frame that is unwinding.
    Return {
        env: Option<Env>,
        value: Value,
    },
    /// To Rust code that knows the tag, such as `catch`. Only `ensure` sees it on the way.
    Tagged {
        tag: Value,
        value: Value,
    },
}

impl Unwind {
    #[inline]
    pub fn throw(self) -> Throw {
        vm().unwind = self;
        Throw(())
    }
}

impl Throw {
    /// For native code that has seen `Value::THROWN`.
    #[inline(always)]
    pub fn pending() -> Throw {
        Throw(())
    }

    #[inline]
    pub fn take(self) -> Unwind {
        std::mem::replace(&mut vm().unwind, Unwind::Raise(Value::NIL))
    }

    /// Like `take`, at the base of a stack, which `break` and `return` cannot leave.
    pub fn take_at_stack_base(self) -> Unwind {
        match self.take() {
            Unwind::Break { value, .. } => local_jump_error("break from proc-closure", id!("break"), value).take(),
            Unwind::Return { value, .. } => local_jump_error("unexpected return", id!("return"), value).take(),
            other => other,
        }
    }

    /// The exception if it is a `class`; otherwise unwinding goes on.
    pub fn rescue(self, class: impl Into<Module>) -> R {
        match self.take() {
            Unwind::Raise(exception) if exception.is_a(class) => Ok(exception),
            other => Err(other.throw()),
        }
    }

    /// The value if this is `Tagged` with `wanted`; otherwise unwinding goes on.
    pub fn catch(self, wanted: Value) -> R {
        match self.take() {
            Unwind::Tagged { tag, value } if tag == wanted => Ok(value),
            other => Err(other.throw()),
        }
    }
}

/// Runs `cleanup` after `result` came about, as `ensure` does.
pub fn ensure<T>(result: R<T>, cleanup: impl FnOnce() -> R<()>) -> R<T> {
    let (result, previous) = (result.map_err(Throw::take), vm().current_error);
    if let Err(Unwind::Raise(exception)) = result {
        vm().current_error = exception;
    }
    let cleaned = cleanup();
    vm().current_error = previous;
    cleaned?;
    result.map_err(Unwind::throw)
}

impl Trace for Unwind {
    fn trace(&self, marker: &mut Marker) {
        match *self {
            Unwind::Raise(exception) => marker.mark(exception),
            Unwind::Break { block, value } => marker.mark_all(&[block.value(), value]),
            Unwind::Return { env, value } => marker.mark_all(&[env.into(), value]),
            Unwind::Tagged { tag, value } => marker.mark_all(&[tag, value]),
        }
    }
}
