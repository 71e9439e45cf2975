//! The counters of `Coverage`. Without a `CoverageMode`, nothing here emits anything.

use super::events::known_truth;
use super::survey::span;
use super::*;
use crate::{Branching, Extent};
use ruby_prism::{BeginNode, CallNode, ElseNode};
use std::ops::Range;

/// The first counter of a branching, if branches are counted.
pub type Arms = Option<u32>;

fn span_of(statements: Option<StatementsNode>) -> Option<Span> {
    statements.map(|list| span(list.location()))
}

fn span_of_else(clause: &ElseNode) -> Span {
    span_of(clause.statements()).unwrap_or_else(|| span(clause.location()))
}

impl<'pr> Compiler<'pr> {
    fn extent(&mut self, (start, end): Span) -> Extent {
        let ([first_line, first_column], [last_line, last_column]) =
            (self.lines.place_at(start), self.lines.place_at(end));
        [first_line, first_column, last_line, last_column]
    }

    fn new_counters(&mut self, count: usize) -> u32 {
        let first = self.coverage.counters.len();
        self.coverage.counters.resize(first + count, Default::default());
        first as u32
    }

    pub(super) fn count_line(&mut self, line: i32) {
        if self.coverage_mode.lines && line > 0 {
            let counter = self.coverage.lines.get(&line).copied().unwrap_or_else(|| self.new_counters(1));
            self.coverage.lines.insert(line, counter);
            let op = if self.coverage_mode.oneshot { RuntimeOp::CountOnce } else { RuntimeOp::Count };
            self.runtime(None, op(counter), &[]);
        }
    }

    pub(super) fn count_call(&mut self) {
        if self.coverage_mode.methods && matches!(self.scope.kind, IseqKind::Method | IseqKind::Block) {
            let extent = self.extent(self.scope.span);
            self.coverage.bodies.push(extent);
            self.runtime(None, RuntimeOp::CountCall(self.coverage.bodies.len() as u32 - 1), &[]);
        }
    }

    pub(super) fn count_arm(&mut self, arms: Arms, index: usize) {
        if let Some(first) = arms {
            self.runtime(None, RuntimeOp::Count(first + index as u32), &[]);
        }
    }

    fn branching(&mut self, kind: &'static str, whole: Span, arms: impl FnOnce() -> Vec<(&'static str, Span)>) -> Arms {
        if !self.coverage_mode.branches || self.is_unreachable {
            return None;
        }
        // An `ensure` body is compiled once for each way out.
        if let Some(&first_counter) = self.known_branchings.get(&(kind, whole)) {
            return Some(first_counter);
        }
        let arms: Vec<_> = arms().into_iter().map(|(label, arm)| (label, self.extent(arm))).collect();
        let (extent, first_counter) = (self.extent(whole), self.new_counters(arms.len()));
        self.coverage.branchings.push(Branching { kind, extent, arms, first_counter });
        self.known_branchings.insert((kind, whole), first_counter);
        Some(first_counter)
    }

    /// Runs `action`, and tells which branchings it declared.
    pub(super) fn declaring(&mut self, action: impl FnOnce(&mut Self)) -> Range<usize> {
        let first = self.coverage.branchings.len();
        action(self);
        first..self.coverage.branchings.len()
    }

    /// Moves branchings to the end, where CRuby's order of compilation has them.
    pub(super) fn number_last(&mut self, declared: Range<usize>) {
        self.coverage.branchings[declared.start..].rotate_left(declared.len());
    }

    /// CRuby compiles `ensure`, then `rescue`, and then the rest.
    pub(super) fn number_clauses_first(&mut self, declared: Range<usize>, node: &BeginNode<'pr>) {
        if declared.is_empty() {
            return;
        }
        let rescue = node.rescue_clause().map(|clause| span(clause.location()));
        let ensure = node.ensure_clause().map(|clause| span(clause.location()));
        for clause in [rescue, ensure].into_iter().flatten() {
            let [first_line, first_column, last_line, last_column] = self.extent(clause);
            let inside = (first_line, first_column)..(last_line, last_column);
            self.coverage.branchings[declared.clone()]
                .sort_by_key(|branching| !inside.contains(&(branching.extent[0], branching.extent[1])));
        }
    }

    /// The arm for a truthy predicate comes first.
    pub(super) fn conditional_arms(&mut self, node: &Node<'pr>, predicate: &Node<'pr>) -> Arms {
        let whole = span(node.location());
        if !self.coverage_mode.branches || known_truth(predicate).is_some() {
            return None;
        } else if let Some(unless) = node.as_unless_node() {
            let otherwise = unless.else_clause().and_then(|clause| clause.statements());
            let [otherwise, body] = [otherwise, unless.statements()].map(|list| span_of(list).unwrap_or(whole));
            return self.branching("unless", whole, || vec![("else", otherwise), ("then", body)]);
        }
        let (branch, tested) = (node.as_if_node()?, predicate.location().end());
        let otherwise = branch.subsequent().map_or(whole, |next| match next.as_else_node() {
            Some(clause) => span_of_else(&clause),
            None => span(next.location()),
        });
        let body = span_of(branch.statements()).unwrap_or((tested, tested));
        self.branching("if", whole, || vec![("then", body), ("else", otherwise)])
    }

    pub(super) fn loop_arm(&mut self, node: &Node<'pr>, body: Option<&StatementsNode<'pr>>) -> Arms {
        let (kind, whole) = (if node.as_while_node().is_some() { "while" } else { "until" }, span(node.location()));
        self.branching(kind, whole, || vec![("body", body.map_or(whole, |list| span(list.location())))])
    }

    /// One arm for each `when` or `in`, and the last for `else`.
    pub(super) fn case_arms(&mut self, node: &Node<'pr>, clauses: NodeList<'pr>, last: Option<ElseNode<'pr>>) -> Arms {
        let arm = |clause: Node| {
            let (label, body) = match clause.as_when_node() {
                Some(when) => ("when", when.statements()),
                None => ("in", clause.as_in_node().and_then(|pattern| pattern.statements())),
            };
            (label, span_of(body).unwrap_or_else(|| span(clause.location())))
        };
        let whole = span(node.location());
        self.branching("case", whole, || {
            clauses.iter().map(arm).chain([("else", last.as_ref().map_or(whole, span_of_else))]).collect()
        })
    }

    /// The arm for nil comes second. A block is no part of either.
    pub(super) fn safe_call_arms(&mut self, call: &CallNode<'pr>) -> Arms {
        if !call.is_safe_navigation() {
            return None;
        }
        let parts = [
            call.arguments().and(call.closing_loc()),
            call.arguments().map(|list| list.location()),
            call.message_loc(),
        ];
        let whole = (call.location().start(), parts.into_iter().flatten().map(|part| part.end()).max()?);
        self.branching("&.", whole, || vec![("then", whole), ("else", whole)])
    }
}
