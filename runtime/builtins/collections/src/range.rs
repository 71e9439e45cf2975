//! Range's making and comparing. Its iteration is in the prelude.

use crate::{order, recursion};
use std::cmp::Ordering;
use tancho_vm::{Array, Id, R, Range, Value, bail, class, error, id, ruby, send};

fn parts(range: Value) -> Range {
    Range::of(range).unwrap_or(Range { first: Value::NIL, last: Value::NIL, exclusive: false })
}

fn fill(this: Value, Range { first, last, exclusive }: Range) {
    this.init_ivar(id!("%begin"), first);
    this.init_ivar(id!("%end"), last);
    this.init_ivar(id!("%exclusive"), exclusive.into());
}

#[ruby("Range#initialize")]
fn initialize(this: Value, first: Value, last: Value, exclusive: Option<bool>) -> R<()> {
    this.check_frozen()?;
    if Range::of(this).is_some() {
        return Err(error::name_error(this, id!("initialize"), "'initialize' called twice".into()));
    }
    fill(this, parts(Range { first, last, exclusive: exclusive.unwrap_or(false) }.build()?));
    if this.class_id() == class::RANGE {
        this.freeze();
    }
    Ok(())
}

#[ruby("Range#initialize_copy")]
fn initialize_copy(this: Value, other: Value) -> R {
    this.check_frozen()?;
    fill(this, Range::of(other).ok_or_else(|| other.wrong_type("Range"))?);
    Ok(this)
}

fn has_same_parts(this: Value, other: Value, operation: Id, matches: fn(Value, Value) -> R<bool>) -> R<bool> {
    let (ours, Some(theirs)) = (parts(this), Range::of(other)) else { return Ok(this == other) };
    recursion::compare(operation, this, other, true, || {
        Ok(matches(ours.first, theirs.first)? && matches(ours.last, theirs.last)? && ours.exclusive == theirs.exclusive)
    })
}

#[ruby("Range#==")]
fn equals(this: Value, other: Value) -> R<bool> {
    has_same_parts(this, other, id!("=="), Value::equals)
}

#[ruby("Range#eql?")]
fn is_eql(this: Value, other: Value) -> R<bool> {
    has_same_parts(this, other, id!("eql?"), Value::eql)
}

#[ruby("Range#hash")]
fn hash(this: Value) -> R<i64> {
    let Range { first, last, exclusive } = parts(this);
    recursion::hash_sequence(this, -1 - exclusive as i64, |index| [first, last].get(index).copied())
}

/// `None` if the two cannot be compared.
fn partial_order(left: Value, right: Value) -> R<Option<Ordering>> {
    if let Some(ordering) = order::direct_scalars(left, right) {
        return Ok(Some(ordering));
    }
    send(left, id!("<=>"), &[right])?.non_nil().map(|result| result.to_ordering(left, right)).transpose()
}

/// -1, 0 or 1, and 2 if the two cannot be compared.
#[ruby("Primitive::Ranges.order")]
fn order(_: Value, left: Value, right: Value) -> R<i8> {
    Ok(partial_order(left, right)?.map_or(2, |ordering| ordering as i8))
}

#[ruby("Primitive::Ranges.covers?")]
fn covers(_: Value, range: Value, value: Value) -> R<bool> {
    let Range { first, last, exclusive } = parts(range);
    let is_before_end = |ordering: Ordering| ordering.is_lt() || (ordering.is_eq() && !exclusive);
    Ok((first.is_nil() || partial_order(first, value)?.is_some_and(Ordering::is_le))
        && (last.is_nil() || partial_order(value, last)?.is_some_and(is_before_end)))
}

/// Whether Enumerable may count through the value instead of calling its `each`.
#[ruby("Primitive::Ranges.of_plain_integers?")]
fn is_plain_integer_range(_: Value, value: Value) -> bool {
    Range::of(value).is_some_and(|range| range.first.is_fixnum() && range.last.is_fixnum())
        && value.class_id().runs_built_in(id!("each"))
}

/// The items of a range that `plain_integer_range?` accepts.
#[ruby("Primitive::Ranges.integers")]
fn integers(_: Value, range: Value) -> R<Array> {
    let Range { first, last, exclusive } = parts(range);
    let (first, end) = (first.to_i64()?, last.to_i64()? + !exclusive as i64);
    let Ok(len) = u32::try_from((end as i128 - first as i128).max(0)) else {
        bail!(RANGE_ERROR, "range too big to convert into an array")
    };
    Array::check_len(len as usize)?;
    Ok((first..end).map(Value::fixnum).collect())
}
