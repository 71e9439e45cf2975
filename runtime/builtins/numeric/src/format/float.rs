//! The `f`, `e`, `g` and `a` directives.

use super::Field;
use crate::float::text::split_scientific;
use crate::number::{Int, rational_parts};
use crate::{conversion, math, rounding};
use num_bigint::BigInt;
use num_traits::{Pow, Signed};
use tancho_vm::{R, Str, Value};

/// No float has more decimal places than this, so the rest are zeros.
const MAX_PLACES: usize = 1100;

/// The digits of `size * 10**places`, if they are few. CRuby finds those with float arithmetic, and so rounds
/// to even whatever is within its error of a half: 2.675 goes up, though its exact value is lower.
fn few_digits(size: f64, places: i32) -> Option<u64> {
    let scale = 10f64.powi(places.checked_abs().filter(|&places| places <= 22)?);
    let scaled = if places < 0 { size / scale } else { size * scale };
    if !(1.0..1e14).contains(&scaled) {
        return None;
    }
    let whole = scaled as u64;
    let error = (2.0 * scaled + 7.0 * 10f64.powi(whole.ilog10() as i32)) * f64::EPSILON;
    let excess = scaled - whole as f64 - 0.5;
    Some(whole + if excess.abs() <= error { whole & 1 } else { (excess > 0.0) as u64 })
}

fn zeros(count: usize) -> String {
    "0".repeat(count)
}

/// Puts a point before the last `places` digits.
fn with_point(mut digits: String, places: usize) -> String {
    if places > 0 {
        digits.insert_str(0, &zeros((places + 1).saturating_sub(digits.len())));
        digits.insert(digits.len() - places, '.');
    }
    digits
}

fn fixed(size: f64, places: usize) -> String {
    match few_digits(size, places as i32) {
        Some(digits) => with_point(digits.to_string(), places),
        None => format!("{size:.*}", places.min(MAX_PLACES)) + &zeros(places.saturating_sub(MAX_PLACES)),
    }
}

/// The first digit and `places` more, and the exponent of the first.
fn significant(size: f64, places: usize) -> (String, i32) {
    let exponent = split_scientific(&format!("{size:e}")).1;
    if let Some(digits) = few_digits(size, (places as i32).saturating_sub(exponent)) {
        let mut digits = digits.to_string();
        if digits.len() > places {
            let carried = digits.split_off(places + 1).len();
            return (digits, exponent + carried as i32);
        }
    }
    let (digits, exponent) = split_scientific(&format!("{size:.*e}", places.min(MAX_PLACES)));
    (digits + &zeros(places.saturating_sub(MAX_PLACES)), exponent)
}

fn exponential(size: f64, places: usize) -> (String, String) {
    let (digits, exponent) = significant(size, places);
    (with_point(digits, places), format!("e{exponent:+03}"))
}

fn general(size: f64, precision: usize, keeps_zeros: bool) -> (String, String) {
    let places = precision.saturating_sub(1);
    let (digits, exponent) = significant(size, places);
    let (mut text, suffix) = if exponent < -4 || exponent as i64 > places as i64 {
        (with_point(digits, places), format!("e{exponent:+03}"))
    } else {
        (with_point(digits, (places as i64 - exponent as i64) as usize), String::new())
    };
    if !keeps_zeros && text.contains('.') {
        text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
    }
    (text, suffix)
}

fn hexadecimal(size: f64, precision: Option<usize>) -> (String, String) {
    const PLACES: usize = 13;
    let (fraction, exponent) = math::split(size);
    let kept = precision.unwrap_or(PLACES).min(PLACES);
    let rounded = math::scale(fraction, 1 + 4 * kept as i32).round_ties_even() as u64;
    let carry = rounded >> (1 + 4 * kept);
    let mut digits = format!("{:01$x}", rounded >> carry, kept + 1);
    match precision {
        Some(precision) => digits += &zeros(precision - kept),
        None => digits.truncate(digits.trim_end_matches('0').len().max(1)),
    }
    let places = digits.len() - 1;
    (with_point(digits, places), format!("p{:+}", if size == 0.0 { 0 } else { exponent - 1 + carry as i32 }))
}

fn write_exact(out: Str, field: Field, places: usize, (numerator, denominator): (Int, Int)) -> R<()> {
    let scaled = numerator.big().abs() * Pow::pow(BigInt::from(10), places);
    let text = with_point(rounding::nearest_quotient(&scaled, &denominator.big()).to_string(), places);
    field.write_number(out, field.sign(numerator.is_negative()), b'0', text.as_bytes())
}

pub(super) fn write(out: Str, field: Field, kind: u8, value: Value) -> R<()> {
    let places = field.precision.unwrap_or(6);
    Str::check_len(places)?;
    if kind == b'f'
        && !value.is_float()
        && let Some(ratio) = Int::of(value).map(|int| (int, Int::Small(1))).or_else(|| rational_parts(value))
    {
        return write_exact(out, field, places, ratio);
    }
    let float = conversion::convert_to_float(value)?.to_f64()?;
    let mut prefix = field.sign(float.is_sign_negative() && !float.is_nan()).to_string();
    if !float.is_finite() {
        let name = if float.is_nan() { b"NaN" } else { b"Inf" };
        return Field { zero: false, ..field }.write_number(out, &prefix, b' ', name);
    }
    let (mut text, suffix) = match kind.to_ascii_lowercase() {
        b'f' => (fixed(float.abs(), places), String::new()),
        b'e' => exponential(float.abs(), places),
        b'g' => general(float.abs(), places, field.alternate),
        _ => {
            prefix += if kind == b'a' { "0x" } else { "0X" };
            hexadecimal(float.abs(), field.precision)
        }
    };
    if field.alternate && !text.contains('.') {
        text.push('.');
    }
    text += &suffix;
    if kind.is_ascii_uppercase() {
        text.make_ascii_uppercase();
    }
    field.write_number(out, &prefix, b'0', text.as_bytes())
}
