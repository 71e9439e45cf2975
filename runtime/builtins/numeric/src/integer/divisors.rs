//! Greatest common divisors and square roots.

use crate::number::{Int, Int::Small};
use crate::{huge, math};
use dashu_int::ops::{Gcd, UnsignedAbs};
use tancho_vm::{R, Value, bail, ruby};

#[ruby("Integer#gcd")]
fn gcd(this: Int, other: Value) -> R {
    match (this, Int::of(other)) {
        (_, None) => bail!(TYPE_ERROR, "not an integer"),
        (Small(ours), Some(Small(theirs))) => Ok(small_gcd(ours, theirs).into()),
        (_, Some(other)) => Ok((&*this.big()).gcd(&*other.big()).into()),
    }
}

#[inline]
pub fn small_gcd(first: i64, second: i64) -> u64 {
    // The library refuses two zeros.
    if first == 0 { second.unsigned_abs() } else { first.unsigned_abs().gcd(second.unsigned_abs()) }
}

#[ruby("Integer.sqrt")]
fn sqrt(_: Value, square: Int) -> R {
    match square {
        _ if square.is_negative() => Err(math::domain_error("\"isqrt\"")),
        Small(small) => Ok(small.isqrt().into()),
        Int::Big(_, big) => Ok(huge::square_root(&big.unsigned_abs()).into()),
    }
}
