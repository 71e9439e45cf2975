//! Float arithmetic, on unboxed values.

use super::{Builder, Flow};
use crate::ir::{Callee, Cond, FloatOp, Kinds, Op, Reason, Repr, Test, Type, Val};
use crate::runtime::Memo;
use tancho_frontend::BinaryOp;
use tancho_vm::Value;

/// Integers up to this size convert to floats exactly.
const EXACT: i64 = 1 << f64::MANTISSA_DIGITS;

impl Builder<'_> {
    /// A value that is known to be a Float, unboxed.
    pub fn unbox(&mut self, value: Val) -> Val {
        let node = self.node(value);
        match (node.repr, node.op, self.known_value(value).and_then(Value::as_float)) {
            (Repr::Float, ..) => value,
            (_, Op::Box, _) => node.args[0],
            (.., Some(float)) => self.float(float),
            _ => self.pure(Op::Unbox(None), &[value], Repr::Float, Type::FLOAT),
        }
    }

    pub fn require_float(&mut self, value: Val) -> Flow {
        let ty = self.type_of(value);
        if self.slow_edges.is_some() || ty.is(Kinds::FLOAT) || !ty.may_be(Kinds::FLOAT) {
            let is_float = self.test(Test::Float, value);
            self.require(is_float, Reason::NotFloat)?;
            return Ok(self.unbox(value));
        }
        let exit = self.exit(Reason::NotFloat);
        let float = self.emit(Op::Unbox(Some(exit)), &[value], Repr::Float, Type::FLOAT);
        self.refine(value, Type::FLOAT);
        Ok(self.number(Op::Unbox(None), &[value], float))
    }

    pub fn fixnum_to_float(&mut self, fixnum: Val) -> Val {
        let word = self.untag(fixnum);
        match self.known_int(word) {
            Some(int) => self.float(int as f64),
            None => self.pure(Op::IntToFloat, &[word], Repr::Float, Type::FLOAT),
        }
    }

    /// A Fixnum as the operand of a float operation. A comparison requires the conversion to be exact.
    pub fn float_operand(&mut self, op: BinaryOp, fixnum: Val) -> Flow {
        if !matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div) {
            let [low, high] = [-EXACT, EXACT].map(|bound| self.constant(bound));
            for (below, above) in [(low, fixnum), (fixnum, high)] {
                let is_within = self.compare(Cond::Le, below, above);
                self.require(is_within, Reason::OtherValue)?;
            }
        }
        Ok(self.fixnum_to_float(fixnum))
    }

    /// A Float or Fixnum as a float. Without knowledge of which, either is taken.
    pub fn require_number(&mut self, value: Val) -> Flow {
        let is_fixnum = self.test(Test::Fixnum, value);
        self.fork(is_fixnum, |builder| Ok(builder.fixnum_to_float(value)), |builder| builder.require_float(value))
    }

    pub fn float_op(&mut self, op: FloatOp, operands: &[Val]) -> Val {
        self.pure(Op::Float(op), operands, Repr::Float, Type::FLOAT)
    }

    pub fn float_operator(&mut self, op: BinaryOp, left: Val, right: Val) -> Flow {
        let op = match op {
            BinaryOp::Add => FloatOp::Add,
            BinaryOp::Sub => FloatOp::Sub,
            BinaryOp::Mul => FloatOp::Mul,
            BinaryOp::Div => FloatOp::Div,
            BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge | BinaryOp::Eq | BinaryOp::Ne => {
                return Ok(self.comparison(op, left, right));
            }
            _ => return self.give_up(Reason::NotFixnum),
        };
        Ok(self.float_op(op, &[left, right]))
    }

    /// `<=>`, requiring two Floats that are numbers.
    pub fn compare_floats(&mut self, left: Val, right: Val) -> Flow {
        let (left, right) = (self.require_float(left)?, self.require_float(right)?);
        self.require_ordered([left, right])?;
        Ok(self.three_way(left, right))
    }

    pub fn require_ordered(&mut self, floats: [Val; 2]) -> Flow<()> {
        floats.into_iter().try_for_each(|float| {
            let is_number = self.compare(Cond::Eq, float, float);
            self.require(is_number, Reason::OtherValue)
        })
    }

    /// Truncates a float, requiring the result to be a Fixnum.
    pub fn float_to_fixnum(&mut self, float: Val) -> Flow {
        let (size, limit) = (self.float_op(FloatOp::Abs, &[float]), self.float(Value::FIXNUM_MAX as f64));
        let fits = self.compare(Cond::Lt, size, limit);
        self.require(fits, Reason::Overflow)?;
        let word = self.pure(Op::FloatToInt, &[float], Repr::Word, Type::FIXNUM);
        Ok(self.tag(word))
    }

    /// Rounds half away from zero.
    pub fn round(&mut self, float: Val) -> Flow {
        let whole = self.float_op(FloatOp::Truncate, &[float]);
        let fraction = self.float_op(FloatOp::Sub, &[float, whole]);
        let doubled = self.float_op(FloatOp::Add, &[fraction, fraction]);
        let step = self.float_op(FloatOp::Truncate, &[doubled]);
        let rounded = self.float_op(FloatOp::Add, &[whole, step]);
        self.float_to_fixnum(rounded)
    }

    pub fn require_not_negative(&mut self, float: Val) -> Flow<()> {
        let zero = self.float(0.0);
        let is_negative = self.compare(Cond::Lt, float, zero);
        let is_allowed = self.not(is_negative);
        self.require(is_allowed, Reason::OtherValue)
    }

    /// Calls a function of floats.
    pub fn call_pure(&mut self, (name, address): (&str, u64), operands: &[Val]) -> Val {
        let memo = Box::<Memo>::default();
        let operands = [&[self.address_of(&*memo, "memo")], operands].concat();
        self.built.tables.push(memo);
        let op = self.add_call(Callee::Pure(address), name, 0);
        self.emit(op, &operands, Repr::Float, Type::FLOAT)
    }
}
