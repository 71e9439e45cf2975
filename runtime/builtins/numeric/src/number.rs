//! What the numeric classes share: views of operands, and the `coerce` protocol.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};
use std::borrow::Cow;
use std::cmp::Ordering;
use tancho_vm::builtin::FromValue;
use tancho_vm::{Array, Id, Module, R, Throw, Value, bail, class, error, id, ruby, send, try_send};

/// An Integer of any size. As a parameter it converts by `to_int`.
#[derive(Clone, Copy)]
pub enum Int {
    Small(i64),
    Big(Value, &'static BigInt),
}

impl Int {
    #[inline(always)]
    pub fn of(value: Value) -> Option<Int> {
        match value.as_fixnum() {
            Some(small) => Some(Int::Small(small)),
            None => value.as_bignum().map(|big| Int::Big(value, big.get())),
        }
    }

    #[inline]
    pub fn big(self) -> Cow<'static, BigInt> {
        match self {
            Int::Small(small) => Cow::Owned(small.into()),
            Int::Big(_, big) => Cow::Borrowed(big),
        }
    }

    #[inline]
    pub fn value(self) -> Value {
        match self {
            Int::Small(small) => Value::fixnum(small),
            Int::Big(value, _) => value,
        }
    }

    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            Int::Small(small) => small as f64,
            Int::Big(_, big) => big.to_f64().unwrap_or(f64::NAN),
        }
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        match self {
            Int::Small(small) => small < 0,
            Int::Big(_, big) => big.sign() == num_bigint::Sign::Minus,
        }
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        matches!(self, Int::Small(0))
    }

    /// The length of the magnitude.
    pub fn bits(self) -> u64 {
        match self {
            Int::Small(small) => 64 - small.unsigned_abs().leading_zeros() as u64,
            Int::Big(_, big) => big.bits(),
        }
    }

    #[inline]
    pub fn compare(self, other: Int) -> Ordering {
        match (self, other) {
            (Int::Small(ours), Int::Small(theirs)) => ours.cmp(&theirs),
            (Int::Big(_, ours), Int::Big(_, theirs)) => ours.cmp(theirs),
            (Int::Big(..), _) if self.is_negative() => Ordering::Less,
            (Int::Big(..), _) => Ordering::Greater,
            _ if other.is_negative() => Ordering::Greater,
            _ => Ordering::Less,
        }
    }

    /// Compares exactly, without rounding the integer.
    pub fn compare_float(self, float: f64) -> Option<Ordering> {
        if self.bits() <= f64::MANTISSA_DIGITS as u64 {
            return self.to_f64().partial_cmp(&float);
        }
        match BigInt::from_f64(float) {
            Some(whole) => Some(self.big().as_ref().cmp(&whole)),
            None => 0.0.partial_cmp(&float),
        }
    }
}

impl FromValue for Int {
    #[inline(always)]
    fn from_value(value: Value) -> R<Int> {
        match Int::of(value) {
            Some(int) => Ok(int),
            None => Int::of(value.to_integer()?).ok_or_else(|| value.no_conversion("Integer")),
        }
    }
}

/// An argument that must fit C's `int`.
#[derive(Clone, Copy)]
pub struct Int32(pub i32);

impl FromValue for Int32 {
    fn from_value(value: Value) -> R<Int32> {
        let int = value.to_i64()?;
        let side = if int < 0 { "small" } else { "big" };
        i32::try_from(int).map(Int32).map_err(|_| error!(RANGE_ERROR, "integer {int} too {side} to convert to 'int'"))
    }
}

/// An Integer or Float as a float, without calling any method.
#[inline(always)]
pub fn plain_float(value: Value) -> Option<f64> {
    value.as_float().or_else(|| Int::of(value).map(Int::to_f64))
}

#[cold]
pub fn divided_by_zero() -> Throw {
    error!(ZERO_DIVISION_ERROR, "divided by 0")
}

pub fn ordering_value(ordering: Option<Ordering>) -> Value {
    ordering.map(|ordering| ordering as i64).into()
}

/// The numerator and denominator, if this is a Rational.
pub fn rational_parts(value: Value) -> Option<(Int, Int)> {
    Int::of(value.find_ivar(id!("%numerator"))?).zip(Int::of(value.find_ivar(id!("%denominator"))?))
}

/// The parts must be in lowest terms, with a positive denominator.
#[ruby("Primitive.rational_new")]
fn new_rational(_: Value, numerator: Value, denominator: Value) -> Value {
    let rational = class::RATIONAL.new_object();
    rational.init_ivar(id!("%numerator"), numerator);
    rational.init_ivar(id!("%denominator"), denominator);
    rational.freeze()
}

pub fn new_complex(class: Value, real: Value, imaginary: Value) -> Value {
    let complex = class.cast::<Module>().unwrap_or(*class::COMPLEX).new_object();
    complex.init_ivar(id!("%real"), real);
    complex.init_ivar(id!("%imaginary"), imaginary);
    complex.freeze()
}

#[ruby("Primitive.complex_new")]
fn complex_new(_: Value, real: Value, imaginary: Value, class: Option<Value>) -> Value {
    new_complex(class.into(), real, imaginary)
}

#[ruby("Complex.rectangular", "Complex.rect")]
fn rectangular(class: Value, real: Value, imaginary: Option<Value>) -> R {
    let part = |value| crate::primitive(id!("complex_part"), &[value]);
    Ok(new_complex(class, part(real)?, part(imaginary.unwrap_or(0.into()))?))
}

fn coerced_pair(result: Value) -> R<(Value, Value)> {
    match result.cast::<Array>().map(Array::as_slice) {
        Some(&[left, right]) => Ok((left, right)),
        _ => bail!(TYPE_ERROR, "coerce must return [x, y]"),
    }
}

#[cold]
fn cannot_coerce(left: Value, right: Value) -> R<Throw> {
    let is_simple = !right.is_heap() || right.is_float();
    let shown = if is_simple { right.inspect()?.to_string() } else { right.class().to_string() };
    Ok(error!(TYPE_ERROR, "{shown} can't be coerced into {}", left.class()))
}

fn coerce(left: Value, right: Value) -> R<(Value, Value)> {
    match try_send(right, id!("coerce"), &[left])? {
        Some(result) => coerced_pair(result),
        None => Err(cannot_coerce(left, right)?),
    }
}

#[ruby("Primitive.numeric_coerce")]
fn coerce_to_array(_: Value, left: Value, right: Value) -> R<Array> {
    coerce(left, right).map(|(left, right)| Array::pair(left, right))
}

/// Applies an arithmetic operator to what `right.coerce(left)` gives.
#[inline(never)]
pub fn coerce_and_apply(left: Value, operator: Id, right: Value) -> R {
    let (left, right) = coerce(left, right)?;
    send(left, operator, &[right])
}

#[ruby("Primitive.numeric_apply")]
fn apply(_: Value, left: Value, operator: Id, right: Value) -> R {
    coerce_and_apply(left, operator, right)
}

#[inline(never)]
pub fn coerce_and_apply_bitwise(left: Value, operator: Id, right: Value) -> R {
    let (first, second) = coerce(left, right)?;
    let result = tancho_vm::guard_recursion(operator, first, second, |again| {
        if again { Ok(None) } else { try_send(first, operator, &[second]) }
    })?;
    match result.and_then(Value::non_nil) {
        Some(result) => Ok(result),
        None => Err(cannot_coerce(left, right)?),
    }
}

/// Applies a comparison after coercion. Nil if the operands cannot be coerced.
#[inline(never)]
pub fn coerce_and_compare(left: Value, operator: Id, right: Value) -> R {
    let Some(result) = try_send(right, id!("coerce"), &[left])?.and_then(Value::non_nil) else {
        return Ok(Value::NIL);
    };
    let (left, right) = coerced_pair(result)?;
    send(left, operator, &[right])
}

#[ruby("Primitive.numeric_compare")]
fn compare(_: Value, left: Value, right: Value) -> R {
    coerce_and_compare(left, id!("<=>"), right)
}

#[ruby("Primitive.numeric_comparison_failed")]
fn comparison_failed(_: Value, left: Value, right: Value) -> R {
    Err(left.comparison_failed(right))
}

/// How two Integers or Floats are ordered. The outer `None` is for other kinds of operand, the inner for NaN.
#[inline(always)]
pub fn plain_ordering(left: Value, right: Value) -> Option<Option<Ordering>> {
    Some(match (Int::of(left), Int::of(right)) {
        (Some(left), Some(right)) => Some(left.compare(right)),
        (Some(left), None) => left.compare_float(right.as_float()?),
        (None, Some(right)) => right.compare_float(left.as_float()?).map(Ordering::reverse),
        (None, None) => left.as_float()?.partial_cmp(&right.as_float()?),
    })
}

#[inline(always)]
pub fn relation(left: Value, operator: Id, right: Value, holds: fn(Ordering) -> bool) -> R {
    match plain_ordering(left, right) {
        Some(ordering) => Ok(ordering.is_some_and(holds).into()),
        None => coerce_and_compare(left, operator, right)?.non_nil().ok_or_else(|| left.comparison_failed(right)),
    }
}

#[inline(always)]
pub fn equals(left: Value, right: Value) -> R<bool> {
    match plain_ordering(left, right) {
        Some(ordering) => Ok(ordering == Some(Ordering::Equal)),
        None if !right.is_heap() && right.class_id().find_method(id!("==")).is_some_and(|method| method.is_core()) => {
            Ok(false)
        }
        None => Ok(send(right, id!("=="), &[left])?.is_truthy()),
    }
}

/// Declares `<`, `<=`, `>` and `>=` under the given names.
macro_rules! relations {
    ($($name:tt $function:ident $operator:literal $holds:ident,)*) => {$(
        #[ruby($name)]
        fn $function(this: Value, other: Value) -> R {
            relation(this, id!($operator), other, Ordering::$holds)
        }
    )*};
}

relations! {
    "Integer#<" integer_less "<" is_lt,
    "Integer#<=" integer_at_most "<=" is_le,
    "Integer#>" integer_greater ">" is_gt,
    "Integer#>=" integer_at_least ">=" is_ge,
    "Float#<" float_less "<" is_lt,
    "Float#<=" float_at_most "<=" is_le,
    "Float#>" float_greater ">" is_gt,
    "Float#>=" float_at_least ">=" is_ge,
}
