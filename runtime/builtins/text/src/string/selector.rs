//! Character selectors such as `a-z` and `^aeiou`.

use super::code_points;
use smallvec::SmallVec;
use std::ops::RangeInclusive;
use tancho_vm::{Encoding, R, Str, Value, bail};

const CARET: u32 = '^' as u32;
const DASH: u32 = '-' as u32;
const BACKSLASH: u32 = '\\' as u32;

type Ranges = SmallVec<[RangeInclusive<u32>; 8]>;

/// Leaves out the numbers in a range that are no characters, as there are in each row of a two-byte encoding.
fn push_characters(ranges: &mut Ranges, range: RangeInclusive<u32>, encoding: Encoding) {
    let (first, last) = (*range.start(), *range.end());
    if encoding.is_unicode() && first < 0xd800 && last >= 0xe000 {
        return ranges.extend([first..=0xd7ff, 0xe000..=last]);
    } else if encoding.is_unicode() || !(0x100..0x10000).contains(&last) {
        return ranges.push(range);
    }
    let start = ranges.len();
    for code in range.filter(|&code| encoding.encode(code).is_some()) {
        match ranges[start..].last_mut() {
            Some(run) if *run.end() + 1 == code => *run = *run.start()..=code,
            _ => ranges.push(code..=code),
        }
    }
}

pub struct Selector {
    pub negated: bool,
    pub ranges: Ranges,
}

impl Selector {
    pub fn parse(text: Str, may_negate: bool) -> R<Selector> {
        let codes: SmallVec<[u32; 16]> = code_points(text).map(|point| Ok(point?.0)).collect::<R<_>>()?;
        let negated = may_negate && matches!(codes[..], [CARET, _, ..]);
        let (mut rest, mut ranges) = (&codes[negated as usize..], SmallVec::new());
        loop {
            if let [BACKSLASH, CARET | DASH | BACKSLASH, ..] = rest {
                rest = &rest[1..];
            }
            let (range, len) = match *rest {
                [] => return Ok(Selector { negated, ranges }),
                [first, DASH, last, ..] if first <= last => (first..=last, 3),
                [first @ ..0x80, DASH, last, ..] => {
                    let (first, last) = (first as u8 as char, last as u8 as char);
                    bail!(ARGUMENT_ERROR, "invalid range \"{first}-{last}\" in string transliteration")
                }
                [_, DASH, _, ..] => bail!(ARGUMENT_ERROR, "invalid range in string transliteration"),
                [only, ..] => (only..=only, 1),
            };
            push_characters(&mut ranges, range, text.encoding());
            rest = &rest[len..];
        }
    }

    pub fn contains(&self, code: u32) -> bool {
        self.ranges.iter().any(|range| range.contains(&code)) != self.negated
    }

    /// Where `code` last stands in the list that the ranges spell out.
    pub fn last_position(&self, code: u32) -> Option<usize> {
        let index = self.ranges.iter().rposition(|range| range.contains(&code))?;
        let before: usize = self.ranges[..index].iter().map(|range| (range.end() - range.start()) as usize + 1).sum();
        Some(before + (code - self.ranges[index].start()) as usize)
    }

    /// The code at a position in that list, whose last one repeats for ever.
    pub fn at(&self, position: usize) -> Option<u32> {
        self.ranges.iter().cloned().flatten().nth(position).or_else(|| self.ranges.last().map(|range| *range.end()))
    }

    /// Whether it treats all characters beyond ASCII alike.
    pub fn names_only_ascii(&self) -> bool {
        self.ranges.iter().all(|range| *range.end() < 0x80)
    }
}

/// The characters that each of several selectors selects.
pub struct CharSet {
    first_256: [bool; 256],
    selectors: SmallVec<[Selector; 1]>,
}

impl CharSet {
    pub fn new(subject: Str, selectors: &[Value]) -> R<CharSet> {
        let mut set = CharSet { first_256: [true; _], selectors: SmallVec::new() };
        for selector in selectors {
            let text = selector.to_str()?;
            subject.check_compatible(text)?;
            let selector = Selector::parse(text, true)?;
            let mut selected = [selector.negated; 256];
            for range in selector.ranges.iter().filter(|range| *range.start() < 256) {
                selected[*range.start() as usize..=(*range.end() as usize).min(255)].fill(!selector.negated);
            }
            set.first_256.iter_mut().zip(selected).for_each(|(in_all, in_this)| *in_all &= in_this);
            set.selectors.push(selector);
        }
        Ok(set)
    }

    #[inline]
    pub fn contains(&self, code: u32) -> bool {
        let in_all = || self.selectors.iter().all(|selector| selector.contains(code));
        self.first_256.get(code as usize).copied().unwrap_or_else(in_all)
    }

    /// Whether the bytes of `subject` can be tested one by one, as if they were characters.
    pub fn works_on_bytes_of(&self, subject: Str) -> bool {
        let is_within_ascii = |selector: &Selector| !selector.negated && selector.names_only_ascii();
        let is_utf8 = subject.encoding() == Encoding::UTF_8;
        !subject.is_broken() && (subject.is_single_byte() || (is_utf8 && self.selectors.iter().any(is_within_ascii)))
    }
}
