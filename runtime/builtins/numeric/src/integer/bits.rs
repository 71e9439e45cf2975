//! Integers as endless two's complement bit strings.

use super::arithmetic::check_bits;
use crate::coerce::coerce_and_apply_bitwise;
use crate::number::{Int, Int::Small};
use dashu_int::ops::BitTest;
use tancho_vm::builtin::FromValue;
use tancho_vm::number::low_word;
use tancho_vm::{R, Range, Value, bail, id, primitive, ruby, send};

macro_rules! bitwise {
    ($($name:tt $function:ident $text:literal $operator:tt $intrinsic:ident,)*) => {$(
        #[ruby($name, intrinsic = NumberOp::$intrinsic)]
        fn $function(this: Int, other: Value) -> R {
            match (this, Int::of(other)) {
                (Small(ours), Some(Small(theirs))) => Ok(Value::fixnum(ours $operator theirs)),
                (_, Some(other)) => Ok((&*this.big() $operator &*other.big()).into()),
                (_, None) => coerce_and_apply_bitwise(this.value(), id!($text), other),
            }
        }
    )*};
}

bitwise! {
    "Integer#|" or "|" | Or,
    "Integer#^" xor "^" ^ Xor,
}

#[ruby("Integer#&", intrinsic = NumberOp::And)]
fn and(this: Int, other: Value) -> R {
    match (this, Int::of(other)) {
        (Small(ours), Some(Small(theirs))) => Ok(Value::fixnum(ours & theirs)),
        (Small(mask), Some(big)) | (big, Some(Small(mask))) if mask >= 0 => {
            Ok(Value::fixnum(low_word(big.value()) as i64 & mask))
        }
        (_, Some(other)) => Ok((&*this.big() & &*other.big()).into()),
        (_, None) => coerce_and_apply_bitwise(this.value(), id!("&"), other),
    }
}

fn shift(this: Int, count: Int, leftwards: bool) -> R {
    let distance = if let Small(count) = count { count.unsigned_abs() } else { u64::MAX };
    match (this, leftwards != count.is_negative()) {
        (Small(0), _) => Ok(0.into()),
        (Small(small), false) => Ok((small >> distance.min(63)).into()),
        (Int::Big(_, big), false) => Ok((big >> distance.min(this.bits() + 1) as usize).into()),
        (Small(small), true) if distance <= 64 => Ok(((small as i128) << distance).into()),
        (_, true) if distance > u32::MAX as u64 => bail!(RANGE_ERROR, "shift width too big"),
        (_, true) => {
            check_bits(distance + this.bits())?;
            Ok((&*this.big() << distance as usize).into())
        }
    }
}

#[ruby("Integer#<<", intrinsic = NumberOp::Shl)]
fn shift_left(this: Int, count: Int) -> R {
    shift(this, count, true)
}

#[ruby("Integer#>>", intrinsic = NumberOp::Shr)]
fn shift_right(this: Int, count: Int) -> R {
    shift(this, count, false)
}

#[ruby("Integer#[]", intrinsic = NumberOp::Bit)]
fn bit(this: Int, index: Value, length: Option<Value>) -> R {
    if let Some(length) = length {
        return send(primitive!(Integers), id!("bit_field"), &[this.value(), index, length]);
    } else if !index.is_fixnum() && Range::of(index).is_some() {
        return send(primitive!(Integers), id!("bit_range"), &[this.value(), index]);
    }
    let index = match index.as_float() {
        Some(float) => Int::from_value(crate::float::to_integer(float)?)?,
        None => Int::from_value(index)?,
    };
    let is_set = match (this, index) {
        _ if index.is_negative() => false,
        (Small(small), Small(index)) => small >> index.min(63) & 1 == 1,
        (Int::Big(_, big), Small(index)) => big.bit(index as usize),
        _ => this.is_negative(),
    };
    Ok(Value::fixnum(is_set as i64))
}

#[ruby("Integer#bit_length")]
fn bit_length(this: Int) -> u64 {
    match this {
        Small(small) => Small(if small < 0 { !small } else { small }).bits(),
        Int::Big(_, big) => {
            this.bits() - (this.is_negative() && big.trailing_zeros() == Some(big.bit_len() - 1)) as u64
        }
    }
}

#[ruby("Integer#size")]
fn size(this: Int) -> u64 {
    this.bits().div_ceil(8).max(8)
}
