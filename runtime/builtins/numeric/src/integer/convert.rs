//! Integers as text, characters, digits and floats.

use crate::huge;
use crate::number::{Int, Int::Small, Int32};
use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};
use tancho_vm::{Array, CodeRange, Encoding, R, Str, Value, bail, class, error, id, primitive, ruby, send};

/// Writes the digits at the end of `buffer`, and tells where they start.
#[inline(always)]
fn write_digits(mut magnitude: u64, radix: u64, buffer: &mut [u8; 65]) -> usize {
    let mut start = buffer.len();
    loop {
        start -= 1;
        buffer[start] = b"0123456789abcdefghijklmnopqrstuvwxyz"[(magnitude % radix) as usize];
        magnitude /= radix;
        if magnitude == 0 {
            return start;
        }
    }
}

/// `write_digits`, with a constant divisor for the usual radixes.
#[inline]
fn write_digits_in(magnitude: u64, radix: u32, buffer: &mut [u8; 65]) -> usize {
    match radix {
        10 => write_digits(magnitude, 10, buffer),
        2 => write_digits(magnitude, 2, buffer),
        16 => write_digits(magnitude, 16, buffer),
        _ => write_digits(magnitude, radix.into(), buffer),
    }
}

/// The digits of the magnitude, in lower case.
pub fn magnitude_digits(int: Int, radix: u32) -> Vec<u8> {
    match int {
        Small(small) => {
            let mut buffer = [0; _];
            let start = write_digits_in(small.unsigned_abs(), radix, &mut buffer);
            buffer[start..].to_vec()
        }
        Int::Big(_, big) => huge::to_digits(&big.unsigned_abs(), radix).into_bytes(),
    }
}

#[ruby("Integer#to_s", "Integer#inspect", intrinsic = NumberOp::ToString)]
fn to_s(this: Int, radix: Option<Int32>) -> R<Str> {
    let radix = radix.map_or(10, |radix| radix.0);
    if !(2..=36).contains(&radix) {
        bail!(ARGUMENT_ERROR, "invalid radix {radix}");
    }
    let text = match this {
        Small(small) => {
            let mut buffer = [b'-'; _];
            let start = write_digits_in(small.unsigned_abs(), radix as u32, &mut buffer);
            Str::new(&buffer[start - (small < 0) as usize..], Encoding::US_ASCII)
        }
        Int::Big(..) => {
            let mut digits = magnitude_digits(this, radix as u32);
            digits.splice(..0, this.is_negative().then_some(b'-'));
            Str::new(&digits, Encoding::US_ASCII)
        }
    };
    Ok(text.set_code_range(Some(CodeRange::Ascii)))
}

#[ruby("Integer#to_f", intrinsic = NumberOp::ToFloat)]
fn to_f(this: Int) -> R<f64> {
    let float = this.to_f64();
    if float.is_infinite() {
        send(primitive!(Warnings), id!("verbose"), &["out of Float range".into()])?;
    }
    Ok(float)
}

pub fn character(code: u32, encoding: Encoding) -> R<Str> {
    Ok(Str::new(&encoding.encode_checked(code)?, encoding))
}

#[ruby("Integer#chr")]
fn chr(this: Int, encoding: Option<Value>) -> R<Str> {
    let Small(code) = this else { bail!(RANGE_ERROR, "bignum out of char range") };
    let out_of_range = || error!(RANGE_ERROR, "{code} out of char range");
    let code = u32::try_from(code).map_err(|_| out_of_range())?;
    let encoding = match (encoding, code) {
        (None, ..0x80) => return Ok(Str::new(&[code as u8], Encoding::US_ASCII).set_code_range(Some(CodeRange::Ascii))),
        (None, ..0x100) => return Ok(Str::binary(&[code as u8])),
        (None, _) => Encoding::default_internal().ok_or_else(out_of_range)?,
        (Some(encoding), _) => Encoding(send(primitive!(Encodings), id!("index"), &[encoding])?.to_i64()? as u8),
    };
    if encoding == Encoding::UTF_8 && code > char::MAX as u32 {
        return Err(out_of_range());
    }
    character(code, encoding)
}

#[ruby("Integer#digits")]
fn digits(this: Int, radix: Option<Value>) -> R<Array> {
    if this.is_negative() {
        bail!((class::expect("Math::DomainError")), "out of domain");
    }
    let radix = radix.map_or(Ok(Small(10)), tancho_vm::builtin::FromValue::from_value)?;
    match (this, radix) {
        _ if radix.is_negative() => bail!(ARGUMENT_ERROR, "negative radix"),
        (_, Small(radix @ ..2)) => bail!(ARGUMENT_ERROR, "invalid radix {radix}"),
        (Small(small), Small(radix)) => {
            let rests = std::iter::successors(Some(small), |rest| Some(rest / radix).filter(|&rest| rest > 0));
            Ok(rests.map(|rest| rest % radix).collect())
        }
        _ => {
            let (number, mut squares) = ((&*this.big()).unsigned_abs(), vec![(&*radix.big()).unsigned_abs()]);
            while let Some(last) = squares.last().filter(|last| 2 * last.bit_len() - 1 <= number.bit_len()) {
                squares.push(huge::product(last, last));
            }
            let digits = Array::new();
            push_digits(digits, number, &squares, true);
            Ok(digits)
        }
    }
}

/// Halves the number by the repeated squares of the radix, so that the cost is that of division and not quadratic.
fn push_digits(digits: Array, number: UBig, squares: &[UBig], is_highest: bool) {
    let Some((divisor, smaller)) = squares.split_last() else { return digits.push(number) };
    let (high, low) = huge::div_rem(number, divisor);
    let has_high = !(is_highest && high.is_zero());
    push_digits(digits, low, smaller, !has_high);
    if has_high {
        push_digits(digits, high, smaller, is_highest);
    }
}
