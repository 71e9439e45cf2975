//! Between the forms of Unicode.

use super::{Refusal, Step, Taken, read_unicode, write_utf8};
use tancho_vm::encoding::Scheme;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// To UTF-8.
pub struct Decode(pub Scheme);

impl Step for Decode {
    #[inline]
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        if input.len() < self.unit() {
            return Err(Refusal::Incomplete);
        }
        let (character, len) = read_unicode(self.0, input)?;
        write_utf8(character, out);
        Ok(len)
    }

    #[inline]
    fn unit(&self) -> usize {
        self.0.len_bounds().0
    }
}

/// From UTF-8.
pub struct Encode {
    pub scheme: Scheme,
    pub needs_mark: bool,
}

impl Step for Encode {
    #[inline]
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        let (character, len) = read_unicode(Scheme::Utf8, input)?;
        for character in std::mem::take(&mut self.needs_mark).then_some(BYTE_ORDER_MARK).into_iter().chain([character])
        {
            out.extend_from_slice(&self.scheme.encode(character.into()).unwrap_or_default());
        }
        Ok(len)
    }
}

/// UTF-16 or UTF-32 that starts by telling its byte order.
pub struct DecodeMarked {
    pub orders: [Scheme; 2],
    pub chosen: Option<Decode>,
}

impl Step for DecodeMarked {
    #[inline]
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        if let Some(decode) = &mut self.chosen {
            return decode.convert(input, out);
        }
        let mark = input.get(..self.unit()).ok_or(Refusal::Incomplete)?;
        let order = self.orders.into_iter().find(|order| order.decode(mark) == u32::from(BYTE_ORDER_MARK));
        self.chosen = Some(Decode(order.ok_or(Refusal::Invalid)?));
        Ok(mark.len())
    }

    fn unit(&self) -> usize {
        self.orders[0].len_bounds().0
    }
}
