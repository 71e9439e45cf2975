//! `rescue` and `ensure`.

use super::unwinding::Construct;
use super::*;
use ruby_prism::{BeginNode, RescueModifierNode, RescueNode};

impl<'pr> Compiler<'pr> {
    pub(super) fn begin(&mut self, node: &BeginNode<'pr>, dst: Dst) {
        let declared = self.declaring(|this| this.ensured_statements(node, dst));
        self.number_clauses_first(declared, node);
    }

    fn ensured_statements(&mut self, node: &BeginNode<'pr>, dst: Dst) {
        let Some(cleanup) = node.ensure_clause().and_then(|clause| clause.statements()) else {
            return self.rescued_statements(node, dst);
        };
        let cleanup = cleanup.as_node();
        let result = dst.map(|_| self.scratch(dst));
        let (pending, previous_error) = (self.temporary(), self.temporary());
        let (handler, done) = (self.label(), self.label());
        self.inside(Construct::Ensured(share(&cleanup)), |this| {
            this.protected(HandlerKind::Ensure, pending, handler, |this| this.rescued_statements(node, result));
        });
        self.expression(&cleanup, None);
        if let Some(result) = result {
            self.copy(dst, result);
        }
        self.jump(done);
        self.bind(handler);
        self.handling(previous_error, None, |this| {
            this.apart(|this| this.expression(&cleanup, None));
            this.emit(Insn::Rethrow { src: pending });
        });
        self.bind(done);
    }

    fn handling(&mut self, previous_error: Reg, retry: Option<Label>, body: impl FnOnce(&mut Self)) {
        self.inside(Construct::Handling { previous_error, retry }, |this| {
            this.protected(HandlerKind::RestoreError, previous_error, 0, body);
        });
    }

    /// Lays out a `rescue`. `clauses` gets the exception, and jumps to its label once it has been handled.
    pub(super) fn rescue(
        &mut self,
        body: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
        clauses: impl FnOnce(&mut Self, Reg, Label),
    ) {
        let (exception, previous_error) = (self.temporary(), self.temporary());
        let (start, handler, handled, done) = (self.label_here(), self.label(), self.label(), self.label());
        self.protected(HandlerKind::Rescue, exception, handler, body);
        otherwise(self);
        self.jump(done);
        self.bind(handler);
        self.handling(previous_error, Some(start), |this| {
            this.apart(|this| clauses(this, exception, handled));
            this.emit(Insn::Rethrow { src: exception });
        });
        self.bind(handled);
        self.restore_error(previous_error);
        self.bind(done);
    }

    fn rescued_statements(&mut self, node: &BeginNode<'pr>, dst: Dst) {
        if node.rescue_clause().is_none() {
            return self.statements(node.statements(), dst);
        }
        self.rescue(
            |this| this.statements(node.statements(), dst.filter(|_| node.else_clause().is_none())),
            |this| node.else_clause().into_iter().for_each(|clause| this.statements(clause.statements(), dst)),
            |this, exception, handled| {
                for clause in std::iter::successors(node.rescue_clause(), RescueNode::subsequent) {
                    this.within(&clause.as_node(), |this| this.rescue_clause(&clause, exception, handled, dst));
                }
            },
        );
    }

    fn rescue_clause(&mut self, clause: &RescueNode<'pr>, exception: Reg, handled: Label, dst: Dst) {
        let next = self.label();
        self.jump_unless_rescued(exception, &nodes(clause.exceptions()), next);
        let first = clause.reference().or_else(|| clause.statements().map(|list| list.as_node()));
        self.note_rescue(first.map_or(self.position, |first| first.location().start()));
        if let Some(target) = clause.reference() {
            self.assign_target(&target, exception);
        }
        self.statements(clause.statements(), dst);
        self.jump(handled);
        self.bind(next);
    }

    fn jump_unless_rescued(&mut self, exception: Reg, patterns: &[Node<'pr>], target: Label) {
        let matched = self.label();
        let test = |this: &mut Self, op, args: &[Reg], last: bool| {
            let matches = this.runtime_value(op, args);
            this.jump_when(matches, !last, if last { target } else { matched });
        };
        if patterns.is_empty() {
            test(self, RuntimeOp::RescueMatches, &[exception], true);
        }
        for (index, pattern) in patterns.iter().enumerate() {
            self.within(pattern, |this| {
                let (op, operand) = match pattern.as_splat_node() {
                    Some(splat) => (RuntimeOp::RescueMatchesAny, this.splatted(Some(splat))),
                    None => (RuntimeOp::RescueMatches, this.value(pattern)),
                };
                test(this, op, &[exception, operand], index + 1 == patterns.len());
            });
        }
        self.bind(matched);
    }

    pub(super) fn rescue_modifier(&mut self, node: &RescueModifierNode<'pr>, dst: Dst) {
        self.rescue(
            |this| this.expression(&node.expression(), dst),
            |_| {},
            |this, exception, handled| {
                let unhandled = this.label();
                this.jump_unless_rescued(exception, &[], unhandled);
                this.note_rescue(node.rescue_expression().location().start());
                this.expression(&node.rescue_expression(), dst);
                this.jump(handled);
                this.bind(unhandled);
            },
        );
    }
}
