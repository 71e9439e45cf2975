//! The making of Rationals. Their arithmetic is Ruby, in the prelude.

use crate::integer::arithmetic::integer_power;
use crate::integer::divisors::small_gcd;
use crate::number::{Int, Int::Small, divided_by_zero};
use dashu_int::IBig;
use dashu_int::ops::Gcd;
use tancho_vm::builtin::FromValue;
use tancho_vm::{R, Value, class, id, ruby};

/// The numerator and denominator, if this is a Rational.
pub fn rational_parts(value: Value) -> Option<(Int, Int)> {
    Int::of(value.find_ivar(id!("%numerator"))?).zip(Int::of(value.find_ivar(id!("%denominator"))?))
}

/// The parts must be in lowest terms, with a positive denominator.
#[ruby("Primitive::Rationals.new")]
fn new(_: Value, numerator: Value, denominator: Value) -> Value {
    let rational = class::RATIONAL.new_object();
    rational.init_ivar(id!("%numerator"), numerator);
    rational.init_ivar(id!("%denominator"), denominator);
    rational.freeze()
}

/// The Rational `numerator / denominator`.
pub fn rational(numerator: impl Into<Value>, denominator: impl Into<Value>) -> R {
    reduce(Value::NIL, Int::from_value(numerator.into())?, Int::from_value(denominator.into())?)
}

#[ruby("Primitive::Rationals.reduce", "Primitive::Rationals.literal")]
fn reduce(this: Value, numerator: Int, denominator: Int) -> R {
    match (numerator, denominator) {
        (_, Small(0)) => Err(divided_by_zero()),
        (Small(top), Small(bottom)) => {
            let divisor = small_gcd(top, bottom) as i64 * bottom.signum();
            Ok(new(this, (top / divisor).into(), (bottom / divisor).into()))
        }
        _ => {
            let (top, bottom) = (&*numerator.big(), &*denominator.big());
            let divisor = IBig::from_parts(bottom.sign(), top.gcd(bottom));
            Ok(new(this, (top / &divisor).into(), (bottom / &divisor).into()))
        }
    }
}

/// The Rational `numerator / denominator * 10**exponent`.
pub fn scaled_rational(numerator: Int, denominator: Int, exponent: i64) -> R {
    if exponent == 0 || numerator.is_zero() {
        return reduce(Value::NIL, numerator, denominator);
    }
    let scale = Int::from_value(integer_power(Small(10), Int::from_value(exponent.unsigned_abs().into())?)?)?;
    let times_scale = |int: Int| match (int, scale) {
        (Small(int), Small(scale)) => Value::from(int as i128 * scale as i128),
        _ => (&*int.big() * &*scale.big()).into(),
    };
    if exponent < 0 {
        rational(numerator.value(), times_scale(denominator))
    } else {
        rational(times_scale(numerator), denominator.value())
    }
}
