//! The private emoji of Japan's mobile carriers, between one carrier and another or Unicode.

use super::{Refusal, Step, Taken, ascii_len, read_unicode, write_utf8};
use crate::Table;
use std::collections::HashMap;
use std::sync::OnceLock;
use tancho_vm::Encoding;
use tancho_vm::encoding::Scheme;

/// A line for each emoji, with its code points in each of `COLUMNS`. A column that starts with `>` is only a
/// likeness, and one that starts with `+` is a proposal to Unicode, which Ruby does not follow.
static EMOJI: &str = include_str!("../../data/emoji.txt");

const COLUMNS: [&str; 4] = ["UTF-8", "UTF8-DoCoMo", "UTF8-KDDI", "UTF8-SoftBank"];
const KDDI: usize = 2;

/// `None` stands for an emoji that the other side lacks.
type Counterparts = HashMap<char, Option<String>>;

fn characters(column: &str) -> Option<String> {
    column.split('+').map(|code| char::from_u32(u32::from_str_radix(code, 16).ok()?)).collect()
}

fn counterparts(from: usize, to: usize) -> Counterparts {
    let entry = |line: &str| {
        let columns: Vec<&str> = line.split(' ').collect();
        let ours = characters(columns[from].trim_start_matches('+'))?.parse::<char>().ok()?;
        Some((ours, characters(columns[to].trim_start_matches('>'))))
    };
    let mut map: Counterparts = EMOJI.lines().filter_map(entry).collect();
    if let Some(table) = Encoding::find("SJIS-KDDI").filter(|_| from == KDDI).and_then(Table::of) {
        // Each has an unofficial twin, which is written as the same bytes.
        let twin = |twin| Some((twin, map.get(&table.character(table.code(twin)?)?)?.clone()));
        let twins: Vec<_> = ('\u{ec40}'..='\u{f0fc}').filter_map(twin).collect();
        map.extend(twins);
    }
    map
}

pub struct Exchange(&'static Counterparts);

impl Exchange {
    pub fn new(from: Encoding, to: Encoding) -> Option<Exchange> {
        static MAPS: [OnceLock<Counterparts>; COLUMNS.len() * COLUMNS.len()] = [const { OnceLock::new() }; _];
        let column = |encoding: Encoding| COLUMNS.iter().position(|&name| name == encoding.name());
        let (from, to) = (column(from)?, column(to)?);
        Some(Exchange(MAPS[from * COLUMNS.len() + to].get_or_init(|| counterparts(from, to))))
    }
}

impl Step for Exchange {
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        let (character, len) = read_unicode(Scheme::Utf8, input)?;
        match self.0.get(&character) {
            Some(counterpart) => out.extend(counterpart.as_ref().ok_or(Refusal::Undefined(len))?.bytes()),
            None => write_utf8(character, out),
        }
        Ok(len)
    }

    fn unchanged_len(&self, input: &[u8]) -> usize {
        ascii_len(input)
    }
}
