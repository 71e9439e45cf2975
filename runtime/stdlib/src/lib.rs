//! The libraries that are native in CRuby.

mod bigdecimal;
mod digest;
mod escape;
mod json;
mod psych;
mod specials;
mod stringio;
mod strscan;
mod zlib;

use tancho_vm::{Encoding, R, Str, id, send};

/// Links the libraries in. Each defines its classes when it is required.
pub fn init() {}

fn to_utf8(text: Str) -> R<Str> {
    send(text, id!("encode"), &[Encoding::UTF_8.value()])?.to_str()
}
