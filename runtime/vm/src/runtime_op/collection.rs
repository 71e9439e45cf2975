//! Building Arrays and Hashes around splats, and taking Arrays apart.

use crate::{Array, Hash, R, Value};

pub fn append(array: Array, items: &[Value]) -> R {
    Array::check_len(array.len() + items.len())?;
    array.extend(items);
    Ok(array.value())
}

pub fn middle(array: Array, before: usize, after: usize) -> Array {
    array.part(before.min(array.len()), array.len().saturating_sub(before + after))
}

pub fn post(array: Array, before: usize, after: usize, index: usize) -> Value {
    array.get(array.len().saturating_sub(after).max(before) + index).into()
}

pub fn insert(hash: Hash, pairs: &[Value]) -> R {
    pairs.chunks_exact(2).try_for_each(|pair| hash.insert(pair[0], pair[1]))?;
    Ok(hash.value())
}

pub fn merge(hash: Hash, other: Value) -> R {
    match other.non_nil().map(Value::to_hash).transpose()? {
        Some(other) if hash.is_empty() && !other.is_by_identity() => hash.replace_entries(other),
        Some(other) => other.iterating(|| other.iter().try_for_each(|(key, value)| hash.insert(key, value)))?,
        None => {}
    }
    Ok(hash.value())
}
