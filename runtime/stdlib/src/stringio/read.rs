//! Reading bytes and characters.

use super::{Io, Stream, system_error};
use tancho_vm::{Encoding, R, Str, Value, bail, ruby};

impl Stream {
    /// At most `len` bytes from `start`.
    #[inline]
    pub(super) fn part(&self, start: usize, len: usize, encoding: Encoding) -> Str {
        match self.string.filter(|string| start < string.len()) {
            Some(string) if string.encoding() == encoding => string.part(start, len.min(string.len() - start)),
            Some(string) => string.part(start, len.min(string.len() - start)).set_encoding(encoding),
            None => Str::new(b"", encoding),
        }
    }

    #[inline]
    fn take(&mut self, len: usize, encoding: Encoding) -> Str {
        let text = self.part(self.position, len, encoding);
        self.position += text.len();
        text
    }
}

fn buffer_argument(buffer: Option<Value>) -> R<Option<Str>> {
    let Some(buffer) = buffer.and_then(Value::non_nil) else { return Ok(None) };
    buffer.to_str().and_then(|buffer| buffer.check_mutable().map(|()| Some(buffer)))
}

#[ruby("StringIO#read", library = "stringio")]
fn read(this: Io, len: Option<Value>, buffer: Option<Value>) -> R<Option<Str>> {
    let (stream, buffer) = (this.readable()?, buffer_argument(buffer)?);
    let Some(len) = len.and_then(Value::non_nil).map(Value::to_i64).transpose()? else {
        let rest = stream.string.map(|_| stream.edit().take(usize::MAX, stream.encoding()));
        return Ok(rest.map(|rest| buffer.map_or(rest, |buffer| buffer.assign(rest))));
    };
    let Ok(len) = usize::try_from(len) else { bail!(ARGUMENT_ERROR, "negative length {len} given") };
    let bytes = stream.edit().take(len, buffer.map_or(Encoding::BINARY, Str::encoding));
    buffer.map_or(Ok(()), Str::check_mutable)?;
    Ok(Some(buffer.map_or(bytes, |buffer| buffer.assign(bytes))).filter(|bytes| len == 0 || !bytes.is_empty()))
}

#[ruby("StringIO#pread", library = "stringio")]
fn read_at(this: Value, len: i64, offset: i64, buffer: Option<Value>) -> R {
    if len < 0 {
        bail!(ARGUMENT_ERROR, "negative string size (or size too big): {len}");
    } else if len == 0 {
        return Ok(buffer.and_then(Value::non_nil).unwrap_or_else(|| Str::binary(b"").value()));
    } else if offset < 0 {
        return Err(system_error(libc::EINVAL, Some(&format!("pread: Invalid offset argument: {offset}"))));
    }
    let stream = <Io as tancho_vm::builtin::FromValue>::from_value(this)?.readable()?;
    let bytes = stream.part(offset as usize, len as usize, Encoding::BINARY);
    if bytes.is_empty() {
        bail!(EOF_ERROR, "end of file reached");
    }
    Ok(buffer_argument(buffer)?.map_or(bytes, |buffer| buffer.assign(bytes)).value())
}

#[ruby("StringIO#getbyte", library = "stringio")]
fn get_byte(this: Io) -> R<Option<u8>> {
    let stream = this.readable()?;
    Ok(stream.rest().first().copied().inspect(|_| stream.edit().position += 1))
}

#[ruby("StringIO#getc", library = "stringio")]
fn get_character(this: Io) -> R<Option<Str>> {
    let (stream, encoding) = (this.readable()?, this.stream.encoding());
    Ok(encoding.chars(stream.rest()).next().map(|bytes| stream.edit().take(bytes.len(), encoding)))
}

#[ruby("Primitive::StringStreams.next_code_point", library = "stringio")]
fn next_code_point(_: Value, io: Io) -> R<Option<u32>> {
    let (stream, encoding) = (io.readable()?, io.stream.encoding());
    if stream.rest().is_empty() {
        return Ok(None);
    }
    let (code, len) = encoding.decode(stream.rest()).ok_or_else(|| encoding.invalid_sequence())?;
    stream.edit().position += len;
    Ok(Some(code))
}

#[ruby("StringIO#eof?", "StringIO#eof", library = "stringio")]
fn is_at_end(this: Io) -> R<bool> {
    Ok(this.readable()?.rest().is_empty())
}
