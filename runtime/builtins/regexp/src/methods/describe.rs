//! Regexps as text: `inspect`, `to_s` and `escape`.

use crate::Regexp;
use crate::characters::Charset;
use crate::pattern::{EXTENDED, IGNORE_CASE, MULTILINE, NO_ENCODING};
use crate::syntax;
use tancho_vm::encoding::CharLen;
use tancho_vm::{CodeRange, Encoding, R, Str, Value, ruby};

const LETTERS: [(u32, char); 3] = [(MULTILINE, 'm'), (IGNORE_CASE, 'i'), (EXTENDED, 'x')];

fn letters(options: u32) -> String {
    LETTERS.iter().filter(|(bit, _)| options & bit != 0).map(|(_, letter)| letter).collect()
}

fn push_ascii(out: &mut Vec<u8>, charset: Charset, text: &str) {
    text.bytes().for_each(|byte| charset.encode(byte.into(), out));
}

/// Copies a source as it would stand between slashes, in the charset `target`. Foreign characters become escapes.
fn push_source(out: &mut Vec<u8>, source: &[u8], encoding: Encoding, target: Charset, keeps_foreign: bool) {
    let (charset, mut escaped) = (Charset::of(encoding), false);
    for character in charset.chars(source) {
        let code = charset.code(character);
        match code {
            _ if !matches!(encoding.precise_char_len(character), CharLen::Valid(_)) => {
                character.iter().for_each(|byte| push_ascii(out, target, &format!(r"\x{byte:02X}")))
            }
            0x2f if !escaped => push_ascii(out, target, r"\/"),
            0x20..0x7f | 9..=13 => target.encode(code, out),
            0..0x80 if escaped => target.encode(code, out),
            _ if code < 0x80 => push_ascii(out, target, &format!(r"\x{code:02X}")),
            _ if keeps_foreign || escaped && encoding.is_ascii_compatible() => out.extend(character),
            0..0x10000 if encoding.is_unicode() => push_ascii(out, target, &format!(r"\u{code:04X}")),
            _ if encoding.is_unicode() => push_ascii(out, target, &format!(r"\u{{{code:X}}}")),
            0..0x100 => push_ascii(out, target, &format!(r"\x{code:02X}")),
            _ => push_ascii(out, target, &format!(r"\x{{{code:X}}}")),
        }
        escaped = !escaped && code == 0x5c;
    }
}

/// `/source/options`.
pub fn literal(source: Str, options: u32) -> Str {
    let encoding = source.encoding();
    let mut out = vec![b'/'];
    push_source(&mut out, source.bytes(), encoding, Charset::ASCII, encoding == Encoding::for_inspect());
    out.extend(format!("/{}{}", letters(options), if options & NO_ENCODING != 0 { "n" } else { "" }).bytes());
    Str::new(&out, if encoding.is_ascii_compatible() { encoding } else { Encoding::US_ASCII })
}

#[ruby("Regexp#inspect")]
fn inspect(this: Regexp) -> R<Str> {
    if !this.is_initialized() {
        return Ok(Str::utf8(&this.value().default_description()));
    }
    Ok(literal(this.source()?, this.options()?))
}

/// The inside and the options of a source that only sets options around something else.
fn unwrap_options(mut source: &[u8], mut options: u32, encoding: Encoding) -> Option<(&[u8], u32)> {
    while let Some(rest) = source.strip_prefix(b"(?") {
        let (mut on, end) = (true, rest.iter().position(|byte| !b"mix-".contains(byte))?);
        for &given in &rest[..end] {
            match LETTERS.iter().find(|(_, letter)| *letter as u8 == given) {
                Some((bit, _)) => options = if on { options | bit } else { options & !bit },
                None => on = false,
            }
        }
        match &rest[end..] {
            [b')', rest @ ..] => source = rest,
            [b':', inside @ .., b')'] => {
                return syntax::parse(inside, encoding, options).ok().map(|_| (inside, options));
            }
            _ => return None,
        }
    }
    Some((source, options))
}

#[ruby("Regexp#to_s")]
fn to_s(this: Regexp) -> R<Str> {
    group_with(this, |out, source, encoding| push_source(out, source, encoding, Charset::of(encoding), true))
}

/// Like `to_s`, with the source as it is.
#[ruby("Primitive::Regexps.grouped")]
fn grouped(_: Value, regexp: Regexp) -> R<Str> {
    group_with(regexp, |out, source, _| out.extend(source))
}

fn group_with(this: Regexp, push: fn(&mut Vec<u8>, &[u8], Encoding)) -> R<Str> {
    let (source, options, encoding) = (this.source()?.bytes(), this.options()?, this.encoding());
    let (source, options) = unwrap_options(source, options, encoding).unwrap_or((source, options));
    let (charset, mut out, off) = (Charset::of(encoding), Vec::new(), letters(!options));
    push_ascii(&mut out, charset, &format!("(?{}{}{off}:", letters(options), if off.is_empty() { "" } else { "-" }));
    push(&mut out, source, encoding);
    push_ascii(&mut out, charset, ")");
    Ok(Str::new(&out, encoding))
}

#[ruby("Regexp.escape", "Regexp.quote")]
fn escape_argument(_: Value, text: Value) -> R<Str> {
    Ok(escape(super::matching::operand(text)?))
}

/// For each character that needs it, what stands for it after a backslash.
const ESCAPES: [u8; 256] = {
    let (special, written) = (b"[]{}()|-*.\\?+^$# \t\n\x0b\x0c\r", br"[]{}()|-*.\?+^$# tnvfr");
    let (mut escapes, mut index) = ([0; 256], 0);
    while index < special.len() {
        escapes[special[index] as usize] = written[index];
        index += 1;
    }
    escapes
};

pub fn escape(text: Str) -> Str {
    let (encoding, mut out) = (text.encoding(), Vec::with_capacity(text.len() + 8));
    if encoding == Encoding::UTF_8 || text.code_range() == CodeRange::Ascii {
        for &byte in text.bytes() {
            match ESCAPES[usize::from(byte)] {
                0 => out.push(byte),
                letter => out.extend([b'\\', letter]),
            }
        }
    } else {
        let charset = Charset::of(encoding);
        for character in charset.chars(text.bytes()) {
            match charset.0.decode(character).and_then(|(code, _)| ESCAPES.get(code as usize)) {
                None | Some(0) => out.extend(character),
                Some(&letter) => [b'\\', letter].into_iter().for_each(|byte| charset.encode(byte.into(), &mut out)),
            }
        }
    }
    Str::new(&out, if text.is_ascii() { Encoding::US_ASCII } else { encoding })
}
