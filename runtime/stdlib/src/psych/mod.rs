//! YAML events for Psych, on a port of libyaml that keeps its C interface.

mod emitter;
mod parser;
mod wide;

use std::ffi::CStr;

/// # Safety
/// `text` must be null, or a C string that outlives the result.
unsafe fn c_bytes<'a, T>(text: *const T) -> Option<&'a [u8]> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text.cast()) }.to_bytes())
}

/// By the numbers of `Psych::Parser::UTF8` and its siblings.
fn encoding_numbered(number: i64) -> libyaml_rs::yaml_encoding_t {
    match number {
        1 => libyaml_rs::YAML_UTF8_ENCODING,
        2 => libyaml_rs::YAML_UTF16LE_ENCODING,
        3 => libyaml_rs::YAML_UTF16BE_ENCODING,
        _ => libyaml_rs::YAML_ANY_ENCODING,
    }
}
