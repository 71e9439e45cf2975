//! Integers and Floats that do not fit a word.

use crate::heap::{self, Header, Kind};
use crate::{Gc, Marker, Trace, Value, class};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

#[repr(C)]
pub struct FloatCell {
    header: Header,
    pub value: f64,
}

#[inline(never)]
pub extern "C" fn box_float(value: f64) -> Value {
    let cell = heap::allocate_cell(FloatCell { header: Header::new(Kind::Float, Header::FROZEN, class::FLOAT), value });
    // SAFETY: the cell is live.
    unsafe { Value::from_bits(cell.as_ptr() as u64) }
}

impl Trace for BigInt {
    fn trace(&self, _: &mut Marker) {}

    fn outside_bytes(&self) -> usize {
        self.bits() as usize / 8
    }
}

impl Value {
    /// A Float's value, without conversion.
    #[inline(always)]
    pub fn as_float(self) -> Option<f64> {
        // SAFETY: the kind says that it is a float cell.
        self.as_flonum()
            .or_else(|| self.is_kind(Kind::Float).then(|| unsafe { (*(self.bits() as *const FloatCell)).value }))
    }

    /// An Integer that is no Fixnum.
    #[inline]
    pub fn as_bignum(self) -> Option<Gc<BigInt>> {
        self.cast()
    }

    #[inline]
    pub fn is_integer(self) -> bool {
        self.class_id() == class::INTEGER
    }

    #[inline]
    pub fn is_float(self) -> bool {
        self.class_id() == class::FLOAT
    }

    /// Any Integer, without conversion.
    pub fn as_bigint(self) -> Option<BigInt> {
        self.as_fixnum().map(BigInt::from).or_else(|| self.as_bignum().map(|big| big.get().clone()))
    }
}

impl From<f64> for Value {
    #[inline(always)]
    fn from(float: f64) -> Value {
        Value::try_flonum(float).unwrap_or_else(|| box_float(float))
    }
}

impl From<BigInt> for Value {
    fn from(big: BigInt) -> Value {
        big.to_i64()
            .and_then(Value::try_fixnum)
            .unwrap_or_else(|| Gc::with_header(Header::FROZEN, class::INTEGER, big).value())
    }
}

macro_rules! integer_conversions {
    ($($type:ty),*) => {$(
        impl From<$type> for Value {
            #[inline(always)]
            fn from(int: $type) -> Value {
                #[cold]
                #[inline(never)]
                fn promote(int: $type) -> Value {
                    BigInt::from(int).into()
                }
                int.to_i64().and_then(Value::try_fixnum).unwrap_or_else(|| promote(int))
            }
        }
    )*};
}
integer_conversions!(i8, u8, i16, u16, i32, u32, i64, u64, isize, usize, i128, u128);

/// Whether `value` is an Integer of at most three words, as the product of two words is with something added.
pub fn is_narrow(value: Value) -> bool {
    value.is_fixnum() || value.as_bignum().is_some_and(|big| big.bits() <= 3 * u64::BITS as u64)
}

/// Ruby's `/` on integers. `None` for a zero divisor or an overflow.
#[inline(always)]
pub fn floor_div(dividend: i64, divisor: i64) -> Option<i64> {
    let (quotient, remainder) = (dividend.checked_div(divisor)?, dividend % divisor);
    Some(quotient - (remainder != 0 && (remainder ^ divisor) < 0) as i64)
}

/// Ruby's `%` on integers. `None` for a zero divisor or an overflow.
#[inline(always)]
pub fn floor_mod(dividend: i64, divisor: i64) -> Option<i64> {
    let remainder = dividend.checked_rem(divisor)?;
    Some(if remainder != 0 && (remainder ^ divisor) < 0 { remainder + divisor } else { remainder })
}
