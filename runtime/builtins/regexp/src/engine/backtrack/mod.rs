//! The fast engine: a backtracker for the common constructs, on bytes or UTF-8.
//!
//! It compiles in one pass and allocates nothing to match. A search that exhausts its budget starts again with a
//! program that remembers where it has failed, which makes it linear in the text.

mod compile;
mod execute;
mod program;
mod sets;
mod start;

use super::{Charset, Direction, Outcome, Query, UNSET};
use crate::syntax::Tree;
use compile::compile;
use execute::{Execution, Frame};
use program::Program;
pub use sets::Lookahead;
use start::Start;
use std::cell::OnceCell;

/// The most memory that remembering failures may take.
const MAX_FAILURE_WORDS: usize = 1 << 26;
/// A stack that has grown beyond this is freed after the search.
const KEPT_FRAMES: usize = 4096;

pub struct Backtracker {
    program: Program,
    memoizing: OnceCell<Option<Program>>,
    start: Start,
    stack: Vec<Frame>,
}

impl Backtracker {
    pub fn compile(tree: &Tree, charset: Charset) -> Option<Backtracker> {
        let program = compile(tree, charset, false)?;
        Some(Backtracker {
            start: Start::of(&program, &tree.root),
            program,
            memoizing: OnceCell::new(),
            stack: Vec::new(),
        })
    }

    pub fn opening(&self) -> Lookahead {
        self.program.lookaheads[0]
    }

    #[inline]
    pub fn run(&mut self, tree: &Tree, query: Query, budget: u64, slots: &mut Vec<u32>) -> Outcome {
        match search(&self.program, &self.start, query, budget, slots, &mut self.stack, &mut []) {
            Outcome::OverBudget if !self.program.reads_groups => self.run_memoizing(tree, query, budget, slots),
            outcome => outcome,
        }
    }

    #[cold]
    fn run_memoizing(&mut self, tree: &Tree, query: Query, budget: u64, slots: &mut Vec<u32>) -> Outcome {
        let Some(program) = self.memoizing.get_or_init(|| compile(tree, self.program.charset, true)) else {
            return Outcome::OverBudget;
        };
        let words = (program.memo_count * (query.text.len() + 1)).div_ceil(64);
        if words > MAX_FAILURE_WORDS {
            return Outcome::OverBudget;
        }
        search(program, &self.start, query, budget, slots, &mut self.stack, &mut vec![0; words])
    }
}

#[inline]
fn search(
    program: &Program,
    start: &Start,
    query: Query,
    budget: u64,
    slots: &mut Vec<u32>,
    stack: &mut Vec<Frame>,
    failures: &mut [u64],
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
    let mut execution =
        Execution { program, text, search_start: position, slots, stack, failures, budget, absence_limit: 0 };
    let outcome = loop {
        let Some(at) = next else { break Outcome::Failed };
        execution.slots[0] = at as u32;
        if let Some(end) = execution.run(0, at) {
            execution.slots[1] = end as u32;
            break Outcome::Matched;
        }
        next = match direction {
            _ if execution.budget < 0 => break Outcome::OverBudget,
            Direction::Forward => start.find(query, program.next_attempt(text, at), promising_until),
            Direction::Backward => execution.previous(at),
            Direction::Anchored => None,
        };
    };
    stack.clear();
    if stack.capacity() > KEPT_FRAMES {
        *stack = Vec::new();
    }
    outcome
}
