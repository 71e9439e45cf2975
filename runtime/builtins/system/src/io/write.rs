//! Writing, buffered and not.

use super::{BUFFER_SIZE, DECORATED, Descriptor, Io, STANDARD, SYNC, TERMINAL, WRITABLE};
use crate::concurrency;
use crate::syscall::outcome;
use std::rc::Rc;
use tancho_vm::unwind::Unwind;
use tancho_vm::{Encoding, R, Str, Throw, Value, Values, bail, id, interrupt, primitive, ruby, send};

/// Where messages say that a write failed.
const WRITING: &str = "rb_sys_fail_on_write";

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

    /// One attempt, which gives 0 after waiting for room. Other threads may have run by then.
    fn write_or_wait(self, descriptor: &Descriptor, bytes: &[u8], place: &str) -> R<usize> {
        let result = if descriptor.is_file() || concurrency::is_only_thread() {
            descriptor.write(bytes)
        } else if descriptor.is_ready(libc::POLLOUT) {
            // A descriptor in blocking mode promises room for no more than this.
            descriptor.write(&bytes[..bytes.len().min(libc::PIPE_BUF)])
        } else {
            Err(libc::EAGAIN)
        };
        match result {
            Ok(count) => Ok(count),
            Err(libc::EAGAIN) => self.wait(libc::POLLOUT).map(|()| 0),
            Err(libc::EINTR) => interrupt::poll().map(|()| 0),
            Err(number) => Err(self.write_failure(number, place)),
        }
    }

    pub(super) fn flush_as(self, place: &str) -> R<()> {
        let descriptor = self.open()?;
        while !descriptor.output.borrow().is_empty() {
            // A wait lets other threads at the buffer, so it cannot stay borrowed.
            let copy = descriptor.output.borrow().clone();
            let count = self.write_or_wait(&descriptor, &copy, place)?;
            descriptor.output.borrow_mut().drain(..count);
        }
        Ok(())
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
        send(primitive!(Streams), id!("convert_output"), &[self.into(), text.value()])?.to_str()
    }

    #[inline]
    fn write_text(self, descriptor: &Rc<Descriptor>, text: Str) -> R<()> {
        if descriptor.output.borrow().len() + text.len() <= BUFFER_SIZE {
            descriptor.buffer(text.bytes());
            return Ok(());
        }
        let kept = text.frozen_copy();
        self.flush_as(WRITING)?;
        let mut written = 0;
        while written < kept.len() {
            written += self.write_or_wait(descriptor, &kept.bytes()[written..], WRITING)?;
            if written < kept.len() {
                interrupt::poll()?;
            }
        }
        Ok(())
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
        let (descriptor, mut total) = (io.writable()?, 0);
        for text in texts.iter() {
            let text = io.encode_output(text.to_str()?)?;
            total += text.len() as i64;
            io.write_text(&descriptor, text)?;
        }
        if io.has(SYNC | TERMINAL) {
            io.flush_as(WRITING).inspect_err(|_| descriptor.output.borrow_mut().clear())?;
        }
        Ok(total)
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
    loop {
        let count = io.write_or_wait(&descriptor, text.bytes(), "rb_io_syswrite")?;
        if count > 0 || text.is_empty() {
            return Ok(count as i64);
        }
    }
}

#[ruby("Primitive::Sys.write")]
fn write_once(_: Value, io: Io, text: Str) -> R<i64> {
    Ok(io.writable()?.write(text.bytes()).map_or_else(|number| -i64::from(number), |count| count as i64))
}

#[ruby("Primitive::Sys.pwrite")]
fn write_at(_: Value, io: Io, text: Str, offset: i64) -> R<i64> {
    let fd = io.writable()?.fd.get();
    // SAFETY: the pointer and length are those of the string.
    Ok(outcome(unsafe { libc::pwrite(fd, text.bytes().as_ptr().cast(), text.len(), offset) } as i64))
}
