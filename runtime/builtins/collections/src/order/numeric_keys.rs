//! `sort_by` for keys that are all numbers: an introsort with Hoare's partition, which is not stable.

use super::Keyed;
use tancho_vm::{Array, Value};

const LONGEST_INSERTION_SORT: usize = 16;

/// `None` unless every key is a Fixnum or a Float, and they can be ordered exactly as one type.
pub fn sort(items: Array, keys: Array) -> Option<Array> {
    let exact_float = |key: Value| match key.as_fixnum() {
        Some(int) => (int.unsigned_abs() < 1 << f64::MANTISSA_DIGITS).then_some(int as f64),
        None => key.as_float().filter(|float| !float.is_nan()),
    };
    sort_as(items, keys, Value::as_fixnum).or_else(|| sort_as(items, keys, exact_float))
}

fn sort_as<K: PartialOrd + Copy>(items: Array, keys: Array, read: impl Fn(Value) -> Option<K>) -> Option<Array> {
    let mut entries = Vec::with_capacity(keys.len());
    for (&key, &item) in keys.as_slice().iter().zip(items.as_slice()) {
        entries.push(Keyed { key: read(key)?, item });
    }
    if !entries.is_sorted_by_key(|entry| entry.key) {
        let depth = entries.len().ilog2() * 2;
        introsort(&mut entries, depth);
    }
    let sorted = entries.iter().map(|entry| entry.item).collect();
    tancho_vm::heap::keep_alive(items);
    Some(sorted)
}

fn introsort<K: PartialOrd + Copy>(entries: &mut [Keyed<K>], depth: u32) {
    let len = entries.len();
    if len <= LONGEST_INSERTION_SORT {
        return insertion_sort(entries);
    } else if depth == 0 {
        return heapsort(entries);
    }
    let pivot = median(entries[0].key, entries[len / 2].key, entries[len - 1].key);
    let (mut low, mut high) = (0, len);
    while low < high {
        while entries[low].key < pivot {
            low += 1;
        }
        while pivot < entries[high - 1].key {
            high -= 1;
        }
        if low < high {
            entries.swap(low, high - 1);
            (low, high) = (low + 1, high - 1);
        }
    }
    introsort(&mut entries[high..], depth - 1);
    introsort(&mut entries[..low], depth - 1);
}

fn median<K: PartialOrd>(first: K, second: K, third: K) -> K {
    let (lesser, greater) = if first < second { (first, second) } else { (second, first) };
    if third < lesser {
        lesser
    } else if greater < third {
        greater
    } else {
        third
    }
}

fn insertion_sort<K: PartialOrd + Copy>(entries: &mut [Keyed<K>]) {
    for next in 1..entries.len() {
        let (entry, mut place) = (entries[next], next);
        while place > 0 && entry.key < entries[place - 1].key {
            entries[place] = entries[place - 1];
            place -= 1;
        }
        entries[place] = entry;
    }
}

fn heapsort<K: PartialOrd + Copy>(entries: &mut [Keyed<K>]) {
    (0..entries.len() / 2).rev().for_each(|parent| sift_down(entries, parent));
    for end in (1..entries.len()).rev() {
        entries.swap(0, end);
        sift_down(&mut entries[..end], 0);
    }
}

fn sift_down<K: PartialOrd + Copy>(heap: &mut [Keyed<K>], mut parent: usize) {
    while let left = parent * 2 + 1
        && left < heap.len()
    {
        let child = left + heap.get(left + 1).is_some_and(|right| heap[left].key < right.key) as usize;
        if heap[parent].key >= heap[child].key {
            break;
        }
        heap.swap(parent, child);
        parent = child;
    }
}
