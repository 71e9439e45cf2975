//! The methods of Integer and Float, and Math's functions.

use super::Plain;
use crate::ir::{Cond, FloatOp, Kinds, Test, Type, Val};
use crate::optimize::calls::Invocation;
use crate::optimize::tables::ObjectKind;
use crate::optimize::{Builder, Flow};
use crate::runtime::{self, helper};
use tancho_frontend::BinaryOp;
use tancho_interp::profile::seen;
use tancho_vm::intrinsic::MathOp;
use tancho_vm::intrinsic::NumberOp::{self, *};

fn binary_operator(op: NumberOp) -> Option<BinaryOp> {
    Some(match op {
        Add => BinaryOp::Add,
        Sub => BinaryOp::Sub,
        Mul => BinaryOp::Mul,
        Div => BinaryOp::Div,
        Mod => BinaryOp::Mod,
        And => BinaryOp::And,
        Or => BinaryOp::Or,
        Xor => BinaryOp::Xor,
        Shl => BinaryOp::Shl,
        Shr => BinaryOp::Shr,
        Lt => BinaryOp::Lt,
        Le => BinaryOp::Le,
        Gt => BinaryOp::Gt,
        Ge => BinaryOp::Ge,
        Eq => BinaryOp::Eq,
        Bit => BinaryOp::Index,
        _ => return None,
    })
}

impl<'a> Builder<'a> {
    /// An operator on a Fixnum or a float, for the kinds of argument that are possible and have been seen.
    pub fn numeric_operator(&mut self, op: BinaryOp, left: Val, right: Val, plain: Plain<'_, 'a>) -> Flow {
        let (profile, is_float, ty) = (self.seen(), self.type_of(left).is(Kinds::FLOAT), self.type_of(right));
        let (with_fixnum, with_float) =
            if is_float { (seen::FLOAT_INT, seen::FLOAT_FLOAT) } else { (seen::INT_INT, seen::INT_FLOAT) };
        let profile = if profile & (with_fixnum | with_float) == 0 {
            profile | if is_float { with_float } else { with_fixnum }
        } else {
            profile
        };
        let expects = |kinds, bit| ty.is(kinds) || (ty.may_be(kinds) && profile & bit != 0);
        let on_fixnum = |builder: &mut Self| {
            builder.require_fixnum(right)?;
            if !is_float {
                return builder.fixnum_operator(op, left, right);
            }
            let (left, right) = (builder.unbox(left), builder.float_operand(op, right)?);
            builder.float_operator(op, left, right)
        };
        let on_float = |builder: &mut Self| {
            let right = builder.require_float(right)?;
            let left = if is_float { builder.unbox(left) } else { builder.float_operand(op, left)? };
            builder.float_operator(op, left, right)
        };
        let is_numeric = ty.is(Kinds::FIXNUM.with(Kinds::FLOAT));
        let is_unsure = profile & seen::UNUSUAL != 0 || (profile & seen::OTHER != 0 && !is_numeric);
        match (expects(Kinds::FIXNUM, with_fixnum), expects(Kinds::FLOAT, with_float)) {
            _ if op == BinaryOp::Mod && (is_float || ty.is(Kinds::FLOAT)) => plain(self),
            (true, true) => self.speculate(is_unsure, plain, |builder| {
                let is_fixnum = builder.test(Test::Fixnum, right);
                builder.fork(is_fixnum, on_fixnum, on_float)
            }),
            (true, false) => self.speculate(is_unsure, plain, on_fixnum),
            (false, true) => self.speculate(is_unsure, plain, on_float),
            (false, false) => plain(self),
        }
    }

    pub fn integer_method(&mut self, op: NumberOp, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        let this = call.receiver;
        let mut with_constant = |op, int: i64, swapped: bool| {
            let int = self.constant(int);
            self.speculate(false, plain, |builder| {
                if swapped { builder.fixnum_operator(op, int, this) } else { builder.fixnum_operator(op, this, int) }
            })
        };
        match (op, &call.args[..]) {
            (_, &[other]) if let Some(op) = binary_operator(op) => self.numeric_operator(op, this, other, plain),
            (Succ, []) => with_constant(BinaryOp::Add, 1, false),
            (Pred, []) => with_constant(BinaryOp::Sub, 1, false),
            (Negate, []) => with_constant(BinaryOp::Sub, 0, true),
            (Complement, []) => with_constant(BinaryOp::Xor, -1, false),
            (IsZero, []) => with_constant(BinaryOp::Eq, 0, false),
            (Truncate | Floor | Ceil | Round, []) => Ok(this),
            (ToFloat, []) => Ok(self.fixnum_to_float(this)),
            (Abs, []) => self.speculate(false, plain, |builder| {
                let zero = builder.constant(0);
                let (is_negative, negated) =
                    (builder.compare(Cond::Lt, this, zero), builder.fixnum_operator(BinaryOp::Sub, zero, this)?);
                let size = builder.select(is_negative, negated, this);
                builder.refine(size, Type::range(0, i64::MAX));
                Ok(size)
            }),
            (Power, &[power]) if let Some(result) = self.constant_power(this, power) => Ok(result),
            (Power, &[power]) if self.known_int(power) == Some(2) => {
                self.speculate(false, plain, |builder| builder.fixnum_operator(BinaryOp::Mul, this, this))
            }
            (Compare, &[other]) => self.speculate(true, plain, |builder| {
                builder.require_fixnum(other).map(|()| builder.three_way(this, other))
            }),
            (DivMod, &[other]) => self.speculate(self.seen() & seen::OTHER != 0, plain, |builder| {
                builder.require_fixnum(other)?;
                let parts = [
                    builder.fixnum_operator(BinaryOp::Div, this, other)?,
                    builder.fixnum_operator(BinaryOp::Mod, this, other)?,
                ];
                Ok(builder.new_object(ObjectKind::Array, &parts))
            }),
            _ => plain(self),
        }
    }

    pub fn float_method(&mut self, op: NumberOp, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        let this = self.unbox(call.receiver);
        let mut to_integer = |rounding: Option<FloatOp>| {
            let rounded = rounding.map_or(this, |op| self.float_op(op, &[this]));
            self.speculate(false, plain, |builder| builder.float_to_fixnum(rounded))
        };
        match (op, &call.args[..]) {
            (_, &[other]) if let Some(op) = binary_operator(op) => self.numeric_operator(op, this, other, plain),
            (Truncate, []) => to_integer(None),
            (Floor, []) => to_integer(Some(FloatOp::Floor)),
            (Ceil, []) => to_integer(Some(FloatOp::Ceil)),
            (Round, []) => self.speculate(false, plain, |builder| builder.round(this)),
            (ToFloat, []) => Ok(this),
            (Negate, []) => Ok(self.float_op(FloatOp::Neg, &[this])),
            (Abs, []) => Ok(self.float_op(FloatOp::Abs, &[this])),
            (Compare, &[other]) => self.speculate(true, plain, |builder| builder.compare_floats(this, other)),
            (IsNan, []) => Ok(self.comparison(BinaryOp::Ne, this, this)),
            (Power, &[power]) if self.known_int(power) == Some(2) => Ok(self.float_op(FloatOp::Mul, &[this, this])),
            (Power, &[power]) => self.speculate(false, plain, |builder| {
                let whole = |builder: &mut Self| {
                    let power = builder.fixnum_to_float(power);
                    Ok(builder.call_pure(helper!(runtime::whole_pow), &[this, power]))
                };
                let fractional = |builder: &mut Self| {
                    // A negative base gives a Complex.
                    builder.require_not_negative(this)?;
                    let power = builder.require_float(power)?;
                    Ok(builder.call_pure(helper!(runtime::pow), &[this, power]))
                };
                let is_fixnum = builder.test(Test::Fixnum, power);
                builder.fork(is_fixnum, whole, fractional)
            }),
            _ => plain(self),
        }
    }

    pub fn math_function(&mut self, op: MathOp, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        let (function, needs_sign) = match op {
            MathOp::Sqrt => (None, true),
            MathOp::Log => (Some(helper!(runtime::log)), true),
            MathOp::Sin => (Some(helper!(runtime::sin)), false),
            MathOp::Cos => (Some(helper!(runtime::cos)), false),
            MathOp::Exp => (Some(helper!(runtime::exp)), false),
        };
        let [argument] = call.args[..] else { return plain(self) };
        self.speculate(false, plain, |builder| {
            let float = builder.require_number(argument)?;
            if needs_sign {
                builder.require_not_negative(float)?;
            }
            if let Some(function) = function {
                return Ok(builder.call_pure(function, &[float]));
            }
            // Adding zero makes the root of -0.0 positive, as Ruby has it.
            let zero = builder.float(0.0);
            let float = builder.float_op(FloatOp::Add, &[float, zero]);
            Ok(builder.float_op(FloatOp::Sqrt, &[float]))
        })
    }
}
