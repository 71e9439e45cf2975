//! Reading and writing the characters of one encoding, with its byte order marks and shift states.

use super::Charset;
use tancho_vm::encoding::CharLen;
use tancho_vm::{Encoding, Str};
use unicode_normalization::char::{compose, decompose_canonical};

const BYTE_ORDER_MARK: char = '\u{feff}';
const ESCAPE: u8 = 0x1b;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Framing {
    Plain,
    /// UTF-16 or UTF-32 before its byte order mark.
    Unmarked,
    /// ISO-2022-JP, which is EUC-JP with escape sequences in place of the high bits.
    Shifting {
        in_kanji: bool,
    },
    /// UTF8-MAC.
    Decomposed,
}

#[derive(Clone, Copy)]
pub struct Codec {
    charset: Charset,
    framing: Framing,
}

/// What some input starts with, and its length.
pub enum Reading {
    Character(char, usize),
    /// A mark or escape sequence.
    Control(usize),
    /// A character that Unicode lacks.
    Undefined(usize),
    /// `again` more bytes were looked at to tell.
    Invalid {
        len: usize,
        again: usize,
    },
    Incomplete,
}

impl Codec {
    pub fn of(encoding: Encoding) -> Option<Codec> {
        let shifting = Framing::Shifting { in_kanji: false };
        let (base, framing) = match encoding.name() {
            "UTF-16" => (Encoding::UTF_16BE, Framing::Unmarked),
            "UTF-32" => (Encoding::UTF_32BE, Framing::Unmarked),
            "ISO-2022-JP" => (Encoding::EUC_JP, shifting),
            "CP50220" | "CP50221" => (Encoding::find("CP51932")?, shifting),
            "UTF8-MAC" => (encoding, Framing::Decomposed),
            _ => (encoding, Framing::Plain),
        };
        Some(Codec { charset: Charset::of(base)?, framing })
    }

    /// Whether ASCII stands for itself, whatever is around it.
    pub fn passes_ascii(&self) -> bool {
        self.framing == Framing::Plain && self.charset.encoding.is_ascii_compatible()
    }

    #[inline]
    fn read_plain(&self, bytes: &[u8]) -> Reading {
        let encoding = self.charset.encoding;
        match encoding.precise_char_len(bytes) {
            CharLen::Valid(len) => {
                self.charset.decode(&bytes[..len]).map_or(Reading::Undefined(len), |it| Reading::Character(it, len))
            }
            CharLen::Incomplete => Reading::Incomplete,
            CharLen::Invalid => {
                let could_go_on = |len: &usize| encoding.precise_char_len(&bytes[..*len]) == CharLen::Incomplete;
                let (accepted, unit) = ((1..bytes.len()).take_while(could_go_on).count(), encoding.min_len());
                let len = (accepted / unit * unit).max(unit).min(bytes.len());
                Reading::Invalid { len, again: (accepted + 1).saturating_sub(len) }
            }
        }
    }

    #[inline]
    pub fn read(&mut self, bytes: &[u8]) -> Reading {
        match self.framing {
            Framing::Plain => self.read_plain(bytes),
            Framing::Unmarked => self.read_mark(bytes),
            Framing::Shifting { in_kanji } => self.read_shifting(bytes, in_kanji),
            Framing::Decomposed => {
                let mut reading = self.read_plain(bytes);
                while let Reading::Character(base, len) = reading
                    && let Reading::Character(mark, more) = self.read_plain(&bytes[len..])
                    && let Some(composed) = compose(base, mark)
                {
                    reading = Reading::Character(composed, len + more);
                }
                reading
            }
        }
    }

    fn read_mark(&mut self, bytes: &[u8]) -> Reading {
        let (big, len) = (self.charset.encoding, self.charset.encoding.min_len());
        let little = if big == Encoding::UTF_16BE { Encoding::UTF_16LE } else { Encoding::UTF_32LE };
        let is_marked = |order: &Encoding| order.decode(bytes) == Some((BYTE_ORDER_MARK as u32, len));
        match [big, little].into_iter().find(is_marked).and_then(Codec::of) {
            Some(codec) => {
                *self = codec;
                Reading::Control(len)
            }
            None if bytes.len() < len => Reading::Incomplete,
            None => Reading::Invalid { len, again: 0 },
        }
    }

    fn read_shifting(&mut self, bytes: &[u8], in_kanji: bool) -> Reading {
        match *bytes {
            [ESCAPE, set @ b'(', b'B' | b'J', ..] | [ESCAPE, set @ b'$', b'B' | b'@', ..] => {
                self.framing = Framing::Shifting { in_kanji: set == b'$' };
                Reading::Control(3)
            }
            [ESCAPE] | [ESCAPE, b'(' | b'$'] => Reading::Incomplete,
            [ESCAPE, b'(' | b'$', ..] => Reading::Invalid { len: 2, again: 1 },
            [ESCAPE, ..] => Reading::Invalid { len: 1, again: 1 },
            [byte @ (..0x0e | 0x10..0x80), ..] if !in_kanji => Reading::Character(byte as char, 1),
            [row @ 0x21..0x7f, cell @ 0x21..0x7f, ..] => self.read_plain(&[row | 0x80, cell | 0x80]),
            [0x21..0x7f] => Reading::Incomplete,
            [0x21..0x7f, ..] => Reading::Invalid { len: 1, again: 1 },
            _ => Reading::Invalid { len: 1, again: 0 },
        }
    }

    fn write_plain(&self, character: char, out: Str) -> bool {
        self.charset.encode(character).map(|bytes| out.push_bytes(&bytes)).is_some()
    }

    /// False if the encoding lacks the character.
    #[inline]
    pub fn write(&mut self, character: char, out: Str) -> bool {
        match self.framing {
            Framing::Plain => return self.write_plain(character, out),
            Framing::Unmarked => {
                self.framing = Framing::Plain;
                return self.write_plain(BYTE_ORDER_MARK, out) && self.write_plain(character, out);
            }
            Framing::Decomposed if matches!(character as u32, 0x2000..0x3000 | 0xf900..0xfb00 | 0x2f800..0x2fb00) => {
                return self.write_plain(character, out);
            }
            Framing::Decomposed => decompose_canonical(character, |part| _ = self.write_plain(part, out)),
            Framing::Shifting { .. } => match self.charset.encode(character).as_deref() {
                Some([ESCAPE | 0x0e | 0x0f]) => return false,
                Some(bytes @ ([_] | [0xa1..=0xff, _])) => {
                    self.shift(bytes.len() == 2, out);
                    bytes.iter().for_each(|byte| out.push_bytes(&[byte & 0x7f]));
                }
                _ => return false,
            },
        }
        true
    }

    fn shift(&mut self, in_kanji: bool, out: Str) {
        if self.framing == (Framing::Shifting { in_kanji: !in_kanji }) {
            self.framing = Framing::Shifting { in_kanji };
            out.push_str(if in_kanji { "\x1b$B" } else { "\x1b(B" });
        }
    }

    pub fn finish(&mut self, out: Str) {
        self.shift(false, out);
    }
}
