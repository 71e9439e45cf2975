//! Core methods that compiled code performs itself. Each declares its operation: see `tancho_vm::intrinsic`.

mod calls;
mod collections;
mod numbers;
mod objects;
mod prelude;

use super::calls::Invocation;
use super::memory::{Alias, Field};
use super::{Builder, Flow};
use crate::ir::{Cond, IntOp, Kinds, Reason, Repr, Test, Type, Val, Width};
use crate::runtime::{self, helper};
use crate::switches::Optimization;
use crate::unit::Assumption;
use tancho_frontend::{Insn, UnaryOp};
use tancho_vm::class::Universal;
use tancho_vm::intrinsic::{HashOp, Intrinsic};
use tancho_vm::{ClassId, Gc, Method, Value, class};

/// Builds the ordinary call of the method.
pub type Plain<'a, 'b> = &'a dyn Fn(&mut Builder<'b>) -> Flow;

impl<'a> Builder<'a> {
    /// Operators that need no method lookup: `!` and `nil?`.
    pub fn universal_operator(&mut self, insn: &Insn, call: &Invocation) -> Option<Flow> {
        let (code, value) = (self.frame().code, call.receiver);
        let method = match *insn {
            _ if code.cref.has_refinements() => return None,
            Insn::Unary { op: UnaryOp::Not, .. } => Universal::Not,
            Insn::Unary { op: UnaryOp::IsNil, .. } => Universal::IsNil,
            _ => return None,
        };
        let answer = |builder: &mut Self| {
            if method == Universal::IsNil {
                return builder.is_value(value, Value::NIL);
            }
            let truthy = builder.truthy(value);
            builder.not(truthy)
        };
        if code.is_prelude() {
            return Some(Ok(answer(self)));
        } else if class::is_built_in_everywhere(method.name()) {
            self.assume(Assumption::BuiltInEverywhere(method.name()));
            return Some(Ok(answer(self)));
        } else if self.known_class(value).is_some() || !method.holds_for_immediates() {
            return None;
        }
        self.assume(Assumption::BuiltInForImmediates(method));
        let by_table = |builder: &mut Self| builder.require_universal(method, value).map(|()| answer(builder));
        Some(self.attempt(self.is_cautious(), by_table, |builder| {
            let operands = [builder.word(method as i64), value];
            builder.call_leaf(helper!(runtime::learn_universal), &operands, Type::of(Kinds::NIL));
            builder.call_generally()
        }))
    }

    /// Requires an immediate, or an instance of a class that is known to run the built-in method.
    fn require_universal(&mut self, method: Universal, value: Val) -> Flow<()> {
        let is_heap = self.test(Test::Heap, value);
        let check_class = |builder: &mut Self| {
            let (table, id) = (builder.address_of(Universal::table(), "universal"), builder.load(value, Field::CLASS));
            let address = builder.int(IntOp::Add, table, id, Repr::Word, Type::WORD);
            let known = builder.load_afresh(address, Field::raw(Alias::Other, 0, Width::Byte, Type::WORD));
            let bit = builder.bits(IntOp::And, known, method as i64);
            let is_unknown = builder.compare_with(Cond::Eq, bit, 0);
            let is_known = builder.not(is_unknown);
            builder.require(is_known, Reason::OtherClass).map(|()| value)
        };
        let (mut edges, mut immediate) = (Vec::new(), None);
        if self.split(is_heap, |_, edge| immediate = Some(edge)).and_then(|()| check_class(self)).is_ok() {
            edges.push(self.edge(None));
        }
        edges.extend(immediate);
        self.merge(edges).map(drop)
    }

    /// Builds `fast`, with the ordinary call as its slow path if `is_unsure` or if it has failed here before.
    pub fn speculate(&mut self, is_unsure: bool, plain: Plain<'_, 'a>, fast: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.attempt(is_unsure || self.is_cautious(), fast, plain)
    }

    fn intrinsic_of(&self, method: Gc<Method>) -> Option<Intrinsic> {
        method.intrinsic().filter(|_| self.request.switches.is_on(Optimization::Intrinsics))
    }

    /// Calls `method` on an instance of `class`, or does its work.
    pub fn intrinsic(&mut self, method: Gc<Method>, class: ClassId, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        let is_fixnum = class == class::INTEGER && !self.type_of(call.receiver).may_be(Kinds::OBJECT);
        match self.intrinsic_of(method) {
            Some(Intrinsic::Call(op)) => {
                self.forwarding_method(op, (method, class), call).unwrap_or_else(|| plain(self))
            }
            // The block is only for a missing key, so it can stay virtual.
            Some(Intrinsic::Hash(HashOp::Fetch)) if call.is_plain() && call.args.len() == 1 => {
                self.hash_method(HashOp::Fetch, class, call, plain)
            }
            _ if !call.is_plain() || self.known_value(call.block) != Some(Value::NIL) => plain(self),
            Some(Intrinsic::Number(op)) if is_fixnum => self.integer_method(op, call, plain),
            Some(Intrinsic::Number(op)) if class == class::FLOAT => self.float_method(op, call, plain),
            Some(Intrinsic::Math(op)) => self.math_function(op, call, plain),
            Some(Intrinsic::Array(op)) => self.array_method(op, call, plain),
            Some(Intrinsic::String(op)) => self.string_method(op, call, plain),
            Some(Intrinsic::Hash(op)) => self.hash_method(op, class, call, plain),
            Some(Intrinsic::Object(op)) => self.object_method(op, class, call, plain),
            Some(Intrinsic::Prelude(op)) => self.prelude_helper(op, call, plain),
            Some(Intrinsic::Number(_)) | None => plain(self),
        }
    }
}
