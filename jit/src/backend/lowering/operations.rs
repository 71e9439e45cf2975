//! Arithmetic, comparisons and tests of tags.

use super::Lowering;
use crate::ir::{Cond, FloatOp, IntOp, Repr, Test};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, Value as Clif};
use tancho_vm::Value;

impl Lowering<'_> {
    pub fn int(&mut self, op: IntOp, left: Clif, right: Clif) -> Clif {
        let out = self.out.ins();
        match op {
            IntOp::Add => out.iadd(left, right),
            IntOp::Sub => out.isub(left, right),
            IntOp::Mul => out.imul(left, right),
            IntOp::And => out.band(left, right),
            IntOp::Or => out.bor(left, right),
            IntOp::Xor => out.bxor(left, right),
            IntOp::Shl => out.ishl(left, right),
            IntOp::Sar => out.sshr(left, right),
            IntOp::Shr => out.ushr(left, right),
            IntOp::UnsignedMulHigh => out.umulhi(left, right),
            IntOp::UnsignedDiv => out.udiv(left, right),
            IntOp::UnsignedRem => out.urem(left, right),
        }
    }

    /// `known` is `right`, if that is a constant.
    pub fn with_overflow(&mut self, op: IntOp, left: Clif, right: Clif, known: Option<u64>) -> (Clif, Clif) {
        match op {
            // Cranelift cannot branch on the overflow flag, so it is quicker to see which way the result went.
            IntOp::Add | IntOp::Sub if known.is_some_and(|step| step as i64 > 0) => {
                let result = self.int(op, left, right);
                let wrong_way = if op == IntOp::Add { IntCC::SignedLessThan } else { IntCC::SignedGreaterThan };
                (result, self.out.ins().icmp(wrong_way, result, left))
            }
            IntOp::Add => self.out.ins().sadd_overflow(left, right),
            IntOp::Sub => self.out.ins().ssub_overflow(left, right),
            _ => self.out.ins().smul_overflow(left, right),
        }
    }

    pub fn float(&mut self, op: FloatOp, args: &[Clif]) -> Clif {
        let out = self.out.ins();
        match op {
            FloatOp::Add => out.fadd(args[0], args[1]),
            FloatOp::Sub => out.fsub(args[0], args[1]),
            FloatOp::Mul => out.fmul(args[0], args[1]),
            FloatOp::Div => out.fdiv(args[0], args[1]),
            FloatOp::Neg => out.fneg(args[0]),
            FloatOp::Abs => out.fabs(args[0]),
            FloatOp::Sqrt => out.sqrt(args[0]),
            FloatOp::Floor => out.floor(args[0]),
            FloatOp::Ceil => out.ceil(args[0]),
            FloatOp::Truncate => out.trunc(args[0]),
        }
    }

    pub fn compare(&mut self, cond: Cond, repr: Repr, left: Clif, right: Clif) -> Clif {
        let (for_ints, for_floats) = match cond {
            Cond::Eq => (IntCC::Equal, FloatCC::Equal),
            Cond::Lt => (IntCC::SignedLessThan, FloatCC::LessThan),
            Cond::Le => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Cond::Below => (IntCC::UnsignedLessThan, FloatCC::LessThan),
        };
        if repr == Repr::Float {
            self.out.ins().fcmp(for_floats, left, right)
        } else {
            self.out.ins().icmp(for_ints, left, right)
        }
    }

    fn masked(&mut self, value: Clif, mask: i64, cond: IntCC, wanted: i64) -> Clif {
        let bits = self.out.ins().band_imm_s(value, mask);
        self.out.ins().icmp_imm_s(cond, bits, wanted)
    }

    /// One test for both: an address is aligned, and `false` turns negative.
    pub fn is_heap(&mut self, value: Clif) -> Clif {
        let lowered = self.out.ins().iadd_imm_s(value, -8);
        self.masked(lowered, i64::MIN | 7, IntCC::Equal, 0)
    }

    pub fn test(&mut self, test: Test, value: Clif) -> Clif {
        match test {
            Test::Fixnum => self.masked(value, 1, IntCC::NotEqual, 0),
            Test::Symbol => self.masked(value, 0xff, IntCC::Equal, Value::SYMBOL_TAG as i64),
            Test::Truthy => self.masked(value, !Value::NIL.bits() as i64, IntCC::NotEqual, 0),
            Test::Heap => self.is_heap(value),
            Test::Float => self.is_float(value),
        }
    }
}
