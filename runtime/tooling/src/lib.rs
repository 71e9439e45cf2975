//! What tools for Ruby programmers stand on: tracing, coverage, profiles, the parser, and figures about memory.
//!
//! Nothing here runs until a program asks for it.

mod coverage;
mod memory;
mod prism;
pub mod profiler;
mod spots;
mod tracing;

/// Links the crate in.
pub fn init() {}
