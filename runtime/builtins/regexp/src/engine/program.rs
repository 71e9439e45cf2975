//! The instructions of the backtracker, and what can be worked out from them before a search.

use super::sets::{CharSet, END, Lookahead, Spellings};
use crate::characters::{Charset, Layout};
use crate::syntax::Anchor;
use std::rc::Rc;
use tancho_unicode::Folded;

/// It has a plain tag, so that dispatch is one jump.
#[derive(Clone)]
#[repr(u8)]
pub enum Op {
    Byte(u8),
    Bytes(Box<[u8]>),
    /// Lower-case ASCII, in either case.
    FoldedBytes(Box<[u8]>),
    Spelled(Rc<Spellings>),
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
    /// Heads a long line of `Split`s. For each byte, and `END`: the first of them whose branch could match.
    Choose(Box<[u32]>),
    Jump(u32),
    /// Stores the position in a slot.
    Save(u32),
    /// Leaves a loop whose last round began at the position in `slot` and got no further.
    ExitIfEmpty {
        slot: u32,
        exit: u32,
    },
    Anchor(Anchor),
    /// Matches what follows, up to its `Leave`, once and for all. Then it goes on at `next`.
    Enter {
        kind: Inner,
        next: u32,
    },
    Leave,
    /// Fails if this place in the pattern has failed at this position before.
    Memo(u32),
    Rare(Rare),
    Succeed,
}

/// The instructions that are kept out of the main loop.
#[derive(Clone)]
pub enum Rare {
    /// Characters that fold to one of these texts, which are all of one length.
    Expansion(Rc<[Folded]>),
    /// CR LF, or a member.
    LineBreak(Rc<CharSet>),
    Grapheme,
    /// Moves back by characters: by `min`, and by more if that fails.
    Back {
        min: u32,
        max: u32,
    },
    /// Fails unless a look-behind has come back to where it began.
    Rejoin,
    /// Takes as much as it can without taking a match of what follows, up to its `Succeed`.
    Absent {
        next: u32,
    },
    Backreference {
        groups: Rc<Vec<usize>>,
        level: Option<i32>,
        fold: bool,
    },
    JumpIfUnset {
        group: u32,
        target: u32,
    },
    Set {
        slot: u32,
        value: u32,
    },
    /// Ends a group that began at the position in `start`.
    Close {
        group: u32,
        start: u32,
    },
    /// Heads a loop that counts its rounds in `slot`. Between the limits the `Split` that follows decides.
    Round {
        slot: u32,
        min: u32,
        max: u32,
        exit: u32,
    },
    Count(u32),
    Call(u32),
    Return,
    /// Like `Op::Memo`, and goes straight to the `Leave` if it got there before. If `only_ahead`, that must be further
    /// on: then what came after it has failed, so the groups on the way are not missed.
    InnerMemo {
        index: u32,
        only_ahead: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inner {
    Atomic,
    Assert,
    Refute,
}

pub struct Program {
    pub ops: Vec<Op>,
    /// For each instruction, what must come next in the text for it to lead to a match.
    pub lookaheads: Vec<Lookahead>,
    /// Two for each group; two for calls, if there are any; and then those of loops and open groups, which each call
    /// has for itself.
    pub slot_count: usize,
    pub group_count: usize,
    pub memo_count: usize,
    pub inner_memo_count: usize,
    pub charset: Charset,
    pub layout: Layout,
    /// What matches depends on the groups, and not only on the position.
    pub reads_groups: bool,
    /// A back-reference names a level of recursion.
    pub has_levels: bool,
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
            Op::Spelled(spellings) => spellings.leads(),
            Op::Run { set, min: 0, .. } => set.leads.or(of(at + 1)),
            Op::Char(set) | Op::Run { set, .. } | Op::Rare(Rare::LineBreak(set)) => set.leads,
            &Op::Split { first, second } => of(first).or(of(second)),
            &(Op::Jump(target) | Op::Enter { kind: Inner::Refute, next: target } | Op::Rare(Rare::Call(target))) => {
                of(target)
            }
            &(Op::ExitIfEmpty { exit: target, .. } | Op::Rare(Rare::JumpIfUnset { target, .. })) => {
                of(at + 1).or(of(target))
            }
            Op::Anchor(Anchor::TextEnd) => of(at + 1).and(Lookahead::of([END])),
            Op::Anchor(Anchor::LineEnd | Anchor::LastLineEnd) if self.layout != Layout::Wide => {
                of(at + 1).and(Lookahead::of([END, b'\n'.into()]))
            }
            &Op::Enter { kind: Inner::Assert, next } => of(at + 1).and(of(next)),
            Op::Anchor(_) | Op::Save(_) | Op::Memo(_) | Op::Choose(_) | Op::Skip { .. } | Op::Enter { .. } => {
                of(at + 1)
            }
            Op::Rare(Rare::Set { .. } | Rare::Close { .. } | Rare::Round { .. } | Rare::Count(_)) => of(at + 1),
            Op::Rare(Rare::InnerMemo { .. }) => of(at + 1),
            Op::Rare(_) | Op::Leave | Op::Succeed => Lookahead::ALL,
        }
    }

    pub fn fill_choices(&mut self) {
        for at in 0..self.ops.len() {
            if let Op::Choose(_) = self.ops[at] {
                self.ops[at] = Op::Choose(self.choices_from(at as u32 + 1));
            }
        }
    }

    fn choices_from(&self, mut at: u32) -> Box<[u32]> {
        let (mut table, mut undecided) = (vec![0; END + 1], Lookahead::ALL);
        while let Op::Split { first, second } = self.ops[at as usize] {
            let admitted = self.lookaheads[first as usize];
            undecided.and(admitted).members().for_each(|member| table[member] = at);
            (undecided, at) = (undecided.without(admitted), second);
        }
        undecided.members().for_each(|member| table[member] = at);
        table.into()
    }

    /// Giving back a member is no use if what follows cannot start with one, or cannot fail.
    pub fn drop_useless_yields(&mut self) {
        let mut is_last = false;
        for (at, op) in self.ops.iter_mut().enumerate().rev() {
            if let Op::Run { set, yields, .. } = op {
                *yields &= !is_last && set.leads.and(self.lookaheads[at + 1]) != Lookahead::NONE;
            }
            is_last = matches!(op, Op::Succeed | Op::Leave) || is_last && matches!(op, Op::Save(_));
        }
    }
}
