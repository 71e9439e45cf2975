//! Where characters end, and their codes.

use tancho_vm::Encoding;
use tancho_vm::encoding::Scheme;

/// An encoding, standing also for those that a pattern cannot tell from it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Charset(pub Encoding);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Bytes,
    Utf8,
    /// ASCII is itself, but the later bytes of other characters can look like first ones.
    Mixed,
    /// UTF-16 and UTF-32.
    Wide,
}

impl Charset {
    pub const ASCII: Charset = Charset(Encoding::BINARY);
    pub const UTF_8: Charset = Charset(Encoding::UTF_8);

    #[inline]
    pub fn of(encoding: Encoding) -> Charset {
        match encoding.scheme() {
            Scheme::Utf8 => Charset::UTF_8,
            Scheme::Ascii | Scheme::Dummy => Charset::ASCII,
            _ => Charset(encoding),
        }
    }

    pub fn layout(self) -> Layout {
        match self.0.scheme().len_bounds() {
            _ if self == Charset::UTF_8 => Layout::Utf8,
            (1, 1) => Layout::Bytes,
            (1, _) => Layout::Mixed,
            _ => Layout::Wide,
        }
    }

    /// The length of the first character, or 1 at the end.
    #[inline]
    pub fn char_len(self, bytes: &[u8]) -> usize {
        self.0.char_len(bytes).max(1)
    }

    pub fn chars(self, bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
        self.0.chars(bytes)
    }

    pub fn code(self, character: &[u8]) -> u32 {
        self.0.scheme().decode(character)
    }

    /// The code and length of each character.
    pub fn codes(self, bytes: &[u8]) -> impl Iterator<Item = (u32, usize)> {
        self.chars(bytes).map(move |character| (self.code(character), character.len()))
    }

    /// The code of the character at `at`, and where it ends.
    #[inline]
    pub fn read(self, text: &[u8], at: usize) -> Option<(u32, usize)> {
        self.codes(text.get(at..)?).next().map(|(code, len)| (code, at + len))
    }

    pub fn decode(self, bytes: &[u8]) -> Vec<u32> {
        self.codes(bytes).map(|(code, _)| code).collect()
    }

    #[inline]
    pub fn encode(self, code: u32, out: &mut Vec<u8>) {
        if code < 0x80 && self.0.is_ascii_compatible() {
            return out.push(code as u8);
        }
        out.extend_from_slice(&self.0.encode(code).unwrap_or_default());
    }
}
