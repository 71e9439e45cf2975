//! Integer's arithmetic and equality.

use crate::coerce::{coerce_and_apply, coerce_and_compare};
use crate::number::{Int, Int::Small, divided_by_zero, floor_divmod, floor_modulus, truncated_remainder};
use crate::{comparison, conversion, float, huge, math};
use dashu_int::fast_div::ConstDivisor;
use dashu_int::monty::MontgomeryRepr;
use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};
use tancho_vm::builtin::FromValue;
use tancho_vm::number::{floor_div, floor_mod};
use tancho_vm::{Array, Id, R, Value, bail, class, error, id, primitive, ruby, send};

/// A longer power is refused outright.
const MAX_POWER_BITS: u64 = 1 << 34;

/// Raises NoMemoryError unless a number of this length can be had.
pub fn check_bits(bits: u64) -> R<()> {
    const SURELY_AVAILABLE: usize = 1 << 20;
    let bytes = (bits / 8) as usize;
    // The digits come from `malloc`, and a buffer that grows is there twice for a moment.
    let is_available =
        || bytes < SURELY_AVAILABLE || std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes * 3).is_ok();
    if bits < MAX_POWER_BITS && is_available() { Ok(()) } else { Err(error::no_memory()) }
}

/// Runs an operation that Integer and Float both have.
#[inline(always)]
fn mixed(
    (this, operator, other): (Int, Id, Value),
    on_integers: impl FnOnce(Int) -> R,
    on_floats: impl FnOnce(f64, f64) -> R,
) -> R {
    match (Int::of(other), other.as_float()) {
        (Some(other), _) => on_integers(other),
        (_, Some(other)) => on_floats(this.to_f64(), other),
        _ if other.class_id() == class::COMPLEX && [id!("+"), id!("*")].contains(&operator) => {
            send(other, operator.closed(), &[this.value()])
        }
        _ => coerce_and_apply(this.value(), operator, other),
    }
}

#[ruby("Integer#+", intrinsic = NumberOp::Add)]
fn add(this: Int, other: Value) -> R {
    let sum = |other| match (this, other) {
        (Small(ours), Small(theirs)) => Ok((ours + theirs).into()),
        (Small(small), Int::Big(_, big)) | (Int::Big(_, big), Small(small)) => Ok((big + small).into()),
        (Int::Big(_, ours), Int::Big(_, theirs)) => Ok((ours + theirs).into()),
    };
    mixed((this, id!("+"), other), sum, |ours, theirs| Ok((ours + theirs).into()))
}

#[ruby("Integer#-", intrinsic = NumberOp::Sub)]
fn subtract(this: Int, other: Value) -> R {
    let difference = |other| match (this, other) {
        (Small(ours), Small(theirs)) => Ok((ours - theirs).into()),
        _ => Ok((&*this.big() - &*other.big()).into()),
    };
    mixed((this, id!("-"), other), difference, |ours, theirs| Ok((ours - theirs).into()))
}

#[ruby("Integer#*", intrinsic = NumberOp::Mul)]
fn multiply(this: Int, other: Value) -> R {
    let product = |other| match (this, other) {
        (Small(ours), Small(theirs)) => Ok((ours as i128 * theirs as i128).into()),
        (Small(small), Int::Big(_, big)) | (Int::Big(_, big), Small(small)) => Ok((big * small).into()),
        (Int::Big(_, ours), Int::Big(_, theirs)) => {
            check_bits(this.bits() + other.bits())?;
            if huge::is_long(ours.bit_len().min(theirs.bit_len())) {
                let magnitude = huge::product(&ours.unsigned_abs(), &theirs.unsigned_abs());
                return Ok(IBig::from_parts(ours.sign() * theirs.sign(), magnitude).into());
            }
            Ok(if std::ptr::eq(ours, theirs) { ours.sqr().into() } else { (ours * theirs).into() })
        }
    };
    mixed((this, id!("*"), other), product, |ours, theirs| Ok((ours * theirs).into()))
}

#[inline]
fn quotient(dividend: Int, divisor: Int) -> R {
    match (dividend, divisor) {
        (_, Small(0)) => Err(divided_by_zero()),
        (Small(dividend), Small(divisor)) => Ok(floor_div(dividend, divisor).into()),
        _ => Ok(floor_divmod(&dividend.big(), &divisor.big()).0.into()),
    }
}

#[inline]
fn modulus(dividend: Int, divisor: Int) -> R {
    match (dividend, divisor) {
        (_, Small(0)) => Err(divided_by_zero()),
        (Small(dividend), Small(divisor)) => Ok(floor_mod(dividend, divisor).into()),
        (Int::Big(_, big), Small(divisor)) => Ok(floor_mod(big % divisor, divisor).into()),
        _ => Ok(floor_modulus(&dividend.big(), &divisor.big()).into()),
    }
}

#[ruby("Integer#/", intrinsic = NumberOp::Div)]
fn divide(this: Int, other: Value) -> R {
    mixed((this, id!("/"), other), |other| quotient(this, other), |ours, theirs| Ok((ours / theirs).into()))
}

#[ruby("Integer#div")]
fn div(this: Int, other: Value) -> R {
    let on_floats = |ours: f64, theirs: f64| {
        if theirs == 0.0 { Err(divided_by_zero()) } else { float::to_integer((ours / theirs).floor()) }
    };
    mixed((this, id!("div"), other), |other| quotient(this, other), on_floats)
}

#[ruby("Integer#%", "Integer#modulo", intrinsic = NumberOp::Mod)]
fn modulo(this: Int, other: Value) -> R {
    mixed((this, id!("%"), other), |other| modulus(this, other), |ours, theirs| Ok(float::modulo(ours, theirs)?.into()))
}

#[ruby("Integer#divmod", intrinsic = NumberOp::DivMod)]
fn divmod(this: Int, other: Value) -> R {
    let on_integers = |other: Int| match (this, other) {
        (Int::Big(..), _) if !other.is_zero() => {
            let (quotient, modulus) = floor_divmod(&this.big(), &other.big());
            Ok(Array::pair(quotient, modulus).value())
        }
        _ => Ok(Array::pair(quotient(this, other)?, modulus(this, other)?).value()),
    };
    mixed((this, id!("divmod"), other), on_integers, float::divmod)
}

#[ruby("Integer#remainder")]
fn remainder(this: Int, other: Value) -> R {
    match (this, Int::of(other)) {
        (_, Some(Small(0))) => Err(divided_by_zero()),
        (Small(ours), Some(Small(theirs))) => Ok((ours % theirs).into()),
        (_, Some(other)) => Ok(truncated_remainder(&this.big(), &other.big()).into()),
        (Small(_), None) => send(primitive!(Numbers), id!("remainder"), &[this.value(), other]),
        (_, None) => coerce_and_apply(this.value(), id!("remainder"), other),
    }
}

/// The nearest float to an exact quotient.
pub fn ratio_to_float(dividend: Int, divisor: Int) -> f64 {
    const PRECISION: i64 = f64::MANTISSA_DIGITS as i64;
    if dividend.bits().max(divisor.bits()) <= PRECISION as u64 || divisor.is_zero() || dividend.is_zero() {
        return dividend.to_f64() / divisor.to_f64();
    }
    // The quotient keeps a few bits more than a float holds, and its lowest tells whether anything was dropped.
    let shift = (PRECISION + 3 - (dividend.bits() as i64 - divisor.bits() as i64)).min(1076);
    let (top, bottom) = (&*dividend.big() << shift.max(0) as usize, &*divisor.big() << (-shift).max(0) as usize);
    let (quotient, rest) = top.unsigned_abs().div_rem(bottom.unsigned_abs());
    let sticky = u64::try_from(quotient).unwrap_or_default() | !rest.is_zero() as u64;
    let magnitude = math::scale(sticky as f64, (-shift).min(i32::MAX as i64) as i32);
    if dividend.is_negative() == divisor.is_negative() { magnitude } else { -magnitude }
}

#[ruby("Integer#fdiv")]
fn fdiv(this: Int, other: Value) -> R {
    if let Some(other) = Int::of(other) {
        Ok(ratio_to_float(this, other).into())
    } else if let Some(other) = other.as_float() {
        // The dividend may be too large for a float, although the quotient is not.
        let excess = this.bits().saturating_sub(f64::MAX_EXP as u64 - 1).min(i32::MAX as u64 / 2);
        if excess == 0 {
            return Ok((this.to_f64() / other).into());
        }
        let (dividend, (fraction, exponent)) =
            (Int::from_value((&*this.big() >> excess as usize).into())?, math::split(other));
        Ok(math::scale(dividend.to_f64() / 2.0 / fraction, excess as i32 + 1 - exponent).into())
    } else {
        Ok(coerce_and_apply(this.value(), id!("fdiv"), other)?.to_f64()?.into())
    }
}

pub fn integer_power(base: Int, exponent: Int) -> R {
    match (base, exponent) {
        (Small(1), _) | (_, Small(0)) if !exponent.is_negative() => Ok(1.into()),
        (Small(1), _) => Ok(1.into()),
        (Small(-1), _) => Ok(if exponent.big().bit(0) { -1 } else { 1 }.into()),
        (Small(0), _) if exponent.is_negative() => Err(divided_by_zero()),
        (Small(0), _) => Ok(0.into()),
        (_, Small(count)) if count < 0 => {
            let denominator = integer_power(base, Small(-count.max(-Value::FIXNUM_MAX)))?;
            crate::rational(1, denominator)
        }
        (_, Small(count)) if base.bits().saturating_mul(count as u64) <= MAX_POWER_BITS => {
            if let (Small(small), Ok(count)) = (base, u32::try_from(count))
                && let Some(power) = small.checked_pow(count)
            {
                return Ok(power.into());
            }
            check_bits((base.bits() - 1) * count as u64)?;
            let magnitude = huge::power(&(&*base.big()).unsigned_abs(), count as usize);
            Ok(IBig::from_parts((base.is_negative() && count % 2 == 1).into(), magnitude).into())
        }
        _ => bail!(ARGUMENT_ERROR, "exponent is too large"),
    }
}

#[ruby("Integer#**", intrinsic = NumberOp::Power)]
fn power(this: Int, exponent: Value) -> R {
    mixed((this, id!("**"), exponent), |exponent| integer_power(this, exponent), float::power)
}

#[ruby("Integer#pow", intrinsic = NumberOp::Power)]
fn pow(this: Int, exponent: Value, modulus: Option<Value>) -> R {
    let Some(modulus) = modulus else { return power(this, exponent) };
    let Some(exponent) = Int::of(exponent) else {
        bail!(TYPE_ERROR, "Integer#pow() 2nd argument not allowed unless a 1st argument is integer")
    };
    if exponent.is_negative() {
        bail!(RANGE_ERROR, "Integer#pow() 1st argument cannot be negative when 2nd argument specified");
    }
    match (this, exponent, Int::of(modulus)) {
        (.., None) => bail!(TYPE_ERROR, "Integer#pow() 2nd argument not allowed unless all arguments are integers"),
        (.., Some(Small(0))) => Err(divided_by_zero()),
        (Small(base), Small(mut count), Some(Small(modulus))) => {
            let times = |a: i64, b: i64| (a as i128 * b as i128 % modulus as i128) as i64;
            let (mut result, mut square) = (1, base);
            while count > 0 {
                result = if count & 1 == 1 { times(result, square) } else { result };
                (square, count) = (times(square, square), count >> 1);
            }
            Ok(floor_mod(result, modulus).into())
        }
        (.., Some(modulus)) => {
            let modulus = modulus.big();
            let residue =
                modular_power(this.big().into_owned(), &(&*exponent.big()).unsigned_abs(), (&*modulus).unsigned_abs());
            Ok(floor_modulus(residue.as_ibig(), &modulus).into())
        }
    }
}

/// Montgomery's form needs no division, but an odd modulus.
fn modular_power(base: IBig, exponent: &UBig, modulus: UBig) -> UBig {
    if modulus.is_one() {
        UBig::ZERO
    } else if modulus.bit(0) {
        MontgomeryRepr::new(modulus).reduce(base).pow(exponent).residue()
    } else {
        ConstDivisor::new(modulus).reduce(base).pow(exponent).residue()
    }
}

#[ruby("Integer#==", "Integer#===", intrinsic = NumberOp::Eq)]
fn equals(this: Value, other: Value) -> R<bool> {
    comparison::equals(this, other)
}

#[ruby("Integer#<=>", intrinsic = NumberOp::Compare)]
fn compare(this: Value, other: Value) -> R {
    match comparison::plain_ordering(this, other) {
        Some(ordering) => Ok(comparison::ordering_value(ordering)),
        None => coerce_and_compare(this, id!("<=>"), other),
    }
}

#[ruby("Integer#coerce")]
fn coerce(this: Int, other: Value) -> R<Array> {
    if other.is_integer() {
        return Ok(Array::pair(other, this.value()));
    }
    Ok(Array::pair(conversion::convert_to_float(other)?, this.to_f64()))
}
