//! Reading numbers from text.

use crate::number::{Int, Int32};
use crate::rational::scaled_rational;
use crate::{huge, math};
use dashu_int::IBig;
use tancho_vm::builtin::FromValue;
use tancho_vm::{Array, R, Str, Value, bail, ruby};

/// Longer exponents are read as this.
const ENDLESS_EXPONENT: i64 = 1 << 40;

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// The text that is still to be read.
#[derive(Clone, Copy)]
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn of(text: Str) -> R<Reader<'a>> {
        if !text.encoding().is_ascii_compatible() {
            bail!(COMPATIBILITY_ERROR, "ASCII incompatible encoding: {}", text.encoding());
        }
        Ok(Reader(text.bytes()))
    }

    fn skip_spaces(&mut self) {
        self.0 = &self.0[self.0.iter().take_while(|&&byte| is_space(byte)).count()..];
    }

    fn only_spaces_remain(self) -> bool {
        self.0.iter().all(|&byte| is_space(byte))
    }

    /// Takes `prefix`, in either case.
    fn take(&mut self, prefix: &[u8]) -> bool {
        let found = self.0.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
        self.0 = &self.0[if found { prefix.len() } else { 0 }..];
        found
    }

    /// Takes a sign, and tells whether it is a minus.
    fn sign(&mut self) -> bool {
        !self.take(b"+") && self.take(b"-")
    }

    /// Takes digits, with single underscores between them.
    fn digits(&mut self, radix: u32) -> &'a [u8] {
        let is_digit = |at: usize| self.0.get(at).is_some_and(|&byte| (byte as char).is_digit(radix));
        let mut end = 0;
        while is_digit(end) || (end > 0 && self.0.get(end) == Some(&b'_') && is_digit(end + 1)) {
            end += 1;
        }
        let (digits, rest) = self.0.split_at(end);
        self.0 = rest;
        digits
    }

    /// Takes an exponent such as `e-3`, if it is whole.
    fn exponent(&mut self, marker: &[u8]) -> i64 {
        let mut ahead = *self;
        let (marked, negative, digits) = (ahead.take(marker), ahead.sign(), ahead.digits(10));
        if !marked || digits.is_empty() {
            return 0;
        }
        *self = ahead;
        let size = digit_values(digits).fold(0, |size: i64, digit| (size * 10 + digit as i64).min(ENDLESS_EXPONENT));
        if negative { -size } else { size }
    }

    /// A radix of zero or less lets a prefix choose, and is negated for the default.
    fn integer(&mut self, radix: i32) -> R<Option<Value>> {
        self.skip_spaces();
        let negative = self.sign();
        let prefixes = [(b"0x", 16), (b"0b", 2), (b"0o", 8), (b"0d", 10)];
        let prefixed = prefixes.iter().find(|(prefix, own)| (radix <= 0 || radix == *own) && self.take(*prefix));
        let radix = match (prefixed, radix) {
            (Some(&(_, own)), _) => own,
            (None, ..=0) if self.0.len() > 1 && self.0[0] == b'0' => 8,
            (None, -1 | 0) => 10,
            (None, _) => radix.saturating_abs(),
        };
        if !(2..=36).contains(&radix) {
            bail!(ARGUMENT_ERROR, "invalid radix {radix}");
        }
        let digits = self.digits(radix as u32);
        if digits.is_empty() {
            return Ok(None);
        }
        let small =
            digit_values(digits).try_fold(0i64, |sum, digit| sum.checked_mul(radix as i64)?.checked_add(digit as i64));
        Ok(Some(match small {
            Some(small) => if negative { -small } else { small }.into(),
            None => {
                let big = IBig::from(huge::from_digits(digits, radix as u32));
                if negative { -big } else { big }.into()
            }
        }))
    }

    fn float(&mut self, allows_hex: bool) -> Option<f64> {
        self.skip_spaces();
        let negative = self.sign();
        let radix = if allows_hex && self.take(b"0x") { 16 } else { 10 };
        let whole = self.digits(radix);
        let fraction = if self.take(b".") { self.digits(radix) } else { &[] };
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        let digits = digit_values(whole).chain(digit_values(fraction));
        let places = digit_values(fraction).count() as i64;
        let size = if radix == 16 {
            hex_float(digits, self.exponent(b"p") - 4 * places)
        } else {
            decimal_float(digits, self.exponent(b"e") - places)
        };
        Some(if negative { -size } else { size })
    }

    /// An unsigned decimal, as its digits and a power of ten.
    fn decimal(&mut self) -> Option<(Int, i64)> {
        let (whole, mut ahead) = (self.digits(10), *self);
        let fraction = if ahead.take(b".") { ahead.digits(10) } else { &[] };
        if !fraction.is_empty() {
            *self = ahead;
        } else if whole.is_empty() {
            return None;
        }
        let digits = if whole.len() + fraction.len() < 19 {
            digit_values(whole).chain(digit_values(fraction)).fold(0, |sum, digit| sum * 10 + i64::from(digit)).into()
        } else {
            Value::from(huge::from_digits(&[whole, fraction].concat(), 10))
        };
        Some((Int::of(digits)?, self.exponent(b"e") - digit_values(fraction).count() as i64))
    }

    /// A decimal, or two with a slash between them.
    fn rational(&mut self) -> R<Option<Value>> {
        self.skip_spaces();
        let (negative, start) = (self.sign(), self.0);
        let Some((mut numerator, exponent)) = self.decimal() else { return Ok(None) };
        if start[..start.len() - self.0.len()].iter().all(|byte| byte.is_ascii_digit() || *byte == b'_') {
            self.take(b".");
        }
        if negative {
            numerator = Int::from_value((-&*numerator.big()).into())?;
        }
        let mut ahead = *self;
        let divisor = if ahead.take(b"/") { ahead.decimal().inspect(|_| *self = ahead) } else { None };
        let (denominator, lower) = divisor.unwrap_or((Int::Small(1), 0));
        if exponent - lower <= -ENDLESS_EXPONENT {
            numerator = Int::Small(0);
        }
        scaled_rational(numerator, denominator, exponent - lower).map(Some)
    }
}

#[ruby("String#to_r")]
fn to_r(this: Str) -> R {
    Reader::of(this)?.rational()?.map_or_else(|| crate::rational(0, 1), Ok)
}

#[ruby("Primitive::Rationals.parse")]
fn whole_rational(_: Value, text: Str) -> R {
    let mut reader = Reader::of(text)?;
    match reader.rational()? {
        Some(rational) if reader.only_spaces_remain() => Ok(rational),
        _ => bail!(ARGUMENT_ERROR, "invalid value for convert(): {}", text.inspect()?),
    }
}

/// Reads an unsigned number at a byte offset, and gives it with where it ends. A numerator is exact.
#[ruby("Primitive::Numbers.scan")]
fn scan(_: Value, text: Str, start: i64) -> R<Option<Array>> {
    let mut reader = Reader(Reader::of(text)?.0.get(start as usize..).unwrap_or_default());
    let unread = reader.0;
    let Some((digits, exponent)) = reader.decimal() else { return Ok(None) };
    let written = &unread[..unread.len() - reader.0.len()];
    let number = match reader.0 {
        _ if !written.iter().any(|byte| b".eE".contains(byte)) => digits.value(),
        [b'/', b'0'..=b'9', ..] => scaled_rational(digits, Int::Small(1), exponent)?,
        _ => Reader(written).float(false).unwrap_or_default().into(),
    };
    Ok(Some(Array::pair(number, text.len() - reader.0.len())))
}

fn digit_values(digits: &[u8]) -> impl Iterator<Item = u8> + Clone {
    digits.iter().filter_map(|&byte| Some((byte as char).to_digit(36)? as u8))
}

fn decimal_float(digits: impl Iterator<Item = u8> + Clone, exponent: i64) -> f64 {
    // Both operands are exact in the short case, so the one rounding gives the nearest float.
    let short = digits.clone().try_fold(0u64, |sum, digit| Some(sum * 10 + digit as u64).filter(|&sum| sum < 1 << 53));
    if let (Some(short), -22..=0) = (short, exponent) {
        return short as f64 / 10f64.powi(-exponent as i32);
    }
    // The library's parser has a bounded exponent. Beyond these digits, it matters only whether any is not zero.
    const DECISIVE_DIGITS: usize = 800;
    let mut digits = digits.skip_while(|&digit| digit == 0);
    let mut text: String = digits.by_ref().take(DECISIVE_DIGITS).map(|digit| (b'0' + digit) as char).collect();
    let (dropped, is_inexact) = digits.fold((0, false), |(count, any), digit| (count + 1, any || digit != 0));
    text.push(if is_inexact { '1' } else { '0' });
    let exponent = exponent + dropped - 1;
    format!("{text}e{exponent}").parse().unwrap_or_default()
}

fn hex_float(digits: impl Iterator<Item = u8>, exponent: i64) -> f64 {
    let (bits, exponent) = digits.fold((0u64, exponent), |(bits, exponent), digit| {
        if bits >> 60 == 0 { (bits << 4 | digit as u64, exponent) } else { (bits | (digit != 0) as u64, exponent + 4) }
    });
    math::scale(bits as f64, exponent.clamp(-9999, 9999) as i32)
}

fn leading_integer(text: Str, radix: i32) -> R {
    Ok(Reader::of(text)?.integer(radix)?.unwrap_or(0.into()))
}

#[ruby("String#to_i")]
fn to_i(this: Str, radix: Option<Int32>) -> R {
    match radix.map_or(10, |radix| radix.0) {
        radix @ ..0 => bail!(ARGUMENT_ERROR, "invalid radix {radix}"),
        radix => leading_integer(this, radix),
    }
}

#[ruby("String#hex")]
fn hex(this: Str) -> R {
    leading_integer(this, 16)
}

#[ruby("String#oct")]
fn oct(this: Str) -> R {
    leading_integer(this, -8)
}

#[ruby("String#to_f")]
fn to_f(this: Str) -> R<f64> {
    Ok(Reader::of(this)?.float(false).unwrap_or_default())
}

pub fn whole_integer(text: Str, radix: i32) -> R {
    match try_whole_integer(text, radix)? {
        Some(integer) => Ok(integer),
        None => bail!(ARGUMENT_ERROR, "invalid value for Integer(): {}", text.inspect()?),
    }
}

pub fn try_whole_integer(text: Str, radix: i32) -> R<Option<Value>> {
    let mut reader = Reader::of(text)?;
    Ok(reader.integer(radix)?.filter(|_| reader.only_spaces_remain()))
}

pub fn whole_float(text: Str) -> R<f64> {
    match try_whole_float(text)? {
        Some(float) => Ok(float),
        _ if text.bytes().contains(&0) => bail!(ARGUMENT_ERROR, "string for Float contains null byte"),
        _ => bail!(ARGUMENT_ERROR, "invalid value for Float(): {}", text.inspect()?),
    }
}

pub fn try_whole_float(text: Str) -> R<Option<f64>> {
    let mut reader = Reader::of(text)?;
    Ok(reader.float(true).filter(|_| reader.only_spaces_remain()))
}
