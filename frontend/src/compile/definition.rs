//! Constructs that have a body of their own: methods, classes, blocks, `for` and `END`.

use super::*;
use ruby_prism::{ConstantList, DefNode, ForNode, LambdaNode, SingletonClassNode};

impl<'pr> Compiler<'pr> {
    pub(super) fn definition(&mut self, node: &Node<'pr>, dst: Dst) {
        match_node! { node;
            as_def_node(method) => self.method(&method, dst),
            as_class_node(class) => {
                let name = self.id(class.name());
                let scope = self.definition_scope(&class.constant_path());
                let superclass = class.superclass().map(|superclass| self.value(&superclass));
                let child = self.class_body(IseqKind::Class, name, node, class.locals(), class.body());
                let op = RuntimeOp::DefineClass { name, child, scoped: scope.is_some(), inherits: superclass.is_some() };
                self.runtime(dst, op, &scope.into_iter().chain(superclass).collect::<Vec<_>>())
            },
            as_module_node(module) => {
                let name = self.id(module.name());
                let scope = self.definition_scope(&module.constant_path());
                let child = self.class_body(IseqKind::Module, name, node, module.locals(), module.body());
                self.runtime(dst, RuntimeOp::DefineModule { name, child, scoped: scope.is_some() }, scope.as_slice())
            },
            as_singleton_class_node(class) => self.singleton_class(&class, dst),
            _ => {
                self.declaration(node);
                self.load(dst, Immediate::Nil)
            },
        }
    }

    /// The statements whose value is nil.
    fn declaration(&mut self, node: &Node<'pr>) {
        match_node! { node;
            as_alias_method_node(alias) => {
                let names = self.operands(&[alias.new_name(), alias.old_name()], None);
                self.runtime(None, RuntimeOp::AliasMethod, &names)
            },
            as_alias_global_variable_node(alias) => {
                let [new, old] = [alias.new_name(), alias.old_name()].map(|name| self.intern(name.location().as_slice()));
                self.runtime(None, RuntimeOp::AliasGlobal { new, old }, &[])
            },
            as_undef_node(undef) => for name in &undef.names() {
                let name = self.value(&name);
                self.runtime(None, RuntimeOp::UndefMethod, &[name]);
            },
            as_post_execution_node(hook) => self.once(None, |this, dst| {
                let body = hook.statements().map(|list| list.as_node());
                let child = this.child(IseqKind::Block, None, |this| this.block_body(body));
                let block = this.emit_value(|dst| Insn::NewBlock { dst, child, lambda: false });
                this.runtime(dst, RuntimeOp::AtExit, &[block]);
            }),
            // `BEGIN` bodies have been moved to the start of the program.
            as_pre_execution_node(_) => {},
            _ => self.unsupported(node),
        }
    }

    fn method_name(&self, node: &DefNode<'pr>) -> Id {
        if self.source.real_path.is_some() || self.source.prelude {
            return self.id(node.name());
        }
        let name = crate::id::HeldName::new(node.name().as_slice(), self.source.encoding);
        self.source.method_names.borrow_mut().push_mut(name).id()
    }

    fn method(&mut self, node: &DefNode<'pr>, dst: Dst) {
        let name = self.method_name(node);
        let object = node.receiver().map(|receiver| self.value(&receiver));
        let may_use_block = self.source.prelude || crate::block_use::may_use_block(node);
        self.block_users.extend((may_use_block && !self.source.prelude).then_some(name));
        if let Some(outline) = self.survey.deferred.get(&node.location().start()).cloned() {
            return self.defer(node, name, outline, object, dst);
        }
        let child = self.child(IseqKind::Method, Some(&node.as_node()), |this| {
            (this.scope.name, this.scope.may_use_block) = (Some(name), may_use_block);
            this.parameters(node.parameters().map(|list| list.as_node()), node.locals());
            this.return_value_of(node.body());
        });
        match object {
            Some(object) => self.runtime(dst, RuntimeOp::DefineSingletonMethod { name, child }, &[object]),
            None => self.runtime(dst, RuntimeOp::DefineMethod { name, child }, &[]),
        }
    }

    fn definition_scope(&mut self, path: &Node<'pr>) -> Option<Reg> {
        Some(match path.as_constant_path_node()?.parent() {
            Some(parent) => self.fresh_value(&parent),
            None => self.immediate(Immediate::ObjectClass),
        })
    }

    fn class_body(
        &mut self,
        kind: IseqKind,
        name: Id,
        node: &Node<'pr>,
        locals: ConstantList<'pr>,
        body: Option<Node<'pr>>,
    ) -> u32 {
        self.child(kind, Some(node), |this| {
            this.scope.name = Some(name);
            this.declare_locals(locals);
            this.return_value_of(body);
        })
    }

    fn singleton_class(&mut self, node: &SingletonClassNode<'pr>, dst: Dst) {
        let object = self.value(&node.expression());
        let mut may_return = false;
        let child = self.child(IseqKind::SingletonClass, Some(&node.as_node()), |this| {
            this.declare_locals(node.locals());
            this.return_value_of(node.body());
            may_return = this.scope.has_return;
        });
        if !may_return {
            return self.runtime(dst, RuntimeOp::OpenSingletonClass { child }, &[object]);
        }
        let array = self.runtime_value(RuntimeOp::OpenSingletonClass { child }, &[object]);
        let [value, returns] =
            [0, 1].map(|index| self.emit_value(|dst| Insn::ArrayAt { dst, array, index: Operand::Int(index) }));
        let finished = self.label();
        self.jump_when(returns, false, finished);
        self.return_value(value);
        self.bind(finished);
        self.copy(dst, value);
    }

    /// Compiles a block or a lambda. Returns its index, and whether it may `break` out of its call.
    pub(super) fn block(
        &mut self,
        node: &Node<'pr>,
        locals: ConstantList<'pr>,
        parameters: Option<Node<'pr>>,
        body: Option<Node<'pr>>,
    ) -> (u32, bool) {
        let mut may_break = false;
        let child = self.child(IseqKind::Block, Some(node), |this| {
            if let Some(lambda) = node.as_lambda_node() {
                this.scope.is_lambda = true;
                this.scope.first_line = this.lines.line_at(lambda.opening_loc().start());
            }
            this.parameters(parameters, locals);
            this.block_body(body);
            may_break = this.scope.has_break;
        });
        (child, may_break)
    }

    fn block_body(&mut self, body: Option<Node<'pr>>) {
        self.note_entry();
        self.scope.body_start = Some(self.label_here());
        self.return_value_of(body);
    }

    pub(super) fn lambda(&mut self, node: &LambdaNode<'pr>, dst: Dst) {
        let (child, _) = self.block(&node.as_node(), node.locals(), node.parameters(), node.body());
        self.emit_to(dst, |dst| Insn::NewBlock { dst, child, lambda: true });
    }

    pub(super) fn once(&mut self, dst: Dst, body: impl FnOnce(&mut Self, Dst)) {
        let child = self.child(IseqKind::Block, None, |this| {
            let src = this.temporary();
            body(this, Some(src));
            this.emit(Insn::Return { src });
        });
        self.runtime(dst, RuntimeOp::Once { child }, &[]);
    }

    pub(super) fn for_loop(&mut self, node: &ForNode<'pr>, dst: Dst) {
        let collection = self.value(&node.collection());
        let mut arguments = Arguments::default();
        let child = self.child(IseqKind::Block, None, |this| {
            this.scope.span = survey::span(node.location());
            this.for_variables(&node.index());
            this.block_body(node.statements().map(|list| list.as_node()));
            arguments.may_break = this.scope.has_break;
        });
        arguments.block = Some(self.emit_value(|dst| Insn::NewBlock { dst, child, lambda: false }));
        self.emit_call(dst, CallKind::Public, collection, Id::new("each"), arguments);
    }

    fn for_variables(&mut self, target: &Node<'pr>) {
        let param = self.declare(None);
        if target.as_multi_target_node().is_none() {
            self.scope.params.required = 1;
        } else {
            // Several yielded values are a list already; a single one is taken apart.
            self.scope.params.rest = true;
            let several = self.label();
            let lhs = self.emit_value(|dst| Insn::ArraySize { dst, array: param });
            let single = self.emit_value(|dst| Insn::Binary { dst, op: BinaryOp::Eq, lhs, rhs: Operand::Int(1) });
            self.jump_when(single, false, several);
            self.emit(Insn::ArrayAt { dst: param, array: param, index: Operand::Int(0) });
            self.bind(several);
        }
        self.assign_target(target, param);
    }
}
