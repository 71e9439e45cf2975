//! Regexp literals. `flags` are those of `Literal::Regexp`.

use super::construct::warn_about;
use crate::Regexp;
use crate::pattern::{EXTENDED, FIXED_ENCODING, NO_ENCODING};
use crate::syntax::{self, Parsed};
use tancho_vm::{Encoding, R, Str, Throw, Value, error, ruby, vm};

/// The text is one part of an interpolated literal, and is only to be checked.
const FRAGMENT: u32 = 64;

fn forced_encoding(flags: u32) -> Option<Encoding> {
    match (flags >> 8) as u8 {
        b'u' => Some(Encoding::UTF_8),
        b'e' => Encoding::find("EUC-JP"),
        b's' => Encoding::find("Windows-31J"),
        _ => None,
    }
}

fn mismatch(ours: Encoding, theirs: Encoding) -> Throw {
    error!(REGEXP_ERROR, "encoding mismatch in dynamic regexp : {} and {}", ours.name(), theirs.name())
}

/// The encoding that a part ties the whole to. No escape may run on from one part into the next.
fn encoding_of_part(part: Str, flags: u32) -> Parsed<Option<Encoding>> {
    let (bytes, own) = (part.bytes(), part.encoding());
    if part.is_broken() {
        return Err("invalid multibyte character".into());
    }
    let spells_a_character = |at: usize| bytes.get(at + 1).is_none_or(|next| b"uxcCM01234567".contains(next));
    let by_its_text = (!part.is_ascii()).then_some(own);
    if !(0..bytes.len()).any(|at| bytes[at] == b'\\' && spells_a_character(at)) {
        return Ok(by_its_text);
    } else if flags & EXTENDED != 0 || bytes.contains(&b'#') {
        // An escape may be in a comment, so none is a fault. They count if the part says that it is not in UTF-8.
        let is_foreign = !matches!(own, Encoding::US_ASCII | Encoding::UTF_8);
        let by_escapes = is_foreign.then(|| syntax::encoding_of_escapes(bytes, own).ok().flatten()).flatten();
        return Ok(by_its_text.or(by_escapes.filter(|&encoding| encoding == own)));
    }
    let asked = if flags & NO_ENCODING != 0 { Some(Encoding::BINARY) } else { forced_encoding(flags) };
    let is_neutral = part.is_ascii() && matches!(own, Encoding::US_ASCII | Encoding::UTF_8 | Encoding::BINARY);
    syntax::encoding_of_escapes(bytes, asked.filter(|_| is_neutral).unwrap_or(own))
}

#[ruby("Primitive::Regexps.literal")]
fn literal(_: Value, flags: i64, source: Str) -> R {
    if flags as u32 & FRAGMENT == 0 {
        return build(flags as u32, &[source.value()], None);
    }
    encoding_of_part(source, flags as u32)
        .map(|_| Value::NIL)
        .map_err(|fault| error!(REGEXP_ERROR, "{fault}: /{source}/"))
}

#[ruby("Primitive::Regexps.interpolated")]
fn interpolated(_: Value, flags: i64, parts: &[Value]) -> R {
    let mut required = None;
    for part in parts {
        let theirs = encoding_of_part(part.to_s()?, flags as u32).map_err(|fault| error!(ARGUMENT_ERROR, "{fault}"))?;
        if let Some((ours, theirs)) = required.zip(theirs).filter(|(ours, theirs)| ours != theirs) {
            return Err(mismatch(ours, theirs));
        }
        required = required.or(theirs);
    }
    build(flags as u32, parts, required)
}

fn build(flags: u32, parts: &[Value], required: Option<Encoding>) -> R {
    let (mut options, forced) = (flags & 0xff, forced_encoding(flags));
    let source = Str::with_capacity(0, forced.unwrap_or(Encoding::US_ASCII));
    // While all is ASCII, the encoding still says what `\p{...}` means.
    let rank = |encoding| (encoding == Encoding::UTF_8, encoding != Encoding::US_ASCII);
    for part in parts {
        let part = part.to_s()?;
        let (ours, theirs) = (source.encoding(), part.encoding());
        let is_better = forced.is_none() && source.is_ascii() && rank(theirs) > rank(ours);
        if !part.is_ascii() && !source.is_ascii() && ours != theirs {
            return Err(mismatch(ours, theirs));
        } else if !part.is_ascii() && (forced.is_none() || parts.len() > 1) || is_better {
            source.set_encoding(theirs);
        }
        source.push_bytes(part.bytes());
    }
    if let Some(required) = required.filter(|_| source.is_ascii() && forced.is_none()) {
        source.set_encoding(required);
    }
    options |= if forced.is_some() { FIXED_ENCODING } else { 0 };
    if source.encoding() == Encoding::US_ASCII {
        // The parser calls a literal ASCII whatever its names and comments hold.
        let wider = if options & NO_ENCODING != 0 { Encoding::BINARY } else { Encoding::UTF_8 };
        source.set_encoding(if source.is_ascii() { Encoding::US_ASCII } else { wider });
    }
    let regexp = Regexp::new(source, options)?;
    if vm().verbose == Value::TRUE {
        warn_about(regexp)?;
    }
    Ok(regexp.value().freeze())
}
