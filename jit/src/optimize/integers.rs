//! Fixnum arithmetic. Values stay tagged where that is cheaper, and ranges remove overflow checks.

use super::{Builder, Flow};
use crate::ir::{Cond, IntOp, Op, Reason, Repr, Type, Val};
use tancho_frontend::BinaryOp;
use tancho_vm::Value;

/// The range that holds all of `results`, if that fits a Fixnum.
fn fitting(results: [i128; 4]) -> Result<Type, Type> {
    let clamp = |int: i128| int.clamp(Value::FIXNUM_MIN as i128, Value::FIXNUM_MAX as i128) as i64;
    let (min, max) = results.into_iter().fold((i128::MAX, i128::MIN), |(min, max), int| (min.min(int), max.max(int)));
    let ty = Type::range(clamp(min), clamp(max));
    if (ty.min as i128, ty.max as i128) == (min, max) { Ok(ty) } else { Err(ty) }
}

fn corners(left: Type, right: Type, op: fn(i128, i128) -> i128) -> Result<Type, Type> {
    fitting(
        [(left.min, right.min), (left.min, right.max), (left.max, right.min), (left.max, right.max)]
            .map(|(a, b)| op(a as i128, b as i128)),
    )
}

/// The range of any mix of the bits of two numbers.
fn bit_range(left: Type, right: Type) -> Type {
    let magnitude =
        [left.min, left.max, right.min, right.max].map(|int| int ^ (int >> 63)).into_iter().max().unwrap_or(0);
    let max = ((magnitude as u64 + 1).next_power_of_two() - 1) as i64;
    Type::range(if left.min >= 0 && right.min >= 0 { 0 } else { !max }, max)
}

/// A factor and a shift. The upper word of the product, so shifted, is the quotient of any dividend of 62 bits
/// (Granlund and Montgomery, "Division by invariant integers using multiplication", theorem 4.2).
fn reciprocal(divisor: i64) -> Option<(i64, i64)> {
    const DIVIDEND_BITS: u32 = Value::FIXNUM_MAX.ilog2() + 1;
    let divisor = u128::try_from(divisor).ok().filter(|&divisor| divisor > 2)?;
    let precision = DIVIDEND_BITS + divisor.next_power_of_two().ilog2();
    Some(((1u128 << precision).div_ceil(divisor) as i64, (precision - u64::BITS).into()))
}

impl Builder<'_> {
    /// `left op right` on two Fixnums.
    pub fn fixnum_operator(&mut self, op: BinaryOp, left: Val, right: Val) -> Flow {
        if let Some(result) = self
            .known_value(left)
            .zip(self.known_value(right))
            .and_then(|(left, right)| tancho_interp::on_fixnums(op, left, right))
        {
            return Ok(self.constant(result));
        }
        let (ours, theirs) = (self.type_of(left), self.type_of(right));
        let commutes = matches!(op, BinaryOp::Add | BinaryOp::Mul | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
        if commutes && self.known_int(left).is_some() && self.known_int(right).is_none() {
            return self.fixnum_operator(op, right, left);
        }
        match op {
            BinaryOp::Add | BinaryOp::Sub => {
                let (machine, range) = if op == BinaryOp::Add {
                    (IntOp::Add, corners(ours, theirs, |a, b| a + b))
                } else {
                    (IntOp::Sub, corners(ours, theirs, |a, b| a - b))
                };
                if let Ok(ty) = range {
                    return Ok(self.within_range(machine, left, right, ty));
                }
                let doubled = self.doubled(right);
                self.arithmetic(machine, [left, doubled], Repr::Tagged, range)
            }
            BinaryOp::Mul => {
                let factor = self.untag(right);
                self.multiply(left, factor)
            }
            BinaryOp::And => {
                let limit = [ours, theirs].into_iter().filter(|side| side.min >= 0).map(|side| side.max).min();
                let ty = limit.map_or(bit_range(ours, theirs), |max| Type::range(0, max));
                Ok(self.within_range(IntOp::And, left, right, ty))
            }
            BinaryOp::Or => Ok(self.within_range(IntOp::Or, left, right, bit_range(ours, theirs))),
            BinaryOp::Xor => Ok(self.within_range(IntOp::Xor, left, right, bit_range(ours, theirs))),
            BinaryOp::Div | BinaryOp::Mod => self.divide(op, left, right),
            BinaryOp::Shl => self.shift_left(left, right),
            BinaryOp::Shr => self.shift_right(left, right),
            BinaryOp::Index => {
                let (shifted, one) = (self.shift_right(left, right)?, self.constant(1));
                self.fixnum_operator(BinaryOp::And, shifted, one)
            }
            _ => Ok(self.comparison(op, left, right)),
        }
    }

    /// A comparison operator, on two Fixnums or two floats.
    pub fn comparison(&mut self, op: BinaryOp, left: Val, right: Val) -> Val {
        match op {
            BinaryOp::Lt => self.compare(Cond::Lt, left, right),
            BinaryOp::Le => self.compare(Cond::Le, left, right),
            BinaryOp::Gt => self.compare(Cond::Lt, right, left),
            BinaryOp::Ge => self.compare(Cond::Le, right, left),
            BinaryOp::Eq => self.compare(Cond::Eq, left, right),
            _ => {
                let equal = self.compare(Cond::Eq, left, right);
                self.not(equal)
            }
        }
    }

    /// The bits of a Fixnum without its tag.
    fn doubled(&mut self, fixnum: Val) -> Val {
        match self.known_int(fixnum) {
            Some(int) => self.word(int * 2),
            None if self.node(fixnum).op == Op::Tag => {
                let word = self.untag(fixnum);
                self.int(IntOp::Add, word, word, Repr::Word, Type::WORD)
            }
            None => self.bits(IntOp::Sub, fixnum, 1),
        }
    }

    /// A sum, difference or bitwise operation whose result is known to be of type `ty`. It is done on words if the
    /// operands came from such.
    fn within_range(&mut self, op: IntOp, left: Val, right: Val, ty: Type) -> Val {
        let is_word = |value| self.node(value).op == Op::Tag || self.known_int(value).is_some();
        if is_word(left) && is_word(right) {
            let (left, right) = (self.untag(left), self.untag(right));
            let word = self.int(op, left, right, Repr::Word, ty);
            return self.tag(word);
        }
        let right = if matches!(op, IntOp::And | IntOp::Or) { right } else { self.doubled(right) };
        self.int(op, left, right, Repr::Tagged, ty)
    }

    /// An operation whose result is in `range` if that is `Ok`, and otherwise has to be checked.
    fn arithmetic(&mut self, op: IntOp, operands: [Val; 2], repr: Repr, range: Result<Type, Type>) -> Flow {
        let ty = range.unwrap_or_else(|clamped| clamped);
        let node_type = if repr == Repr::Tagged { ty } else { Type::WORD };
        if range.is_err() && self.slow_edges.is_none() {
            if let Some(earlier) = self.find_numbered(Op::Overflows(op), &operands, repr) {
                return Ok(earlier);
            }
            let exit = self.exit(Reason::Overflow);
            let result = self.emit(Op::Checked(op, exit), &operands, repr, node_type);
            return Ok(self.number(Op::Overflows(op), &operands, result));
        } else if range.is_err() {
            let overflows = self.emit(Op::Overflows(op), &operands, Repr::Bool, Type::BOOL);
            let fits = self.not(overflows);
            self.require(fits, Reason::Overflow)?;
        }
        Ok(self.int(op, operands[0], operands[1], repr, node_type))
    }

    fn multiply(&mut self, fixnum: Val, factor: Val) -> Flow {
        let range = corners(self.type_of(fixnum), self.type_of(factor), |a, b| a * b);
        let doubled = self.doubled(fixnum);
        let (op, other) = if self.known_int(factor) == Some(2) { (IntOp::Add, doubled) } else { (IntOp::Mul, factor) };
        let (product, one) = (self.arithmetic(op, [doubled, other], Repr::Word, range)?, self.word(1));
        Ok(self.int(IntOp::Add, product, one, Repr::Tagged, range.unwrap_or_else(|clamped| clamped)))
    }

    /// A shift count from 0 to 61, as a word.
    fn shift_count(&mut self, count: Val) -> Flow {
        let count = self.untag(count);
        let is_small = self.compare_with(Cond::Below, count, Value::FIXNUM_MAX.ilog2() as i64 + 1);
        self.require(is_small, Reason::OtherValue)?;
        Ok(count)
    }

    fn shift_left(&mut self, fixnum: Val, count: Val) -> Flow {
        let (count, one) = (self.shift_count(count)?, self.word(1));
        let counts = self.type_of(count);
        let factor = self.int(
            IntOp::Shl,
            one,
            count,
            Repr::Word,
            Type::range(1 << counts.min.clamp(0, 61), 1 << counts.max.clamp(0, 61)),
        );
        if self.known_int(fixnum) == Some(1) { Ok(self.tag(factor)) } else { self.multiply(fixnum, factor) }
    }

    fn shift_right(&mut self, fixnum: Val, count: Val) -> Flow {
        let count = self.shift_count(count)?;
        let range = corners(self.type_of(fixnum), self.type_of(count), |int, count| int >> count.clamp(0, 63))
            .unwrap_or(Type::FIXNUM);
        let (shifted, one) = (self.int(IntOp::Sar, fixnum, count, Repr::Word, Type::WORD), self.word(1));
        Ok(self.int(IntOp::Or, shifted, one, Repr::Tagged, range))
    }

    /// Division and remainder that round down. The divisor is required to be positive.
    fn divide(&mut self, op: BinaryOp, left: Val, right: Val) -> Flow {
        if let Some(divisor) = self.known_int(right).filter(|&divisor| divisor > 0 && divisor.count_ones() == 1) {
            let (op, operand) = if op == BinaryOp::Div {
                (BinaryOp::Shr, divisor.ilog2() as i64)
            } else {
                (BinaryOp::And, divisor - 1)
            };
            let operand = self.constant(operand);
            return self.fixnum_operator(op, left, operand);
        }
        let (dividend, divisor, zero) = (self.untag(left), self.untag(right), self.word(0));
        let is_positive = self.compare(Cond::Lt, zero, divisor);
        self.require(is_positive, Reason::OtherValue)?;
        let (ours, theirs) = (self.type_of(dividend), self.type_of(divisor));
        // For a negative dividend, !(!a / b) rounds down, and the remainder is b + !(!a % b).
        let sign = if ours.min >= 0 { None } else { Some(self.bits(IntOp::Sar, dividend, 63)) };
        let flip = |builder: &mut Self, word, ty| {
            sign.map_or(word, |sign| builder.int(IntOp::Xor, word, sign, Repr::Word, ty))
        };
        let magnitude = flip(self, dividend, Type::WORD);
        let result = if op == BinaryOp::Div {
            let range = Type::range(ours.min.min(0).div_euclid(theirs.min.max(1)), ours.max.max(0) / theirs.min.max(1));
            let quotient = self.quotient(magnitude, divisor, if sign.is_none() { range } else { Type::WORD });
            flip(self, quotient, range)
        } else {
            let range = Type::range(0, theirs.max - 1);
            let remainder = self.remainder(magnitude, divisor, range);
            let flipped = flip(self, remainder, Type::WORD);
            sign.map_or(flipped, |sign| {
                let correction = self.int(IntOp::And, sign, divisor, Repr::Word, Type::WORD);
                self.int(IntOp::Add, flipped, correction, Repr::Word, range)
            })
        };
        Ok(self.tag(result))
    }

    /// The dividend is a word from zero to `FIXNUM_MAX`. The divisor is positive.
    fn quotient(&mut self, dividend: Val, divisor: Val, ty: Type) -> Val {
        let Some((factor, shift)) = self.known_int(divisor).and_then(reciprocal) else {
            return self.int(IntOp::UnsignedDiv, dividend, divisor, Repr::Word, ty);
        };
        let (high, shift) = (self.bits(IntOp::UnsignedMulHigh, dividend, factor), self.word(shift));
        self.int(IntOp::Shr, high, shift, Repr::Word, ty)
    }

    fn remainder(&mut self, dividend: Val, divisor: Val, ty: Type) -> Val {
        if self.known_int(divisor).is_none() {
            return self.int(IntOp::UnsignedRem, dividend, divisor, Repr::Word, ty);
        }
        let quotient = self.quotient(dividend, divisor, Type::WORD);
        let whole = self.int(IntOp::Mul, quotient, divisor, Repr::Word, Type::WORD);
        self.int(IntOp::Sub, dividend, whole, Repr::Word, ty)
    }

    /// `<=>` on two Fixnums, or two floats that are ordered.
    pub fn three_way(&mut self, left: Val, right: Val) -> Val {
        let (below, above) = (self.compare(Cond::Lt, left, right), self.compare(Cond::Lt, right, left));
        let [less, same, more] = [-1, 0, 1].map(|sign| self.constant(sign));
        let otherwise = self.select(above, more, same);
        self.select(below, less, otherwise)
    }
}
