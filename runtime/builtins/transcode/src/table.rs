//! The characters of the encodings that are not Unicode's.
//!
//! `scripts/charset-tables` writes `tables.bin`, and each table is unpacked at its first use. A record there is a name
//! and a body, each after its length. The body names another table, then has a patch that turns that table's reading
//! into this one's, and a patch to the inverse of that for writing. A patch is a count of runs of consecutive keys;
//! a run is its distance from the last, its length, and the change from each value to the next. Numbers are LEB128.

use std::sync::OnceLock;
use tancho_vm::Encoding;

static TABLES: &[u8] = include_bytes!("../data/tables.bin");

const GAP: u32 = u32::MAX;
const PAGE: usize = 256;

/// A sparse map of small numbers.
struct Pages {
    /// Where each page starts in `cells`, whose first page is all gaps.
    starts: Vec<u32>,
    cells: Vec<u32>,
}

impl Pages {
    fn new() -> Pages {
        Pages { starts: Vec::new(), cells: vec![GAP; PAGE] }
    }

    #[inline]
    fn get(&self, key: u32) -> Option<u32> {
        let start = *self.starts.get(key as usize / PAGE)?;
        Some(self.cells[start as usize + key as usize % PAGE]).filter(|&value| value != GAP)
    }

    fn set(&mut self, key: u32, value: u32) {
        let page = key as usize / PAGE;
        self.starts.resize(self.starts.len().max(page + 1), 0);
        if self.starts[page] == 0 {
            self.starts[page] = self.cells.len() as u32;
            self.cells.resize(self.cells.len() + PAGE, GAP);
        }
        self.cells[self.starts[page] as usize + key as usize % PAGE] = value;
    }

    fn entries(&self) -> impl DoubleEndedIterator<Item = (u32, u32)> {
        let pages = self.starts.iter().enumerate().filter(|(_, start)| **start != 0);
        let keys = pages.flat_map(|(page, _)| (page * PAGE) as u32..((page + 1) * PAGE) as u32);
        keys.filter_map(|key| Some((key, self.get(key)?)))
    }
}

#[derive(Clone, Copy)]
struct Packed(&'static [u8]);

impl Packed {
    fn find(name: &[u8]) -> Option<Packed> {
        let mut rest = Packed(TABLES);
        let mut records = std::iter::from_fn(|| (!rest.0.is_empty()).then(|| (rest.bytes(), rest.bytes())));
        records.find(|(known, _)| *known == name).map(|(_, body)| Packed(body))
    }

    fn number(&mut self) -> u32 {
        let (digits, rest) = self.0.split_at(self.0.iter().take_while(|&&byte| byte >= 0x80).count() + 1);
        self.0 = rest;
        digits.iter().rfold(0, |number, digit| number << 7 | u32::from(digit & 0x7f))
    }

    fn bytes(&mut self) -> &'static [u8] {
        let len = self.number() as usize;
        self.0.split_off(..len).unwrap_or_default()
    }

    fn patch(&mut self, pages: &mut Pages) {
        let (mut key, mut value) = (0, 0u32);
        for _ in 0..self.number() {
            key += self.number();
            for _ in 0..self.number() {
                let zigzag = self.number();
                value = value.wrapping_add(zigzag >> 1 ^ (zigzag & 1).wrapping_neg());
                pages.set(key, value);
                key += 1;
            }
        }
    }

    fn reading(&mut self) -> Pages {
        let mut pages = Packed::find(self.bytes()).map_or_else(Pages::new, |mut base| base.reading());
        self.patch(&mut pages);
        pages
    }
}

/// Up to three bytes of UTF-8, and in the fourth how many.
pub type Spelling = [u8; 4];

/// A code is the bytes of a character, as a big-endian number.
pub struct Table {
    reading: Pages,
    writing: OnceLock<Pages>,
    writing_patch: Packed,
    spellings: OnceLock<[Spelling; 256]>,
}

impl Table {
    pub fn of(encoding: Encoding) -> Option<&'static Table> {
        static UNPACKED: [OnceLock<Option<Box<Table>>>; Encoding::COUNT] = [const { OnceLock::new() }; _];
        let unpack = || {
            let mut packed = Packed::find(encoding.name().as_bytes())?;
            let (reading, writing, spellings) = (packed.reading(), OnceLock::new(), OnceLock::new());
            Some(Box::new(Table { reading, writing, writing_patch: packed, spellings }))
        };
        UNPACKED[usize::from(encoding.0)].get_or_init(unpack).as_deref()
    }

    #[inline]
    pub fn character(&self, code: u32) -> Option<char> {
        char::from_u32(self.reading.get(code)?)
    }

    #[inline]
    pub fn code(&self, character: char) -> Option<u32> {
        self.writing.get_or_init(|| self.unpack_writing()).get(character.into())
    }

    /// Of the characters whose code is one byte.
    pub(crate) fn spellings(&self) -> &[Spelling; 256] {
        let spell = |code: usize| {
            let mut spelling = [0; 4];
            if let Some(character) = self.character(code as u32).filter(|it| it.len_utf8() < 4) {
                spelling[3] = character.encode_utf8(&mut spelling).len() as u8;
            }
            spelling
        };
        self.spellings.get_or_init(|| std::array::from_fn(spell))
    }

    fn unpack_writing(&self) -> Pages {
        let mut pages = Pages::new();
        self.reading.entries().rev().for_each(|(code, point)| pages.set(point, code));
        { self.writing_patch }.patch(&mut pages);
        pages
    }
}
