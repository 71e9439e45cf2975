//! ISO-2022-JP and Microsoft's variants, where escape sequences say which set the bytes are from.

use super::jis::{KANJI, OLD_KANJI, stateless_len};
use super::{Refusal, Step, Taken, measured};
use crate::Table;
use tancho_vm::encoding::Scheme;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::compose;

const ESCAPE: u8 = 0x1b;
const SHIFT_OUT: u8 = 0x0e;
const SHIFT_IN: u8 = 0x0f;
/// What goes before a half-width kana in EUC.
const KANA: u8 = 0x8e;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Set {
    #[default]
    Ascii,
    OldKanji,
    Kanji,
    Kana,
}

impl Set {
    fn write(&mut self, set: Set, bytes: &[u8], out: &mut Vec<u8>) {
        if std::mem::replace(self, set) != set {
            out.extend([b"\x1b(B", b"\x1b$@", b"\x1b$B", b"\x1b(I"][set as usize]);
        }
        out.extend(bytes.iter().map(|byte| byte & 0x7f));
    }
}

/// To stateless-ISO-2022-JP, or from Microsoft's variants to CP51932.
pub struct Decode {
    set: Set,
    is_microsoft: bool,
}

impl Decode {
    pub fn new(is_microsoft: bool) -> Decode {
        Decode { set: Set::Ascii, is_microsoft }
    }

    fn shift(&mut self, set: Set, len: usize) -> Taken {
        self.set = set;
        Ok(len)
    }
}

impl Step for Decode {
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        match (self.set, input) {
            (_, [ESCAPE, b'(', b'B' | b'J', ..]) => return self.shift(Set::Ascii, 3),
            (_, [ESCAPE, b'$', b'@', ..]) => return self.shift(Set::OldKanji, 3),
            (_, [ESCAPE, b'$', b'B', ..]) => return self.shift(Set::Kanji, 3),
            (_, [ESCAPE, b'(', b'I', ..]) if self.is_microsoft => return self.shift(Set::Kana, 3),
            (_, [SHIFT_OUT, ..]) if self.is_microsoft => return self.shift(Set::Kana, 1),
            (_, [SHIFT_IN, ..]) if self.is_microsoft => return self.shift(Set::Ascii, 1),
            (_, [ESCAPE] | [ESCAPE, b'(' | b'$']) | (Set::Kanji | Set::OldKanji, [0x21..=0x7e]) => {
                return Err(Refusal::Incomplete);
            }
            (_, [ESCAPE | SHIFT_OUT | SHIFT_IN, ..]) => return Err(Refusal::Invalid),
            (Set::Ascii, &[byte @ ..0x80, ..]) => out.push(byte),
            (Set::Kana, &[kana @ 0x21..=0x5f, ..]) | (Set::Ascii | Set::Kana, &[kana @ 0xa1..=0xdf, ..])
                if self.is_microsoft =>
            {
                out.extend([KANA, kana | 0x80]);
            }
            (Set::Kanji | Set::OldKanji, &[row @ 0x21..=0x7e, cell @ 0x21..=0x7e, ..]) => {
                out.extend((!self.is_microsoft).then_some(if self.set == Set::Kanji { KANJI } else { OLD_KANJI }));
                out.extend([row | 0x80, cell | 0x80]);
                return Ok(2);
            }
            _ => return Err(Refusal::Invalid),
        }
        Ok(1)
    }
}

/// From stateless-ISO-2022-JP.
#[derive(Default)]
pub struct Encode(Set);

impl Step for Encode {
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        let len = stateless_len(input)?;
        match &input[..len] {
            [ESCAPE | SHIFT_OUT | SHIFT_IN] => return Err(Refusal::Invalid),
            [OLD_KANJI, bytes @ ..] => self.0.write(Set::OldKanji, bytes, out),
            [KANJI, bytes @ ..] => self.0.write(Set::Kanji, bytes, out),
            bytes => self.0.write(Set::Ascii, bytes, out),
        }
        Ok(len)
    }

    fn finish(&mut self, out: &mut Vec<u8>) {
        self.0.write(Set::Ascii, b"", out);
    }
}

/// From CP51932 to CP50221; or to CP50220, which has only full-width kana.
pub struct EncodeMicrosoft {
    set: Set,
    /// The table of CP51932, if kana are to be widened.
    widening: Option<&'static Table>,
    /// A kana that a voicing mark may still join.
    kana: Option<char>,
}

impl EncodeMicrosoft {
    pub fn new(widening: Option<&'static Table>) -> EncodeMicrosoft {
        EncodeMicrosoft { set: Set::Ascii, widening, kana: None }
    }

    fn release_kana(&mut self, out: &mut Vec<u8>) {
        let spacing = |kana| match kana {
            '\u{3099}' => '゛',
            '\u{309a}' => '゜',
            other => other,
        };
        if let Some(code) = self.kana.take().zip(self.widening).and_then(|(kana, table)| table.code(spacing(kana))) {
            self.set.write(Set::Kanji, &code.to_be_bytes()[2..], out);
        }
    }

    fn widen(&mut self, narrow: char, out: &mut Vec<u8>) {
        let wide = [narrow].into_iter().nfkc().next().unwrap_or(narrow);
        let voiced = self.kana.filter(|kana| ('カ'..='ホ').contains(kana)).and_then(|kana| compose(kana, wide));
        if voiced.is_none() {
            self.release_kana(out);
        }
        self.kana = voiced.or(Some(wide));
    }
}

impl Step for EncodeMicrosoft {
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        let len = measured(Scheme::EucJp.char_len(input))?;
        let (set, bytes) = match &input[..len] {
            [ESCAPE | SHIFT_OUT | SHIFT_IN] | [KANA, 0xe0..=0xff] | [_, _, _] => return Err(Refusal::Undefined(len)),
            &[KANA, kana] if let Some(narrow) = self.widening.and_then(|it| it.character(0x8e00 | u32::from(kana))) => {
                self.widen(narrow, out);
                return Ok(len);
            }
            [KANA, bytes @ ..] => (Set::Kana, bytes),
            bytes @ [_] => (Set::Ascii, bytes),
            bytes => (Set::Kanji, bytes),
        };
        self.release_kana(out);
        self.set.write(set, bytes, out);
        Ok(len)
    }

    fn finish(&mut self, out: &mut Vec<u8>) {
        self.release_kana(out);
        self.set.write(Set::Ascii, b"", out);
    }
}
