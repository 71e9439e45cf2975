//! BigDecimal's operators, and the kinds of operand that they take.

use super::context::Context;
use super::convert::DigitCount;
use super::{Decimal, USUAL_DIGITS};
use std::borrow::Cow;
use std::cmp::Ordering;
use tancho_numeric::{coerce_and_apply, coerce_and_compare};
use tancho_vm::builtin::FromValue;
use tancho_vm::number::Sign;
use tancho_vm::{Array, Gc, Id, R, Value, bail, id, ruby};

type This = Gc<Decimal>;

/// A Rational gets `count` digits, or else as many as `this` has.
fn operand(this: &Decimal, other: Value, count: usize) -> R<Option<Cow<'static, Decimal>>> {
    match other.cast::<This>() {
        Some(decimal) => Ok(Some(Cow::Borrowed(decimal.get()))),
        None => {
            let rational_digits = || Ok(if count == 0 { this.stored_digits() } else { count }.max(USUAL_DIGITS));
            Ok(Decimal::from_real(other, 0, rational_digits)?.map(Cow::Owned))
        }
    }
}

fn required_operand(this: &Decimal, other: Value, count: usize) -> R<Cow<'static, Decimal>> {
    match operand(this, other, count)? {
        Some(decimal) => Ok(decimal),
        None if other.is_heap() => bail!(TYPE_ERROR, "{} can't be coerced into BigDecimal", other.class()),
        None => bail!(TYPE_ERROR, "{} can't be coerced into BigDecimal", other.inspect()?),
    }
}

fn apply(this: This, operator: Id, other: Value, operation: impl FnOnce(&Decimal) -> R) -> R {
    match operand(&this, other, 0)? {
        Some(other) => operation(&other),
        None => coerce_and_apply(this.value(), operator, other),
    }
}

#[ruby("BigDecimal#coerce", library = "bigdecimal")]
fn coerce(this: This, other: Value) -> R<Array> {
    Ok(Array::pair(required_operand(&this, other, 0)?.into_owned().into_value()?, this.value()))
}

#[ruby("BigDecimal#-@", library = "bigdecimal")]
fn negate(this: &Decimal) -> R {
    this.with_sign(-this.sign).into_value()
}

#[ruby("BigDecimal#abs", library = "bigdecimal")]
fn abs(this: &Decimal) -> R {
    this.with_sign(Sign::Positive).into_value()
}

#[ruby("BigDecimal#+", library = "bigdecimal")]
fn plus(this: This, other: Value) -> R {
    apply(this, id!("+"), other, |other| this.sum(other, Context::current()?)?.into_value())
}

#[ruby("BigDecimal#-", library = "bigdecimal")]
fn minus(this: This, other: Value) -> R {
    apply(this, id!("-"), other, |other| this.sum(&other.with_sign(-other.sign), Context::current()?)?.into_value())
}

#[ruby("BigDecimal#*", library = "bigdecimal")]
fn times(this: This, other: Value) -> R {
    apply(this, id!("*"), other, |other| this.product(other, Context::current()?)?.into_value())
}

#[ruby("BigDecimal#/", library = "bigdecimal")]
fn over(this: This, other: Value) -> R {
    apply(this, id!("/"), other, |other| this.quotient(other, 0, Context::current()?)?.into_value())
}

#[ruby("BigDecimal#add", library = "bigdecimal")]
fn add(this: &Decimal, other: Value, DigitCount(count): DigitCount) -> R {
    this.sum(&*required_operand(this, other, count)?, Context::current()?.with_digits(count))?.into_value()
}

#[ruby("BigDecimal#sub", library = "bigdecimal")]
fn sub(this: &Decimal, other: Value, DigitCount(count): DigitCount) -> R {
    let other = required_operand(this, other, count)?;
    this.sum(&other.with_sign(-other.sign), Context::current()?.with_digits(count))?.into_value()
}

#[ruby("BigDecimal#mult", library = "bigdecimal")]
fn mult(this: &Decimal, other: Value, DigitCount(count): DigitCount) -> R {
    this.product(&*required_operand(this, other, count)?, Context::current()?.with_digits(count))?.into_value()
}

fn quotient_to(this: &Decimal, other: Value, count: usize) -> R {
    this.quotient(&*required_operand(this, other, count)?, count, Context::current()?)?.into_value()
}

#[ruby("BigDecimal#quo", library = "bigdecimal")]
fn quo(this: This, other: Value, count: Option<DigitCount>) -> R {
    match count {
        None | Some(DigitCount(0)) => over(this, other),
        Some(DigitCount(count)) => quotient_to(&this, other, count),
    }
}

#[ruby("BigDecimal#div", library = "bigdecimal")]
fn div(this: This, other: Value, count: Option<Value>) -> R {
    match count.and_then(Value::non_nil) {
        Some(count) => quotient_to(&this, other, DigitCount::from_value(count)?.0),
        None => apply(this, id!("div"), other, |other| this.divided(other, false)?.0.to_integer()),
    }
}

#[ruby("BigDecimal#%", "BigDecimal#modulo", library = "bigdecimal")]
fn modulo(this: This, other: Value) -> R {
    apply(this, id!("%"), other, |other| this.divided(other, false)?.1.into_value())
}

#[ruby("BigDecimal#remainder", library = "bigdecimal")]
fn remainder(this: This, other: Value) -> R {
    apply(this, id!("remainder"), other, |other| this.divided(other, true)?.1.into_value())
}

#[ruby("BigDecimal#divmod", library = "bigdecimal")]
fn divmod(this: This, other: Value) -> R {
    apply(this, id!("divmod"), other, |other| {
        let (whole, rest) = this.divided(other, false)?;
        let rest = rest.into_value()?;
        Ok(Array::pair(whole.to_integer()?, rest).value())
    })
}

fn compare(this: This, operator: Id, other: Value, answer: impl FnOnce(Option<Ordering>) -> Value) -> R {
    match operand(&this, other, 0)? {
        Some(other) => this.order(&other).map(answer),
        None => coerce_and_compare(this.value(), operator, other),
    }
}

#[ruby("BigDecimal#<=>", library = "bigdecimal")]
fn three_way(this: This, other: Value) -> R {
    compare(this, id!("<=>"), other, |order| order.map(|order| order as i64).into())
}

#[ruby("BigDecimal#==", "BigDecimal#===", "BigDecimal#eql?", library = "bigdecimal")]
fn equals(this: This, other: Value) -> R<bool> {
    Ok(compare(this, id!("=="), other, |order| order.is_some_and(Ordering::is_eq).into())?.is_truthy())
}

macro_rules! relations {
    ($($name:tt $function:ident $operator:literal $holds:ident,)*) => {$(
        #[ruby($name, library = "bigdecimal")]
        fn $function(this: This, other: Value) -> R {
            let answer = compare(this, id!($operator), other, |order| order.is_some_and(Ordering::$holds).into())?;
            answer.non_nil().ok_or_else(|| this.value().comparison_failed(other))
        }
    )*};
}

relations! {
    "BigDecimal#<" less "<" is_lt,
    "BigDecimal#<=" at_most "<=" is_le,
    "BigDecimal#>" greater ">" is_gt,
    "BigDecimal#>=" at_least ">=" is_ge,
}
