//! Regexp and MatchData.

/// Makes the classes and constants of this crate, before its builtins are defined.
pub fn init() {}
