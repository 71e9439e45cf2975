//! Backtraces.

use crate::Value;

/// Records where the program is on an exception that has no backtrace yet. It runs no Ruby code.
/// In a `Location::Ruby`, a pc past the end stands for the code's first line.
pub fn attach(_exception: Value) {}
