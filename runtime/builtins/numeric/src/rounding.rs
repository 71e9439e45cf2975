//! `round`, `floor`, `ceil` and `truncate`, to a number of decimal digits.

use crate::float::to_integer;
use crate::integer::arithmetic::check_bits;
use crate::math;
use crate::number::{Int, Int32, floor_divmod};
use dashu_int::ops::BitTest;
use dashu_int::{IBig, Sign};
use std::cmp::Ordering;
use tancho_vm::builtin::FromValue;
use tancho_vm::{Keywords, R, Str, Value, bail, id, ruby, send};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Floor,
    Ceil,
    Truncate,
    HalfUp,
    HalfEven,
    HalfDown,
}

impl Mode {
    #[inline]
    fn from_keywords(keywords: Keywords) -> R<Mode> {
        if keywords.0.is_none() { Ok(Mode::HalfUp) } else { Mode::from_half(keywords.only([id!("half")])?[0].into()) }
    }

    fn from_half(half: Value) -> R<Mode> {
        if half.is_nil() {
            return Ok(Mode::HalfUp);
        }
        let name = half.as_symbol().map_or_else(|| half.try_to_str(), |name| Ok(Some(Str::from(name))))?;
        if let Some(name) = name.filter(|name| !name.encoding().is_ascii_compatible()) {
            bail!(COMPATIBILITY_ERROR, "ASCII incompatible encoding: {}", name.encoding());
        }
        match &*name.map(|name| name.bytes().to_ascii_lowercase()).unwrap_or_default() {
            b"up" => Ok(Mode::HalfUp),
            b"even" => Ok(Mode::HalfEven),
            b"down" => Ok(Mode::HalfDown),
            _ => bail!(ARGUMENT_ERROR, "invalid rounding mode: {}", half.to_s()?),
        }
    }

    fn is_to_nearest(self) -> bool {
        matches!(self, Mode::HalfUp | Mode::HalfEven | Mode::HalfDown)
    }

    /// Rounds the quotient by a positive divisor.
    fn divide(self, dividend: &IBig, divisor: &IBig) -> IBig {
        let (floor, rest) = floor_divmod(dividend, divisor);
        let goes_up = !rest.is_zero()
            && match (self, (rest << 1).cmp(divisor)) {
                (Mode::Floor, _) => false,
                (Mode::Ceil, _) => true,
                (Mode::Truncate, _) | (Mode::HalfDown, Ordering::Equal) => dividend.sign() == Sign::Negative,
                (Mode::HalfUp, Ordering::Equal) => dividend.sign() == Sign::Positive,
                (Mode::HalfEven, Ordering::Equal) => floor.bit(0),
                (_, side) => side.is_gt(),
            };
        floor + goes_up as u8
    }

    #[inline(always)]
    fn to_whole(self, float: f64) -> f64 {
        match self {
            Mode::Floor => float.floor(),
            Mode::Ceil => float.ceil(),
            Mode::Truncate => float.trunc(),
            Mode::HalfUp => float.round(),
            Mode::HalfEven => float.round_ties_even(),
            Mode::HalfDown if float.fract().abs() == 0.5 => float.trunc(),
            Mode::HalfDown => float.round(),
        }
    }

    /// Rounds `float * scale`, correcting for the error of that product just where CRuby does.
    fn to_whole_scaled(self, float: f64, scale: f64) -> f64 {
        let (size, scaled) = (float.abs(), float.abs() * scale);
        let nearest = scaled.round();
        let away = |towards_zero: f64, goes_away: bool| (towards_zero + f64::from(goes_away)).copysign(float);
        match self {
            Mode::HalfUp => away(nearest, (nearest + 0.5) / scale <= size),
            Mode::HalfDown => away(nearest - 1.0, (nearest - 0.5) / scale < size),
            Mode::HalfEven => {
                let fraction = size.fract() * scale;
                let floor = size.trunc() * scale + fraction.floor();
                let is_half = fraction.fract() == 0.5 || (floor + 0.5) / scale <= size;
                away(floor, fraction.fract() > 0.5 || (is_half && fraction.floor() % 2.0 == 1.0))
            }
            Mode::Ceil => (float * scale).ceil(),
            Mode::Truncate if float < 0.0 => (float * scale).ceil(),
            Mode::Floor | Mode::Truncate => {
                let floor = (float * scale).floor();
                floor + f64::from((floor + 1.0) / scale <= float)
            }
        }
    }
}

fn power_of_ten(exponent: u32) -> R<IBig> {
    check_bits(exponent as u64 * 4)?;
    Ok(IBig::from(10).pow(exponent as usize))
}

fn round_integer(int: Int, digits: Option<Int32>, mode: Mode) -> R {
    let Some(Int32(digits @ ..0)) = digits else { return Ok(int.value()) };
    let towards_zero = mode == if int.is_negative() { Mode::Ceil } else { Mode::Floor } || mode == Mode::Truncate;
    if int.is_zero() || (digits.unsigned_abs() as u64 > int.bits() && (towards_zero || mode.is_to_nearest())) {
        return Ok(0.into());
    }
    let unit = power_of_ten(digits.unsigned_abs())?;
    Ok((mode.divide(&int.big(), &unit) * unit).into())
}

#[inline(always)]
fn round_float(float: f64, digits: Option<Int32>, mode: Mode) -> R {
    match digits {
        None | Some(Int32(0)) => to_integer(mode.to_whole(float)),
        Some(digits) => round_float_to_digits(float, digits.0, mode),
    }
}

fn round_float_to_digits(float: f64, digits: i32, mode: Mode) -> R {
    /// Beyond this, scaling by a power of ten loses digits.
    const MAX_SCALED_DIGITS: i32 = 14;
    if digits < 0 {
        let whole = if mode.is_to_nearest() { float } else { mode.to_whole(float) };
        return round_integer(Int::from_value(to_integer(whole)?)?, Some(Int32(digits)), mode);
    }
    let exponent = math::split(float).1;
    if !float.is_finite() || float == 0.0 || digits >= 17 - if exponent > 0 { exponent / 4 } else { exponent / 3 - 1 } {
        return Ok(float.into());
    } else if digits < -exponent / 4 && mode != if float < 0.0 { Mode::Floor } else { Mode::Ceil } {
        return Ok(0.0.into());
    } else if digits > MAX_SCALED_DIGITS {
        return send(
            round_rational(send(float, id!("to_r").closed(), &[])?, digits.into(), mode)?,
            id!("to_f").closed(),
            &[],
        );
    }
    let scale = 10f64.powi(digits);
    Ok((mode.to_whole_scaled(float, scale) / scale).into())
}

fn round_rational(rational: Value, digits: Value, mode: Mode) -> R {
    let Some((numerator, denominator)) = crate::rational_parts(rational) else {
        return Err(rational.wrong_type("Rational"));
    };
    if !digits.is_integer() {
        bail!(TYPE_ERROR, "not an integer");
    }
    let digits = Int32::from_value(digits)?.0;
    let scale = power_of_ten(digits.unsigned_abs())?;
    if digits > 0 {
        let scaled = mode.divide(&(&*numerator.big() * &scale), &denominator.big());
        crate::rational(scaled, scale)
    } else {
        Ok((mode.divide(&numerator.big(), &(&*denominator.big() * &scale)) * scale).into())
    }
}

/// The quotient by a positive divisor, with halves rounded away from zero.
pub fn nearest_quotient(dividend: &IBig, divisor: &IBig) -> IBig {
    Mode::HalfUp.divide(dividend, divisor)
}

macro_rules! directed {
    ($($mode:ident: $integer:tt $on_integer:ident, $float:tt $on_float:ident, $rational:tt $on_rational:ident;)*) => {$(
        #[ruby($integer, intrinsic = NumberOp::$mode)]
        fn $on_integer(this: Int, digits: Option<Int32>) -> R {
            round_integer(this, digits, Mode::$mode)
        }

        #[ruby($float, intrinsic = NumberOp::$mode)]
        fn $on_float(this: f64, digits: Option<Int32>) -> R {
            round_float(this, digits, Mode::$mode)
        }

        #[ruby($rational)]
        fn $on_rational(this: Value, digits: Option<Value>) -> R {
            round_rational(this, digits.unwrap_or(0.into()), Mode::$mode)
        }
    )*};
}

directed! {
    Floor: "Integer#floor" integer_floor, "Float#floor" float_floor, "Rational#floor" rational_floor;
    Ceil: "Integer#ceil" integer_ceil, "Float#ceil" float_ceil, "Rational#ceil" rational_ceil;
    Truncate: "Integer#truncate" integer_truncate, "Float#truncate" float_truncate, "Rational#truncate" rational_truncate;
}

#[ruby("Integer#round", intrinsic = NumberOp::Round)]
fn integer_round(this: Int, digits: Option<Int32>, keywords: Keywords) -> R {
    if digits.is_none() { Ok(this.value()) } else { round_integer(this, digits, Mode::from_keywords(keywords)?) }
}

#[ruby("Float#round", intrinsic = NumberOp::Round)]
fn float_round(this: f64, digits: Option<Int32>, keywords: Keywords) -> R {
    round_float(this, digits, Mode::from_keywords(keywords)?)
}

#[ruby("Rational#round")]
fn rational_round(this: Value, digits: Option<Value>, keywords: Keywords) -> R {
    round_rational(this, digits.unwrap_or(0.into()), Mode::from_keywords(keywords)?)
}
