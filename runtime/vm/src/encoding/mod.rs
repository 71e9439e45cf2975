//! Encodings, as far as strings need them to find their characters.

mod characters;
mod scheme;
mod table;

pub use scheme::{CharBytes, CharLen, Scheme};

use crate::builtin::FromValue;
use crate::{Gc, R, Str, Throw, Value, bail, class, error, heap, trace_fields};
use std::cell::Cell;
use table::ENCODINGS;
use tancho_frontend::encoding_index;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Encoding(pub u8);

trace_fields!(Encoding {});

crate::shared! {
    static OBJECTS: [Cell<Option<Gc<Encoding>>>; Encoding::COUNT] = const { [const { Cell::new(None) }; _] };
    static LOCALE: Cell<Option<Encoding>> = const { Cell::new(None) };
    static EXTERNAL: Cell<Option<Encoding>> = const { Cell::new(None) };
    static INTERNAL: Cell<Option<Encoding>> = const { Cell::new(None) };
}

impl Encoding {
    pub const BINARY: Encoding = Encoding(encoding_index::BINARY);
    pub const UTF_8: Encoding = Encoding(encoding_index::UTF_8);
    pub const US_ASCII: Encoding = Encoding(encoding_index::US_ASCII);
    pub const UTF_16BE: Encoding = Encoding(3);
    pub const UTF_16LE: Encoding = Encoding(4);
    pub const UTF_32BE: Encoding = Encoding(5);
    pub const UTF_32LE: Encoding = Encoding(6);
    pub const EUC_JP: Encoding = Encoding(10);
    pub const ISO_8859_1: Encoding = Encoding(22);
    pub const SHIFT_JIS: Encoding = Encoding(39);
    pub const COUNT: usize = ENCODINGS.len();

    pub fn all() -> impl Iterator<Item = Encoding> {
        (0..Encoding::COUNT as u8).map(Encoding)
    }

    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// The name, and then the fixed aliases.
    pub fn names(self) -> &'static [&'static str] {
        ENCODINGS[self.0 as usize].names
    }

    #[inline(always)]
    pub fn scheme(self) -> Scheme {
        ENCODINGS[self.0 as usize].scheme
    }

    /// By name or alias, in any case. `locale`, `external`, `filesystem` and `internal` are aliases too.
    pub fn find(name: &str) -> Option<Encoding> {
        let is = |known: &str| known.eq_ignore_ascii_case(name);
        Encoding::all().find(|encoding| encoding.names().iter().any(|known| is(known))).or_else(|| {
            let external = (is("external") || is("filesystem")).then(Encoding::default_external);
            let internal = Encoding::default_internal().filter(|_| is("internal"));
            external.or(internal).or_else(|| is("locale").then(Encoding::locale))
        })
    }

    /// Like `find`, but raises if the string cannot be a name at all.
    pub fn find_by_string(name: Str) -> R<Option<Encoding>> {
        if !name.encoding().is_ascii_compatible() {
            bail!(ARGUMENT_ERROR, "invalid encoding name (non ASCII)");
        } else if name.bytes().contains(&0) {
            bail!(ARGUMENT_ERROR, "invalid encoding name (NUL byte)");
        }
        Ok(Encoding::find(&name.to_text()))
    }

    /// The encoding that an Encoding object stands for.
    #[inline]
    pub fn of(object: Value) -> Option<Encoding> {
        object.cast::<Gc<Encoding>>().map(|object| *object)
    }

    /// The one Encoding object.
    #[inline]
    pub fn value(self) -> Value {
        OBJECTS.with(|objects| objects[self.0 as usize].get()).unwrap_or_else(|| self.make_object()).value()
    }

    #[cold]
    fn make_object(self) -> Gc<Encoding> {
        let object = heap::keep_forever(Gc::new(class::ENCODING, self));
        object.value().freeze();
        OBJECTS.with(|objects| objects[self.0 as usize].set(Some(object)));
        object
    }

    /// The encoding that the environment named when this was first called.
    pub fn locale() -> Encoding {
        LOCALE.get().unwrap_or_else(|| {
            let setting = |name| std::env::var(name).ok().filter(|setting| !setting.is_empty());
            let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(setting).unwrap_or_default();
            let encoding = match locale.split(['.', '@']).nth(1) {
                Some(codeset) if codeset.eq_ignore_ascii_case("utf8") => Some(Encoding::UTF_8),
                Some(codeset) if codeset.contains(['-', '_']) || codeset.starts_with("euc") => Encoding::find(codeset),
                _ => None,
            };
            let encoding = encoding.filter(|encoding| encoding.is_ascii_compatible()).unwrap_or(Encoding::US_ASCII);
            LOCALE.set(Some(encoding));
            encoding
        })
    }

    #[inline]
    pub fn default_external() -> Encoding {
        EXTERNAL.get().unwrap_or_else(Encoding::locale)
    }

    #[inline]
    pub fn default_internal() -> Option<Encoding> {
        INTERNAL.get()
    }

    pub fn set_default_external(encoding: Encoding) {
        EXTERNAL.set(Some(encoding));
    }

    pub fn set_default_internal(encoding: Option<Encoding>) {
        INTERNAL.set(encoding);
    }

    /// The encoding of what `inspect` gives.
    pub fn for_inspect() -> Encoding {
        let preferred = Encoding::default_internal().unwrap_or_else(Encoding::default_external);
        if preferred.is_ascii_compatible() { preferred } else { Encoding::US_ASCII }
    }

    #[inline(always)]
    pub fn is_ascii_compatible(self) -> bool {
        self.0 <= Encoding::US_ASCII.0 || (self.min_len() == 1 && !self.is_dummy())
    }

    #[inline]
    pub fn is_dummy(self) -> bool {
        self.scheme() == Scheme::Dummy
    }

    /// Whether code points are Unicode's.
    #[inline]
    pub fn is_unicode(self) -> bool {
        use Scheme::*;
        matches!(self.scheme(), Utf8 | Cesu8 | Utf16Be | Utf16Le | Utf32Be | Utf32Le)
    }

    #[inline]
    pub fn is_single_byte(self) -> bool {
        self.max_len() == 1
    }

    /// The bytes in the shortest character.
    #[inline]
    pub fn min_len(self) -> usize {
        self.scheme().len_bounds().0
    }

    #[inline]
    pub fn max_len(self) -> usize {
        self.scheme().len_bounds().1
    }

    pub fn is_valid(self, bytes: &[u8]) -> bool {
        self.valid_prefix_len(bytes) == bytes.len()
    }

    /// How many bytes come before the first that is not part of a valid character.
    pub fn valid_prefix_len(self, bytes: &[u8]) -> usize {
        match self.scheme() {
            Scheme::Utf8 => simdutf8::compat::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len),
            Scheme::SingleByte | Scheme::Dummy => bytes.len(),
            scheme => {
                let mut at = 0;
                while let CharLen::Valid(len) = scheme.char_len(&bytes[at..]) {
                    at += len;
                }
                at
            }
        }
    }

    /// What `bytes` start with.
    #[inline]
    pub fn precise_char_len(self, bytes: &[u8]) -> CharLen {
        self.scheme().char_len(bytes)
    }

    /// The length of the first character, where each unit of an invalid sequence counts as one. Zero at the end.
    #[inline]
    pub fn char_len(self, bytes: &[u8]) -> usize {
        match self.precise_char_len(bytes) {
            CharLen::Valid(len) => len,
            _ => self.min_len().min(bytes.len()),
        }
    }

    /// The code point and length of the first character, if it is valid.
    #[inline]
    pub fn decode(self, bytes: &[u8]) -> Option<(u32, usize)> {
        if let (&[byte @ ..0x80, ..], true) = (bytes, self.0 <= Encoding::US_ASCII.0) {
            return Some((byte.into(), 1));
        }
        match self.precise_char_len(bytes) {
            CharLen::Valid(len) => Some((self.scheme().decode(&bytes[..len]), len)),
            _ => None,
        }
    }

    /// The bytes of a code point, if the encoding has it.
    #[inline]
    pub fn encode(self, code: u32) -> Option<CharBytes> {
        self.scheme().encode(code)
    }

    /// Like `encode`, but raises the RangeError of `Integer#chr`.
    pub fn encode_checked(self, code: u32) -> R<CharBytes> {
        self.encode(code).ok_or_else(|| {
            if !self.is_unicode() && (code as u64) >> (8 * self.max_len()) != 0 {
                error!(RANGE_ERROR, "{code} out of char range")
            } else {
                error!(RANGE_ERROR, "invalid codepoint 0x{code:X} in {}", self.name())
            }
        })
    }

    #[cold]
    pub fn invalid_sequence(self) -> Throw {
        error!(ARGUMENT_ERROR, "invalid byte sequence in {}", self.name())
    }
}

impl From<Encoding> for Value {
    #[inline]
    fn from(encoding: Encoding) -> Value {
        encoding.value()
    }
}

/// From an Encoding object or a name.
impl FromValue for Encoding {
    #[inline]
    fn from_value(value: Value) -> R<Encoding> {
        if let Some(encoding) = Encoding::of(value) {
            return Ok(encoding);
        }
        let name = value.to_str()?;
        Encoding::find_by_string(name)?.ok_or_else(|| error!(ARGUMENT_ERROR, "unknown encoding name - {name}"))
    }
}

impl std::fmt::Display for Encoding {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(if *self == Encoding::BINARY { "BINARY (ASCII-8BIT)" } else { self.name() })
    }
}
