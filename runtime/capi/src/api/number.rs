//! Between numbers and C's types. The headers take Fixnums themselves.

use crate::boundary::Never;
use tancho_vm::{R, Str, Value, bail, error};

pub fn rb_int2inum(int: i64) -> Value {
    int.into()
}

pub fn rb_uint2inum(int: u64) -> Value {
    int.into()
}

pub fn rb_float_new(float: f64) -> Value {
    float.into()
}

pub fn rb_to_int(value: Value) -> R {
    value.to_integer()
}

pub fn rb_num2long(value: Value) -> R<i64> {
    value.to_i64()
}

/// Any integer that fits 64 bits, with or without a sign.
fn wide(value: Value) -> R<i128> {
    const RANGE: std::ops::Range<i128> = i64::MIN as i128..1 << 64;
    if value.is_nil() {
        bail!(TYPE_ERROR, "no implicit conversion of nil into Integer");
    } else if let Some(float) = value.as_float() {
        let fitting = Some(float as i128).filter(|int| RANGE.contains(int) && !float.is_nan());
        return fitting.map_or_else(|| value.to_i64().map(i128::from), Ok);
    }
    let integer = value.to_integer()?;
    let fitting = integer.as_fixnum().map(i128::from).or_else(|| i128::try_from(&integer.as_bigint()?).ok());
    match fitting.filter(|int| RANGE.contains(int)) {
        Some(int) => Ok(int),
        None if integer.compare(Value::fixnum(0))?.is_lt() => {
            bail!(RANGE_ERROR, "bignum out of range of unsigned long")
        }
        None => bail!(RANGE_ERROR, "bignum too big to convert into 'unsigned long'"),
    }
}

/// A negative number wraps around.
pub fn rb_num2ulong(value: Value) -> R<u64> {
    Ok(wide(value)? as u64)
}

fn narrow(int: i128, least: i64, most: i64, type_name: &str) -> R<i64> {
    if !(least.into()..=most.into()).contains(&int) {
        bail!(RANGE_ERROR, "integer {int} too {} to convert to '{type_name}'", if int < 0 { "small" } else { "big" });
    }
    Ok(int as i64)
}

pub fn rb_num2int(value: Value) -> R<i64> {
    narrow(value.to_i64()?.into(), i32::MIN.into(), i32::MAX.into(), "int")
}

pub fn rb_num2uint(value: Value) -> R<u64> {
    Ok(narrow(wide(value)?, i32::MIN.into(), u32::MAX.into(), "unsigned int")? as u64)
}

pub fn rb_num2short(value: Value) -> R<i64> {
    narrow(value.to_i64()?.into(), i16::MIN.into(), i16::MAX.into(), "short")
}

pub fn rb_num2ushort(value: Value) -> R<i64> {
    narrow(wide(value)?, i16::MIN.into(), u16::MAX.into(), "unsigned short")
}

pub fn rb_out_of_int(int: i64) -> R<Never> {
    bail!(RANGE_ERROR, "integer {int} too {} to convert to 'int'", if int < 0 { "small" } else { "big" })
}

pub fn rb_tancho_num2char(value: Value) -> R<i64> {
    let first = value.cast::<Str>().and_then(|text| text.bytes().first());
    first.map_or_else(|| rb_num2int(value), |&byte| Ok(byte.into()))
}

pub fn rb_num2dbl(value: Value) -> R<f64> {
    value.to_f64_leniently()
}

pub fn rb_cmpint(order: Value, left: Value, right: Value) -> R<i32> {
    Ok(order.to_ordering(left, right)? as i32)
}

pub fn rb_cmperr(left: Value, right: Value) -> R<Never> {
    Err(left.comparison_failed(right))
}

pub fn rb_num_zerodiv() -> R<Never> {
    Err(error!(ZERO_DIVISION_ERROR, "divided by 0"))
}
