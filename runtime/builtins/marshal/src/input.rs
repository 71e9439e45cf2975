//! The bytes that `Marshal.load` reads, from a String or an IO.

use tancho_vm::call::responds_to;
use tancho_vm::{R, Str, Throw, Value, bail, class, error, id, send, try_send};

pub enum Input {
    Bytes {
        source: Str,
        at: usize,
    },
    /// Read without buffering, so that what follows the value is left for the program.
    Stream {
        io: Value,
        has_ended: bool,
    },
}

fn too_short() -> Throw {
    error!(ARGUMENT_ERROR, "marshal data too short")
}

impl Input {
    pub fn open(source: Value) -> R<Input> {
        if let Some(source) = source.try_to_str()? {
            return Ok(Input::Bytes { source, at: 0 });
        } else if !responds_to(source, id!("getbyte"), false)? || !responds_to(source, id!("read"), false)? {
            bail!(TYPE_ERROR, "instance of IO needed");
        }
        try_send(source, id!("binmode"), &[])?;
        Ok(Input::Stream { io: source, has_ended: false })
    }

    /// How many of `wanted` items are worth making room for, given that each takes a byte.
    pub fn plausible(&self, wanted: usize) -> usize {
        wanted.min(if let Input::Bytes { source, at } = self { source.len().saturating_sub(*at) } else { 1024 })
    }

    #[inline]
    pub fn byte(&mut self) -> R<u8> {
        match *self {
            Input::Bytes { .. } => Ok(self.take(1)?[0]),
            Input::Stream { io, ref mut has_ended } => match send(io, id!("getbyte"), &[])?.non_nil() {
                Some(byte) => Ok(byte.to_i64()? as u8),
                None => {
                    *has_ended = true;
                    bail!(EOF_ERROR, "end of file reached")
                }
            },
        }
    }

    /// An EOFError passes for the clean end of a stream of values, so it is not raised while more members are due.
    #[cold]
    pub fn with_more_due(&self, throw: Throw) -> Throw {
        if !matches!(self, Input::Stream { has_ended: true, .. }) {
            return throw;
        }
        throw.rescue(class::EOF_ERROR).map_or_else(|other| other, |_| too_short())
    }

    #[inline]
    pub fn take<'a>(&mut self, len: usize) -> R<&'a [u8]> {
        let bytes = match self {
            _ if len == 0 => Some(&[][..]),
            Input::Bytes { source, at } => source.bytes().get(*at..*at + len).inspect(|_| *at += len),
            Input::Stream { io, .. } => {
                let read = send(*io, id!("read"), &[len.into()])?.non_nil().map(Value::to_str).transpose()?;
                read.map(Str::bytes).filter(|bytes| bytes.len() == len)
            }
        };
        bytes.ok_or_else(too_short)
    }

    pub fn long(&mut self) -> R<i64> {
        let first = i64::from(self.byte()? as i8);
        if first.abs() > 4 {
            return Ok(first - 5 * first.signum());
        }
        let sign_bits = if first < 0 { -1 << (8 * -first) } else { 0 };
        (0..first.abs()).try_fold(sign_bits, |number, place| Ok(number | i64::from(self.byte()?) << (8 * place)))
    }

    pub fn count(&mut self, complaint: &str) -> R<usize> {
        usize::try_from(self.long()?).map_err(|_| error!(ARGUMENT_ERROR, "{complaint}"))
    }

    /// A length, and that many bytes.
    pub fn bytes<'a>(&mut self) -> R<&'a [u8]> {
        let len = self.count("negative string size (or size too big)")?;
        self.take(len)
    }
}
