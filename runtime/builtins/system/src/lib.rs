//! IO, files, processes, time and threads.

/// Makes the classes and constants of this crate, before its builtins are defined.
pub fn init() {}
