//! The libraries that are native in CRuby.

mod digest;
mod escape;
mod json;
mod psych;
mod stringio;
mod strscan;
mod zlib;

/// Links the libraries in. Each defines its classes when it is required.
pub fn init() {}
