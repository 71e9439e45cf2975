//! Grapheme clusters and normal forms.

use super::{Pieces, between, check_valid};
use tancho_unicode::cluster_len;
use tancho_vm::{Array, Block, Encoding, Id, R, Str, Value, bail, ruby};
use unicode_normalization::UnicodeNormalization;

/// Valid bytes of a Unicode encoding, as Rust text.
fn to_rust(bytes: &[u8], encoding: Encoding) -> String {
    encoding.chars(bytes).filter_map(|bytes| char::from_u32(encoding.scheme().decode(bytes))).collect()
}

#[ruby("String#grapheme_clusters")]
fn grapheme_clusters(this: Str, block: Block) -> R {
    let pieces = Pieces::new(block, Array::EMPTY_CAPACITY);
    let text = pieces.source(this);
    let (bytes, encoding, mut at) = (text.bytes(), text.encoding(), 0);
    while at < bytes.len() {
        let rest = &bytes[at..];
        let code_points = std::iter::successors(encoding.decode(rest).map(|first| (first, 0)), |&((_, len), start)| {
            Some((encoding.decode(&rest[start + len..])?, start + len))
        });
        let cluster = if encoding.is_unicode() { cluster_len(code_points.map(|(point, _)| point)) } else { 0 };
        let len = cluster.max(encoding.char_len(rest));
        pieces.add(between(text, at, at + len))?;
        at += len;
    }
    pieces.finish(this)
}

#[ruby("Primitive::Strings.normalize")]
fn normalize(_: Value, text: Str, form: Value) -> R<Str> {
    let encoding = text.encoding();
    if encoding == Encoding::US_ASCII {
        return Ok(text.copy());
    } else if !encoding.is_unicode() {
        bail!(COMPATIBILITY_ERROR, "Unicode Normalization not appropriate for {}", encoding.name());
    }
    // ASCII is in every form already.
    let source = if text.is_ascii() { String::new() } else { to_rust(text.bytes(), encoding) };
    let normal: String = match form.as_symbol().map(Id::bytes).as_deref() {
        Some(b"nfc") => source.nfc().collect(),
        Some(b"nfd") => source.nfd().collect(),
        Some(b"nfkc") => source.nfkc().collect(),
        Some(b"nfkd") => source.nfkd().collect(),
        _ => bail!(ARGUMENT_ERROR, "Invalid normalization form {}.", form.to_s()?),
    };
    check_valid(text)?;
    if text.is_ascii() {
        return Ok(text.copy());
    }
    let out = Str::with_capacity(normal.len(), encoding);
    normal.chars().filter_map(|it| encoding.encode(it as u32)).for_each(|bytes| out.push_bytes(&bytes));
    Ok(out)
}
