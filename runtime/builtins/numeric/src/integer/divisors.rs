//! Greatest common divisors and square roots.

use crate::math;
use crate::number::{Int, Int::Small};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};
use tancho_vm::{R, Value, bail, ruby};

#[ruby("Integer#gcd")]
fn gcd(this: Int, other: Value) -> R {
    match (this, Int::of(other)) {
        (_, None) => bail!(TYPE_ERROR, "not an integer"),
        (Small(ours), Some(Small(theirs))) => Ok(ours.gcd(&theirs).into()),
        (_, Some(other)) => Ok(big_gcd(this.big().abs(), other.big().abs()).into()),
    }
}

/// Lehmer's algorithm: Euclid's steps are worked out on the leading words, and applied many at a time.
fn big_gcd(first: BigInt, second: BigInt) -> BigInt {
    let (mut larger, mut smaller) = if first < second { (second, first) } else { (first, second) };
    while smaller.bits() > 0 {
        if let Some((larger, smaller)) = larger.to_u128().zip(smaller.to_u128()) {
            return larger.gcd(&smaller).into();
        }
        let leading = |number: &BigInt| (number >> (larger.bits() - 62)).to_i64().unwrap_or_default();
        (larger, smaller) = match certain_steps(leading(&larger), leading(&smaller)) {
            [_, 0, ..] => {
                let rest = larger % &smaller;
                (smaller, rest)
            }
            [a, b, c, d] => (&larger * a + &smaller * b, larger * c + smaller * d),
        };
    }
    larger
}

/// The matrix of the steps whose quotients do not depend on the lower words.
fn certain_steps(mut larger: i64, mut smaller: i64) -> [i64; 4] {
    let [mut a, mut b, mut c, mut d] = [1, 0, 0, 1];
    while let Some(quotient) = (larger + a).checked_div(smaller + c)
        && Some(quotient) == (larger + b).checked_div(smaller + d)
    {
        [a, b, c, d] = [c, d, a - quotient * c, b - quotient * d];
        (larger, smaller) = (smaller, larger - quotient * smaller);
    }
    [a, b, c, d]
}

/// The root of the upper half, refined by one step of Newton's method.
fn big_sqrt(square: &BigInt) -> BigInt {
    if let Some(small) = square.to_u128() {
        return small.isqrt().into();
    }
    let shift = (square.bits() - 1) / 4;
    let upper = big_sqrt(&(square >> (2 * shift)));
    let mut root = (&upper << (shift - 1)) + (square >> (shift + 1)) / upper;
    while &root * &root > *square {
        root -= 1;
    }
    root
}

#[ruby("Integer.sqrt")]
fn sqrt(_: Value, square: Int) -> R {
    match square {
        _ if square.is_negative() => Err(math::domain_error("isqrt")),
        Small(small) => Ok(small.isqrt().into()),
        Int::Big(_, big) => Ok(big_sqrt(big).into()),
    }
}
