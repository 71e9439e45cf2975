//! Reading bytes and characters, through the buffer.

use super::conversion::Extent;
use super::{BUFFER_SIZE, Descriptor, Io, READABLE};
use std::rc::Rc;
use tancho_vm::encoding::CharLen;
use tancho_vm::{Encoding, R, Str, Throw, Value, bail, error, interrupt, ruby};

/// The most that one system call is asked for.
const LARGEST_READ: usize = 1 << 24;

pub fn end_of_file() -> Throw {
    error!(EOF_ERROR, "end of file reached")
}

impl Io {
    /// What is buffered and not yet handed out. Stale once the buffer changes.
    #[inline]
    pub(super) fn pending<'a>(self) -> &'a [u8] {
        &self.0.get().input[self.0.consumed..]
    }

    pub fn has_buffered_input(self) -> bool {
        !self.pending().is_empty() || !self.decoded().is_empty()
    }

    pub(super) fn discard_input(self) {
        self.0.edit().input.clear();
        self.0.edit().consumed = 0;
    }

    /// Gives buffered input back to the file, if that can seek.
    pub(super) fn unread(self) {
        let count = self.pending().len() as i64;
        if count > 0 && self.0.descriptor.as_ref().is_some_and(|file| file.seek(-count, libc::SEEK_CUR).is_some()) {
            self.discard_input();
        }
    }

    #[inline]
    pub(super) fn readable(self) -> R<Rc<Descriptor>> {
        let descriptor = self.open()?;
        if !self.has(READABLE) {
            bail!(IO_ERROR, "not opened for reading");
        } else if !descriptor.output.borrow().is_empty() {
            self.flush()?;
        }
        Ok(descriptor)
    }

    #[inline]
    pub(super) fn byte_readable(self) -> R<Rc<Descriptor>> {
        let descriptor = self.readable()?;
        if !self.decoded().is_empty() {
            bail!(IO_ERROR, "byte oriented read for character buffered IO");
        }
        Ok(descriptor)
    }

    /// Reads up to `limit` more bytes into the buffer, waiting for the first. False at the end of the file.
    pub(super) fn fill_bytes(self, limit: usize, place: &str) -> R<bool> {
        loop {
            let descriptor = self.open()?;
            let number = match self.read_once(&descriptor, limit.min(LARGEST_READ))? {
                Ok(count) => return Ok(count > 0),
                Err(number) => number,
            };
            let before = self.pending().len();
            if !self.recover(&descriptor, number, libc::POLLIN)? {
                return Err(self.failure(number, place));
            } else if self.pending().len() > before {
                // Another thread got in first.
                return Ok(true);
            }
        }
    }

    /// Like `pending`, after any conversion.
    #[inline]
    pub(super) fn text<'a>(self) -> &'a [u8] {
        if self.decodes() { self.decoded() } else { self.pending() }
    }

    /// Like `fill_bytes`, for `text`.
    fn fill_text(self, extent: Extent, limit: usize, place: &str) -> R<bool> {
        interrupt::poll()?;
        if self.decodes() { self.decode_more(extent) } else { self.fill_bytes(limit, place) }
    }

    /// Whether `text` has `count` bytes, after reading as needed.
    #[inline]
    pub(super) fn has_text(self, count: usize, extent: Extent) -> R<bool> {
        while self.text().len() < count {
            if !self.fill_text(extent, BUFFER_SIZE, "io_fillbuf")? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Hands out up to `count` buffered bytes.
    #[inline]
    pub(super) fn take(self, count: usize, encoding: Encoding) -> Str {
        let text = Str::new(&self.pending()[..count.min(self.pending().len())], encoding);
        let stream = self.0.edit();
        stream.consumed += text.len();
        if stream.consumed == stream.input.len() && stream.consumed > 8 * BUFFER_SIZE {
            (stream.input, stream.consumed) = (Vec::new(), 0);
        }
        text
    }

    /// Like `take`, for `text`.
    #[inline]
    pub(super) fn take_text(self, count: usize) -> Str {
        if !self.decodes() {
            return self.take(count, self.text_encoding());
        }
        let decoded = self.decoded_mut();
        let text = Str::new(decoded.drain(..count.min(decoded.len())).as_slice(), self.text_encoding());
        decoded.shrink_to(8 * BUFFER_SIZE);
        text
    }

    /// The length of the character that starts `at` bytes into the buffer. A broken one is a single byte.
    pub(super) fn character_length(self, at: usize, encoding: Encoding) -> R<usize> {
        let mut wanted = 1;
        while self.has_text(at + wanted, Extent::Character)? {
            match encoding.precise_char_len(&self.text()[at..]) {
                CharLen::Valid(length) => return Ok(length),
                CharLen::Invalid => return Ok(1),
                _ => wanted = self.text().len() - at + 1,
            }
        }
        Ok((wanted - 1).max(1))
    }

    fn read_all(self) -> R<Str> {
        let descriptor = self.readable()?;
        let size = crate::file::fstat(descriptor.fd.get()).map_or(0, |stat| stat.st_size as usize);
        while self.fill_text(Extent::All, size.saturating_sub(self.pending().len()).max(BUFFER_SIZE), "io_fread")? {}
        Ok(self.take_text(usize::MAX))
    }
}

fn length_argument(length: Value) -> R<usize> {
    let length = length.to_i64()?;
    usize::try_from(length).or_else(|_| bail!(ARGUMENT_ERROR, "negative length {length} given"))
}

fn buffer_argument(buffer: Option<Value>) -> R<Option<Str>> {
    let buffer = buffer.and_then(Value::non_nil).map(Value::to_str).transpose()?;
    buffer.map_or(Ok(()), Str::check_mutable).map(|()| buffer)
}

/// Moves `text` into the caller's buffer, if there is one, which keeps its encoding.
fn deliver(text: Str, buffer: Option<Str>) -> R<Str> {
    let Some(buffer) = buffer else { return Ok(text) };
    buffer.check_mutable()?;
    buffer.splice(0, buffer.len(), text.bytes());
    Ok(buffer)
}

#[ruby("IO#read")]
fn read(this: Io, length: Option<Value>, buffer: Option<Value>) -> R<Option<Str>> {
    let length = length.and_then(Value::non_nil).map(length_argument).transpose()?;
    let buffer = buffer_argument(buffer)?;
    let Some(length) = length else {
        let text = this.read_all()?;
        return Ok(Some(deliver(text, buffer)?.set_encoding(text.encoding())));
    };
    this.byte_readable()?;
    // There is no reading ahead: what follows may be meant for another reader.
    while this.pending().len() < length && this.fill_bytes(length - this.pending().len(), "io_fread")? {}
    let text = deliver(this.take(length, Encoding::BINARY), buffer)?;
    Ok((length == 0 || !text.is_empty()).then_some(text))
}

fn read_available(io: Io, length: usize, buffer: Option<Str>, place: &str) -> R<Str> {
    if length > 0 && io.pending().is_empty() {
        io.fill_bytes(length, place)?;
    }
    let text = deliver(io.take(length, Encoding::BINARY), buffer)?;
    if length > 0 && text.is_empty() { Err(end_of_file()) } else { Ok(text) }
}

#[ruby("IO#readpartial")]
fn read_partial(this: Io, length: Value, buffer: Option<Value>) -> R<Str> {
    let (length, buffer) = (length_argument(length)?, buffer_argument(buffer)?);
    this.byte_readable()?;
    read_available(this, length, buffer, "io_getpartial")
}

#[ruby("IO#sysread")]
fn read_unbuffered(this: Io, length: i64, buffer: Option<Value>) -> R<Str> {
    let Ok(length) = usize::try_from(length) else { bail!(ARGUMENT_ERROR, "negative length") };
    let buffer = buffer_argument(buffer)?;
    if length == 0 {
        return Ok(buffer.unwrap_or_else(|| Str::binary(b"")));
    }
    this.byte_readable()?;
    if !this.pending().is_empty() {
        bail!(IO_ERROR, "sysread for buffered IO");
    }
    read_available(this, length, buffer, "rb_io_sysread")
}

#[ruby("Primitive::Streams.check_readable")]
fn check_readable(_: Value, io: Io) -> R<()> {
    io.readable().map(drop)
}

#[ruby("Primitive::Streams.deliver")]
fn deliver_to(_: Value, text: Str, buffer: Value) -> R<Str> {
    deliver(text, buffer_argument(Some(buffer))?)
}

/// What `read_nonblock` reads: nil at the end of the file, and false if it would have to wait.
#[ruby("Primitive::Streams.read_now")]
fn read_without_waiting(_: Value, io: Io, length: Value, buffer: Value) -> R {
    let (length, buffer) = (length_argument(length)?, buffer_argument(Some(buffer))?);
    let descriptor = io.byte_readable()?;
    if length > 0 && io.pending().is_empty() {
        match io.read_now(&descriptor, length.min(LARGEST_READ))? {
            Ok(_) => {}
            Err(libc::EAGAIN | libc::EINTR) => return Ok(Value::FALSE),
            Err(number) => return Err(io.failure(number, "io_read_nonblock")),
        }
    }
    let text = deliver(io.take(length, Encoding::BINARY), buffer)?;
    Ok((length == 0 || !text.is_empty()).then_some(text).into())
}

#[ruby("IO#getbyte")]
fn get_byte(this: Io) -> R<Option<i64>> {
    this.byte_readable()?;
    if this.pending().is_empty() {
        this.fill_bytes(BUFFER_SIZE, "io_fillbuf")?;
    }
    Ok(this.pending().first().map(|&byte| byte.into()).inspect(|_| this.0.edit().consumed += 1))
}

#[ruby("Primitive::Streams.getbyte")]
fn next_byte(_: Value, io: Io) -> R<Option<i64>> {
    get_byte(io)
}

#[ruby("IO#getc")]
fn get_character(this: Io) -> R<Option<Str>> {
    this.readable()?;
    if !this.has_text(1, Extent::Character)? {
        return Ok(None);
    }
    Ok(Some(this.take_text(this.character_length(0, this.text_encoding())?)))
}

#[ruby("Primitive::Streams.getc")]
fn next_character(_: Value, io: Io) -> R<Option<Str>> {
    get_character(io)
}

#[ruby("IO#eof?", "IO#eof")]
fn is_at_end(this: Io) -> R<bool> {
    this.readable()?;
    Ok(!this.has_buffered_input() && !this.fill_bytes(BUFFER_SIZE, "io_fillbuf")?)
}

#[ruby("Primitive::Streams.unget")]
fn unget(_: Value, io: Io, text: Str, as_characters: bool) -> R<()> {
    if as_characters && io.decodes() {
        return io.readable().map(|_| _ = io.decoded_mut().splice(..0, text.bytes().iter().copied()));
    }
    io.byte_readable()?;
    let stream = io.0.edit();
    let start = stream.consumed.saturating_sub(text.len());
    stream.input.splice(start..stream.consumed, text.bytes().iter().copied());
    stream.consumed = start;
    Ok(())
}
