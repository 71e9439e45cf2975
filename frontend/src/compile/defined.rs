//! `defined?`.

use super::arguments::argument_nodes;
use super::call::tests_block;
use super::place::Place;
use super::*;
use ruby_prism::{CallNode, ConstantPathNode};

/// Looks through parentheses and a plain `begin` around a single expression.
fn subject<'pr>(node: &Node<'pr>) -> Node<'pr> {
    let mut node = unwrap_parentheses(node);
    while let Some(begin) = node.as_begin_node()
        && begin.rescue_clause().is_none()
        && begin.ensure_clause().is_none()
        && let Some(body) = begin.statements()
    {
        node = unwrap_parentheses(&body.as_node());
    }
    node
}

fn description(node: &Node) -> &'static str {
    use Node::*;
    match node {
        NilNode { .. } => "nil",
        SelfNode { .. } => "self",
        TrueNode { .. } => "true",
        FalseNode { .. } => "false",
        ParenthesesNode { .. } => "nil",
        BeginNode { .. }
            if node.as_begin_node().is_some_and(|begin| {
                begin.statements().is_none() && begin.rescue_clause().is_none() && begin.ensure_clause().is_none()
            }) =>
        {
            "nil"
        }
        LocalVariableReadNode { .. } | ItLocalVariableReadNode { .. } => "local-variable",
        InstanceVariableReadNode { .. } => "instance-variable",
        ClassVariableReadNode { .. } => "class variable",
        GlobalVariableReadNode { .. } | BackReferenceReadNode { .. } | NumberedReferenceReadNode { .. } => {
            "global-variable"
        }
        ConstantReadNode { .. } | ConstantPathNode { .. } => "constant",
        YieldNode { .. } => "yield",
        SuperNode { .. } | ForwardingSuperNode { .. } => "super",
        CallNode { .. } if node.as_call_node().is_some_and(|call| has_literal_block(&call)) => "expression",
        CallNode { .. } | MatchWriteNode { .. } => "method",
        _ if is_assignment(node) => "assignment",
        _ => "expression",
    }
}

fn is_assignment(node: &Node) -> bool {
    macro_rules! any_of {
        ($($name:ident)*) => { matches!(node, $(Node::$name { .. })|*) };
    }
    any_of! {
        LocalVariableWriteNode LocalVariableAndWriteNode LocalVariableOrWriteNode LocalVariableOperatorWriteNode
        InstanceVariableWriteNode InstanceVariableAndWriteNode InstanceVariableOrWriteNode
        InstanceVariableOperatorWriteNode
        ClassVariableWriteNode ClassVariableAndWriteNode ClassVariableOrWriteNode ClassVariableOperatorWriteNode
        GlobalVariableWriteNode GlobalVariableAndWriteNode GlobalVariableOrWriteNode GlobalVariableOperatorWriteNode
        ConstantWriteNode ConstantAndWriteNode ConstantOrWriteNode ConstantOperatorWriteNode
        ConstantPathWriteNode ConstantPathAndWriteNode ConstantPathOrWriteNode ConstantPathOperatorWriteNode
        CallAndWriteNode CallOrWriteNode CallOperatorWriteNode
        IndexAndWriteNode IndexOrWriteNode IndexOperatorWriteNode MultiWriteNode
    }
}

fn has_literal_block(call: &CallNode) -> bool {
    matches!(call.block(), Some(Node::BlockNode { .. }))
}

impl<'pr> Compiler<'pr> {
    pub(super) fn defined(&mut self, node: &Node<'pr>, dst: Dst) {
        let node = subject(node);
        let (undefined, done) = (self.label(), self.label());
        let runs_code = matches!(
            node,
            Node::CallNode { .. }
                | Node::ConstantPathNode { .. }
                | Node::ArrayNode { .. }
                | Node::HashNode { .. }
                | Node::MatchWriteNode { .. }
        );
        if runs_code {
            let (exception, previous_error, handler) = (self.temporary(), self.temporary(), self.label());
            self.protected(HandlerKind::Rescue, exception, handler, |this| this.check_defined(&node, undefined));
            self.describe(&node, dst, done);
            self.bind(handler);
            self.runtime(None, RuntimeOp::RestoreError, &[previous_error]);
        } else {
            self.check_defined(&node, undefined);
            self.describe(&node, dst, done);
        }
        self.bind(undefined);
        self.load(dst, Immediate::Nil);
        self.bind(done);
    }

    fn describe(&mut self, node: &Node<'pr>, dst: Dst, done: Label) {
        let bytes = description(node).as_bytes().into();
        self.load_literal(dst, Literal::String { bytes, encoding: encoding_index::US_ASCII });
        self.jump(done);
    }

    fn check_defined(&mut self, node: &Node<'pr>, undefined: Label) {
        let node = subject(node);
        self.within(&node, |this| this.check_subject(&node, undefined));
    }

    fn check_all(&mut self, nodes: impl IntoIterator<Item = Node<'pr>>, undefined: Label) {
        nodes.into_iter().for_each(|node| self.check_defined(&node, undefined));
    }

    fn check_by(&mut self, op: RuntimeOp, args: &[Reg], undefined: Label) {
        let defined = self.runtime_value(op, args);
        self.jump_when(defined, false, undefined);
    }

    fn check_subject(&mut self, node: &Node<'pr>, undefined: Label) {
        match_node! { node;
            as_instance_variable_read_node(read) => {
                self.check_by(RuntimeOp::DefinedIvar(self.ivar_name(read.name())), &[], undefined)
            },
            as_class_variable_read_node(read) => {
                self.jump_unless_defined(&Place::ClassVariable(self.id(read.name())), undefined)
            },
            as_global_variable_read_node(read) => {
                self.jump_unless_defined(&Place::Global(self.id(read.name())), undefined)
            },
            as_constant_read_node(read) => self.jump_unless_defined(&Place::Constant(self.id(read.name())), undefined),
            as_constant_path_node(path) => {
                self.check_constant_path(&path, undefined);
            },
            as_back_reference_read_node(_) => self.branch(node, false, undefined),
            as_numbered_reference_read_node(_) => self.branch(node, false, undefined),
            as_yield_node(_) => match self.method_block() {
                Some(block) => self.jump_when(block, false, undefined),
                None => self.jump(undefined),
            },
            as_super_node(_) => self.check_by(RuntimeOp::DefinedSuper, &[], undefined),
            as_forwarding_super_node(_) => self.check_by(RuntimeOp::DefinedSuper, &[], undefined),
            as_call_node(call) => if !has_literal_block(&call) {
                self.check_call(&call, undefined);
            },
            as_match_write_node(write) => self.check_defined(&write.call().as_node(), undefined),
            as_array_node(array) => self.check_all(&array.elements(), undefined),
            as_hash_node(hash) => self.check_all(&hash.elements(), undefined),
            as_keyword_hash_node(hash) => self.check_all(&hash.elements(), undefined),
            as_assoc_node(pair) => self.check_all([pair.key(), pair.value()], undefined),
            as_assoc_splat_node(splat) => self.check_all(splat.value(), undefined),
            as_splat_node(splat) => self.check_all(splat.expression(), undefined),
            _ => {},
        }
    }

    /// Returns the receiver.
    fn check_call(&mut self, call: &CallNode<'pr>, undefined: Label) -> Reg {
        self.check_all(argument_nodes(call.arguments()), undefined);
        let receiver = call.receiver().map(|receiver| self.defined_value(&receiver, undefined));
        let op = RuntimeOp::DefinedMethod { name: self.id(call.name()), explicit: receiver.is_some() };
        let receiver = receiver.unwrap_or(Reg::SELF);
        self.check_by(op, &[receiver], undefined);
        receiver
    }

    fn check_constant_path(&mut self, path: &ConstantPathNode<'pr>, undefined: Label) -> Place<'pr> {
        let scope = match path.parent() {
            Some(parent) => self.defined_value(&parent, undefined),
            None => self.immediate(Immediate::ObjectClass),
        };
        let place = Place::ScopedConstant(scope, self.intern(path.name().map_or(b"", |name| name.as_slice())));
        self.jump_unless_defined(&place, undefined);
        place
    }

    /// Checks and evaluates a receiver, running each link of a chain once.
    fn defined_value(&mut self, node: &Node<'pr>, undefined: Label) -> Reg {
        let node = subject(node);
        let dst = self.temporary();
        self.within(&node, |this| {
            if let Some(call) = node.as_call_node().filter(|call| !has_literal_block(call) && !tests_block(call)) {
                let receiver = this.check_call(&call, undefined);
                this.call_on(&call, receiver, &argument_nodes(call.arguments()), Some(dst));
            } else if let Some(path) = node.as_constant_path_node() {
                let place = this.check_constant_path(&path, undefined);
                this.read(&place, Some(dst));
            } else {
                this.check_subject(&node, undefined);
                this.expression(&node, Some(dst));
            }
        });
        dst
    }
}
