//! The directives of a template.

use std::ffi::c_long;
use tancho_vm::{R, Str, Throw, bail, error};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Count {
    Absent,
    Star,
    Given(usize),
}

#[derive(Clone, Copy)]
pub struct Directive {
    pub letter: u8,
    pub count: Count,
    native_size: bool,
    big_endian: Option<bool>,
}

/// How a number lies in memory.
#[derive(Clone, Copy)]
pub struct Layout {
    pub size: usize,
    pub kind: Number,
    big_endian: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Number {
    Signed,
    Unsigned,
    Float,
}

impl Layout {
    #[inline]
    pub fn read(self, bytes: &[u8]) -> u64 {
        let shift_in = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        if self.big_endian { bytes.iter().fold(0, shift_in) } else { bytes.iter().rfold(0, shift_in) }
    }

    #[inline]
    pub fn write(self, bits: u64, out: &mut Vec<u8>) {
        let end = out.len() + self.size;
        out.extend_from_slice(&if self.big_endian {
            (bits << (64 - 8 * self.size)).to_be_bytes()
        } else {
            bits.to_le_bytes()
        });
        out.truncate(end);
    }
}

impl Count {
    #[inline]
    pub fn or(self, absent: usize, star: usize) -> usize {
        match self {
            Count::Absent => absent,
            Count::Star => star,
            Count::Given(count) => count,
        }
    }
}

impl Directive {
    #[inline]
    pub fn layout(self) -> Option<Layout> {
        let native = self.big_endian.unwrap_or(cfg!(target_endian = "big"));
        let sign = if self.letter.is_ascii_lowercase() { Number::Signed } else { Number::Unsigned };
        let (size, kind, big_endian) = match self.letter {
            b'c' | b'C' => (1, sign, native),
            b's' | b'S' => (2, sign, native),
            b'l' | b'L' if self.native_size => (size_of::<c_long>(), sign, native),
            b'i' | b'I' | b'l' | b'L' => (4, sign, native),
            b'q' | b'Q' => (8, sign, native),
            b'j' | b'J' => (size_of::<usize>(), sign, native),
            b'n' | b'v' => (2, Number::Unsigned, self.letter == b'n'),
            b'N' | b'V' => (4, Number::Unsigned, self.letter == b'N'),
            b'f' | b'F' => (4, Number::Float, native),
            b'd' | b'D' => (8, Number::Float, native),
            b'g' | b'e' => (4, Number::Float, self.letter == b'g'),
            b'G' | b'E' => (8, Number::Float, self.letter == b'G'),
            _ => return None,
        };
        Some(Layout { size, kind, big_endian })
    }
}

pub struct Template<'a> {
    whole: Str,
    len: usize,
    rest: &'a [u8],
}

impl Template<'_> {
    pub fn new(whole: Str) -> R<Self> {
        if !whole.encoding().is_ascii_compatible() {
            bail!(COMPATIBILITY_ERROR, "ASCII incompatible encoding: {}", whole.encoding());
        }
        Ok(Template { whole, len: whole.len(), rest: whole.bytes() })
    }

    pub fn moves_back(&self) -> bool {
        self.rest.iter().any(|letter| b"@X".contains(letter))
    }

    fn next_if(&mut self, test: impl Fn(u8) -> bool) -> Option<u8> {
        self.rest.first().filter(|&&byte| test(byte))?;
        self.rest.split_off_first().copied()
    }

    #[inline]
    pub fn next_directive(&mut self) -> R<Option<Directive>> {
        if !self.rest.is_empty() && self.whole.len() != self.len {
            bail!(RUNTIME_ERROR, "format string modified");
        }
        let letter = loop {
            match self.next_if(|_| true) {
                None => return Ok(None),
                Some(b'#') => while self.next_if(|byte| byte != b'\n').is_some() {},
                Some(b' ' | b'\t'..=b'\r') => {}
                Some(letter) => break letter,
            }
        };
        let mut directive = Directive { letter, count: Count::Absent, native_size: false, big_endian: None };
        while let Some(modifier) = self.next_if(|byte| matches!(byte, b'_' | b'!' | b'<' | b'>')) {
            if !b"sSiIlLqQjJ".contains(&letter) {
                bail!(ARGUMENT_ERROR, "'{}' allowed only after types sSiIlLqQjJ", char::from(modifier));
            } else if matches!(modifier, b'_' | b'!') {
                directive.native_size = true;
            } else if directive.big_endian.replace(modifier == b'>').is_some() {
                bail!(RANGE_ERROR, "Can't use both '<' and '>'");
            }
        }
        if self.next_if(|byte| byte == b'*').is_some() {
            directive.count = Count::Star;
            return Ok(Some(directive));
        }
        while let Some(digit) = self.next_if(|byte| byte.is_ascii_digit()) {
            let count = (directive.count.or(0, 0) as i64)
                .checked_mul(10)
                .and_then(|tens| tens.checked_add((digit - b'0').into()));
            directive.count = Count::Given(count.ok_or_else(|| error!(RANGE_ERROR, "pack length too big"))? as usize);
        }
        Ok(Some(directive))
    }

    /// `operation` is "pack" or "unpack".
    pub fn unknown(&self, operation: &str, letter: u8) -> Throw {
        if letter == b'%' {
            return error!(ARGUMENT_ERROR, "% is not supported");
        }
        let letter = if matches!(letter, b' '..=b'~') { char::from(letter).into() } else { format!("\\x{letter:02x}") };
        error!(ARGUMENT_ERROR, "unknown {operation} directive '{letter}' in '{}'", self.whole.for_message())
    }
}
