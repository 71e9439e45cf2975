//! What lies around a position: anchors, and the character before it.

use super::Execution;
use crate::characters::{Charset, Layout};
use crate::engine::sets::is_continuation;
use crate::syntax::Anchor;

/// Where characters start, in an encoding that can only be read forwards.
#[derive(Default)]
pub struct Starts {
    base: usize,
    /// For each byte from `base` on.
    flags: Vec<bool>,
}

impl Starts {
    #[inline]
    pub fn clear(&mut self) {
        self.flags.clear();
    }

    /// The start of the character that holds byte `at`. The window doubles whenever it has to reach further back.
    #[inline(never)]
    fn find(&mut self, charset: Charset, text: &[u8], at: usize) -> usize {
        if self.flags.is_empty() || at < self.base {
            self.base = charset.0.char_start(text, at.saturating_sub(2 * self.flags.len()));
            self.flags.clear();
        }
        while self.base + self.flags.len() <= at {
            let len = charset.char_len(&text[self.base + self.flags.len()..]);
            self.flags.extend((0..len).map(|index| index == 0));
        }
        self.base + self.flags[..=at - self.base].iter().rposition(|&starts| starts).unwrap_or(0)
    }
}

impl Execution<'_> {
    /// The start of the character before `at`.
    #[inline]
    pub fn previous(&mut self, at: usize) -> Option<usize> {
        let (last, charset) = (at.checked_sub(1)?, self.program.charset);
        match self.program.layout {
            Layout::Bytes => Some(last),
            Layout::Utf8 => (0..at).rfind(|&start| !is_continuation(self.text, start)),
            Layout::Mixed => Some(self.scratch.starts.find(charset, self.text, last)),
            Layout::Wide => Some(charset.0.char_start(self.text, last)),
        }
    }

    /// The last character before `at` that a match could start with.
    pub fn previous_candidate(&mut self, mut at: usize) -> Option<usize> {
        loop {
            at = self.previous(at)?;
            if self.program.lookaheads[0].admits(self.text, at) {
                return Some(at);
            }
        }
    }

    #[inline]
    fn is_word(&self, at: usize, ascii: bool) -> bool {
        match self.text.get(at) {
            Some(byte @ ..0x80) if self.program.layout != Layout::Wide => byte.is_ascii_alphanumeric() || *byte == b'_',
            Some(_) => self.is_wide_word(at, ascii),
            None => false,
        }
    }

    #[inline(never)]
    fn is_wide_word(&self, at: usize, ascii: bool) -> bool {
        let charset = self.program.charset;
        charset.read(self.text, at).is_some_and(|(code, _)| (code < 0x80 || !ascii) && charset.is_word(code))
    }

    /// Where the newline at `at` ends.
    #[inline(always)]
    fn newline_end(&self, at: usize) -> Option<usize> {
        if self.program.layout == Layout::Wide {
            return self.program.charset.read(self.text, at).filter(|&(code, _)| code == 0x0a).map(|(_, end)| end);
        }
        (self.text.get(at) == Some(&b'\n')).then_some(at + 1)
    }

    #[inline(always)]
    pub(super) fn holds(&mut self, anchor: Anchor, at: usize) -> bool {
        let len = self.text.len();
        match anchor {
            Anchor::LineStart if at == 0 || at >= len => at == 0,
            Anchor::LineStart if self.program.layout != Layout::Wide => self.text[at - 1] == b'\n',
            Anchor::LineStart => self.previous(at).is_some_and(|start| self.newline_end(start).is_some()),
            Anchor::LineEnd => at == len || self.newline_end(at).is_some(),
            Anchor::TextStart => at == 0,
            Anchor::TextEnd => at == len,
            Anchor::LastLineEnd => at == len || self.newline_end(at) == Some(len),
            Anchor::SearchStart => at == self.search_start,
            Anchor::WordBoundary { negated, ascii } => {
                let follows_word = self.previous(at).is_some_and(|start| self.is_word(start, ascii));
                (follows_word != self.is_word(at, ascii)) != negated
            }
        }
    }
}
