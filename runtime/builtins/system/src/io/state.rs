//! The state of an IO, for programs and for the prelude.

use super::*;
use crate::syscall::{Int, is_terminal, outcome};
use crate::{concurrency, errno};
use tancho_vm::{Array, Id, id, ruby, send, unwind};

/// Where messages say that a `close` failed.
const CLOSING: &str = "fptr_finalize_flush";

fn flag_named(name: Id) -> R<u32> {
    Ok(match &*name.bytes() {
        b"readable" => READABLE,
        b"writable" => WRITABLE,
        b"sync" => SYNC,
        b"terminal" => TERMINAL,
        b"binary" => BINARY,
        b"text" => TEXT,
        b"append" => APPEND,
        b"duplex" => DUPLEX,
        b"standard" => STANDARD,
        b"universal_newline" => UNIVERSAL_NEWLINE,
        _ => bail!(ARGUMENT_ERROR, "unknown IO flag: {name}"),
    })
}

/// Starts `io` afresh on a descriptor, with the access that the flags of open(2) give.
#[ruby("Primitive::Streams.attach")]
fn attach(_: Value, io: Io, fd: Int, open_flags: Int, path: Value) -> R<Io> {
    let access = match open_flags.0 & libc::O_ACCMODE {
        libc::O_RDONLY => READABLE,
        libc::O_WRONLY => WRITABLE,
        _ => READABLE | WRITABLE,
    };
    *io.0.edit() = Stream { descriptor: Some(Descriptor::new(fd.0)), flags: access, path, ..Stream::default() };
    io.open()?.autoclose.set(true);
    io.set(APPEND, open_flags.0 & libc::O_APPEND != 0);
    io.set(SYNC, fd.0 == 2);
    io.set(TERMINAL, io.has(WRITABLE) && is_terminal(fd.0));
    Ok(io)
}

/// Gives `io` the mode, encodings, path and line number of `source`, and an empty read buffer.
#[ruby("Primitive::Streams.copy_state")]
fn copy_state(_: Value, io: Io, source: Io) -> R<()> {
    io.open()?.forget_kind();
    io.discard_input();
    let (stream, source) = (io.0.edit(), source.0.get());
    stream.flags = source.flags & !STANDARD | stream.flags & STANDARD;
    (stream.external, stream.internal) = (source.external, source.internal);
    (stream.options, stream.decoding) = (source.options, None);
    io.drop_encoder();
    (stream.line_number, stream.timeout) = (source.line_number, source.timeout);
    if !source.path.is_nil() || stream.flags & STANDARD == 0 {
        stream.path = source.path;
    }
    Ok(())
}

/// `IO#reopen` takes on the class of the other stream.
#[ruby("Primitive::Streams.set_class")]
fn set_class(_: Value, io: Io, class: Module) {
    if let Some(header) = io.0.value().header() {
        header.set_class_id(class.id());
        io.0.value().write_barrier();
    }
}

#[ruby("Primitive::Streams.flag?")]
fn has_flag(_: Value, io: Io, name: Id) -> R<bool> {
    io.initialized()?;
    Ok(io.has(flag_named(name)?))
}

#[ruby("Primitive::Streams.set_flag")]
fn set_flag(_: Value, io: Io, name: Id, on: bool) -> R<()> {
    flag_named(name).map(|flag| io.set(flag, on))
}

#[ruby("Primitive::Streams.fd")]
fn open_fd(_: Value, io: Io) -> R<i64> {
    fileno(io)
}

/// Nil before `initialize`, and -1 after `close`.
#[ruby("Primitive::Streams.raw_fd")]
fn raw_fd(_: Value, io: Io) -> Option<i64> {
    io.0.descriptor.as_ref().map(|descriptor| descriptor.fd.get().into())
}

#[ruby("Primitive::Streams.path")]
fn path(_: Value, io: Io) -> R {
    io.initialized().map(|_| io.0.path)
}

#[ruby("Primitive::Streams.writer")]
fn writer(_: Value, io: Io) -> Io {
    io.writer()
}

/// Gives each half of a two-way pipe the other's stream, and parts them.
#[ruby("Primitive::Streams.exchange")]
fn exchange(_: Value, io: Io, writer: Io) {
    let reading = Stream { writer: None, ..std::mem::take(io.0.edit()) };
    *io.0.edit() = std::mem::replace(writer.0.edit(), reading);
}

/// An IO that is its own writer has no other half.
#[ruby("Primitive::Streams.set_writer")]
fn set_writer(_: Value, io: Io, writer: Io) {
    io.0.edit().writer = Some(writer.0).filter(|&writer| writer != io.0);
}

/// The external and internal encodings, each of which may be nil.
#[ruby("Primitive::Streams.encodings")]
fn encodings(_: Value, io: Io) -> Array {
    Array::pair(io.0.external.map(Encoding::value), io.0.internal.map(Encoding::value))
}

#[ruby("Primitive::Streams.set_encodings")]
fn set_encodings(_: Value, io: Io, external: Value, internal: Value) {
    (io.0.edit().external, io.0.edit().internal) = (Encoding::of(external), Encoding::of(internal));
    io.0.edit().decoding = None;
    io.drop_encoder();
}

/// Flushes and closes the descriptor. It is closed even if the flush fails.
#[ruby("Primitive::Streams.close")]
fn close(_: Value, io: Io) -> R<()> {
    let descriptor = io.initialized()?;
    if descriptor.fd.get() < 0 {
        return Ok(());
    }
    unwind::ensure(io.finish_output().and_then(|()| io.flush_as(CLOSING)), || {
        // Another thread may have closed it during the flush.
        let fd = descriptor.fd.replace(-1);
        if fd < 0 {
            return Ok(());
        }
        let evicted = io.0.users.map_or(Ok(()), |users| Users::evict(users, io.into()));
        descriptor.output.take();
        io.discard_input();
        io.0.edit().input = Vec::new();
        unwind::ensure(evicted, || if fd > 2 && descriptor.autoclose.get() { release(io, fd) } else { Ok(()) })
    })
}

fn release(io: Io, fd: i32) -> R<()> {
    if let Some(scheduler) = concurrency::scheduler_with(id!("io_close"))?
        && send(scheduler, id!("io_close"), &[Value::fixnum(fd.into())])?.is_truthy()
    {
        return Ok(());
    }
    // SAFETY: the descriptor was this IO's.
    match concurrency::without_lock_briefly(|| errno::check(unsafe { libc::close(fd) } as isize)) {
        Ok(_) | Err(libc::EINTR) => Ok(()),
        Err(number) => Err(io.failure(number, CLOSING)),
    }
}

#[ruby("IO#fileno", "IO#to_i")]
fn fileno(this: Io) -> R<i64> {
    this.fd().map(i64::from)
}

#[ruby("IO#closed?")]
fn is_closed(this: Io) -> R<bool> {
    Ok(this.writer().initialized()?.fd.get() < 0 && this.initialized()?.fd.get() < 0)
}

#[ruby("IO#sync")]
fn sync(this: Io) -> R<bool> {
    this.writer().open().map(|_| this.writer().has(SYNC))
}

#[ruby("IO#sync=")]
fn set_sync(this: Io, on: Value) -> R {
    this.writer().open()?;
    this.writer().set(SYNC, on.is_truthy());
    Ok(on)
}

#[ruby("IO#autoclose?")]
fn autocloses(this: Io) -> R<bool> {
    Ok(this.open()?.autoclose.get())
}

#[ruby("IO#autoclose=")]
fn set_autoclose(this: Io, on: Value) -> R {
    this.open()?.autoclose.set(on.is_truthy());
    Ok(on)
}

#[ruby("IO#lineno")]
fn line_number(this: Io) -> R<i64> {
    this.readable().map(|_| this.0.line_number)
}

#[ruby("IO#lineno=")]
fn set_line_number(this: Io, number: Value) -> R {
    this.readable()?;
    let converted = Int::from_value(number)?;
    this.0.edit().line_number = converted.0.into();
    Ok(number)
}

#[ruby("IO#timeout")]
fn timeout(this: Io) -> R {
    this.initialized().map(|_| this.0.timeout)
}

#[ruby("IO#timeout=")]
fn set_timeout(this: Io, timeout: Value) -> R<Io> {
    wait::duration(timeout)?;
    this.0.edit().timeout = timeout;
    Ok(this)
}

/// Moves the position, giving the new one or the negated errno.
#[ruby("Primitive::Streams.seek")]
fn seek(_: Value, io: Io, offset: i64, whence: Int) -> R<i64> {
    io.flush()?;
    io.unread();
    let position = outcome(io.open()?.seek(offset, whence.0).unwrap_or(-1));
    if position >= 0 {
        io.discard_input();
        io.0.edit().decoding = None;
    }
    Ok(position)
}

#[ruby("IO#pos", "IO#tell")]
fn position(this: Io) -> R<i64> {
    this.flush()?;
    let position = this.open()?.seek(0, libc::SEEK_CUR);
    Ok(position.ok_or_else(|| this.failure(errno::last(), "rb_io_tell"))? - this.pending().len() as i64)
}

/// How many bytes are buffered, for reading and for writing.
#[ruby("Primitive::Streams.buffered")]
fn buffered(_: Value, io: Io) -> R<Array> {
    let output = io.open()?.output.borrow().len();
    Ok(Array::pair((io.pending().len() + io.decoded().len()) as i64, output as i64))
}
