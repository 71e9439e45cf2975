//! The instructions that are kept out of the main loop.

use super::{Execution, Frame, NO_STACK};
use crate::characters::Folding;
use crate::engine::program::Rare;
use crate::syntax::check_depth;
use tancho_unicode::{Folded, cluster_len};

/// A record of a call starts with where it returns to, and the record of its caller.
const CALL_HEADER: usize = 2;

impl Execution<'_> {
    /// `pc` is the place after the instruction. Gives the place and the position to go on at.
    #[inline(never)]
    pub(super) fn run_rare(&mut self, rare: &Rare, mut pc: usize, mut at: usize) -> Option<(usize, usize)> {
        let (text, charset) = (self.text, self.program.charset);
        match *rare {
            Rare::Expansion(ref texts) => at = self.expansion(texts, at)?,
            Rare::LineBreak(ref set) => at = self.crlf(at).or_else(|| set.step(text, at))?,
            Rare::Grapheme if charset.0.is_unicode() => {
                let len = cluster_len(charset.codes(&text[at..]));
                self.budget -= len as i64;
                at += Some(len).filter(|&len| len > 0)?;
            }
            Rare::Grapheme => at = self.crlf(at).or_else(|| Some(charset.read(text, at)?.1))?,
            Rare::Back { min, max } => at = self.back(min, max, pc, at)?,
            Rare::Rejoin => (self.barrier_place()?.1 == at).then_some(())?,
            Rare::Absent { next } => (pc, at) = (next as usize, self.absence(pc, next, at)?),
            Rare::Backreference { ref groups, level, fold } => at = self.repeat_group(groups, level, fold, at)?,
            Rare::JumpIfUnset { group, target } => pc = self.group(group as usize).map_or(target as usize, |_| pc),
            Rare::Set { slot, value } => self.set(slot, value),
            Rare::Close { group, start } => {
                let (start, end) = (self.slots[start as usize], at as u32);
                self.set(group * 2, start);
                self.set(group * 2 + 1, end);
                self.note_for_levels(Frame::Closed { group, start, end });
            }
            Rare::Round { slot, min, max, exit } => match self.slots[slot as usize] {
                count if count < min => pc += 1,
                count if count >= max => pc = exit as usize,
                _ => {}
            },
            Rare::Count(slot) => self.set(slot, self.slots[slot as usize].saturating_add(1)),
            Rare::Call(target) => self.call(std::mem::replace(&mut pc, target as usize)),
            Rare::Return => pc = self.end_call(),
            Rare::InnerMemo { index, only_ahead } => match self.scratch.memo.outcome(index, at) {
                Some(None) => return None,
                Some(Some(end)) if end > at || !only_ahead => (pc, at) = (self.barrier_place()?.0 - 1, end),
                _ => self.push(Frame::RecordOutcome { memo: index, at: at as u32 }),
            },
        }
        self.budget -= 1;
        (self.budget >= 0).then_some((pc, at))
    }

    /// Where the innermost look-around or atomic group goes on, and the position where it began.
    fn barrier_place(&self) -> Option<(usize, usize)> {
        let Frame::Barrier { next, at, .. } = self.scratch.stack[self.barrier as usize] else { return None };
        Some((next as usize, at as usize))
    }

    fn crlf(&self, at: usize) -> Option<usize> {
        let read = |at, wanted| self.program.charset.read(self.text, at).filter(|&(code, _)| code == wanted);
        Some(read(read(at, 0x0d)?.1, 0x0a)?.1)
    }

    fn expansion(&self, texts: &[Folded], mut at: usize) -> Option<usize> {
        let (charset, mut given) = (self.program.charset, [0; 3]);
        for (place, _) in given.iter_mut().zip(texts.first()?).filter(|(_, code)| **code != 0) {
            let (code, end) = charset.read(self.text, at)?;
            let [folded, 0, 0] = Folding::of(charset).fold(code) else { return None };
            (*place, at) = (folded, end);
        }
        texts.contains(&given).then_some(at)
    }

    fn back(&mut self, min: u32, max: u32, pc: usize, at: usize) -> Option<usize> {
        self.budget -= i64::from(max.min(at as u32));
        let nearest = (0..min).try_fold(at, |at, _| self.previous(at))?;
        (min..max).try_fold(nearest, |at, _| {
            self.previous(at).inspect(|&start| self.push(Frame::Resume { pc: pc as u32, at: start as u32 }))
        });
        Some(nearest)
    }

    /// At each start in turn, the first match of the body cuts the text short before its last character.
    fn absence(&mut self, body: usize, next: u32, at: usize) -> Option<usize> {
        if check_depth().is_err() {
            self.budget = NO_STACK;
        }
        let (whole, base) = (self.text, self.scratch.stack.len());
        let (mut start, mut limit) = (at, Some(whole.len()));
        while let Some(end) = limit.filter(|&end| start < end && self.budget >= 0) {
            self.text = &whole[..end];
            if let Some(reached) = self.run(body, start) {
                limit = self.previous(reached).filter(|&end| end >= at);
            }
            for frame in self.scratch.stack.drain(base..).rev() {
                if let Frame::Restore { slot, previous } = frame {
                    self.slots[slot as usize] = previous;
                }
            }
            start += self.program.charset.char_len(&whole[start..]);
        }
        self.text = whole;
        let last_start = if start > at { self.previous(start)? } else { at };
        let end = limit?.max(last_start);
        self.push(Frame::Shorten { pc: next, at: end as u32, floor: at as u32 });
        Some(end)
    }

    fn repeat_group(&mut self, groups: &[usize], level: Option<i32>, fold: bool, at: usize) -> Option<usize> {
        let (text, charset) = (self.text, self.program.charset);
        let repeat = |(start, end): (u32, u32)| {
            let wanted = text.get(start as usize..end as usize)?;
            if text.get(at..at + wanted.len())? == wanted {
                return Some(at + wanted.len());
            }
            let folding = fold.then(|| Folding::of(charset))?;
            charset.codes(wanted).try_fold(at, |at, (wanted, _)| {
                let (given, end) = charset.read(text, at)?;
                (folding.fold(given) == folding.fold(wanted)).then_some(end)
            })
        };
        let end = match level {
            Some(level) => repeat(self.group_at_level(groups, level)?),
            None => groups.iter().rev().find_map(|&group| repeat(self.group(group)?)),
        }?;
        self.budget -= (end - at) as i64;
        Some(end)
    }

    /// The last of the groups to end that many calls deeper than here.
    fn group_at_level(&mut self, groups: &[usize], wanted: i32) -> Option<(u32, u32)> {
        let mut level = 0;
        self.scratch.stack.iter().rev().find_map(|frame| {
            self.budget -= 1;
            match *frame {
                Frame::LevelChange(change) => level -= change,
                Frame::Closed { group, start, end } if level == wanted && groups.contains(&(group as usize)) => {
                    return Some((start, end));
                }
                _ => {}
            }
            None
        })
    }

    fn note_for_levels(&mut self, frame: Frame) {
        if self.program.has_levels {
            self.push(frame);
        }
    }

    /// The slots of the current record, of the first free one, and the first of those that each call has for itself.
    fn call_slots(&self) -> [u32; 3] {
        [0, 1, 2].map(|offset| self.program.group_count as u32 * 2 + offset)
    }

    /// A record stays after its call returns, as backtracking may go into it again.
    fn call(&mut self, return_to: usize) {
        let [current, free, own] = self.call_slots();
        let (calls, record) = (&mut self.scratch.calls, self.slots[free as usize]);
        calls.truncate(record as usize);
        calls.extend([return_to as u32, self.slots[current as usize]]);
        calls.extend(&self.slots[own as usize..]);
        let end = calls.len() as u32;
        self.budget -= i64::from(end - record) / 4;
        self.set(current, record);
        self.set(free, end);
        self.note_for_levels(Frame::LevelChange(1));
    }

    fn end_call(&mut self) -> usize {
        let [current, _, own] = self.call_slots();
        let record = self.slots[current as usize] as usize;
        self.set(current, self.scratch.calls[record + 1]);
        for (slot, saved) in (own..self.slots.len() as u32).zip(record + CALL_HEADER..) {
            if self.slots[slot as usize] != self.scratch.calls[saved] {
                self.set(slot, self.scratch.calls[saved]);
            }
        }
        self.note_for_levels(Frame::LevelChange(-1));
        self.scratch.calls[record] as usize
    }
}
