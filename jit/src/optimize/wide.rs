//! Arithmetic that outgrows a Fixnum and is then cut down by `&` or `%`, as in hashes and random number generators.
//!
//! Such a result is *deferred*. The graph has its low word, which is all that the mask needs, and a call that makes
//! the Integer itself. The call is dropped if only side exits use it; they then make the Integer instead.

use super::{Builder, Flow};
use crate::ir::{Callee, Cond, IntOp, Kinds, Op, Reason, Repr, Test, Type, Val};
use crate::runtime::helper;
use crate::wide;
use tancho_frontend::{BinaryOp, Insn, Operand};
use tancho_interp::profile::seen;
use tancho_vm::number::is_narrow;
use tancho_vm::{Id, Value, class, id};

/// How far ahead a mask is looked for, in instructions.
const LOOKAHEAD: usize = 12;
/// Each operation may double the size of a number, and the helper that makes it cannot raise.
const DEEPEST: u32 = 8;
const WORD_BITS: i64 = 64;
const INTEGER: Type = Type::of(Kinds::FIXNUM.with(Kinds::OBJECT));

#[derive(Clone, Copy)]
pub struct Deferred {
    pub low_word: Val,
    /// The index in `wide::OPERATIONS`, and the operands. Without it, the Integer is just `low_word`, unsigned.
    pub operation: Option<(usize, [Val; 2])>,
    depth: u32,
}

fn wrapping(op: BinaryOp) -> Option<IntOp> {
    Some(match op {
        BinaryOp::Add => IntOp::Add,
        BinaryOp::Sub => IntOp::Sub,
        BinaryOp::Mul => IntOp::Mul,
        BinaryOp::And => IntOp::And,
        BinaryOp::Or => IntOp::Or,
        BinaryOp::Xor => IntOp::Xor,
        BinaryOp::Shl => IntOp::Shl,
        _ => return None,
    })
}

fn index_of(op: IntOp) -> usize {
    wide::OPERATIONS.iter().position(|&known| known == op).expect("a wrapping operation")
}

impl Builder<'_> {
    /// Performs the current instruction on words, if it has seen Bignums, and only narrow ones.
    pub fn wide_operator(&mut self, op: BinaryOp, left: Val, right: Val) -> Option<Flow> {
        let is_wide = self.seen() & (seen::WIDE | seen::BEYOND_WIDE) == seen::WIDE
            && self.seen() & seen::NUMBERS & !seen::INT_INT == 0
            && [left, right].iter().all(|&value| self.may_be_narrow(value));
        let names = [Id::new(op.method_name()), if op == BinaryOp::Ne { id!("==") } else { Id::new(op.method_name()) }];
        if !is_wide || self.is_cautious() || !names.into_iter().all(|name| self.assume_core(class::INTEGER, name)) {
            return None;
        }
        let are_words = [left, right].iter().all(|&value| self.may_be_unsigned(value));
        Some(match (op, wrapping(op)) {
            (BinaryOp::And, _) if let Some((mask, other)) = self.choose_mask(left, right) => self.mask(other, mask),
            (BinaryOp::Mod, _) => return self.wide_remainder(left, right),
            (BinaryOp::Or | BinaryOp::Xor, Some(machine)) if are_words && !self.feeds_mask() => {
                self.on_unsigned(machine, left, right)
            }
            (_, Some(machine)) if self.feeds_mask() => return self.defer(machine, left, right),
            (BinaryOp::Shr, _) if are_words => self.wide_shift_right(left, right),
            (BinaryOp::Eq | BinaryOp::Ne, _) if are_words => self.unsigned_words([left, right]).map(|[left, right]| {
                let is_equal = self.compare(Cond::Eq, left, right);
                if op == BinaryOp::Eq { is_equal } else { self.not(is_equal) }
            }),
            _ => return None,
        })
    }

    /// `base ** exponent` of two constants. A Bignum is made only for a mask, which cannot show that it is shared.
    pub fn constant_power(&mut self, base: Val, exponent: Val) -> Option<Val> {
        let power = (self.known_int(base)? as i128).checked_pow(self.known_int(exponent)?.try_into().ok()?)?;
        Some(Value::from(power)).filter(|power| power.is_fixnum() || self.feeds_mask()).map(|it| self.constant(it))
    }

    /// Whether the result of the current instruction seems to be on its way to `&` or `%`.
    fn feeds_mask(&self) -> bool {
        let insns = &self.frame().code.get().iseq.insns[self.frame().pc as usize..];
        let mut carriers: Vec<_> = insns[0].dst().into_iter().collect();
        for insn in insns.iter().skip(1).take(LOOKAHEAD) {
            match *insn {
                Insn::Binary { dst, op, lhs, rhs }
                    if carriers.contains(&lhs) || matches!(rhs, Operand::Reg(rhs) if carriers.contains(&rhs)) =>
                {
                    if op == BinaryOp::And || wrapping(op).is_none() {
                        return matches!(op, BinaryOp::And | BinaryOp::Mod);
                    }
                    carriers.push(dst);
                }
                Insn::Move { dst, src } if carriers.contains(&src) => carriers.push(dst),
                _ => {}
            }
        }
        false
    }

    fn may_be_narrow(&self, value: Val) -> bool {
        let is_plain = self.node(value).repr == Repr::Tagged && self.node(value).op != Op::Virtual;
        is_plain && self.type_of(value).may_be(INTEGER.kinds) && self.known_value(value).is_none_or(is_narrow)
    }

    fn operation_of(&self, value: Val) -> Option<(IntOp, [Val; 2])> {
        let (index, operands) = self.deferred.get(&value)?.operation?;
        Some((wide::OPERATIONS[index], operands))
    }

    fn may_be_unsigned(&self, value: Val) -> bool {
        self.operation_of(value).is_none()
            && self.known_value(value).is_none_or(|known| wide::classify(known) == wide::UNSIGNED)
    }

    /// The operand of `&` that is best taken as unsigned, and the other one.
    fn choose_mask(&self, left: Val, right: Val) -> Option<(Val, Val)> {
        let orders = [(right, left), (left, right)].into_iter().filter(|order| self.may_be_unsigned(order.0));
        orders.max_by_key(|order| self.known_value(order.0).is_some())
    }

    /// The low word of an Integer that is required to be `wide::UNSIGNED`, or `wide::NARROW`.
    fn low_word(&mut self, value: Val, kind: i64) -> Flow {
        match (self.deferred.get(&value), self.known_value(value)) {
            (Some(deferred), _) if kind == wide::NARROW || deferred.operation.is_none() => return Ok(deferred.low_word),
            (_, Some(known)) if wide::classify(known) <= kind => return Ok(self.word(wide::low_word(known) as i64)),
            _ => {}
        }
        let of_fixnum = |builder: &mut Self| {
            let (word, zero) = (builder.untag(value), builder.word(0));
            let is_unsigned = builder.compare(Cond::Le, zero, word);
            if kind == wide::UNSIGNED {
                builder.guard(is_unsigned, Reason::OtherValue).map(|()| word)
            } else {
                Ok(word)
            }
        };
        let of_bignum = |builder: &mut Self| {
            if builder.seen() & seen::OTHER == 0 {
                return builder.leave(Reason::NotFixnum);
            }
            let actual = builder.call_on_words(helper!(wide::classify), &[value]);
            let is_expected = builder.compare_with(Cond::Le, actual, kind);
            builder.guard(is_expected, Reason::OtherValue)?;
            Ok(builder.call_on_words(helper!(wide::low_word), &[value]))
        };
        let is_fixnum = self.test(Test::Fixnum, value);
        self.fork(is_fixnum, of_fixnum, of_bignum)
    }

    fn unsigned_words<const N: usize>(&mut self, mut values: [Val; N]) -> Flow<[Val; N]> {
        for value in &mut values {
            *value = self.low_word(*value, wide::UNSIGNED)?;
        }
        Ok(values)
    }

    fn call_on_words(&mut self, (name, address): (&str, u64), operands: &[Val]) -> Val {
        let op = self.add_call(Callee::Pure(address), name, 0);
        self.emit(op, operands, Repr::Word, Type::WORD)
    }

    fn add_deferred(&mut self, (name, address): (&str, u64), operands: &[Val], deferred: Deferred) -> Val {
        let op = self.add_call(Callee::Deferred(address), name, 0);
        self.state.newest = None;
        let integer = self.emit(op, operands, Repr::Tagged, INTEGER);
        self.deferred.insert(integer, deferred);
        integer
    }

    /// The Integer for an unsigned word that is at most `limit`.
    fn unsigned_integer(&mut self, word: Val, limit: u64) -> Val {
        if limit <= Value::FIXNUM_MAX as u64 {
            self.refine(word, Type::range(0, limit as i64));
            return self.tag(word);
        }
        self.add_deferred(helper!(wide::from_unsigned), &[word], Deferred { low_word: word, operation: None, depth: 0 })
    }

    /// The most that a word can be, taken as unsigned.
    fn limit_of(&self, word: Val) -> u64 {
        Some(self.type_of(word)).filter(|ty| ty.min >= 0).map_or(u64::MAX, |ty| ty.max as u64)
    }

    fn mask(&mut self, value: Val, mask: Val) -> Flow {
        let (word, mask) = (self.low_word(value, wide::NARROW)?, self.low_word(mask, wide::UNSIGNED)?);
        Ok(self.mask_word(word, mask))
    }

    fn mask_word(&mut self, word: Val, mask: Val) -> Val {
        let masked = self.int(IntOp::And, word, mask, Repr::Word, Type::WORD);
        self.unsigned_integer(masked, self.limit_of(mask))
    }

    fn on_unsigned(&mut self, op: IntOp, left: Val, right: Val) -> Flow {
        let [left, right] = self.unsigned_words([left, right])?;
        let word = self.int(op, left, right, Repr::Word, Type::WORD);
        Ok(self.unsigned_integer(word, u64::MAX))
    }

    fn word_shift_count(&mut self, count: Val) -> Flow {
        self.require_fixnum(count)?;
        let count = self.untag(count);
        let is_small = self.compare_with(Cond::Below, count, WORD_BITS);
        self.guard(is_small, Reason::OtherValue).map(|()| count)
    }

    fn wide_shift_right(&mut self, left: Val, count: Val) -> Flow {
        let (word, count) = (self.low_word(left, wide::UNSIGNED)?, self.word_shift_count(count)?);
        let shifted = self.int(IntOp::Shr, word, count, Repr::Word, Type::WORD);
        Ok(self.unsigned_integer(shifted, u64::MAX >> self.type_of(count).min.clamp(0, WORD_BITS - 1)))
    }

    fn defer(&mut self, op: IntOp, left: Val, right: Val) -> Option<Flow> {
        let fits_shift = |count: Value| op != IntOp::Shl || count.as_fixnum().is_some_and(|it| (0..=128).contains(&it));
        if let Some((left, right)) = self.known_value(left).zip(self.known_value(right)) {
            return fits_shift(right).then(|| Ok(self.constant(wide::exact(index_of(op), left, right))));
        }
        let depth = [left, right].iter().filter_map(|value| self.deferred.get(value)).map(|it| it.depth + 1).max();
        let depth = Some(depth.unwrap_or(0)).filter(|&depth| depth < DEEPEST)?;
        let mut build = || {
            let ours = self.low_word(left, wide::NARROW)?;
            let theirs =
                if op == IntOp::Shl { self.word_shift_count(right)? } else { self.low_word(right, wide::NARROW)? };
            let low_word = self.int(op, ours, theirs, Repr::Word, Type::WORD);
            let operands = [self.word(index_of(op) as i64), left, right];
            let deferred = Deferred { low_word, operation: Some((index_of(op), [left, right])), depth };
            Ok(self.add_deferred(helper!(wide::exact), &operands, deferred))
        };
        Some(build())
    }

    fn wide_remainder(&mut self, left: Val, divisor: Val) -> Option<Flow> {
        let known = self.known_value(divisor).and_then(|known| u128::try_from(known.as_bigint()?).ok());
        if let Some(mask) = known.filter(|it| it.is_power_of_two()).and_then(|it| u64::try_from(it - 1).ok()) {
            let mask = self.word(mask as i64);
            return Some(self.low_word(left, wide::NARROW).map(|word| self.mask_word(word, mask)));
        }
        let (zero, one) = (self.constant(0), self.constant(1));
        let (product, addend) = match self.operation_of(left) {
            Some((IntOp::Add, [addend, product])) if self.operation_of(product).is_some() => (product, addend),
            Some((IntOp::Add, [product, addend])) => (product, addend),
            _ => (left, zero),
        };
        let [ours, theirs] =
            self.operation_of(product).filter(|it| it.0 == IntOp::Mul).map_or([product, one], |it| it.1);
        let operands = [ours, theirs, addend, divisor];
        operands.iter().all(|&operand| self.may_be_unsigned(operand)).then(|| {
            let words = self.unsigned_words(operands)?;
            let is_zero = self.compare_with(Cond::Eq, words[3], 0);
            let is_divisor = self.not(is_zero);
            self.guard(is_divisor, Reason::OtherValue)?;
            let remainder = self.call_on_words(helper!(wide::product_modulo), &words);
            Ok(self.unsigned_integer(remainder, self.limit_of(words[3]).saturating_sub(1)))
        })
    }
}
