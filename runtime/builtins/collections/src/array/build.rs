//! Making arrays, from nothing and from others.

use super::{assign, checked_len};
use tancho_vm::{Array, Block, Module, R, Value, bail, class, id, primitive, ruby, send};

#[ruby("Array.[]")]
fn of_items(class: Module, items: &[Value]) -> Array {
    let array = Array::with_class(class);
    array.extend(items);
    array
}

#[ruby("Array.try_convert")]
fn try_convert(_: Value, value: Value) -> R<Option<Array>> {
    value.try_to_ary()
}

/// Empties `array` and makes room for `size` items, whose number it answers.
#[ruby("Primitive::Arrays.prepare")]
fn prepare(_: Value, array: Array, size: i64) -> R<usize> {
    array.check_frozen()?;
    if size < 0 {
        bail!(ARGUMENT_ERROR, "negative array size");
    }
    let size = checked_len(Some(size), "array size too big")?;
    array.truncate(0);
    array.reserve(size);
    Ok(size)
}

#[ruby("Primitive::Arrays.fill")]
fn fill(primitive: Value, array: Array, size: i64, filler: Value) -> R<Array> {
    array.resize(prepare(primitive, array, size)?, filler);
    Ok(array)
}

#[ruby("Primitive::Arrays.copy")]
fn copy(_: Value, array: Array) -> Array {
    array.copy()
}

#[ruby("Array#to_a")]
fn to_a(this: Array) -> Array {
    if this.class() == *class::ARRAY { this } else { this.copy() }
}

#[ruby("Array#to_ary", "Array#deconstruct", intrinsic = ObjectOp::Itself)]
fn to_ary(this: Array) -> Array {
    this
}

#[ruby("Array#freeze", "Hash#freeze")]
fn freeze(this: Value) -> Value {
    this.freeze()
}

#[ruby("Array#+")]
fn plus(this: Array, other: Array) -> R<Array> {
    Array::check_len(this.len() + other.len())?;
    let result = Array::with_capacity(this.len() + other.len());
    assign(result, this.as_slice());
    result.extend(other.as_slice());
    Ok(result)
}

#[ruby("Array#*")]
fn times(this: Array, count: Value) -> R {
    if !count.is_fixnum()
        && let Some(separator) = count.try_to_str()?
    {
        return Ok(super::join(this, Some(separator.value()))?.value());
    }
    let count = count.to_i64()?;
    if count < 0 {
        bail!(ARGUMENT_ERROR, "negative argument");
    }
    let len = checked_len(count.checked_mul(this.len() as i64), "argument too big")?;
    let result = Array::with_capacity(len);
    match this.as_slice() {
        [] => {}
        [only] => result.resize(len, *only),
        items => (0..count).for_each(|_| result.extend(items)),
    }
    Ok(result.value())
}

#[ruby("Array#transpose")]
fn transpose(this: Array) -> R<Array> {
    let rows = this.iter().map(Value::to_ary).collect::<R<Array>>()?;
    let rows = || rows.iter().filter_map(Value::cast::<Array>);
    let width = rows().next().map_or(0, Array::len);
    if let Some(uneven) = rows().find(|row| row.len() != width) {
        bail!(INDEX_ERROR, "element size differs ({} should be {width})", uneven.len());
    }
    Ok((0..width as i64).map(|column| rows().map(|row| row.at(column)).collect::<Array>()).collect())
}

/// The first `len` items of each of `sources`, as arrays.
#[ruby("Primitive::Arrays.zip_columns")]
fn zip_columns(_: Value, sources: Array, len: Value) -> R<Array> {
    let column = |source: Value| match source.try_to_ary()? {
        Some(array) => Ok(array.value()),
        None => send(primitive!(Enumerables), id!("prefix"), &[source, len]),
    };
    sources.iter().map(column).collect()
}

/// `first`, and then the item at `index` of each of `columns`.
#[ruby("Primitive::Arrays.zip_row")]
fn zip_row(_: Value, first: Value, columns: Array, index: i64) -> Array {
    let row = Array::with_capacity(columns.len() + 1);
    row.push(first);
    columns.iter().filter_map(Value::cast::<Array>).for_each(|column| row.push(column.at(index)));
    row
}

#[ruby("Primitive::Arrays.pick")]
fn pick(_: Value, array: Array, indexes: Array) -> Array {
    let picked = Array::with_capacity(indexes.len());
    indexes.as_slice().iter().for_each(|index| picked.push(index.as_fixnum().map(|index| array.at(index))));
    picked
}

#[ruby("Array#product")]
fn product(this: Array, others: &[Value], block: Block) -> R {
    let factors =
        [this.value()].iter().chain(others).map(|factor| Ok(factor.to_ary()?.copy())).collect::<R<Array>>()?;
    let factors = || factors.iter().filter_map(Value::cast::<Array>);
    let result = Array::new();
    let answer = block.map_or(result, |_| this).value();
    if factors().any(Array::is_empty) {
        return Ok(answer);
    }
    if block.is_none() {
        let size = factors().try_fold(1, |size: i64, factor| size.checked_mul(factor.len() as i64));
        let Some(size) = size else { bail!(RANGE_ERROR, "too big to product") };
        result.reserve(checked_len(Some(size), "array size too big")?);
    }
    let mut counters: Vec<(usize, usize)> = factors().map(|factor| (0, factor.len())).collect();
    loop {
        let tuple = Array::with_capacity(counters.len());
        factors().zip(&counters).for_each(|(factor, &(index, _))| tuple.push(factor.get(index)));
        match block {
            Some(block) => _ = block.call(&[tuple.value()])?,
            None => result.push(tuple),
        }
        let Some(turning) = counters.iter().rposition(|&(index, len)| index + 1 < len) else { return Ok(answer) };
        counters[turning].0 += 1;
        counters[turning + 1..].iter_mut().for_each(|counter| counter.0 = 0);
    }
}
