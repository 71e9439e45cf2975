//! Sending and receiving, with addresses and ancillary data.

use crate::address::AddressBuffer;
use crate::outcome;
use tancho_system::syscall::Int;
use tancho_vm::{Array, R, Str, Value, bail, error, ruby};

/// No datagram is larger, and a stream gives the rest at the next call.
const LARGEST_READ: usize = 1 << 24;

/// The length, level and type that come before the data of a control message.
const CONTROL_HEADER: usize = size_of::<libc::cmsghdr>();

/// The kernel writes here, so that a large limit does not make a large String.
fn room_for(length: i64) -> R<Vec<u8>> {
    let Ok(length) = usize::try_from(length) else { bail!(ARGUMENT_ERROR, "negative string size (or size too big)") };
    let mut room = Vec::new();
    room.try_reserve_exact(length.min(LARGEST_READ)).map_err(|_| error::no_memory())?;
    Ok(room)
}

/// # Safety
/// The kernel must have written `count` bytes, or else filled the room.
unsafe fn filled(room: &mut Vec<u8>, count: usize) -> &[u8] {
    // SAFETY: the caller's promise. With MSG_TRUNC the count is that of the whole datagram.
    unsafe { room.set_len(count.min(room.capacity())) };
    room
}

/// With MSG_TRUNC, TCP counts bytes that it does not write.
fn clear_if_discarding(room: &mut Vec<u8>, flags: libc::c_int) {
    if flags & libc::MSG_TRUNC != 0 {
        room.spare_capacity_mut().fill(std::mem::MaybeUninit::new(0));
    }
}

/// Puts what has arrived into `buffer`, which keeps its encoding, or else into a new String.
#[ruby("Primitive::Sockets.receive", library = "socket")]
fn receive(_: Value, fd: Int, length: i64, flags: Int, buffer: Value) -> R {
    let buffer = buffer.cast::<Str>();
    buffer.map_or(Ok(()), Str::check_mutable)?;
    let mut room = room_for(length)?;
    clear_if_discarding(&mut room, flags.0);
    // SAFETY: the pointer and length are those of the room.
    let result = unsafe { libc::recv(fd.0, room.as_mut_ptr().cast(), room.capacity(), flags.0 | libc::MSG_DONTWAIT) };
    Ok(outcome(result, |count| {
        // SAFETY: the call succeeded.
        let bytes = unsafe { filled(&mut room, count) };
        buffer.inspect(|buffer| buffer.splice(0, buffer.len(), bytes)).unwrap_or_else(|| Str::binary(bytes))
    }))
}

/// The size of the next datagram. A stream has none.
#[ruby("Primitive::Sockets.next_size", library = "socket")]
fn next_size(_: Value, fd: Int) -> i64 {
    // SAFETY: the call writes nothing.
    unsafe { libc::recv(fd.0, std::ptr::null_mut(), 0, libc::MSG_PEEK | libc::MSG_TRUNC | libc::MSG_DONTWAIT) as i64 }
}

#[ruby("Primitive::Sockets.transmit", library = "socket")]
fn transmit(_: Value, fd: Int, data: Str, flags: Int, address: Value) -> Value {
    let (to, to_length) = destination(address);
    let flags = flags.0 | libc::MSG_DONTWAIT;
    // SAFETY: the pointers and lengths are those of the strings.
    let result = unsafe { libc::sendto(fd.0, data.bytes().as_ptr().cast(), data.len(), flags, to, to_length) };
    outcome(result, |count| count as i64)
}

fn destination(address: Value) -> (*const libc::sockaddr, libc::socklen_t) {
    address.cast::<Str>().map_or((std::ptr::null(), 0), |address| (address.bytes().as_ptr().cast(), address.len() as _))
}

fn message_header(data: &mut libc::iovec, control: *mut u8, control_length: usize) -> libc::msghdr {
    // SAFETY: the structure is all integers and pointers.
    let mut header: libc::msghdr = unsafe { std::mem::zeroed() };
    (header.msg_iov, header.msg_iovlen) = (data, 1);
    if control_length > 0 {
        (header.msg_control, header.msg_controllen) = (control.cast(), control_length as _);
    }
    header
}

/// The data, the sender's address, the flags, and `[level, type, data]` for each control message.
#[ruby("Primitive::Sockets.receive_message", library = "socket")]
fn receive_message(_: Value, fd: Int, length: i64, flags: Int, control_length: i64) -> R {
    let (mut room, mut control, mut sender) = (room_for(length)?, room_for(control_length)?, AddressBuffer::new());
    clear_if_discarding(&mut room, flags.0);
    control.resize(control.capacity(), 0);
    let mut data = libc::iovec { iov_base: room.as_mut_ptr().cast(), iov_len: room.capacity() };
    let mut header = message_header(&mut data, control.as_mut_ptr(), control.len());
    (header.msg_name, header.msg_namelen) = (sender.pointer().cast(), sender.length);
    // SAFETY: each pointer in the header is to a buffer of the length beside it.
    let result = unsafe { libc::recvmsg(fd.0, &mut header, flags.0 | libc::MSG_DONTWAIT | libc::MSG_CMSG_CLOEXEC) };
    Ok(outcome(result, |count| {
        sender.length = header.msg_namelen;
        control.truncate(header.msg_controllen as _);
        // SAFETY: the call succeeded.
        let data = Str::binary(unsafe { filled(&mut room, count) });
        let flags = Value::fixnum(header.msg_flags.into());
        Array::from_slice(&[data.value(), sender.to_str().value(), flags, unpack_controls(&control).value()])
    }))
}

fn unpack_controls(mut rest: &[u8]) -> Array {
    let controls = Array::new();
    while rest.len() >= CONTROL_HEADER {
        // SAFETY: there are enough bytes, and the structure is all integers.
        let header = unsafe { rest.as_ptr().cast::<libc::cmsghdr>().read_unaligned() };
        let end = usize::clamp(header.cmsg_len as _, CONTROL_HEADER, rest.len());
        let [level, kind] = [header.cmsg_level, header.cmsg_type].map(|number| Value::fixnum(number.into()));
        controls.push(Array::from_slice(&[level, kind, Str::binary(&rest[CONTROL_HEADER..end]).value()]));
        rest = rest.get(end.next_multiple_of(size_of::<usize>())..).unwrap_or_default();
    }
    controls
}

fn pack_controls(controls: Array) -> R<Vec<u8>> {
    let mut packed = Vec::new();
    for control in controls.iter() {
        let control = control.to_ary()?;
        let data = control.at(2).to_str()?;
        packed.extend((CONTROL_HEADER + data.len()).to_ne_bytes());
        packed.extend((control.at(0).to_i64()? as i32).to_ne_bytes());
        packed.extend((control.at(1).to_i64()? as i32).to_ne_bytes());
        packed.extend(data.bytes());
        packed.resize(packed.len().next_multiple_of(size_of::<usize>()), 0);
    }
    Ok(packed)
}

#[ruby("Primitive::Sockets.transmit_message", library = "socket")]
fn transmit_message(_: Value, fd: Int, data: Str, flags: Int, address: Value, controls: Array) -> R {
    let mut control = pack_controls(controls)?;
    let mut data = libc::iovec { iov_base: data.bytes().as_ptr().cast_mut().cast(), iov_len: data.len() };
    let mut header = message_header(&mut data, control.as_mut_ptr(), control.len());
    let (to, to_length) = destination(address);
    (header.msg_name, header.msg_namelen) = (to.cast_mut().cast(), to_length);
    // SAFETY: each pointer in the header is to a buffer of the length beside it, which the call only reads.
    Ok(outcome(unsafe { libc::sendmsg(fd.0, &header, flags.0 | libc::MSG_DONTWAIT) }, |count| count as i64))
}
