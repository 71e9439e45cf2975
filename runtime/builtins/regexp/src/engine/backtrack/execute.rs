//! Runs a program at one position of the text.

use super::program::{Inner, Op, Program};
use super::sets::{CharSet, decode_utf8, is_continuation};
use crate::engine::{Charset, UNSET};
use crate::syntax::Anchor;

/// Something to try, or to undo, on failure.
#[derive(Clone, Copy)]
pub enum Frame {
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
    RecordFailure {
        memo: u32,
        at: u32,
    },
}

pub struct Execution<'a> {
    pub program: &'a Program,
    pub text: &'a [u8],
    pub search_start: usize,
    pub slots: &'a mut [u32],
    pub stack: &'a mut Vec<Frame>,
    /// A bit for each `Op::Memo` at each position.
    pub failures: &'a mut [u64],
    /// The work that is left. Once it is negative, everything fails.
    pub budget: i64,
    /// Where the first match of what must be absent ends.
    pub absence_limit: usize,
}

impl Execution<'_> {
    /// Where the match ends. After a failure the slots and the stack are as they were.
    pub fn run(&mut self, mut pc: usize, mut at: usize) -> Option<usize> {
        let (ops, lookaheads, text) = (&self.program.ops[..], &self.program.lookaheads[..], self.text);
        let base = self.stack.len();
        loop {
            let op = &ops[pc];
            pc += 1;
            let advanced = match op {
                Op::Byte(byte) => (text.get(at) == Some(byte)).then_some(at + 1),
                Op::Bytes(bytes) => step_over(text, at, bytes, |given| given),
                Op::FoldedBytes(bytes) => step_over(text, at, bytes, |given| given.to_ascii_lowercase()),
                Op::Char(set) => set.step(text, at),
                &Op::Run { ref set, min, max, yields } => span(set, text, at, min, max).map(|(floor, end)| {
                    self.budget -= (end - at) as i64;
                    if yields && end > floor {
                        self.stack.push(Frame::Shorten { pc: pc as u32, at: end as u32, floor: floor as u32 });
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
                            self.stack.push(Frame::Resume { pc: second, at: at as u32 });
                        }
                        pc = first as usize;
                    }
                    self.budget -= 1;
                    continue;
                }
                &Op::Jump(target) => {
                    pc = target as usize;
                    continue;
                }
                &Op::Save(slot) => {
                    let previous = std::mem::replace(&mut self.slots[slot as usize], at as u32);
                    self.stack.push(Frame::Restore { slot, previous });
                    continue;
                }
                &Op::ExitIfEmpty { slot, exit } => {
                    let is_empty = self.slots[slot as usize] == at as u32 && !self.has_changed_groups_since(slot);
                    pc = if is_empty { exit as usize } else { pc };
                    continue;
                }
                &Op::JumpIfUnset { group, target } => {
                    pc = if self.group(group as usize).is_none() { target as usize } else { pc };
                    continue;
                }
                &Op::Anchor(anchor) => self.holds(anchor, at).then_some(at),
                &Op::Back(count) => (0..count).try_fold(at, |at, _| self.previous(at)),
                &Op::Inner { kind: Inner::Absent, next } => {
                    self.absence(std::mem::replace(&mut pc, next as usize), next, at)
                }
                Op::LimitAbsence => {
                    self.absence_limit = self.absence_limit.min(at);
                    None
                }
                &Op::Inner { kind, next } => self.inner(kind, std::mem::replace(&mut pc, next as usize), at),
                Op::Backreference { groups, fold } => self.repeat_group(groups, *fold, at),
                &Op::Memo(memo) => {
                    let (word, bit) = self.failure_bit(memo, at);
                    self.stack.push(Frame::RecordFailure { memo, at: at as u32 });
                    (self.failures[word] & bit == 0).then_some(at)
                }
                Op::Succeed => return Some(at),
            };
            match advanced {
                Some(next) => at = next,
                None => (pc, at) = self.backtrack(base)?,
            }
        }
    }

    #[inline(always)]
    fn backtrack(&mut self, base: usize) -> Option<(usize, usize)> {
        self.budget -= 1;
        while self.stack.len() > base && self.budget >= 0 {
            match self.stack.pop()? {
                Frame::Resume { pc, at } => return Some((pc as usize, at as usize)),
                Frame::Shorten { pc, at, floor } => {
                    let (wanted, is_utf8) =
                        (&self.program.lookaheads[pc as usize], self.program.charset == Charset::UTF_8);
                    let may_end =
                        |&end: &usize| wanted.admits(self.text, end) && !(is_utf8 && is_continuation(self.text, end));
                    if let Some(end) = (floor as usize..at as usize).rfind(may_end) {
                        self.stack.push(Frame::Shorten { pc, at: end as u32, floor });
                        return Some((pc as usize, end));
                    }
                }
                Frame::Restore { slot, previous } => self.slots[slot as usize] = previous,
                Frame::RecordFailure { memo, at } => {
                    let (word, bit) = self.failure_bit(memo, at as usize);
                    self.failures[word] |= bit;
                }
            }
        }
        None
    }

    fn failure_bit(&self, memo: u32, at: usize) -> (usize, u64) {
        let index = at * self.program.memo_count + memo as usize;
        (index / 64, 1 << (index % 64))
    }

    #[inline(never)]
    fn inner(&mut self, kind: Inner, pc: usize, at: usize) -> Option<usize> {
        let base = self.stack.len();
        let end = self.run(pc, at);
        // Its choices are final, but its groups must still be undone if what follows fails.
        self.stack.extract_if(base.., |frame| !matches!(frame, Frame::Restore { .. })).for_each(drop);
        match kind {
            Inner::Atomic | Inner::Absent => end,
            Inner::Assert => end.and(Some(at)),
            Inner::Refute => (end.is_none() && self.budget >= 0).then_some(at),
        }
    }

    #[inline(never)]
    fn absence(&mut self, body: usize, next: u32, at: usize) -> Option<usize> {
        let outer = std::mem::replace(&mut self.absence_limit, self.text.len() + 1);
        let mut start = at;
        while start < self.absence_limit && self.budget >= 0 {
            if self.program.charset != Charset::UTF_8 || !is_continuation(self.text, start) {
                self.run(body, start);
            }
            start += 1;
        }
        let limit = std::mem::replace(&mut self.absence_limit, outer);
        let end = self.previous(limit).filter(|&end| end >= at && self.budget >= 0)?;
        self.stack.push(Frame::Shorten { pc: next, at: end as u32, floor: at as u32 });
        Some(end)
    }

    /// Whether a group differs from what it was when `mark` was last saved.
    #[inline(never)]
    fn has_changed_groups_since(&self, mark: u32) -> bool {
        let saved = |frame: &Frame| {
            if let &Frame::Restore { slot, previous } = frame { Some((slot as usize, previous)) } else { None }
        };
        let round = self.stack.iter().rposition(|frame| saved(frame).is_some_and(|(slot, _)| slot == mark as usize));
        let changes = || self.stack[round.unwrap_or(0)..].iter().filter_map(saved);
        let is_first = |index, wanted| changes().position(|(slot, _)| slot == wanted) == Some(index);
        changes().enumerate().any(|(index, (slot, previous))| {
            (2..self.program.group_count * 2).contains(&slot) && self.slots[slot] != previous && is_first(index, slot)
        })
    }

    fn group(&self, group: usize) -> Option<&[u8]> {
        let (start, end) = (self.slots[group * 2], self.slots[group * 2 + 1]);
        self.text.get(start as usize..end as usize).filter(|_| end != UNSET)
    }

    #[inline(never)]
    fn repeat_group(&self, groups: &[usize], fold: bool, at: usize) -> Option<usize> {
        groups.iter().rev().find_map(|&group| {
            let wanted = self.group(group)?;
            let given = self.text.get(at..at + wanted.len())?;
            (given == wanted || fold && given.eq_ignore_ascii_case(wanted)).then_some(at + wanted.len())
        })
    }

    /// The start of the character before `at`.
    #[inline]
    pub fn previous(&self, at: usize) -> Option<usize> {
        (0..at).rfind(|&start| self.program.charset != Charset::UTF_8 || !is_continuation(self.text, start))
    }

    #[inline]
    fn is_word(&self, at: usize, ascii: bool) -> bool {
        match self.text.get(at) {
            Some(b'0'..=b'9' | b'A'..=b'Z' | b'_' | b'a'..=b'z') => true,
            Some(0x80..) if !ascii && self.program.charset == Charset::UTF_8 => {
                Charset::UTF_8.is_word(decode_utf8(self.text, at).0)
            }
            _ => false,
        }
    }

    #[inline(always)]
    fn holds(&self, anchor: Anchor, at: usize) -> bool {
        let text = self.text;
        match anchor {
            Anchor::LineStart => at == 0 || at < text.len() && text[at - 1] == b'\n',
            Anchor::LineEnd => text.get(at).is_none_or(|&byte| byte == b'\n'),
            Anchor::TextStart => at == 0,
            Anchor::TextEnd => at == text.len(),
            Anchor::LastLineEnd => matches!(text[at..], [] | [b'\n']),
            Anchor::SearchStart => at == self.search_start,
            Anchor::WordBoundary { negated, ascii } => {
                let follows_word = self.previous(at).is_some_and(|start| self.is_word(start, ascii));
                (follows_word != self.is_word(at, ascii)) != negated
            }
        }
    }
}

/// Literals are short, so a loop beats a call to compare them.
#[inline(always)]
fn step_over(text: &[u8], at: usize, wanted: &[u8], normalize: impl Fn(u8) -> u8) -> Option<usize> {
    let given = text.get(at..at + wanted.len())?;
    given.iter().zip(wanted).all(|(&given, &wanted)| normalize(given) == wanted).then_some(at + wanted.len())
}

/// The ends of the shortest and of the longest run.
#[inline(always)]
fn span(set: &CharSet, text: &[u8], at: usize, min: u32, max: Option<u32>) -> Option<(usize, usize)> {
    if !set.is_multibyte {
        let limit = max.map_or(text.len(), |max| text.len().min(at + max as usize));
        let (floor, end) = (at + min as usize, set.span(&text[..limit], at));
        return (end >= floor).then_some((floor, end));
    }
    let floor = (0..min).try_fold(at, |at, _| set.step(text, at))?;
    let Some(max) = max else { return Some((floor, set.span(text, floor))) };
    Some((floor, std::iter::successors(Some(floor), |&at| set.step(text, at)).take((max - min) as usize + 1).last()?))
}
