//! Integers and Floats that do not fit a word.

use crate::heap::{self, Header, Kind};
use crate::{Gc, Marker, Trace, Value, class};
pub use dashu_int::{IBig, Sign, UBig};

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

impl Trace for IBig {
    fn trace(&self, _: &mut Marker) {}

    fn outside_bytes(&self) -> usize {
        // Up to two words are inline.
        Some(size_of_val(self.as_sign_words().1)).filter(|&bytes| bytes > size_of::<u128>()).unwrap_or(0)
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
    pub fn as_bignum(self) -> Option<Gc<IBig>> {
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
    pub fn as_bigint(self) -> Option<IBig> {
        self.as_fixnum().map(IBig::from).or_else(|| self.as_bignum().map(|big| big.get().clone()))
    }
}

impl From<f64> for Value {
    #[inline(always)]
    fn from(float: f64) -> Value {
        Value::try_flonum(float).unwrap_or_else(|| box_float(float))
    }
}

impl From<IBig> for Value {
    fn from(big: IBig) -> Value {
        i64::try_from(&big)
            .ok()
            .and_then(Value::try_fixnum)
            .unwrap_or_else(|| Gc::with_header(Header::FROZEN, class::INTEGER, big).value())
    }
}

impl From<UBig> for Value {
    fn from(big: UBig) -> Value {
        IBig::from(big).into()
    }
}

macro_rules! integer_conversions {
    ($($type:ty),*) => {$(
        impl From<$type> for Value {
            #[inline(always)]
            #[allow(clippy::unnecessary_fallible_conversions, reason = "it can fail for some of the types")]
            fn from(int: $type) -> Value {
                #[cold]
                #[inline(never)]
                fn promote(int: $type) -> Value {
                    IBig::from(int).into()
                }
                i64::try_from(int).ok().and_then(Value::try_fixnum).unwrap_or_else(|| promote(int))
            }
        }
    )*};
}
integer_conversions!(i8, u8, i16, u16, i32, u32, i64, u64, isize, usize, i128, u128);

/// Whether `value` is an Integer of at most three words, as the product of two words is with something added.
pub fn is_narrow(value: Value) -> bool {
    value.is_fixnum() || value.as_bignum().is_some_and(|big| big.as_sign_words().1.len() <= 3)
}

/// An Integer modulo 2⁶⁴.
#[inline]
pub fn low_word(integer: Value) -> u64 {
    let Some(big) = integer.as_bignum() else { return integer.as_fixnum().unwrap_or_default() as u64 };
    let (sign, words) = big.as_sign_words();
    if sign == Sign::Negative { words[0].wrapping_neg() } else { words[0] }
}

/// The number with these 32-bit digits, of which the lowest comes first.
pub fn from_half_words(digits: &[u32]) -> UBig {
    UBig::from_le_bytes(&digits.iter().flat_map(|digit| digit.to_le_bytes()).collect::<Vec<u8>>())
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
