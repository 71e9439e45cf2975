//! Builtins that read their caller's frame, once a program can reach them under another name or through an object.
//!
//! Compiled code drops dead locals, and has no frame to read. It allows for calls that name such a builtin; from the
//! first alias or Method object on, it allows for any call.

use crate::builtin::Builtin;
use crate::{Id, Proc, Value, class, id, vm};

/// The name that changes when `is_indirect` becomes true.
pub fn trigger() -> Id {
    id!("%indirect_reflection")
}

#[inline]
pub fn is_indirect() -> bool {
    vm().reflects_indirectly
}

fn start() {
    if !std::mem::replace(&mut vm().reflects_indirectly, true) {
        class::name_changed(trigger());
    }
}

/// Notes that `builtin` is now also the method `name`.
pub(crate) fn note_definition(builtin: &Builtin, name: Id) {
    let is_own_name = || builtin.names.iter().any(|own| own.ends_with(&format!("#{name}")));
    if builtin.reads_locals() && !is_own_name() {
        start();
    }
}

/// Notes a Method or UnboundMethod of a builtin that reads its caller's frame.
pub fn note_method_object(object: Value) {
    object.init_ivar(id!("%reads_frame"), Value::TRUE);
    start();
}

/// Whether `value` is such an object, or its Proc.
#[inline]
pub fn is_reader(value: Value) -> bool {
    let method = || value.cast().and_then(Proc::native_data).unwrap_or(value);
    is_indirect() && method().ivar(id!("%reads_frame")).is_truthy()
}
