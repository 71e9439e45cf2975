//! The `f`, `e`, `g` and `a` directives.

use super::Field;
use crate::float::text::split_scientific;
use crate::number::Int;
use crate::rational::rational_parts;
use crate::{conversion, math, rounding};
use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;
use tancho_vm::{R, Str, Value};

/// No float has more decimal places than this, so the rest are zeros.
const MAX_PLACES: usize = 1100;

/// `size * 10**places` in float arithmetic, by a small power and then by huge ones, and how often it was rounded.
fn scale_by_ten(size: f64, places: i32) -> (f64, f64) {
    const HUGE_POWERS: [f64; 5] = [1e16, 1e32, 1e64, 1e128, 1e256];
    let count = places.unsigned_abs();
    let huge =
        HUGE_POWERS.into_iter().enumerate().filter(|(bit, _)| count >> (4 + bit) & 1 != 0).map(|(_, power)| power);
    let small = 10f64.powi(count as i32 & 15);
    let scaled = match places {
        0.. => huge.clone().fold(size * small, |scaled, power| scaled * power),
        _ => size / huge.clone().fold(small, |divisor, power| divisor * power),
    };
    (scaled, 2.0 + huge.count() as f64)
}

/// The digits of `size * 10**places`, if they are few and it lies next to a half. CRuby finds few digits with float
/// arithmetic, and so rounds to even whatever is within its error of a half: 2.675 goes up, though it is lower.
fn digits_near_half(size: f64, places: i32) -> Option<u64> {
    let rough = size * 10f64.powi(places / 2) * 10f64.powi(places - places / 2);
    if !(1.0..1e14).contains(&rough) {
        return None;
    }
    let further = (rough as u64).ilog10() as i32;
    let (mut rest, roundings) = scale_by_ten(size, places - further);
    let error = (roundings * rest + 7.0) * f64::EPSILON * 10f64.powi(further);
    let mut whole = rest as u64;
    for _ in 0..further {
        rest = rest.fract() * 10.0;
        whole = whole * 10 + rest as u64;
    }
    ((rest.fract() - 0.5).abs() <= error).then_some(whole + (whole & 1))
}

/// The digits of `size * 10**places`, if they are few.
fn few_digits(size: f64, places: i32) -> Option<u64> {
    if let 0..=22 = places {
        let scaled = size * 10f64.powi(places);
        if (1.0..1e9).contains(&scaled) && (scaled - (scaled as u64) as f64 - 0.5).abs() > 1e-3 {
            return Some((scaled + 0.5) as u64);
        }
    }
    digits_near_half(size, places)
}

/// Whether CRuby leaves the zeros at the end of `%g`, as it does after rounding a half down to an even digit,
/// unless the float is a little below that half.
fn leaves_zeros(size: f64, places: usize) -> bool {
    let (_, exponent) = split_scientific(&format!("{size:e}"));
    let Some(rounded) = digits_near_half(size, (places as i32).saturating_sub(exponent)) else { return false };
    let (exact, _) = split_scientific(&format!("{size:.*e}", MAX_PLACES));
    let (kept, dropped) = exact.split_at((places + 1).min(exact.len()));
    let dropped = dropped.trim_end_matches('0');
    kept == rounded.to_string() && (dropped > "5" || (size.fract() == 0.0 && size < 1e15))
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
    if !keeps_zeros && text.contains('.') && !(text.ends_with('0') && leaves_zeros(size, places)) {
        text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
    }
    (text, suffix)
}

fn hexadecimal(size: f64, precision: Option<usize>) -> (String, String) {
    const PLACES: usize = 13;
    let (fraction, exponent) = math::split(size);
    let kept = precision.unwrap_or(PLACES).min(PLACES);
    // Asked for exactly all the places, CRuby rounds the last bit away.
    let lost = i32::from(precision == Some(PLACES));
    let rounded = (math::scale(fraction, 1 + 4 * kept as i32 - lost).round_ties_even() as u64) << lost;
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
    let scaled = (&*numerator.big()).unsigned_abs() * IBig::from(10).pow(places);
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
