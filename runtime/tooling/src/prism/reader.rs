//! The numbers and strings of Prism's serialised form.

use tancho_vm::{R, error};

pub struct Reader<'a> {
    pub bytes: &'a [u8],
    pub offset: usize,
}

impl<'a> Reader<'a> {
    pub fn take(&mut self, len: usize) -> R<&'a [u8]> {
        let taken = self.bytes.get(self.offset..).and_then(|rest| rest.get(..len)).ok_or_else(mismatch)?;
        self.offset += len;
        Ok(taken)
    }

    pub fn byte(&mut self) -> R<u8> {
        Ok(self.take(1)?[0])
    }

    pub fn fixed<const N: usize>(&mut self) -> R<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| mismatch())
    }

    pub fn word(&mut self) -> R<usize> {
        Ok(u32::from_ne_bytes(self.fixed()?) as usize)
    }

    /// Seven bits at a time, the lowest first.
    pub fn number(&mut self) -> R<u32> {
        let mut number = 0;
        for shift in (0..u32::BITS).step_by(7) {
            let byte = self.byte()?;
            number |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                break;
            }
        }
        Ok(number)
    }

    pub fn signed_number(&mut self) -> R<i32> {
        self.number().map(|folded| (folded >> 1) as i32 ^ -((folded & 1) as i32))
    }

    pub fn text(&mut self) -> R<&'a [u8]> {
        let len = self.number()?;
        self.take(len as usize)
    }

    /// The start and the length.
    pub fn location(&mut self) -> R<[u32; 2]> {
        Ok([self.number()?, self.number()?])
    }
}

#[cold]
pub fn mismatch() -> tancho_vm::Throw {
    error!(RUNTIME_ERROR, "this version of the prism library does not have the nodes that Tancho's parser makes")
}
