//! HTML and URL escaping, for `erb/escape` and `cgi/escape`. The strings are ASCII-compatible.

use crate::specials::Specials;
use tancho_vm::{CodeRange, Encoding, Str, Value, ruby};

/// Copies `text`, letting `rewrite` take over at each `special` byte and say how many bytes it has dealt with.
/// `None` if there is no such byte.
#[inline]
fn rewritten(text: Str, special: impl Fn(u8) -> bool, rewrite: impl Fn(&[u8], Str) -> usize) -> Option<Str> {
    let next = |bytes: &[u8]| bytes.iter().position(|&byte| special(byte));
    let (mut rest, mut plain) = (text.bytes(), next(text.bytes())?);
    let out = Str::with_capacity(text.len() + text.len() / 4, text.encoding());
    loop {
        out.push_bytes(&rest[..plain]);
        if plain == rest.len() {
            return Some(out);
        }
        rest = &rest[plain + rewrite(&rest[plain..], out)..];
        plain = next(rest).unwrap_or(rest.len());
    }
}

const ENTITIES: [(u8, &str); 6] =
    [(b'&', "&amp;"), (b'<', "&lt;"), (b'>', "&gt;"), (b'"', "&quot;"), (b'\'', "&#39;"), (b'\'', "&apos;")];

/// What each byte becomes in HTML, with the length of that in the last place.
const IN_HTML: [[u8; 8]; 256] = {
    let (mut table, mut index) = ([[0; 8]; 256], 0);
    while index < table.len() {
        table[index] = [index as u8, 0, 0, 0, 0, 0, 0, 1];
        index += 1;
    }
    index = ENTITIES.len();
    while index > 0 {
        index -= 1;
        let (byte, entity) = ENTITIES[index];
        table[byte as usize].split_at_mut(entity.len()).0.copy_from_slice(entity.as_bytes());
        table[byte as usize][7] = entity.len() as u8;
    }
    table
};

/// Nil if nothing needs escaping.
#[ruby("Primitive::Escaping.html", library = "escape")]
fn escape_html(_: Value, text: Str) -> Option<Str> {
    const BLOCK: usize = 32;
    const MARKUP: Specials<5> = Specials { listed: *b"&<>\"'", lowest: 0, highest: u8::MAX };
    let plain = MARKUP.plain_len(text.bytes());
    let (start, rest) = Some(text.bytes().split_at(plain)).filter(|(_, rest)| !rest.is_empty())?;
    let (out, mut buffer) = (Str::with_capacity(text.len() + rest.len() / 2 + 8, text.encoding()), [0; BLOCK * 6 + 2]);
    out.push_bytes(start);
    for block in rest.chunks(BLOCK) {
        if MARKUP.plain_len(block) == block.len() {
            out.push_bytes(block);
            continue;
        }
        let mut len = 0;
        for spelling in block.iter().map(|&byte| &IN_HTML[usize::from(byte)]) {
            buffer[len..len + spelling.len()].copy_from_slice(spelling);
            len += usize::from(spelling[7]);
        }
        out.push_bytes(&buffer[..len]);
    }
    Some(out.set_code_range(text.known_code_range().filter(|&range| range == CodeRange::Ascii)))
}

/// The code point and length of a reference such as `&#38;` or `&#x26;`.
fn numeric_reference(bytes: &[u8]) -> Option<(u32, usize)> {
    let (radix, start) = match bytes {
        [_, b'#', b'x' | b'X', ..] => (16, 3),
        [_, b'#', ..] => (10, 2),
        _ => return None,
    };
    let end = start + bytes[start..].iter().take_while(|&&byte| (byte as char).is_digit(radix)).count();
    let code = u32::from_str_radix(str::from_utf8(&bytes[start..end]).ok()?, radix).ok()?;
    (bytes.get(end) == Some(&b';')).then_some((code, end + 1))
}

#[ruby("Primitive::Escaping.unescape_html", library = "escape")]
fn unescape_html(_: Value, text: Str) -> Option<Str> {
    let encoding = text.encoding();
    let limit = match encoding {
        Encoding::UTF_8 => char::MAX as u32,
        Encoding::ISO_8859_1 => 0x100,
        _ => 0x80,
    };
    let unescape = |rest: &[u8], out: Str| {
        let named = ENTITIES.iter().find(|(_, entity)| rest.starts_with(entity.as_bytes()));
        let reference = named.map(|&(byte, entity)| (byte as u32, entity.len())).or_else(|| numeric_reference(rest));
        let decoded =
            reference.filter(|&(code, _)| code < limit).and_then(|(code, len)| Some((encoding.encode(code)?, len)));
        out.push_bytes(decoded.as_ref().map_or(b"&", |(bytes, _)| bytes));
        decoded.map_or(1, |(_, len)| len)
    };
    rewritten(text, |byte| byte == b'&', unescape)
}

#[ruby("Primitive::Escaping.url", library = "escape")]
fn escape_url(_: Value, text: Str, space_as_plus: bool) -> Str {
    let is_reserved = |byte: u8| !byte.is_ascii_alphanumeric() && !b"-._~".contains(&byte);
    let escape = |rest: &[u8], out: Str| {
        let digit = |nibble: u8| b"0123456789ABCDEF"[nibble as usize];
        match rest[0] {
            b' ' if space_as_plus => out.push_str("+"),
            byte => out.push_bytes(&[b'%', digit(byte >> 4), digit(byte & 0xf)]),
        }
        1
    };
    rewritten(text, is_reserved, escape).unwrap_or_else(|| text.copy())
}

#[ruby("Primitive::Escaping.unescape_url", library = "escape")]
fn unescape_url(_: Value, text: Str, plus_as_space: bool, encoding: Encoding) -> Str {
    let unescape = |rest: &[u8], out: Str| {
        let digit = |at: usize| Some((*rest.get(at)? as char).to_digit(16)? as u8);
        let (byte, len) = match (rest[0], digit(1).zip(digit(2))) {
            (b'+', _) => (b' ', 1),
            (_, Some((high, low))) => (high << 4 | low, 3),
            (percent, None) => (percent, 1),
        };
        out.push_bytes(&[byte]);
        len
    };
    let out = rewritten(text, |byte| byte == b'%' || (byte == b'+' && plus_as_space), unescape);
    let out = out.unwrap_or_else(|| text.copy()).set_encoding(encoding);
    if out.is_broken() { out.set_encoding(text.encoding()) } else { out }
}
