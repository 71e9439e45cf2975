//! Tracing, coverage and the parser, as Ruby tools use them.

/// Links the crate in.
pub fn init() {}
