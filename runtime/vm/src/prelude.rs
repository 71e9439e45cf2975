//! The part of the core library that is written in Ruby. Start-up only indexes it.

use crate::{Code, Gc, Id, Module};

/// Where a method's text is.
pub struct Definition {}

/// Compiles a method at its first lookup. It runs no Ruby code.
pub fn compile(_definition: &'static Definition, _owner: Module, name: Id) -> Gc<Code> {
    crate::fatal(&format!("no prelude method {name}"))
}
