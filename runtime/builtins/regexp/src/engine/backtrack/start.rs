//! Skipping to the positions where a match could start.

use super::compile::{Op, Program};
use super::sets::{END, is_continuation};
use crate::engine::{Charset, Query};
use crate::syntax::Anchor;
use memchr::memmem::Finder;

pub enum Start {
    /// `\A` or `\G`.
    FirstPosition,
    Lines,
    Prefix(Box<Finder<'static>>),
    /// One of three bytes, which need not differ.
    FewBytes([u8; 3]),
    Bytes {
        table: Box<[bool; 256]>,
        at_end: bool,
    },
}

impl Program {
    /// What every attempt does first, apart from opening groups.
    fn first_op(&self) -> Option<&Op> {
        self.ops.iter().find(|op| !matches!(op, Op::Save(_)))
    }

    /// Where to go on searching after an attempt at `at` has failed.
    #[inline]
    pub fn next_attempt(&self, text: &[u8], at: usize) -> usize {
        // An attempt from within an opening run could only end that run where this one already has.
        let mut next = match self.first_op() {
            Some(Op::Run { set, max: None, .. }) if !self.reads_groups => set.span(text, at) + 1,
            _ => at + 1,
        };
        while self.charset == Charset::UTF_8 && is_continuation(text, next) {
            next += 1;
        }
        next
    }
}

impl Start {
    pub fn of(program: &Program) -> Start {
        let lookahead = &program.lookaheads[0];
        let is_lead =
            |byte: u8| lookahead.has(byte.into()) && !(program.charset == Charset::UTF_8 && byte & 0xc0 == 0x80);
        let few: Vec<u8> = (0..=255).filter(|&byte| is_lead(byte)).take(4).collect();
        match program.first_op() {
            Some(Op::Anchor(Anchor::TextStart | Anchor::SearchStart)) => Start::FirstPosition,
            Some(Op::Anchor(Anchor::LineStart)) => Start::Lines,
            Some(Op::Bytes(prefix)) => Start::Prefix(Box::new(Finder::new(prefix).into_owned())),
            _ if (1..=3).contains(&few.len()) && !lookahead.has(END) => {
                Start::FewBytes(std::array::from_fn(|index| few[index % few.len()]))
            }
            _ => Start::Bytes {
                table: Box::new(std::array::from_fn(|byte| is_lead(byte as u8))),
                at_end: lookahead.has(END),
            },
        }
    }

    #[inline]
    pub fn find(&self, Query { text, position, .. }: Query, from: usize) -> Option<usize> {
        let rest = text.get(from..)?;
        let skipped = match self {
            Start::FirstPosition => (from == position).then_some(0),
            Start::Lines if from == 0 => Some(0),
            Start::Lines => memchr::memchr(b'\n', &text[from - 1..]),
            Start::Prefix(finder) => finder.find(rest),
            &Start::FewBytes([first, second, third]) => memchr::memchr3(first, second, third, rest),
            Start::Bytes { table, at_end } => {
                rest.iter().position(|&byte| table[usize::from(byte)]).or(at_end.then_some(rest.len()))
            }
        };
        skipped.map(|skipped| from + skipped)
    }
}
