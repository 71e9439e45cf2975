//! What `sub`, `gsub` and `scan` look for: a Regexp, or a String that stands for itself.

use crate::characters::{Charset, Layout};
use crate::{Direction, Match, Regexp};
use tancho_vm::{CodeRange, R, Str, Value, bail};

#[derive(Clone, Copy)]
pub enum Needle {
    Regexp(Regexp),
    Text(Str),
}

impl Needle {
    #[inline]
    pub fn of(pattern: Value) -> R<Needle> {
        match Regexp::of(pattern) {
            Some(regexp) => Ok(Needle::Regexp(regexp)),
            None => match pattern.try_to_str()?.ok_or_else(|| pattern.wrong_type("Regexp"))? {
                // This raises the reason.
                text if text.is_broken() => Regexp::new(super::describe::escape(text), 0).map(Needle::Regexp),
                text => Ok(Needle::Text(text)),
            },
        }
    }

    /// `position` must be at the start of a character.
    #[inline]
    pub fn find(self, subject: Str, position: usize) -> R<Option<Match>> {
        match self {
            Needle::Regexp(regexp) => regexp.search(subject, position, Direction::Forward),
            Needle::Text(text) => {
                subject.check_compatible(text)?;
                if subject.len() > i32::MAX as usize {
                    bail!(RANGE_ERROR, "string too long to match");
                }
                Ok(find_text(subject, text, position).map(|start| Match::of_string(text, subject, start)))
            }
        }
    }

    /// The match after `previous`, stepping over a character if that was empty.
    #[inline]
    pub fn find_next(self, subject: Str, previous: &Match) -> R<Option<Match>> {
        let range = previous.range();
        let rest = subject.bytes().get(range.end..).unwrap_or_default();
        let step = if range.is_empty() { Charset::of(subject.encoding()).char_len(rest) } else { 0 };
        self.find(subject, range.end + step)
    }
}

fn find_text(subject: Str, text: Str, position: usize) -> Option<usize> {
    let (rest, charset) = (subject.bytes().get(position..)?, Charset::of(subject.encoding()));
    let found = match text.bytes() {
        _ if text.code_range() == CodeRange::Broken => None,
        // Elsewhere a character's later bytes can look like the start of another.
        wanted if matches!(charset.layout(), Layout::Mixed | Layout::Wide) => {
            let next = |&start: &usize| (start < rest.len()).then(|| start + charset.char_len(&rest[start..]));
            std::iter::successors(Some(0), next).find(|&start| rest[start..].starts_with(wanted))
        }
        &[byte] => memchr::memchr(byte, rest),
        wanted => memchr::memmem::find(rest, wanted),
    };
    found.map(|start| position + start)
}
