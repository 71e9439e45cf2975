//! Assignment in all its forms. Each evaluates its left side to a `Place`, and then reads and writes that.

use super::arguments::argument_nodes;
use super::call::{binary_op, call_kind};
use super::collection::is_single;
use super::expression::{effects, effects_of_all, join};
use super::*;
use ruby_prism::{ArgumentsNode, MultiWriteNode};

/// Something assignable, whose receiver and indexes have been evaluated.
pub enum Place<'pr> {
    Local(Variable),
    Ivar(Id),
    ClassVariable(Id),
    Global(Id),
    Constant(Id),
    ScopedConstant(Reg, Id),
    /// An attribute or an index. `setter` ends in `=`.
    Accessor {
        kind: CallKind,
        receiver: Reg,
        setter: &'pr [u8],
        arguments: Arguments,
        safe: bool,
    },
    List(Box<Targets<'pr>>),
}

/// The left side of a multiple assignment.
pub struct Targets<'pr> {
    before: Vec<Place<'pr>>,
    rest: Option<Place<'pr>>,
    after: Vec<Place<'pr>>,
}

enum Update<'pr> {
    Set,
    And,
    Or,
    Operator(ConstantId<'pr>),
}

/// Compiles the four assignments to one kind of variable, and returns from the caller if `$node` is one of them.
macro_rules! assignments {
    ($this:ident, $node:ident, $dst:ident, [$($set:ident)?, $and:ident, $or:ident, $operator:ident], |$write:ident| $place:expr) => {
        $(assignments!(@one $this, $node.$set(), $dst, $write, $place, Update::Set);)?
        assignments!(@one $this, $node.$and(), $dst, $write, $place, Update::And);
        assignments!(@one $this, $node.$or(), $dst, $write, $place, Update::Or);
        assignments!(@one $this, $node.$operator(), $dst, $write, $place, Update::Operator($write.binary_operator()));
    };
    (@one $this:ident, $cast:expr, $dst:ident, $write:ident, $place:expr, $update:expr) => {
        if let Some($write) = $cast {
            let place = $place;
            $this.update(place, $update, &$write.value(), $dst);
            return true;
        }
    };
}

impl<'pr> Compiler<'pr> {
    /// Compiles `node` if it is an assignment.
    pub(super) fn assignment(&mut self, node: &Node<'pr>, dst: Dst) -> bool {
        assignments! { self, node, dst,
            [as_local_variable_write_node, as_local_variable_and_write_node,
             as_local_variable_or_write_node, as_local_variable_operator_write_node],
            |write| self.local_place(write.name(), write.depth())
        }
        assignments! { self, node, dst,
            [as_instance_variable_write_node, as_instance_variable_and_write_node,
             as_instance_variable_or_write_node, as_instance_variable_operator_write_node],
            |write| self.ivar_place(write.name())
        }
        assignments! { self, node, dst,
            [as_class_variable_write_node, as_class_variable_and_write_node,
             as_class_variable_or_write_node, as_class_variable_operator_write_node],
            |write| Place::ClassVariable(self.id(write.name()))
        }
        assignments! { self, node, dst,
            [as_global_variable_write_node, as_global_variable_and_write_node,
             as_global_variable_or_write_node, as_global_variable_operator_write_node],
            |write| Place::Global(self.id(write.name()))
        }
        assignments! { self, node, dst,
            [as_constant_write_node, as_constant_and_write_node,
             as_constant_or_write_node, as_constant_operator_write_node],
            |write| Place::Constant(self.id(write.name()))
        }
        assignments! { self, node, dst,
            [as_constant_path_write_node, as_constant_path_and_write_node,
             as_constant_path_or_write_node, as_constant_path_operator_write_node],
            |write| self.scoped_constant_place(write.target().parent(), write.target().name(), None, effects(node))
        }
        assignments! { self, node, dst,
            [, as_call_and_write_node, as_call_or_write_node, as_call_operator_write_node],
            |write| {
                let (setter, safe) = (write.write_name().as_slice(), write.is_safe_navigation());
                self.accessor_place(write.receiver(), setter, None, safe, effects(node))
            }
        }
        assignments! { self, node, dst,
            [, as_index_and_write_node, as_index_or_write_node, as_index_operator_write_node],
            |write| self.accessor_place(write.receiver(), b"[]=", write.arguments(), false, effects(node))
        }
        node.as_multi_write_node().map(|write| self.multiple_assignment(&write, dst)).is_some()
    }

    pub(super) fn local_place(&mut self, name: ConstantId<'pr>, depth: u32) -> Place<'pr> {
        Place::Local(self.variable(name.as_slice(), depth))
    }

    pub(super) fn ivar_name(&self, name: ConstantId<'pr>) -> Id {
        match name.as_slice().strip_prefix(b"@__") {
            Some(hidden) if self.source.prelude => self.intern(&[b"%", hidden].concat()),
            _ => self.id(name),
        }
    }

    pub(super) fn ivar_place(&self, name: ConstantId<'pr>) -> Place<'pr> {
        Place::Ivar(self.ivar_name(name))
    }

    pub(super) fn scoped_constant_place(
        &mut self,
        parent: Option<Node<'pr>>,
        name: Option<ConstantId<'pr>>,
        hint: Dst,
        later: Option<Span>,
    ) -> Place<'pr> {
        let scope = match parent {
            Some(parent) => self.value_near(&parent, hint),
            None => self.immediate(Immediate::ObjectClass),
        };
        Place::ScopedConstant(self.preserve(scope, later), self.intern(name.map_or(b"", |name| name.as_slice())))
    }

    fn accessor_place(
        &mut self,
        receiver: Option<Node<'pr>>,
        setter: &'pr [u8],
        indexes: Option<ArgumentsNode<'pr>>,
        safe: bool,
        later: Option<Span>,
    ) -> Place<'pr> {
        let kind = call_kind(receiver.as_ref());
        let receiver = receiver.map_or(Reg::SELF, |receiver| self.value(&receiver));
        let receiver = self.preserve(receiver, later);
        let mut arguments = self.arguments(&argument_nodes(indexes), None, later);
        // Earlier targets of a multiple assignment are written before this one is.
        arguments.values.iter_mut().for_each(|value| *value = self.preserve(*value, later));
        Place::Accessor { kind, receiver, setter, arguments, safe }
    }

    /// Evaluates a target node. The code in `later` runs before the place is written.
    pub(super) fn place(&mut self, node: &Node<'pr>, later: Option<Span>) -> Place<'pr> {
        match_node! { node;
            as_local_variable_target_node(target) => self.local_place(target.name(), target.depth()),
            as_required_parameter_node(parameter) => self.local_place(parameter.name(), 0),
            as_instance_variable_target_node(target) => self.ivar_place(target.name()),
            as_class_variable_target_node(target) => Place::ClassVariable(self.id(target.name())),
            as_global_variable_target_node(target) => Place::Global(self.id(target.name())),
            as_constant_target_node(target) => Place::Constant(self.id(target.name())),
            as_constant_path_target_node(target) => {
                self.scoped_constant_place(target.parent(), target.name(), None, later)
            },
            as_call_target_node(target) => {
                let (setter, safe) = (target.name().as_slice(), target.is_safe_navigation());
                self.accessor_place(Some(target.receiver()), setter, None, safe, later)
            },
            as_index_target_node(target) => {
                self.accessor_place(Some(target.receiver()), b"[]=", target.arguments(), false, later)
            },
            as_multi_target_node(list) => {
                Place::List(Box::new(self.targets(list.lefts(), list.rest(), list.rights(), later)))
            },
            _ => {
                self.unsupported(node);
                Place::Local(Variable { depth: 0, slot: Reg::SELF })
            },
        }
    }

    fn targets(
        &mut self,
        before: NodeList<'pr>,
        rest: Option<Node<'pr>>,
        after: NodeList<'pr>,
        later: Option<Span>,
    ) -> Targets<'pr> {
        Targets {
            before: before.iter().map(|node| self.place(&node, later)).collect(),
            rest: rest.and_then(|rest| rest.as_splat_node()?.expression()).map(|node| self.place(&node, later)),
            after: after.iter().map(|node| self.place(&node, later)).collect(),
        }
    }

    pub(super) fn assign_target(&mut self, target: &Node<'pr>, value: Reg) {
        self.within(target, |this| {
            let place = this.place(target, effects(target));
            this.write(&place, value);
        });
    }

    pub(super) fn read(&mut self, place: &Place<'pr>, dst: Dst) {
        match *place {
            Place::Local(variable) => self.read_variable(variable, dst),
            Place::Ivar(_) if dst.is_none() => {}
            Place::Ivar(name) => self.emit_to(dst, |dst| Insn::GetIvar { dst, name }),
            Place::ClassVariable(name) => self.runtime(dst, RuntimeOp::GetClassVariable(name), &[]),
            Place::Global(name) => self.emit_to(dst, |dst| Insn::GetGlobal { dst, name }),
            Place::Constant(name) => self.emit_to(dst, |dst| Insn::GetConst { dst, name }),
            Place::ScopedConstant(scope, name) => self.emit_to(dst, |dst| Insn::GetScopedConst { dst, scope, name }),
            Place::Accessor { kind, receiver, setter, ref arguments, .. } => match arguments.values[..] {
                [index] if kind == CallKind::Public && arguments.is_plain() => {
                    let rhs = Operand::Reg(index);
                    self.emit_to(dst, |dst| Insn::Binary { dst, op: BinaryOp::Index, lhs: receiver, rhs });
                }
                _ => self.emit_call(dst, kind, receiver, self.intern(&setter[..setter.len() - 1]), arguments.clone()),
            },
            Place::List(_) => self.fail("a list of targets has no value"),
        }
    }

    fn write(&mut self, place: &Place<'pr>, src: Reg) {
        match *place {
            Place::Local(Variable { depth: 0, slot }) => self.copy(Some(slot), src),
            Place::Local(Variable { depth, slot }) => self.emit(Insn::SetOuter { depth, slot, src }),
            Place::Ivar(name) => self.emit(Insn::SetIvar { name, src }),
            Place::ClassVariable(name) => self.runtime(None, RuntimeOp::SetClassVariable(name), &[src]),
            Place::Global(name) => self.emit(Insn::SetGlobal { name, src }),
            Place::Constant(name) => self.runtime(None, RuntimeOp::SetConst(name), &[src]),
            Place::ScopedConstant(scope, name) => self.runtime(None, RuntimeOp::SetScopedConst(name), &[scope, src]),
            Place::Accessor { kind, receiver, setter, ref arguments, safe } => {
                self.unless_nil(safe, receiver, None, |this| {
                    this.call_setter(kind, receiver, setter, arguments.clone(), src)
                });
            }
            Place::List(ref targets) => self.with_temporaries(|this| this.destructure(targets, src)),
        }
    }

    /// Writes what `produce` puts in a register, which is the place itself if it can be.
    pub(super) fn write_with(&mut self, place: &Place<'pr>, produce: impl FnOnce(&mut Self, Reg)) {
        let reg = self.target(place.register());
        produce(self, reg);
        self.write(place, reg);
    }

    fn set(&mut self, place: &Place<'pr>, value: &Node<'pr>, dst: Dst) {
        let src = match place.register() {
            Some(slot) => {
                self.expression(value, Some(slot));
                slot
            }
            None => self.value_near(value, dst),
        };
        self.write(place, src);
        self.copy(dst, src);
    }

    fn update(&mut self, mut place: Place<'pr>, update: Update<'pr>, value: &Node<'pr>, dst: Dst) {
        let (safe, receiver) = match &mut place {
            Place::Accessor { safe, receiver, .. } => (std::mem::take(safe), *receiver),
            _ => (false, Reg::SELF),
        };
        self.unless_nil(safe, receiver, dst, |this| match update {
            Update::Set => this.set(&place, value, dst),
            Update::And => this.set_unless(&place, false, value, dst),
            Update::Or => this.set_unless(&place, true, value, dst),
            Update::Operator(name) => this.operate(&place, name.as_slice(), value, dst),
        });
    }

    /// Assigns unless the truthiness of the current value is `sense`.
    fn set_unless(&mut self, place: &Place<'pr>, sense: bool, value: &Node<'pr>, dst: Dst) {
        let (assign, done) = (self.label(), self.label());
        let current = place.register().unwrap_or_else(|| self.scratch(dst));
        if sense {
            self.jump_unless_defined(place, assign);
        }
        self.read(place, Some(current));
        self.jump_when(current, sense, done);
        self.bind(assign);
        self.set(place, value, dst.and(Some(current)));
        self.bind(done);
        self.copy(dst, current);
    }

    /// Guards the places that complain of being read before they are set.
    pub(super) fn jump_unless_defined(&mut self, place: &Place<'pr>, target: Label) {
        let defined = match *place {
            Place::ClassVariable(name) => self.runtime_value(RuntimeOp::DefinedClassVariable(name), &[]),
            Place::Global(name) => self.runtime_value(RuntimeOp::DefinedGlobal(name), &[]),
            Place::Constant(name) => self.runtime_value(RuntimeOp::DefinedConst(name), &[]),
            Place::ScopedConstant(scope, name) => self.runtime_value(RuntimeOp::DefinedScopedConst(name), &[scope]),
            _ => return,
        };
        self.jump_when(defined, false, target);
    }

    fn operate(&mut self, place: &Place<'pr>, operator: &[u8], value: &Node<'pr>, dst: Dst) {
        let result = place.register().unwrap_or_else(|| self.scratch(dst));
        self.read(place, Some(result));
        let lhs = self.preserve(result, effects(value));
        if let Some(op) = binary_op(operator) {
            let rhs = self.right_operand(value);
            self.emit(Insn::Binary { dst: result, op, lhs, rhs });
        } else {
            let rhs = self.value(value);
            self.emit_call(Some(result), CallKind::Public, lhs, self.intern(operator), Arguments::of(&[rhs]));
        }
        self.write(place, result);
        self.copy(dst, result);
    }

    fn multiple_assignment(&mut self, node: &MultiWriteNode<'pr>, dst: Dst) {
        let whole = effects(&node.as_node());
        let targets = self.targets(node.lefts(), node.rest(), node.rights(), whole);
        let value = node.value();
        let items = value.as_array_node().filter(|_| dst.is_none()).map(|array| nodes(array.elements()));
        match items {
            Some(items) if items.len() <= u8::MAX as usize && items.iter().all(is_single) => {
                self.assign_items(&targets, &items, whole);
            }
            _ => {
                let value = if dst.is_some() { self.fresh_value(&value) } else { self.value(&value) };
                self.destructure(&targets, value);
                self.copy(dst, value);
            }
        }
    }

    /// Assigns a literal list without making an Array of it.
    fn assign_items(&mut self, targets: &Targets<'pr>, items: &[Node<'pr>], whole: Option<Span>) {
        let mut values = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let value = self.value(item);
            // The first value is used before any target is written.
            let first = index == 0 && !targets.before.is_empty();
            values.push(self.preserve(value, join(effects_of_all(&items[index + 1..]), whole.filter(|_| !first))));
        }
        let (before, others) = values.split_at(targets.before.len().min(values.len()));
        let (rest, after) = others.split_at(others.len().saturating_sub(targets.after.len()));
        self.write_each(&targets.before, before);
        if let Some(place) = &targets.rest {
            self.write_with(place, |this, dst| this.emit(Insn::NewArray { dst, items: rest.into() }));
        }
        self.write_each(&targets.after, after);
    }

    fn write_each(&mut self, places: &[Place<'pr>], values: &[Reg]) {
        for (index, place) in places.iter().enumerate() {
            match values.get(index) {
                Some(&value) => self.write(place, value),
                None => self.write_with(place, |this, dst| this.load(Some(dst), Immediate::Nil)),
            }
        }
    }

    fn destructure(&mut self, targets: &Targets<'pr>, src: Reg) {
        let array = self.emit_value(|dst| Insn::ToArray { dst, src });
        let (before, after) = (targets.before.len() as u16, targets.after.len() as u16);
        let places = || targets.before.iter().chain(&targets.rest).chain(&targets.after);
        // A setter could change the array, so everything is read before any is called.
        let direct = places().all(|place| place.register().is_some());
        let values: Vec<_> = places().map(|place| self.target(place.register().filter(|_| direct))).collect();
        let mut outputs = values.iter().copied();
        for (index, dst) in (0..before).zip(outputs.by_ref()) {
            self.emit(Insn::ArrayAt { dst, array, index: Operand::Int(index as i32) });
        }
        if targets.rest.is_some() {
            self.runtime(outputs.next(), RuntimeOp::ArrayMiddle { before, after }, &[array]);
        }
        for (index, dst) in (0..after).zip(outputs) {
            self.runtime(Some(dst), RuntimeOp::ArrayPost { before, after, index }, &[array]);
        }
        places().zip(values).for_each(|(place, value)| self.write(place, value));
    }
}

impl Place<'_> {
    fn register(&self) -> Option<Reg> {
        match *self {
            Place::Local(Variable { depth: 0, slot }) => Some(slot),
            _ => None,
        }
    }
}
