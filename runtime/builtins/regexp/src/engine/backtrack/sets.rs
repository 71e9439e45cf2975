//! Sets of bytes and of characters.

use crate::engine::Charset;
use crate::syntax::Class;

/// Stands for the end of the text among bytes.
pub const END: usize = 256;

const LONG_S: u32 = 0x17f;
const KELVIN: u32 = 0x212a;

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

    #[inline(always)]
    pub fn has(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn admits(&self, text: &[u8], at: usize) -> bool {
        self.has(text.get(at).map_or(END, |&byte| byte.into()))
    }
}

/// A class with its names resolved.
enum Predicate {
    Range(u32, u32),
    Type(u32),
    Not(Box<Predicate>),
    Any(Vec<Predicate>),
    All(Vec<Predicate>),
}

impl Predicate {
    fn resolve(class: &Class, fold: bool, charset: Charset) -> Option<Predicate> {
        let each =
            |parts: &[Class]| parts.iter().map(|part| Predicate::resolve(part, fold, charset)).collect::<Option<_>>();
        let ascii = |ranges: &[(u8, u8)]| {
            Predicate::Any(ranges.iter().map(|&(first, last)| Predicate::Range(first.into(), last.into())).collect())
        };
        Some(match class {
            &Class::Range(first, last) if !fold => Predicate::Range(first, last),
            &Class::Range(first, last @ ..0x80) => folded_range(first as u8, last as u8, charset),
            Class::Ascii(ranges) => ascii(ranges),
            Class::Property(_) | Class::Posix("lower" | "upper") if fold => return None,
            Class::Range(..) => return None,
            Class::Posix(name) if let Some(class) = charset.corrected_posix(name) => {
                Predicate::resolve(&class, false, charset)?
            }
            Class::Posix(name) => Predicate::Type(Charset::posix_type(name)?),
            Class::Property(name) => Predicate::Type(charset.property_type(name)?),
            Class::Not(inner) => Predicate::Not(Box::new(Predicate::resolve(inner, fold, charset)?)),
            Class::Union(parts) => Predicate::Any(each(parts)?),
            Class::Intersection(parts) => Predicate::All(each(parts)?),
        })
    }

    fn holds(&self, code: u32, charset: Charset) -> bool {
        match self {
            Predicate::Range(first, last) => (*first..=*last).contains(&code),
            Predicate::Type(kind) => charset.has_type(code, *kind),
            Predicate::Not(inner) => !inner.holds(code, charset),
            Predicate::Any(parts) => parts.iter().any(|part| part.holds(code, charset)),
            Predicate::All(parts) => parts.iter().all(|part| part.holds(code, charset)),
        }
    }

    /// Whether it is the same for every character beyond ASCII.
    fn is_uniform_beyond_ascii(&self) -> bool {
        match self {
            Predicate::Range(_, last) => *last < 0x80,
            Predicate::Type(_) => false,
            Predicate::Not(inner) => inner.is_uniform_beyond_ascii(),
            Predicate::Any(parts) | Predicate::All(parts) => parts.iter().all(Predicate::is_uniform_beyond_ascii),
        }
    }

    /// The codes below 256 for which it holds.
    fn low_codes(&self, charset: Charset) -> Lookahead {
        match self {
            Predicate::Range(first, last) => Lookahead::of(*first as usize..=(*last as usize).min(255)),
            Predicate::Type(_) => Lookahead::of((0..256).filter(|&code| self.holds(code as u32, charset))),
            Predicate::Not(inner) => Lookahead(inner.low_codes(charset).0.map(|word| !word)),
            Predicate::Any(parts) => parts.iter().fold(Lookahead::NONE, |set, part| set.or(part.low_codes(charset))),
            Predicate::All(parts) => parts.iter().fold(Lookahead::ALL, |set, part| set.and(part.low_codes(charset))),
        }
    }
}

fn folded_range(first: u8, last: u8, charset: Charset) -> Predicate {
    let mut parts = vec![Predicate::Range(first.into(), last.into())];
    for letter in (first..=last).filter(u8::is_ascii_alphabetic) {
        let beyond_ascii = match letter.to_ascii_lowercase() {
            b's' if charset == Charset::UTF_8 => Some(LONG_S),
            b'k' if charset == Charset::UTF_8 => Some(KELVIN),
            _ => None,
        };
        parts.extend(
            [u32::from(letter ^ 0x20)].into_iter().chain(beyond_ascii).map(|code| Predicate::Range(code, code)),
        );
    }
    Predicate::Any(parts)
}

pub struct CharSet {
    /// The bytes that belong whatever surrounds them.
    table: [bool; 256],
    /// Decides for the UTF-8 characters beyond ASCII, unless `table` has all or none of them.
    wide: Option<Predicate>,
    /// Some member takes several bytes.
    pub is_multibyte: bool,
    /// The only byte that does not belong.
    sole_exception: Option<u8>,
    pub leads: Lookahead,
}

impl CharSet {
    pub fn new(class: &Class, fold: bool, charset: Charset) -> Option<CharSet> {
        let predicate = Predicate::resolve(class, fold, charset)?;
        let (low, is_utf8) = (predicate.low_codes(charset), charset == Charset::UTF_8);
        let wide = Some(predicate).filter(|predicate| is_utf8 && !predicate.is_uniform_beyond_ascii());
        let leads =
            if wide.is_some() { low.or(Lookahead([0, 0, !0, !0, 0])) } else { low }.and(Lookahead([!0, !0, !0, !0, 0]));
        let table: [bool; 256] = std::array::from_fn(|byte| low.has(byte) && (byte < 0x80 || wide.is_none()));
        let mut exceptions = (0..=255).filter(|&byte| !table[usize::from(byte)]);
        let sole_exception = exceptions.next().filter(|_| exceptions.next().is_none());
        Some(CharSet { table, is_multibyte: is_utf8 && leads.has(0xc2), wide, sole_exception, leads })
    }

    /// Where the character at `at` ends, if it belongs.
    #[inline(always)]
    pub fn step(&self, text: &[u8], at: usize) -> Option<usize> {
        let byte = *text.get(at)?;
        if byte < 0x80 || !self.is_multibyte {
            self.table[usize::from(byte)].then_some(at + 1)
        } else {
            self.step_wide(text, at)
        }
    }

    #[inline(never)]
    fn step_wide(&self, text: &[u8], at: usize) -> Option<usize> {
        let (code, len) = decode_utf8(text, at);
        self.wide.as_ref().is_none_or(|wide| wide.holds(code, Charset::UTF_8)).then_some(at + len)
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

/// The code and length of the character at `at`, which is beyond ASCII.
pub fn decode_utf8(text: &[u8], at: usize) -> (u32, usize) {
    let len = (text[at].leading_ones() as usize).min(text.len() - at);
    let lead = u32::from(text[at]) & 0x7f >> len;
    (text[at + 1..at + len].iter().fold(lead, |code, &byte| code << 6 | u32::from(byte & 0x3f)), len)
}

#[inline(always)]
pub fn is_continuation(text: &[u8], at: usize) -> bool {
    text.get(at).is_some_and(|byte| byte & 0xc0 == 0x80)
}
