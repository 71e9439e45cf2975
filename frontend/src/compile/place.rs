//! What can be assigned to: evaluating it, reading it and writing it.

use super::arguments::argument_nodes;
use super::expression::effects;
use super::multiple_assignment::Targets;
use super::*;
use ruby_prism::ArgumentsNode;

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

impl Place<'_> {
    pub fn register(&self) -> Option<Reg> {
        match *self {
            Place::Local(Variable { depth: 0, slot }) => Some(slot),
            _ => None,
        }
    }
}

impl<'pr> Compiler<'pr> {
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

    pub(super) fn accessor_place(
        &mut self,
        receiver: Option<Node<'pr>>,
        setter: &'pr [u8],
        indexes: Option<ArgumentsNode<'pr>>,
        safe: bool,
        later: Option<Span>,
    ) -> Place<'pr> {
        let kind = self.call_kind(receiver.as_ref());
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

    pub(super) fn shareable_constant(&mut self, node: &ruby_prism::ShareableConstantNode<'pr>, dst: Dst) {
        use ruby_prism::Node::{ArrayNode, HashNode, InterpolatedStringNode, StringNode};
        let is_computed = node.write().as_constant_write_node().is_some_and(|write| {
            !matches!(
                write.value(),
                ArrayNode { .. } | HashNode { .. } | StringNode { .. } | InterpolatedStringNode { .. }
            )
        });
        let helper = match () {
            () if node.is_experimental_copy() => "shareable_copy",
            () if node.is_literal() && is_computed => "check_shareable",
            () => "make_shareable",
        };
        let outer = self.constant_sharing.replace(helper);
        self.expression(&node.write(), dst);
        self.constant_sharing = outer;
    }

    pub(super) fn write(&mut self, place: &Place<'pr>, mut src: Reg) {
        if let (Some(helper), Place::Constant(name) | Place::ScopedConstant(_, name)) = (self.constant_sharing, place) {
            let (name, shared) = (self.immediate(crate::Immediate::Symbol(*name)), self.temporary());
            self.primitive(Some(shared), helper, &[src, name]);
            src = shared;
        }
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
}
