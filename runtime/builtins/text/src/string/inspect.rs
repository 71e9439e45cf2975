//! Showing a string as a literal.

use tancho_unicode::Property;
use tancho_vm::{Encoding, Str, ruby};

/// Characters with an escape of their own, and the letters that stand for them.
pub const NAMED_ESCAPES: (&[u8], &[u8]) = (b"\"\\\n\r\t\x0c\x0b\x08\x07\x1b", b"\"\\nrtfvbae");

pub fn is_printable(code: u32, encoding: Encoding) -> bool {
    if code < 0x80 {
        (0x20..0x7f).contains(&code)
    } else if encoding.is_unicode() {
        Property::printable().contains(code)
    } else {
        encoding != Encoding::BINARY && encoding != Encoding::US_ASCII && code >= 0xa0
    }
}

/// Writes an ASCII character that needs no numeric escape. `next` is the character after it.
#[inline]
pub fn push_ascii(out: Str, code: u32, next: impl FnOnce() -> Option<u32>) -> bool {
    let Ok(byte) = u8::try_from(code) else { return false };
    if let Some(index) = NAMED_ESCAPES.0.iter().position(|&named| named == byte) {
        out.push_bytes(&[b'\\', NAMED_ESCAPES.1[index]]);
    } else if byte == b'#' && next().and_then(char::from_u32).is_some_and(|next| "{$@".contains(next)) {
        out.push_str("\\#");
    } else if (b' '..=b'~').contains(&byte) {
        out.push_bytes(&[byte]);
    } else {
        return false;
    }
    true
}

#[inline]
pub fn hex_digits(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 0xf].map(|nibble| b"0123456789ABCDEF"[usize::from(nibble)])
}

pub fn push_byte_escape(out: Str, byte: u8) {
    out.push_bytes([*br"\x", hex_digits(byte)].as_flattened());
}

pub fn push_unicode_escape(out: Str, code: u32) {
    match code.to_be_bytes() {
        [0, 0, high, low] => out.push_bytes([*br"\u", hex_digits(high), hex_digits(low)].as_flattened()),
        _ => out.push_str(&format!("\\u{{{code:X}}}")),
    }
}

#[ruby("String#inspect")]
pub fn inspect(this: Str) -> Str {
    let (encoding, out) = (this.encoding(), Str::with_capacity(this.len() + 2, Encoding::for_inspect()));
    let is_plain = |byte: &u8| matches!(byte, b' ' | b'!' | b'$'..=b'[' | b']'..=b'~');
    let mut rest = this.bytes();
    out.push_str("\"");
    while !rest.is_empty() {
        let plain =
            if encoding.is_ascii_compatible() { rest.iter().take_while(|byte| is_plain(byte)).count() } else { 0 };
        let (bytes, after) = rest.split_at(if plain > 0 { plain } else { encoding.char_len(rest) });
        match encoding.decode(bytes).filter(|_| !encoding.is_dummy()) {
            _ if plain > 0 => out.push_bytes(bytes),
            Some((code, _)) if push_ascii(out, code, || Some(encoding.decode(after)?.0)) => {}
            Some((code, _)) if encoding == out.encoding() && is_printable(code, encoding) => out.push_bytes(bytes),
            Some((code, _)) if encoding.is_unicode() => push_unicode_escape(out, code),
            Some((code @ 0x100.., _)) => out.push_str(&format!("\\x{{{code:X}}}")),
            Some((code, _)) => push_byte_escape(out, code as u8),
            None if encoding.is_dummy() && bytes[0].is_ascii_control() && push_ascii(out, bytes[0].into(), || None) => {
            }
            None => bytes.iter().for_each(|&byte| push_byte_escape(out, byte)),
        }
        rest = after;
    }
    out.push_str("\"");
    out
}
