//! The sets that POSIX brackets and `\p{...}` name.

use super::{Charset, CodeSet};
use std::sync::OnceLock;
use tancho_transcode::Table;
use tancho_unicode::Property;
use tancho_vm::Encoding;
use tancho_vm::encoding::Scheme;

/// What every encoding knows.
const POSIX: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "word",
    "xdigit",
];

type Ranges = &'static [(u32, u32)];

/// The scripts of JIS X 0208, in EUC-JP and in Shift_JIS.
const JAPANESE: [(&str, Ranges, Ranges); 6] = [
    ("hiragana", &[(0xa4a1, 0xa4f3)], &[(0x829f, 0x82f1)]),
    ("katakana", &[(0x8ea6, 0x8eaf), (0x8eb1, 0x8edd), (0xa5a1, 0xa5f6)], &[(0x8340, 0x8396)]),
    (
        "han",
        &[(0xa1b8, 0xa1b8), (0xb0a1, 0xcfd3), (0xd0a1, 0xf4a6), (0x8f_b0a1, 0x8f_edf3)],
        &[(0x8157, 0x8157), (0x889f, 0x9872), (0x989f, 0xeaa4)],
    ),
    (
        "latin",
        &[(0x41, 0x5a), (0x61, 0x7a), (0xa3c1, 0xa3da), (0xa3e1, 0xa3fa)],
        &[(0x41, 0x5a), (0x61, 0x7a), (0x8260, 0x8279), (0x8281, 0x829a)],
    ),
    ("greek", &[(0xa6a1, 0xa6b8), (0xa6c1, 0xa6d8)], &[(0x839f, 0x83b6), (0x83bf, 0x83d6)]),
    ("cyrillic", &[(0xa7a1, 0xa7c1), (0xa7d1, 0xa7f1)], &[(0x8440, 0x8460), (0x8470, 0x8491)]),
];

/// Superscripts and fractions, which Ruby takes for parts of words in Latin-1.
const NUMERALS: [char; 6] = ['²', '³', '¹', '¼', '½', '¾'];

fn has(name: &str, character: char) -> bool {
    Property::named(name).is_some_and(|property| property.contains(character.into()))
}

/// The class of a byte beyond ASCII. Ruby's pages predate Unicode's present view of some characters.
fn page_has(page: Encoding, name: &str, byte: u32, character: Option<char>) -> bool {
    let is_letter = |letter: char| letter.is_alphabetic() && !"ˆˇͺƒ".contains(letter) || ('ก'..='๛').contains(&letter);
    let has_controls = !matches!(page.name(), "KOI8-R" | "KOI8-U" | "Windows-1251");
    match (name, character) {
        ("print" | "graph" | "cntrl", Some('€')) if matches!(page.name(), "Windows-1250" | "Windows-1252") => {
            name != "cntrl"
        }
        _ if has_controls && byte < 0xa0 && !character.is_some_and(is_letter) => name == "cntrl",
        ("alpha" | "alnum", Some(it)) => is_letter(it),
        ("word", Some(it)) => is_letter(it) || NUMERALS.contains(&it),
        ("lower", Some(it)) => is_letter(it) && it.is_lowercase(),
        ("upper", Some(it)) => it.is_uppercase(),
        ("punct", Some(it)) => it == '\u{ad}' || has("punct", it) && !is_letter(it) && !"§¶".contains(it),
        ("blank" | "space", Some(it)) => it == '\u{a0}',
        ("graph", Some(it)) => it != '\u{a0}',
        ("print", Some(_)) => true,
        _ => false,
    }
}

impl Charset {
    /// The single-byte encoding whose letters Ruby takes this one to have, if any beyond ASCII.
    pub(super) fn letter_page(self) -> Option<Encoding> {
        match self.0.name() {
            "Windows-1255" => Encoding::find("ISO-8859-8"),
            "Windows-1256" => Encoding::find("ISO-8859-6"),
            "Windows-874" | "TIS-620" => Encoding::find("ISO-8859-11"),
            "Windows-1258" => None,
            name => ["ISO-8859", "KOI8", "Windows-125"].iter().any(|start| name.starts_with(start)).then_some(self.0),
        }
    }

    /// False for the letters that Ruby's page leaves without another case.
    pub(super) fn has_case(self, code: u32) -> bool {
        match self.0.name() {
            "Windows-1251" => !(0x80..0xc0).contains(&code) || code == 0xa8 || code == 0xb8,
            "ISO-8859-7" | "Windows-1253" => code != 0xf2 && code != 0xb5,
            "Windows-1254" => !(0x80..0xa0).contains(&code),
            _ => true,
        }
    }

    fn posix_beyond_ascii(self, name: &str) -> Vec<(u32, u32)> {
        if let Some((page, table)) = self.letter_page().and_then(|page| Some((page, Table::of(page)?))) {
            let members = (0x80..0x100).filter(|&byte| page_has(page, name, byte, table.character(byte)));
            return members.map(|byte| (byte, byte)).collect();
        }
        match self.0.scheme() {
            _ if self.0.is_single_byte() || !matches!(name, "word" | "graph" | "print") => Vec::new(),
            Scheme::ShiftJis => vec![(0xa1, u32::MAX)],
            _ => vec![(0x100, u32::MAX)],
        }
    }

    /// The members of `[[:name:]]`.
    pub fn posix(self, name: &str) -> CodeSet {
        let property = Property::named(if name == "punct" { "xposixpunct" } else { name });
        let ranges = property.into_iter().flat_map(Property::ranges);
        if self.0.is_unicode() {
            return ranges.collect();
        }
        let ascii = ranges.take_while(|&(first, _)| first < 0x80).map(|(first, last)| (first, last.min(0x7f)));
        ascii.chain(self.posix_beyond_ascii(name)).collect()
    }

    /// The members of `\p{name}`.
    pub fn property(self, name: &str) -> Option<CodeSet> {
        if self.0.is_unicode() {
            return Some(Property::named(name)?.ranges().collect());
        } else if let Some(known) = POSIX.iter().find(|known| known.eq_ignore_ascii_case(name)) {
            return Some(self.posix(known));
        }
        let (known, euc, shifted) = JAPANESE.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name))?;
        match self.0.scheme() {
            Scheme::EucJp => Some(euc.iter().copied().collect()),
            Scheme::ShiftJis => {
                let has_vendors = known == &"han" && !matches!(self.0.name(), "Shift_JIS" | "MacJapanese");
                let vendors = [(0xed40, 0xeeec), (0xf040, 0xfcfc)].into_iter().filter(|_| has_vendors);
                Some(shifted.iter().copied().chain(vendors).collect())
            }
            _ => None,
        }
    }

    /// Whether `\b` takes it for part of a word.
    pub fn is_word(self, code: u32) -> bool {
        static WORDS: [OnceLock<CodeSet>; Encoding::COUNT] = [const { OnceLock::new() }; _];
        let words = || {
            let numerals = NUMERALS.map(|it| (it.into(), it.into())).into_iter().filter(|_| self.0.is_unicode());
            self.posix("word").into_ranges().chain(numerals).collect()
        };
        WORDS[usize::from(self.0.0)].get_or_init(words).contains(code)
    }
}
