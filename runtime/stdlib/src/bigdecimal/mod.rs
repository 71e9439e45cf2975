//! BigDecimal's native half. Powers, roots and BigMath are Ruby, from the standard library or its stand-in.

mod arithmetic;
mod context;
mod convert;
mod digits;
mod operators;
mod rounding;
mod text;

use context::{Context, Trap};
use std::cell::Cell;
use tancho_vm::builtin::FromValue;
use tancho_vm::class::Allocator;
use tancho_vm::number::{IBig, Sign, UBig};
use tancho_vm::{Array, Gc, Module, R, Value, bail, hashing, heap, ruby, trace_fields};

/// CRuby keeps digits in groups of nine on either side of the point, which shows in some of its results.
const GROUP: i128 = 9;
const FLOAT_DIGITS: usize = 16;
/// The least that a quotient or a Rational operand is given.
const USUAL_DIGITS: usize = 2 * FLOAT_DIGITS;
const MAX_EXPONENT: i128 = i64::MAX as i128 / GROUP * GROUP;
const MIN_EXPONENT: i128 = -MAX_EXPONENT - (GROUP - 1);

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    NaN,
    Zero,
    Ordinary,
    Infinite,
}

/// `0.digits * 10**exponent`. The digits do not end in zero, and only an ordinary number has any.
#[derive(Clone)]
struct Decimal {
    kind: Kind,
    sign: Sign,
    digits: UBig,
    /// How many digits there are.
    len: usize,
    exponent: i64,
}

trace_fields!(Decimal {}, outside_bytes = |decimal| decimal.len / 2);

impl Decimal {
    const NAN: Decimal = Decimal::special(Kind::NaN, Sign::Positive);

    const fn special(kind: Kind, sign: Sign) -> Decimal {
        Decimal { kind, sign, digits: UBig::ZERO, len: 0, exponent: 0 }
    }

    /// `digits * 10**shift`.
    fn new(sign: Sign, digits: UBig, shift: i128) -> R<Decimal> {
        if digits.is_zero() {
            return Ok(Decimal::special(Kind::Zero, sign));
        }
        let (digits, zeros) = digits::without_trailing_zeros(digits);
        let len = digits::count(&digits);
        let (kind, trap, message) = match shift + (zeros + len) as i128 {
            ..MIN_EXPONENT => (Kind::Zero, Trap::Underflow, "Exponent underflow"),
            exponent @ MIN_EXPONENT..=MAX_EXPONENT => {
                return Ok(Decimal { kind: Kind::Ordinary, sign, digits, len, exponent: exponent as i64 });
            }
            _ => (Kind::Infinite, Trap::Infinity, "Exponent overflow"),
        };
        Context::current()?.signal(trap, message).map(|()| Decimal::special(kind, sign))
    }

    fn from_integer(integer: IBig) -> R<Decimal> {
        let (sign, digits) = integer.into_parts();
        Decimal::new(sign, digits, 0)
    }

    /// The power of ten of the last digit.
    fn shift(&self) -> i128 {
        i128::from(self.exponent) - self.len as i128
    }

    fn with_sign(&self, sign: Sign) -> Decimal {
        Decimal { sign: if self.kind == Kind::NaN { self.sign } else { sign }, ..self.clone() }
    }

    fn scale(&self) -> i128 {
        (-self.shift()).max(0)
    }

    fn precision(&self) -> i128 {
        i128::from(self.exponent).max(0) + self.scale()
    }

    /// How many groups of digits lie between the first one and the point.
    fn group_exponent(&self) -> i128 {
        (i128::from(self.exponent) + GROUP - 1).div_euclid(GROUP)
    }

    fn stored_digits(&self) -> usize {
        ((self.group_exponent() - self.shift().div_euclid(GROUP)).max(1) * GROUP) as usize
    }

    /// Raises for NaN and the infinities, if `context` traps them.
    fn check(&self, context: impl FnOnce() -> R<Context>) -> R<()> {
        match (self.kind, self.sign) {
            (Kind::Zero | Kind::Ordinary, _) => Ok(()),
            (Kind::NaN, _) => context()?.signal(Trap::NaN, "Computation results in 'NaN' (Not a Number)"),
            (_, Sign::Positive) => context()?.signal(Trap::Infinity, "Computation results in 'Infinity'"),
            (_, Sign::Negative) => context()?.signal(Trap::Infinity, "Computation results in '-Infinity'"),
        }
    }

    fn into_value(self) -> R {
        self.check(Context::current)?;
        Ok(Gc::new(CLASS.get().expect("the library is loaded"), self).value().freeze())
    }
}

tancho_vm::shared! {
    static CLASS: Cell<Option<Module>> = const { Cell::new(None) };
}

#[ruby("Primitive::Decimals.adopt", library = "bigdecimal")]
fn adopt(_: Value, class: Module) {
    class.set_allocator(Allocator::Undefined);
    CLASS.set(Some(heap::keep_forever(class)));
}

impl FromValue for &'static Decimal {
    fn from_value(value: Value) -> R<Self> {
        match value.cast::<Gc<Decimal>>() {
            Some(decimal) => Ok(decimal.get()),
            None => bail!(TYPE_ERROR, "wrong argument type {} (expected BigDecimal)", value.type_name()),
        }
    }
}

#[ruby("BigDecimal#sign", library = "bigdecimal")]
fn sign(this: &Decimal) -> i64 {
    this.sign * this.kind as i64
}

#[ruby("BigDecimal#nan?", library = "bigdecimal")]
fn is_nan(this: &Decimal) -> bool {
    this.kind == Kind::NaN
}

#[ruby("BigDecimal#finite?", library = "bigdecimal")]
fn is_finite(this: &Decimal) -> bool {
    matches!(this.kind, Kind::Zero | Kind::Ordinary)
}

#[ruby("BigDecimal#infinite?", library = "bigdecimal")]
fn infinite_sign(this: &Decimal) -> Option<i64> {
    (this.kind == Kind::Infinite).then_some(this.sign * 1i64)
}

#[ruby("BigDecimal#zero?", library = "bigdecimal")]
fn is_zero(this: &Decimal) -> bool {
    this.kind == Kind::Zero
}

#[ruby("BigDecimal#n_significant_digits", library = "bigdecimal")]
fn significant_digits(this: &Decimal) -> usize {
    this.len
}

#[ruby("BigDecimal#exponent", library = "bigdecimal")]
fn exponent(this: &Decimal) -> i64 {
    this.exponent
}

#[ruby("BigDecimal#precision", library = "bigdecimal")]
fn precision(this: &Decimal) -> i128 {
    this.precision()
}

#[ruby("BigDecimal#scale", library = "bigdecimal")]
fn scale(this: &Decimal) -> i128 {
    this.scale()
}

#[ruby("BigDecimal#precision_scale", library = "bigdecimal")]
fn precision_scale(this: &Decimal) -> Array {
    Array::pair(this.precision(), this.scale())
}

#[ruby("BigDecimal#hash", library = "bigdecimal")]
fn hash(this: &Decimal) -> i64 {
    let start = hashing::combine(sign(this), this.exponent);
    this.digits.as_words().iter().fold(start, |code, &word| hashing::combine(code, word as i64))
}

#[ruby("BigDecimal#_decimal_shift", library = "bigdecimal")]
fn decimal_shift(this: &Decimal, places: i64) -> R {
    match this.kind {
        Kind::Ordinary => Decimal::new(this.sign, this.digits.clone(), this.shift() + i128::from(places))?.into_value(),
        _ => this.clone().into_value(),
    }
}
