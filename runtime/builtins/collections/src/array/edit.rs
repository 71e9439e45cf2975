//! Changing an array in place.

use super::read::{locate, locate_range};
use super::{SIZE_LIMIT, assign, checked_len, end_count, from_front, shrink_to};
use tancho_vm::{Array, Block, R, Range, Value, bail, error, ruby};

/// An index to write at, which may be past the end.
fn writable_index(array: Array, index: i64, added: usize) -> R<usize> {
    match from_front(array, index) {
        ..0 => bail!(INDEX_ERROR, "index {index} too small for array; minimum: {}", -(array.len() as i64)),
        place if place > SIZE_LIMIT - added as i64 => bail!(INDEX_ERROR, "index {index} too big"),
        place if place as usize > array.len() => Array::check_len(place as usize + added).map(|()| place as usize),
        place => Ok(place as usize),
    }
}

fn store(array: Array, index: i64, item: Value) -> R {
    array.check_frozen()?;
    array.set(writable_index(array, index, 1)?, item);
    Ok(item)
}

fn splice(array: Array, start: i64, count: i64, items: &[Value]) -> R<()> {
    array.check_frozen()?;
    if count < 0 {
        bail!(INDEX_ERROR, "negative length ({count})");
    }
    let start = writable_index(array, start, items.len())?;
    if start > array.len() {
        array.resize(start, Value::NIL);
    }
    array.splice(start, (count as usize).min(array.len() - start), items);
    Ok(())
}

#[ruby("Array#[]=", intrinsic = ArrayOp::Store)]
fn set_index(this: Array, index: Value, second: Value, third: Option<Value>) -> R {
    this.check_frozen()?;
    let (start, count) = match (third, Range::like(index)?) {
        (Some(_), _) => (index.to_i64()?, second.to_i64()?),
        (None, None) => return store(this, index.to_i64()?, second),
        (None, Some(range)) => match range.span(this.len())? {
            Some((start, count)) => (start as i64, count as i64),
            None => bail!(RANGE_ERROR, "{} out of range", index.inspect()?),
        },
    };
    let value = third.unwrap_or(second);
    let same_size = value.cast::<Array>().filter(|items| items.len() as i64 == count && start >= 0);
    if same_size.is_some_and(|items| !this.is_frozen() && this.overwrite_few(start as usize, items)) {
        return Ok(value);
    }
    splice(this, start, count, value.try_to_ary()?.map_or(&[value], Array::as_slice))?;
    Ok(value)
}

/// `array[index] = item`, whatever a subclass has made of that.
#[ruby("Primitive::Arrays.store")]
fn store_item(_: Value, array: Array, index: i64, item: Value) -> R {
    store(array, index, item)
}

/// Removes the items from `start` up to `end`, as far as they still exist.
#[ruby("Primitive::Arrays.cut")]
fn cut(_: Value, array: Array, start: i64, end: i64) -> R<()> {
    match locate(array, start, end - start) {
        Some((start, count @ 1..)) => splice(array, start as i64, count as i64, &[]),
        _ => Ok(()),
    }
}

#[ruby("Array#<<", intrinsic = ArrayOp::Push)]
fn push_one(this: Array, item: Value) -> R<Array> {
    this.check_frozen()?;
    this.push(item);
    Ok(this)
}

#[ruby("Array#push", "Array#append", intrinsic = ArrayOp::Push)]
fn push(this: Array, items: &[Value]) -> R<Array> {
    this.check_frozen()?;
    if let [item] = items {
        this.push(*item)
    } else {
        this.extend(items)
    }
    Ok(this)
}

#[ruby("Array#unshift", "Array#prepend")]
fn unshift(this: Array, items: &[Value]) -> R<Array> {
    splice(this, 0, 0, items).map(|()| this)
}

#[ruby("Array#pop", intrinsic = ArrayOp::Pop)]
fn pop(this: Array, count: Option<i64>) -> R {
    this.check_frozen()?;
    let Some(count) = count else { return Ok(this.pop().into()) };
    let kept = this.len() - end_count(this, count)?;
    let removed = Array::from_slice(&this.as_slice()[kept..]);
    this.truncate(kept);
    Ok(removed.value())
}

#[ruby("Array#shift", intrinsic = ArrayOp::Shift)]
fn shift(this: Array, count: Option<i64>) -> R {
    this.check_frozen()?;
    let Some(count) = count else { return Ok(this.shift().into()) };
    Ok(remove(this, (0, end_count(this, count)?)).value())
}

fn remove(array: Array, (start, count): (usize, usize)) -> Array {
    let removed = Array::from_slice(&array.as_slice()[start..start + count]);
    array.splice(start, count, &[]);
    removed
}

#[ruby("Array#insert")]
fn insert(this: Array, index: i64, items: &[Value]) -> R<Array> {
    this.check_frozen()?;
    if items.is_empty() {
        return Ok(this);
    }
    let places = this.len() as i64 + 1;
    if index < -places {
        bail!(INDEX_ERROR, "index {index} too small for array; minimum: -{places}");
    }
    splice(this, if index < 0 { index + places } else { index }, 0, items).map(|()| this)
}

#[ruby("Array#concat")]
fn concat(this: Array, others: &[Value]) -> R<Array> {
    this.check_frozen()?;
    let added = match others {
        [other] => other.to_ary()?,
        _ => others.iter().try_fold(Array::new(), |all, &other| concat(all, &[other]))?,
    };
    Array::check_len(this.len() + added.len())?;
    this.extend(added.as_slice());
    Ok(this)
}

/// An empty array with room for `count` items, which the caller knows to be a size that an array can have.
#[ruby("Primitive::Arrays.with_room", intrinsic = PreludeOp::ArrayWithRoom)]
fn with_room(_: Value, count: i64) -> Array {
    Array::with_capacity(count as usize)
}

#[ruby("Primitive::Arrays.concat")]
fn concat_onto(_: Value, array: Array, other: Value) -> R<Array> {
    concat(array, &[other])
}

#[ruby("Array#replace", "Array#initialize_copy")]
fn replace(this: Array, other: Value) -> R<Array> {
    this.check_frozen()?;
    assign(this, other.to_ary()?.as_slice());
    Ok(this)
}

#[ruby("Primitive::Arrays.replace")]
fn replace_contents(_: Value, array: Array, other: Value) -> R<Array> {
    replace(array, other)
}

#[ruby("Array#clear")]
fn clear(this: Array) -> R<Array> {
    this.check_frozen()?;
    this.truncate(0);
    Ok(this)
}

#[ruby("Array#delete_at")]
fn delete_at(this: Array, index: i64) -> R {
    let place = from_front(this, index);
    let Some(item) = this.get(place as usize) else { return Ok(Value::NIL) };
    splice(this, place, 1, &[]).map(|()| item)
}

#[ruby("Array#slice!")]
fn slice_in_place(this: Array, index: Value, count: Option<Value>) -> R {
    this.check_frozen()?;
    let place = match (count, Range::like(index)?) {
        (Some(count), _) => locate(this, index.to_i64()?, count.to_i64()?),
        (None, Some(range)) => locate_range(this, range)?,
        (None, None) => return delete_at(this, index.to_i64()?),
    };
    Ok(place.map(|place| remove(this, place)).into())
}

#[ruby("Array#delete")]
fn delete(this: Array, unwanted: Value, block: Block) -> R {
    let (mut kept, mut deleted) = (0, None);
    for item in this.iter() {
        if item.equals(unwanted)? {
            deleted = Some(item);
        } else {
            if deleted.is_some() {
                store(this, kept, item)?;
            }
            kept += 1;
        }
    }
    let Some(deleted) = deleted else { return block.map_or(Ok(Value::NIL), |block| block.call(&[unwanted])) };
    this.check_frozen()?;
    this.truncate(kept as usize);
    Ok(deleted)
}

#[ruby("Array#compact")]
fn compact(this: Array) -> Array {
    let result = Array::with_capacity(this.len());
    this.iter().filter_map(Value::non_nil).for_each(|item| result.push(item));
    result
}

#[ruby("Array#compact!")]
fn compact_in_place(this: Array) -> R<Option<Array>> {
    shrink_to(this, compact(this))
}

#[ruby("Array#reverse!")]
fn reverse_in_place(this: Array) -> R<Array> {
    this.check_frozen()?;
    this.as_mut_slice().reverse();
    Ok(this)
}

#[ruby("Array#reverse")]
fn reverse(this: Array) -> R<Array> {
    reverse_in_place(Array::from_slice(this.as_slice()))
}

#[ruby("Array#rotate!")]
fn rotate_in_place(this: Array, count: Option<i64>) -> R<Array> {
    this.check_frozen()?;
    if let Some(count) = count.unwrap_or(1).checked_rem_euclid(this.len() as i64) {
        this.as_mut_slice().rotate_left(count as usize);
    }
    Ok(this)
}

#[ruby("Array#rotate")]
fn rotate(this: Array, count: Option<i64>) -> R<Array> {
    rotate_in_place(Array::from_slice(this.as_slice()), count)
}

fn fill_span(array: Array, start: Value, count: Option<Value>) -> R<(usize, i64)> {
    if let Some(range) = Range::of(start).filter(|_| count.is_none()) {
        let Some((start, count)) = range.span(array.len())? else {
            bail!(RANGE_ERROR, "{} out of range", start.inspect()?)
        };
        return Ok((start, count as i64));
    }
    let start = from_front(array, start.non_nil().map_or(Ok(0), Value::to_i64)?).max(0);
    Ok((start as usize, count.and_then(Value::non_nil).map_or(Ok(array.len() as i64 - start), Value::to_i64)?))
}

#[ruby("Array#fill")]
fn fill(this: Array, args: &[Value], block: Block) -> R<Array> {
    let fillers = block.is_none() as usize;
    let Some(span @ ([] | [_] | [_, _])) = args.get(fillers..) else {
        return Err(error::arity_error(args.len(), fillers, Some(fillers + 2)));
    };
    let (start, count) = fill_span(this, span.first().copied().unwrap_or_default(), span.get(1).copied())?;
    this.check_frozen()?;
    if count <= 0 {
        return Ok(this);
    }
    let end = checked_len(count.checked_add(start as i64), "argument too big")?;
    this.resize(end.max(this.len()), Value::NIL);
    let Some(block) = block else {
        this.as_mut_slice()[start..end].fill(args[0]);
        return Ok(this);
    };
    for index in start..end {
        let item = block.call(&[index.into()])?;
        if index >= this.len() {
            break;
        }
        store(this, index as i64, item)?;
    }
    Ok(this)
}
