//! Rounding to a place, or to a number of digits.

use super::context::Context;
use super::digits::power_of_ten;
use super::{Decimal, GROUP, Kind};
use dashu_int::ops::BitTest;
use std::cmp::Ordering;
use tancho_numeric::{Int32, huge};
use tancho_vm::builtin::FromValue;
use tancho_vm::number::{Sign, UBig};
use tancho_vm::{Hash, R, Str, Value, bail, id, ruby};

/// By the numbers of `BigDecimal::ROUND_UP` and its siblings.
#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    Up = 1,
    Down,
    HalfUp,
    HalfDown,
    Ceiling,
    Floor,
    HalfEven,
}

use Rounding::*;

impl Rounding {
    pub fn numbered(number: i64) -> Option<Rounding> {
        [Up, Down, HalfUp, HalfDown, Ceiling, Floor, HalfEven].into_iter().find(|&mode| mode as i64 == number)
    }

    fn named(name: &[u8]) -> Option<Rounding> {
        Some(match name {
            b"up" => Up,
            b"down" | b"truncate" => Down,
            b"half_up" | b"default" => HalfUp,
            b"half_down" => HalfDown,
            b"ceiling" | b"ceil" => Ceiling,
            b"floor" => Floor,
            b"half_even" | b"banker" => HalfEven,
            _ => return None,
        })
    }

    fn from_options(options: Hash) -> R<Rounding> {
        let Some(half) = options.get_immediate(id!("half")).and_then(Value::non_nil) else {
            return Ok(Context::current()?.rounding);
        };
        let name = half.as_symbol().map_or_else(|| half.try_to_str(), |name| Ok(Some(Str::from(name))))?;
        match name.and_then(|name| Rounding::named(&[b"half_", name.bytes()].concat().to_ascii_lowercase())) {
            Some(mode) => Ok(mode),
            None => bail!(ARGUMENT_ERROR, "invalid rounding mode ({})", half.to_s()?),
        }
    }

    /// Whether `kept` grows when something is dropped that compares so with half of its last place.
    pub fn goes_away(self, sign: Sign, kept: &UBig, dropped: Ordering) -> bool {
        match self {
            Up => true,
            Down => false,
            Ceiling => sign == Sign::Positive,
            Floor => sign == Sign::Negative,
            HalfUp => dropped.is_ge(),
            HalfDown => dropped.is_gt(),
            HalfEven => dropped.is_gt() || (dropped.is_eq() && kept.bit(0)),
        }
    }
}

impl FromValue for Rounding {
    fn from_value(mode: Value) -> R<Rounding> {
        let found = match mode.as_symbol() {
            Some(name) => Rounding::named(&name.bytes()),
            None => Rounding::numbered(mode.to_i64()?),
        };
        let Some(found) = found else { bail!(ARGUMENT_ERROR, "invalid rounding mode ({})", mode.to_s()?) };
        Ok(found)
    }
}

#[ruby("Primitive::Decimals.rounding_number", library = "bigdecimal")]
fn rounding_number(_: Value, mode: Rounding) -> i64 {
    mode as i64
}

impl Decimal {
    /// Keeps `places` digits after the point.
    pub(super) fn to_places(&self, places: i128, mode: Rounding) -> R<Decimal> {
        let count = -places - self.shift();
        if count <= 0 || self.kind != Kind::Ordinary {
            return Ok(self.clone());
        }
        let (kept, dropped) = if count > self.len as i128 {
            (UBig::ZERO, Ordering::Less)
        } else {
            let unit = power_of_ten(count)?;
            let (kept, rest) = huge::div_rem(self.digits.clone(), &unit);
            (kept, (rest << 1).cmp(&unit))
        };
        // CRuby does not round up to a place beyond the groups of digits that it stores.
        let mode = if mode == Up && -places > self.group_exponent() * GROUP { Down } else { mode };
        let carry = u8::from(mode.goes_away(self.sign, &kept, dropped));
        Decimal::new(self.sign, kept + carry, -places)
    }

    /// Keeps no more digits than the context's limit.
    pub(super) fn limited(self, context: Context) -> R<Decimal> {
        if context.limit == 0 || self.len <= context.limit {
            return Ok(self);
        }
        self.to_places(context.limit as i128 - i128::from(self.exponent), context.rounding)
    }
}

#[ruby("BigDecimal#round", library = "bigdecimal")]
fn round(this: &Decimal, first: Option<Value>, second: Option<Value>) -> R {
    let (places, mode) =
        if second.is_none() && first.is_some_and(Value::is::<Hash>) { (None, first) } else { (first, second) };
    let places = places.map_or(Ok(Int32(0)), Int32::from_value)?.0;
    let rounding = match mode {
        None => Context::current()?.rounding,
        Some(mode) => mode.cast().map_or_else(|| Rounding::from_value(mode), Rounding::from_options)?,
    };
    let rounded = this.to_places(places.into(), rounding)?;
    if mode.is_none() && places < 1 { rounded.to_integer() } else { rounded.into_value() }
}

fn directed(decimal: &Decimal, places: Option<Int32>, mode: Rounding) -> R {
    match places {
        Some(Int32(places)) => decimal.to_places(places.into(), mode)?.into_value(),
        None => decimal.to_places(0, mode)?.to_integer(),
    }
}

#[ruby("BigDecimal#truncate", library = "bigdecimal")]
fn truncate(this: &Decimal, places: Option<Int32>) -> R {
    directed(this, places, Down)
}

#[ruby("BigDecimal#floor", library = "bigdecimal")]
fn floor(this: &Decimal, places: Option<Int32>) -> R {
    directed(this, places, Floor)
}

#[ruby("BigDecimal#ceil", library = "bigdecimal")]
fn ceil(this: &Decimal, places: Option<Int32>) -> R {
    directed(this, places, Ceiling)
}

#[ruby("BigDecimal#fix", library = "bigdecimal")]
fn fix(this: &Decimal) -> R {
    this.to_places(0, Down)?.into_value()
}

#[ruby("BigDecimal#frac", library = "bigdecimal")]
fn frac(this: &Decimal) -> R {
    if this.exponent <= 0 {
        return this.clone().into_value();
    }
    Decimal::new(this.sign, &this.digits % power_of_ten(this.scale())?, this.shift())?.into_value()
}
