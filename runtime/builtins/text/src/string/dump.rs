//! Writing a string as an ASCII literal, and reading that back.

use super::inspect::{NAMED_ESCAPES, push_ascii, push_byte_escape, push_unicode_escape};
use tancho_vm::{Encoding, R, Str, bail, error, ruby};

#[ruby("String#dump")]
fn dump(this: Str) -> Str {
    let (encoding, mut rest) = (this.encoding(), this.bytes());
    let out = Str::with_capacity(this.len() + 2, encoding);
    out.push_str("\"");
    while let [byte, after @ ..] = rest {
        let mut len = 1;
        if !push_ascii(out, *byte as u32, || after.first().map(|&next| next as u32)) {
            match encoding.decode(rest).filter(|&(code, _)| encoding == Encoding::UTF_8 && code > 0x7f) {
                Some((code, char_len)) => {
                    push_unicode_escape(out, code);
                    len = char_len;
                }
                None => push_byte_escape(out, *byte),
            }
        }
        rest = &rest[len..];
    }
    out.push_str("\"");
    if !encoding.is_ascii_compatible() {
        out.set_encoding(Encoding::BINARY).push_str(&format!(".dup.force_encoding(\"{}\")", encoding.name()));
    }
    out
}

struct Reader<'a> {
    rest: &'a [u8],
    out: Str,
    has_unicode: bool,
    has_high_bytes: bool,
}

const MALFORMED: &str = "invalid dumped string; not wrapped with '\"' nor '\"...\".force_encoding(\"...\")' form";

impl Reader<'_> {
    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text.as_bytes()).map(|rest| self.rest = rest).is_some()
    }

    /// Up to `most` hexadecimal digits: their value and their count.
    fn hex(&mut self, most: usize) -> (u32, usize) {
        let digits = self.rest.iter().take(most).map_while(|&byte| (byte as char).to_digit(16));
        let (value, count) = digits.fold((0, 0), |(value, count), digit| (value << 4 | digit, count + 1));
        self.rest = &self.rest[count..];
        (value, count)
    }

    fn push_code_point(&mut self, code: u32) -> R<()> {
        match Encoding::UTF_8.encode(code) {
            Some(bytes) => self.out.push_bytes(&bytes),
            None if code > char::MAX as u32 => bail!(RUNTIME_ERROR, "invalid Unicode codepoint (too large)"),
            None => bail!(RUNTIME_ERROR, "invalid Unicode codepoint"),
        }
        Ok(())
    }

    fn unicode_escape(&mut self) -> R<()> {
        self.has_unicode = true;
        self.out.set_encoding(Encoding::UTF_8);
        if !self.eat("{") {
            let (code, 4) = self.hex(4) else { bail!(RUNTIME_ERROR, "invalid Unicode escape") };
            return self.push_code_point(code);
        }
        loop {
            self.rest = self.rest.trim_ascii_start();
            if self.rest.is_empty() {
                bail!(RUNTIME_ERROR, "unterminated Unicode escape");
            } else if self.eat("}") {
                return Ok(());
            }
            let (code, 1..=6) = self.hex(7) else { bail!(RUNTIME_ERROR, "invalid Unicode escape") };
            self.push_code_point(code)?;
        }
    }

    fn escape(&mut self) -> R<()> {
        match *self.rest.split_off_first().ok_or_else(|| error!(RUNTIME_ERROR, "invalid escape"))? {
            b'u' => self.unicode_escape()?,
            b'x' => {
                let (byte, 2) = self.hex(2) else { bail!(RUNTIME_ERROR, "invalid hex escape") };
                self.has_high_bytes |= byte > 0x7f;
                self.out.push_bytes(&[byte as u8]);
            }
            b'#' => self.out.push_str("#"),
            other => match NAMED_ESCAPES.1.iter().position(|&letter| letter == other) {
                Some(index) => self.out.push_bytes(&NAMED_ESCAPES.0[index..=index]),
                None => self.out.push_bytes(&[b'\\', other]),
            },
        }
        if self.has_unicode && self.has_high_bytes {
            bail!(RUNTIME_ERROR, "hex escape and Unicode escape are mixed");
        }
        Ok(())
    }

    fn forced_encoding(&mut self) -> R<Encoding> {
        self.eat(".dup");
        let name = self.rest.strip_prefix(b".force_encoding(\"").and_then(|rest| rest.strip_suffix(b"\")"));
        let Some(name) = name.filter(|name| !name.contains(&b'"')) else { bail!(RUNTIME_ERROR, "{MALFORMED}") };
        if self.has_unicode {
            bail!(RUNTIME_ERROR, "dumped string contained Unicode escape but used force_encoding");
        }
        Encoding::find(&String::from_utf8_lossy(name))
            .ok_or_else(|| error!(RUNTIME_ERROR, "dumped string has unknown encoding name"))
    }
}

#[ruby("String#undump")]
fn undump(this: Str) -> R<Str> {
    if !this.encoding().is_ascii_compatible() {
        bail!(COMPATIBILITY_ERROR, "ASCII incompatible encoding: {}", this.encoding());
    } else if !this.is_ascii() {
        bail!(RUNTIME_ERROR, "non-ASCII character detected");
    } else if this.bytes().contains(&0) {
        bail!(RUNTIME_ERROR, "string contains null byte");
    }
    let out = Str::with_capacity(this.len(), this.encoding());
    let mut reader = Reader { rest: this.bytes(), out, has_unicode: false, has_high_bytes: false };
    if this.len() < 2 || !reader.eat("\"") {
        bail!(RUNTIME_ERROR, "{MALFORMED}");
    }
    loop {
        match reader.rest.split_off_first() {
            None => bail!(RUNTIME_ERROR, "unterminated dumped string"),
            Some(b'"') if reader.rest.is_empty() => return Ok(out),
            Some(b'"') => return Ok(out.set_encoding(reader.forced_encoding()?)),
            Some(b'\\') => reader.escape()?,
            Some(&byte) => out.push_bytes(&[byte]),
        }
    }
}
