//! Sums, products, quotients and order.

use super::context::{Context, Trap};
use super::digits::{self, padded, power_of_ten};
use super::rounding::Rounding;
use super::{Decimal, FLOAT_DIGITS, GROUP, Kind, USUAL_DIGITS};
use dashu_int::ops::DivRem;
use std::cmp::Ordering;
use tancho_numeric::{divided_by_zero, floor_divmod, huge};
use tancho_vm::R;
use tancho_vm::number::{IBig, Sign, UBig};

/// NaN or an infinity, as the outcome of an operation.
fn undefined(kind: Kind, sign: Sign, context: Context) -> R<Decimal> {
    match (kind, sign) {
        (Kind::NaN, _) => return context.signal(Trap::NaN, "Computation results to 'NaN'").map(|()| Decimal::NAN),
        (_, Sign::Positive) => context.signal(Trap::Infinity, "Computation results to 'Infinity'")?,
        (_, Sign::Negative) => context.signal(Trap::Infinity, "Computation results to '-Infinity'")?,
    }
    Ok(Decimal::special(kind, sign))
}

impl Decimal {
    /// Both numbers as multiples of one power of ten, and that power.
    fn aligned(&self, other: &Decimal) -> R<(IBig, IBig, i128)> {
        let shift = self.shift().min(other.shift());
        let scaled =
            |it: &Decimal| padded(&it.digits, it.shift() - shift).map(|digits| IBig::from_parts(it.sign, digits));
        Ok((scaled(self)?, scaled(other)?, shift))
    }

    pub(super) fn sum(&self, other: &Decimal, context: Context) -> R<Decimal> {
        match (self.kind, other.kind) {
            (Kind::Ordinary, Kind::Ordinary) => {}
            (Kind::NaN, _) | (_, Kind::NaN) => return Ok(Decimal::NAN),
            (Kind::Infinite, Kind::Infinite) if self.sign != other.sign => {
                return undefined(Kind::NaN, self.sign, context);
            }
            (Kind::Infinite, _) => return undefined(Kind::Infinite, self.sign, context),
            (_, Kind::Infinite) => return undefined(Kind::Infinite, other.sign, context),
            (Kind::Zero, Kind::Zero) => return Ok(if self.sign == Sign::Positive { self } else { other }.clone()),
            (Kind::Zero, _) => return other.clone().limited(context),
            (_, Kind::Zero) => return self.clone().limited(context),
        }
        let (larger, smaller) = if self.exponent < other.exponent { (other, self) } else { (self, other) };
        // Far below the digits that are kept, only a term's sign counts.
        let floor = larger.shift().min(i128::from(larger.exponent) - context.limit as i128) - 2;
        let (ours, theirs, shift) = if context.limit > 0 && i128::from(smaller.exponent) < floor {
            larger.aligned(&Decimal::new(smaller.sign, UBig::ONE, floor - 1)?)?
        } else {
            larger.aligned(smaller)?
        };
        let (sign, digits) = (ours + theirs).into_parts();
        Decimal::new(sign, digits, shift)?.limited(context)
    }

    pub(super) fn product(&self, other: &Decimal, context: Context) -> R<Decimal> {
        let sign = self.sign * other.sign;
        match (self.kind, other.kind) {
            (Kind::NaN, _) | (_, Kind::NaN) | (Kind::Zero, Kind::Infinite) | (Kind::Infinite, Kind::Zero) => {
                undefined(Kind::NaN, sign, context)
            }
            (Kind::Infinite, _) | (_, Kind::Infinite) => undefined(Kind::Infinite, sign, context),
            _ => Decimal::new(sign, huge::product(&self.digits, &other.digits), self.shift() + other.shift())?
                .limited(context),
        }
    }

    /// To `count` digits, or for zero to as many as the operands call for.
    pub(super) fn quotient(&self, other: &Decimal, count: usize, context: Context) -> R<Decimal> {
        let sign = self.sign * other.sign;
        match (self.kind, other.kind) {
            (Kind::Ordinary, Kind::Ordinary) => {}
            (Kind::NaN, _) | (_, Kind::NaN) | (Kind::Infinite, Kind::Infinite) | (Kind::Zero, Kind::Zero) => {
                return undefined(Kind::NaN, sign, context);
            }
            (Kind::Infinite, _) => return undefined(Kind::Infinite, sign, context),
            (_, Kind::Zero) => {
                return context
                    .signal(Trap::ZeroDivide, "Divide by zero")
                    .map(|()| Decimal::special(Kind::Infinite, sign));
            }
            _ => return Ok(Decimal::special(Kind::Zero, sign)),
        }
        let usual = (self.precision().max(other.precision()) + FLOAT_DIGITS as i128).max(USUAL_DIGITS as i128);
        let count = match (count, context.limit) {
            (0, 0) => usual,
            (0, limit) => usual.min(limit as i128),
            _ => count as i128,
        };
        // The quotient's exponent is this or one more, so there is at least one digit to spare.
        let shift = i128::from(self.exponent) - i128::from(other.exponent) - count - 1;
        let (long, is_exact) = self.truncated_quotient(other, shift)?;
        let spare = digits::count(&long) as i128 - count;
        let (kept, rest) = long.div_rem(10u8.pow(spare as u32));
        let mut dropped = rest.cmp(&(5 * 10u8.pow(spare as u32 - 1)));
        let mut is_rounded = rest != 0;
        let tail_decides =
            (rest == 0 || dropped.is_eq()) && !matches!(context.rounding, Rounding::HalfUp | Rounding::Down);
        if tail_decides && !is_exact && self.has_visible_tail(other, count, shift + spare)? {
            (is_rounded, dropped) = (true, dropped.then(Ordering::Greater));
        }
        let carry = u8::from(is_rounded && context.rounding.goes_away(sign, &kept, dropped));
        Decimal::new(sign, kept + carry, shift + spare)
    }

    /// The magnitude of the quotient in units of `10**shift`, and whether it is exact.
    fn truncated_quotient(&self, other: &Decimal, shift: i128) -> R<(UBig, bool)> {
        let extra = self.shift() - other.shift() - shift;
        let (whole, rest) =
            huge::div_rem(padded(&self.digits, extra.max(0))?, &padded(&other.digits, (-extra).max(0))?);
        Ok((whole, rest.is_zero()))
    }

    /// Whether CRuby sees that an inexact quotient of `count` digits, down to `10**last`, goes on after its next digit.
    /// It works out only a group or two more, and notes a remainder only in a group that is zero or one half.
    fn has_visible_tail(&self, other: &Decimal, count: i128, last: i128) -> R<bool> {
        const BILLION: u64 = 1_000_000_000;
        let groups = (count + GROUP - 1) / GROUP;
        let lowest = (self.group_exponent() - other.group_exponent() - groups - 1) * GROUP;
        let noted = ((last + count + GROUP - 1).div_euclid(GROUP) - groups - 1) * GROUP;
        let (long, _) = self.truncated_quotient(other, lowest)?;
        let group = &long / power_of_ten(noted - lowest)? % BILLION;
        Ok(group == 0 || group == BILLION / 2 || !(long % power_of_ten(last - 1 - lowest)?).is_zero())
    }

    /// The whole quotient and what is left, which has the divisor's sign unless the quotient is `truncated`.
    pub(super) fn divided(&self, other: &Decimal, truncated: bool) -> R<(Decimal, Decimal)> {
        let (sign, zero) = (self.sign * other.sign, Decimal::special(Kind::Zero, Sign::Positive));
        Ok(match (self.kind, other.kind) {
            (Kind::NaN, _) | (_, Kind::NaN) | (Kind::Infinite, Kind::Infinite) => (Decimal::NAN, Decimal::NAN),
            (_, Kind::Zero) => return Err(divided_by_zero()),
            (Kind::Infinite, _) => (Decimal::special(Kind::Infinite, sign), Decimal::NAN),
            (Kind::Zero, _) => (zero, self.clone()),
            (_, Kind::Infinite) if sign == Sign::Negative && !truncated => {
                (Decimal::from_integer(IBig::NEG_ONE)?, other.clone())
            }
            (_, Kind::Infinite) => (zero, self.clone()),
            _ if self.exponent < other.exponent && (truncated || sign == Sign::Positive) => (zero, self.clone()),
            _ => {
                let (ours, theirs, shift) = self.aligned(other)?;
                let (whole, rest) = if truncated { ours.div_rem(theirs) } else { floor_divmod(&ours, &theirs) };
                let (sign, digits) = rest.into_parts();
                (Decimal::from_integer(whole)?, Decimal::new(sign, digits, shift)?)
            }
        })
    }

    pub(super) fn order(&self, other: &Decimal) -> R<Option<Ordering>> {
        let rank = |it: &Decimal| it.sign * (it.kind as i64 - Kind::Zero as i64);
        if self.kind == Kind::NaN || other.kind == Kind::NaN {
            return Ok(None);
        } else if rank(self) != rank(other) || self.kind != Kind::Ordinary {
            return Ok(Some(rank(self).cmp(&rank(other))));
        } else if self.exponent != other.exponent {
            return Ok(Some(self.sign * self.exponent.cmp(&other.exponent)));
        }
        self.aligned(other).map(|(ours, theirs, _)| Some(ours.cmp(&theirs)))
    }
}
