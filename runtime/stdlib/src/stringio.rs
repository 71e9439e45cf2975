//! The byte operations under StringIO, which pay no heed to a string's own encoding.

use tancho_vm::{Encoding, R, Str, Value, ruby};

fn rest<'a>(text: Str, at: i64) -> &'a [u8] {
    text.bytes().get(at as usize..).unwrap_or_default()
}

/// Writes over the bytes from `at`, first padding the string with zeros to reach there.
#[ruby("Primitive::StringStreams.overwrite", library = "stringio")]
fn overwrite(_: Value, text: Str, at: i64, data: Str) -> R<()> {
    text.check_mutable()?;
    let (at, bytes) = (at.max(0) as usize, data.bytes());
    if at.saturating_add(bytes.len()) > text.len().max(1 << 24) {
        Str::check_len(at.saturating_add(bytes.len()))?;
    }
    if at > text.len() {
        text.resize(at);
    }
    let bytes = if data == text { data.copy().bytes() } else { bytes };
    let (inside, beyond) = bytes.split_at(bytes.len().min(text.len() - at));
    if !inside.is_empty() {
        text.bytes_mut()[at..][..inside.len()].copy_from_slice(inside);
    }
    text.push_bytes(beyond);
    Ok(())
}

#[ruby("Primitive::StringStreams.resize", library = "stringio")]
fn resize(_: Value, text: Str, len: i64) -> R<()> {
    text.check_mutable()?;
    Str::check_len(len as usize)?;
    text.resize(len as usize);
    Ok(())
}

/// At most `count` bytes from `at`.
#[ruby("Primitive::StringStreams.bytes", library = "stringio")]
fn bytes(_: Value, text: Str, at: i64, count: i64, encoding: Encoding) -> Str {
    let part = text.part((at as usize).min(text.len()), rest(text, at).len().min(count as usize));
    if encoding == part.encoding() { part } else { part.set_encoding(encoding) }
}

#[ruby("Primitive::StringStreams.char", library = "stringio")]
fn character(_: Value, text: Str, at: i64, encoding: Encoding) -> Option<Str> {
    encoding.chars(rest(text, at)).next().map(|bytes| Str::new(bytes, encoding))
}

/// Where a line from `at` must end to have `limit` bytes, or the few more that complete a character.
#[ruby("Primitive::StringStreams.limit", library = "stringio")]
fn limit(_: Value, text: Str, at: i64, limit: i64, encoding: Encoding) -> usize {
    let (rest, limit) = (rest(text, at), limit as usize);
    let start = encoding.char_start(rest, limit).min(rest.len());
    at as usize + if start < limit { start + encoding.char_len(&rest[start..]) } else { start }
}

/// The offset of the first `needle` that lies between two offsets.
#[ruby("Primitive::StringStreams.find", library = "stringio")]
fn find(_: Value, text: Str, needle: Str, from: i64, to: i64) -> Option<usize> {
    let bytes = text.bytes().get(from as usize..to as usize)?;
    let found = match needle.bytes() {
        [byte] => memchr::memchr(*byte, bytes),
        needle => memchr::memmem::find(bytes, needle),
    };
    found.map(|at| from as usize + at)
}
