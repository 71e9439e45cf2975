//! Appending and joining strings, by Ruby's rules for encodings.

use super::{CodeRange, Str};
use crate::heap::Header;
use crate::{Encoding, R, Value, bail, short_bytes};

impl Str {
    /// The encoding of the two strings joined, if they can be.
    pub fn compatible_encoding(self, other: Str) -> Option<Encoding> {
        let (ours, theirs) = (self.encoding(), other.encoding());
        if ours == theirs || other.is_empty() {
            Some(ours)
        } else if self.is_empty() {
            Some(if ours.is_ascii_compatible() && other.is_ascii() { ours } else { theirs })
        } else if !ours.is_ascii_compatible() || !theirs.is_ascii_compatible() {
            None
        } else if other.is_ascii() {
            Some(ours)
        } else {
            self.is_ascii().then_some(theirs)
        }
    }

    #[inline]
    pub fn check_compatible(self, other: Str) -> R<Encoding> {
        let (ours, theirs) = (self.encoding(), other.encoding());
        if ours == theirs {
            return Ok(ours);
        }
        match self.compatible_encoding(other) {
            Some(encoding) => Ok(encoding),
            None => bail!(COMPATIBILITY_ERROR, "incompatible character encodings: {ours} and {theirs}"),
        }
    }

    /// Whether appending `other` leaves the flags as they are: it is ASCII, or more of the same, and this string is not
    /// known to be broken.
    #[inline(always)]
    fn takes_as_it_is(self, other: Str) -> bool {
        let state = |text: Str| text.cell().header.flags() & (Str::ENCODING_MASK | Str::CODE_RANGE_MASK);
        let is_alike = state(other) == state(self)
            || (other.known_code_range() == Some(CodeRange::Ascii) && self.encoding().is_ascii_compatible());
        is_alike && self.known_code_range() != Some(CodeRange::Broken)
    }

    #[inline]
    pub fn append(self, other: Str) -> R<()> {
        if !self.takes_as_it_is(other) {
            return self.append_checking(other);
        }
        self.cell().extend(other.bytes());
        Ok(())
    }

    /// Appends `other` if nothing stands in the way, and there is room. It needs no `check_mutable`.
    #[inline(always)]
    pub fn append_in_place(self, other: Str) -> bool {
        let is_easy = !self.cell().header.has(Header::FROZEN | Str::GUARDED)
            && self.len() + other.len() <= self.capacity()
            && self.takes_as_it_is(other);
        if is_easy {
            // SAFETY: there is room.
            unsafe { short_bytes::copy(other.cell().start, self.cell().start.add(self.len()), other.len()) };
            self.cell().len += other.cell().len;
        }
        is_easy
    }

    /// Appends part of `source`, if that is ASCII and so can join any string in an ASCII-compatible encoding.
    #[inline(always)]
    pub fn append_ascii_part(self, source: Str, range: std::ops::Range<usize>) -> bool {
        let is_easy = source.known_code_range() == Some(CodeRange::Ascii) && self.takes_as_it_is(source);
        if is_easy {
            self.cell().extend(source.bytes().get(range).unwrap_or_default());
        }
        is_easy
    }

    /// `parts` joined in `encoding`, if all are Strings that are ASCII or valid in it.
    #[inline(always)]
    pub fn join_alike(encoding: Encoding, parts: &[Value], separator: Option<Str>) -> R<Option<Str>> {
        let mut range = CodeRange::Ascii;
        let mut measure = |text: Str| {
            if !text.is_ascii() {
                range = Some(text.code_range()).filter(|&it| it == CodeRange::Valid && text.encoding() == encoding)?;
            }
            Some(text.len())
        };
        let separator = separator.filter(|_| parts.len() > 1);
        let between = separator.map_or(Some(0), &mut measure).map(|len| len * parts.len().saturating_sub(1));
        let len = between.and_then(|len| parts.iter().try_fold(len, |len, part| Some(len + measure(part.cast()?)?)));
        let Some(len) = len.filter(|_| encoding.is_ascii_compatible()) else { return Ok(None) };
        Str::check_len(len)?;
        let whole = Str::with_capacity(len, encoding);
        let mut end = whole.cell().start;
        // SAFETY: the parts are Strings, and there is room for them all.
        let mut add = |text: Value| unsafe {
            let bytes = std::mem::transmute::<Value, Str>(text).bytes();
            short_bytes::copy(bytes.as_ptr(), end, bytes.len());
            end = end.add(bytes.len());
        };
        for (index, &part) in parts.iter().enumerate() {
            separator.filter(|_| index > 0).into_iter().for_each(|separator| add(separator.value()));
            add(part);
        }
        whole.cell().len = len as u32;
        Ok(Some(whole.set_code_range(Some(range))))
    }

    fn append_checking(self, other: Str) -> R<()> {
        use CodeRange::*;
        let encoding = self.check_compatible(other)?;
        let range = match (if self.is_empty() { Some(Ascii) } else { self.known_code_range() }, other) {
            (Some(ours @ (Ascii | Valid)), other) if !other.is_empty() => match other.code_range() {
                Ascii => Some(ours),
                Valid => Some(Valid),
                Broken => None,
            },
            _ => None,
        };
        if !other.is_empty() {
            self.cell().extend(other.bytes());
            self.set_encoding(encoding).set_code_range(range);
        }
        Ok(())
    }

    /// The parts of an interpolation joined, starting from an empty string in `encoding`. A Fixnum gives its digits.
    pub fn concat(encoding: Encoding, parts: &[Value]) -> R<Str> {
        let encoding = if encoding == Encoding::US_ASCII { Str::first_wider_encoding(parts) } else { encoding };
        if let Some(whole) = Str::join_alike(encoding, parts, None)? {
            return Ok(whole);
        }
        let (mut len, mut are_ascii) = (0, encoding.is_ascii_compatible());
        for part in parts {
            if let Some(int) = part.as_fixnum() {
                len += int.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1 + (int < 0) as usize;
            } else if let Some(text) = part.cast::<Str>() {
                (len, are_ascii) = (len + text.len(), are_ascii && text.is_ascii());
            }
        }
        Str::check_len(len)?;
        let whole = Str::with_capacity(len, encoding);
        for part in parts {
            match (part.cast::<Str>(), part.as_fixnum()) {
                (Some(text), _) if are_ascii => whole.cell().extend(text.bytes()),
                (_, Some(int)) if are_ascii => whole.cell().extend(itoa::Buffer::new().format(int).as_bytes()),
                _ => whole.append(Str::of_part(*part))?,
            }
        }
        Ok(if are_ascii { whole.set_code_range(Some(CodeRange::Ascii)) } else { whole })
    }

    /// In a US-ASCII source file, an interpolation takes on the encoding of its parts.
    fn first_wider_encoding(parts: &[Value]) -> Encoding {
        let mut encodings = parts.iter().filter_map(|part| part.cast()).map(Str::encoding);
        encodings.find(|&it| it != Encoding::US_ASCII && it.is_ascii_compatible()).unwrap_or(Encoding::US_ASCII)
    }

    /// The text of a result of `Insn::Stringify`.
    pub(crate) fn of_part(part: Value) -> Str {
        part.cast().unwrap_or_else(|| Str::ascii(itoa::Buffer::new().format(part.as_fixnum().unwrap_or_default())))
    }
}
