//! Making, connecting and configuring sockets.

use crate::address::AddressBuffer;
use crate::{outcome, status};
use std::os::fd::{FromRawFd, OwnedFd};
use tancho_system::concurrency::blocking_call;
use tancho_system::io::{Io, Mode};
use tancho_system::syscall::Int;
use tancho_vm::{Array, R, Str, Value, ruby};

const NEW_SOCKET: libc::c_int = libc::SOCK_CLOEXEC | libc::SOCK_NONBLOCK;

#[ruby("Primitive::Sockets.socket", library = "socket")]
fn socket(_: Value, family: Int, kind: Int, protocol: Int) -> Value {
    // SAFETY: the call takes only integers.
    status(unsafe { libc::socket(family.0, kind.0 | NEW_SOCKET, protocol.0) })
}

#[ruby("Primitive::Sockets.socketpair", library = "socket")]
fn socketpair(_: Value, family: Int, kind: Int, protocol: Int) -> Value {
    let mut ends = [0; 2];
    // SAFETY: the call fills two integers.
    let result = unsafe { libc::socketpair(family.0, kind.0 | NEW_SOCKET, protocol.0, ends.as_mut_ptr()) };
    outcome(result as isize, |_| Array::pair(i64::from(ends[0]), i64::from(ends[1])))
}

/// Makes `io` the stream of a socket.
#[ruby("Primitive::Sockets.attach", library = "socket")]
fn attach(_: Value, io: Io, fd: Int) -> Io {
    // SAFETY: the prelude hands over an open descriptor.
    io.adopt(unsafe { OwnedFd::from_raw_fd(fd.0) }, Mode::SOCKET);
    io
}

#[ruby("Primitive::Sockets.bind", library = "socket")]
fn bind(_: Value, fd: Int, address: Str) -> Value {
    // SAFETY: the pointer and length are those of the string.
    status(unsafe { libc::bind(fd.0, address.bytes().as_ptr().cast(), address.len() as _) })
}

/// The descriptor must be in non-blocking mode.
#[ruby("Primitive::Sockets.connect", library = "socket")]
fn connect(_: Value, fd: Int, address: Str) -> Value {
    // SAFETY: the pointer and length are those of the string.
    status(unsafe { libc::connect(fd.0, address.bytes().as_ptr().cast(), address.len() as _) })
}

#[ruby("Primitive::Sockets.listen", library = "socket")]
fn listen(_: Value, fd: Int, backlog: Int) -> Value {
    // SAFETY: the call takes only integers.
    status(unsafe { libc::listen(fd.0, backlog.0) })
}

#[ruby("Primitive::Sockets.shutdown", library = "socket")]
fn shutdown(_: Value, fd: Int, how: Int) -> Value {
    // SAFETY: the call takes only integers.
    status(unsafe { libc::shutdown(fd.0, how.0) })
}

#[ruby("Primitive::Sockets.blocking?", library = "socket")]
fn is_blocking(_: Value, fd: Int) -> bool {
    // SAFETY: the call takes only integers.
    unsafe { libc::fcntl(fd.0, libc::F_GETFL) & libc::O_NONBLOCK == 0 }
}

/// The new descriptor and the peer's address. A listener in blocking mode `may_block` even when it was just
/// ready, since another process may take the connection.
#[ruby("Primitive::Sockets.accept", library = "socket")]
fn accept(_: Value, fd: Int, may_block: bool) -> R {
    let mut peer = AddressBuffer::new();
    // SAFETY: the buffer is as long as its length says.
    let mut call = || unsafe { libc::accept4(fd.0, peer.pointer(), &mut peer.length, NEW_SOCKET) } as isize;
    let result = match may_block.then(|| blocking_call(&mut call)).transpose()? {
        Some(Ok(accepted)) => accepted as isize,
        Some(Err(number)) => return Ok(Value::fixnum(-i64::from(number))),
        None => call(),
    };
    Ok(outcome(result, |accepted| Array::pair(accepted as i64, peer.to_str())))
}

#[ruby("Primitive::Sockets.getsockname", library = "socket")]
fn getsockname(_: Value, fd: Int) -> Value {
    let mut name = AddressBuffer::new();
    // SAFETY: the buffer is as long as its length says.
    outcome(unsafe { libc::getsockname(fd.0, name.pointer(), &mut name.length) } as isize, |_| name.to_str())
}

#[ruby("Primitive::Sockets.getpeername", library = "socket")]
fn getpeername(_: Value, fd: Int) -> Value {
    let mut name = AddressBuffer::new();
    // SAFETY: the buffer is as long as its length says.
    outcome(unsafe { libc::getpeername(fd.0, name.pointer(), &mut name.length) } as isize, |_| name.to_str())
}

#[ruby("Primitive::Sockets.getsockopt", library = "socket")]
fn getsockopt(_: Value, fd: Int, level: Int, name: Int) -> Value {
    let mut data = [0u8; 256];
    let mut length = data.len() as libc::socklen_t;
    // SAFETY: the buffer is as long as `length` says.
    let result = unsafe { libc::getsockopt(fd.0, level.0, name.0, data.as_mut_ptr().cast(), &mut length) };
    outcome(result as isize, |_| Str::binary(&data[..data.len().min(length as usize)]))
}

#[ruby("Primitive::Sockets.setsockopt", library = "socket")]
fn setsockopt(_: Value, fd: Int, level: Int, name: Int, data: Str) -> Value {
    // SAFETY: the pointer and length are those of the string.
    status(unsafe { libc::setsockopt(fd.0, level.0, name.0, data.bytes().as_ptr().cast(), data.len() as _) })
}
