//! Hashes, and hash codes.

use crate::boundary::{Address, Bytes, FromPair, IntoC, Items, Word, items};
use crate::callback::{Call, Callback};
use tancho_vm::{Hash, R, Value, bail, hashing};

const STOP: i32 = 1;
const DELETE: i32 = 2;

pub fn rb_hash_new() -> Hash {
    Hash::new()
}

pub fn rb_hash_new_capa(capacity: i64) -> R<Hash> {
    const MOST_RESERVED: i64 = 1 << 20;
    if capacity < 0 {
        bail!(RUNTIME_ERROR, "st_table too big");
    }
    Ok(Hash::with_capacity(capacity.min(MOST_RESERVED) as usize))
}

pub fn rb_hash_size_num(hash: Hash) -> usize {
    hash.len()
}

pub fn rb_hash_size(hash: Hash) -> Value {
    hash.len().into()
}

pub fn rb_hash_aref(hash: Hash, key: Value) -> R {
    hash.fetch_or_default(key)
}

pub fn rb_hash_lookup(hash: Hash, key: Value) -> R<Option<Value>> {
    hash.get(key)
}

pub fn rb_hash_lookup2(hash: Hash, key: Value, otherwise: Value) -> R {
    Ok(hash.get(key)?.unwrap_or(otherwise))
}

pub fn rb_hash_aset(hash: Hash, key: Value, value: Value) -> R {
    hash.check_frozen()?;
    hash.insert(key, value).map(|()| value)
}

pub fn rb_hash_bulk_insert(count: i64, pairs: Items, hash: Hash) -> R<()> {
    items(pairs, count).chunks_exact(2).try_for_each(|pair| hash.insert(pair[0], pair[1]))
}

pub fn rb_hash_delete(hash: Hash, key: Value) -> R<Option<Value>> {
    hash.check_frozen()?;
    hash.remove(key)
}

pub fn rb_hash_set_ifnone(hash: Hash, default: Value) -> Hash {
    hash.set_default_value(default);
    hash
}

pub fn rb_hash_foreach(hash: Hash, visit: Callback, data: Word) -> R<()> {
    let call = Call::current();
    hash.iterating(|| {
        let mut next = 0;
        while let Some((position, key, value)) = hash.next_entry(next) {
            match visit.call_for(&call, [key.into_c(), value.into_c(), data])? as i32 {
                STOP => break,
                DELETE => _ = hash.remove_at(position),
                _ => {}
            }
            next = position + 1;
        }
        Ok(())
    })
}

pub fn rb_check_hash_type(value: Value) -> R {
    Ok(value.try_to_hash()?.into())
}

pub fn rb_hash(value: Value) -> R {
    Ok(Value::fixnum(value.hash_code()? << 1 >> 1))
}

pub fn rb_hash_start(seed: u64) -> u64 {
    hashing::hash_word(seed) as u64
}

pub fn rb_hash_uint(whole: u64, part: u64) -> u64 {
    hashing::combine(whole as i64, part as i64) as u64
}

pub fn rb_hash_end(whole: u64) -> u64 {
    hashing::hash_word(whole) as u64
}

pub fn rb_tancho_hash_bytes(start: Address, len: usize) -> R<u64> {
    Ok(hashing::hash_bytes(Bytes::from_pair(start, len)?.get().unwrap_or_default()) as u64)
}
