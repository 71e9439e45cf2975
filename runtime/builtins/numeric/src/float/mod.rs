//! Float's arithmetic.

pub mod text;

use crate::coerce::{coerce_and_apply, coerce_and_compare};
use crate::comparison;
use crate::number::{Int, divided_by_zero, plain_float};
use dashu_int::IBig;
use std::cmp::Ordering;
use tancho_vm::{Array, Id, R, Value, error, id, primitive, ruby, send, try_send};

/// The whole part as an Integer.
#[inline]
pub fn to_integer(float: f64) -> R {
    if float.abs() < Value::FIXNUM_MAX as f64 {
        return Ok(Value::fixnum(float as i64));
    }
    IBig::try_from(float).map(Value::from).map_err(|_| error!(FLOAT_DOMAIN_ERROR, "{}", text::shortest(float)))
}

#[inline]
pub fn modulo(dividend: f64, divisor: f64) -> R<f64> {
    if divisor == 0.0 {
        return Err(divided_by_zero());
    }
    let rest = dividend % divisor;
    Ok(if divisor * rest < 0.0 { rest + divisor } else { rest })
}

pub fn divmod(dividend: f64, divisor: f64) -> R {
    let (modulus, rest) = (modulo(dividend, divisor)?, dividend % divisor);
    let quotient =
        if dividend.is_infinite() && divisor.is_finite() { dividend } else { ((dividend - rest) / divisor).round() };
    Ok(Array::pair(to_integer(quotient - f64::from(divisor * rest < 0.0))?, modulus).value())
}

#[inline]
pub fn power(base: f64, exponent: f64) -> R {
    if base < 0.0 && exponent != exponent.round() {
        send(primitive!(Complexes), id!("from_half_turns"), &[(-base).powf(exponent).into(), exponent.into()])
    } else {
        Ok(base.powf(exponent).into())
    }
}

#[inline(always)]
fn arithmetic(this: f64, operator: Id, other: Value, apply: impl FnOnce(f64, f64) -> R) -> R {
    match plain_float(other) {
        Some(other) => apply(this, other),
        None => coerce_and_apply(this.into(), operator, other),
    }
}

#[ruby("Float#+", intrinsic = NumberOp::Add)]
fn add(this: f64, other: Value) -> R {
    arithmetic(this, id!("+"), other, |ours, theirs| Ok((ours + theirs).into()))
}

#[ruby("Float#-", intrinsic = NumberOp::Sub)]
fn subtract(this: f64, other: Value) -> R {
    arithmetic(this, id!("-"), other, |ours, theirs| Ok((ours - theirs).into()))
}

#[ruby("Float#*", intrinsic = NumberOp::Mul)]
fn multiply(this: f64, other: Value) -> R {
    arithmetic(this, id!("*"), other, |ours, theirs| Ok((ours * theirs).into()))
}

#[ruby("Float#/", intrinsic = NumberOp::Div)]
fn divide(this: f64, other: Value) -> R {
    arithmetic(this, id!("/"), other, |ours, theirs| Ok((ours / theirs).into()))
}

#[ruby("Float#%", "Float#modulo", intrinsic = NumberOp::Mod)]
fn float_modulo(this: f64, other: Value) -> R {
    arithmetic(this, id!("%"), other, |ours, theirs| Ok(modulo(ours, theirs)?.into()))
}

#[ruby("Float#divmod")]
fn float_divmod(this: f64, other: Value) -> R {
    arithmetic(this, id!("divmod"), other, divmod)
}

#[ruby("Float#**", intrinsic = NumberOp::Power)]
fn float_power(this: f64, other: Value) -> R {
    // Only the Integer 2 multiplies. `pow` sometimes rounds the square the other way.
    if other == Value::fixnum(2) { Ok((this * this).into()) } else { arithmetic(this, id!("**"), other, power) }
}

#[ruby("Float#==", "Float#===", intrinsic = NumberOp::Eq)]
fn equals(this: Value, other: Value) -> R<bool> {
    comparison::equals(this, other)
}

#[ruby("Float#eql?")]
fn eql(this: f64, other: Value) -> bool {
    other.as_float() == Some(this)
}

#[ruby("Float#hash")]
fn hash(this: f64) -> Option<i64> {
    Value::from(this + 0.0).plain_hash_code()
}

#[ruby("Float#<=>", intrinsic = NumberOp::Compare)]
fn compare(this: Value, other: Value) -> R {
    if let Some(ordering) = comparison::plain_ordering(this, other) {
        return Ok(comparison::ordering_value(ordering));
    }
    let float = this.to_f64()?;
    if float.is_infinite()
        && let Some(answer) = try_send(other, id!("infinite?"), &[])?
    {
        let sign = if float < 0.0 { Ordering::Less } else { Ordering::Greater };
        let is_same = answer.is_truthy() && answer.to_ordering(this, other)?.is_lt() == sign.is_lt();
        return Ok(if is_same { 0 } else { sign as i64 }.into());
    }
    coerce_and_compare(this, id!("<=>"), other)
}

#[ruby("Float#to_i", "Float#to_int", intrinsic = NumberOp::Truncate)]
fn to_i(this: f64) -> R {
    to_integer(this)
}

#[ruby("Float#next_float")]
fn next_float(this: f64) -> f64 {
    this.next_up()
}

#[ruby("Float#prev_float")]
fn prev_float(this: f64) -> f64 {
    this.next_down()
}

#[ruby("Primitive::Floats.sign_bit?")]
fn sign_bit(_: Value, float: f64) -> bool {
    float.is_sign_negative()
}

#[ruby("Primitive::Floats.from_ratio")]
fn from_ratio(_: Value, numerator: Int, denominator: Int) -> f64 {
    crate::integer::arithmetic::ratio_to_float(numerator, denominator)
}
