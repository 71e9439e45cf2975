//! The handlers of every instruction but calls and operators.

mod control;
mod objects;
mod variables;

pub use control::*;
pub use objects::*;
pub use variables::*;
