//! From and to the other numbers.

use super::context::{Context, Trap};
use super::digits::padded;
use super::rounding::Rounding;
use super::{Decimal, FLOAT_DIGITS, Kind, text};
use tancho_numeric::{Int, rational_parts, scaled_rational};
use tancho_vm::builtin::FromValue;
use tancho_vm::number::{IBig, Sign};
use tancho_vm::{Gc, Keywords, R, Value, bail, class, id, primitive, ruby, send};

/// An argument that says how many digits to keep.
pub struct DigitCount(pub usize);

impl FromValue for DigitCount {
    fn from_value(value: Value) -> R<DigitCount> {
        let Ok(count) = usize::try_from(value.to_i64()?) else { bail!(ARGUMENT_ERROR, "negative precision") };
        Ok(DigitCount(count))
    }
}

impl Decimal {
    /// With zero for `count`, a Float gives its shortest digits. A seventeenth is cut off, so that 0.1 + 0.2 is 0.3.
    fn from_float(float: f64, count: usize) -> R<Decimal> {
        let sign = Sign::from(float.is_sign_negative());
        if !float.is_finite() {
            let special = if float.is_nan() { Decimal::NAN } else { Decimal::special(Kind::Infinite, sign) };
            return special.check(Context::current).map(|()| special);
        }
        let spelt = match count {
            _ if count == 0 || float == 0.0 => ryu::Buffer::new().format_finite(float).to_owned(),
            ..=FLOAT_DIGITS => {
                // This rounds next to a half as CRuby does.
                let arguments = ["%.*e".into(), (count - 1).into(), float.into()];
                send(class::KERNEL, id!("format").closed(), &arguments)?.to_str()?.to_string()
            }
            _ => bail!(ARGUMENT_ERROR, "precision too large."),
        };
        let decimal = text::read(spelt.as_bytes(), true)?.unwrap_or(Decimal::NAN);
        decimal.to_places(FLOAT_DIGITS as i128 - i128::from(decimal.exponent), Rounding::Down)
    }

    /// `None` unless it is an Integer, Float or Rational.
    pub(super) fn from_real(
        value: Value,
        float_digits: usize,
        rational_digits: impl FnOnce() -> R<usize>,
    ) -> R<Option<Decimal>> {
        if let Some(integer) = value.as_bigint() {
            Decimal::from_integer(integer).map(Some)
        } else if let Some(float) = value.as_float() {
            Decimal::from_float(float, float_digits).map(Some)
        } else if let Some((numerator, denominator)) = rational_parts(value) {
            let [top, bottom] = [numerator, denominator].map(|part| Decimal::from_integer(part.big().into_owned()));
            top?.quotient(&bottom?, rational_digits()?, Context::current()?).map(Some)
        } else {
            Ok(None)
        }
    }

    pub(super) fn to_integer(&self) -> R {
        self.check(|| Ok(Context::TRAPPING))?;
        let whole = self.to_places(0, Rounding::Down)?;
        Ok(IBig::from_parts(whole.sign, padded(&whole.digits, whole.shift())?).into())
    }
}

fn convert(value: Value, count: Option<Value>) -> R {
    let count = count.map(DigitCount::from_value).transpose()?.map(|count| count.0);
    let rational_digits = || match count {
        Some(count) => Ok(count),
        None => bail!(ARGUMENT_ERROR, "can't omit precision for a Rational."),
    };
    if let Some(text) = value.cast() {
        text::parse(text, true)
    } else if let Some(decimal) = value.cast::<Gc<Decimal>>() {
        if count.is_some() {
            decimal.get().clone().into_value()
        } else {
            decimal.check(Context::current).map(|()| value)
        }
    } else if let Some(decimal) = Decimal::from_real(value, count.unwrap_or(0), rational_digits)? {
        decimal.into_value()
    } else if value.is_a(class::COMPLEX) {
        convert(send(primitive!(Decimals), id!("real_part"), &[value])?, count.map(Value::from))
    } else if let Some(text) = value.try_to_str()? {
        text::parse(text, true)
    } else {
        bail!(TYPE_ERROR, "can't convert {} into BigDecimal", value.type_name())
    }
}

#[ruby("Kernel#BigDecimal", module_function, library = "bigdecimal")]
fn kernel_big_decimal(_: Value, value: Value, count: Option<Value>, keywords: Keywords) -> R {
    let exception = if keywords.0.is_some() { keywords.only([id!("exception")])?[0] } else { None };
    let count = count.map(Value::to_integer).transpose()?;
    match exception {
        Some(wanted) if !send(primitive!(Numbers), id!("raises?"), &[wanted])?.is_truthy() => {
            let refused = |throw: tancho_vm::Throw| {
                throw.rescue(class::ARGUMENT_ERROR).or_else(|throw| throw.rescue(class::TYPE_ERROR))
            };
            convert(value, count).or_else(|throw| refused(throw).map(|_| Value::NIL))
        }
        _ => convert(value, count),
    }
}

#[ruby("BigDecimal#to_i", "BigDecimal#to_int", library = "bigdecimal")]
fn to_i(this: &Decimal) -> R {
    this.to_integer()
}

#[ruby("BigDecimal#to_r", library = "bigdecimal")]
fn to_r(this: &Decimal) -> R {
    this.check(|| Ok(Context::TRAPPING))?;
    let digits = Int::from_value(IBig::from_parts(this.sign, this.digits.clone()).into())?;
    scaled_rational(digits, Int::Small(1), this.shift().max(i64::MIN.into()) as i64)
}

#[ruby("BigDecimal#to_f", library = "bigdecimal")]
fn to_f(this: &Decimal) -> R<f64> {
    let size = match this.kind {
        Kind::NaN => f64::NAN,
        Kind::Zero => 0.0,
        Kind::Infinite => f64::INFINITY,
        Kind::Ordinary => {
            let size: f64 = format!("{}e{}", this.digits, this.shift()).parse().unwrap_or_default();
            if size == 0.0 || size.is_infinite() {
                let trap = if size == 0.0 { Trap::Underflow } else { Trap::Infinity };
                Context::current()?.signal(trap, "BigDecimal to Float conversion")?;
            }
            size
        }
    };
    Ok(this.sign * size)
}
