//! Sockets and name lookup.

/// Links the crate in.
pub fn init() {}
