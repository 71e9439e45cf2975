//! GB18030, whose four-byte codes count through every character that has no shorter one.

use super::{Refusal, Step, Taken, ascii_len, read, read_unicode, write_code, write_utf8};
use crate::Table;
use std::sync::OnceLock;
use tancho_vm::encoding::Scheme;

/// The place, among four-byte codes, of the first beyond the Basic Multilingual Plane.
const SUPPLEMENTARY: u32 = 189_000;
/// The first value of each of the four bytes, and how many it has.
const DIGITS: [(u32, u32); 4] = [(0x81, 126), (0x30, 10), (0x81, 126), (0x30, 10)];

/// The characters of the Basic Multilingual Plane that take four bytes, in order.
fn long_characters(table: &Table) -> &'static [char] {
    static CHARACTERS: OnceLock<Vec<char>> = OnceLock::new();
    CHARACTERS.get_or_init(|| ('\0'..='\u{ffff}').filter(|&character| table.code(character).is_none()).collect())
}

pub struct Decode(pub &'static Table);

impl Step for Decode {
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        let (code, len) = read(Scheme::Gb18030, input)?;
        let digits = input.iter().zip(DIGITS);
        let place = || digits.fold(0, |place, (&byte, (first, count))| place * count + u32::from(byte) - first);
        let character = match (len == 4).then(place) {
            None => self.0.character(code),
            Some(place @ SUPPLEMENTARY..) => char::from_u32(place - SUPPLEMENTARY + 0x10000),
            Some(place) => long_characters(self.0).get(place as usize).copied(),
        };
        write_utf8(character.ok_or(Refusal::Undefined(len))?, out);
        Ok(len)
    }

    fn unchanged_len(&self, input: &[u8]) -> usize {
        ascii_len(input)
    }
}

pub struct Encode(pub &'static Table);

impl Step for Encode {
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        let (character, len) = read_unicode(Scheme::Utf8, input)?;
        let long_code = || {
            let mut place = match u32::from(character).checked_sub(0x10000) {
                Some(beyond) => SUPPLEMENTARY + beyond,
                None => long_characters(self.0).partition_point(|&known| known < character) as u32,
            };
            let mut bytes = [0; 4];
            for (byte, (first, count)) in bytes.iter_mut().zip(DIGITS).rev() {
                (*byte, place) = ((first + place % count) as u8, place / count);
            }
            u32::from_be_bytes(bytes)
        };
        write_code(self.0.code(character).unwrap_or_else(long_code), out);
        Ok(len)
    }

    fn unchanged_len(&self, input: &[u8]) -> usize {
        ascii_len(input)
    }
}
