//! The ways in which a program can reach the builtins that read their caller's frame.
//!
//! Compiled code drops dead locals, and has no frame to read. It allows only for the ways that exist so far, and is
//! thrown away when the program opens another.

use crate::builtin::{Builtin, Effects};
use crate::{Id, Proc, Value, class, id};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// The names of the builtins that read locals or forward calls, aliases included.
static NAMES: Mutex<Vec<Id>> = Mutex::new(Vec::new());
static HAS_OBJECTS: AtomicBool = AtomicBool::new(false);
static ANY_CALL_READS_LOCALS: AtomicBool = AtomicBool::new(false);
static OPENS_FRAMES: AtomicBool = AtomicBool::new(false);

/// The name that changes when an answer of this module does.
pub fn trigger() -> Id {
    id!("%indirect_reflection")
}

fn switch_on(flag: &AtomicBool) {
    if !flag.swap(true, Relaxed) {
        class::name_changed(trigger());
    }
}

/// Whether there is a Method or UnboundMethod of a builtin that reads its caller's frame.
#[inline]
pub fn has_objects() -> bool {
    HAS_OBJECTS.load(Relaxed)
}

/// Whether compiled code has to keep the locals of every frame in an environment, where any callee can find them.
pub fn opens_frames() -> bool {
    OPENS_FRAMES.load(Relaxed)
}

/// Notes that built-in code has been handed `callable`, and may call it at any time, with no frame of the program
/// in between.
pub fn note_handed_over(callable: Value) {
    if has_objects() && behind(callable).ivar(id!("%reads_locals")).is_truthy() {
        switch_on(&OPENS_FRAMES);
    }
}

/// Whether code that calls methods of these names may have its locals read.
pub fn may_read_locals(mut called: impl Iterator<Item = Id>) -> bool {
    let names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    ANY_CALL_READS_LOCALS.load(Relaxed) || called.any(|name| names.contains(&name))
}

/// Notes that `builtin` is now the method `name`.
#[inline]
pub(crate) fn note_definition(builtin: &Builtin, name: Id) {
    if builtin.effects.has(Effects::LOCALS) || builtin.effects.has(Effects::FORWARDS) {
        add_name(name);
    }
}

fn add_name(name: Id) {
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    if !names.contains(&name) {
        names.push(name.pin());
        drop(names);
        class::name_changed(trigger());
    }
}

/// Notes a new Method or UnboundMethod of `builtin`.
pub fn note_method_object(object: Value, builtin: &Builtin) {
    if builtin.effects.has(Effects::FRAME) {
        object.init_ivar(id!("%reads_frame"), Value::TRUE);
        switch_on(&HAS_OBJECTS);
    }
    if builtin.effects.has(Effects::LOCALS) {
        object.init_ivar(id!("%reads_locals"), Value::TRUE);
        keep_all_locals();
    }
}

/// Makes compiled code keep its dead locals from now on.
pub(crate) fn keep_all_locals() {
    switch_on(&ANY_CALL_READS_LOCALS);
}

/// The Method of a Proc that was made from one.
fn behind(callable: Value) -> Value {
    callable.cast().and_then(Proc::native_data).unwrap_or(callable)
}

/// Whether `value` is such an object, or its Proc.
#[inline]
pub fn is_reader(value: Value) -> bool {
    has_objects() && behind(value).ivar(id!("%reads_frame")).is_truthy()
}
