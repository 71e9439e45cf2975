//! Encodings, as far as strings need them to find their characters.

use tancho_frontend::encoding_index;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Encoding(pub u8);

impl Encoding {
    pub const BINARY: Encoding = Encoding(encoding_index::BINARY);
    pub const UTF_8: Encoding = Encoding(encoding_index::UTF_8);
    pub const US_ASCII: Encoding = Encoding(encoding_index::US_ASCII);

    pub fn name(self) -> &'static str {
        ["ASCII-8BIT", "UTF-8", "US-ASCII"][self.0 as usize]
    }

    /// By name or alias, in any case.
    pub fn find(name: &str) -> Option<Encoding> {
        (0..3).map(Encoding).find(|encoding| encoding.name().eq_ignore_ascii_case(name))
    }

    #[inline]
    pub fn is_ascii_compatible(self) -> bool {
        true
    }

    pub fn is_valid(self, bytes: &[u8]) -> bool {
        match self {
            Encoding::UTF_8 => str::from_utf8(bytes).is_ok(),
            Encoding::US_ASCII => bytes.is_ascii(),
            _ => true,
        }
    }
}

impl std::fmt::Display for Encoding {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(if *self == Encoding::BINARY { "BINARY (ASCII-8BIT)" } else { self.name() })
    }
}
