//! Conditions: folding them, learning from them, and branching on them.

use super::state::Edge;
use super::{Builder, Ended, Flow};
use crate::ir::{Cond, End, Kinds, Op, Repr, Test, Type, Val};
use tancho_vm::Value;

/// The kinds for which a test can hold, and those for which it can fail.
fn outcomes(test: Test) -> (Kinds, Kinds) {
    let exactly = |kinds| (kinds, Kinds::ALL.without(kinds));
    match test {
        Test::Fixnum => exactly(Kinds::FIXNUM),
        Test::Float => exactly(Kinds::FLOAT),
        Test::Symbol => exactly(Kinds::SYMBOL),
        Test::Truthy => exactly(Kinds::ALL.without(Kinds::FALSY)),
        Test::Heap => (Kinds::MAYBE_HEAP, Kinds::ALL.without(Kinds::OBJECT)),
    }
}

impl Builder<'_> {
    pub fn known_truth(&self, condition: Val) -> Option<bool> {
        match self.node(condition).op {
            Op::Not => self.known_truth(self.node(condition).args[0]).map(|truth| !truth),
            _ => self.known_value(condition).map(Value::is_truthy),
        }
    }

    fn condition(&mut self, op: Op, args: &[Val]) -> Val {
        let condition = self.pure(op, args, Repr::Bool, Type::BOOL);
        self.known_truth(condition).map_or(condition, |truth| self.truth(truth))
    }

    pub fn test(&mut self, test: Test, value: Val) -> Val {
        let (ty, (holds, fails)) = (self.type_of(value), outcomes(test));
        if !ty.may_be(holds) || !ty.may_be(fails) {
            return self.truth(ty.may_be(holds));
        } else if self.node(value).repr == Repr::Bool {
            return value;
        }
        let value = self.tagged(value);
        self.condition(Op::Test(test), &[value])
    }

    pub fn truthy(&mut self, value: Val) -> Val {
        self.test(Test::Truthy, value)
    }

    pub fn not(&mut self, condition: Val) -> Val {
        match (self.known_truth(condition), self.node(condition).op) {
            (Some(truth), _) => self.truth(!truth),
            (_, Op::Not) => self.node(condition).args[0],
            _ => self.condition(Op::Not, &[condition]),
        }
    }

    pub fn select(&mut self, condition: Val, yes: Val, no: Val) -> Val {
        let (repr, ty) = (self.node(yes).repr, self.type_of(yes).union(self.type_of(no)));
        match self.known_truth(condition) {
            Some(truth) => {
                if truth {
                    yes
                } else {
                    no
                }
            }
            // Not numbered: the type may rest on what is known only here.
            None => self.emit(Op::Select, &[condition, yes, no], repr, ty),
        }
    }

    /// `left.equal?(right)`.
    pub fn identical(&mut self, left: Val, right: Val) -> Val {
        let (ours, theirs) = (self.type_of(left), self.type_of(right));
        let is_virtual = [left, right].iter().any(|&value| self.node(value).op == Op::Virtual);
        let differ = self.known_value(left).zip(self.known_value(right)).map(|(left, right)| left != right);
        if left == right || differ == Some(false) {
            return self.truth(true);
        } else if !ours.may_be(theirs.kinds) || is_virtual || differ == Some(true) {
            return self.truth(false);
        } else if ours.is(Kinds::FIXNUM) && theirs.is(Kinds::FIXNUM) {
            return self.compare(Cond::Eq, left, right);
        }
        let operands = [self.tagged(left), self.tagged(right)];
        self.condition(Op::Compare(Cond::Eq), &operands)
    }

    pub fn is_value(&mut self, value: Val, constant: Value) -> Val {
        let constant = self.constant(constant);
        self.identical(value, constant)
    }

    /// Compares two words, two Fixnums or two floats.
    pub fn compare(&mut self, mut cond: Cond, mut left: Val, mut right: Val) -> Val {
        if self.node(left).repr == Repr::Float {
            return self.condition(Op::Compare(cond), &[left, right]);
        } else if self.node(left).op == Op::Tag || self.node(right).op == Op::Tag {
            (left, right) = (self.untag(left), self.untag(right));
        }
        let (ours, theirs) = (self.type_of(left), self.type_of(right));
        if cond == Cond::Below && ours.min >= 0 && theirs.min >= 0 {
            cond = Cond::Lt;
        }
        let (always, never) = match cond {
            Cond::Eq => (
                left == right || (ours.min, ours.max) == (theirs.max, theirs.min),
                ours.max < theirs.min || ours.min > theirs.max,
            ),
            Cond::Lt => (ours.max < theirs.min, ours.min >= theirs.max),
            Cond::Le => (ours.max <= theirs.min, ours.min > theirs.max),
            Cond::Below => (false, ours.max < 0 && theirs.min >= 0),
        };
        if always || never { self.truth(always) } else { self.condition(Op::Compare(cond), &[left, right]) }
    }

    pub fn compare_with(&mut self, cond: Cond, word: Val, int: i64) -> Val {
        let int = self.word(int);
        self.compare(cond, word, int)
    }

    /// Records that `condition` is `truth` from here on, and what follows from that.
    pub fn learn(&mut self, condition: Val, truth: bool) {
        self.refine(condition, Type::of_value(truth.into()));
        let (op, args) = (self.node(condition).op, self.node(condition).args.clone());
        match op {
            Op::Not => self.learn(args[0], !truth),
            Op::Test(test) => self.refine(args[0], Type::of(if truth { outcomes(test).0 } else { outcomes(test).1 })),
            Op::Compare(_) if self.node(args[0]).repr == Repr::Float => {}
            Op::Compare(Cond::Eq) => self.learn_equality(args[0], args[1], truth),
            Op::Compare(Cond::Below) if truth && self.type_of(args[1]).min >= 0 => {
                self.refine(args[0], Type::range(0, i64::MAX));
                self.learn_order(args[0], args[1], 1);
            }
            Op::Compare(Cond::Lt) if truth => self.learn_order(args[0], args[1], 1),
            Op::Compare(Cond::Le) if truth => self.learn_order(args[0], args[1], 0),
            Op::Compare(Cond::Lt) => self.learn_order(args[1], args[0], 0),
            Op::Compare(Cond::Le) => self.learn_order(args[1], args[0], 1),
            _ => {}
        }
    }

    /// `low + gap <= high`.
    fn learn_order(&mut self, low: Val, high: Val, gap: i64) {
        let (min, max) = (self.type_of(low).min, self.type_of(high).max);
        self.refine(low, Type::range(i64::MIN, max.saturating_sub(gap)));
        self.refine(high, Type::range(min.saturating_add(gap), i64::MAX));
    }

    fn learn_equality(&mut self, left: Val, right: Val, equal: bool) {
        let (ours, theirs) = (self.type_of(left), self.type_of(right));
        if equal {
            self.refine(left, theirs);
        } else if matches!(self.known_value(right), Some(Value::NIL | Value::TRUE | Value::FALSE | Value::UNDEF)) {
            self.refine(left, Type::of(Kinds::ALL.without(theirs.kinds)));
        } else if let Some(int) = self.known_int(right).filter(|&int| ours.is(Kinds::FIXNUM) && int == ours.min) {
            self.refine(left, Type::range(int.saturating_add(1), i64::MAX));
        }
    }

    pub fn edge(&mut self, value: Option<Val>) -> Edge {
        Edge { block: self.block, state: std::mem::take(&mut self.state), value }
    }

    pub fn resume(&mut self, edge: Edge) -> Option<Val> {
        (self.block, self.state) = (edge.block, edge.state);
        edge.value
    }

    /// Splits off the path on which `condition` is false, and goes on where it is true.
    /// That fails if it is never true; `other` then gets the whole path.
    pub fn split(&mut self, condition: Val, other: impl FnOnce(&mut Self, Edge)) -> Flow<()> {
        match self.known_truth(condition) {
            Some(true) => return Ok(()),
            Some(false) => {
                let edge = self.edge(None);
                other(self, edge);
                return Err(Ended);
            }
            None => {}
        }
        let [yes, no] = [(); 2].map(|()| self.new_block(self.block));
        self.end(End::Branch(condition, yes, no));
        self.block = no;
        self.learn(condition, false);
        other(self, Edge { block: no, state: self.state.clone(), value: None });
        self.block = yes;
        self.learn(condition, true);
        Ok(())
    }

    /// `if condition then yes else no end`.
    pub fn fork(
        &mut self,
        condition: Val,
        yes: impl FnOnce(&mut Self) -> Flow,
        no: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let (mut edges, mut other) = (Vec::new(), None);
        if let Ok(value) = self.split(condition, |_, edge| other = Some(edge)).and_then(|()| yes(self)) {
            edges.push(self.edge(Some(value)));
        }
        if let Some(edge) = other {
            self.resume(edge);
            if let Ok(value) = no(self) {
                edges.push(self.edge(Some(value)));
            }
        }
        self.merge_values(edges)
    }
}
