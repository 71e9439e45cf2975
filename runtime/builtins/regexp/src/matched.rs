//! The result of a search. It lives on the stack until a program wants it as a MatchData.

use crate::Regexp;
use crate::engine::UNSET;
use std::ops::Range;
use tancho_vm::{Array, Encoding, Gc, R, Str, Value, bail, class, frame, trace_fields};

const INLINE_SLOTS: usize = 16;

#[derive(Clone, Copy)]
pub struct Match {
    /// A Regexp, or the String that was searched for.
    pub(crate) pattern: Value,
    pub(crate) subject: Str,
    /// The slots beyond the inline ones.
    overflow: Option<Array>,
    group_count: u32,
    /// What the slots are relative to.
    origin: u32,
    slots: [u32; INLINE_SLOTS],
}

trace_fields!(Match { pattern, subject, overflow });

/// Sets `$~`.
#[inline]
pub fn record(found: Option<&Match>) {
    frame::set_last_match(found.map(Match::to_data).into());
}

impl Match {
    #[inline]
    pub(crate) fn new(pattern: Value, subject: Str, origin: usize, all: &[u32]) -> Match {
        let mut slots = [UNSET; INLINE_SLOTS];
        slots.iter_mut().zip(all).for_each(|(slot, &offset)| *slot = offset);
        let overflow = (all.len() > INLINE_SLOTS).then(|| all[INLINE_SLOTS..].iter().copied().collect());
        Match { pattern, subject, overflow, group_count: all.len() as u32 / 2, origin: origin as u32, slots }
    }

    /// Like `new`, in place. Moving a value whose small fields have just been written stalls the processor.
    #[inline]
    pub(crate) fn overwrite(kept: &mut Option<Match>, pattern: Value, subject: Str, origin: usize, all: &[u32]) {
        if all.len() > INLINE_SLOTS {
            return *kept = Some(Match::new(pattern, subject, origin, all));
        }
        let found = kept.get_or_insert(Match {
            pattern,
            subject,
            overflow: None,
            group_count: 0,
            origin: 0,
            slots: [UNSET; _],
        });
        (found.pattern, found.subject, found.overflow) = (pattern, subject, None);
        (found.group_count, found.origin) = (all.len() as u32 / 2, origin as u32);
        match *all {
            [start, end] => (found.slots[0], found.slots[1]) = (start, end),
            _ => found.slots[..all.len()].copy_from_slice(all),
        }
    }

    /// The match of a plain String at byte `start`.
    #[inline]
    pub fn of_string(needle: Str, subject: Str, start: usize) -> Match {
        Match::new(needle.value(), subject, start, &[0, needle.len() as u32])
    }

    /// Puts bytes that were found without a pattern into `kept`.
    #[inline]
    pub fn overwrite_with_bytes(kept: &mut Option<Match>, subject: Str, bytes: Range<usize>) {
        Match::overwrite(kept, Value::NIL, subject, bytes.start, &[0, bytes.len() as u32]);
    }

    /// A MatchData, which later changes to the subject do not affect.
    pub fn to_data(&self) -> Value {
        let pattern = self.pattern.cast::<Str>().map_or(self.pattern, |needle| needle.frozen_copy().value());
        Gc::new(class::MATCH_DATA, Match { pattern, subject: self.subject.frozen_copy(), ..*self }).value()
    }

    /// Counting group 0, the whole match.
    #[inline]
    pub fn group_count(&self) -> usize {
        self.group_count as usize
    }

    #[inline]
    fn slot(&self, index: usize) -> u32 {
        let spilled = || Some(self.overflow?.get(index - INLINE_SLOTS)?.as_fixnum()? as u32);
        self.slots.get(index).copied().or_else(spilled).unwrap_or(UNSET)
    }

    /// The bytes of a group, if it exists and took part in the match.
    #[inline]
    pub fn group(&self, number: usize) -> Option<Range<usize>> {
        if number >= self.group_count() {
            return None;
        }
        let (start, end, origin) = (self.slot(number * 2), self.slot(number * 2 + 1), self.origin as usize);
        (start != UNSET && end != UNSET).then(|| origin + start.min(end) as usize..origin + end as usize)
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.group(0).unwrap_or_default()
    }

    /// A group by its name, or by a number that counts from the end if negative.
    pub fn group_by(&self, key: Value) -> R<Option<Range<usize>>> {
        if let Some(number) = self.number_of_name(key)? {
            return Ok(self.group(number));
        }
        let number = key.to_i64()?;
        let from_end = Some(number + self.group_count as i64 * i64::from(number < 0)).filter(|&counted| counted > 0);
        Ok(if number == 0 { self.group(0) } else { from_end.and_then(|number| self.group(number as usize)) })
    }

    /// `None` if `key` is neither a String nor a Symbol.
    pub(crate) fn number_of_name(&self, key: Value) -> R<Option<usize>> {
        match (key.as_symbol(), key.cast::<Str>()) {
            (Some(name), _) => self.number_of(&name.bytes(), Encoding(name.encoding_index())).map(Some),
            (_, Some(name)) => self.number_of(name.bytes(), name.encoding()).map(Some),
            _ => Ok(None),
        }
    }

    pub(crate) fn number_of(&self, name: &[u8], encoding: Encoding) -> R<usize> {
        let pattern = Regexp::of(self.pattern).map(Regexp::pattern).transpose()?;
        let pattern = pattern.filter(|pattern| pattern.encoding == encoding || name.is_ascii());
        match pattern.and_then(|pattern| pattern.groups_named(name)) {
            Some(groups) => Ok(self.last_matched_of(groups)),
            None => bail!(INDEX_ERROR, "undefined group name reference: {}", Str::new(name, encoding).for_message()),
        }
    }

    /// Which of the groups that share a name it stands for.
    pub(crate) fn last_matched_of(&self, groups: &[usize]) -> usize {
        groups.iter().rfind(|&&number| self.group(number).is_some()).or(groups.last()).copied().unwrap_or(0)
    }

    /// Part of the subject, which may have shrunk since the search.
    #[inline]
    pub fn slice(&self, range: Range<usize>) -> Str {
        let end = range.end.min(self.subject.len());
        let start = range.start.min(end);
        crate::part_of(self.subject, start..end)
    }

    #[inline]
    pub fn text(&self, number: usize) -> Option<Str> {
        self.group(number).map(|range| self.slice(range))
    }

    /// The groups from `first` on, with nil for those that did not match.
    pub fn texts(&self, first: usize) -> Array {
        (first..self.group_count()).map(|number| self.text(number)).collect()
    }

    pub fn before(&self) -> Str {
        self.slice(0..self.range().start)
    }

    pub fn after(&self) -> Str {
        self.slice(self.range().end..usize::MAX)
    }

    pub fn last_capture(&self) -> Option<Str> {
        (1..self.group_count()).rev().find_map(|number| self.text(number))
    }

    /// A byte offset of the subject, in characters.
    #[inline]
    pub fn char_offset(&self, offset: usize) -> usize {
        self.subject.char_count_between(0, offset.min(self.subject.len()))
    }

    /// The names of the groups, each with the number that it stands for in this match.
    pub fn names(&self) -> R<impl Iterator<Item = (Str, usize)>> {
        let pattern = Regexp::of(self.pattern).map(Regexp::pattern).transpose()?;
        Ok(pattern.into_iter().flat_map(move |pattern| {
            let names = pattern.tree.names.iter();
            names.map(move |known| (Str::new(&known.name, pattern.encoding), self.last_matched_of(&known.groups)))
        }))
    }
}
