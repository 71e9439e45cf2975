//! The `coerce` protocol, by which a number works with a kind that it does not know.

use tancho_vm::{Array, Id, R, Throw, Value, bail, error, id, ruby, send, try_send};

fn coerced_pair(result: Value) -> R<(Value, Value)> {
    match result.cast::<Array>().map(Array::as_slice) {
        Some(&[left, right]) => Ok((left, right)),
        _ => bail!(TYPE_ERROR, "coerce must return [x, y]"),
    }
}

#[cold]
fn cannot_coerce(left: Value, right: Value) -> R<Throw> {
    let is_simple = !right.is_heap() || right.is_float();
    let shown = if is_simple { right.inspect()?.to_string() } else { right.class().label() };
    Ok(error!(TYPE_ERROR, "{shown} can't be coerced into {}", left.class()))
}

fn coerce(left: Value, right: Value) -> R<(Value, Value)> {
    match try_send(right, id!("coerce"), &[left])? {
        Some(result) => coerced_pair(result),
        None => Err(cannot_coerce(left, right)?),
    }
}

#[ruby("Primitive::Numbers.coerce")]
fn coerce_to_array(_: Value, left: Value, right: Value) -> R<Array> {
    coerce(left, right).map(|(left, right)| Array::pair(left, right))
}

/// Applies an arithmetic operator to what `right.coerce(left)` gives.
#[inline(never)]
pub fn coerce_and_apply(left: Value, operator: Id, right: Value) -> R {
    let (left, right) = coerce(left, right)?;
    send(left, operator, &[right])
}

#[ruby("Primitive::Numbers.apply")]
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

#[ruby("Primitive::Numbers.compare")]
fn compare(_: Value, left: Value, right: Value) -> R {
    coerce_and_compare(left, id!("<=>"), right)
}
