//! Equality, hashing and containment.

use super::{find_pair, try_each};
use crate::recursion;
use tancho_vm::hashing::combine;
use tancho_vm::{Hash, Id, R, Value, call, id, ruby};

type Test = fn(Value, Value) -> R<bool>;

fn is_within(part: Hash, whole: Hash, matches: Test) -> R<bool> {
    let differs = |key, ours| whole.get(key)?.map_or(Ok(true), |theirs| Ok(!matches(ours, theirs)?));
    Ok(part.len() <= whole.len() && find_pair(part, differs)?.is_none())
}

fn has_same_pairs(this: Hash, other: Value, operation: Id, matches: Test) -> R<bool> {
    let Some(other) = other.cast::<Hash>() else {
        return Ok(call::responds_to(other, id!("to_hash"), false)? && matches(other, this.value())?);
    };
    if this == other || this.len() != other.len() || this.is_empty() {
        return Ok(this.len() == other.len());
    }
    Ok(this.is_by_identity() == other.is_by_identity()
        && recursion::compare(operation, this.value(), other.value(), true, || is_within(this, other, matches))?)
}

#[ruby("Hash#==")]
fn equals(this: Hash, other: Value) -> R<bool> {
    has_same_pairs(this, other, id!("=="), Value::equals)
}

#[ruby("Hash#eql?")]
fn is_eql(this: Hash, other: Value) -> R<bool> {
    has_same_pairs(this, other, id!("eql?"), Value::eql)
}

#[ruby("Hash#hash")]
fn hash(this: Hash) -> R<i64> {
    recursion::hash(this.value(), || {
        let mut sum = 0i64;
        try_each(this, |key, value| {
            sum = sum.wrapping_add(combine(key.hash_code()?, value.hash_code()?));
            Ok(())
        })?;
        Ok(combine(!(this.len() as i64), sum))
    })
}

#[ruby("Hash#<=")]
fn is_subset(this: Hash, other: Hash) -> R<bool> {
    is_within(this, other, Value::equals)
}

#[ruby("Hash#<")]
fn is_proper_subset(this: Hash, other: Hash) -> R<bool> {
    Ok(this.len() < other.len() && is_subset(this, other)?)
}

#[ruby("Hash#>=")]
fn is_superset(this: Hash, other: Hash) -> R<bool> {
    is_subset(other, this)
}

#[ruby("Hash#>")]
fn is_proper_superset(this: Hash, other: Hash) -> R<bool> {
    is_proper_subset(other, this)
}
