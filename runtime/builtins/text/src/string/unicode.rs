//! Grapheme clusters and normal forms.

use super::{Pieces, between, check_valid};
use tancho_vm::{Array, Block, Encoding, Id, R, Str, Value, bail, ruby};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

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
        let valid = if encoding.is_unicode() { encoding.valid_prefix_len(rest) } else { 0 };
        let mut take = |len: usize| {
            at += len;
            pieces.add(between(text, at - len, at))
        };
        if valid == 0 {
            take(encoding.char_len(rest))?;
        }
        for cluster in to_rust(&rest[..valid], encoding).graphemes(true) {
            take(cluster.chars().filter_map(|it| encoding.encode(it as u32)).map(|bytes| bytes.len()).sum())?;
        }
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
    let source = to_rust(text.bytes(), encoding);
    let normal: String = match form.as_symbol().map(Id::bytes).as_deref() {
        Some(b"nfc") => source.nfc().collect(),
        Some(b"nfd") => source.nfd().collect(),
        Some(b"nfkc") => source.nfkc().collect(),
        Some(b"nfkd") => source.nfkd().collect(),
        _ => bail!(ARGUMENT_ERROR, "Invalid normalization form {}.", form.to_s()?),
    };
    check_valid(text)?;
    let out = Str::with_capacity(normal.len(), encoding);
    normal.chars().filter_map(|it| encoding.encode(it as u32)).for_each(|bytes| out.push_bytes(&bytes));
    Ok(out)
}
