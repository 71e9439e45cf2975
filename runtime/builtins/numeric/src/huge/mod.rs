//! Arithmetic that suits numbers of any length.
//!
//! The library does the work up to some thousands of digits. Beyond that everything comes down to products, for which
//! there is a faster way: the library has one like it, but only in a build for one kind of processor.

mod text;
#[cfg(target_arch = "x86_64")]
mod transform;

#[cfg(not(target_arch = "x86_64"))]
mod transform {
    pub fn is_available() -> bool {
        false
    }

    pub fn product(_: &super::UBig, _: &super::UBig) -> Option<super::UBig> {
        None
    }
}

pub use text::{from_digits, to_digits};

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem, SquareRoot};

/// From this many bits in the shorter factor on, the transform is faster.
const LONG: usize = 20_000;

#[inline]
pub fn is_long(bits: usize) -> bool {
    bits >= LONG && transform::is_available()
}

#[inline]
pub fn product(left: &UBig, right: &UBig) -> UBig {
    let transformed = is_long(left.bit_len().min(right.bit_len())).then(|| transform::product(left, right));
    transformed.flatten().unwrap_or_else(|| left * right)
}

pub fn power(base: &UBig, exponent: usize) -> UBig {
    if exponent < 2 || !is_long(base.bit_len().saturating_mul(exponent / 2)) {
        return base.pow(exponent);
    } else if let Some(twos @ 1..) = base.trailing_zeros() {
        return power(&(base >> twos), exponent) << (twos * exponent);
    }
    let half = power(base, exponent / 2);
    let square = product(&half, &half);
    if exponent % 2 == 1 { product(&square, base) } else { square }
}

/// Whether `div_rem` has a better way than the library for operands of these lengths.
#[inline]
pub fn is_long_division(dividend_bits: usize, divisor_bits: usize) -> bool {
    is_long(dividend_bits.saturating_sub(divisor_bits).min(divisor_bits) / 2)
}

/// Burnikel and Ziegler's recursion. The divisor is not zero.
pub fn div_rem(dividend: UBig, divisor: &UBig) -> (UBig, UBig) {
    const GUARD_BITS: usize = 64;
    if !is_long_division(dividend.bit_len(), divisor.bit_len()) {
        return dividend.div_rem(divisor);
    }
    let quotient_bits = dividend.bit_len() - divisor.bit_len();
    if let Some(cut @ 1..) = divisor.bit_len().checked_sub(quotient_bits + GUARD_BITS) {
        // The leading bits give the quotient, or one more.
        let ((low, high), (divisor_low, divisor_high)) = (dividend.split_bits(cut), divisor.clone().split_bits(cut));
        let (quotient, rest) = div_rem(high, &divisor_high);
        let (rest, owed) = ((rest << cut) + low, product(&quotient, &divisor_low));
        return if rest >= owed { (quotient, rest - owed) } else { (quotient - 1u8, rest + divisor - owed) };
    }
    let half = quotient_bits / 2;
    let (low, high) = dividend.split_bits(half);
    let (upper, rest) = div_rem(high, divisor);
    let (lower, rest) = div_rem((rest << half) + low, divisor);
    ((upper << half) + lower, rest)
}

/// One step of Newton's method from the root of the upper half, which leaves it at most one too high.
pub fn square_root(square: &UBig) -> UBig {
    if !is_long(square.bit_len() / 16) {
        return square.sqrt();
    }
    let shift = square.bit_len() / 4 - 2;
    let leading = square_root(&(square >> (2 * shift))) + 1u8;
    let root = (div_rem(square >> shift, &leading).0 + (leading << shift)) >> 1;
    if product(&root, &root) > *square { root - 1u8 } else { root }
}
