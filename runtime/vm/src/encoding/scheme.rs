//! How each family of encodings lays its characters out in bytes.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scheme {
    /// Every byte is a character.
    SingleByte,
    Ascii,
    /// Stateful or unsupported: treated as bytes that are not ASCII.
    Dummy,
    Utf8,
    Cesu8,
    Utf16Be,
    Utf16Le,
    Utf32Be,
    Utf32Le,
    ShiftJis,
    Euc,
    EucJp,
    EucTw,
    Big5,
    Cp949,
    Gbk,
    Gb18030,
    EmacsMule,
}

/// What some bytes start with.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum CharLen {
    Valid(usize),
    /// The start of a character, and then the end of the bytes.
    Incomplete,
    Invalid,
}

type Bytes = RangeInclusive<u8>;

const TRAIL: Bytes = 0x80..=0xbf;
const HIGH: Bytes = 0xa1..=0xfe;
const MULE: Bytes = 0xa0..=0xff;
const ANY: Bytes = 0..=0xff;

#[inline(always)]
fn matching<const N: usize>(bytes: &[u8], pattern: [Bytes; N]) -> CharLen {
    if !bytes.iter().zip(&pattern).all(|(byte, range)| range.contains(byte)) {
        CharLen::Invalid
    } else if bytes.len() < N {
        CharLen::Incomplete
    } else {
        CharLen::Valid(N)
    }
}

#[inline]
fn utf8_len(bytes: &[u8], lead: u8) -> CharLen {
    match lead {
        0xc2..=0xdf => matching(bytes, [ANY, TRAIL]),
        0xe0 => matching(bytes, [ANY, 0xa0..=0xbf, TRAIL]),
        0xed => matching(bytes, [ANY, 0x80..=0x9f, TRAIL]),
        0xe1..=0xef => matching(bytes, [ANY, TRAIL, TRAIL]),
        0xf0 => matching(bytes, [ANY, 0x90..=0xbf, TRAIL, TRAIL]),
        0xf1..=0xf3 => matching(bytes, [ANY, TRAIL, TRAIL, TRAIL]),
        0xf4 => matching(bytes, [ANY, 0x80..=0x8f, TRAIL, TRAIL]),
        _ => CharLen::Invalid,
    }
}

fn big_endian(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |code, &byte| code << 8 | byte as u32)
}

fn join_surrogates(high: u32, low: u32) -> u32 {
    0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff)
}

/// The bytes of one character.
#[derive(Clone, Copy, Default)]
pub struct CharBytes {
    bytes: [u8; 6],
    len: u8,
}

impl CharBytes {
    #[inline]
    fn with(mut self, bytes: &[u8]) -> CharBytes {
        self.bytes[self.len as usize..][..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len() as u8;
        self
    }
}

impl std::ops::Deref for CharBytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len as usize]
    }
}

impl Scheme {
    #[inline]
    pub fn char_len(self, bytes: &[u8]) -> CharLen {
        match (self, bytes.first()) {
            (_, None) => CharLen::Incomplete,
            (Scheme::SingleByte, _) | (Scheme::Utf8 | Scheme::Ascii, Some(0..=0x7f)) => CharLen::Valid(1),
            (Scheme::Utf8, Some(&lead)) => utf8_len(bytes, lead),
            (_, Some(&lead)) => self.rare_char_len(bytes, lead),
        }
    }

    fn rare_char_len(self, bytes: &[u8], lead: u8) -> CharLen {
        use {CharLen::*, Scheme::*};
        match (self, lead, bytes.get(1).copied()) {
            (Utf16Be, 0xd8..=0xdb, _) => matching(bytes, [ANY, ANY, 0xdc..=0xdf, ANY]),
            (Utf16Le, _, Some(0xd8..=0xdb)) => matching(bytes, [ANY, ANY, ANY, 0xdc..=0xdf]),
            (Utf16Be, 0xdc..=0xdf, _) | (Utf16Le, _, Some(0xdc..=0xdf)) => Invalid,
            (Utf16Be | Utf16Le, ..) => matching(bytes, [ANY, ANY]),
            (Utf32Be | Utf32Le, ..) => match bytes.get(..4) {
                Some(unit) => char::from_u32(self.decode(unit)).map_or(Invalid, |_| Valid(4)),
                None => Incomplete,
            },
            (Dummy, ..) | (_, 0..=0x7f, _) | (ShiftJis, 0xa1..=0xdf, _) | (Cp949 | Gbk, 0x80, _) => Valid(1),
            (Cesu8, 0xed, Some(0xa0..=0xaf)) => matching(bytes, [ANY, ANY, TRAIL, 0xed..=0xed, 0xb0..=0xbf, TRAIL]),
            (Cesu8, 0..=0xef, _) => utf8_len(bytes, lead),
            (ShiftJis, 0x81..=0x9f | 0xe0..=0xfc, None | Some(0x40..=0x7e | 0x80..=0xfc))
            | (Big5, 0xa1..=0xfe, None | Some(0x40..=0x7e | 0xa1..=0xfe))
            | (Cp949, 0x81..=0xfe, None | Some(0x41..=0x5a | 0x61..=0x7a | 0x81..=0xfe))
            | (Gbk | Gb18030, 0x81..=0xfe, None | Some(0x40..=0x7e | 0x80..=0xfe)) => matching(bytes, [ANY, ANY]),
            (Gb18030, 0x81..=0x84 | 0x90..=0xe3, _) => matching(bytes, [ANY, 0x30..=0x39, 0x81..=0xfe, 0x30..=0x39]),
            (Euc | EucJp | EucTw, 0xa1..=0xfe, _) | (EucJp, 0x8e, _) => matching(bytes, [ANY, HIGH]),
            (EucJp, 0x8f, _) => matching(bytes, [ANY, HIGH, HIGH]),
            (EucTw, 0x8e, _) => matching(bytes, [ANY, 0xa1..=0xb0, HIGH, HIGH]),
            (EmacsMule, 0x81..=0x8f, _) => matching(bytes, [ANY, MULE]),
            (EmacsMule, 0x90..=0x99, _) => matching(bytes, [ANY, MULE, MULE]),
            (EmacsMule, 0x9a..=0x9b, _) => matching(bytes, [ANY, 0xe0..=0xef, MULE]),
            (EmacsMule, 0x9c, _) => matching(bytes, [ANY, 0xf0..=0xf4, MULE, MULE]),
            (EmacsMule, 0x9d, _) => matching(bytes, [ANY, 0xf5..=0xfe, MULE, MULE]),
            _ => Invalid,
        }
    }

    /// The code point of exactly one valid character.
    #[inline]
    pub fn decode(self, bytes: &[u8]) -> u32 {
        use Scheme::*;
        match (self, bytes) {
            (_, &[byte]) => byte as u32,
            (Cesu8, &[_, a, b, _, c, d]) => {
                let unit = |high: u8, low: u8| (high as u32) << 6 | (low & 0x3f) as u32;
                join_surrogates(unit(a, b), unit(c, d))
            }
            (Utf8 | Cesu8, [lead, rest @ ..]) => {
                rest.iter().fold(*lead as u32 & 0x7f >> bytes.len(), |code, &byte| code << 6 | (byte & 0x3f) as u32)
            }
            (Utf16Le, &[a, b, c, d]) | (Utf16Be, &[b, a, d, c]) => {
                join_surrogates(big_endian(&[b, a]), big_endian(&[d, c]))
            }
            (Utf16Le | Utf32Le, _) => bytes.iter().rfold(0, |code, &byte| code << 8 | byte as u32),
            _ => big_endian(bytes),
        }
    }

    #[inline]
    pub fn encode(self, code: u32) -> Option<CharBytes> {
        match (self, code) {
            (Scheme::Utf8 | Scheme::Ascii | Scheme::SingleByte, ..0x80) => {
                Some(CharBytes::default().with(&[code as u8]))
            }
            (Scheme::Utf16Le, ..0xd800) => Some(CharBytes::default().with(&(code as u16).to_le_bytes())),
            (Scheme::Utf16Be, ..0xd800) => Some(CharBytes::default().with(&(code as u16).to_be_bytes())),
            _ => self.encode_any(code),
        }
    }

    fn encode_any(self, code: u32) -> Option<CharBytes> {
        use Scheme::*;
        let none = CharBytes::default();
        let units = |each: fn(CharBytes, u16) -> CharBytes| {
            Some(char::from_u32(code)?.encode_utf16(&mut [0; 2]).iter().copied().fold(none, each))
        };
        match self {
            Cesu8 if code > 0xffff => {
                units(|so_far, unit| so_far.with(&[0xed, 0x80 | (unit >> 6) as u8 & 0x3f, 0x80 | unit as u8 & 0x3f]))
            }
            Utf8 | Cesu8 => Some(none.with(char::from_u32(code)?.encode_utf8(&mut [0; 4]).as_bytes())),
            Utf16Be => units(|so_far, unit| so_far.with(&unit.to_be_bytes())),
            Utf16Le => units(|so_far, unit| so_far.with(&unit.to_le_bytes())),
            Utf32Be => char::from_u32(code).map(|_| none.with(&code.to_be_bytes())),
            Utf32Le => char::from_u32(code).map(|_| none.with(&code.to_le_bytes())),
            _ => {
                let bytes = &code.to_be_bytes()[(code.leading_zeros() as usize / 8).min(3)..];
                (self.char_len(bytes) == CharLen::Valid(bytes.len())).then(|| none.with(bytes))
            }
        }
    }

    /// The shortest and longest character, in bytes.
    #[inline]
    pub fn len_bounds(self) -> (usize, usize) {
        use Scheme::*;
        match self {
            SingleByte | Ascii | Dummy => (1, 1),
            ShiftJis | Euc | Big5 | Cp949 | Gbk => (1, 2),
            EucJp => (1, 3),
            Utf8 | EucTw | Gb18030 | EmacsMule => (1, 4),
            Cesu8 => (1, 6),
            Utf16Be | Utf16Le => (2, 4),
            Utf32Be | Utf32Le => (4, 4),
        }
    }
}
