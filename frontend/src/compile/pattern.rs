//! Pattern matching.

use super::*;
use ruby_prism::{
    ArrayPatternNode, CaseMatchNode, FindPatternNode, HashPatternNode, MatchPredicateNode, MatchRequiredNode,
};

/// A value being matched, and what to do if it does not.
#[derive(Clone, Copy)]
struct Attempt {
    value: Reg,
    mismatch: Label,
    /// Holds the result of `deconstruct` across clauses: nil until asked, false if there is no such method.
    cache: Option<Reg>,
    /// Gets the reason for a mismatch, where the error message gives one: a Symbol and its details.
    reason: Option<Reg>,
}

impl Attempt {
    fn new(value: Reg, mismatch: Label) -> Attempt {
        Attempt { value, mismatch, cache: None, reason: None }
    }

    fn of_part(self, value: Reg) -> Attempt {
        Attempt { value, cache: None, ..self }
    }
}

/// Whether a pattern is an ordinary expression.
fn is_value(pattern: &Node) -> bool {
    use Node::*;
    !matches!(pattern, ArrayPatternNode { .. } | FindPatternNode { .. } | HashPatternNode { .. })
        && !matches!(
            pattern,
            LocalVariableTargetNode { .. } | CapturePatternNode { .. } | AlternationPatternNode { .. }
        )
}

fn splat_target<'pr>(node: Option<Node<'pr>>) -> Option<Node<'pr>> {
    node?.as_splat_node()?.expression()
}

impl<'pr> Compiler<'pr> {
    pub(super) fn match_predicate(&mut self, node: &MatchPredicateNode<'pr>, mismatch: Label) {
        let value = self.fresh_value(&node.value());
        self.pattern(&node.pattern(), Attempt::new(value, mismatch));
    }

    pub(super) fn match_required(&mut self, node: &MatchRequiredNode<'pr>, dst: Dst) {
        let value = self.fresh_value(&node.value());
        let (mismatch, done) = (self.label(), self.label());
        let reason = self.immediate(Immediate::Nil);
        self.pattern(&node.pattern(), Attempt { reason: Some(reason), ..Attempt::new(value, mismatch) });
        self.jump(done);
        self.bind(mismatch);
        self.primitive(None, "raise_no_matching_pattern", &[value, reason]);
        self.bind(done);
        self.load(dst, Immediate::Nil);
    }

    pub(super) fn case_match(&mut self, node: &CaseMatchNode<'pr>, dst: Dst) {
        let value = self.temporary();
        let arms = self.case_arms(&node.as_node(), node.conditions(), node.else_clause());
        self.optional(node.predicate(), Some(value));
        let cache = Some(self.immediate(Immediate::Nil));
        let explains = node.conditions().len() == 1 && node.else_clause().is_none();
        let reason = explains.then(|| self.immediate(Immediate::Nil));
        let done = self.label();
        for (index, clause) in node.conditions().iter().filter_map(|clause| clause.as_in_node()).enumerate() {
            let mismatch = self.label();
            self.pattern(&clause.pattern(), Attempt { value, mismatch, cache, reason });
            self.count_arm(arms, index);
            self.statements(clause.statements(), dst);
            self.jump(done);
            self.bind(mismatch);
        }
        self.count_arm(arms, node.conditions().len());
        match node.else_clause() {
            Some(clause) => self.statements(clause.statements(), dst),
            None => {
                let reason = reason.unwrap_or_else(|| self.immediate(Immediate::Nil));
                self.primitive(dst, "raise_no_matching_pattern", &[value, reason]);
            }
        }
        self.bind(done);
    }

    fn pattern(&mut self, node: &Node<'pr>, attempt: Attempt) {
        let node = unwrap_parentheses(node);
        self.within(&node, |this| {
            match_node! { node;
                as_local_variable_target_node(_) => this.assign_target(&node, attempt.value),
                as_array_pattern_node(array) => this.array_pattern(&array, attempt),
                as_find_pattern_node(find) => this.find_pattern(&find, attempt),
                as_hash_pattern_node(hash) => this.hash_pattern(&hash, attempt),
                as_capture_pattern_node(capture) => {
                    this.pattern(&capture.value(), attempt);
                    this.assign_target(&capture.target().as_node(), attempt.value)
                },
                as_alternation_pattern_node(either) => {
                    let (second, matched) = (this.label(), this.label());
                    this.pattern(&either.left(), Attempt { mismatch: second, ..attempt });
                    this.jump(matched);
                    this.bind(second);
                    this.pattern(&either.right(), attempt);
                    this.bind(matched)
                },
                as_if_node(guard) => this.guarded_pattern(guard.statements(), &guard.predicate(), true, attempt),
                as_unless_node(guard) => this.guarded_pattern(guard.statements(), &guard.predicate(), false, attempt),
                _ => this.value_pattern(Some(share(&node)), attempt),
            }
        });
    }

    fn mismatch(&mut self, attempt: Attempt, reason: &str, details: &[Reg]) {
        if let Some(dst) = attempt.reason {
            let reason = self.immediate(Immediate::Symbol(Id::new(reason)));
            self.emit(Insn::NewArray { dst, items: [&[reason], details].concat().into() });
        }
        self.jump(attempt.mismatch);
    }

    fn require(&mut self, condition: Reg, attempt: Attempt, reason: &str, details: &[Reg]) {
        if attempt.reason.is_none() {
            return self.jump_when(condition, false, attempt.mismatch);
        }
        let met = self.label();
        self.jump_when(condition, true, met);
        self.mismatch(attempt, reason, details);
        self.bind(met);
    }

    fn guarded_pattern(
        &mut self,
        pattern: Option<StatementsNode<'pr>>,
        guard: &Node<'pr>,
        sense: bool,
        attempt: Attempt,
    ) {
        if let Some(pattern) = pattern {
            if is_value(&unwrap_parentheses(&pattern.as_node())) {
                self.note_statement(&pattern.as_node());
            }
            self.pattern(&pattern.as_node(), attempt);
        }
        let met = self.label();
        self.branch(guard, sense, met);
        self.mismatch(attempt, "guard", &[]);
        self.bind(met);
    }

    fn value_pattern(&mut self, node: Option<Node<'pr>>, attempt: Attempt) {
        if let Some(node) = node {
            let pattern = self.shared_operand(&node, None);
            let matches = self.send_value(pattern, "===", &[attempt.value]);
            self.require(matches, attempt, "case_equality", &[pattern, attempt.value]);
        }
    }

    fn binary_value(&mut self, lhs: Reg, op: BinaryOp, rhs: Operand) -> Reg {
        self.emit_value(|dst| Insn::Binary { dst, op, lhs, rhs })
    }

    fn responds_to(&mut self, value: Reg, name: &str) -> Reg {
        let name = self.immediate(Immediate::Symbol(Id::new(name)));
        self.send_value(value, "respond_to?", &[name])
    }

    /// Gives the value as an Array, and its size, which must compare to `length` by `op`.
    fn deconstruct(&mut self, attempt: Attempt, op: BinaryOp, length: usize) -> (Reg, Reg) {
        let array = attempt.cache.unwrap_or_else(|| self.temporary());
        let (ask, known) = (self.label(), self.label());
        if attempt.cache.is_some() {
            self.emit(Insn::JumpIfNil { value: array, target: ask });
            self.jump(known);
        }
        self.bind(ask);
        self.load(Some(array), Immediate::False);
        self.with_temporaries(|this| {
            let responds = this.responds_to(attempt.value, "deconstruct");
            this.jump_when(responds, false, known);
            let result = this.send_value(attempt.value, "deconstruct", &[]);
            this.primitive(Some(array), "deconstructed_array", &[result]);
        });
        self.bind(known);
        self.require(array, attempt, "deconstruct", &[attempt.value]);

        let size = self.emit_value(|dst| Insn::ArraySize { dst, array });
        let expected = attempt.reason.map_or(size, |_| self.immediate(Immediate::Int(length as i32)));
        let fits = self.binary_value(size, op, Operand::Int(length as i32));
        self.require(fits, attempt, if op == BinaryOp::Eq { "length" } else { "minimum_length" }, &[array, expected]);
        (array, size)
    }

    /// Matches consecutive items, from the index in `base` plus `offset` on.
    fn item_patterns(&mut self, patterns: NodeList<'pr>, array: Reg, base: Option<Reg>, offset: i32, attempt: Attempt) {
        for (offset, pattern) in (offset..).zip(&patterns) {
            self.with_temporaries(|this| {
                let offset = Operand::Int(offset);
                let index = base.map_or(offset, |base| Operand::Reg(this.binary_value(base, BinaryOp::Add, offset)));
                let item = this.emit_value(|dst| Insn::ArrayAt { dst, array, index });
                this.pattern(&pattern, attempt.of_part(item));
            });
        }
    }

    fn array_pattern(&mut self, node: &ArrayPatternNode<'pr>, attempt: Attempt) {
        self.value_pattern(node.constant(), attempt);
        let (before, after) = (node.requireds().len(), node.posts().len());
        let op = if node.rest().is_some() { BinaryOp::Ge } else { BinaryOp::Eq };
        let (array, size) = self.deconstruct(attempt, op, before + after);
        self.item_patterns(node.requireds(), array, None, 0, attempt);
        if let Some(target) = splat_target(node.rest()) {
            let rest =
                self.runtime_value(RuntimeOp::ArrayMiddle { before: before as u16, after: after as u16 }, &[array]);
            self.assign_target(&target, rest);
        }
        self.item_patterns(node.posts(), array, Some(size), -(after as i32), attempt);
    }

    fn find_pattern(&mut self, node: &FindPatternNode<'pr>, attempt: Attempt) {
        self.value_pattern(node.constant(), attempt);
        let length = Operand::Int(node.requireds().len() as i32);
        let (array, size) = self.deconstruct(attempt, BinaryOp::Ge, node.requireds().len());
        let last = self.binary_value(size, BinaryOp::Sub, length);
        let index = self.immediate(Immediate::Int(0));
        let (head, advance, found) = (self.label_here(), self.label(), self.label());
        let in_range = self.binary_value(index, BinaryOp::Le, Operand::Reg(last));
        self.require(in_range, attempt, "find", &[array]);
        self.item_patterns(node.requireds(), array, Some(index), 0, Attempt::new(array, advance));
        self.jump(found);
        self.bind(advance);
        self.emit(Insn::Binary { dst: index, op: BinaryOp::Add, lhs: index, rhs: Operand::Int(1) });
        self.jump(head);
        self.bind(found);
        if let Some(target) = node.left().expression() {
            let skipped = self.send_value(array, "take", &[index]);
            self.assign_target(&target, skipped);
        }
        if let Some(target) = node.right().expression() {
            let end = self.binary_value(index, BinaryOp::Add, length);
            let remaining = self.send_value(array, "drop", &[end]);
            self.assign_target(&target, remaining);
        }
    }

    fn hash_pattern(&mut self, node: &HashPatternNode<'pr>, attempt: Attempt) {
        self.value_pattern(node.constant(), attempt);
        let pairs: Vec<_> = node.elements().iter().filter_map(|pair| pair.as_assoc_node()).collect();
        let rest_target = node.rest().and_then(|rest| rest.as_assoc_splat_node()?.value());
        let closed = matches!(node.rest(), Some(Node::NoKeywordsParameterNode { .. }));
        let consumes = closed || rest_target.is_some();

        let responds = self.responds_to(attempt.value, "deconstruct_keys");
        self.require(responds, attempt, "deconstruct_keys", &[attempt.value]);
        let hash = self.temporary();
        self.with_temporaries(|this| {
            if consumes || (pairs.is_empty() && node.rest().is_none()) {
                this.load(Some(hash), Immediate::Nil);
            } else {
                this.array(&pairs.iter().map(|pair| pair.key()).collect::<Vec<_>>(), Some(hash));
            }
            this.send(Some(hash), CallKind::Function, attempt.value, "deconstruct_keys", &[hash]);
            this.primitive(Some(hash), "deconstructed_hash", &[hash]);
        });
        if consumes {
            self.send(Some(hash), CallKind::Public, hash, "dup", &[]);
        }
        for pair in &pairs {
            self.with_temporaries(|this| {
                let key = this.value(&pair.key());
                let present = this.send_value(hash, "key?", &[key]);
                this.require(present, attempt, "key", &[hash, key]);
                let value = match consumes {
                    true => this.send_value(hash, "delete", &[key]),
                    false => this.binary_value(hash, BinaryOp::Index, Operand::Reg(key)),
                };
                this.pattern(&pair.value(), attempt.of_part(value));
            });
        }
        if let Some(target) = rest_target {
            self.assign_target(&target, hash);
        } else if closed || (pairs.is_empty() && node.rest().is_none()) {
            let empty = self.send_value(hash, "empty?", &[]);
            self.require(empty, attempt, if pairs.is_empty() { "empty" } else { "empty_rest" }, &[hash]);
        }
    }
}
