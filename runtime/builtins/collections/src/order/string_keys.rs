//! Sorting by keys that are all Strings. Most comparisons need only a key's first bytes, which are kept beside it.

use super::Keyed;
use tancho_vm::{Array, Str, class};

fn prefix(text: Str) -> u64 {
    let head = text.bytes().iter().take(size_of::<u64>()).enumerate();
    head.fold(0, |word, (index, &byte)| word | u64::from(byte) << (56 - 8 * index))
}

/// `None` unless every key is a plain String, and their bytes alone decide the order.
pub fn sort(items: Array, keys: Array) -> Option<Array> {
    let encoding = keys.get(0)?.cast::<Str>()?.encoding();
    let mut entries = Vec::with_capacity(keys.len());
    for (&key, &item) in keys.as_slice().iter().zip(items.as_slice()) {
        let text = key.cast::<Str>().filter(|text| text.class_id() == class::STRING && text.encoding() == encoding)?;
        entries.push(Keyed { key: (prefix(text), text), item });
    }
    entries.sort_by(|Keyed { key: left, .. }, Keyed { key: right, .. }| {
        left.0.cmp(&right.0).then_with(|| left.1.bytes().cmp(right.1.bytes()))
    });
    let sorted = entries.iter().map(|entry| entry.item).collect();
    tancho_vm::heap::keep_alive(items);
    Some(sorted)
}
