//! Matching a tree against text in one encoding, by backtracking.
//!
//! It compiles in one pass and allocates nothing to match. A search that exhausts its budget starts again with a
//! program that remembers what came of each choice at each position, which makes it linear in the text.

mod class;
mod compile;
mod execute;
mod program;
mod sets;
mod start;

pub use class::{check_properties, repeats_members};

use crate::characters::Charset;
use crate::syntax::{Node, Parsed, Tree};
use compile::compile;
use execute::{Execution, Memo, Scratch};
use program::Program;
use sets::Lookahead;
use start::Start;
use std::cell::OnceCell;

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

/// Whether the time to match is sure to grow no faster than the text.
pub fn is_linear(tree: &Tree) -> bool {
    let has_groups = |node: &Node| node.is_capture() || node.is_call();
    let is_open_ended = |node: &Node| matches!(node, Node::Repeat { max: None, .. }) || node.is_call();
    compile::writes_out_calls(tree)
        && !tree.root.contains(&|node| match node {
            Node::Look { behind: false, body, .. } => body.contains(&has_groups) && body.contains(&is_open_ended),
            _ => node.reads_groups() || matches!(node, Node::Absent(_)),
        })
}

/// What the text must go on with where a match starts. Most anchored attempts end there.
pub struct Opening {
    charset: Charset,
    lookahead: Lookahead,
    /// A forward search tries only its first position.
    is_fixed: bool,
}

impl Opening {
    #[inline(always)]
    pub fn rules_out(&self, charset: Charset, text: &[u8], position: usize, direction: Direction) -> bool {
        let is_anchored = direction == Direction::Anchored || (self.is_fixed && direction == Direction::Forward);
        is_anchored && self.charset == charset && !self.lookahead.admits(text, position)
    }
}

pub struct Matcher {
    program: Program,
    memoizing: OnceCell<Option<Program>>,
    start: Start,
    scratch: Scratch,
}

impl Matcher {
    pub fn new(tree: &Tree, charset: Charset) -> Parsed<Matcher> {
        let program = compile(tree, charset, false)?;
        let start = Start::of(&program, &tree.root);
        Ok(Matcher { program, memoizing: OnceCell::new(), start, scratch: Scratch::default() })
    }

    pub fn opening(&self) -> Opening {
        Opening {
            charset: self.program.charset,
            lookahead: self.program.lookaheads[0],
            is_fixed: self.start.is_fixed(),
        }
    }

    /// On a match, `slots` begins with the start and end of each group.
    #[inline(always)]
    pub fn run(&mut self, tree: &Tree, query: Query, budget: u64, slots: &mut Vec<u32>) -> Outcome {
        match search(&self.program, &self.start, query, budget, slots, &mut self.scratch) {
            Outcome::OverBudget if !self.program.reads_groups => self.run_memoizing(tree, query, budget, slots),
            outcome => outcome,
        }
    }

    #[cold]
    fn run_memoizing(&mut self, tree: &Tree, query: Query, budget: u64, slots: &mut Vec<u32>) -> Outcome {
        let program = self.memoizing.get_or_init(|| compile(tree, self.program.charset, true).ok());
        let Some((program, memo)) = program.as_ref().and_then(|it| Some((it, Memo::new(it, query.text.len())?))) else {
            return Outcome::OverBudget;
        };
        self.scratch.memo = memo;
        let outcome = search(program, &self.start, query, budget, slots, &mut self.scratch);
        self.scratch.memo = Memo::default();
        outcome
    }
}

#[inline(always)]
fn search(
    program: &Program,
    start: &Start,
    query: Query,
    budget: u64,
    slots: &mut Vec<u32>,
    scratch: &mut Scratch,
) -> Outcome {
    let Query { text, position, direction } = query;
    let promising_until = &mut 0;
    let mut next =
        if direction == Direction::Forward { start.find(query, position, promising_until) } else { Some(position) };
    if next.is_none() {
        return Outcome::Failed;
    }
    // A match sets the first two slots in any case.
    if program.slot_count > 2 {
        slots.truncate(2);
        slots.resize(program.slot_count, UNSET);
    }
    let budget = i64::try_from(budget).unwrap_or(i64::MAX);
    let mut execution = Execution { program, text, search_start: position, slots, scratch, budget, barrier: 0 };
    let outcome = loop {
        let Some(at) = next else { break Outcome::Failed };
        execution.slots[0] = at as u32;
        if let Some(end) = execution.run(0, at) {
            execution.slots[1] = end as u32;
            break Outcome::Matched;
        }
        next = match direction {
            _ if execution.budget < 0 && execution.is_out_of_memory() => break Outcome::OutOfMemory,
            _ if execution.budget < 0 => break Outcome::OverBudget,
            Direction::Forward => start.find(query, program.next_attempt(text, at), promising_until),
            Direction::Backward => execution.previous_candidate(at),
            Direction::Anchored => None,
        };
    };
    scratch.clear();
    outcome
}
