//! The libraries that are native in CRuby.

mod digest;
mod escape;
mod json;
mod psych;
mod stringio;
mod strscan;

/// Links the libraries in. Each defines its classes when it is required.
pub fn init() {}
