//! The methods that every object has: identity, class tests, freezing and `respond_to?`.

use super::Plain;
use crate::ir::{IntOp, Kinds, Reason, Repr, Test, Type, Val};
use crate::optimize::calls::Invocation;
use crate::optimize::memory::{Alias, Field};
use crate::optimize::tables::ObjectKind;
use crate::optimize::{Builder, Flow};
use crate::runtime::{self, helper};
use crate::unit::Assumption;
use tancho_frontend::BinaryOp;
use tancho_vm::heap::{Header, Kind};
use tancho_vm::intrinsic::{Intrinsic, ObjectOp};
use tancho_vm::{ClassId, Gc, Method, Module, Value, Visibility, class, id};

/// The layout of a Struct or Data that has just its members.
fn record_layout(class: ClassId) -> Option<u32> {
    let record = tancho_vm::record::Layout::of(*class)?;
    Some(record.shape?.layout() | if record.is_data { Header::FROZEN } else { 0 })
}

impl<'a> Builder<'a> {
    /// `value.is_a?(module)`, if `module` is a constant.
    pub fn is_a(&mut self, value: Val, class: Option<ClassId>, module: Val) -> Option<Flow> {
        let module: Module = self.known_value(module)?.cast()?;
        if let Some(class) = class.or_else(|| self.known_class(value)) {
            let inherits = class.inherits(module);
            if !inherits && !module.is_class() {
                self.assume(Assumption::Excludes(class, module));
            }
            return Some(Ok(self.truth(inherits)));
        }
        let ask = |builder: &mut Self| {
            let module = builder.constant(module);
            let answer = builder.call_leaf(helper!(runtime::is_a), &[value, module], Type::BOOL);
            Ok(builder.truthy(answer))
        };
        Some(match module.id() {
            class::FLOAT => Ok(self.test(Test::Float, value)),
            class::SYMBOL => Ok(self.test(Test::Symbol, value)),
            class::NIL_CLASS => Ok(self.is_value(value, Value::NIL)),
            class::ARRAY => self.is_kind(value, Kind::Array),
            class::STRING => self.is_kind(value, Kind::String),
            class::HASH => self.is_kind(value, Kind::Hash),
            class::INTEGER => {
                let (is_fixnum, is_heap) = (self.test(Test::Fixnum, value), self.test(Test::Heap, value));
                let is_bignum = |builder: &mut Self| {
                    builder.fork(
                        is_heap,
                        |builder| Ok(builder.has_class_id(value, class::INTEGER)),
                        |builder| Ok(builder.truth(false)),
                    )
                };
                self.fork(is_fixnum, |builder| Ok(builder.truth(true)), is_bignum)
            }
            class::NUMERIC => {
                let is_fixnum = self.test(Test::Fixnum, value);
                self.fork(is_fixnum, |builder| Ok(builder.truth(true)), ask)
            }
            id if module.is_class()
                && matches!(module.allocator(), class::Allocator::Plain)
                && Assumption::NoSubclasses(id).holds()
                && self.instance_type(id).class.is_some() =>
            {
                self.assume(Assumption::NoSubclasses(id));
                let is_heap = self.test(Test::Heap, value);
                self.fork(is_heap, |builder| Ok(builder.has_class_id(value, id)), |builder| Ok(builder.truth(false)))
            }
            _ => ask(self),
        })
    }

    /// `value.class`.
    pub fn class_of(&mut self, value: Val) -> Val {
        match self.known_class(value) {
            Some(class) => self.constant(class.real_class()),
            None => self.call_leaf(helper!(runtime::class_of), &[value], Type::OBJECT),
        }
    }

    /// `value.instance_of?(module)`, if `module` is a constant.
    fn is_instance(&mut self, value: Val, module: Val) -> Option<Flow> {
        self.known_value(module)?.cast::<Module>()?;
        let class = self.class_of(value);
        Some(Ok(self.identical(class, module)))
    }

    /// `value.respond_to?(name)`, by a helper unless that has to run Ruby code.
    fn ask_responds_to(&mut self, value: Val, name: Val, plain: Plain<'_, 'a>) -> Flow {
        if self.frame().code.cref.has_refinements() {
            return plain(self);
        }
        self.speculate(false, plain, |builder| match builder.known_value(name).and_then(Value::as_symbol) {
            Some(name) if !builder.is_quick() => builder.listed_response(value, name),
            _ => builder.try_leaf(helper!(runtime::responds_to), &[value, name], Type::BOOL),
        })
    }

    fn compares_identity(&mut self, class: ClassId) -> bool {
        self.assume_method(class, id!("==")).is_some_and(|method| method.performs(ObjectOp::Identical))
    }

    pub fn object_method(&mut self, op: ObjectOp, class: ClassId, call: &Invocation, plain: Plain<'_, 'a>) -> Flow {
        use ObjectOp::*;
        let this = call.receiver;
        let is_plain_object = !class.is_singleton()
            && matches!(class.allocator(), class::Allocator::Plain)
            && self.type_of(this).is(Kinds::OBJECT);
        match (op, &call.args[..]) {
            (HasInstance, &[other]) => self.is_a(other, None, this).unwrap_or_else(|| plain(self)),
            (Identical, &[other]) if class != class::FLOAT => Ok(self.identical(this, other)),
            (CaseEquals, &[other]) if class != class::FLOAT && self.compares_identity(class) => {
                Ok(self.identical(this, other))
            }
            (Differs, &[other]) if class != class::FLOAT && self.compares_identity(class) => {
                let is_same = self.identical(this, other);
                Ok(self.not(is_same))
            }
            (Differs, &[other])
                if self.type_of(this).is(Kinds::FIXNUM.with(Kinds::FLOAT)) && self.assume_core(class, id!("==")) =>
            {
                self.numeric_operator(BinaryOp::Ne, this, other, plain)
            }
            (Not, []) => {
                let truthy = self.truthy(this);
                Ok(self.not(truthy))
            }
            (IsNil | IsNotNil, []) => Ok(self.truth(op == IsNil)),
            (IsA, &[module]) => self.is_a(this, Some(class), module).unwrap_or_else(|| plain(self)),
            (Class, []) => Ok(self.constant(class.real_class())),
            (Initialize, []) => Ok(self.constant(Value::NIL)),
            (Freeze, []) if self.freeze_virtual(this) => Ok(this),
            (Freeze, []) if is_plain_object => self.freeze(this),
            (Itself, []) => Ok(this),
            (IsLambda, []) if let Some(block) = self.known_proc(this) => Ok(self.truth(block.lambda)),
            (RespondsTo, &[name]) => {
                self.responds_to(class, name).map_or_else(|| self.ask_responds_to(this, name, plain), Ok)
            }
            (IsInstance, &[module]) => self.is_instance(this, module).unwrap_or_else(|| plain(self)),
            (Covers, &[value]) if class == class::RANGE && self.may_cover_fixnums(this, value) => {
                self.speculate(false, plain, |builder| builder.range_covers(this, value))
            }
            (Members, []) if let Some(layout) = record_layout(class) => self.speculate(false, plain, |builder| {
                builder.require_slots(this, layout).map(|members| builder.new_object(ObjectKind::Array, &members))
            }),
            _ => plain(self),
        }
    }

    /// Does the work of `method`, if that takes no knowledge of the receiver's class.
    pub fn method_of_any_object(&mut self, method: Gc<Method>, call: &Invocation) -> Option<Flow> {
        let is_plain = call.is_plain() && self.known_value(call.block) == Some(Value::NIL);
        let Intrinsic::Object(op) = self.intrinsic_of(method).filter(|_| is_plain)? else { return None };
        match (op, &call.args[..]) {
            (ObjectOp::Identical, &[other]) => Some(Ok(self.identical(call.receiver, other))),
            (ObjectOp::IsA, &[module]) => self.is_a(call.receiver, None, module),
            (ObjectOp::IsInstance, &[module]) => self.is_instance(call.receiver, module),
            (ObjectOp::RespondsTo, &[name]) => {
                Some(self.ask_responds_to(call.receiver, name, &|it| it.call_body(method, call)))
            }
            (ObjectOp::Class, []) => Some(Ok(self.class_of(call.receiver))),
            (ObjectOp::IsNotNil, []) => Some(Ok(self.truth(false))),
            (ObjectOp::Initialize, []) => Some(Ok(self.constant(Value::NIL))),
            _ => None,
        }
    }

    fn freeze_virtual(&mut self, object: Val) -> bool {
        let Some(ObjectKind::Plain { layout, .. }) = self.state.object_mut(object).map(|object| &mut object.kind)
        else {
            return false;
        };
        *layout |= Header::FROZEN;
        true
    }

    /// `object.freeze`, for an object without a singleton class to freeze too.
    fn freeze(&mut self, object: Val) -> Flow {
        let frozen = self.word(Header::FROZEN as i64);
        let known = self.recall(object, Alias::Layout).and_then(|layout| self.known_int(layout));
        let flags = self.load_afresh(object, Field::FLAGS);
        let flags = self.int(IntOp::Or, flags, frozen, Repr::Word, Type::WORD);
        self.initialise(object, Field::FLAGS, flags);
        self.state.checkpoint = None;
        if self.state.newest != Some(object) || known.is_none() {
            self.forget(Alias::Layout);
        }
        if let Some(layout) = known {
            let layout = self.layout_word(layout as u32 | Header::FROZEN);
            self.remember(object, Alias::Layout, layout);
        }
        Ok(object)
    }

    /// `respond_to?`, if the class's methods settle it.
    fn responds_to(&mut self, class: ClassId, name: Val) -> Option<Val> {
        let name = self.known_value(name)?.as_symbol()?;
        let is_public = self.assume_method(class, name).is_some_and(|method| method.visibility == Visibility::Public);
        let is_settled = is_public
            || self
                .assume_method(class, id!("respond_to_missing?"))
                .is_none_or(|method| method.is_core() && method.owner.id() == class::KERNEL);
        is_settled.then(|| self.truth(is_public))
    }

    fn may_cover_fixnums(&self, range: Val, value: Val) -> bool {
        let ends = self.known_value(range).and_then(tancho_vm::Range::of);
        self.type_of(value).may_be(Kinds::FIXNUM)
            && ends.is_none_or(|ends| ends.first.is_fixnum() && ends.last.is_fixnum())
    }

    /// Whether a Fixnum lies in a range of Fixnums. The range's layout and ends are required to be so.
    pub fn range_covers(&mut self, range: Val, value: Val) -> Flow {
        let layout = tancho_vm::Range::shape().layout() | Header::FROZEN;
        let [first, last, exclusive] = self.require_slots(range, layout)?[..] else {
            return self.give_up(Reason::OtherShape);
        };
        [first, last, value].into_iter().try_for_each(|end| self.require_fixnum(end))?;
        let is_exclusive = self.truthy(exclusive);
        let is_after_first = self.comparison(BinaryOp::Ge, value, first);
        let [before, up_to] = [BinaryOp::Lt, BinaryOp::Le].map(|op| self.comparison(op, value, last));
        let (is_before_last, no) = (self.select(is_exclusive, before, up_to), self.truth(false));
        Ok(self.select(is_after_first, is_before_last, no))
    }
}
