//! Replacement strings, with their references such as `\1` and `\k<name>`.

use crate::Match;
use crate::characters::Charset;
use std::ops::Range;
use tancho_vm::{Encoding, R, Str, bail};

/// Appends part of `source`, by Ruby's rules for encodings.
#[inline]
pub fn append_part(out: Str, source: Str, range: Range<usize>) -> R<()> {
    if out.append_ascii_part(source, range.clone()) {
        return Ok(());
    }
    let bytes = source.bytes().get(range).unwrap_or_default();
    if out.encoding() == source.encoding()
        || (bytes.is_ascii() && out.encoding().is_ascii_compatible() && source.encoding().is_ascii_compatible())
    {
        out.push_bytes(bytes);
        Ok(())
    } else {
        out.append(Str::new(bytes, source.encoding()))
    }
}

pub fn has_references(template: Str) -> bool {
    template.bytes().contains(&b'\\')
}

pub fn expand(out: Str, template: Str, found: &Match) -> R<()> {
    let (bytes, encoding) = (template.bytes(), template.encoding());
    template.code_range();
    let charset = if encoding == Encoding::UTF_8 { Charset::ASCII } else { Charset::of(encoding) };
    let (mut copied, mut at) = (0, 0);
    let next = |at: &mut usize| {
        let character = charset.chars(&bytes[*at..]).next()?;
        *at += character.len();
        Some(if let [byte] = character { *byte } else { u8::try_from(charset.code(character)).unwrap_or(0) })
    };
    loop {
        if charset == Charset::ASCII {
            at += bytes[at..].iter().take_while(|&&byte| byte != b'\\').count();
        }
        let start = at;
        match next(&mut at) {
            Some(b'\\') => {}
            Some(_) => continue,
            None => return append_part(out, template, copied..bytes.len()),
        }
        let after_backslash = at;
        let part = match next(&mut at) {
            Some(b'0' | b'&') => found.group(0),
            Some(digit @ b'1'..=b'9') if found.names()?.next().is_none() => found.group(usize::from(digit - b'0')),
            Some(b'1'..=b'9') => None,
            Some(b'`') => Some(0..found.range().start),
            Some(b'\'') => Some(found.range().end..found.subject.len()),
            Some(b'+') => (1..found.group_count()).rev().find_map(|number| found.group(number)),
            Some(b'k') if next(&mut at.clone()) == Some(b'<') => {
                next(&mut at);
                let (name_start, mut name_end) = (at, at);
                loop {
                    match next(&mut at) {
                        Some(b'>') => break found.group(found.number_of(&bytes[name_start..name_end], encoding)?),
                        Some(_) => name_end = at,
                        None => bail!(RUNTIME_ERROR, "invalid group name reference format"),
                    }
                }
            }
            Some(b'\\') => {
                append_part(out, template, copied..after_backslash)?;
                copied = at;
                continue;
            }
            _ => continue,
        };
        append_part(out, template, copied..start)?;
        append_part(out, found.subject, part.unwrap_or_default())?;
        copied = at;
    }
}
