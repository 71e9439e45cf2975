//! A stable merge sort whose comparison may fail, or contradict itself.

use std::cmp::Ordering;
use tancho_vm::R;

pub fn sort<T: Copy>(items: &mut [T], compare: &mut impl FnMut(T, T) -> R<Ordering>) -> R<()> {
    sort_with(items, &mut items[..items.len() / 2].to_vec(), compare)
}

fn sort_with<T: Copy>(items: &mut [T], scratch: &mut [T], compare: &mut impl FnMut(T, T) -> R<Ordering>) -> R<()> {
    if let [first, second] = items {
        if compare(*first, *second)?.is_gt() {
            std::mem::swap(first, second);
        }
        return Ok(());
    }
    let middle = items.len() / 2;
    if middle == 0 {
        return Ok(());
    }
    sort_with(&mut items[..middle], scratch, compare)?;
    sort_with(&mut items[middle..], scratch, compare)?;
    let front = &mut scratch[..middle];
    front.copy_from_slice(&items[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle && right < items.len() {
        let takes_right = compare(front[left], items[right])?.is_gt();
        items[left + right - middle] = if takes_right { items[right] } else { front[left] };
        right += takes_right as usize;
        left += !takes_right as usize;
    }
    items[left + right - middle..right].copy_from_slice(&front[left..]);
    Ok(())
}
