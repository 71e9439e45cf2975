//! Making hashes, from nothing and from others.

use super::edit::{compact_in_place, copy_default, install_default_proc, update};
use super::{empty_like, try_each};
use tancho_vm::{Array, Block, Hash, Keywords, Module, R, Value, bail, class, error, id, ruby};

#[ruby("Hash#initialize")]
fn initialize(this: Hash, default: Option<Value>, keywords: Keywords, block: Block) -> R<Hash> {
    if keywords.0.is_some() {
        let [capacity] = keywords.only([id!("capacity")])?;
        capacity.map(Value::to_i64).transpose()?;
    }
    this.check_frozen()?;
    match (block, default) {
        (Some(_), Some(_)) => return Err(error::arity_error(1, 0, Some(0))),
        (Some(block), None) => install_default_proc(this, block)?,
        (None, default) => this.set_default_value(default.into()),
    }
    Ok(this)
}

fn insert_pairs(hash: Hash, pairs: Array) -> R<()> {
    pairs.iter().enumerate().try_for_each(|(index, item)| {
        let Some(pair) = item.try_to_ary()? else {
            bail!(ARGUMENT_ERROR, "wrong element type {} at {index} (expected array)", item.type_name())
        };
        if !matches!(pair.len(), 1 | 2) {
            bail!(ARGUMENT_ERROR, "invalid number of elements ({} for 1..2)", pair.len());
        }
        hash.insert(pair.at(0), pair.at(1))
    })
}

#[ruby("Hash.[]")]
fn of_items(class: Module, items: &[Value]) -> R<Hash> {
    let hash = Hash::with_class(class);
    if let [source] = items {
        if let Some(other) = source.try_to_hash()? {
            if other.is_by_identity() {
                return update(hash, &[other.value()], None);
            }
            hash.replace_entries(other);
            return Ok(hash);
        } else if let Some(pairs) = source.try_to_ary()? {
            return insert_pairs(hash, pairs).map(|()| hash);
        }
    }
    let (pairs, []) = items.as_chunks() else { bail!(ARGUMENT_ERROR, "odd number of arguments for Hash") };
    pairs.iter().try_for_each(|&[key, value]| hash.insert(key, value))?;
    Ok(hash)
}

/// Adds one pair to the result of a `to_h`. `index` is where an Array had it.
#[ruby("Primitive::Hashes.add_pair")]
fn add_pair(_: Value, hash: Hash, item: Value, index: Option<i64>) -> R<()> {
    match (item.try_to_ary()?.map(Array::as_slice), index) {
        (Some(&[key, value]), _) => hash.insert(key, value),
        (Some(pair), Some(index)) => {
            bail!(ARGUMENT_ERROR, "wrong array length at {index} (expected 2, was {})", pair.len())
        }
        (Some(pair), None) => bail!(ARGUMENT_ERROR, "element has wrong array length (expected 2, was {})", pair.len()),
        (None, Some(index)) => bail!(TYPE_ERROR, "wrong element type {} at {index} (expected array)", item.class()),
        (None, None) => bail!(TYPE_ERROR, "wrong element type {} (expected array)", item.type_name()),
    }
}

#[ruby("Hash.try_convert")]
fn try_convert(_: Value, value: Value) -> R<Option<Hash>> {
    value.try_to_hash()
}

fn strictly_hash(value: Value) -> R<Hash> {
    value.cast().ok_or_else(|| value.wrong_type("Hash"))
}

#[ruby("Hash.ruby2_keywords_hash?")]
fn is_ruby2_keywords(_: Value, value: Value) -> R<bool> {
    Ok(strictly_hash(value)?.is_ruby2_keywords())
}

#[ruby("Hash.ruby2_keywords_hash")]
fn ruby2_keywords(_: Value, value: Value) -> R<Hash> {
    let copy = duplicate(strictly_hash(value)?, value.class());
    copy.copy_ivars_from(value);
    copy.set_ruby2_keywords();
    Ok(copy)
}

fn duplicate(hash: Hash, class: Module) -> Hash {
    let copy = Hash::with_class(class);
    copy.replace_entries(hash);
    copy_default(copy, hash);
    copy
}

/// `to_h` without a block.
#[ruby("Primitive::Hashes.plain")]
fn plain(_: Value, hash: Hash) -> Hash {
    if hash.class() == *class::HASH { hash } else { duplicate(hash, *class::HASH) }
}

#[ruby("Hash#merge", intrinsic = HashOp::Merge)]
fn merge(this: Hash, others: &[Value], block: Block) -> R<Hash> {
    update(duplicate(this, this.class()), others, block)
}

#[ruby("Hash#slice")]
fn slice(this: Hash, keys: &[Value]) -> R<Hash> {
    let result = empty_like(this);
    for &key in keys {
        if let Some(value) = this.get(key)? {
            result.insert(key, value)?;
        }
    }
    Ok(result)
}

#[ruby("Hash#except")]
fn except(this: Hash, keys: &[Value]) -> R<Hash> {
    let result = this.copy();
    keys.iter().try_for_each(|&key| result.remove(key).map(drop))?;
    Ok(result)
}

#[ruby("Hash#compact")]
fn compact(this: Hash) -> R<Hash> {
    let result = duplicate(this, *class::HASH);
    compact_in_place(result).map(|_| result)
}

#[ruby("Hash#invert")]
fn invert(this: Hash) -> R<Hash> {
    let result = Hash::with_capacity(this.len());
    try_each(this, |key, value| result.insert(value, key)).map(|()| result)
}

pub fn transformed_key(key: Value, mapping: Option<Hash>, block: Block) -> R {
    match mapping.map_or(Ok(None), |mapping| mapping.get(key))? {
        Some(mapped) => Ok(mapped),
        None => block.map_or(Ok(key), |block| block.call(&[key])),
    }
}

#[ruby("Hash#transform_keys")]
fn transform_keys(this: Hash, mapping: Option<Hash>, block: Block) -> R {
    if mapping.is_none() && block.is_none() {
        return crate::enumerator::sized(this.value(), id!("transform_keys"), &[]);
    }
    let result = Hash::with_capacity(this.len());
    try_each(this, |key, value| result.insert(transformed_key(key, mapping, block)?, value))?;
    Ok(result.value())
}
