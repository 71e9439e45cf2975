//! Kernel, Module, Proc, Exception and the rest of the object model.

mod kernel;
pub mod loading;
mod model;
pub mod program;

pub use model::{Binding, MethodObject, Signature};

/// Makes the classes and constants of this crate, before its builtins are defined.
pub fn init() {
    kernel::init();
    model::init();
}
