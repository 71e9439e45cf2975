//! The libraries that are native in CRuby.

/// Links the libraries in. Each defines its classes when it is required.
pub fn init() {}
