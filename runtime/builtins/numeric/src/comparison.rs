//! Equality and order among Integers and Floats.

use crate::coerce::coerce_and_compare;
use crate::number::Int;
use std::cmp::Ordering;
use tancho_vm::{Id, R, Value, id, ruby, send};

pub fn ordering_value(ordering: Option<Ordering>) -> Value {
    ordering.map(|ordering| ordering as i64).into()
}

#[ruby("Primitive::Numbers.comparison_failed")]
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
        None if !right.is_heap() && right.class_id().runs_built_in(id!("==")) => Ok(false),
        None => Ok(send(right, id!("=="), &[left])?.is_truthy()),
    }
}

/// Declares `<`, `<=`, `>` and `>=` under the given names.
macro_rules! relations {
    ($($name:tt $function:ident $operator:literal $holds:ident $intrinsic:ident,)*) => {$(
        #[ruby($name, intrinsic = NumberOp::$intrinsic)]
        fn $function(this: Value, other: Value) -> R {
            relation(this, id!($operator), other, Ordering::$holds)
        }
    )*};
}

relations! {
    "Integer#<" integer_less "<" is_lt Lt,
    "Integer#<=" integer_at_most "<=" is_le Le,
    "Integer#>" integer_greater ">" is_gt Gt,
    "Integer#>=" integer_at_least ">=" is_ge Ge,
    "Float#<" float_less "<" is_lt Lt,
    "Float#<=" float_at_most "<=" is_le Le,
    "Float#>" float_greater ">" is_gt Gt,
    "Float#>=" float_at_least ">=" is_ge Ge,
}
