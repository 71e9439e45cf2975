//! The headers, which the executable carries so that it can build extensions on its own.

use tancho_vm::{Array, Str, Value, ruby};

const HEADERS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/headers.rs"));

/// Each header's path and text.
#[ruby("Primitive::Extensions.headers", library = "headers")]
fn headers(_: Value) -> Array {
    HEADERS.iter().map(|&(path, text)| Array::pair(path, text)).collect()
}

/// Differs between builds whose headers differ.
#[ruby("Primitive::Extensions.headers_digest")]
fn digest(_: Value) -> &'static str {
    env!("HEADERS_DIGEST")
}

#[ruby("Primitive::Extensions.exports?", library = "headers")]
fn exports(_: Value, name: Str) -> bool {
    crate::loader::find_symbol(libc::RTLD_DEFAULT, name.bytes()).is_some()
}
