//! Conditions, `if` and `case`.

use super::call::tests_block;
use super::events::known_truth;
use super::expression::{effects, effects_of_all, join};
use super::literal::fixnum;
use super::*;
use crate::SwitchKey;
use ruby_prism::{CaseNode, FlipFlopNode};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Keys are unique in the process, since any number of `eval`s can share one frame.
static NEXT_STATE_KEY: AtomicU32 = AtomicU32::new(0);

impl<'pr> Compiler<'pr> {
    /// Jumps forwards if the truthiness of `node` is `sense`.
    pub(super) fn branch(&mut self, node: &Node<'pr>, sense: bool, target: Label) {
        let node = self.enter_parentheses(node);
        self.within(&node, |this| match node {
            Node::TrueNode { .. } | Node::IntegerNode { .. } => this.jump_if_known(sense, target),
            Node::FalseNode { .. } | Node::NilNode { .. } => this.jump_if_known(!sense, target),
            _ => this.test(&node, sense, target),
        });
    }

    fn jump_if_known(&mut self, taken: bool, target: Label) {
        if taken {
            self.jump(target);
        }
    }

    fn test(&mut self, node: &Node<'pr>, sense: bool, target: Label) {
        match_node! { node;
            as_and_node(and) => self.branch_on_both(&and.left(), false, &and.right(), sense, target),
            as_or_node(or) => self.branch_on_both(&or.left(), true, &or.right(), sense, target),
            as_flip_flop_node(range) => self.branch_by(sense, target, |this, off| this.flip_flop(&range, off)),
            as_match_predicate_node(test) => {
                self.branch_by(sense, target, |this, mismatch| this.match_predicate(&test, mismatch))
            },
            _ => {
                let condition = match node.as_call_node() {
                    Some(call) if tests_block(&call) => self.method_block(),
                    _ => Some(self.value(node)),
                };
                match condition {
                    Some(condition) => self.jump_when(condition, sense, target),
                    None => self.jump_if_known(!sense, target),
                }
            },
        }
    }

    /// `decisive` is the truthiness of `left` that skips `right`.
    fn branch_on_both(&mut self, left: &Node<'pr>, decisive: bool, right: &Node<'pr>, sense: bool, target: Label) {
        let done = self.label();
        self.branch(left, decisive, if decisive == sense { target } else { done });
        self.branch(right, sense, target);
        self.bind(done);
    }

    /// Branches on a `test` that jumps to its label when it fails.
    fn branch_by(&mut self, sense: bool, target: Label, test: impl FnOnce(&mut Self, Label)) {
        let failed = self.label();
        test(self, if sense { failed } else { target });
        self.jump_if_known(sense, target);
        self.bind(failed);
    }

    /// Gives true or false for a node that `test` knows.
    pub(super) fn boolean(&mut self, node: &Node<'pr>, dst: Dst) {
        let (otherwise, done) = (self.label(), self.label());
        self.branch(node, false, otherwise);
        self.load(dst, Immediate::True);
        self.jump(done);
        self.bind(otherwise);
        self.load(dst, Immediate::False);
        self.bind(done);
    }

    fn flip_flop(&mut self, range: &FlipFlopNode<'pr>, off: Label) {
        let key = NEXT_STATE_KEY.fetch_add(1, Relaxed);
        let (active, on) = (self.label(), self.label());
        let set_state = |this: &mut Self, state| {
            let state = this.immediate(state);
            this.runtime(None, RuntimeOp::SetFrameState(key), &[state]);
        };
        let state = self.runtime_value(RuntimeOp::GetFrameState(key), &[]);
        self.jump_when(state, true, active);
        self.flip_flop_bound(range.left(), off);
        set_state(self, Immediate::True);
        self.jump_if_known(range.is_exclude_end(), on);
        self.bind(active);
        self.flip_flop_bound(range.right(), on);
        set_state(self, Immediate::False);
        self.bind(on);
    }

    fn flip_flop_bound(&mut self, bound: Option<Node<'pr>>, unmet: Label) {
        match bound {
            Some(number @ Node::IntegerNode { .. }) => {
                let lhs = self.value(&number);
                let rhs = Operand::Reg(self.emit_value(|dst| Insn::GetGlobal { dst, name: Id::new("$.") }));
                let equal = self.emit_value(|dst| Insn::Binary { dst, op: BinaryOp::Eq, lhs, rhs });
                self.jump_when(equal, false, unmet);
            }
            Some(bound) => self.branch(&bound, false, unmet),
            None => self.jump(unmet),
        }
    }

    /// Runs `body` if the truthiness of `predicate` is `sense`.
    pub(super) fn conditional(
        &mut self,
        node: &Node<'pr>,
        predicate: &Node<'pr>,
        sense: bool,
        body: Option<StatementsNode<'pr>>,
        otherwise: Option<Node<'pr>>,
        dst: Dst,
    ) {
        let (skip, done) = (self.label(), self.label());
        self.note_statement(node);
        self.branch(predicate, !sense, skip);
        let (arms, truth) = (self.conditional_arms(node, predicate), known_truth(predicate));
        self.count_arm(arms, usize::from(!sense));
        let in_body =
            self.declaring(|this| this.unreachable_if(truth == Some(!sense), |this| this.statements(body, dst)));
        self.jump_if_known(otherwise.is_some() || dst.is_some() || arms.is_some(), done);
        self.bind(skip);
        self.count_arm(arms, usize::from(sense));
        self.unreachable_if(truth == Some(sense), |this| this.optional(otherwise, dst));
        self.bind(done);
        if !sense {
            self.number_last(in_body);
        }
    }

    /// `decisive` is the truthiness of `left` that skips `right`.
    pub(super) fn short_circuit(&mut self, left: &Node<'pr>, decisive: bool, right: &Node<'pr>, dst: Dst) {
        let done = self.label();
        let result = dst.map(|_| self.scratch(dst));
        match result {
            Some(result) => {
                self.expression(left, Some(result));
                self.jump_when(result, decisive, done);
            }
            None => self.branch(left, decisive, done),
        }
        self.expression(right, result);
        self.bind(done);
        if let Some(result) = result {
            self.copy(dst, result);
        }
    }

    pub(super) fn case(&mut self, case: &CaseNode<'pr>, dst: Dst) {
        let clauses = case.conditions().iter().filter_map(|clause| clause.as_when_node());
        let clauses: Vec<_> = clauses.map(|clause| (nodes(clause.conditions()), self.label(), clause)).collect();
        let (otherwise, done) = (self.label(), self.label());
        let (arms, mut in_subject) = (self.case_arms(&case.as_node(), case.conditions(), case.else_clause()), 0..0);
        self.with_temporaries(|this| {
            let later = clauses.iter().map(|(tests, ..)| effects_of_all(tests)).fold(None, join);
            let mut subject = None;
            in_subject = this.declaring(|this| subject = case.predicate().map(|subject| this.operand(&subject, later)));
            let tests = || clauses.iter().flat_map(|(tests, body, _)| tests.iter().map(|test| (test, *body)));
            if let Some(value) = subject
                && let Some(cases) = tests().map(|(test, body)| Some((this.switch_key(test)?, body))).collect()
            {
                this.emit(Insn::Switch { value, cases, otherwise });
            }
            tests().for_each(|(test, body)| this.within(test, |this| this.when_test(subject, test, body)));
        });
        self.jump(otherwise);
        for (index, (_, body, clause)) in clauses.iter().enumerate() {
            self.bind(*body);
            self.count_arm(arms, index);
            self.statements(clause.statements(), dst);
            self.jump(done);
        }
        self.bind(otherwise);
        self.count_arm(arms, clauses.len());
        self.statements(case.else_clause().and_then(|clause| clause.statements()), dst);
        self.bind(done);
        self.number_last(in_subject);
    }

    fn switch_key(&self, node: &Node<'pr>) -> Option<SwitchKey> {
        match_node! { node;
            as_symbol_node(symbol) => Some(SwitchKey::Symbol(self.symbol(&symbol))),
            as_string_node(string) => string.unescaped().is_ascii().then(|| SwitchKey::String(string.unescaped().into())),
            _ => fixnum(node).map(SwitchKey::Int),
        }
    }

    fn when_test(&mut self, subject: Option<Reg>, test: &Node<'pr>, body: Label) {
        let matches = match (test.as_splat_node(), subject) {
            (Some(splat), _) => {
                let args: Vec<_> = subject.into_iter().chain([self.splatted(Some(splat))]).collect();
                self.runtime_value(RuntimeOp::WhenMatchesAny, &args)
            }
            (None, Some(subject)) => {
                let pattern = self.shared_operand(test, effects(test));
                self.send_value(pattern, "===", &[subject])
            }
            (None, None) => return self.branch(test, true, body),
        };
        self.jump_when(matches, true, body);
    }
}
