//! Exceptions, and jumps: `break`, `return` and `throw` on their way out of a callee.

use tancho_vm::unwind::{Throw, Unwind};
use tancho_vm::{Code, Env, Gc, Proc, Scope, Value, events, vm};

/// Whether the unit is still valid, and no tool has to see its frames unwind.
fn may_unwind(validity: &u64) -> bool {
    *validity != 0 && !events::is_wanted(events::RAISE | events::EXITS)
}

/// Ends the unwinding, which has reached its target.
fn arrive_with(value: Value) -> Value {
    Throw::pending().take();
    value
}

/// The exception that a call has just thrown, unless it threw something else or the interpreter has to see it.
pub extern "C" fn take_exception(validity: &u64) -> Value {
    match vm().unwind {
        Unwind::Raise(exception) if may_unwind(validity) => arrive_with(exception),
        _ => Value::UNDEF,
    }
}

/// Whether compiled code can pass `reason` on.
pub fn is_jump(reason: Unwind) -> bool {
    !matches!(reason, Unwind::Raise(_) | Unwind::Return { env: None, .. })
}

pub extern "C" fn is_jumping(validity: &u64) -> Value {
    (is_jump(vm().unwind) && may_unwind(validity)).into()
}

/// The value of the pending jump, if that is a `break` out of `given`, or out of a copy of it.
pub extern "C" fn take_break(given: Value) -> Value {
    match (vm().unwind, given.cast::<Proc>()) {
        (Unwind::Break { block, value }, Some(given)) if given.is_same_block(block) => arrive_with(value),
        _ => Value::UNDEF,
    }
}

/// The value of the pending jump, if that is a `return` from the frame of `own`.
pub extern "C" fn take_return(own: Env) -> Value {
    match vm().unwind {
        Unwind::Return { env, value } if env == Some(own) => arrive_with(value),
        _ => Value::UNDEF,
    }
}

/// The pending jump, to keep while an `ensure` body runs.
pub extern "C" fn take_jump() -> Value {
    Gc::internal(Throw::pending().take()).value()
}

/// Makes `stored` pending again, if it is from `take_jump`.
pub extern "C" fn resume_jump(stored: Value, validity: &u64) -> Value {
    let jump = stored.cast::<Gc<Unwind>>().filter(|reason| is_jump(**reason) && may_unwind(validity));
    jump.map(|reason| reason.throw()).is_some().into()
}

pub extern "C" fn start_return(code: Gc<Code>, self_value: Value, context: Value, value: Value) -> Value {
    tancho_interp::start_return(Scope { code, self_value, context, env: None }, value);
    Value::THROWN
}

pub extern "C" fn start_break(code: Gc<Code>, self_value: Value, context: Value, value: Value) -> Value {
    tancho_interp::start_break(Scope { code, self_value, context, env: None }, value);
    Value::THROWN
}
