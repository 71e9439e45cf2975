//! The other system calls on an open stream that may block. Each gives its result, or the negated errno.

use super::Io;
use crate::syscall::{Int, signed};
use tancho_vm::{R, Str, Value, ruby};

/// Calls `fcntl` or `ioctl` with a number, or with a copy of a String that the caller has made long enough.
fn control(io: Io, argument: Value, call: impl Fn(i32, usize) -> i32 + Sync) -> R<i64> {
    let Some(text) = argument.cast::<Str>() else {
        let number = argument.to_i64()? as usize;
        return io.blocking_call(|fd| call(fd, number) as isize).map(signed);
    };
    let mut copy = text.bytes().to_vec();
    let result = io.blocking_call(|fd| call(fd, copy.as_mut_ptr() as usize) as isize)?;
    text.check_mutable()?;
    text.splice(0, text.len(), &copy);
    Ok(signed(result))
}

#[ruby("Primitive::Streams.fcntl")]
fn fcntl(_: Value, io: Io, command: Int, argument: Value) -> R<i64> {
    // SAFETY: as in C, the program must pass what the command expects.
    control(io, argument, |fd, argument| unsafe { libc::fcntl(fd, command.0, argument) })
}

#[ruby("Primitive::Streams.ioctl")]
fn ioctl(_: Value, io: Io, request: i64, argument: Value) -> R<i64> {
    // SAFETY: as in C, the program must pass what the request expects.
    control(io, argument, |fd, argument| unsafe { libc::ioctl(fd, request as _, argument) })
}

#[ruby("Primitive::Streams.flock")]
fn flock(_: Value, io: Io, operation: Int) -> R<i64> {
    // SAFETY: the call takes only integers.
    io.blocking_call(|fd| unsafe { libc::flock(fd, operation.0) } as isize).map(signed)
}

#[ruby("Primitive::Streams.synchronize_with_disk")]
fn synchronize(_: Value, io: Io, only_data: bool) -> R<i64> {
    // SAFETY: the calls take only an integer.
    io.blocking_call(|fd| unsafe { if only_data { libc::fdatasync(fd) } else { libc::fsync(fd) } } as isize).map(signed)
}

/// One read that passes the buffer by, at `position` unless that is nil. Gives the bytes, or the negated errno.
#[ruby("Primitive::Streams.read_directly")]
fn read(_: Value, io: Io, length: i64, position: Value) -> R {
    let position = position.non_nil().map(Value::to_i64).transpose()?;
    Str::check_len(length as usize)?;
    let text = Str::binary(b"");
    text.resize(length as usize);
    let room = text.bytes_mut();
    // SAFETY: the pointer and length are those of a string that nothing else knows of.
    let result = io.blocking_call(|fd| unsafe {
        match position {
            Some(position) => libc::pread(fd, room.as_mut_ptr().cast(), room.len(), position),
            None => libc::read(fd, room.as_mut_ptr().cast(), room.len()),
        }
    })?;
    text.resize(result.unwrap_or(0));
    Ok(if result.is_ok() { text.value() } else { signed(result).into() })
}

#[ruby("Primitive::Streams.write_directly")]
fn write(_: Value, io: Io, text: Str, position: Value) -> R<i64> {
    let (position, bytes) = (position.non_nil().map(Value::to_i64).transpose()?, text.frozen_copy().bytes());
    // SAFETY: the pointer and length are those of a frozen string.
    let result = io.blocking_call(|fd| unsafe {
        match position {
            Some(position) => libc::pwrite(fd, bytes.as_ptr().cast(), bytes.len(), position),
            None => libc::write(fd, bytes.as_ptr().cast(), bytes.len()),
        }
    });
    result.map(signed)
}
