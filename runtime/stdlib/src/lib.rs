//! The libraries that are native in CRuby.

mod bigdecimal;
mod digest;
mod escape;
mod json;
mod psych;
mod stringio;
mod strscan;
mod zlib;

use tancho_vm::{Encoding, R, Str, id, send};

/// Links the libraries in. Each defines its classes when it is required.
pub fn init() {}

fn to_utf8(text: Str) -> R<Str> {
    send(text, id!("encode"), &[Encoding::UTF_8.value()])?.to_str()
}

/// How many bytes come before the first special one. Blocks are tested at once, if `is_special` has no branch.
#[inline(always)]
fn len_before(bytes: &[u8], is_special: impl Fn(u8) -> bool) -> usize {
    const BLOCK: usize = 16;
    let is_plain = |block: &&[u8; BLOCK]| block.iter().fold(0, |found, &byte| found | u8::from(is_special(byte))) == 0;
    let passed = bytes.as_chunks().0.iter().take_while(is_plain).count() * BLOCK;
    passed + bytes[passed..].iter().take_while(|&&byte| !is_special(byte)).count()
}
