//! Array, Hash, Range, Struct and their kin.

/// Makes the classes and constants of this crate, before its builtins are defined.
pub fn init() {}
