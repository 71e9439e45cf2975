//! Array.

mod arithmetic;
mod build;
mod compare;
mod edit;
mod nesting;
mod read;
mod sets;

pub use nesting::join;
pub use read::values_at;

use tancho_vm::{Array, R, Value, bail, id, ruby};

/// The size beyond which Ruby calls a request wrong, rather than running out of memory.
const SIZE_LIMIT: i64 = i64::MAX / size_of::<Value>() as i64;

/// A length that an array can have; `complaint` is for one that none could.
fn checked_len(len: Option<i64>, complaint: &str) -> R<usize> {
    let Some(len @ 0..=SIZE_LIMIT) = len else { bail!(ARGUMENT_ERROR, "{complaint}") };
    Array::check_len(len as usize).map(|()| len as usize)
}

/// A number of items to take from one end of `array`.
fn end_count(array: Array, count: i64) -> R<usize> {
    if count < 0 {
        bail!(ARGUMENT_ERROR, "negative array size");
    }
    Ok(array.len().min(count as usize))
}

/// `index` counted from the front.
#[inline(always)]
fn from_front(array: Array, index: i64) -> i64 {
    if index < 0 { index + array.len() as i64 } else { index }
}

fn assign(array: Array, items: &[Value]) {
    if array.len() == items.len() && array.as_slice().as_ptr() == items.as_ptr() {
        return;
    }
    array.truncate(0);
    array.extend(items);
}

/// Ends a method such as `uniq!`, which answers nil if it removed nothing.
fn shrink_to(array: Array, kept: Array) -> R<Option<Array>> {
    array.check_frozen()?;
    let is_changed = kept.len() != array.len();
    if is_changed {
        assign(array, kept.as_slice());
    }
    Ok(is_changed.then_some(array))
}

/// Whether Enumerable may index the value instead of calling its `each`.
#[ruby("Primitive::Arrays.plain?", intrinsic = PreludeOp::IsPlainArray)]
fn is_plain(_: Value, value: Value) -> bool {
    value.is::<Array>() && value.class_id().runs_built_in(id!("each"))
}
