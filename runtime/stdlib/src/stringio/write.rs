//! Changing the string.

use super::{Io, Stream, system_error};
use tancho_transcode::convert_plainly;
use tancho_vm::{Encoding, R, Str, Value, bail, id, ruby, send};

/// A string no longer than this needs no check of its length.
const SMALL: usize = 1 << 24;

impl Stream {
    #[inline]
    fn modifiable(&self) -> R<Option<Str>> {
        if self.string.is_some_and(|string| string.value().is_frozen()) {
            bail!(IO_ERROR, "not modifiable string");
        }
        self.string.map_or(Ok(()), Str::check_mutable).map(|()| self.string)
    }

    /// The text as the stream would have it. What cannot be converted goes in as it is, if the two can be mixed.
    #[cold]
    fn converted(&self, text: Str) -> R<Str> {
        let (ours, theirs) = (self.encoding(), text.encoding());
        let is_raw = |encoding| encoding == Encoding::BINARY || encoding == Encoding::US_ASCII;
        if is_raw(ours) || text.is_ascii() && ours.is_ascii_compatible() {
            return Ok(text);
        }
        match convert_plainly(text, ours) {
            Some(converted) => Ok(converted),
            None if is_raw(theirs) || text.is_empty() => Ok(text),
            None => bail!(COMPATIBILITY_ERROR, "incompatible character encodings: {ours} and {theirs}"),
        }
    }

    fn push_back(&mut self, string: Str, bytes: &[u8]) -> R<()> {
        let missing = bytes.len().saturating_sub(self.position);
        string.splice(0, 0, &bytes[..missing]);
        self.position = self.position + missing - bytes.len();
        overwrite(string, self.position, bytes)
    }
}

/// Writes over the bytes from `at`, first padding the string with zeros to reach there.
fn overwrite(string: Str, at: usize, bytes: &[u8]) -> R<()> {
    match at.checked_add(bytes.len()).filter(|&end| end <= i64::MAX as usize) {
        Some(end) if end > string.len() => resize(string, end)?,
        Some(_) => {}
        None => bail!(ARGUMENT_ERROR, "string size too big"),
    }
    string.bytes_mut()[at..][..bytes.len()].copy_from_slice(bytes);
    Ok(())
}

fn resize(string: Str, len: usize) -> R<()> {
    if len > SMALL { Str::check_len(len) } else { Ok(()) }.map(|()| string.resize(len))
}

#[inline]
fn write_one(io: Io, object: Value) -> R<usize> {
    let (stream, text) = (io.writable()?, object.to_s()?);
    let text = if text.encoding() == stream.encoding() { text } else { stream.converted(text)? };
    let Some(string) = (if text.is_empty() { None } else { stream.modifiable()? }) else { return Ok(0) };
    let text = if text == string { text.frozen_copy() } else { text };
    let at = if stream.appends { string.len() } else { stream.position };
    if at != string.len() {
        overwrite(string, at, text.bytes())?;
    } else if text.encoding() != string.encoding() && [stream.encoding(), text.encoding()].contains(&Encoding::BINARY) {
        string.push_bytes(text.bytes());
    } else {
        // By String's rules, so a US-ASCII buffer can become UTF-8.
        string.append(text)?;
    }
    stream.edit().position = at + text.len();
    Ok(text.len())
}

#[ruby("StringIO#write", library = "stringio")]
fn write(this: Io, objects: &[Value]) -> R<usize> {
    objects.iter().try_fold(0, |total, &object| Ok(total + write_one(this, object)?))
}

#[ruby("StringIO#putc", library = "stringio")]
fn put_character(this: Io, character: Value) -> R {
    this.writable()?.modifiable()?;
    let text = match character.cast::<Str>() {
        Some(text) => text.part(0, text.encoding().char_len(text.bytes())),
        None => Str::binary(&[character.to_i64()? as u8]),
    };
    write_one(this, text.value()).map(|_| character)
}

#[ruby("StringIO#truncate", library = "stringio")]
fn truncate(this: Io, len: Value) -> R<i64> {
    let stream = this.writable()?;
    let len = len.to_i64()?.try_into().map_err(|_| system_error(libc::EINVAL, Some("negative length")))?;
    stream.string.map_or(Ok(()), |string| string.check_mutable().and_then(|()| resize(string, len))).map(|()| 0)
}

/// `text_of` is given the encoding of the string.
fn unget(io: Io, given: Value, text_of: impl FnOnce(Encoding) -> R<Str>) -> R<()> {
    let stream = io.readable()?;
    let Some(string) = stream.modifiable()?.filter(|_| !given.is_nil()) else { return Ok(()) };
    let text = text_of(string.encoding())?.frozen_copy();
    match stream.modifiable()? {
        Some(string) if !text.is_empty() => stream.edit().push_back(string, text.bytes()),
        _ => Ok(()),
    }
}

#[ruby("StringIO#ungetc", library = "stringio")]
fn unget_character(this: Io, given: Value) -> R<()> {
    unget(this, given, |encoding| {
        if given.is_integer() {
            let Ok(code) = given.to_i64()?.try_into() else {
                bail!(RANGE_ERROR, "{} out of char range", given.to_s()?)
            };
            return Ok(Str::binary(&encoding.encode_checked(code)?));
        }
        given.to_str().map(|text| convert_plainly(text, encoding).unwrap_or(text))
    })
}

#[ruby("StringIO#ungetbyte", library = "stringio")]
fn unget_byte(this: Io, given: Value) -> R<()> {
    unget(this, given, |_| match given.is_integer() {
        true => Ok(Str::binary(&[send(given, id!("&").closed(), &[Value::fixnum(0xff)])?.to_i64()? as u8])),
        false => given.to_str(),
    })
}
