//! What the numeric classes share: views of operands, and the making of Complexes.

use crate::huge;
use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, Sign};
use std::borrow::Cow;
use std::cmp::Ordering;
use tancho_vm::builtin::FromValue;
use tancho_vm::{Module, R, Throw, Value, class, error, id, primitive, ruby, send};

/// An Integer of any size. As a parameter it converts by `to_int`.
#[derive(Clone, Copy)]
pub enum Int {
    Small(i64),
    Big(Value, &'static IBig),
}

impl Int {
    #[inline(always)]
    pub fn of(value: Value) -> Option<Int> {
        match value.as_fixnum() {
            Some(small) => Some(Int::Small(small)),
            None => value.as_bignum().map(|big| Int::Big(value, big.get())),
        }
    }

    #[inline]
    pub fn big(self) -> Cow<'static, IBig> {
        match self {
            Int::Small(small) => Cow::Owned(small.into()),
            Int::Big(_, big) => Cow::Borrowed(big),
        }
    }

    #[inline]
    pub fn value(self) -> Value {
        match self {
            Int::Small(small) => Value::fixnum(small),
            Int::Big(value, _) => value,
        }
    }

    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            Int::Small(small) => small as f64,
            Int::Big(_, big) => big.to_f64().value(),
        }
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        match self {
            Int::Small(small) => small < 0,
            Int::Big(_, big) => big.sign() == Sign::Negative,
        }
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        matches!(self, Int::Small(0))
    }

    /// The length of the magnitude.
    pub fn bits(self) -> u64 {
        match self {
            Int::Small(small) => 64 - small.unsigned_abs().leading_zeros() as u64,
            Int::Big(_, big) => big.bit_len() as u64,
        }
    }

    #[inline]
    pub fn compare(self, other: Int) -> Ordering {
        match (self, other) {
            (Int::Small(ours), Int::Small(theirs)) => ours.cmp(&theirs),
            (Int::Big(_, ours), Int::Big(_, theirs)) => ours.cmp(theirs),
            (Int::Big(..), _) if self.is_negative() => Ordering::Less,
            (Int::Big(..), _) => Ordering::Greater,
            _ if other.is_negative() => Ordering::Greater,
            _ => Ordering::Less,
        }
    }

    /// Compares exactly, without rounding the integer.
    pub fn compare_float(self, float: f64) -> Option<Ordering> {
        if self.bits() <= f64::MANTISSA_DIGITS as u64 {
            return self.to_f64().partial_cmp(&float);
        }
        match IBig::try_from(float).ok() {
            Some(whole) => Some(self.big().as_ref().cmp(&whole)),
            None => 0.0.partial_cmp(&float),
        }
    }
}

impl FromValue for Int {
    #[inline(always)]
    fn from_value(value: Value) -> R<Int> {
        match Int::of(value) {
            Some(int) => Ok(int),
            None => Int::of(value.to_integer()?).ok_or_else(|| value.no_conversion("Integer")),
        }
    }
}

/// An argument that must fit C's `int`.
#[derive(Clone, Copy)]
pub struct Int32(pub i32);

impl FromValue for Int32 {
    fn from_value(value: Value) -> R<Int32> {
        let int = value.to_i64()?;
        let side = if int < 0 { "small" } else { "big" };
        i32::try_from(int).map(Int32).map_err(|_| error!(RANGE_ERROR, "integer {int} too {side} to convert to 'int'"))
    }
}

fn long_div_rem(dividend: &IBig, divisor: &IBig) -> Option<(IBig, IBig)> {
    huge::is_long_division(dividend.bit_len(), divisor.bit_len()).then(|| {
        let (quotient, rest) = huge::div_rem(dividend.unsigned_abs(), &divisor.unsigned_abs());
        (IBig::from_parts(dividend.sign() * divisor.sign(), quotient), IBig::from_parts(dividend.sign(), rest))
    })
}

/// With the sign of the dividend. The divisor is not zero.
pub fn truncated_remainder(dividend: &IBig, divisor: &IBig) -> IBig {
    long_div_rem(dividend, divisor).map_or_else(|| dividend % divisor, |(_, rest)| rest)
}

/// Ruby's `divmod`, by a divisor that is not zero.
pub fn floor_divmod(dividend: &IBig, divisor: &IBig) -> (IBig, IBig) {
    match long_div_rem(dividend, divisor).unwrap_or_else(|| dividend.div_rem(divisor)) {
        (quotient, rest) if !rest.is_zero() && rest.sign() != divisor.sign() => (quotient - IBig::ONE, rest + divisor),
        truncated => truncated,
    }
}

/// Ruby's `%`, by a divisor that is not zero.
pub fn floor_modulus(dividend: &IBig, divisor: &IBig) -> IBig {
    let rest = truncated_remainder(dividend, divisor);
    if !rest.is_zero() && rest.sign() != divisor.sign() { rest + divisor } else { rest }
}

/// An Integer or Float as a float, without calling any method.
#[inline(always)]
pub fn plain_float(value: Value) -> Option<f64> {
    value.as_float().or_else(|| Int::of(value).map(Int::to_f64))
}

#[cold]
pub fn divided_by_zero() -> Throw {
    error!(ZERO_DIVISION_ERROR, "divided by 0")
}

pub fn new_complex(class: Value, real: Value, imaginary: Value) -> Value {
    let complex = class.cast::<Module>().unwrap_or(*class::COMPLEX).new_object();
    complex.init_ivar(id!("%real"), real);
    complex.init_ivar(id!("%imaginary"), imaginary);
    complex.freeze()
}

/// What `Kernel#Rational` or `Kernel#Complex` gives, as an instance of a subclass.
#[ruby("Rational.convert", "Complex.convert", private)]
fn convert(kind: Module, first: Value, second: Option<Value>) -> R {
    let function = if kind.inherits(*class::RATIONAL) { id!("Rational") } else { id!("Complex") };
    let number = send(class::KERNEL, function.closed(), &[first, second.into()][..1 + second.is_some() as usize])?;
    if !kind.inherits(number.class()) || number.shape().is_none() {
        return Ok(number);
    }
    let copy = kind.new_object();
    copy.copy_ivars_from(number);
    Ok(copy.freeze())
}

#[ruby("Primitive::Complexes.new")]
fn complex_new(_: Value, real: Value, imaginary: Value, class: Option<Value>) -> Value {
    new_complex(class.into(), real, imaginary)
}

#[ruby("Complex.rectangular", "Complex.rect")]
fn rectangular(class: Value, real: Value, imaginary: Option<Value>) -> R {
    let part = |value| send(primitive!(Complexes), id!("part"), &[value]);
    Ok(new_complex(class, part(real)?, part(imaginary.unwrap_or(0.into()))?))
}
