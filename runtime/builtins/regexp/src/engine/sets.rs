//! Sets of bytes and of characters.

use crate::characters::{Charset, CodeSet, Folding, Layout};
use tancho_vm::encoding::CharBytes;

/// Stands for the end of the text among bytes.
pub const END: usize = 256;

/// What may come next in the text: bytes, and `END`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Lookahead([u64; 5]);

impl Lookahead {
    pub const NONE: Lookahead = Lookahead([0; 5]);
    pub const ALL: Lookahead = Lookahead([!0, !0, !0, !0, 1]);

    pub fn of(members: impl IntoIterator<Item = usize>) -> Lookahead {
        let mut set = Lookahead::NONE;
        members.into_iter().for_each(|member| set.0[member / 64] |= 1 << (member % 64));
        set
    }

    pub fn or(self, other: Lookahead) -> Lookahead {
        Lookahead(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn and(self, other: Lookahead) -> Lookahead {
        Lookahead(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    pub fn without(self, other: Lookahead) -> Lookahead {
        Lookahead(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    pub fn members(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().filter(|&(_, bits)| bits != 0).flat_map(|(word, bits)| {
            let rests = std::iter::successors(Some(bits), |rest| Some(rest & (rest - 1)).filter(|&rest| rest != 0));
            rests.map(move |rest| word * 64 + rest.trailing_zeros() as usize)
        })
    }

    #[inline(always)]
    pub fn has(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn admits(&self, text: &[u8], at: usize) -> bool {
        self.has(text.get(at).map_or(END, |&byte| byte.into()))
    }
}

pub struct CharSet {
    /// The bytes that belong whatever surrounds them.
    table: [bool; 256],
    /// A first byte below this is a whole character, or no member.
    simple_below: u16,
    /// Decides for the other characters, unless `table` has all or none of them.
    wide: Option<CodeSet>,
    charset: Charset,
    /// The only byte that does not belong.
    sole_exception: Option<u8>,
    pub leads: Lookahead,
}

fn utf8_lead(code: u32) -> usize {
    char::from_u32(code).map_or(0xed, |character| character.encode_utf8(&mut [0; 4]).as_bytes()[0].into())
}

impl CharSet {
    pub fn new(codes: &CodeSet, charset: Charset) -> CharSet {
        let layout = charset.layout();
        let top = if layout == Layout::Utf8 { char::MAX.into() } else { u32::MAX };
        let (simple_below, listed_below) = match (layout, codes.between(0x80, top).next()) {
            (Layout::Wide, _) => (0, 0),
            (Layout::Bytes, _) | (_, None) => (0x100, 0x100),
            (Layout::Utf8, Some(beyond)) if beyond == (0x80, top) => (0x80, 0x100),
            _ => (0x80, 0x80),
        };
        let mut table = [false; 256];
        codes.between(0, 0xff).for_each(|(first, last)| table[first as usize..=last as usize].fill(true));
        table[listed_below..].fill(false);
        let wide = (listed_below < 0x100).then(|| codes.clone());
        let listed = Lookahead::of((0..listed_below).filter(|&byte| table[byte]));
        let leads = listed.or(match layout {
            Layout::Utf8 if wide.is_some() => {
                Lookahead::of(codes.between(0x80, top).flat_map(|(first, last)| utf8_lead(first)..=utf8_lead(last)))
            }
            _ => Lookahead::of(listed_below..0x100),
        });
        let mut exceptions = (0..=255).filter(|&byte| !table[usize::from(byte)]);
        let sole_exception = exceptions.next().filter(|_| exceptions.next().is_none());
        CharSet { table, simple_below, wide, charset, sole_exception, leads }
    }

    /// Whether some member takes several bytes.
    #[inline(always)]
    pub fn is_multibyte(&self) -> bool {
        self.simple_below < 0x100
    }

    /// Where the character at `at` ends, if it belongs.
    #[inline(always)]
    pub fn step(&self, text: &[u8], at: usize) -> Option<usize> {
        let byte = *text.get(at)?;
        if u16::from(byte) < self.simple_below {
            self.table[usize::from(byte)].then_some(at + 1)
        } else {
            self.step_wide(text, at)
        }
    }

    #[inline(never)]
    fn step_wide(&self, text: &[u8], at: usize) -> Option<usize> {
        let (code, end) =
            if self.charset == Charset::UTF_8 { read_utf8(text, at) } else { self.charset.read(text, at)? };
        self.wide.as_ref().is_none_or(|wide| wide.contains(code)).then_some(end)
    }

    /// Where the members that start at `at` end.
    #[inline(always)]
    pub fn span(&self, text: &[u8], mut at: usize) -> usize {
        if let Some(stop) = self.sole_exception {
            return memchr::memchr(stop, &text[at..]).map_or(text.len(), |found| at + found);
        }
        loop {
            while at < text.len() && self.table[usize::from(text[at])] {
                at += 1;
            }
            match self.wide.as_ref().and_then(|_| self.step(text, at)) {
                Some(next) => at = next,
                None => return at,
            }
        }
    }
}

/// A text in any of its cases: for each character that it folds to, the ways to go on from there.
pub struct Spellings(Vec<Vec<Spelling>>);

pub struct Spelling {
    pub bytes: CharBytes,
    /// How many of the folded characters it stands for.
    pub covers: u8,
}

impl Spellings {
    pub fn new(codes: &[u32], charset: Charset) -> Spellings {
        let folding = Folding::of(charset);
        let folded: Vec<u32> = folding.fold_all(codes.iter().copied()).collect();
        let ways = |rest: &[u32]| {
            let lens = (1..=rest.len().min(3)).take_while(|&len| len == 1 || rest[len - 1] != 0);
            let of_len = |len: usize| {
                let codes = folding.spellings(std::array::from_fn(|index| if index < len { rest[index] } else { 0 }));
                codes.filter_map(move |code| Some(Spelling { bytes: charset.0.encode(code)?, covers: len as u8 }))
            };
            lens.flat_map(of_len).collect()
        };
        Spellings((0..folded.len()).map(|start| ways(&folded[start..])).collect())
    }

    pub fn steps(&self) -> &[Vec<Spelling>] {
        &self.0
    }

    pub fn leads(&self) -> Lookahead {
        Lookahead::of(self.0[0].iter().map(|way| way.bytes[0].into()))
    }

    /// Where it ends, if it is at `at`.
    #[inline(never)]
    pub fn step(&self, text: &[u8], mut at: usize) -> Option<usize> {
        let mut index = 0;
        while let Some(ways) = self.0.get(index) {
            let way = ways.iter().find(|way| step_over(text, at, &way.bytes, |given| given).is_some())?;
            (at, index) = (at + way.bytes.len(), index + usize::from(way.covers));
        }
        Some(at)
    }
}

/// Literals are short, so a loop beats a call to compare them.
#[inline(always)]
pub fn step_over(text: &[u8], at: usize, wanted: &[u8], normalize: impl Fn(u8) -> u8) -> Option<usize> {
    let given = text.get(at..at + wanted.len())?;
    given.iter().zip(wanted).all(|(&given, &wanted)| normalize(given) == wanted).then_some(at + wanted.len())
}

/// The code of the character at `at`, which is beyond ASCII, and where it ends.
fn read_utf8(text: &[u8], at: usize) -> (u32, usize) {
    let len = (text[at].leading_ones() as usize).min(text.len() - at);
    let lead = u32::from(text[at]) & 0x7f >> len;
    (text[at + 1..at + len].iter().fold(lead, |code, &byte| code << 6 | u32::from(byte & 0x3f)), at + len)
}

#[inline(always)]
pub fn is_continuation(text: &[u8], at: usize) -> bool {
    text.get(at).is_some_and(|byte| byte & 0xc0 == 0x80)
}
