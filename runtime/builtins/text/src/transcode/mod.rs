//! Conversion between encodings, by way of Unicode.
//!
//! A `Transcoder` runs until the first thing that it cannot convert. What happens then is decided in Ruby, by
//! `Encoding::Converter`.

mod charset;
mod codec;

pub use charset::Charset;

use codec::{Codec, Reading};
use tancho_vm::{Array, Encoding, Gc, Hash, Keywords, R, Str, Value, class, id, primitive, ruby, send, trace_fields};

/// The bits of `Encoding::Converter`'s flags that change the text.
mod decorator {
    /// The universal and LF decorators.
    pub const TO_LF: i64 = 0x4100;
    pub const TO_CRLF: i64 = 0x1000;
    pub const TO_CR: i64 = 0x2000;
    pub const XML_TEXT: i64 = 0x8000;
    pub const XML_ATTRIBUTE: i64 = 0x1_0000;
    pub const XML_QUOTES: i64 = 0x10_0000;
    pub const ALL: i64 = TO_LF | TO_CRLF | TO_CR | XML_TEXT | XML_ATTRIBUTE | XML_QUOTES;
}

struct Transcoder {
    source: Codec,
    destination: Codec,
    decorators: i64,
    after_cr: bool,
    is_quote_open: bool,
}

trace_fields!(Transcoder {});

enum Stop {
    Exhausted,
    OutputFull,
    Unreadable(Reading),
    Unwritable(char, usize),
}

impl Transcoder {
    fn new(source: Encoding, destination: Encoding, flags: i64) -> Option<Transcoder> {
        let (source, destination) = (Codec::of(source)?, Codec::of(destination)?);
        Some(Transcoder {
            source,
            destination,
            decorators: flags & decorator::ALL,
            after_cr: false,
            is_quote_open: false,
        })
    }

    fn write_all(&mut self, text: &str, out: Str) -> bool {
        text.chars().all(|character| self.destination.write(character, out))
    }

    fn open_quote(&mut self, out: Str) {
        if self.decorators & decorator::XML_QUOTES != 0 && !std::mem::replace(&mut self.is_quote_open, true) {
            self.write_all("\"", out);
        }
    }

    fn write_decorated(&mut self, character: char, out: Str) -> bool {
        use decorator::*;
        if self.decorators == 0 {
            return self.destination.write(character, out);
        }
        self.open_quote(out);
        let after_cr = std::mem::replace(&mut self.after_cr, character == '\r');
        let has = |bits| self.decorators & bits != 0;
        let replacement = match character {
            '\r' if has(TO_LF) => "\n",
            '\n' if has(TO_LF) && after_cr => "",
            '\n' if has(TO_CRLF) => "\r\n",
            '\n' if has(TO_CR) => "\r",
            '&' if has(XML_TEXT | XML_ATTRIBUTE) => "&amp;",
            '<' if has(XML_TEXT | XML_ATTRIBUTE) => "&lt;",
            '>' if has(XML_TEXT | XML_ATTRIBUTE) => "&gt;",
            '"' if has(XML_ATTRIBUTE) => "&quot;",
            '\'' if has(XML_ATTRIBUTE) => "&apos;",
            _ => return self.destination.write(character, out),
        };
        self.write_all(replacement, out)
    }

    /// Takes from `input` until it stops, or `out` is longer than `limit`.
    fn run(&mut self, input: &mut &[u8], out: Str, limit: usize) -> Stop {
        let copies_ascii = self.decorators == 0 && self.source.passes_ascii() && self.destination.passes_ascii();
        while out.len() <= limit {
            let Some(first) = input.first() else { return Stop::Exhausted };
            let len = if copies_ascii && first.is_ascii() {
                let len = input.iter().take((limit - out.len()).max(1)).take_while(|byte| byte.is_ascii()).count();
                out.push_bytes(&input[..len]);
                len
            } else {
                match self.source.read(input) {
                    Reading::Character(character, len) if self.write_decorated(character, out) => len,
                    Reading::Character(character, len) => return Stop::Unwritable(character, len),
                    Reading::Control(len) => len,
                    other => return Stop::Unreadable(other),
                }
            };
            *input = &input[len..];
        }
        Stop::OutputFull
    }

    fn finish(&mut self, out: Str) {
        self.open_quote(out);
        if self.is_quote_open {
            self.write_all("\"", out);
            (self.decorators, self.is_quote_open) = (self.decorators & !decorator::XML_QUOTES, false);
        }
        self.destination.finish(out);
    }
}

/// The whole string converted, or nil if anything stands in the way.
#[ruby("Primitive::Transcoding.transcode")]
fn transcode(_: Value, text: Str, source: Encoding, destination: Encoding) -> Option<Str> {
    let is_ascii = || if source == text.encoding() { text.is_ascii() } else { text.bytes().is_ascii() };
    if source == destination || (source.is_ascii_compatible() && destination.is_ascii_compatible() && is_ascii()) {
        return Some(text.copy().set_encoding(destination));
    }
    let (mut transcoder, out) = (Transcoder::new(source, destination, 0)?, Str::with_capacity(text.len(), destination));
    matches!(transcoder.run(&mut text.bytes(), out, usize::MAX), Stop::Exhausted).then(|| {
        transcoder.finish(out);
        out
    })
}

#[ruby("String#encode")]
fn encode(this: Str, destination: Option<Value>, source: Option<Value>, keywords: Keywords) -> R {
    let plain_encoding = |given: Value| {
        Encoding::of(given).or_else(|| Encoding::find(str::from_utf8(given.cast::<Str>()?.bytes()).ok()?))
    };
    if keywords.0.is_none_or(Hash::is_empty)
        && this.class_id() == class::STRING
        && let Some(destination) = destination.and_then(plain_encoding)
        && let Some(source) = source.map_or(Some(this.encoding()), plain_encoding)
        && let Some(converted) = transcode(Value::NIL, this, source, destination)
    {
        return Ok(converted.value());
    }
    let encodings: Array = destination.into_iter().chain(source).collect();
    let args = [this.value(), encodings.value(), keywords.0.unwrap_or_default().value()];
    send(primitive!(Strings), id!("encode"), &args)
}

#[ruby("String#encode!")]
fn encode_in_place(this: Str, destination: Option<Value>, source: Option<Value>, keywords: Keywords) -> R<Str> {
    this.check_mutable()?;
    let converted = encode(this, destination, source, keywords)?.to_str()?;
    this.check_frozen()?;
    Ok(this.assign(converted))
}

#[ruby("Primitive::Transcoding.new")]
fn new(_: Value, source: Encoding, destination: Encoding, flags: i64) -> Option<Gc<Transcoder>> {
    Transcoder::new(source, destination, flags).map(|transcoder| Gc::new(class::OBJECT, transcoder))
}

/// Gives the reason for stopping, the offset reached, the length of the faulty bytes there, how many more were
/// looked at, and the character in UTF-8 if it is the destination that lacks it.
#[ruby("Primitive::Transcoding.run")]
fn run(_: Value, transcoder: Gc<Transcoder>, input: Str, at: i64, out: Str, limit: Option<i64>) -> Array {
    let mut rest = input.bytes().get(at as usize..).unwrap_or_default();
    let stop = transcoder.edit().run(&mut rest, out, limit.map_or(usize::MAX, |limit| limit as usize));
    let (reason, len, again) = match stop {
        Stop::Exhausted => (id!("finished"), 0, 0),
        Stop::OutputFull => (id!("destination_buffer_full"), 0, 0),
        Stop::Unwritable(_, len) | Stop::Unreadable(Reading::Undefined(len)) => (id!("undefined_conversion"), len, 0),
        Stop::Unreadable(Reading::Invalid { len, again }) => (id!("invalid_byte_sequence"), len, again),
        Stop::Unreadable(_) => (id!("incomplete_input"), rest.len(), 0),
    };
    let character = if let Stop::Unwritable(character, _) = stop { Some(character.to_string()) } else { None };
    Array::from_slice(&[reason.into(), (input.len() - rest.len()).into(), len.into(), again.into(), character.into()])
}

/// Writes text that is in the destination encoding, or in UTF-8 if that has a state.
#[ruby("Primitive::Transcoding.insert")]
fn insert(_: Value, transcoder: Gc<Transcoder>, text: Str, out: Str) -> bool {
    transcoder.edit().open_quote(out);
    if text.encoding() == Encoding::UTF_8 {
        return transcoder.edit().write_all(&text.to_text(), out);
    }
    out.push_bytes(text.bytes());
    true
}

#[ruby("Primitive::Transcoding.finish")]
fn finish(_: Value, transcoder: Gc<Transcoder>, out: Str) {
    transcoder.edit().finish(out);
}
