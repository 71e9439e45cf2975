//! The dispatch on node types, and operands.

use super::place::Place;
use super::*;

/// Whether a node is a literal that stands for one object.
pub fn is_constant(node: &Node) -> bool {
    use Node::*;
    matches!(node, NilNode { .. } | TrueNode { .. } | FalseNode { .. })
        || matches!(node, IntegerNode { .. } | FloatNode { .. } | SymbolNode { .. })
}

/// Whether evaluating a node runs no code and assigns nothing.
pub fn is_inert(node: &Node) -> bool {
    use Node::*;
    is_constant(node)
        || matches!(node, LocalVariableReadNode { .. } | ItLocalVariableReadNode { .. })
        || matches!(node, InstanceVariableReadNode { .. } | SelfNode { .. } | StringNode { .. } | BlockNode { .. })
}

/// The text of a node, unless it is inert.
pub fn effects(node: &Node) -> Option<Span> {
    (!is_inert(node)).then(|| survey::span(node.location()))
}

pub fn join(a: Option<Span>, b: Option<Span>) -> Option<Span> {
    a.zip(b).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1))).or(a).or(b)
}

pub fn effects_of_all(nodes: &[Node]) -> Option<Span> {
    nodes.iter().map(effects).fold(None, join)
}

/// The part of `span` that follows `node`.
pub fn after(node: &Node, span: Option<Span>) -> Option<Span> {
    span.map(|(start, end)| (start.max(node.location().end()), end)).filter(|(start, end)| start < end)
}

impl<'pr> Compiler<'pr> {
    pub(super) fn expression(&mut self, node: &Node<'pr>, dst: Dst) {
        self.within(node, |this| this.dispatch(node, dst));
    }

    pub(super) fn optional(&mut self, node: Option<Node<'pr>>, dst: Dst) {
        match node {
            Some(node) => self.expression(&node, dst),
            None => self.load(dst, Immediate::Nil),
        }
    }

    pub(super) fn statements(&mut self, list: Option<StatementsNode<'pr>>, dst: Dst) {
        let Some(list) = list.filter(|list| !list.body().is_empty()) else {
            return self.load(dst, Immediate::Nil);
        };
        let body = list.body();
        for (index, statement) in body.iter().enumerate() {
            let dst = dst.filter(|_| index + 1 == body.len());
            if is_statement(&list, index) && (dst.is_some() || !is_inert(&statement)) {
                self.note_statement(&statement);
            }
            self.expression(&statement, dst);
        }
    }

    /// Evaluates a node into some register, which may be a local's own.
    pub(super) fn value(&mut self, node: &Node<'pr>) -> Reg {
        self.value_near(node, None)
    }

    /// Like `value`, but it uses `hint`, if that is a temporary, in place of a new one.
    pub(super) fn value_near(&mut self, node: &Node<'pr>, hint: Dst) -> Reg {
        let node = self.enter_parentheses(node);
        let variable = match_node! { node;
            as_self_node(_) => return Reg::SELF,
            as_local_variable_read_node(read) => Some(self.variable(read.name().as_slice(), read.depth())),
            as_it_local_variable_read_node(_) => Some(self.it_variable()),
            as_local_variable_write_node(write) => Some(self.variable(write.name().as_slice(), write.depth())),
            _ => None,
        };
        if let Some(Variable { depth: 0, slot }) = variable {
            if node.as_local_variable_write_node().is_some() {
                self.expression(&node, None);
            }
            return slot;
        }
        let dst = self.scratch(hint);
        self.expression(&node, Some(dst));
        dst
    }

    /// A value that is used only after the code in `later` has run.
    pub(super) fn operand(&mut self, node: &Node<'pr>, later: Option<Span>) -> Reg {
        let reg = self.value(node);
        self.preserve(reg, after(node, later))
    }

    pub(super) fn operands(&mut self, nodes: &[Node<'pr>], later: Option<Span>) -> Vec<Reg> {
        let later = join(effects_of_all(nodes), later);
        nodes.iter().map(|node| self.operand(node, later)).collect()
    }

    /// Evaluates a node into a new temporary.
    pub(super) fn fresh_value(&mut self, node: &Node<'pr>) -> Reg {
        let dst = self.temporary();
        self.expression(node, Some(dst));
        dst
    }

    fn dispatch(&mut self, node: &Node<'pr>, dst: Dst) {
        match_node! { node;
            as_call_node(call) => self.call(&call, dst),
            as_statements_node(list) => self.statements(Some(list), dst),
            as_local_variable_read_node(read) => {
                let variable = self.variable(read.name().as_slice(), read.depth());
                self.read_variable(variable, dst)
            },
            as_instance_variable_read_node(read) => self.read(&self.ivar_place(read.name()), dst),
            as_constant_read_node(read) => match read.name().as_slice() {
                b"Primitive" if self.source.prelude => self.load(dst, Immediate::Primitive(None)),
                name => self.read(&Place::Constant(self.intern(name)), dst),
            },
            as_constant_path_node(path) => {
                if let Some(area) = self.primitive_area(&path) {
                    return self.load(dst, Immediate::Primitive(Some(area)));
                }
                let place = self.scoped_constant_place(path.parent(), path.name(), dst, None);
                self.read(&place, dst)
            },
            as_if_node(branch) => {
                self.conditional(node, &branch.predicate(), true, branch.statements(), branch.subsequent(), dst)
            },
            as_unless_node(branch) => {
                let otherwise = branch.else_clause().map(|clause| clause.as_node());
                self.conditional(node, &branch.predicate(), false, branch.statements(), otherwise, dst)
            },
            as_else_node(clause) => self.statements(clause.statements(), dst),
            as_and_node(and) => self.short_circuit(&and.left(), false, &and.right(), dst),
            as_or_node(or) => self.short_circuit(&or.left(), true, &or.right(), dst),
            as_parentheses_node(group) => self.optional(group.body(), dst),
            _ => if !self.literal(node, dst) && !self.assignment(node, dst) {
                self.dispatch_control(node, dst)
            },
        }
    }

    fn dispatch_control(&mut self, node: &Node<'pr>, dst: Dst) {
        match_node! { node;
            as_while_node(repeat) => {
                self.repeat(node, &repeat.predicate(), true, repeat.statements(), repeat.is_begin_modifier(), dst)
            },
            as_until_node(repeat) => {
                self.repeat(node, &repeat.predicate(), false, repeat.statements(), repeat.is_begin_modifier(), dst)
            },
            as_for_node(each) => self.for_loop(&each, dst),
            as_case_node(case) => self.case(&case, dst),
            as_case_match_node(case) => self.case_match(&case, dst),
            as_match_required_node(test) => self.match_required(&test, dst),
            as_match_predicate_node(_) => self.boolean(node, dst),
            as_flip_flop_node(_) => self.boolean(node, dst),
            as_begin_node(begin) => self.begin(&begin, dst),
            as_rescue_modifier_node(rescue) => self.rescue_modifier(&rescue, dst),
            as_return_node(jump) => self.return_statement(jump.arguments()),
            as_break_node(jump) => self.break_statement(jump.arguments()),
            as_next_node(jump) => self.next_statement(jump.arguments()),
            as_redo_node(_) => self.redo_statement(),
            as_retry_node(_) => self.retry_statement(),
            as_yield_node(call) => self.yield_call(&call, dst),
            as_super_node(call) => self.explicit_super(&call, dst),
            as_forwarding_super_node(call) => self.implicit_super(&call, dst),
            as_lambda_node(lambda) => self.lambda(&lambda, dst),
            as_defined_node(test) => if dst.is_some() {
                self.defined(&test.value(), dst)
            },
            as_match_write_node(write) => self.match_with_captures(&write, dst),
            as_it_local_variable_read_node(_) => {
                let variable = self.it_variable();
                self.read_variable(variable, dst)
            },
            as_class_variable_read_node(read) => self.read(&Place::ClassVariable(self.id(read.name())), dst),
            as_global_variable_read_node(read) => self.read(&Place::Global(self.id(read.name())), dst),
            as_back_reference_read_node(read) => self.read(&Place::Global(self.id(read.name())), dst),
            as_numbered_reference_read_node(read) => match read.number() {
                // Prism gives zero for a number that is too large.
                0 => self.load(dst, Immediate::Nil),
                number => self.runtime(dst, RuntimeOp::NthRef(number), &[]),
            },
            as_implicit_node(implicit) => self.expression(&implicit.value(), dst),
            as_embedded_statements_node(embedded) => self.statements(embedded.statements(), dst),
            as_embedded_variable_node(embedded) => self.expression(&embedded.variable(), dst),
            as_pinned_variable_node(pin) => self.expression(&pin.variable(), dst),
            as_pinned_expression_node(pin) => self.expression(&pin.expression(), dst),
            as_shareable_constant_node(constant) => self.shareable_constant(&constant, dst),
            _ => self.definition(node, dst),
        }
    }
}
