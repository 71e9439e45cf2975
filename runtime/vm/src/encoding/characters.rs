//! Finding the characters of a string.

use super::{Encoding, Scheme};
use crate::{CodeRange, Str};

#[inline(always)]
fn starts_utf8_char(byte: u8) -> bool {
    byte as i8 >= -0x40
}

fn count_utf8_chars(bytes: &[u8]) -> usize {
    // Sums that fit a byte are vectorised best.
    let count = |chunk: &[u8]| chunk.iter().fold(0u8, |count, &byte| count.wrapping_add(starts_utf8_char(byte) as u8));
    bytes.chunks(192).map(|chunk| count(chunk) as usize).sum()
}

fn skip_utf8_chars(bytes: &[u8], mut count: usize) -> Option<usize> {
    let mut at: usize = 0;
    // No character is shorter than a byte, so the next `count` bytes cannot overshoot.
    while count > 16 {
        let skipped = bytes.get(at..at.checked_add(count)?)?;
        at += count;
        count -= count_utf8_chars(skipped);
    }
    let starts = (at..bytes.len()).filter(|&at| starts_utf8_char(bytes[at]));
    starts.chain([bytes.len()]).nth(count)
}

impl Encoding {
    /// The characters of `bytes`, where each unit of an invalid sequence counts as one.
    #[inline]
    pub fn chars(self, mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
        std::iter::from_fn(move || bytes.split_off(..self.char_len(bytes)).filter(|taken| !taken.is_empty()))
    }

    fn fixed_width(self) -> Option<usize> {
        Some(self.min_len()).filter(|&width| width == self.max_len())
    }

    /// Where the character that holds byte `at` starts; `at` itself at or past the end.
    pub fn char_start(self, bytes: &[u8], at: usize) -> usize {
        if at >= bytes.len() || self.is_single_byte() {
            return at;
        }
        let known_start = match self.scheme() {
            Scheme::Utf8 => (at.saturating_sub(3)..=at).rfind(|&at| starts_utf8_char(bytes[at])).unwrap_or(at),
            Scheme::Utf32Be | Scheme::Utf32Le => at & !3,
            Scheme::Utf16Be | Scheme::Utf16Le => (at & !1).saturating_sub(2),
            // No other encoding has a byte below "0" inside a character.
            _ => bytes[..=at].iter().rposition(|&byte| byte < b'0').unwrap_or(0),
        };
        let next = |&start: &usize| Some(start + self.char_len(&bytes[start..])).filter(|&next| next <= at);
        std::iter::successors(Some(known_start), next).last().unwrap_or(at)
    }
}

impl Str {
    /// Whether each byte is a character.
    #[inline(always)]
    pub fn is_single_byte(self) -> bool {
        self.known_code_range() == Some(CodeRange::Ascii) || self.encoding().is_single_byte() || self.is_ascii()
    }

    #[inline]
    pub fn is_broken(self) -> bool {
        self.code_range() == CodeRange::Broken
    }

    #[inline]
    fn is_valid_utf8(self) -> bool {
        self.encoding().scheme() == Scheme::Utf8 && !self.is_broken()
    }

    #[inline(always)]
    pub fn char_count(self) -> usize {
        if self.is_single_byte() { self.len() } else { self.char_count_between(0, self.len()) }
    }

    /// The number of characters between two byte offsets.
    pub fn char_count_between(self, from: usize, to: usize) -> usize {
        let bytes = self.bytes().get(from..to).unwrap_or_default();
        if self.is_single_byte() {
            bytes.len()
        } else if self.is_valid_utf8() {
            count_utf8_chars(bytes)
        } else if let Some(width) = self.encoding().fixed_width() {
            bytes.len().div_ceil(width)
        } else {
            self.encoding().chars(bytes).count()
        }
    }

    /// The byte offset `count` characters after byte `from`, unless that is past the end.
    #[inline]
    pub fn skip_chars(self, from: usize, count: usize) -> Option<usize> {
        let bytes = self.bytes().get(from..).filter(|rest| count <= rest.len())?;
        // A few steps cost less than learning the code range of a long string that keeps changing.
        let walks = self.known_code_range().is_none() && count < 16 && self.len() > 256;
        if !walks && self.is_single_byte() {
            Some(from + count)
        } else if !walks && self.is_valid_utf8() {
            Some(from + skip_utf8_chars(bytes, count)?)
        } else if let Some(width) = self.encoding().fixed_width() {
            (count <= bytes.len().div_ceil(width)).then(|| from + bytes.len().min(count * width))
        } else {
            let mut chars = self.encoding().chars(bytes);
            (0..count).try_fold(from, |at, _| Some(at + chars.next()?.len()))
        }
    }

    /// Whether a character starts, or the string ends, at this byte offset.
    #[inline]
    pub fn is_char_boundary(self, at: usize) -> bool {
        self.known_code_range() == Some(CodeRange::Ascii) || self.encoding().char_start(self.bytes(), at) == at
    }
}
