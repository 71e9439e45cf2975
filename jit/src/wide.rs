//! Integers just beyond a Fixnum: the helpers that compiled code calls for `optimize::wide`.

use crate::ir::IntOp;
use tancho_vm::Value;
use tancho_vm::number::{self, IBig, is_narrow};

/// The operations that `exact` performs. Compiled code names one by its index.
pub const OPERATIONS: [IntOp; 7] = [IntOp::Add, IntOp::Sub, IntOp::Mul, IntOp::And, IntOp::Or, IntOp::Xor, IntOp::Shl];

/// What `classify` answers. Each kind lies within the next.
pub const UNSIGNED: i64 = 0;
pub const NARROW: i64 = 1;
const OTHER: i64 = 2;

/// Whether `value` is an Integer in `0...2**64`, or at least a narrow one.
pub extern "C" fn classify(value: Value) -> i64 {
    let is_unsigned = value.as_bignum().map_or(value.as_fixnum() >= Some(0), |big| u64::try_from(&*big).is_ok());
    match () {
        () if is_unsigned => UNSIGNED,
        () if is_narrow(value) => NARROW,
        () => OTHER,
    }
}

/// An Integer modulo 2⁶⁴.
pub extern "C" fn low_word(integer: Value) -> u64 {
    number::low_word(integer)
}

pub extern "C" fn from_unsigned(word: u64) -> Value {
    word.into()
}

/// The operands are narrow Integers, and the count of a shift is small and not negative.
pub extern "C" fn exact(operation: usize, left: Value, right: Value) -> Value {
    let [ours, theirs]: [IBig; 2] = [left, right].map(|integer| integer.as_bigint().expect("an Integer"));
    Value::from(match OPERATIONS[operation] {
        IntOp::Add => ours + theirs,
        IntOp::Sub => ours - theirs,
        IntOp::Mul => ours * theirs,
        IntOp::And => ours & theirs,
        IntOp::Or => ours | theirs,
        IntOp::Xor => ours ^ theirs,
        _ => ours << low_word(right) as usize,
    })
}

/// `(left * right + addend) % divisor`, for a divisor that is not zero.
pub extern "C" fn product_modulo(left: u64, right: u64, addend: u64, divisor: u64) -> u64 {
    ((left as u128 * right as u128 + addend as u128) % divisor as u128) as u64
}
