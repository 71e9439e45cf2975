//! What tools for Ruby programmers stand on: tracing, coverage, the parser, and figures about memory.
//!
//! Nothing here runs until a program asks for it.

mod coverage;
mod memory;
mod prism;
mod spots;
mod tracing;

/// Links the crate in.
pub fn init() {}
