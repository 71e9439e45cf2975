//! The few least or greatest items, in linear time: candidates gather in a buffer that quickselect keeps short.

use super::{Comparator, Keyed, merge};
use std::cmp::Ordering;
use tancho_vm::{Array, R, Value};

const BUFFER_FACTOR: usize = 4;

/// No program may be able to reach `items` or `keys`.
pub fn extremes(items: Array, keys: Array, count: usize, wanted: Ordering, comparator: Comparator) -> R<Array> {
    if count == 0 {
        return Ok(Array::new());
    }
    let rank = |left, right| {
        comparator.compare(left, right).map(|ordering| if wanted.is_lt() { ordering } else { ordering.reverse() })
    };
    let (mut candidates, mut limit) = (Vec::new(), None);
    for (key, item) in keys.iter().zip(items.iter()) {
        if limit.map_or(Ok(Ordering::Less), |limit| rank(key, limit))?.is_lt() {
            candidates.push(Keyed { key, item });
        }
        if candidates.len() == count.saturating_mul(BUFFER_FACTOR) {
            limit = Some(keep_best(&mut candidates, count, rank)?);
        }
    }
    if candidates.len() > count {
        keep_best(&mut candidates, count, rank)?;
    }
    merge::sort(&mut candidates, &mut |left, right| comparator.compare(left.key, right.key))?;
    if wanted.is_gt() {
        candidates.reverse();
    }
    let best = candidates.iter().map(|entry| entry.item).collect();
    tancho_vm::heap::keep_alive((items, keys));
    Ok(best)
}

/// Cuts `candidates` down to `count`, and gives a key that later ones must beat.
fn keep_best(candidates: &mut Vec<Keyed>, count: usize, rank: impl Fn(Value, Value) -> R<Ordering>) -> R {
    let mut window = 0..candidates.len();
    loop {
        let ties = partition(&mut candidates[window.clone()], &rank)?;
        let (start, end) = (window.start + ties.start, window.start + ties.end);
        if count < start {
            window.end = start;
        } else if count > end {
            window.start = end;
        } else {
            let limit = candidates[start].key;
            candidates.truncate(count);
            return Ok(limit);
        }
    }
}

/// Splits in three around the middle entry, and tells where those that tie with it lie.
fn partition(entries: &mut [Keyed], rank: impl Fn(Value, Value) -> R<Ordering>) -> R<std::ops::Range<usize>> {
    let last = entries.len() - 1;
    entries.swap(last / 2, last);
    let (mut better, mut next, mut first_tie) = (0, 0, last);
    while next < first_tie {
        match rank(entries[next].key, entries[last].key)? {
            Ordering::Equal => {
                first_tie -= 1;
                entries.swap(next, first_tie);
            }
            Ordering::Less => {
                entries.swap(next, better);
                (next, better) = (next + 1, better + 1);
            }
            Ordering::Greater => next += 1,
        }
    }
    let moves = (better..).zip((first_tie..=last).rev());
    moves.take_while(|(to, from)| to < from).for_each(|(to, from)| entries.swap(to, from));
    Ok(better..better + entries.len() - first_tie)
}
