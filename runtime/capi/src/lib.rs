//! The C extension API.

/// Links the crate in.
pub fn init() {}
