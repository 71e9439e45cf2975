//! Arrays as sets, whose members are told apart by `hash` and `eql?`.

use super::shrink_to;
use tancho_vm::{Array, Block, Hash, R, Value, ruby};

/// Up to this size, searching beats hashing.
const SHORT: usize = 16;

enum Members {
    Listed(Array),
    Hashed(Hash),
}

impl Members {
    fn new(expected: usize) -> Members {
        if expected <= SHORT { Members::Listed(Array::with_capacity(expected)) } else { Members::Hashed(Hash::new()) }
    }

    /// The items of `array`, ready for `searches` searches.
    fn of(array: Array, searches: usize) -> R<Members> {
        if array.len() <= SHORT || searches <= SHORT {
            return Ok(Members::Listed(array));
        }
        let members = Members::Hashed(Hash::with_capacity(array.len()));
        array.iter().try_for_each(|item| members.add(item).map(drop))?;
        Ok(members)
    }

    fn contains(&self, wanted: Value) -> R<bool> {
        match self {
            Members::Hashed(hash) => Ok(hash.get(wanted)?.is_some()),
            Members::Listed(list) => {
                list.iter().map(|item| wanted.eql(item)).find(|found| !matches!(found, Ok(false))).unwrap_or(Ok(false))
            }
        }
    }

    /// Whether the item is new.
    fn add(&self, item: Value) -> R<bool> {
        match self {
            Members::Hashed(hash) => Ok(hash.find_or_add(item, Value::TRUE, false)?.is_none()),
            Members::Listed(list) => {
                let is_new = !self.contains(item)?;
                if is_new {
                    list.push(item);
                }
                Ok(is_new)
            }
        }
    }
}

fn filter(items: impl Iterator<Item = Value>, keeps: impl Fn(Value) -> R<bool>) -> R<Array> {
    let result = Array::new();
    for item in items {
        if keeps(item)? {
            result.push(item);
        }
    }
    Ok(result)
}

#[ruby("Array#uniq")]
fn uniq(this: Array, block: Block) -> R<Array> {
    if this.len() <= 1 {
        return Ok(this.copy());
    }
    let seen = Members::Hashed(Hash::with_capacity(this.len().min(SHORT * 4)));
    filter(this.iter(), |item| seen.add(block.map_or(Ok(item), |block| block.call(&[item]))?))
}

#[ruby("Array#uniq!")]
fn uniq_in_place(this: Array, block: Block) -> R<Option<Array>> {
    this.check_frozen()?;
    shrink_to(this, uniq(this, block)?)
}

#[ruby("Array#-")]
fn minus(this: Array, other: Array) -> R<Array> {
    let unwanted = Members::of(other, this.len())?;
    filter(this.iter(), |item| Ok(!unwanted.contains(item)?))
}

#[ruby("Array#&")]
fn and(this: Array, other: Array) -> R<Array> {
    let (wanted, seen) = (Members::of(other, this.len())?, Members::new(this.len().min(other.len())));
    filter(this.iter(), |item| Ok(wanted.contains(item)? && seen.add(item)?))
}

#[ruby("Array#|")]
fn or(this: Array, other: Array) -> R<Array> {
    union(this, &[other.value()])
}

#[ruby("Array#union")]
fn union(this: Array, others: &[Value]) -> R<Array> {
    let all = Array::from_slice(this.as_slice());
    for other in others {
        all.extend(other.to_ary()?.as_slice());
    }
    let seen = Members::new(all.len());
    filter(all.iter(), |item| seen.add(item))
}

#[ruby("Array#difference")]
fn difference(this: Array, others: &[Value]) -> R<Array> {
    others.iter().try_fold(this.copy(), |rest, other| minus(rest, other.to_ary()?))
}

#[ruby("Array#intersection")]
fn intersection(this: Array, others: &[Value]) -> R<Array> {
    others.iter().try_fold(this.copy(), |common, other| and(common, other.to_ary()?))
}

#[ruby("Array#intersect?")]
fn intersects(this: Array, other: Array) -> R<bool> {
    let members = Members::of(other, this.len())?;
    this.iter().map(|item| members.contains(item)).find(|found| !matches!(found, Ok(false))).unwrap_or(Ok(false))
}
