//! The steps of a TLS connection. None of them waits: the prelude does, through the socket's IO.
//!
//! A step that cannot go on gives `:wait_readable` or `:wait_writable`, and one that fails gives the `SSL_ERROR_` code
//! and the errno. Its block gets the callbacks.

use crate::binding::callbacks::{Listener, stop_listening};
use crate::binding::kinds::{SSL, SSL_SESSION};
use crate::binding::object::Object;
use foreign_types::ForeignTypeRef;
use openssl::ssl::{SslRef, SslSessionRef};
use openssl_sys as ffi;
use std::ffi::c_int;
use std::mem::MaybeUninit;
use tancho_system::errno;
use tancho_vm::{Array, Block, R, Str, Value, bail, id, ruby};

/// One read gives no more than one record holds.
const LARGEST_RECORD: usize = 16384;

/// The positive result of `call`, or why there is none.
fn step(connection: Value, block: Block, call: impl FnOnce(*mut ffi::SSL) -> c_int) -> R<Result<usize, Value>> {
    let connection = Object::of::<SSL>(connection)?;
    let mut listener = Listener::new(block);
    errno::clear();
    listener.listen();
    let result = stop_listening(call(connection.pointer.cast()));
    let number = errno::last();
    // SAFETY: the connection is live.
    let code =
        if result > 0 { ffi::SSL_ERROR_NONE } else { unsafe { ffi::SSL_get_error(connection.pointer.cast(), result) } };
    crate::errors::collect();
    listener.resume_unwinding()?;
    Ok(match code {
        ffi::SSL_ERROR_NONE => Ok(result as usize),
        ffi::SSL_ERROR_WANT_READ => Err(id!("wait_readable").into()),
        ffi::SSL_ERROR_WANT_WRITE => Err(id!("wait_writable").into()),
        _ => Err(Array::pair(i64::from(code), i64::from(number)).value()),
    })
}

/// True when the handshake is complete.
#[ruby("Primitive::Crypto.handshake", library = "openssl")]
fn handshake(_: Value, connection: Value, as_server: bool, block: Block) -> R {
    let call = if as_server { ffi::SSL_accept } else { ffi::SSL_connect };
    // SAFETY: the connection is live.
    Ok(step(connection, block, |ssl| unsafe { call(ssl) })?.map_or_else(|reason| reason, |_| Value::TRUE))
}

/// Puts the data into `buffer`, which keeps its encoding, or else into a new String.
#[ruby("Primitive::Crypto.receive", library = "openssl")]
fn receive(_: Value, connection: Value, length: i64, buffer: Value, block: Block) -> R {
    let Ok(length) = usize::try_from(length) else { bail!(ARGUMENT_ERROR, "negative string size (or size too big)") };
    let mut room = Box::<[u8]>::new_uninit_slice(length.min(LARGEST_RECORD));
    // SAFETY: the connection is live, and the pointer and length are those of the room.
    let result =
        step(connection, block, |ssl| unsafe { ffi::SSL_read(ssl, room.as_mut_ptr().cast(), room.len() as c_int) })?;
    let filled: &[MaybeUninit<u8>] = match result {
        Ok(count) => &room[..count],
        Err(reason) => return Ok(reason),
    };
    // SAFETY: the call wrote these bytes.
    let bytes = unsafe { filled.assume_init_ref() };
    let Some(buffer) = buffer.cast::<Str>() else { return Ok(Str::binary(bytes).value()) };
    buffer.check_mutable()?;
    buffer.splice(0, buffer.len(), bytes);
    Ok(buffer.value())
}

/// How many bytes were written.
#[ruby("Primitive::Crypto.transmit", library = "openssl")]
fn transmit(_: Value, connection: Value, data: Str, block: Block) -> R {
    let bytes = data.bytes();
    let length = c_int::try_from(bytes.len()).unwrap_or(c_int::MAX);
    // SAFETY: the connection is live, and the length is within the slice.
    let result = step(connection, block, |ssl| unsafe { ffi::SSL_write(ssl, bytes.as_ptr().cast(), length) })?;
    tancho_vm::heap::keep_alive(bytes);
    Ok(result.map_or_else(|reason| reason, |count| Value::fixnum(count as i64)))
}

#[ruby("Primitive::Crypto.alpn_protocol", library = "openssl")]
fn alpn_protocol(_: Value, connection: Value) -> R<Option<Str>> {
    // SAFETY: the connection is live.
    let connection = unsafe { SslRef::from_ptr(Object::of::<SSL>(connection)?.pointer.cast()) };
    Ok(connection.selected_alpn_protocol().map(Str::binary))
}

#[ruby("Primitive::Crypto.npn_protocol", library = "openssl")]
fn npn_protocol(_: Value, connection: Value) -> R<Option<Str>> {
    let (mut start, mut length) = (std::ptr::null(), 0);
    // SAFETY: the connection is live, and holds that many bytes.
    unsafe {
        ffi::SSL_get0_next_proto_negotiated(Object::of::<SSL>(connection)?.pointer.cast(), &mut start, &mut length);
        Ok((length > 0).then(|| Str::binary(std::slice::from_raw_parts(start, length as usize))))
    }
}

#[ruby("Primitive::Crypto.session_id", library = "openssl")]
fn session_id(_: Value, session: Value) -> R<Str> {
    // SAFETY: the session is live.
    Ok(Str::binary(unsafe { SslSessionRef::from_ptr(Object::of::<SSL_SESSION>(session)?.pointer.cast()) }.id()))
}
