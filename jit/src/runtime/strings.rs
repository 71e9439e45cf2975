//! Methods of String. Each gives `UNDEF`, having done nothing, where the method has to be called after all.

use super::or_decline;
use tancho_vm::heap::Header;
use tancho_vm::{Str, Value, class};

pub extern "C" fn char_count(string: Str) -> Value {
    string.char_count().into()
}

pub extern "C" fn char_at(string: Str, index: i64) -> Value {
    let Ok(index) = usize::try_from(index) else { return Value::UNDEF };
    let Some(start) = string.skip_chars(0, index).filter(|&start| start < string.len()) else { return Value::NIL };
    string.part(start, string.encoding().char_len(&string.bytes()[start..])).value()
}

pub extern "C" fn strings_equal(string: Value, other: Value) -> Value {
    match string.cast::<Str>().zip(other.cast()) {
        Some((string, other)) => string.equals(other).into(),
        None => or_decline(
            (other.is_nil() && class::NIL_CLASS.find_method(tancho_vm::id!("to_str")).is_none()).then_some(false),
        ),
    }
}

pub extern "C" fn append_string(string: Value, other: Value) -> Value {
    let is_done = string.cast::<Str>().zip(other.cast()).is_some_and(|(string, other)| string.append_in_place(other));
    if is_done { string } else { append_with_care(string, other) }
}

#[inline(never)]
fn append_with_care(string: Value, other: Value) -> Value {
    let is_mutable = string.header().is_some_and(|header| !header.has(Header::FROZEN | Str::GUARDED));
    let is_safe = |&(string, other): &(Str, Str)| {
        is_mutable
            && string.len() + other.len() < 1 << 28
            && (string.encoding() == other.encoding()
                || (other.is_ascii() && string.encoding().is_ascii_compatible())
                || string.compatible_encoding(other).is_some())
    };
    or_decline(
        string
            .cast()
            .zip(other.cast())
            .filter(is_safe)
            .and_then(|(string, other)| string.append(other).ok().map(|()| string)),
    )
}
