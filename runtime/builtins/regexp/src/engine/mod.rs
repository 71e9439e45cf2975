//! Matching a tree against text in one encoding.
//!
//! `backtrack` takes the everyday patterns on bytes and UTF-8. Oniguruma takes the rest (recursion,
//! graphemes, Unicode case folding, other encodings), and supplies the character tables for both.

mod backtrack;
mod charset;
mod oniguruma;
mod spelling;

pub use backtrack::Lookahead;
pub use charset::Charset;

use crate::syntax::{Node, Parsed, Tree};
use backtrack::Backtracker;
use oniguruma::Oniguruma;

/// In place of the offsets of a group that took no part in the match.
pub const UNSET: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// The first match that starts at or after the position.
    Forward,
    /// The last match that starts at or before the position.
    Backward,
    /// A match that starts at the position.
    Anchored,
}

#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub text: &'a [u8],
    pub position: usize,
    pub direction: Direction,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Matched,
    Failed,
    OverBudget,
    OutOfMemory,
}

/// Whether the time to match grows no faster than the text, apart from look-arounds that are tried again.
pub fn is_linear(tree: &Tree, charset: Charset) -> bool {
    let is_unbounded =
        |node: &Node| matches!(node, Node::Backreference { .. } | Node::Condition { .. } | Node::Absent(_));
    !tree.root.contains(&is_unbounded) && Backtracker::compile(tree, charset).is_some()
}

pub enum Matcher {
    Fast(Box<Backtracker>),
    General(Oniguruma),
}

impl Matcher {
    pub fn new(tree: &Tree, charset: Charset) -> Parsed<Matcher> {
        match Backtracker::compile(tree, charset) {
            Some(fast) => Ok(Matcher::Fast(Box::new(fast))),
            None => Oniguruma::compile(&tree.root, charset).map(Matcher::General),
        }
    }

    /// What the text must go on with where a match starts.
    pub fn opening(&self) -> Lookahead {
        match self {
            Matcher::Fast(fast) => fast.opening(),
            Matcher::General(_) => Lookahead::ALL,
        }
    }

    /// On a match, `slots` begins with the start and end of each group.
    #[inline]
    pub fn run(&mut self, tree: &Tree, query: Query, budget: u64, slots: &mut Vec<u32>) -> Outcome {
        match self {
            Matcher::Fast(fast) => fast.run(tree, query, budget, slots),
            Matcher::General(general) => general.run(query, budget, slots),
        }
    }
}
