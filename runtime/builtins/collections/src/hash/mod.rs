//! Hash.

mod build;
mod compare;
mod edit;
mod read;

use tancho_vm::{Array, Hash, R, Value, bail, ruby};

pub fn by_identity() -> Hash {
    let hash = Hash::new();
    hash.set_by_identity(true).expect("an empty table runs no code");
    hash
}

/// An empty Hash that compares keys as `hash` does.
pub fn empty_like(hash: Hash) -> Hash {
    if hash.is_by_identity() { by_identity() } else { Hash::new() }
}

/// Visits each pair, while new keys are refused.
#[inline]
pub fn try_each(hash: Hash, mut visit: impl FnMut(Value, Value) -> R<()>) -> R<()> {
    hash.iterating(|| hash.iter().try_for_each(|(key, value)| visit(key, value)))
}

/// The first pair that `matches` accepts.
#[inline]
pub fn find_pair(hash: Hash, matches: impl Fn(Value, Value) -> R<bool>) -> R<Option<(Value, Value)>> {
    hash.iterating(|| {
        for (key, value) in hash.iter() {
            if matches(key, value)? {
                return Ok(Some((key, value)));
            }
        }
        Ok(None)
    })
}

/// One value for each pair.
pub fn collect<T: Into<Value>>(hash: Hash, pick: impl Fn(Value, Value) -> T) -> Array {
    let result = Array::with_capacity(hash.len());
    hash.iter().for_each(|(key, value)| result.push(pick(key, value)));
    result
}

fn check_not_iterating(hash: Hash, action: &str) -> R<()> {
    if hash.is_iterating() {
        bail!(RUNTIME_ERROR, "{action} during iteration");
    }
    Ok(())
}

#[ruby("Primitive::Hashes.next_position", intrinsic = PreludeOp::HashNext)]
fn next_position(_: Value, hash: Hash, position: i64) -> Option<usize> {
    hash.next_entry(position as usize).map(|(position, ..)| position)
}

#[ruby("Primitive::Hashes.key", intrinsic = PreludeOp::HashKey)]
fn key_at(_: Value, hash: Hash, position: i64) -> Option<Value> {
    hash.next_entry(position as usize).map(|(_, key, _)| key)
}

#[ruby("Primitive::Hashes.value", intrinsic = PreludeOp::HashValue)]
fn value_at(_: Value, hash: Hash, position: i64) -> Option<Value> {
    hash.next_entry(position as usize).map(|(.., value)| value)
}

#[ruby("Primitive::Hashes.iterating", intrinsic = PreludeOp::HashIterating)]
fn change_iteration_level(_: Value, hash: Hash, change: i64) {
    hash.change_iteration_level(change as i32);
}

#[ruby("Primitive::Hashes.set_value")]
fn set_value_at(_: Value, hash: Hash, position: i64, value: Value) -> R<()> {
    hash.check_frozen().map(|()| hash.set_value_at(position as usize, value))
}

#[ruby("Primitive::Hashes.remove")]
fn remove_at(_: Value, hash: Hash, position: i64) -> R<()> {
    hash.check_frozen().map(|()| _ = hash.remove_at(position as usize))
}

#[ruby("Primitive::Hashes.size")]
fn size(_: Value, hash: Hash) -> usize {
    hash.len()
}

#[ruby("Primitive::Hashes.copy")]
fn copy(_: Value, hash: Hash) -> Hash {
    hash.copy()
}

#[ruby("Primitive::Hashes.trimmed")]
fn trimmed(_: Value, hash: Hash) -> Hash {
    hash.trim();
    hash
}

#[ruby("Primitive::Hashes.iterating?")]
fn is_iterating(_: Value, hash: Hash) -> bool {
    hash.is_iterating()
}
