//! What came of each choice at each position.

use crate::engine::program::Program;

const MAX_BYTES: usize = 1 << 29;

const UNKNOWN: u32 = 0;
const FAILED: u32 = 1;

#[derive(Default)]
pub struct Memo {
    /// A bit for each `Op::Memo` at each position.
    failures: Vec<u64>,
    failure_count: usize,
    /// For each `Rare::InnerMemo` at each position: one of the constants, or two more than an end.
    outcomes: Vec<u32>,
    outcome_count: usize,
}

impl Memo {
    /// `None` if it would be too large.
    pub fn new(program: &Program, text_len: usize) -> Option<Memo> {
        let (failure_count, outcome_count) = (program.memo_count, program.inner_memo_count);
        let (words, outcomes) = ((failure_count * (text_len + 1)).div_ceil(64), outcome_count * (text_len + 1));
        (words * size_of::<u64>() + outcomes * size_of::<u32>() <= MAX_BYTES).then(|| Memo {
            failures: vec![0; words],
            failure_count,
            outcomes: vec![UNKNOWN; outcomes],
            outcome_count,
        })
    }

    fn failure_bit(&self, place: u32, at: usize) -> (usize, u64) {
        let index = at * self.failure_count + place as usize;
        (index / 64, 1 << (index % 64))
    }

    pub(super) fn has_failed(&self, place: u32, at: usize) -> bool {
        let (word, bit) = self.failure_bit(place, at);
        self.failures[word] & bit != 0
    }

    pub(super) fn record_failure(&mut self, place: u32, at: usize) {
        let (word, bit) = self.failure_bit(place, at);
        self.failures[word] |= bit;
    }

    /// If it is known: where the look-ahead or atomic group ended, unless it failed.
    pub(super) fn outcome(&self, place: u32, at: usize) -> Option<Option<usize>> {
        let entry = self.outcomes[at * self.outcome_count + place as usize];
        (entry != UNKNOWN).then(|| (entry as usize).checked_sub(2))
    }

    pub(super) fn record_outcome(&mut self, place: u32, at: usize, end: Option<usize>) {
        self.outcomes[at * self.outcome_count + place as usize] = end.map_or(FAILED, |end| end as u32 + 2);
    }
}
