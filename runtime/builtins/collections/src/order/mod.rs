//! Comparing, sorting and choosing extremes.
//!
//! Programs print what these give for ties, so each arranges ties as CRuby does on glibc.

mod merge;
mod numeric_keys;
mod selection;
mod string_keys;

use std::cmp::Ordering;
use tancho_vm::{Array, Block, R, Str, Value, bail, class, frame, id, ruby, runs_built_in};

/// Orders values by a block or by `<=>`, directly for core types whose `<=>` is not redefined.
#[derive(Clone, Copy)]
pub struct Comparator {
    block: Block,
    is_direct: bool,
}

impl Comparator {
    pub fn new(block: Block) -> Comparator {
        Comparator { block, is_direct: block.is_none() && scalars_compare_directly() && runs_built_in!(ARRAY, "<=>") }
    }

    #[inline(always)]
    pub fn compare(self, left: Value, right: Value) -> R<Ordering> {
        match self.is_direct.then(|| direct(left, right)).flatten() {
            Some(ordering) => Ok(ordering),
            None => self.call(left, right),
        }
    }

    /// The Fixnum that an Array starts with, or nil. It settles most comparisons, without a visit to the Array.
    fn leading_fixnum(self, key: Value) -> Value {
        let array = key.cast::<Array>().filter(|_| self.is_direct && key.class_id() == class::ARRAY);
        array.and_then(|array| array.get(0)).filter(|first| first.is_fixnum()).unwrap_or(Value::NIL)
    }

    #[inline(never)]
    fn call(self, left: Value, right: Value) -> R<Ordering> {
        let result = match self.block {
            Some(block) => block.call(&[left, right])?,
            None => tancho_vm::send(left, id!("<=>"), &[right])?,
        };
        result.to_ordering(left, right)
    }
}

/// Whether `direct_scalars` may stand for `<=>`.
#[inline]
pub fn scalars_compare_directly() -> bool {
    runs_built_in!(INTEGER, "<=>") && runs_built_in!(FLOAT, "<=>") && runs_built_in!(STRING, "<=>")
}

/// The order of two Fixnums, Floats or plain Strings.
#[inline(always)]
pub fn direct_scalars(left: Value, right: Value) -> Option<Ordering> {
    if left.is_fixnum() && right.is_fixnum() {
        return Some((left.bits() as i64).cmp(&(right.bits() as i64)));
    }
    if let Some((left, right)) = left.as_float().zip(right.as_float()) {
        return left.partial_cmp(&right);
    }
    let (left, right) = left.cast::<Str>().zip(right.cast::<Str>())?;
    let ordering = tancho_vm::short_bytes::compare(left.bytes(), right.bytes());
    (left.class_id() == class::STRING && (ordering.is_ne() || left.equals(right))).then_some(ordering)
}

#[inline(always)]
fn direct(left: Value, right: Value) -> Option<Ordering> {
    direct_scalars(left, right).or_else(|| direct_arrays(left, right))
}

fn direct_arrays(left: Value, right: Value) -> Option<Ordering> {
    let (ours, theirs) = left.cast::<Array>().zip(right.cast::<Array>()).filter(|_| left.class_id() == class::ARRAY)?;
    for (&ours, &theirs) in ours.as_slice().iter().zip(theirs.as_slice()) {
        if let unequal @ (Ordering::Less | Ordering::Greater) = direct_scalars(ours, theirs)? {
            return Some(unequal);
        }
    }
    Some(ours.len().cmp(&theirs.len()))
}

/// An item with the key that it is sorted by. The collector must see both somewhere else.
#[derive(Clone, Copy)]
struct Keyed<K = Value> {
    key: K,
    item: Value,
}

/// A sorted copy.
pub fn sorted(source: Array, block: Block) -> R<Array> {
    let (result, comparator) = (Array::from_slice(source.as_slice()), Comparator::new(block));
    if comparator.is_direct && result.as_slice().iter().all(|item| item.is_fixnum()) {
        result.as_mut_slice().sort_unstable_by_key(|item| item.bits() as i64);
    } else if let Some(sorted) = comparator.is_direct.then(|| string_keys::sort(result, result)).flatten() {
        return Ok(sorted);
    } else {
        let mut items = result.as_slice().to_vec();
        merge::sort(&mut items, &mut |left, right| comparator.compare(left, right))?;
        result.as_mut_slice().copy_from_slice(&items);
    }
    Ok(result)
}

/// Both arrays are the prelude's own.
#[ruby("Primitive::Enumerables.sort_by_keys")]
fn sort_by_keys(_: Value, items: Array, keys: Array) -> R<Array> {
    let comparator = Comparator::new(None);
    if comparator.is_direct
        && let Some(sorted) = numeric_keys::sort(items, keys).or_else(|| string_keys::sort(items, keys))
    {
        return Ok(sorted);
    }
    let with_lead = |(key, item)| Keyed { key: (comparator.leading_fixnum(key), key), item };
    let mut entries: Vec<_> = keys.iter().zip(items.iter()).map(with_lead).collect();
    merge::sort(&mut entries, &mut |left, right| match left.key.0.as_fixnum().zip(right.key.0.as_fixnum()) {
        Some((left, right)) if left != right => Ok(left.cmp(&right)),
        _ => comparator.compare(left.key.1, right.key.1),
    })?;
    let sorted = entries.iter().map(|entry| entry.item).collect();
    tancho_vm::heap::keep_alive((items, keys));
    Ok(sorted)
}

/// The least item if `wanted` is `Less`, and the greatest if it is `Greater`; or else an Array of `count` such.
pub fn extreme(items: Array, count: Option<Value>, wanted: Ordering, block: Block) -> R {
    let comparator = Comparator::new(block);
    if let Some(count) = count.and_then(Value::non_nil) {
        let (count, items) = (extreme_count(count)?, items.copy());
        return Ok(selection::extremes(items, items, count, wanted, comparator)?.value());
    }
    let Some(mut best) = items.get(0) else { return Ok(Value::NIL) };
    let mut asks_item = block.map(|_| true);
    for item in (1..).map_while(|index| items.get(index)) {
        let ordering = match comparator.is_direct.then(|| direct(item, best)).flatten() {
            Some(ordering) => ordering,
            None if *asks_item.get_or_insert_with(is_called_on_literal) => comparator.call(item, best)?,
            None => comparator.call(best, item)?.reverse(),
        };
        if ordering == wanted {
            best = item;
        }
    }
    Ok(best)
}

/// `[a, b].max` asks `b <=> a`, where `list.max` asks `a <=> b`. A failed comparison names its operands in that order.
fn is_called_on_literal() -> bool {
    frame::caller_location().is_some_and(|(code, pc)| code.iseq.calls_on_array_literal(pc))
}

fn extreme_count(count: Value) -> R<usize> {
    match count.to_i64()? {
        negative @ ..0 => bail!(ARGUMENT_ERROR, "negative size ({negative})"),
        count => Ok(count as usize),
    }
}

/// `sign` is -1 for the least and 1 for the greatest. Both arrays are the prelude's own.
#[ruby("Primitive::Enumerables.extremes_by_keys")]
fn extremes_by_keys(_: Value, items: Array, keys: Array, count: Value, sign: i64, block: Block) -> R<Array> {
    selection::extremes(items, keys, extreme_count(count)?, sign.cmp(&0), Comparator::new(block))
}
