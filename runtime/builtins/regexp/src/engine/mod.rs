//! Matching a tree against text in one encoding.

mod charset;
mod oniguruma;
mod spelling;

pub use charset::Charset;

use crate::syntax::{Parsed, Tree};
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

pub struct Matcher {
    pub charset: Charset,
    general: Oniguruma,
}

impl Matcher {
    pub fn new(tree: &Tree, charset: Charset) -> Parsed<Matcher> {
        Ok(Matcher { charset, general: Oniguruma::compile(&tree.root, charset)? })
    }

    /// On a match, `slots` gets the start and end of each group.
    #[inline]
    pub fn run(&mut self, _tree: &Tree, query: Query, budget: u64, slots: &mut [u32]) -> Outcome {
        self.general.run(query, budget, slots)
    }
}
