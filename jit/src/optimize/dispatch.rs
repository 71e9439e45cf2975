//! Finding out, by tests or from what is known, which class a value has and which method a call reaches.

use super::calls::Invocation;
use super::memory::{Alias, Field};
use super::tables::ObjectKind;
use super::{Builder, Flow};
use crate::ir::{Cond, IntOp, Kinds, Reason, Repr, Test, Type, Val};
use crate::stability::{self, Subject};
use crate::unit::Assumption;
use tancho_frontend::CallKind;
use tancho_interp::profile::seen;
use tancho_vm::call::CallSite;
use tancho_vm::heap::{Header, Kind};
use tancho_vm::{Body, ClassId, Gc, Id, Method, Value, Visibility, class};

/// Among more classes than this, the first few that a site saw are not worth testing for.
const MOST_OTHER_CLASSES: u32 = 16;

/// By the low bits of an immediate.
static IMMEDIATE_CLASSES: [ClassId; 32] = {
    let (mut classes, mut bits) = ([class::FALSE_CLASS; 32], 0);
    while bits < classes.len() as u64 {
        classes[bits as usize] = match bits {
            _ if bits & 1 == 1 => class::INTEGER,
            _ if bits & 3 == 2 => class::FLOAT,
            Value::SYMBOL_TAG => class::SYMBOL,
            _ if bits == Value::NIL.bits() => class::NIL_CLASS,
            _ if bits == Value::TRUE.bits() => class::TRUE_CLASS,
            _ => class::FALSE_CLASS,
        };
        bits += 1;
    }
    classes
};

/// The kind of cell that every instance of `class` is, for the classes where that is certain.
fn kind_of_class(class: ClassId) -> Option<Kind> {
    [(class::ARRAY, Kind::Array), (class::STRING, Kind::String), (class::HASH, Kind::Hash), (class::PROC, Kind::Proc)]
        .into_iter()
        .find_map(|(known, kind)| (known == class).then_some(kind))
}

impl Builder<'_> {
    /// The class that method lookup on `value` starts from, if the graph knows it.
    pub fn known_class(&mut self, value: Val) -> Option<ClassId> {
        if let Some(constant) = self.known_value(value) {
            let class = constant.class_id();
            return if constant.is_heap() && !constant.is_float() {
                self.instance_type(class).class
            } else {
                Some(class)
            };
        }
        self.state.object(value).map_or_else(|| self.type_of(value).exact_class(), |object| object.kind.class())
    }

    /// Whether a heap object's class is `class`.
    pub fn has_class_id(&mut self, object: Val, class: ClassId) -> Val {
        let (id, wanted) = (self.load(object, Field::CLASS), self.class_word(class));
        self.built.roots.push(class.value());
        self.compare(Cond::Eq, id, wanted)
    }

    /// The id of any value's class, without a branch.
    pub fn class_id_of(&mut self, value: Val) -> Val {
        let is_heap = self.test(Test::Heap, value);
        if self.known_truth(is_heap) == Some(true) {
            return self.load(value, Field::CLASS);
        }
        let (value, table) =
            (self.tagged(value), self.address_of(&raw const IMMEDIATE_CLASSES, "classes of immediates"));
        let tag = self.bits(IntOp::And, value, IMMEDIATE_CLASSES.len() as i64 - 1);
        let offset = self.bits(IntOp::Shl, tag, size_of::<ClassId>().ilog2().into());
        let in_table = self.int(IntOp::Add, table, offset, Repr::Word, Type::WORD);
        let in_header = self.bits(IntOp::Add, value, Header::CLASS_OFFSET.into());
        let address = self.select(is_heap, in_header, in_table);
        self.load_afresh(address, Field { offset: 0, ..Field::CLASS })
    }

    fn learn_class(&mut self, object: Val, class: ClassId) {
        let (ty, id) = (self.instance_type(class), self.class_word(class));
        self.refine(object, ty);
        if ty.class.is_none() {
            self.remember(object, Alias::Class, id);
        }
    }

    fn is_immediate_instance(&mut self, value: Val, kinds: Kinds) -> Val {
        match kinds {
            Kinds::FIXNUM => self.test(Test::Fixnum, value),
            Kinds::FLOAT => self.test(Test::Float, value),
            Kinds::SYMBOL => self.test(Test::Symbol, value),
            Kinds::NIL => self.is_value(value, Value::NIL),
            _ => self.is_value(value, (kinds == Kinds::TRUE).into()),
        }
    }

    /// Requires an instance of exactly `class`. For Integer, that means a Fixnum.
    pub fn require_class(&mut self, value: Val, class: ClassId) -> Flow<()> {
        match (Type::of_immediate_class(class).map(|ty| ty.kinds), self.known_class(value)) {
            (Some(Kinds::FIXNUM), _) => self.require_fixnum(value),
            (_, Some(known)) if known == class => Ok(()),
            (_, Some(_)) => self.give_up(Reason::OtherClass),
            (Some(Kinds::FLOAT), _) => self.require_float(value).map(drop),
            (Some(kinds), _) => {
                let matches = self.is_immediate_instance(value, kinds);
                self.require(matches, Reason::OtherClass)
            }
            (None, _) => {
                let is_heap = self.test(Test::Heap, value);
                self.require(is_heap, Reason::OtherClass)?;
                let matches = self.has_class_id(value, class);
                self.require(matches, Reason::OtherClass)?;
                self.learn_class(value, class);
                Ok(())
            }
        }
    }

    /// Whether a heap object is a cell of `kind`.
    fn has_kind(&mut self, object: Val, kind: Kind) -> Val {
        let known = match self.state.object(object).map(|object| object.kind) {
            Some(ObjectKind::Plain { .. }) => Some(Kind::Object),
            _ => self.known_value(object).and_then(Value::header).map(Header::kind),
        };
        if let Some(known) = known.or_else(|| self.known_class(object).and_then(kind_of_class)) {
            return self.truth(known == kind);
        }
        // The kind of a cell never changes.
        let flags = self.load_once(object, Field::raw(Alias::Other, 0, crate::ir::Width::Byte, Type::WORD));
        let bits = self.bits(IntOp::And, flags, Header::KIND_MASK as i64);
        self.compare_with(Cond::Eq, bits, (kind as i64) << Header::KIND_SHIFT)
    }

    pub fn is_kind(&mut self, value: Val, kind: Kind) -> Flow {
        let may_be_object = self.type_of(value).may_be(Kinds::OBJECT);
        let is_heap = if may_be_object { self.test(Test::Heap, value) } else { self.truth(false) };
        self.fork(is_heap, |builder| Ok(builder.has_kind(value, kind)), |builder| Ok(builder.truth(false)))
    }

    pub fn require_kind(&mut self, value: Val, kind: Kind) -> Flow<()> {
        let is_heap = self.test(Test::Heap, value);
        self.require(is_heap, Reason::OtherClass)?;
        let matches = self.has_kind(value, kind);
        self.require(matches, Reason::OtherClass)?;
        self.refine(value, Type::OBJECT);
        Ok(())
    }

    /// Builds `case` for each of `classes`, which has those of immediates first, and requires one to apply.
    pub fn by_class(&mut self, value: Val, classes: &[ClassId], case: &dyn Fn(&mut Self, ClassId) -> Flow) -> Flow {
        let Some((&class, others)) = classes.split_first() else { return self.give_up(Reason::OtherClass) };
        if others.is_empty() {
            self.require_class(value, class)?;
            return case(self, class);
        }
        let otherwise = |builder: &mut Self| builder.by_class(value, others, case);
        if let Some(ty) = Type::of_immediate_class(class) {
            let matches = self.is_immediate_instance(value, ty.kinds);
            return self.fork(matches, |builder| case(builder, class), otherwise);
        }
        let is_heap = self.test(Test::Heap, value);
        self.require(is_heap, Reason::OtherClass)?;
        let matches = self.has_class_id(value, class);
        let on_match = |builder: &mut Self| {
            builder.learn_class(value, class);
            case(builder, class)
        };
        self.fork(matches, on_match, otherwise)
    }

    /// Whether `name` is still the core library's method for `class`, which the unit then relies on.
    pub fn assume_core(&mut self, class: ClassId, name: Id) -> bool {
        self.assume_method(class, name);
        class.runs_built_in_at(self.frame().code.cref, name)
    }

    /// The method of this name, whatever its visibility. The unit relies on it staying so.
    pub fn assume_method(&mut self, class: ClassId, name: Id) -> Option<Gc<Method>> {
        let method = class.find_method(name);
        self.assume(Assumption::Method { class, name, method });
        method
    }

    /// The method that `site` reaches for instances of `class`, unless the call is refused.
    fn assume_target(&mut self, site: &CallSite, class: ClassId) -> Option<Gc<Method>> {
        if matches!(site.call.kind, CallKind::Super | CallKind::ImplicitSuper) || site.code.cref.has_refinements() {
            self.assume(Assumption::Target { site, name: site.name, class, method: site.find_any(class) });
        } else {
            self.assume_method(class, site.lookup_name(class));
        }
        site.find(class).or_else(|| {
            let method = site.find_any(class).filter(|method| method.visibility == Visibility::Protected)?;
            let caller = self.frame().registers[tancho_frontend::Reg::SELF.index()]?;
            self.known_class(caller).is_some_and(|caller| caller.inherits(method.owner)).then_some(method)
        })
    }

    /// The receiver classes worth a path of their own, and whether a general path is needed too.
    fn expected_classes(&mut self, site: &CallSite, receiver: Val) -> (Vec<ClassId>, bool) {
        let (profile, ty) = (self.seen(), self.type_of(receiver));
        let mut classes: Vec<ClassId> = site.classes().collect();
        let has_bignums = profile & seen::OTHER != 0 && classes.contains(&class::INTEGER);
        if (site.is_megamorphic && site.code.is_prelude()) || site.overflowing_classes() > MOST_OTHER_CLASSES {
            classes.clear();
        }
        classes.extend((profile & (seen::INT_INT | seen::INT_FLOAT) != 0).then_some(class::INTEGER));
        classes.extend((profile & (seen::FLOAT_FLOAT | seen::FLOAT_INT) != 0).then_some(class::FLOAT));
        classes.extend(self.known_value(receiver).map(Value::class_id));
        classes.retain(|&class| ty.may_be(Type::of_immediate_class(class).map_or(Kinds::OBJECT, |ty| ty.kinds)));
        classes.sort_by_key(|&class| (Type::of_immediate_class(class).is_none(), class));
        classes.dedup();
        let needs_general = site.is_megamorphic || has_bignums || classes.is_empty() || self.is_cautious();
        (classes, needs_general)
    }

    /// Builds the call of `site`.
    pub fn dispatch(&mut self, site: &CallSite, call: &Invocation) -> Flow {
        let case = |builder: &mut Self, class| {
            let is_stable = !stability::keeps_changing(Subject::Method(class, site.lookup_name(class)));
            match is_stable.then(|| builder.assume_target(site, class)).flatten() {
                Some(method) => builder.call_method(method, class, call),
                None => builder.call_generally(),
            }
        };
        if let Some(class) = self.known_class(call.receiver) {
            return case(self, class);
        } else if let Some(method) = site.only_method().filter(|_| self.seen() & seen::NUMBERS == 0) {
            return self.attempt(true, |builder| builder.call_inherited(site, method, call), Self::call_generally);
        }
        let (classes, needs_general) = self.expected_classes(site, call.receiver);
        let fast = |builder: &mut Self| match builder.shared_target(site, &classes) {
            Some(method) => {
                builder.by_class(call.receiver, &classes, &|builder, _| Ok(builder.constant(Value::NIL)))?;
                builder.call_body(method, call)
            }
            None => {
                let fan_out = builder.fan_out;
                builder.fan_out *= classes.len() + usize::from(site.is_megamorphic);
                let result = builder.by_class(call.receiver, &classes, &case);
                builder.fan_out = fan_out;
                result
            }
        };
        self.attempt(needs_general, fast, |builder| builder.call_any_class(site, call))
    }

    /// The Ruby method that all of several classes lead to, unless each is worth a copy of the call.
    fn shared_target(&mut self, site: &CallSite, classes: &[ClassId]) -> Option<Gc<Method>> {
        let is_plain = |method: &Gc<Method>| method.intrinsic().is_none() && !matches!(method.body, Body::Builtin(_));
        let method = site.find(*classes.get(1).filter(|_| self.is_quick())?).filter(is_plain)?;
        let leads_there = |&class: &ClassId| {
            site.find(class) == Some(method)
                && !stability::keeps_changing(Subject::Method(class, site.lookup_name(class)))
        };
        classes
            .iter()
            .all(leads_there)
            .then(|| classes.iter().for_each(|&class| _ = self.assume_target(site, class)))?;
        Some(method)
    }
}
