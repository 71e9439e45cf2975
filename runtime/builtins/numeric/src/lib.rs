//! Integer, Float, Rational, Complex, Math and Random.

/// Makes the classes and constants of this crate, before its builtins are defined.
pub fn init() {}
