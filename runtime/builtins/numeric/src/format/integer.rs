//! The `d`, `x`, `o` and `b` directives.

use super::Field;
use crate::integer::convert::magnitude_digits;
use crate::number::Int;
use dashu_int::IBig;
use tancho_vm::{R, Str};

/// A negative number's two's complement digits, with just one of the endless leading ones.
fn complement_digits(int: Int, radix: u32, highest: u8) -> Vec<u8> {
    let bits = (int.bits() / radix.ilog2() as u64 + 2) * radix.ilog2() as u64;
    let digits = ((IBig::ONE << bits as usize) + &*int.big()).in_radix(radix as u8).to_string().into_bytes();
    digits[digits.iter().take_while(|&&digit| digit == highest).count() - 1..].to_vec()
}

pub(super) fn write(out: Str, mut field: Field, kind: u8, int: Int) -> R<()> {
    let (radix, highest, marker) = match kind {
        b'x' | b'X' => (16, b'f', if kind == b'x' { "0x" } else { "0X" }),
        b'b' | b'B' => (2, b'1', if kind == b'b' { "0b" } else { "0B" }),
        b'o' => (8, b'7', "0"),
        _ => (10, b'9', ""),
    };
    let complemented = int.is_negative() && radix != 10 && !field.plus && !field.space;
    let (mut digits, mut filler, dots) = if complemented {
        (complement_digits(int, radix, highest), highest, "..")
    } else {
        (magnitude_digits(int, radix), b'0', "")
    };
    if let Some(precision) = field.precision {
        Str::check_len(precision)?;
        field.zero = false;
        if precision == 0 && int.is_zero() && !(field.alternate && radix == 8) {
            digits.clear();
        }
        let missing = precision.saturating_sub(dots.len() + digits.len());
        digits.splice(..0, std::iter::repeat_n(filler, missing));
    }
    if kind == b'X' {
        digits.make_ascii_uppercase();
        filler.make_ascii_uppercase();
    }
    let is_evident = int.is_zero() || (radix == 8 && (complemented || digits.starts_with(b"0")));
    let marker = if field.alternate && !is_evident { marker } else { "" };
    field.write_number(out, &[field.sign(int.is_negative() && !complemented), marker, dots].concat(), filler, &digits)
}
