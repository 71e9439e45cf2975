//! Method calls, `yield` and `super`.

use super::arguments::{argument_nodes, block_effects};
use super::collection::is_splat;
use super::expression::{effects, effects_of_all, join};
use super::literal::fixnum;
use super::*;
use crate::UnaryOp;
use ruby_prism::{CallNode, ConstantPathNode, ForwardingSuperNode, MatchWriteNode, SuperNode, YieldNode};

pub fn binary_op(name: &[u8]) -> Option<BinaryOp> {
    BinaryOp::ALL.iter().copied().find(|op| name.len() <= 2 && op.method_name().as_bytes() == name)
}

fn unary_op(name: &[u8]) -> Option<UnaryOp> {
    UnaryOp::ALL.iter().copied().find(|op| op.method_name().as_bytes() == name)
}

fn is_positional(node: &Node) -> bool {
    !is_splat(node) && node.as_keyword_hash_node().is_none()
}

/// Whether a call is a bare `block_given?`.
pub fn tests_block(call: &CallNode) -> bool {
    call.receiver().is_none()
        && call.name().as_slice() == b"block_given?"
        && call.arguments().is_none()
        && call.block().is_none()
}

impl<'pr> Compiler<'pr> {
    pub(super) fn call_kind(&self, receiver: Option<&Node>) -> CallKind {
        match receiver {
            None | Some(Node::SelfNode { .. }) => CallKind::Function,
            Some(node) if node.as_call_node().is_some_and(|call| self.is_directive(&call, b"dispatch")) => {
                CallKind::Dispatch
            }
            Some(_) => CallKind::Public,
        }
    }

    /// Whether the call is a word that only built-in Ruby has.
    fn is_directive(&self, call: &CallNode, word: &[u8]) -> bool {
        self.source.prelude && call.receiver().is_none() && call.name().as_slice() == word
    }

    pub(super) fn emit_call(&mut self, dst: Dst, kind: CallKind, receiver: Reg, name: Id, arguments: Arguments) {
        let Arguments { values: args, splat, keywords, keyword_splat, block, may_break } = arguments;
        let (args, keywords) = (args[..].into(), keywords.into());
        let call = Box::new(Call { kind, name, receiver, args, splat, keywords, keyword_splat, block });
        let emit = |this: &mut Self| this.emit_to(dst, |dst| Insn::Call { dst, call });
        match block {
            Some(block) if may_break => {
                let next = self.label();
                self.protected(HandlerKind::Break, block, next, emit);
                self.bind(next);
            }
            _ => emit(self),
        }
    }

    /// A call that the syntax implies.
    pub(super) fn send(&mut self, dst: Dst, kind: CallKind, receiver: Reg, name: &str, args: &[Reg]) {
        self.emit_call(dst, kind, receiver, Id::new(name), Arguments::of(args));
    }

    pub(super) fn send_value(&mut self, receiver: Reg, name: &str, args: &[Reg]) -> Reg {
        let dst = self.temporary();
        self.send(Some(dst), CallKind::Function, receiver, name, args);
        dst
    }

    /// Calls a helper of the prelude's `syntax.rb`.
    pub(super) fn primitive(&mut self, dst: Dst, name: &str, args: &[Reg]) {
        let receiver = self.immediate(Immediate::Primitive(Some(Id::new("Syntax"))));
        self.send(dst, CallKind::Public, receiver, name, args);
    }

    /// The `Area` of `Primitive::Area`.
    pub(super) fn primitive_area(&mut self, path: &ConstantPathNode<'pr>) -> Option<Id> {
        let is_area = self.source.prelude && path.parent()?.location().as_slice() == b"Primitive";
        path.name().filter(|_| is_area).map(|name| self.id(name))
    }

    pub(super) fn right_operand(&mut self, node: &Node<'pr>) -> Operand {
        match fixnum(node).and_then(|int| i32::try_from(int).ok()) {
            Some(int) => Operand::Int(int),
            None => Operand::Reg(self.value(node)),
        }
    }

    /// Runs `action` unless `receiver` is nil and the call is `safe`; then the result is nil.
    pub(super) fn unless_nil(&mut self, safe: bool, receiver: Reg, dst: Dst, action: impl FnOnce(&mut Self)) {
        self.counted_unless_nil(safe, None, receiver, dst, action);
    }

    fn counted_unless_nil(&mut self, safe: bool, arms: Arms, receiver: Reg, dst: Dst, action: impl FnOnce(&mut Self)) {
        if !safe {
            return action(self);
        }
        let (skip, done) = (self.label(), self.label());
        self.emit(Insn::JumpIfNil { value: receiver, target: skip });
        self.count_arm(arms, 0);
        action(self);
        self.jump(done);
        self.bind(skip);
        self.count_arm(arms, 1);
        self.load(dst, Immediate::Nil);
        self.bind(done);
    }

    pub(super) fn call(&mut self, call: &CallNode<'pr>, dst: Dst) {
        if tests_block(call) {
            return self.boolean(&call.as_node(), dst);
        }
        let list = argument_nodes(call.arguments());
        match &list[..] {
            [receiver] if self.is_directive(call, b"dispatch") => return self.expression(receiver, dst),
            [] if self.is_directive(call, b"internal") => return self.runtime(dst, RuntimeOp::BeginInternal, &[]),
            _ => {}
        }
        let receiver = match call.receiver() {
            Some(receiver) if self.intrinsic(call, &receiver, &list, dst) => return,
            Some(receiver) => {
                let reg = self.value_near(&receiver, dst);
                self.preserve(reg, join(effects_of_all(&list), block_effects(call.block().as_ref())))
            }
            None => Reg::SELF,
        };
        self.call_on(call, receiver, &list, dst);
    }

    /// Compiles the calls that are instructions in disguise.
    fn intrinsic(&mut self, call: &CallNode<'pr>, receiver: &Node<'pr>, list: &[Node<'pr>], dst: Dst) -> bool {
        let on_arrays = self.source.prelude && receiver.location().as_slice() == b"Primitive::Arrays";
        match (call.name().as_slice(), list, receiver.as_string_node()) {
            (b"freeze" | b"-@", [], Some(string)) if call.block().is_none() => {
                self.load_literal(dst, self.text(&string))
            }
            (b"size", [array], _) if on_arrays => {
                let array = self.value(array);
                self.emit_to(dst, |dst| Insn::ArraySize { dst, array });
            }
            (b"at", [array, index], _) if on_arrays => {
                let array = self.operand(array, effects(index));
                let index = self.right_operand(index);
                self.emit_to(dst, |dst| Insn::ArrayAt { dst, array, index });
            }
            _ => return false,
        }
        true
    }

    /// Compiles a call whose receiver has been evaluated.
    pub(super) fn call_on(&mut self, call: &CallNode<'pr>, receiver: Reg, list: &[Node<'pr>], dst: Dst) {
        if let Some(message) = call.message_loc() {
            self.position = message.start();
        }
        let kind = if call.is_variable_call() { CallKind::Variable } else { self.call_kind(call.receiver().as_ref()) };
        let name = call.name().as_slice();
        // The prelude has no private operators, so `self + 1` there is an operator like any other.
        let is_open = kind == CallKind::Public
            || (self.source.prelude && kind == CallKind::Function && call.receiver().is_some());
        let fast = is_open && call.block().is_none();
        let arms = self.safe_call_arms(call);
        self.counted_unless_nil(call.is_safe_navigation(), arms, receiver, dst, |this| match list {
            [indexes @ .., value] if call.is_attribute_write() => {
                let arguments = this.arguments(indexes, call.block(), effects(value));
                let value = if dst.is_some() { this.fresh_value(value) } else { this.value(value) };
                this.call_setter(kind, receiver, name, arguments, value);
                this.copy(dst, value);
            }
            [] if fast && let Some(op) = unary_op(name) => {
                this.emit_to(dst, |dst| Insn::Unary { dst, op, src: receiver })
            }
            [rhs]
                if fast
                    && is_positional(rhs)
                    && let Some(op) = binary_op(name) =>
            {
                let rhs = this.right_operand(rhs);
                this.emit_to(dst, |dst| Insn::Binary { dst, op, lhs: receiver, rhs });
            }
            _ => {
                let arguments = this.arguments(list, call.block(), None);
                this.emit_call(dst, kind, receiver, this.intern(name), arguments);
            }
        });
    }

    pub(super) fn call_setter(&mut self, kind: CallKind, receiver: Reg, name: &[u8], arguments: Arguments, value: Reg) {
        match arguments.values[..] {
            [index] if name == b"[]=" && kind == CallKind::Public && arguments.is_plain() => {
                self.emit_to(None, |dst| Insn::SetIndex { dst, receiver, index, value });
            }
            _ => {
                let arguments = self.with_assigned_value(arguments, value);
                self.emit_call(None, kind, receiver, self.intern(name), arguments);
            }
        }
    }

    pub(super) fn match_with_captures(&mut self, node: &MatchWriteNode<'pr>, dst: Dst) {
        let result = self.scratch(dst);
        self.expression(&node.call().as_node(), Some(result));
        for target in node.targets().iter().filter_map(|target| target.as_local_variable_target_node()) {
            let place = self.local_place(target.name(), target.depth());
            let name = self.id(target.name());
            self.with_temporaries(|this| {
                this.write_with(&place, |this, dst| this.runtime(Some(dst), RuntimeOp::NamedRef(name), &[]))
            });
        }
        self.copy(dst, result);
    }

    pub(super) fn yield_call(&mut self, node: &YieldNode<'pr>, dst: Dst) {
        let arguments = self.arguments(&argument_nodes(node.arguments()), None, None);
        match self.method_block() {
            Some(block) => self.emit_call(dst, CallKind::Yield, block, Id::new("yield"), arguments),
            None => self.fail("Invalid yield"),
        }
    }

    pub(super) fn explicit_super(&mut self, node: &SuperNode<'pr>, dst: Dst) {
        let arguments = self.arguments(&argument_nodes(node.arguments()), node.block(), None);
        self.emit_super(CallKind::Super, arguments, dst);
    }

    pub(super) fn implicit_super(&mut self, node: &ForwardingSuperNode<'pr>, dst: Dst) {
        let mut arguments = self.parameters_as_arguments();
        if let Some(block) = node.block() {
            self.block_operand(&block.as_node(), &mut arguments);
        }
        self.emit_super(CallKind::ImplicitSuper, arguments, dst);
    }

    fn emit_super(&mut self, kind: CallKind, mut arguments: Arguments, dst: Dst) {
        arguments.block = arguments.block.or_else(|| self.method_block());
        self.emit_call(dst, kind, Reg::SELF, Id::new("super"), arguments);
    }

    fn parameters_as_arguments(&mut self) -> Arguments {
        let mut arguments = Arguments::default();
        let Some((depth, params)) = self.method_scope().map(|(depth, params)| (depth, params.clone())) else {
            return arguments;
        };
        let mut slots = (Reg::FIRST_LOCAL.0..).map(|index| Variable { depth, slot: Reg(index) });
        let mut take = |this: &mut Self, count: usize| -> Vec<Reg> {
            slots.by_ref().take(count).map(|variable| this.variable_value(variable)).collect()
        };

        arguments.values = take(self, params.required as usize + params.optional as usize);
        let rest = take(self, params.rest as usize);
        let mut post = take(self, params.post as usize);
        if let [src] = rest[..] {
            let array = self.emit_value(|dst| Insn::Splat { dst, src });
            if !post.is_empty() {
                post.insert(0, array);
                self.runtime(Some(array), RuntimeOp::ArrayCopy, &[array]);
                self.runtime(Some(array), RuntimeOp::ArrayPush, &post);
            }
            post = vec![array];
            arguments.splat = true;
        }
        arguments.values.extend(post);

        let values = take(self, params.keywords.len());
        let names = params.keywords.iter().map(|keyword| keyword.name);
        let [rest] = take(self, params.keyword_rest as usize)[..] else {
            arguments.values.extend(values);
            arguments.keywords = names.collect();
            return arguments;
        };
        let hash = if values.is_empty() {
            self.runtime_value(RuntimeOp::ToHash, &[rest])
        } else {
            let hash = self.emit_value(|dst| Insn::NewHash { dst, pairs: Box::default() });
            self.runtime(Some(hash), RuntimeOp::HashMerge, &[hash, rest]);
            let mut args = vec![hash];
            args.extend(names.zip(values).flat_map(|(name, value)| [self.immediate(Immediate::Symbol(name)), value]));
            self.runtime_value(RuntimeOp::HashInsert, &args)
        };
        arguments.values.push(hash);
        arguments.keyword_splat = true;
        arguments
    }
}
