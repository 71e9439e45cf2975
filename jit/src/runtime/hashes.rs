//! Methods of Hash. Each gives `UNDEF`, having done nothing, where the method has to be called after all.

use super::or_decline;
use tancho_vm::{Hash, Str, Value, class};

/// The hash, if looking `key` up in it runs no Ruby code.
#[inline(always)]
fn with_plain_key(hash: Value, key: Value) -> Option<Hash> {
    hash.cast::<Hash>().filter(|hash| !key.is_heap() || key.class_id() == class::STRING || hash.is_by_identity())
}

pub extern "C" fn hash_get(hash: Value, key: Value) -> Value {
    or_decline(with_plain_key(hash, key).and_then(|hash| hash.get(key).ok()?.or_else(|| plain_default(hash))))
}

pub extern "C" fn hash_get_text(hash: Value, key: Str, code: i64) -> Value {
    let hash = hash.cast::<Hash>().filter(|hash| !hash.is_by_identity());
    or_decline(hash.and_then(|hash| hash.get_text(key, code).or_else(|| plain_default(hash))))
}

#[inline(always)]
fn plain_default(hash: Hash) -> Option<Value> {
    (hash.default_proc().is_none() && hash.has_built_in_default()).then(|| hash.default_value())
}

pub extern "C" fn hash_iterating(hash: Value, change: Value) -> Value {
    hash.cast::<Hash>().zip(change.as_fixnum()).map(|(hash, change)| hash.change_iteration_level(change as i32)).into()
}

pub extern "C" fn hash_fetch(hash: Value, key: Value) -> Value {
    or_decline(with_plain_key(hash, key).and_then(|hash| hash.get(key).ok()?))
}

pub extern "C" fn hash_fetch_or(hash: Value, key: Value, default: Value) -> Value {
    or_decline(with_plain_key(hash, key).and_then(|hash| Some(hash.get(key).ok()?.unwrap_or(default))))
}

pub extern "C" fn hash_has(hash: Value, key: Value) -> Value {
    or_decline(with_plain_key(hash, key).and_then(|hash| Some(hash.get(key).ok()?.is_some())))
}

pub extern "C" fn hash_set(hash: Value, key: Value, value: Value) -> Value {
    let hash = with_plain_key(hash, key).filter(|hash| !hash.is_frozen() && !hash.is_iterating());
    or_decline(hash.and_then(|hash| hash.insert(key, value).ok()).map(|()| value))
}

fn entry_from(hash: Value, position: Value) -> Option<(usize, Value, Value)> {
    hash.cast::<Hash>()?.next_entry(position.as_fixnum()? as usize)
}

pub extern "C" fn hash_next(hash: Value, position: Value) -> Value {
    entry_from(hash, position).map(|entry| entry.0).into()
}

pub extern "C" fn hash_key(hash: Value, position: Value) -> Value {
    entry_from(hash, position).map(|entry| entry.1).into()
}

pub extern "C" fn hash_value(hash: Value, position: Value) -> Value {
    entry_from(hash, position).map(|entry| entry.2).into()
}

/// The value of an immediate key, or `UNDEF`. `hint` gets its position, for the next search to try first.
pub extern "C" fn hash_find(hash: Hash, key: Value, hint: &mut u64) -> Value {
    let Some((position, _, value)) = hash.position_of_immediate(key).and_then(|at| hash.next_entry(at)) else {
        return Value::UNDEF;
    };
    *hint = position as u64;
    value
}

pub extern "C" fn hash_default(hash: Hash) -> Value {
    or_decline(plain_default(hash))
}
