//! Arrays.

use crate::boundary::{Items, Out, items};
use crate::wrapped;
use tancho_vm::{Array, R, Range, Value, bail};

fn changeable(array: Array) -> R<Array> {
    array.check_frozen().map(|()| array)
}

fn check_size(size: i64) -> R<usize> {
    if size < 0 {
        bail!(ARGUMENT_ERROR, "negative array size (or size too big)");
    }
    Array::check_len(size as usize).map(|()| size as usize)
}

pub fn rb_ary_new() -> Array {
    Array::new()
}

pub fn rb_ary_new_capa(capacity: i64) -> R<Array> {
    Ok(Array::with_capacity(check_size(capacity)?))
}

pub fn rb_ary_new_from_values(count: i64, values: Items) -> R<Array> {
    if values.is_null() {
        rb_ary_new_capa(count)
    } else {
        check_size(count).map(|_| Array::from_slice(items(values, count)))
    }
}

pub fn rb_assoc_new(first: Value, second: Value) -> Array {
    Array::pair(first, second)
}

pub fn rb_ary_dup(array: Array) -> Array {
    array.copy()
}

pub fn rb_ary_entry(array: Array, index: i64) -> Value {
    array.at(index)
}

pub fn rb_ary_subseq(array: Array, start: i64, count: i64) -> Option<Value> {
    let left = array.len().checked_sub(usize::try_from(start).ok()?)?;
    Some(array.part(start as usize, left.min(usize::try_from(count).ok()?)).value())
}

pub fn rb_ary_store(array: Array, index: i64, item: Value) -> R<()> {
    let Ok(at) = usize::try_from(if index < 0 { index + array.len() as i64 } else { index }) else {
        bail!(INDEX_ERROR, "index {index} too small for array; minimum: -{}", array.len());
    };
    Array::check_len(at + 1)?;
    changeable(array)?.set(at, item);
    Ok(())
}

/// `RARRAY_ASET`, which checks nothing. Filling the room of a new array is allowed.
pub fn rb_tancho_array_set(array: Array, index: i64, item: Value) {
    array.set(index.max(0) as usize, item);
}

/// `RARRAY_PTR`. Stores through it have no barrier.
pub fn rb_tancho_expose_array(array: Array) -> Out<Value> {
    let (was_exposed, start) = (wrapped::is_exposed(array.value()), array.expose());
    if !was_exposed {
        wrapped::rescan_for_good(array.value());
    }
    Out(start)
}

pub fn rb_ary_modify(array: Array) -> R<()> {
    array.check_frozen()
}

pub fn rb_ary_push(array: Array, item: Value) -> R<Array> {
    changeable(array)?.push(item);
    Ok(array)
}

pub fn rb_ary_cat(array: Array, values: Items, count: i64) -> R<Array> {
    changeable(array)?.extend(items(values, count));
    Ok(array)
}

pub fn rb_ary_concat(array: Array, other: Array) -> R<Array> {
    changeable(array)?.extend(other.as_slice());
    Ok(array)
}

pub fn rb_ary_unshift(array: Array, item: Value) -> R<Array> {
    changeable(array)?.splice(0, 0, &[item]);
    Ok(array)
}

pub fn rb_ary_pop(array: Array) -> R<Option<Value>> {
    Ok(changeable(array)?.pop())
}

pub fn rb_ary_shift(array: Array) -> R<Option<Value>> {
    Ok(changeable(array)?.shift())
}

pub fn rb_ary_resize(array: Array, len: i64) -> R<Array> {
    changeable(array)?.resize(check_size(len)?, Value::NIL);
    Ok(array)
}

pub fn rb_ary_clear(array: Array) -> R<Array> {
    rb_ary_resize(array, 0)
}

pub fn rb_check_array_type(value: Value) -> R {
    Ok(value.try_to_ary()?.into())
}

pub fn rb_ary_to_ary(value: Value) -> R<Array> {
    Ok(value.try_to_ary()?.unwrap_or_else(|| Array::from_slice(&[value])))
}

/// Nil for a range that lies outside. Unless `may_overhang`, it is held to `len`.
pub fn rb_tancho_range_span(range: Value, start: Out<i64>, count: Out<i64>, len: i64, may_overhang: bool) -> R {
    let Some(bounds) = Range::of(range) else { return Ok(Value::FALSE) };
    let span = (if may_overhang { Range::span } else { Range::within })(bounds, len.max(0) as usize)?;
    let Some(span) = span else { return Ok(Value::NIL) };
    start.set(span.0 as i64);
    count.set(span.1 as i64);
    Ok(Value::TRUE)
}

/// With a `strictness` of 1 the range may overhang. With 1 or 2, one that lies outside raises.
pub fn rb_range_beg_len(range: Value, start: Out<i64>, count: Out<i64>, len: i64, strictness: i32) -> R {
    match rb_tancho_range_span(range, start, count, len, strictness == 1)? {
        Value::NIL if strictness != 0 => bail!(RANGE_ERROR, "{} out of range", range.inspect()?),
        answer => Ok(answer),
    }
}
