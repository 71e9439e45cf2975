//! Skipping to the positions where a match could start.

use super::Query;
use super::program::{Op, Program};
use super::sets::{END, Lookahead, is_continuation};
use crate::characters::{Charset, Layout};
use crate::syntax::{Anchor, Node};
use memchr::memmem::Finder;

pub struct Start {
    kind: Candidates,
    /// No match starts further than this from the end of the text.
    reach: usize,
    /// A byte that every match contains, if looking for it is quicker than trying each candidate.
    required: Option<u8>,
}

enum Candidates {
    /// `\A` or `\G`.
    FirstPosition,
    Lines,
    Prefix(Box<Finder<'static>>),
    /// One of three bytes, which need not differ.
    FewBytes([u8; 3]),
    /// The characters of UTF-8 that end in one of three bytes, which tell letters apart better than their first.
    LastBytes([u8; 3]),
    /// In an encoding whose characters must be counted off.
    Characters(Charset, Lookahead),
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
        let last = match self.first_op() {
            Some(Op::Run { set, max: None, .. }) if !self.reads_groups => set.span(text, at),
            _ => at,
        };
        match self.layout {
            Layout::Bytes => last + 1,
            Layout::Utf8 => (last + 1..).find(|&next| !is_continuation(text, next)).unwrap_or(text.len()),
            Layout::Mixed | Layout::Wide => last + self.charset.char_len(&text[last..]),
        }
    }
}

/// How many bytes before the end of the text a match can start, if it must reach that end.
fn distance_from_end(root: &Node) -> Option<usize> {
    let [before @ .., Node::Anchor(end @ (Anchor::TextEnd | Anchor::LastLineEnd))] = root.children() else {
        return None;
    };
    let newline = usize::from(matches!(end, Anchor::LastLineEnd));
    let bytes = before.iter().try_fold(newline, |total, node| total.checked_add(max_len(node)?));
    bytes.filter(|_| matches!(root, Node::Sequence(_)))
}

/// An upper bound on the bytes that a node takes, in UTF-8 or an encoding of single bytes.
fn max_len(node: &Node) -> Option<usize> {
    const WIDEST: usize = char::MAX.len_utf8();
    // No character folds to more than three.
    const WIDEST_FOLDED: usize = 3 * WIDEST;
    match node {
        Node::Text { codes, fold: true } => Some(codes.len() * WIDEST_FOLDED),
        Node::Text { codes, .. } => Some(codes.iter().map(|&code| if code < 0x80 { 1 } else { WIDEST }).sum()),
        Node::Class { fold, .. } => Some(if *fold { WIDEST_FOLDED } else { WIDEST }),
        Node::Any { .. } => Some(WIDEST),
        Node::Anchor(_) | Node::Look { .. } => Some(0),
        Node::Repeat { body, max, .. } => max_len(body)?.checked_mul((*max)? as usize),
        Node::Choice(_) => node.children().iter().try_fold(0, |most, way| Some(max_len(way)?.max(most))),
        Node::Sequence(_) | Node::Capture { .. } | Node::Atomic(_) => {
            node.children().iter().try_fold(0usize, |total, child| total.checked_add(max_len(child)?))
        }
        _ => None,
    }
}

/// An ASCII character that is in every match: punctuation if there is any, as that is rarer.
fn required_byte(node: &Node) -> Option<u8> {
    match node {
        Node::Text { codes, fold } => {
            let ascii = codes.iter().filter_map(|&code| u8::try_from(code).ok().filter(u8::is_ascii));
            ascii.filter(|byte| !(*fold && byte.is_ascii_alphabetic())).max_by_key(u8::is_ascii_punctuation)
        }
        Node::Sequence(_) | Node::Capture { .. } | Node::Atomic(_) | Node::Repeat { min: 1.., .. } => {
            node.children().iter().filter_map(required_byte).max_by_key(u8::is_ascii_punctuation)
        }
        _ => None,
    }
}

impl Start {
    pub fn of(program: &Program, root: &Node) -> Start {
        let kind = Candidates::of(program);
        let runs_far =
            |node: &Node| matches!(node, Node::Repeat { body, max: None, .. } if matches!(**body, Node::Any { .. }));
        let required = required_byte(root).filter(|_| match kind {
            Candidates::Bytes { .. } | Candidates::Lines => true,
            Candidates::Prefix(_) | Candidates::FewBytes(_) => root.contains(&runs_far),
            _ => false,
        });
        let reach = distance_from_end(root).filter(|_| !matches!(kind, Candidates::Characters(..)));
        Start { kind, reach: reach.unwrap_or(usize::MAX), required }
    }

    pub fn is_fixed(&self) -> bool {
        matches!(self.kind, Candidates::FirstPosition)
    }

    /// `promising_until` starts as zero. Before that position, the required byte is known to lie ahead.
    #[inline]
    pub fn find(&self, query: Query, from: usize, promising_until: &mut usize) -> Option<usize> {
        let from = from.max(query.text.len().saturating_sub(self.reach));
        if let Some(byte) = self.required.filter(|_| from >= *promising_until) {
            *promising_until = from + memchr::memchr(byte, query.text.get(from..)?)? + 1;
        }
        self.kind.find(query, from)
    }
}

impl Candidates {
    fn of(program: &Program) -> Candidates {
        let lookahead = &program.lookaheads[0];
        let is_lead =
            |byte: u8| lookahead.has(byte.into()) && !(program.charset == Charset::UTF_8 && byte & 0xc0 == 0x80);
        let few: Vec<u8> = (0..=255).filter(|&byte| is_lead(byte)).take(4).collect();
        match program.first_op() {
            Some(Op::Anchor(Anchor::TextStart | Anchor::SearchStart)) => Candidates::FirstPosition,
            _ if matches!(program.layout, Layout::Mixed | Layout::Wide) => {
                Candidates::Characters(program.charset, *lookahead)
            }
            Some(Op::Spelled(spellings))
                if let ways @ ([_] | [_, _] | [_, _, _]) = &spellings.steps()[0][..]
                    && ways.iter().all(|way| way.bytes.len() > 1) =>
            {
                let last_byte = |index: usize| ways[index % ways.len()].bytes.last().copied().unwrap_or(0);
                Candidates::LastBytes(std::array::from_fn(last_byte))
            }
            Some(Op::Anchor(Anchor::LineStart)) => Candidates::Lines,
            Some(Op::Bytes(prefix)) => Candidates::Prefix(Box::new(Finder::new(prefix).into_owned())),
            _ if (1..=3).contains(&few.len()) && !lookahead.has(END) => {
                Candidates::FewBytes(std::array::from_fn(|index| few[index % few.len()]))
            }
            _ => Candidates::Bytes {
                table: Box::new(std::array::from_fn(|byte| is_lead(byte as u8))),
                at_end: lookahead.has(END),
            },
        }
    }

    #[inline]
    fn find(&self, Query { text, position, .. }: Query, from: usize) -> Option<usize> {
        let rest = text.get(from..)?;
        let skipped = match self {
            Candidates::FirstPosition => (from == position).then_some(0),
            Candidates::Lines if from == 0 => Some(0),
            Candidates::Lines => memchr::memchr(b'\n', &text[from - 1..]),
            Candidates::Prefix(finder) => finder.find(rest),
            &Candidates::FewBytes([first, second, third]) => memchr::memchr3(first, second, third, rest),
            &Candidates::LastBytes([first, second, third]) => memchr::memchr3_iter(first, second, third, rest)
                .find_map(|last| (0..last).rfind(|&start| !is_continuation(rest, start))),
            Candidates::Characters(charset, wanted) => {
                let next = |&at: &usize| (at < rest.len()).then(|| at + charset.char_len(&rest[at..]));
                std::iter::successors(Some(0), next).find(|&at| wanted.admits(rest, at))
            }
            Candidates::Bytes { table, at_end } => {
                rest.iter().position(|&byte| table[usize::from(byte)]).or(at_end.then_some(rest.len()))
            }
        };
        skipped.map(|skipped| from + skipped)
    }
}
