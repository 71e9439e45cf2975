//! Core methods that compiled code performs itself. Each declares its operation: see `tancho_vm::intrinsic`.

mod calls;
mod collections;
mod numbers;
mod objects;
mod prelude;

use super::calls::Invocation;
use super::{Builder, Flow};
use crate::ir::Kinds;
use crate::switches::Optimization;
use crate::unit::Assumption;
use tancho_frontend::{Insn, UnaryOp};
use tancho_vm::intrinsic::{HashOp, Intrinsic};
use tancho_vm::{ClassId, Gc, Id, Method, Value, class};

/// Builds the ordinary call of the method.
pub type Plain<'a, 'b> = &'a dyn Fn(&mut Builder<'b>) -> Flow;

impl<'a> Builder<'a> {
    /// Operators that need no method lookup: `!` and `nil?` while nothing overrides them.
    pub fn universal_operator(&mut self, insn: &Insn, call: &Invocation) -> Option<Flow> {
        let code = self.frame().code;
        match *insn {
            Insn::Unary { op: op @ (UnaryOp::Not | UnaryOp::IsNil), .. } if !code.cref.has_refinements() => {
                let name = Id::new(op.method_name());
                if !code.is_prelude() {
                    tancho_vm::class::is_built_in_everywhere(name)
                        .then(|| self.assume(Assumption::BuiltInEverywhere(name)))?;
                }
                if op == UnaryOp::IsNil {
                    return Some(Ok(self.is_value(call.receiver, Value::NIL)));
                }
                let truthy = self.truthy(call.receiver);
                Some(Ok(self.not(truthy)))
            }
            _ => None,
        }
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
