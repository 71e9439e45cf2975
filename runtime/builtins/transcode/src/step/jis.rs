//! Between the layouts of JIS X 0208, by arithmetic.

use super::{Refusal, Step, Taken, ascii_len, measured};
use tancho_vm::encoding::Scheme;

/// What goes before a character of stateless-ISO-2022-JP, for the editions of 1978 and 1983.
pub const OLD_KANJI: u8 = 0x90;
pub const KANJI: u8 = 0x92;

/// The length of the first character of stateless-ISO-2022-JP.
pub fn stateless_len(input: &[u8]) -> Taken {
    match input {
        [..0x80, ..] => Ok(1),
        [OLD_KANJI | KANJI, 0xa1..=0xfe, 0xa1..=0xfe, ..] => Ok(3),
        [OLD_KANJI | KANJI] | [OLD_KANJI | KANJI, 0xa1..=0xfe] => Err(Refusal::Incomplete),
        _ => Err(Refusal::Invalid),
    }
}

pub enum Relayout {
    EucToShifted,
    ShiftedToEuc,
    EucToStateless,
    StatelessToEuc,
}

impl Step for Relayout {
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        use Relayout::*;
        let len = match self {
            EucToShifted | EucToStateless => measured(Scheme::EucJp.char_len(input))?,
            ShiftedToEuc => measured(Scheme::ShiftJis.char_len(input))?,
            StatelessToEuc => stateless_len(input)?,
        };
        match (self, &input[..len]) {
            // These would be taken for shifts in ISO-2022-JP.
            (EucToStateless, [0x0e | 0x0f | 0x1b]) => return Err(Refusal::Undefined(len)),
            (_, &[byte @ ..0x80]) | (EucToShifted, &[0x8e, byte @ ..=0xdf]) => out.push(byte),
            (ShiftedToEuc, &[kana]) => out.extend([0x8e, kana]),
            (EucToShifted, &[row @ 0xa1..=0xfe, cell]) => {
                // Each lead byte has two rows.
                let (lead, place) = ((row - 0xa1) / 2, (row - 0xa1) % 2 * 94 + (cell - 0xa1));
                out.extend([lead + if lead < 31 { 0x81 } else { 0xc1 }, place + if place < 63 { 0x40 } else { 0x41 }]);
            }
            (ShiftedToEuc, &[lead @ ..=0xef, trail]) => {
                let lead = lead - if lead < 0xe0 { 0x81 } else { 0xc1 };
                let place = trail - if trail < 0x80 { 0x40 } else { 0x41 };
                out.extend([0xa1 + lead * 2 + place / 94, 0xa1 + place % 94]);
            }
            (EucToStateless, &[row @ 0xa1..=0xfe, cell]) => out.extend([KANJI, row, cell]),
            (StatelessToEuc, &[_, row, cell]) => out.extend([row, cell]),
            _ => return Err(Refusal::Undefined(len)),
        }
        Ok(len)
    }

    fn unchanged_len(&self, input: &[u8]) -> usize {
        if matches!(self, Relayout::EucToStateless) { 0 } else { ascii_len(input) }
    }
}

/// From a stateless encoding, by a step that reads the codes of EUC.
pub struct Unprefixed<S>(pub S);

impl<S: Step> Step for Unprefixed<S> {
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        let len = if input[0] == OLD_KANJI { Err(Refusal::Invalid) } else { stateless_len(input) }?;
        self.0.convert(&input[len / 3..len], out).map(|_| len).map_err(|_| Refusal::Undefined(len))
    }
}

/// To a stateless encoding, by a step that writes the codes of EUC.
pub struct Prefixed<S>(pub S);

impl<S: Step> Step for Prefixed<S> {
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        let start = out.len();
        let len = self.0.convert(input, out)?;
        if out.len() > start + 1 {
            out.insert(start, KANJI);
        }
        Ok(len)
    }
}
