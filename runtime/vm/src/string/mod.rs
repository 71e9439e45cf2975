//! Strings: bytes, an encoding and a cached code range. Call `check_mutable` before the mutators.

mod joining;

use crate::heap::{Header, Kind};
use crate::sequence::Sequence;
use crate::value::handle;
use crate::{ClassId, Encoding, Id, Marker, Module, R, Value, bail, class, hashing, primitive, send, vm};
use std::borrow::Cow;

handle!(Str, String, Sequence<u8>);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u32)]
pub enum CodeRange {
    /// Only ASCII, in an ASCII-compatible encoding.
    Ascii = 1,
    Valid = 2,
    Broken = 3,
}

impl Str {
    /// A literal from a file without the `frozen_string_literal` comment.
    pub const CHILLED: u32 = 1 << 10;
    /// Chilled because it came from `Symbol#to_s`.
    const FROM_SYMBOL: u32 = 1 << 11;
    /// C code is reading or filling it, so it must not change.
    const LOCKED: u32 = 1 << 15;
    /// With any of these, a change has to go through `check_mutable`.
    pub const GUARDED: u32 = Str::CHILLED | Str::LOCKED | Header::EXPOSED;
    pub const CODE_RANGE_SHIFT: u32 = 12;
    /// Zero while the code range is unknown.
    pub const CODE_RANGE_MASK: u32 = 3 << Str::CODE_RANGE_SHIFT;
    pub const ENCODING_SHIFT: u32 = 16;
    pub const ENCODING_MASK: u32 = 0xff << Str::ENCODING_SHIFT;
    pub const ASCII: u32 = (CodeRange::Ascii as u32) << Str::CODE_RANGE_SHIFT;
    const SMALLEST_CAPACITY: usize = 8;

    #[inline(always)]
    fn header_for(class: ClassId, encoding: Encoding) -> Header {
        Header::new(Kind::String, (encoding.0 as u32) << Str::ENCODING_SHIFT, class)
    }

    #[inline]
    pub fn new(bytes: &[u8], encoding: Encoding) -> Str {
        Str(Sequence::copy_of(Str::header_for(class::STRING, encoding), bytes, Str::SMALLEST_CAPACITY))
    }

    pub fn utf8(text: &str) -> Str {
        Str::new(text.as_bytes(), Encoding::UTF_8)
    }

    pub fn ascii(text: &str) -> Str {
        Str::new(text.as_bytes(), Encoding::US_ASCII)
    }

    pub fn binary(bytes: &[u8]) -> Str {
        Str::new(bytes, Encoding::BINARY)
    }

    #[inline]
    pub fn with_capacity(capacity: usize, encoding: Encoding) -> Str {
        Str(Sequence::allocate(Str::header_for(class::STRING, encoding), capacity.max(Str::SMALLEST_CAPACITY)))
    }

    pub fn with_class(class: Module) -> Str {
        Str(Sequence::allocate(Str::header_for(class.id(), Encoding::BINARY), Str::SMALLEST_CAPACITY))
    }

    /// Raises NoMemoryError unless a string of `len` bytes can be had.
    pub fn check_len(len: usize) -> R<()> {
        Sequence::<u8>::check_len(len)
    }

    /// In bytes.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.cell().len as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The slice stays readable whatever happens to the string, but may go stale if that is changed.
    #[inline(always)]
    pub fn bytes<'a>(self) -> &'a [u8] {
        self.cell().items()
    }

    /// For messages and names.
    pub fn to_text<'a>(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.bytes())
    }

    #[inline(always)]
    pub fn encoding(self) -> Encoding {
        Encoding((self.cell().header.flags() >> Str::ENCODING_SHIFT) as u8)
    }

    /// Relabels the bytes.
    #[inline]
    pub fn set_encoding(self, encoding: Encoding) -> Str {
        let stays_ascii = self.known_code_range() == Some(CodeRange::Ascii) && encoding.is_ascii_compatible();
        let bits = (encoding.0 as u32) << Str::ENCODING_SHIFT | if stays_ascii { Str::ASCII } else { 0 };
        self.cell().header.replace(Str::ENCODING_MASK | Str::CODE_RANGE_MASK, bits);
        self
    }

    #[inline(always)]
    pub fn known_code_range(self) -> Option<CodeRange> {
        match self.cell().header.flags() >> Str::CODE_RANGE_SHIFT & 3 {
            0 => None,
            1 => Some(CodeRange::Ascii),
            2 => Some(CodeRange::Valid),
            _ => Some(CodeRange::Broken),
        }
    }

    /// Records what the caller knows to be so, to save a scan.
    #[inline(always)]
    pub fn set_code_range(self, range: Option<CodeRange>) -> Str {
        self.cell()
            .header
            .replace(Str::CODE_RANGE_MASK, range.map_or(0, |range| (range as u32) << Str::CODE_RANGE_SHIFT));
        self
    }

    #[inline(always)]
    pub fn code_range(self) -> CodeRange {
        self.known_code_range().unwrap_or_else(|| self.scan_code_range())
    }

    #[inline(never)]
    fn scan_code_range(self) -> CodeRange {
        let range = if self.encoding().is_ascii_compatible() && crate::short_bytes::is_ascii(self.bytes()) {
            CodeRange::Ascii
        } else if self.encoding().is_valid(self.bytes()) {
            CodeRange::Valid
        } else {
            CodeRange::Broken
        };
        self.set_code_range(Some(range));
        range
    }

    #[inline(always)]
    pub fn is_ascii(self) -> bool {
        self.code_range() == CodeRange::Ascii
    }

    /// Raises if the string is frozen, and warns once if it is chilled.
    #[inline]
    pub fn check_mutable(self) -> R<()> {
        if self.cell().header.has(Header::FROZEN | Str::GUARDED) { self.thaw() } else { Ok(()) }
    }

    #[cold]
    fn thaw(self) -> R<()> {
        self.check_frozen()?;
        if self.is_locked() {
            bail!(RUNTIME_ERROR, "can't modify string; temporarily locked");
        }
        let was_chilled = self.is_chilled();
        // The change may overwrite the terminator that C code was promised.
        self.cell().header.set(Str::GUARDED, false);
        if was_chilled && vm().warn_deprecated {
            let from_symbol = self.cell().header.has(Str::FROM_SYMBOL);
            send(primitive!(Warnings), crate::id!("chilled"), &[self.value(), from_symbol.into()])?;
        }
        Ok(())
    }

    pub fn is_locked(self) -> bool {
        self.cell().header.has(Str::LOCKED)
    }

    pub fn set_locked(self, locked: bool) {
        self.cell().header.set(Str::LOCKED, locked);
    }

    #[inline]
    pub fn is_exposed(self) -> bool {
        self.cell().header.has(Header::EXPOSED)
    }

    /// The bytes' address, for C code. Until the next `check_mutable`, they are unshared and a NUL character follows.
    #[inline]
    pub fn expose(self) -> *mut u8 {
        let terminator = self.encoding().min_len();
        let start = self.cell().expose(terminator);
        // SAFETY: `expose` has made room for the terminator.
        (0..terminator).for_each(|index| unsafe { start.add(self.len() + index).write(0) });
        start
    }

    /// How many bytes fit without moving. Zero while they are shared.
    #[inline]
    pub fn capacity(self) -> usize {
        self.cell().capacity as usize
    }

    /// Takes in, or drops, bytes that C code has written. `len` must be within the capacity.
    #[inline]
    pub fn set_len(self, len: usize) {
        assert!(len <= self.capacity().max(self.len()), "a length within the capacity");
        self.set_code_range(None).cell().len = len as u32;
    }

    /// What `Symbol#to_s` answers.
    #[inline]
    pub fn of_symbol(name: Id) -> Str {
        let text = Str::from(name);
        text.cell().header.set(Str::CHILLED | Str::FROM_SYMBOL, true);
        text
    }

    #[inline]
    pub fn is_chilled(self) -> bool {
        self.cell().header.has(Str::CHILLED)
    }

    #[inline]
    pub fn set_chilled(self, chilled: bool) -> Str {
        self.cell().header.set(Str::CHILLED, chilled);
        self
    }

    pub fn chill_like(self, original: Str) {
        let flags = Str::CHILLED | Str::FROM_SYMBOL;
        self.cell().header.replace(flags, original.cell().header.flags() & flags);
    }

    #[inline]
    pub fn bytes_mut<'a>(self) -> &'a mut [u8] {
        self.set_code_range(None).cell().items_mut()
    }

    /// Appends bytes whatever their encoding. ASCII added to ASCII keeps the code range.
    #[inline]
    pub fn push_bytes(self, bytes: &[u8]) {
        let keeps_range = match self.known_code_range() {
            Some(CodeRange::Ascii) => bytes.is_ascii(),
            Some(CodeRange::Valid) => {
                self.encoding() == Encoding::BINARY || (self.encoding() == Encoding::UTF_8 && bytes.is_ascii())
            }
            _ => false,
        };
        if !keeps_range {
            self.set_code_range(None);
        }
        self.cell().extend(bytes);
    }

    #[inline]
    pub fn push_str(self, text: &str) {
        self.push_bytes(text.as_bytes());
    }

    pub fn reserve(self, extra: usize) {
        self.cell().reserve(extra);
    }

    /// Truncates, or pads with zero bytes.
    pub fn resize(self, len: usize) {
        if len < self.len() && self.known_code_range() != Some(CodeRange::Ascii) || len > self.len() {
            self.set_code_range(None);
        }
        self.cell().resize(len, 0);
    }

    /// Takes the bytes and encoding of `other`, copy-on-write if it is large.
    pub fn assign(self, other: Str) -> Str {
        if self != other {
            self.cell().assign(other.cell());
        }
        let range = other.known_code_range();
        self.set_encoding(other.encoding()).set_code_range(range)
    }

    /// Replaces `removed` bytes from `at`.
    pub fn splice(self, at: usize, removed: usize, bytes: &[u8]) {
        if self.known_code_range() != Some(CodeRange::Ascii) || !bytes.is_ascii() {
            self.set_code_range(None);
        }
        self.cell().splice(at, removed, bytes);
    }

    /// A new String of `len` bytes from `from`, copy-on-write if it is large.
    #[inline]
    pub fn part(self, from: usize, len: usize) -> Str {
        let part = Str(self.cell().part(Str::header_for(class::STRING, self.encoding()), from, len));
        part.set_code_range(self.known_code_range().filter(|&range| range == CodeRange::Ascii))
    }

    #[inline]
    pub fn copy(self) -> Str {
        self.part(0, self.len()).set_code_range(self.known_code_range())
    }

    /// This string if it is frozen, or else a frozen copy.
    pub fn frozen_copy(self) -> Str {
        let copy = if self.is_frozen() { self } else { self.copy() };
        copy.freeze();
        copy
    }

    /// `==`.
    #[inline(always)]
    pub fn equals(self, other: Str) -> bool {
        crate::short_bytes::equal(self.bytes(), other.bytes())
            && (self.encoding() == other.encoding() || self.is_empty() || (self.is_ascii() && other.is_ascii()))
    }

    /// What `String#hash` answers.
    #[inline(always)]
    pub fn hash_code(self) -> i64 {
        let code = hashing::hash_bytes(self.bytes());
        // The same bytes differ between encodings unless they are ASCII. UTF-8 is spared the scan for that.
        let is_plain = self.encoding() == Encoding::UTF_8 || self.is_empty() || self.is_ascii();
        if is_plain { code } else { hashing::combine(code, self.encoding().0.into()) }
    }

    /// The Symbol of this string, which is collected unless it is pinned.
    pub fn to_symbol(self) -> R {
        match self.code_range() {
            CodeRange::Broken => {
                bail!(ENCODING_ERROR, "invalid symbol in encoding {} :{}", self.encoding(), self.inspect()?)
            }
            CodeRange::Ascii => Ok(self.intern_as(Encoding::US_ASCII)),
            CodeRange::Valid => Ok(self.intern_as(self.encoding())),
        }
    }

    fn intern_as(self, encoding: Encoding) -> Value {
        let before = Id::collectable_count();
        let id = Id::intern_collectable(self.bytes(), encoding.0);
        if Id::collectable_count() > before {
            crate::heap::account_symbol(self.len());
        }
        id.into()
    }

    #[inline(always)]
    pub(crate) fn trace_contents(self, marker: &mut Marker) {
        self.cell().trace_payload(marker);
    }

    /// The text itself, or with escapes if it could not be read on one line.
    pub fn for_message(self) -> String {
        let escape = |chunk: std::str::Utf8Chunk| {
            let characters = chunk.valid().chars().map(|character| match character {
                '\n' | '\r' | '\t' => character.escape_default().to_string(),
                _ if character.is_ascii_control() => format!("\\x{:02X}", character as u8),
                _ => character.into(),
            });
            characters.chain(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}"))).collect::<String>()
        };
        self.bytes().utf8_chunks().map(escape).collect()
    }
}

impl From<Id> for Str {
    fn from(name: Id) -> Str {
        let encoding = Encoding(name.encoding_index());
        Str::new(&name.bytes(), encoding).set_code_range((encoding == Encoding::US_ASCII).then_some(CodeRange::Ascii))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Str::utf8(text).value()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Str::utf8(&text).value()
    }
}

impl std::fmt::Display for Str {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.to_text())
    }
}
