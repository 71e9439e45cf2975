//! Floats as the json library writes them.
//!
//! Its digits come from Loitsch's Grisu2, which for about one float in a thousand are not the shortest or the nearest.

use dashu_int::ops::BitTest;
use std::sync::LazyLock;
use tancho_vm::number::UBig;

const LOWEST_POWER: i32 = -348;
const POWER_STEP: i32 = 8;
const POWER_COUNT: i32 = 87;

/// Every eighth power of ten, as 64 bits and a binary exponent.
static POWERS: LazyLock<Vec<(u64, i32)>> = LazyLock::new(|| {
    const SCALE: i32 = 1280;
    let nearest = |power: i32| {
        let (one, size) = (UBig::ONE << SCALE as usize, UBig::from(10u8).pow(power.unsigned_abs() as usize));
        let scaled = if power < 0 { one / size } else { one * size };
        let dropped = scaled.bit_len() - 64;
        (u64::try_from(((scaled >> (dropped - 1)) + 1u8) >> 1).unwrap_or(u64::MAX), dropped as i32 - SCALE)
    };
    (0..POWER_COUNT).map(|index| nearest(LOWEST_POWER + index * POWER_STEP)).collect()
});

/// The index of a power that brings a 64-bit number with this exponent to between 4 and 32 whole bits.
fn scaling_index(exponent: i32) -> usize {
    let guess = (f64::from(-exponent - POWER_COUNT) * std::f64::consts::LOG10_2) as i32;
    let mut index = ((guess - LOWEST_POWER) / POWER_STEP) as usize;
    loop {
        match exponent + POWERS[index].1 + 64 {
            ..-60 => index += 1,
            -31.. => index -= 1,
            _ => return index,
        }
    }
}

/// The digits of a positive float, and the power of ten of the last.
fn digits(float: f64) -> (u64, i32) {
    let (fraction, biased) = (float.to_bits() & ((1 << 52) - 1), (float.to_bits() >> 52) as i32);
    let (mantissa, exponent) = if biased == 0 { (fraction, -1074) } else { (fraction | 1 << 52, biased - 1075) };
    // In quarters of the last place: the float, and the points half way to its neighbours.
    let quarters = [4 * mantissa - if mantissa == 1 << 52 { 1 } else { 2 }, 4 * mantissa, 4 * mantissa + 2];
    let spare = quarters[2].leading_zeros();
    let exponent = exponent - 2 - spare as i32;
    let index = scaling_index(exponent);
    let (scale, scale_exponent) = POWERS[index];
    let [low, exact, high] =
        quarters.map(|it| ((u128::from(it << spare) * u128::from(scale) + (1 << 63)) >> 64) as u64);
    let point = -(exponent + scale_exponent + 64);
    let (high, mut power) = (high - 1, -LOWEST_POWER - index as i32 * POWER_STEP);
    let (mut width, mut excess, mut unit) = (high - (low + 1), high - exact, 1u64 << point);
    let (mut kept, mut rest) = (high >> point, high & (unit - 1));
    if rest <= width {
        while kept >= 10 && (kept % 10) * unit + rest <= width {
            (rest, kept, unit, power) = (rest + kept % 10 * unit, kept / 10, unit * 10, power + 1);
        }
    } else {
        while rest >= width {
            (rest, width, excess, power) = (rest * 10, width * 10, excess * 10, power - 1);
            (kept, rest) = (kept * 10 + (rest >> point), rest & (unit - 1));
        }
    }
    // These are the digits of the upper bound. Step down towards the float itself.
    while rest < excess && width - rest >= unit && (rest + unit < excess || excess - rest > rest + unit - excess) {
        (kept, rest) = (kept - 1, rest + unit);
    }
    (kept, power)
}

/// The float must be finite.
pub fn write(out: &mut Vec<u8>, float: f64) {
    out.extend(float.is_sign_negative().then_some(b'-'));
    let (number, last) = if float == 0.0 { (0, 0) } else { digits(float.abs()) };
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number).as_bytes();
    let first = last + digits.len() as i32 - 1;
    let zeros = |count: i32| &b"00000000000000"[..count as usize];
    let mut put = |parts: &[&[u8]]| parts.iter().for_each(|part| out.extend_from_slice(part));
    match (first, last) {
        (..15, 0..) => put(&[digits, zeros(last), b".0"]),
        (-9..0, _) => put(&[b"0.", zeros(-first - 1), digits]),
        (0..10, _) | (_, -6..0) => put(&[&digits[..=first as usize], b".", &digits[first as usize + 1..]]),
        _ => {
            put(&[&digits[..1], if digits.len() > 1 { b"." } else { b"" }, &digits[1..]]);
            put(&[if first < 0 { &b"e"[..] } else { b"e+" }, itoa::Buffer::new().format(first).as_bytes()]);
        }
    }
}
