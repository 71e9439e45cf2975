//! Writing, buffered and not.

use super::{BUFFER_SIZE, DECORATED, Descriptor, Io, STANDARD, SYNC, TERMINAL, WRITABLE};
use crate::concurrency::{self, Mutex};
use crate::syscall::signed;
use std::io::IoSlice;
use std::rc::Rc;
use tancho_vm::unwind::Unwind;
use tancho_vm::{Encoding, R, Str, Throw, Value, Values, bail, id, interrupt, ruby};

/// Where messages say that a write failed.
const WRITING: &str = "rb_sys_fail_on_write";
/// Fewer than `writev` takes.
const MOST_PARTS: usize = 1000;

impl Io {
    #[inline]
    fn writable(self) -> R<Rc<Descriptor>> {
        let descriptor = self.open()?;
        if !self.has(WRITABLE) {
            bail!(IO_ERROR, "not opened for writing");
        } else if !self.pending().is_empty() {
            self.unread();
        }
        Ok(descriptor)
    }

    /// A broken standard stream ends the process quietly, as the signal would, unless the error is rescued.
    #[cold]
    fn write_failure(self, number: i32, place: &str) -> Throw {
        let path = if number == libc::EPIPE { Value::NIL } else { self.0.path };
        let reason = crate::errno::raise(number, path, place).take();
        if let Unwind::Raise(exception) = reason
            && number == libc::EPIPE
            && self.has(STANDARD)
        {
            exception.init_ivar(id!("%signo"), Value::fixnum(libc::SIGPIPE.into()));
        }
        reason.throw()
    }

    fn exclusively<T>(self, body: impl FnOnce() -> R<T>) -> R<T> {
        if concurrency::is_only_thread() && concurrency::current_scheduler().is_none() {
            return body();
        }
        let lock = self.0.write_lock.unwrap_or_else(Mutex::create);
        self.0.edit().write_lock = Some(lock);
        Mutex::hold_if_possible(lock, body)
    }

    /// One attempt to write the first `owed` bytes of the buffer and then `parts`, which are both cut down to what
    /// is left. Output that is buffered meanwhile stays behind them.
    fn write_some(self, descriptor: &Descriptor, owed: &mut usize, parts: &mut &mut [IoSlice]) -> R<Result<(), i32>> {
        let mut buffer = descriptor.output.take();
        *owed = buffer.len().min(*owed);
        let head = (*owed > 0).then(|| IoSlice::new(&buffer[..*owed]));
        let all: Vec<IoSlice> = head.into_iter().chain(parts.iter().take(MOST_PARTS).copied()).collect();
        let flushes = u32::from(*owed > 0);
        descriptor.flushes.update(|count| count + flushes);
        let outcome = if all.is_empty() { Ok(Ok(0)) } else { self.write_once(descriptor, &all) };
        descriptor.flushes.update(|count| count - flushes);
        let count = if let Ok(Ok(count)) = outcome { count } else { 0 };
        let from_buffer = count.min(*owed);
        buffer.drain(..from_buffer);
        buffer.append(&mut descriptor.output.borrow_mut());
        descriptor.output.replace(buffer);
        *owed -= from_buffer;
        IoSlice::advance_slices(parts, count - from_buffer);
        outcome.map(|outcome| outcome.map(drop))
    }

    /// Writes the buffer, and then the frozen strings `texts`, with nothing in between. After a failure the buffer
    /// keeps what is left of it.
    fn write_out(self, texts: &[Value], place: &str) -> R<()> {
        let descriptor = self.open()?;
        let mut parts: Vec<_> =
            texts.iter().filter_map(|text| text.cast::<Str>()).map(|text| IoSlice::new(text.bytes())).collect();
        let result = self.exclusively(|| {
            let (mut owed, mut parts) = (usize::MAX, &mut parts[..]);
            loop {
                match self.write_some(&descriptor, &mut owed, &mut parts)? {
                    Ok(()) if owed == 0 && parts.is_empty() => return Ok(()),
                    Ok(()) => interrupt::poll()?,
                    Err(number) if self.recover(&descriptor, number, libc::POLLOUT)? => {}
                    Err(number) => return Err(self.write_failure(number, place)),
                }
            }
        });
        tancho_vm::heap::keep_alive(texts);
        result
    }

    pub(super) fn flush_as(self, place: &str) -> R<()> {
        let descriptor = self.open()?;
        let is_clean = descriptor.output.borrow().is_empty() && descriptor.flushes.get() == 0;
        if is_clean { Ok(()) } else { self.write_out(&[], place) }
    }

    pub fn flush(self) -> R<()> {
        self.flush_as("rb_io_flush_raw")
    }

    #[inline]
    fn encode_output(self, text: Str) -> R<Str> {
        let is_fit = |target: Encoding| {
            target == text.encoding() || target == Encoding::BINARY || (target.is_ascii_compatible() && text.is_ascii())
        };
        if !self.has(DECORATED) && self.0.external.is_none_or(is_fit) {
            return Ok(text);
        }
        self.convert_output(text)
    }

    /// Writes the objects as strings, and counts the bytes.
    pub(super) fn write(self, objects: &[Value]) -> R<i64> {
        let io = self.writer();
        let mut texts = Values::new();
        for object in objects {
            texts.push(object.to_s()?.value());
        }
        if matches!(&texts[..], [text] if text.to_str()?.is_empty()) {
            return Ok(0);
        }
        let descriptor = io.writable()?;
        let mut encoded = Values::new();
        for text in texts.iter() {
            encoded.push(io.encode_output(text.to_str()?)?.value());
        }
        let texts = || encoded.iter().filter_map(|text| text.cast::<Str>()).filter(|text| !text.is_empty());
        let total: usize = texts().map(Str::len).sum();
        if !io.has(SYNC | TERMINAL) && descriptor.output.borrow().len() + total <= BUFFER_SIZE {
            texts().for_each(|text| descriptor.buffer(text.bytes()));
        } else {
            let mut frozen = Values::new();
            texts().for_each(|text| frozen.push(text.frozen_copy().value()));
            io.write_out(&frozen, WRITING)?;
        }
        Ok(total as i64)
    }
}

#[ruby("IO#write")]
fn write(this: Io, objects: &[Value]) -> R<i64> {
    this.write(objects)
}

#[ruby("IO#flush")]
fn flush(this: Io) -> R<Io> {
    this.writer().flush()?;
    this.writer().unread();
    Ok(this)
}

#[ruby("Primitive::Streams.flush")]
fn flush_own_half(_: Value, io: Io) -> R<()> {
    io.flush().map(|()| io.unread())
}

#[ruby("Primitive::Streams.check_writable")]
fn check_writable(_: Value, io: Io) -> R<()> {
    io.writable().map(drop)
}

#[ruby("IO#syswrite")]
fn write_unbuffered(this: Io, object: Value) -> R<i64> {
    let (io, text) = (this.writer(), object.to_s()?);
    let descriptor = io.writable()?;
    let text = if io.has(DECORATED) { io.encode_output(text)? } else { text }.frozen_copy();
    if !descriptor.output.borrow().is_empty() {
        tancho_vm::warning::warn("syswrite for buffered IO")?;
    }
    let bytes = text.bytes();
    loop {
        match io.write_once(&descriptor, &[IoSlice::new(bytes)])? {
            Ok(count) => return Ok(count as i64),
            Err(number) if io.recover(&descriptor, number, libc::POLLOUT)? => {}
            Err(number) => return Err(io.write_failure(number, "rb_io_syswrite")),
        }
    }
}

/// What `write_nonblock` writes: the count, or the negated errno.
#[ruby("Primitive::Streams.write_now")]
fn write_without_waiting(_: Value, io: Io, text: Str) -> R<i64> {
    io.writable()?;
    io.flush()?;
    Ok(signed(io.open()?.write_now(text.bytes())))
}
