//! `Integer()` and `Float()`.

use crate::float;
use crate::number::{Int32, plain_float};
use crate::parse::{try_whole_float, try_whole_integer, whole_float, whole_integer};
use tancho_vm::builtin::FromValue;
use tancho_vm::{Keywords, R, Value, bail, class, error, id, primitive, ruby, send, try_send};

/// `Integer(value)`.
pub fn convert_to_integer(value: Value) -> R {
    if value.is_integer() {
        return Ok(value);
    } else if let Some(float) = value.as_float() {
        return float::to_integer(float);
    } else if let Some(text) = value.cast() {
        return whole_integer(text, 0);
    }
    let cannot = || error!(TYPE_ERROR, "can't convert {} into Integer", value.type_name());
    if value.is_nil() {
        return Err(cannot());
    }
    let implicit = try_send(value, id!("to_int"), &[]).or_else(|throw| throw.rescue(class::EXCEPTION).map(|_| None))?;
    if let Some(integer) = implicit.filter(|result| result.is_integer()) {
        return Ok(integer);
    } else if let Some(text) = value.try_to_str()? {
        return whole_integer(text, 0);
    }
    let result = try_send(value, id!("to_i"), &[])?.ok_or_else(cannot)?;
    if result.is_integer() { Ok(result) } else { Err(value.bad_conversion("Integer", id!("to_i"), result)) }
}

/// `Float(value)`.
pub fn convert_to_float(value: Value) -> R {
    if let Some(float) = plain_float(value) {
        return Ok(if value.is_float() { value } else { float.into() });
    }
    let cannot = || error!(TYPE_ERROR, "can't convert {} into Float", value.type_name());
    if value.is_nil() {
        return Err(cannot());
    } else if let Some(text) = value.try_to_str()? {
        return whole_float(text).map(Value::from);
    }
    let result = try_send(value, id!("to_f"), &[])?.ok_or_else(cannot)?;
    if result.is_float() { Ok(result) } else { Err(value.bad_conversion("Float", id!("to_f"), result)) }
}

/// Runs a conversion, which gives nil for an error if the call said `exception: false`.
/// The conversion is told so, and may then give nil at once.
fn converting(keywords: Keywords, convert: impl FnOnce(bool) -> R) -> R {
    if keywords.0.is_none() {
        return convert(false);
    }
    let exception = keywords.only([id!("exception")])?[0].unwrap_or(Value::TRUE);
    if send(primitive!(Numbers), id!("raises?"), &[exception])?.is_truthy() {
        convert(false)
    } else {
        convert(true).or_else(|throw| throw.rescue(class::STANDARD_ERROR).map(|_| Value::NIL))
    }
}

#[ruby("Kernel#Integer", module_function, arity = -2)]
fn kernel_integer(_: Value, value: Value, radix: Option<Value>, keywords: Keywords) -> R {
    let radix = radix.and_then(Value::non_nil).map(Int32::from_value).transpose()?.filter(|radix| radix.0 != 0);
    converting(keywords, |is_quiet| match radix {
        _ if is_quiet && let Some(text) = value.cast() => {
            Ok(try_whole_integer(text, radix.map_or(0, |it| it.0))?.into())
        }
        None => convert_to_integer(value),
        Some(Int32(radix)) => match value.try_to_str()? {
            Some(text) => whole_integer(text, radix),
            None => bail!(ARGUMENT_ERROR, "base specified for non string value"),
        },
    })
}

#[ruby("Kernel#Float", module_function, arity = -2)]
fn kernel_float(_: Value, value: Value, keywords: Keywords) -> R {
    converting(keywords, |is_quiet| match value.cast().filter(|_| is_quiet) {
        Some(text) => Ok(try_whole_float(text)?.into()),
        None => convert_to_float(value),
    })
}
