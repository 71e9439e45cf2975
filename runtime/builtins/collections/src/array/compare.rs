//! Equality, hashing and order.

use crate::{order, recursion};
use std::cmp::Ordering;
use tancho_vm::{Array, Block, Id, R, Value, call, id, ruby, send};

#[inline(always)]
fn all_match(this: Array, other: Array, operation: Id, matches: impl Fn(Value, Value) -> R<bool>) -> R<bool> {
    if this.len() != other.len() || this.as_slice() == other.as_slice() {
        return Ok(this.len() == other.len());
    }
    recursion::compare(operation, this.value(), other.value(), true, || {
        for (ours, theirs) in this.iter().zip(other.iter()) {
            if !matches(ours, theirs)? {
                return Ok(false);
            }
        }
        Ok(this.len() == other.len())
    })
}

#[ruby("Array#==")]
fn equals(this: Array, other: Value) -> R<bool> {
    match other.cast() {
        Some(other) => all_match(this, other, id!("=="), Value::equals),
        None => Ok(call::responds_to(other, id!("to_ary"), false)? && other.equals(this.value())?),
    }
}

#[ruby("Array#eql?")]
fn is_eql(this: Array, other: Value) -> R<bool> {
    other.cast().map_or(Ok(false), |other| all_match(this, other, id!("eql?"), Value::eql))
}

#[ruby("Array#hash")]
fn hash(this: Array) -> R<i64> {
    recursion::hash_sequence(this.value(), this.len() as i64, |index| this.get(index))
}

#[ruby("Array#<=>")]
fn compare(this: Array, other: Value) -> R {
    let Some(other) = other.try_to_ary()? else { return Ok(Value::NIL) };
    let tie = Value::fixnum(0);
    if this == other {
        return Ok(tie);
    }
    let is_direct = order::scalars_compare_directly();
    let first_difference = recursion::compare(id!("<=>"), this.value(), other.value(), tie, || {
        for (ours, theirs) in this.iter().zip(other.iter()) {
            let result = match is_direct.then(|| order::direct_scalars(ours, theirs)).flatten() {
                Some(ordering) => Value::fixnum(ordering as i64),
                None => send(ours, id!("<=>"), &[theirs])?,
            };
            if result != tie {
                return Ok(result);
            }
        }
        Ok(tie)
    })?;
    Ok(if first_difference == tie { Value::fixnum(this.len().cmp(&other.len()) as i64) } else { first_difference })
}

#[ruby("Array#sort")]
fn sort(this: Array, block: Block) -> R<Array> {
    order::sorted(this, block)
}

#[ruby("Array#sort!")]
fn sort_in_place(this: Array, block: Block) -> R<Array> {
    this.check_frozen()?;
    let sorted = order::sorted(this, block)?;
    this.check_frozen()?;
    super::assign(this, sorted.as_slice());
    Ok(this)
}

/// Settles `[a, b].max` and the like without looking anything up but `Integer#<=>`.
#[inline(always)]
fn fixnums(array: Array, count: Option<Value>, block: Block) -> Option<impl Iterator<Item = i64>> {
    let applies = count.is_none() && block.is_none() && array.as_slice().iter().all(|item| item.is_fixnum());
    (applies && tancho_vm::runs_built_in!(INTEGER, "<=>"))
        .then(|| array.as_slice().iter().filter_map(|item| item.as_fixnum()))
}

#[ruby("Array#min", intrinsic = ArrayOp::Min)]
fn min(this: Array, count: Option<Value>, block: Block) -> R {
    match fixnums(this, count, block) {
        Some(ints) => Ok(ints.min().map(Value::fixnum).into()),
        None => order::extreme(this, count, Ordering::Less, block),
    }
}

#[ruby("Array#max", intrinsic = ArrayOp::Max)]
fn max(this: Array, count: Option<Value>, block: Block) -> R {
    match fixnums(this, count, block) {
        Some(ints) => Ok(ints.max().map(Value::fixnum).into()),
        None => order::extreme(this, count, Ordering::Greater, block),
    }
}

#[ruby("Array#minmax")]
fn minmax(this: Array, block: Block) -> R {
    if block.is_none() {
        let greatest = max(this, None, None)?;
        return Ok(Array::pair(min(this, None, None)?, greatest).value());
    }
    let items = [this.copy().value()];
    tancho_vm::send_with(
        tancho_vm::primitive!(Enumerables),
        id!("minmax"),
        tancho_vm::Args::new(&items).with_block(block),
    )
}
