//! Where a body's events are: its entry, its lines and its `rescue` clauses. They cost no instructions.

use super::*;
use crate::EventKind;

/// Whether a predicate is a literal, and if so whether it is truthy.
pub fn known_truth(predicate: &Node) -> Option<bool> {
    use Node::*;
    match unwrap_parentheses(predicate) {
        NilNode { .. } | FalseNode { .. } => Some(false),
        TrueNode { .. } | IntegerNode { .. } | FloatNode { .. } | SymbolNode { .. } | StringNode { .. } => Some(true),
        _ => None,
    }
}

fn first_argument<'pr>(arguments: Option<ruby_prism::ArgumentsNode<'pr>>) -> Option<Node<'pr>> {
    arguments?.arguments().first()
}

/// The first item of an array or hash, unless CRuby would start from a ready-made one.
fn first_computed<'pr>(items: NodeList<'pr>, flags: u16) -> Option<Node<'pr>> {
    let first = items.first().filter(|_| !is_static(flags))?;
    Some(first).filter(|first| !first.as_assoc_node().is_some_and(|pair| is_static(pair.flags())))
}

/// The first part of a string, unless it merges with the next.
fn first_part<'pr>(parts: NodeList<'pr>) -> Option<Node<'pr>> {
    parts.first().filter(|_| parts.iter().take(2).any(|part| part.as_string_node().is_none()))
}

/// The part of `node` that is evaluated first.
fn leading_part<'pr>(node: &Node<'pr>) -> Option<Node<'pr>> {
    match_node! { node;
        as_call_node(call) => call.receiver(),
        as_local_variable_write_node(write) => Some(write.value()),
        as_instance_variable_write_node(write) => Some(write.value()),
        as_if_node(branch) => Some(branch.predicate()),
        as_unless_node(branch) => Some(branch.predicate()),
        as_and_node(and) => Some(and.left()),
        as_or_node(or) => Some(or.left()),
        as_parentheses_node(group) => group.body(),
        as_begin_node(begin) => begin.statements().map(|list| list.as_node()),
        as_return_node(jump) => first_argument(jump.arguments()),
        as_array_node(array) => first_computed(array.elements(), array.flags()),
        as_hash_node(hash) => first_computed(hash.elements(), hash.flags()),
        as_keyword_hash_node(hash) => first_computed(hash.elements(), hash.flags()),
        as_assoc_node(pair) => Some(pair.key()),
        as_interpolated_string_node(string) => first_part(string.parts()),
        as_constant_write_node(write) => Some(write.value()),
        as_global_variable_write_node(write) => Some(write.value()),
        as_class_variable_write_node(write) => Some(write.value()),
        as_multi_write_node(write) => Some(write.value()),
        as_constant_path_write_node(write) => write.target().parent(),
        as_shareable_constant_node(constant) => Some(constant.write()),
        as_case_node(case) => {
            case.predicate().or_else(|| case.conditions().first()?.as_when_node()?.conditions().first())
        },
        as_case_match_node(case) => case.predicate(),
        as_match_required_node(test) => Some(test.value()),
        as_match_predicate_node(test) => Some(test.value()),
        as_rescue_modifier_node(rescue) => Some(rescue.expression()),
        as_yield_node(call) => first_argument(call.arguments()),
        as_break_node(jump) => first_argument(jump.arguments()),
        as_next_node(jump) => first_argument(jump.arguments()),
        as_splat_node(splat) => splat.expression(),
        as_for_node(each) => Some(each.collection()),
        _ => None,
    }
}

impl<'pr> Compiler<'pr> {
    fn has_events(&self) -> bool {
        !self.source.prelude && !self.is_unreachable
    }

    fn mark(&mut self, kind: EventKind, line: i32) {
        self.scope.code.mark(kind, line);
    }

    /// The parameters are complete, and the body starts.
    pub(super) fn note_entry(&mut self) {
        if self.has_events() {
            self.mark(EventKind::Entry, self.scope.first_line);
            self.count_call();
        }
    }

    /// A `rescue` clause has matched. It is placed at `offset`.
    pub(super) fn note_rescue(&mut self, offset: u32) {
        if self.has_events() {
            let line = self.lines.line_at(offset);
            self.mark(EventKind::Rescue, line);
        }
    }

    /// A statement starts. As in CRuby, only the first of a line counts, and it is placed where its work begins.
    pub(super) fn note_statement(&mut self, statement: &Node<'pr>) {
        let location = statement.location();
        let start_line = self.lines.line_at(location.start());
        if !self.has_events() || self.scope.last_line == Some(start_line) {
            return;
        }
        let mut first = share(statement);
        let predicate = match_node! { first;
            as_if_node(branch) => Some(branch.predicate()),
            as_unless_node(branch) => Some(branch.predicate()),
            _ => None,
        };
        if predicate.is_some_and(|predicate| known_truth(&predicate).is_some()) {
            return;
        }
        let may_have_heredoc = || location.as_slice().contains(&b'<');
        let is_one_line = self.lines.line_at(location.end().saturating_sub(1)) == start_line && !may_have_heredoc();
        if !is_one_line || first.as_begin_node().is_some() {
            while let Some(part) = leading_part(&first) {
                if part.as_statements_node().is_some() {
                    // The inner statement stands for both.
                    return;
                }
                first = part;
            }
        }
        let line = self.lines.line_at(first.location().start());
        self.scope.last_line = Some(start_line);
        self.mark(EventKind::Line, line);
        self.count_line(line);
    }

    /// Like `unwrap_parentheses`, for a node that is about to be compiled.
    pub(super) fn enter_parentheses(&mut self, node: &Node<'pr>) -> Node<'pr> {
        let mut node = share(node);
        while let Some(inner) = sole_content(&node) {
            if node.as_statements_node().is_some_and(|list| is_statement(&list, 0)) {
                self.note_statement(&inner);
            }
            node = inner;
        }
        node
    }

    /// Compiles code that CRuby compiles apart, so that its first line counts even if it is the line before's.
    pub(super) fn apart(&mut self, action: impl FnOnce(&mut Self)) {
        let last_line = self.scope.last_line.take();
        action(self);
        self.scope.last_line = last_line;
    }

    /// Compiles a loop's predicate, which CRuby compiles after the `body`.
    pub(super) fn as_if_after(&mut self, body: Option<&StatementsNode<'pr>>, action: impl FnOnce(&mut Self)) {
        let last_line = self.scope.last_line;
        if let Some(body) = body {
            self.scope.last_line = Some(self.lines.line_at(body.location().end()));
        }
        action(self);
        self.scope.last_line = last_line;
    }

    /// Compiles code that has no events or counters if it `is_unreachable`.
    pub(super) fn unreachable_if(&mut self, is_unreachable: bool, action: impl FnOnce(&mut Self)) {
        let was_unreachable = self.is_unreachable;
        self.is_unreachable |= is_unreachable;
        action(self);
        self.is_unreachable = was_unreachable;
    }
}
