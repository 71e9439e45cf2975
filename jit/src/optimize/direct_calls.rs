//! Calls that have seen many classes, or many names, and find their code in the table of `DirectCall`s.
//!
//! Each site then has an indirect call of its own, which the processor predicts apart from the others. The search is
//! a score of nodes, so quickly compiled units leave it to the runtime.

use super::calls::Invocation;
use super::memory::{Alias, Field};
use super::{Builder, Flow};
use crate::ir::{Callee, Cond, IntOp, Reason, Repr, Test, Type, Val, Width};
use crate::runtime::{self, DirectCall, helper};
use std::mem::offset_of;
use tancho_frontend::CallKind;
use tancho_vm::call::{Binding, CallSite};
use tancho_vm::{Body, ClassId, Gc, Id, Method, Value, class};

/// Whether the site finds its method by the class and the name alone, and passes just its operands.
fn is_ordinary(site: &CallSite) -> bool {
    matches!(site.call.kind, CallKind::Public | CallKind::Function | CallKind::Variable)
        && site.is_plain()
        && site.binding == Binding::Open
        && !site.code.cref.has_refinements()
}

impl Builder<'_> {
    /// The call of `site`, for a receiver of any class.
    pub fn call_any_class(&mut self, site: &CallSite, call: &Invocation) -> Flow {
        let is_direct = |class: &ClassId| {
            let body = site.find(*class).map(|method| method.body);
            matches!(body, Some(Body::Code(code)) if code.simple_arity == call.args.len())
        };
        let is_likely = site.overflowing_classes() > 0 && site.classes().filter(is_direct).count() > CallSite::WAYS / 2;
        if self.is_quick() || !is_ordinary(site) || !is_likely {
            return self.call_generally();
        }
        let (name, must_be_public) = (self.word(site.name.bits().into()), site.call.kind == CallKind::Public);
        let listed = |builder: &mut Self| builder.call_listed(name, must_be_public, call, &call.args);
        self.attempt(true, listed, |builder| builder.call_generally_through(helper!(runtime::send_and_list)))
    }

    /// The call of `site`, which is known to reach `method`, and that to be `Kernel#send`. `None` if the table is
    /// unlikely to serve.
    pub fn call_any_name(
        &mut self,
        site: &CallSite,
        method: Gc<Method>,
        class: ClassId,
        call: &Invocation,
    ) -> Option<Flow> {
        let (&symbol, args) = call.args.split_first().filter(|_| call.is_plain())?;
        // The methods of core classes are mostly native.
        if self.is_quick() || !is_ordinary(site) || (class.is_permanent() && class != class::OBJECT) {
            return None;
        }
        let listed = |builder: &mut Self| {
            let is_symbol = builder.test(Test::Symbol, symbol);
            builder.require(is_symbol, Reason::OtherValue)?;
            let symbol = builder.tagged(symbol);
            let name = builder.bits(IntOp::Shr, symbol, Value::SYMBOL_SHIFT.into());
            builder.call_listed(name, false, call, args)
        };
        let general = |builder: &mut Self| {
            let method = builder.internal(method, "method");
            builder.call_through(helper!(runtime::send_by_name_and_list), method)
        };
        Some(self.attempt(true, listed, general))
    }

    /// Requires the table to have the method whose name has these bits, and calls it.
    fn call_listed(&mut self, name: Val, must_be_public: bool, call: &Invocation, args: &[Val]) -> Flow {
        let terms = DirectCall::terms(args.len(), must_be_public) as i64;
        let (class, number) = (self.class_id_of(call.receiver), self.bits(IntOp::Shr, name, Id::KIND_BITS.into()));
        let index = self.bits(IntOp::Sub, number, 1);
        let spread = self.bits(IntOp::Mul, index, DirectCall::NAME_STRIDE as i64);
        let offset = self.bits(IntOp::Add, spread, terms);
        let place = self.int(IntOp::Add, class, offset, Repr::Word, Type::WORD);
        let table = self.address_of(DirectCall::table(), "direct calls");
        let entry = self.table_entry(table, place, DirectCall::COUNT, size_of::<DirectCall>());
        self.require_halves(entry, offset_of!(DirectCall, key), [class, name])?;

        let versions = self.address_of(class::name_versions(), "versions of names");
        let version = self.table_entry(versions, index, class::MOST_NAMES, size_of::<u32>());
        let version = self.load_afresh(version, Field::raw(Alias::Other, 0, Width::Half, Type::WORD));
        let terms = self.word(terms);
        self.require_halves(entry, offset_of!(DirectCall, stamp), [version, terms])?;

        let code =
            self.load_afresh(entry, Field::raw(Alias::Other, offset_of!(DirectCall, code), Width::Word, Type::WORD));
        Ok(self.call_entry((Callee::Code, "listed method"), [code, call.receiver, call.block], args, None))
    }

    /// The item at `index`, modulo `count`, of a table of items of `size` bytes. Both are powers of two.
    fn table_entry(&mut self, table: Val, index: Val, count: usize, size: usize) -> Val {
        let index = self.bits(IntOp::And, index, count as i64 - 1);
        let offset = self.bits(IntOp::Shl, index, size.ilog2().into());
        self.int(IntOp::Add, table, offset, Repr::Word, Type::WORD)
    }

    fn require_halves(&mut self, entry: Val, offset: usize, [high, low]: [Val; 2]) -> Flow<()> {
        let high = self.bits(IntOp::Shl, high, u32::BITS.into());
        let wanted = self.int(IntOp::Or, high, low, Repr::Word, Type::WORD);
        let found = self.load_afresh(entry, Field::raw(Alias::Other, offset, Width::Word, Type::WORD));
        let is_listed = self.compare(Cond::Eq, found, wanted);
        self.require(is_listed, Reason::OtherClass)
    }
}
