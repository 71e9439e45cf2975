//! Looking things up in a Hash, and listing them.

use super::{collect, find_pair, try_each};
use crate::inspect::{self, Listing};
use tancho_vm::{Array, Block, Hash, Proc, R, Str, Throw, Value, class, error, id, primitive, ruby, send};

#[ruby("Hash#[]", intrinsic = HashOp::Get)]
fn index(this: Hash, key: Value) -> R {
    this.fetch_or_default(key)
}

#[cold]
fn key_not_found(hash: Hash, key: Value) -> R<Throw> {
    let message = send(primitive!(Hashes), id!("key_not_found"), &[key])?;
    Ok(error::raise_with(class::KEY_ERROR, message, &[(id!("%receiver"), hash.value()), (id!("%key"), key)]))
}

#[ruby("Hash#fetch", intrinsic = HashOp::Fetch)]
fn fetch(this: Hash, key: Value, default: Option<Value>, block: Block) -> R {
    if block.is_some() && default.is_some() {
        crate::warn("block supersedes default value argument")?;
    }
    match (this.get(key)?, block, default) {
        (Some(value), ..) | (None, None, Some(value)) => Ok(value),
        (None, Some(block), _) => block.call(&[key]),
        (None, None, None) => Err(key_not_found(this, key)?),
    }
}

#[ruby("Hash#fetch_values")]
fn fetch_values(this: Hash, keys: &[Value], block: Block) -> R<Array> {
    keys.iter().map(|&key| fetch(this, key, None, block)).collect()
}

#[ruby("Hash#values_at")]
fn values_at(this: Hash, keys: &[Value]) -> R<Array> {
    keys.iter().map(|&key| this.fetch_or_default(key)).collect()
}

#[ruby("Hash#dig")]
fn dig(this: Hash, key: Value, rest: &[Value]) -> R {
    crate::dig(this.fetch_or_default(key)?, rest)
}

#[ruby("Hash#key?", "Hash#has_key?", "Hash#include?", "Hash#member?", intrinsic = HashOp::HasKey)]
fn has_key(this: Hash, key: Value) -> R<bool> {
    Ok(this.get(key)?.is_some())
}

#[ruby("Hash#value?", "Hash#has_value?")]
fn has_value(this: Hash, wanted: Value) -> R<bool> {
    Ok(rassoc(this, wanted)?.is_some())
}

#[ruby("Hash#key")]
fn key(this: Hash, wanted: Value) -> R<Option<Value>> {
    Ok(rassoc(this, wanted)?.map(|pair| pair.at(0)))
}

#[ruby("Hash#rassoc")]
fn rassoc(this: Hash, wanted: Value) -> R<Option<Array>> {
    Ok(find_pair(this, |_, value| value.equals(wanted))?.map(|(key, value)| Array::pair(key, value)))
}

#[ruby("Hash#assoc")]
fn assoc(this: Hash, wanted: Value) -> R<Option<Array>> {
    let found = match if this.is_by_identity() { None } else { this.get_entry(wanted)? } {
        None => find_pair(this, |key, _| wanted.equals(key))?,
        found => found,
    };
    Ok(found.map(|(key, value)| Array::pair(key, value)))
}

#[ruby("Hash#size", "Hash#length", intrinsic = HashOp::Size)]
fn size(this: Hash) -> usize {
    this.len()
}

#[ruby("Hash#empty?", intrinsic = HashOp::IsEmpty)]
fn is_empty(this: Hash) -> bool {
    this.is_empty()
}

#[ruby("Hash#keys")]
fn keys(this: Hash) -> Array {
    collect(this, |key, _| key)
}

#[ruby("Hash#values")]
fn values(this: Hash) -> Array {
    collect(this, |_, value| value)
}

#[ruby("Hash#to_a")]
fn to_a(this: Hash) -> Array {
    collect(this, Array::pair)
}

#[ruby("Hash#flatten")]
fn flatten(this: Hash, levels: Option<i64>) -> R {
    send(to_a(this), id!("flatten").closed(), &[levels.unwrap_or(1).into()])
}

#[ruby("Hash#to_hash", intrinsic = ObjectOp::Itself)]
fn to_hash(this: Hash) -> Hash {
    this
}

#[ruby("Hash#deconstruct_keys", intrinsic = HashOp::DeconstructKeys)]
fn deconstruct_keys(this: Hash, _keys: Value) -> Hash {
    this
}

#[ruby("Hash#to_proc")]
fn to_proc(this: Hash) -> R {
    send(primitive!(Hashes), id!("lookup_lambda"), &[this.value()])
}

#[ruby("Primitive::Hashes.lookup")]
fn lookup(_: Value, hash: Hash, key: Value) -> R {
    hash.fetch_or_default(key)
}

#[ruby("Hash#default")]
fn default(this: Hash, key: Option<Value>) -> R {
    key.map_or(Ok(this.default_value()), |key| this.default_for(key))
}

#[ruby("Hash#default_proc")]
fn default_proc(this: Hash) -> Option<Proc> {
    this.default_proc()
}

#[ruby("Hash#compare_by_identity?")]
fn is_by_identity(this: Hash) -> bool {
    this.is_by_identity()
}

#[ruby("Hash#inspect", "Hash#to_s")]
fn inspect(this: Hash) -> R<Str> {
    Listing::build(this.value(), ["{", "}"], |listing| {
        try_each(this, |key, value| {
            listing.start_item(key.as_symbol().map_or_else(|| inspect::item(key), inspect::label)?)?;
            listing.continue_item(if key.is_symbol() { ": " } else { " => " }, inspect::item(value)?)
        })
    })
}
