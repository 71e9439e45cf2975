//! `Array()`, `String()` and `Hash()`.

use tancho_vm::{Array, Hash, R, Str, Value, bail, id, ruby, try_send};

#[ruby("Kernel#Array", module_function)]
fn array(_: Value, value: Value) -> R<Array> {
    value.try_to_ary()?.map_or_else(|| value.splat(), Ok)
}

#[ruby("Kernel#String", module_function)]
pub fn string(_: Value, value: Value) -> R<Str> {
    if let Some(text) = value.try_to_str()? {
        return Ok(text);
    }
    let Some(result) = try_send(value, id!("to_s"), &[])? else {
        bail!(TYPE_ERROR, "can't convert {} into String", value.type_name());
    };
    result.cast().ok_or_else(|| value.bad_conversion("String", id!("to_s"), result))
}

#[ruby("Kernel#Hash", module_function)]
fn hash(_: Value, value: Value) -> R<Hash> {
    match value.try_to_hash()? {
        Some(hash) => Ok(hash),
        None if value.is_nil() || value.cast().is_some_and(Array::is_empty) => Ok(Hash::new()),
        None => bail!(TYPE_ERROR, "can't convert {} into Hash", value.class()),
    }
}
