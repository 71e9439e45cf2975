//! Between UTF-8 and an encoding that a table describes.

use super::{Refusal, Step, Taken, ascii_len, convert_each, measured, read_unicode, write_code, write_utf8};
use crate::table::{Spelling, Table};
use tancho_vm::Encoding;
use tancho_vm::encoding::Scheme;

/// Which bytes make a character. A converter does not always agree with `String#valid_encoding?`.
#[derive(Clone, Copy)]
enum Layout {
    Usual(Scheme),
    /// With the lead bytes that Hong Kong and the vendors added.
    WideBig5,
    EucJpWithoutSupplement,
}

pub struct Decode {
    table: &'static Table,
    layout: Layout,
}

impl Decode {
    pub fn new(encoding: Encoding) -> Option<Decode> {
        let layout = match encoding.scheme() {
            Scheme::Big5 => Layout::WideBig5,
            Scheme::EucJp if encoding.name() == "CP51932" => Layout::EucJpWithoutSupplement,
            Scheme::EmacsMule => Layout::Usual(Scheme::Euc),
            scheme => Layout::Usual(scheme),
        };
        Some(Decode { table: Table::of(encoding)?, layout })
    }
}

impl Step for Decode {
    #[inline]
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        let len = match (self.layout, input) {
            (Layout::Usual(Scheme::Cp949), [0x80, ..]) => return Err(Refusal::Invalid),
            (Layout::Usual(scheme), _) => measured(scheme.char_len(input))?,
            (_, [..=0x7f, ..]) => 1,
            (Layout::WideBig5, [0x81..=0xfe]) => return Err(Refusal::Incomplete),
            (Layout::WideBig5, [0x81..=0xfe, 0x40..=0x7e | 0xa1..=0xfe, ..]) => 2,
            (Layout::WideBig5, _) | (Layout::EucJpWithoutSupplement, [0x8f, ..]) => return Err(Refusal::Invalid),
            (Layout::EucJpWithoutSupplement, _) => measured(Scheme::EucJp.char_len(input))?,
        };
        let code = input[..len].iter().fold(0, |code, &byte| code << 8 | u32::from(byte));
        write_utf8(self.table.character(code).ok_or(Refusal::Undefined(len))?, out);
        Ok(len)
    }

    #[inline]
    fn unchanged_len(&self, input: &[u8]) -> usize {
        ascii_len(input)
    }

    fn convert_all(&mut self, input: &[u8], out: &mut Vec<u8>) -> usize {
        let is_page = matches!(self.layout, Layout::Usual(Scheme::SingleByte));
        let taken = if is_page { decode_page(self.table.spellings(), input, out) } else { 0 };
        taken + convert_each(self, &input[taken..], out)
    }
}

/// Converts up to the first byte that has no spelling, without a branch on the length of each.
fn decode_page(spellings: &[Spelling; 256], input: &[u8], out: &mut Vec<u8>) -> usize {
    const BLOCK: usize = 64;
    let (mut buffer, mut taken) = ([0; BLOCK * 3 + 1], 0);
    for block in input.chunks(BLOCK) {
        let (mut len, wanted) = (0, taken + block.len());
        for spelling in block.iter().map(|&byte| &spellings[usize::from(byte)]).take_while(|it| it[3] != 0) {
            buffer[len..len + 4].copy_from_slice(spelling);
            (len, taken) = (len + usize::from(spelling[3]), taken + 1);
        }
        out.extend_from_slice(&buffer[..len]);
        if taken < wanted {
            break;
        }
    }
    taken
}

pub struct Encode(pub &'static Table);

impl Step for Encode {
    #[inline]
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        let (character, len) = read_unicode(Scheme::Utf8, input)?;
        write_code(self.0.code(character).ok_or(Refusal::Undefined(len))?, out);
        Ok(len)
    }

    #[inline]
    fn unchanged_len(&self, input: &[u8]) -> usize {
        ascii_len(input)
    }
}

/// Between Latin-1 and a page that has the same characters in another order.
pub struct Reorder {
    pub table: &'static Table,
    pub to_latin_1: bool,
}

impl Step for Reorder {
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        let code = match self.to_latin_1 {
            true => self.table.character(input[0].into()).map(u32::from),
            false => self.table.code(input[0].into()),
        };
        write_code(code.ok_or(Refusal::Undefined(1))?, out);
        Ok(1)
    }
}
