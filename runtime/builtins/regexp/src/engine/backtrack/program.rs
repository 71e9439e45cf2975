//! The instructions of the backtracker, and what can be worked out from them before a search.

use super::sets::{CharSet, END, Lookahead};
use crate::engine::Charset;
use crate::syntax::Anchor;
use std::rc::Rc;

#[derive(Clone)]
pub enum Op {
    Byte(u8),
    Bytes(Box<[u8]>),
    /// Lower-case ASCII, in either case.
    FoldedBytes(Box<[u8]>),
    Char(Rc<CharSet>),
    /// As many members as there are, or up to `max`. It gives them back one by one if `yields`.
    Run {
        set: Rc<CharSet>,
        min: u32,
        max: Option<u32>,
        yields: bool,
    },
    /// Heads a lazy loop: takes members for as long as what is at `exit` could not match.
    Skip {
        set: Rc<CharSet>,
        exit: u32,
    },
    /// Goes on at `first`, and at `second` if that fails.
    Split {
        first: u32,
        second: u32,
    },
    Jump(u32),
    /// Stores the position in a slot.
    Save(u32),
    /// Leaves a loop whose last round began at the position in `slot` and got no further.
    ExitIfEmpty {
        slot: u32,
        exit: u32,
    },
    Anchor(Anchor),
    /// Moves back by characters.
    Back(u32),
    /// Matches what follows, up to its `Succeed`, once and for all. Then it goes on at `next`.
    Inner {
        kind: Inner,
        next: u32,
    },
    Backreference {
        groups: Box<[usize]>,
        fold: bool,
    },
    JumpIfUnset {
        group: u32,
        target: u32,
    },
    /// Fails if this place in the pattern has failed at this position before.
    Memo(u32),
    /// Keeps the enclosing `Inner::Absent` from reaching this position, and fails.
    LimitAbsence,
    Succeed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inner {
    Atomic,
    Assert,
    Refute,
    /// Takes as much as it can without taking a match of what follows.
    Absent,
}

pub struct Program {
    pub ops: Vec<Op>,
    /// For each instruction, what must come next in the text for it to lead to a match.
    pub lookaheads: Vec<Lookahead>,
    /// Two for each group, then one for each loop that may go round without advancing.
    pub slot_count: usize,
    pub group_count: usize,
    pub memo_count: usize,
    pub charset: Charset,
    /// What matches depends on the groups, and not only on the position.
    pub reads_groups: bool,
}

impl Program {
    pub fn find_lookaheads(&mut self) {
        self.lookaheads = vec![Lookahead::NONE; self.ops.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for at in (0..self.ops.len()).rev() {
                let lookahead = self.lookahead_from_successors(at as u32);
                changed |= std::mem::replace(&mut self.lookaheads[at], lookahead) != lookahead;
            }
        }
    }

    fn lookahead_from_successors(&self, at: u32) -> Lookahead {
        let of = |at: u32| self.lookaheads[at as usize];
        match &self.ops[at as usize] {
            &Op::Byte(byte) => Lookahead::of([byte.into()]),
            Op::Bytes(bytes) => Lookahead::of([bytes[0].into()]),
            Op::FoldedBytes(bytes) => Lookahead::of([bytes[0].into(), bytes[0].to_ascii_uppercase().into()]),
            Op::Run { set, min: 0, .. } => set.leads.or(of(at + 1)),
            Op::Char(set) | Op::Run { set, .. } => set.leads,
            &Op::Split { first, second } => of(first).or(of(second)),
            &Op::Jump(target) | &Op::Inner { kind: Inner::Refute, next: target } => of(target),
            &Op::ExitIfEmpty { exit: target, .. } | &Op::JumpIfUnset { target, .. } => of(at + 1).or(of(target)),
            Op::Anchor(Anchor::TextEnd) => of(at + 1).and(Lookahead::of([END])),
            Op::Anchor(Anchor::LineEnd | Anchor::LastLineEnd) => of(at + 1).and(Lookahead::of([END, b'\n'.into()])),
            &Op::Inner { kind: Inner::Assert, next } => of(at + 1).and(of(next)),
            Op::Inner { kind: Inner::Absent, .. } | Op::LimitAbsence => Lookahead::ALL,
            Op::Anchor(_) | Op::Save(_) | Op::Memo(_) | Op::Skip { .. } | Op::Inner { .. } => of(at + 1),
            Op::Back(_) | Op::Backreference { .. } | Op::Succeed => Lookahead::ALL,
        }
    }

    /// Giving back a member is no use if what follows cannot start with one, or cannot fail.
    pub fn drop_useless_yields(&mut self) {
        for at in 0..self.ops.len() {
            let is_last = matches!(self.ops[at + 1..].iter().find(|op| !matches!(op, Op::Save(_))), Some(Op::Succeed));
            if let Op::Run { set, yields, .. } = &mut self.ops[at] {
                *yields &= !is_last && set.leads.and(self.lookaheads[at + 1]) != Lookahead::NONE;
            }
        }
    }
}
