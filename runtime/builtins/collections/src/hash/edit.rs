//! Changing a Hash in place.

use super::{check_not_iterating, try_each};
use tancho_vm::{Array, Block, Hash, Proc, R, Value, bail, id, ruby, send, try_send};

#[ruby("Hash#[]=", "Hash#store", intrinsic = HashOp::Store)]
fn store(this: Hash, key: Value, value: Value) -> R {
    this.check_frozen()?;
    this.insert(key, value).map(|()| value)
}

/// Counts one more of `item`.
#[ruby("Primitive::Hashes.tally")]
fn tally(_: Value, counts: Hash, item: Value) -> R<()> {
    let one = Value::fixnum(1);
    let Some((position, count)) = counts.find_or_add(item, one, true)? else { return Ok(()) };
    let next = match count.as_fixnum() {
        Some(count) => (count + 1).into(),
        None if count.is_integer() => send(count, id!("+"), &[one])?,
        None => return Err(count.wrong_type("Integer")),
    };
    counts.set_value_at(position, next);
    Ok(())
}

#[ruby("Hash#delete")]
fn delete(this: Hash, key: Value, block: Block) -> R {
    this.check_frozen()?;
    this.remove(key)?.map_or_else(|| block.map_or(Ok(Value::NIL), |block| block.call(&[key])), Ok)
}

#[ruby("Hash#shift")]
fn shift(this: Hash) -> R<Option<Array>> {
    this.check_frozen()?;
    let removed = this.next_entry(0).and_then(|(position, ..)| this.remove_at(position));
    Ok(removed.map(|(key, value)| Array::pair(key, value)))
}

#[ruby("Hash#clear")]
fn clear(this: Hash) -> R<Hash> {
    this.check_frozen()?;
    this.clear();
    Ok(this)
}

#[ruby("Hash#compact!")]
pub fn compact_in_place(this: Hash) -> R<Option<Hash>> {
    this.check_frozen()?;
    let (len, mut next) = (this.len(), 0);
    while let Some((position, _, value)) = this.next_entry(next) {
        if value.is_nil() {
            this.remove_at(position);
        }
        next = position + 1;
    }
    Ok((this.len() != len).then_some(this))
}

#[ruby("Hash#update", "Hash#merge!")]
pub fn update(this: Hash, others: &[Value], block: Block) -> R<Hash> {
    this.check_frozen()?;
    for other in others {
        try_each(other.to_hash()?, |key, value| {
            if let Some(block) = block
                && let Some((key, old)) = this.get_entry(key)?
            {
                return store(this, key, block.call(&[key, old, value])?).map(drop);
            }
            this.insert(key, value)
        })?;
    }
    Ok(this)
}

pub fn copy_default(target: Hash, source: Hash) {
    match source.default_proc() {
        Some(default) => target.set_default_proc(default),
        None => target.set_default_value(source.default_value()),
    }
}

#[ruby("Hash#replace", "Hash#initialize_copy")]
fn replace(this: Hash, other: Value) -> R<Hash> {
    this.check_frozen()?;
    let other = other.to_hash()?;
    if other != this {
        check_not_iterating(this, "can't replace hash")?;
        this.replace_entries(other);
        copy_default(this, other);
    }
    Ok(this)
}

#[ruby("Hash#rehash")]
fn rehash(this: Hash) -> R<Hash> {
    check_not_iterating(this, "rehash")?;
    this.check_frozen()?;
    this.rehash().map(|()| this)
}

#[ruby("Hash#compare_by_identity")]
fn compare_by_identity(this: Hash) -> R<Hash> {
    if !this.is_by_identity() {
        this.check_frozen()?;
        check_not_iterating(this, "compare_by_identity")?;
        this.set_by_identity(true)?;
    }
    Ok(this)
}

#[ruby("Hash#default=")]
fn set_default(this: Hash, value: Value) -> R {
    this.check_frozen()?;
    this.set_default_value(value);
    Ok(value)
}

pub fn install_default_proc(hash: Hash, default: Proc) -> R<()> {
    if default.is_lambda() {
        let arity = send(default, id!("arity").closed(), &[])?.to_i64()?;
        if !matches!(arity, 2 | -3..=-1) {
            bail!(TYPE_ERROR, "default_proc takes two arguments (2 for {})", if arity < 0 { !arity } else { arity });
        }
    }
    hash.set_default_proc(default);
    Ok(())
}

#[ruby("Hash#default_proc=")]
fn set_default_proc(this: Hash, value: Value) -> R {
    if value.is_nil() {
        return set_default(this, value);
    }
    this.check_frozen()?;
    let converted = if value.is::<Proc>() { Some(value) } else { try_send(value, id!("to_proc"), &[])? };
    let Some(default) = converted.and_then(Value::cast) else {
        bail!(TYPE_ERROR, "wrong default_proc type {} (expected Proc)", value.class())
    };
    install_default_proc(this, default).map(|()| value)
}

#[ruby("Hash#transform_keys!")]
fn transform_keys_in_place(this: Hash, mapping: Option<Hash>, block: Block) -> R {
    if mapping.is_none() && block.is_none() {
        return crate::enumerator::sized(this.value(), id!("transform_keys!"), &[]);
    }
    this.check_frozen()?;
    let written = super::empty_like(this);
    for (key, value) in this.copy().iter() {
        let new_key = super::build::transformed_key(key, mapping, block)?;
        this.check_frozen()?;
        if written.get(key)?.is_none() {
            this.remove(key)?;
        }
        this.insert(new_key, value)?;
        written.insert(new_key, Value::TRUE)?;
    }
    Ok(this.value())
}
