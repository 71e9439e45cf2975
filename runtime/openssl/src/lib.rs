//! The binding to OpenSSL.

/// Links the crate in.
pub fn init() {}
