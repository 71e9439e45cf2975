//! Runs a program at one position of the text.

mod memo;
mod position;
mod rare;

pub use memo::Memo;

use super::UNSET;
use super::program::{Inner, Op, Program};
use super::sets::{CharSet, END, is_continuation, step_over};
use crate::characters::Layout;
use position::Starts;

/// A stack that has grown beyond this is freed after the search.
const KEPT_FRAMES: usize = 4096;
const MAX_FRAMES: usize = 1 << 27;
/// What the budget becomes when the native stack runs out.
const NO_STACK: i64 = i64::MIN / 2;

/// Something to try, or to undo, on failure.
#[derive(Clone, Copy)]
#[repr(u8)]
enum Frame {
    Resume {
        pc: u32,
        at: u32,
    },
    /// A run that ended at `at`, and may end as early as `floor`.
    Shorten {
        pc: u32,
        at: u32,
        floor: u32,
    },
    Restore {
        slot: u32,
        previous: u32,
    },
    /// Where the `Op::Enter` whose `next` this is began, and the barrier before it.
    Barrier {
        kind: Inner,
        next: u32,
        at: u32,
        outer: u32,
    },
    RecordFailure {
        memo: u32,
        at: u32,
    },
    RecordOutcome {
        memo: u32,
        at: u32,
    },
    /// For back-references with levels: a call or a return, and a group that ended.
    LevelChange(i32),
    Closed {
        group: u32,
        start: u32,
        end: u32,
    },
}

/// Memory that one search leaves for the next.
#[derive(Default)]
pub struct Scratch {
    stack: Vec<Frame>,
    /// For each call: where it returns to, the record of its caller, and the caller's own slots.
    calls: Vec<u32>,
    starts: Starts,
    pub memo: Memo,
}

impl Scratch {
    #[inline]
    pub fn clear(&mut self) {
        self.stack.clear();
        self.starts.clear();
        if self.stack.capacity() > KEPT_FRAMES {
            *self = Scratch::default();
        }
    }
}

pub struct Execution<'a> {
    pub program: &'a Program,
    pub text: &'a [u8],
    pub search_start: usize,
    pub slots: &'a mut [u32],
    pub scratch: &'a mut Scratch,
    /// The work that is left. Once it is negative, everything fails.
    pub budget: i64,
    /// The index of the innermost `Frame::Barrier`.
    pub barrier: u32,
}

impl Execution<'_> {
    /// Where the match ends. After a failure the slots and the stack are as they were.
    pub fn run(&mut self, mut pc: usize, mut at: usize) -> Option<usize> {
        let (ops, lookaheads, text) = (&self.program.ops[..], &self.program.lookaheads[..], self.text);
        let base = self.scratch.stack.len();
        loop {
            let op = &ops[pc];
            pc += 1;
            let advanced = match op {
                Op::Byte(byte) => (text.get(at) == Some(byte)).then_some(at + 1),
                Op::Bytes(bytes) => step_over(text, at, bytes, |given| given),
                Op::FoldedBytes(bytes) => step_over(text, at, bytes, |given| given.to_ascii_lowercase()),
                Op::Spelled(spellings) => spellings.step(text, at),
                Op::Char(set) => set.step(text, at),
                &Op::Run { ref set, min, max, yields } => span(set, text, at, min, max).map(|(floor, end)| {
                    self.budget -= (end - at) as i64;
                    if yields && end > floor {
                        self.push(Frame::Shorten { pc: pc as u32, at: end as u32, floor: floor as u32 });
                    }
                    end
                }),
                &Op::Skip { ref set, exit } => {
                    let (from, wanted) = (at, &lookaheads[exit as usize]);
                    while !wanted.admits(text, at)
                        && let Some(next) = set.step(text, at)
                    {
                        at = next;
                    }
                    self.budget -= (at - from) as i64;
                    continue;
                }
                &Op::Split { first, second } => {
                    pc = second as usize;
                    if lookaheads[first as usize].admits(text, at) {
                        if lookaheads[pc].admits(text, at) {
                            self.push(Frame::Resume { pc: second, at: at as u32 });
                        }
                        pc = first as usize;
                    }
                    self.budget -= 1;
                    continue;
                }
                Op::Choose(table) => {
                    pc = table[text.get(at).map_or(END, |&byte| byte.into())] as usize;
                    continue;
                }
                &Op::Jump(target) => {
                    pc = target as usize;
                    continue;
                }
                &Op::Save(slot) => {
                    self.set(slot, at as u32);
                    continue;
                }
                &Op::ExitIfEmpty { slot, exit } => {
                    let is_empty = self.slots[slot as usize] == at as u32 && !self.has_changed_groups_since(slot);
                    pc = if is_empty { exit as usize } else { pc };
                    (self.budget >= 0).then_some(at)
                }
                &Op::Anchor(anchor) => self.holds(anchor, at).then_some(at),
                &Op::Enter { kind, next } => {
                    let outer = std::mem::replace(&mut self.barrier, self.scratch.stack.len() as u32);
                    self.push(Frame::Barrier { kind, next, at: at as u32, outer });
                    continue;
                }
                Op::Leave => self.leave(at),
                &Op::Memo(memo) => (!self.scratch.memo.has_failed(memo, at)).then(|| {
                    self.push(Frame::RecordFailure { memo, at: at as u32 });
                    at
                }),
                Op::Rare(rare) => self.run_rare(rare, pc, at).map(|(next, at)| {
                    pc = next;
                    at
                }),
                Op::Succeed => return Some(at),
            };
            match advanced {
                Some(next) => at = next,
                None => (pc, at) = self.backtrack(base)?,
            }
        }
    }

    pub fn is_out_of_memory(&self) -> bool {
        self.budget <= NO_STACK || self.scratch.stack.len() + self.scratch.calls.len() / 4 > MAX_FRAMES
    }

    #[inline(always)]
    fn push(&mut self, frame: Frame) {
        self.scratch.stack.push(frame);
    }

    #[inline(always)]
    fn set(&mut self, slot: u32, value: u32) {
        let previous = std::mem::replace(&mut self.slots[slot as usize], value);
        self.push(Frame::Restore { slot, previous });
    }

    #[inline(always)]
    fn backtrack(&mut self, base: usize) -> Option<(usize, usize)> {
        self.budget -= 1;
        while self.scratch.stack.len() > base && self.budget >= 0 {
            match self.scratch.stack.pop()? {
                Frame::Resume { pc, at } => return Some((pc as usize, at as usize)),
                Frame::Shorten { pc, at, floor } => {
                    if let Some(end) = self.shorter_end(pc as usize, floor as usize, at as usize) {
                        self.push(Frame::Shorten { pc, at: end as u32, floor });
                        return Some((pc as usize, end));
                    }
                }
                Frame::Restore { slot, previous } => self.slots[slot as usize] = previous,
                Frame::Barrier { kind, next, at, outer } => {
                    self.barrier = outer;
                    if kind == Inner::Refute {
                        return Some((next as usize, at as usize));
                    }
                }
                Frame::RecordFailure { memo, at } => self.scratch.memo.record_failure(memo, at as usize),
                Frame::RecordOutcome { memo, at } => self.scratch.memo.record_outcome(memo, at as usize, None),
                Frame::LevelChange(_) | Frame::Closed { .. } => {}
            }
        }
        None
    }

    /// The last place before `at`, and not before `floor`, where `pc` could go on.
    #[inline(always)]
    fn shorter_end(&mut self, pc: usize, floor: usize, mut at: usize) -> Option<usize> {
        let (wanted, text, layout) = (&self.program.lookaheads[pc], self.text, self.program.layout);
        if matches!(layout, Layout::Bytes | Layout::Utf8) {
            return (floor..at)
                .rfind(|&end| wanted.admits(text, end) && !(layout == Layout::Utf8 && is_continuation(text, end)));
        }
        loop {
            at = self.previous(at).filter(|&end| end >= floor)?;
            if wanted.admits(text, at) {
                return Some(at);
            }
        }
    }

    /// The choices since the barrier are final, but groups must still be undone if what follows fails.
    #[inline(never)]
    fn leave(&mut self, end: usize) -> Option<usize> {
        let (Scratch { stack, memo, .. }, base) = (&mut *self.scratch, self.barrier as usize);
        let Frame::Barrier { kind, at, outer, .. } = stack[base] else { return None };
        self.barrier = outer;
        self.budget -= (stack.len() - base) as i64;
        let mut kept = base;
        for index in base + 1..stack.len() {
            match stack[index] {
                Frame::RecordOutcome { memo: place, at } => memo.record_outcome(place, at as usize, Some(end)),
                frame @ (Frame::Restore { .. } | Frame::LevelChange(_) | Frame::Closed { .. }) => {
                    stack[kept] = frame;
                    kept += 1;
                }
                _ => {}
            }
        }
        stack.truncate(kept);
        (kind != Inner::Refute && self.budget >= 0).then_some(if kind == Inner::Atomic { end } else { at as usize })
    }

    /// Whether a group differs from what it was when `mark` was last saved.
    #[inline(never)]
    fn has_changed_groups_since(&self, mark: u32) -> bool {
        let saved = |frame: &Frame| {
            if let &Frame::Restore { slot, previous } = frame { Some((slot as usize, previous)) } else { None }
        };
        let stack = &self.scratch.stack;
        let round = stack.iter().rposition(|frame| saved(frame).is_some_and(|(slot, _)| slot == mark as usize));
        let changes = || stack[round.unwrap_or(0)..].iter().filter_map(saved);
        let is_first = |index, wanted| changes().position(|(slot, _)| slot == wanted) == Some(index);
        changes().enumerate().any(|(index, (slot, previous))| {
            (2..self.program.group_count * 2).contains(&slot) && self.slots[slot] != previous && is_first(index, slot)
        })
    }

    fn group(&self, group: usize) -> Option<(u32, u32)> {
        Some((self.slots[group * 2], self.slots[group * 2 + 1])).filter(|&(start, end)| start <= end && end != UNSET)
    }
}

/// The ends of the shortest and of the longest run.
#[inline(always)]
fn span(set: &CharSet, text: &[u8], at: usize, min: u32, max: Option<u32>) -> Option<(usize, usize)> {
    if !set.is_multibyte() {
        let limit = max.map_or(text.len(), |max| text.len().min(at + max as usize));
        let (floor, end) = (at + min as usize, set.span(&text[..limit], at));
        return (end >= floor).then_some((floor, end));
    }
    let floor = (0..min).try_fold(at, |at, _| set.step(text, at))?;
    let Some(max) = max else { return Some((floor, set.span(text, floor))) };
    Some((floor, std::iter::successors(Some(floor), |&at| set.step(text, at)).take((max - min) as usize + 1).last()?))
}
