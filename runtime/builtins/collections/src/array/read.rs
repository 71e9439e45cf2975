//! Reading items and parts.

use super::{checked_len, end_count, from_front};
use tancho_vm::{Array, Block, R, Range, Value, bail, class, id, primitive, ruby, send};

/// Where `count` items from `start` lie, as far as there are any.
pub fn locate(array: Array, start: i64, count: i64) -> Option<(usize, usize)> {
    let start = usize::try_from(from_front(array, start)).ok()?;
    Some((start, array.len().checked_sub(start)?.min(usize::try_from(count).ok()?)))
}

/// Like `Range::within`, but holds even if converting the ends shrinks the array.
pub fn locate_range(array: Array, range: Range) -> R<Option<(usize, usize)>> {
    Ok(range.within(array.len())?.and_then(|(start, count)| locate(array, start as i64, count as i64)))
}

#[ruby("Array#[]", "Array#slice", intrinsic = ArrayOp::At)]
fn index(this: Array, index: Value, count: Option<Value>) -> R {
    let place = match (index.as_fixnum(), count) {
        (Some(index), None) => return Ok(this.at(index)),
        (_, Some(count)) => locate(this, index.to_i64()?, count.to_i64()?),
        (None, None) => match Range::like(index)? {
            Some(range) => locate_range(this, range)?,
            None if index.is_a(class::ENUMERATOR) => {
                return send(primitive!(Arrays), id!("stepped_slice"), &[this.value(), index]);
            }
            None => return Ok(this.at(index.to_i64()?)),
        },
    };
    Ok(place.map(|(start, count)| this.part(start, count)).into())
}

#[ruby("Array#at", intrinsic = ArrayOp::At)]
fn at(this: Array, index: i64) -> Value {
    this.at(index)
}

#[ruby("Array#length", "Array#size", intrinsic = ArrayOp::Size)]
fn length(this: Array) -> usize {
    this.len()
}

#[ruby("Array#empty?", intrinsic = ArrayOp::IsEmpty)]
fn is_empty(this: Array) -> bool {
    this.is_empty()
}

#[ruby("Array#first", intrinsic = ArrayOp::First)]
fn first(this: Array, count: Option<i64>) -> R {
    count.map_or(Ok(this.at(0)), |count| Ok(this.part(0, end_count(this, count)?).value()))
}

#[ruby("Array#last", intrinsic = ArrayOp::Last)]
fn last(this: Array, count: Option<i64>) -> R {
    let Some(count) = count else { return Ok(this.at(-1)) };
    let count = end_count(this, count)?;
    Ok(this.part(this.len() - count, count).value())
}

#[ruby("Array#take")]
fn take(this: Array, count: i64) -> R<Array> {
    if count < 0 {
        bail!(ARGUMENT_ERROR, "attempt to take negative size");
    }
    Ok(this.part(0, end_count(this, count)?))
}

#[ruby("Array#drop")]
fn drop(this: Array, count: i64) -> R<Array> {
    if count < 0 {
        bail!(ARGUMENT_ERROR, "attempt to drop negative size");
    }
    let count = end_count(this, count)?;
    Ok(this.part(count, this.len() - count))
}

/// A copy that shares nothing, so that overlapping windows never make the array copy itself.
#[ruby("Primitive::Arrays.window")]
fn window(_: Value, array: Array, start: i64, count: i64) -> Array {
    locate(array, start, count)
        .map_or_else(Array::new, |(start, count)| Array::from_slice(&array.as_slice()[start..][..count]))
}

#[ruby("Array#fetch", intrinsic = ArrayOp::Fetch)]
fn fetch(this: Array, index: Value, default: Option<Value>, block: Block) -> R {
    if block.is_some() && default.is_some() {
        crate::warn("block supersedes default value argument")?;
    }
    let position = index.to_i64()?;
    match (this.get(from_front(this, position) as usize), block, default) {
        (Some(item), ..) | (None, None, Some(item)) => Ok(item),
        (None, Some(block), _) => block.call(&[index]),
        (None, None, None) => {
            let len = this.len() as i64;
            bail!(INDEX_ERROR, "index {position} outside of array bounds: {}...{len}", -len)
        }
    }
}

#[ruby("Array#fetch_values")]
fn fetch_values(this: Array, indexes: &[Value], block: Block) -> R<Array> {
    indexes.iter().map(|&index| fetch(this, index, None, block)).collect()
}

#[ruby("Array#dig")]
fn dig(this: Array, index: i64, rest: &[Value]) -> R {
    crate::dig(this.at(index), rest)
}

#[ruby("Array#values_at")]
pub fn values_at(this: Array, selectors: &[Value]) -> R<Array> {
    let result = Array::with_capacity(selectors.len());
    for &selector in selectors {
        let Some(range) = Range::like(selector)? else {
            result.push(this.at(selector.to_i64()?));
            continue;
        };
        let Some((start, count)) = range.span(this.len())? else {
            bail!(RANGE_ERROR, "{} out of range", selector.inspect()?)
        };
        let end = checked_len((result.len() as i64).checked_add(count as i64), "argument too big")?;
        let present = this.as_slice().get(start..).unwrap_or_default();
        result.extend(&present[..count.min(present.len())]);
        result.resize(end, Value::NIL);
    }
    Ok(result)
}

fn position(array: Array, wanted: Value) -> R<Option<usize>> {
    let is_decided_by_identity = |item: Value| item.is_symbol() || (item.is_fixnum() && wanted.is_fixnum());
    let items = array.as_slice();
    let passed = items.iter().position(|&item| item == wanted || !is_decided_by_identity(item)).unwrap_or(items.len());
    for (index, item) in (passed..).map_while(|index| Some((index, array.get(index)?))) {
        if item.equals(wanted)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

#[ruby("Primitive::Arrays.index")]
fn index_of(_: Value, array: Array, wanted: Value) -> R<Option<usize>> {
    position(array, wanted)
}

#[ruby("Array#include?")]
fn includes(this: Array, wanted: Value) -> R<bool> {
    Ok(position(this, wanted)?.is_some())
}

#[ruby("Primitive::Arrays.count")]
fn count(_: Value, array: Array, wanted: Value) -> R<usize> {
    array.iter().try_fold(0, |count, item| Ok(count + item.equals(wanted)? as usize))
}

fn find_pair(array: Array, place: usize, wanted: Value) -> R<Option<Array>> {
    for item in array.iter() {
        if let Some(pair) = item.try_to_ary()?
            && let Some(candidate) = pair.get(place)
            && candidate.equals(wanted)?
        {
            return Ok(Some(pair));
        }
    }
    Ok(None)
}

#[ruby("Array#assoc")]
fn assoc(this: Array, key: Value) -> R<Option<Array>> {
    find_pair(this, 0, key)
}

#[ruby("Array#rassoc")]
fn rassoc(this: Array, value: Value) -> R<Option<Array>> {
    find_pair(this, 1, value)
}
