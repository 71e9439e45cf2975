//! The C library's resolver.

use crate::background::in_background;
use libc::{c_char, c_int};
use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};
use tancho_system::syscall::{Int, Text, c_string};
use tancho_system::{concurrency, errno};
use tancho_vm::{Array, R, Str, Value, ruby};

/// An `EAI_` code, and the errno that explains `EAI_SYSTEM`.
struct Refusal(c_int, c_int);

impl Refusal {
    fn check(code: c_int) -> Result<(), Refusal> {
        if code == 0 { Ok(()) } else { Err(Refusal(code, errno::last())) }
    }

    /// The code, for the prelude to raise.
    fn report(self, call: &str) -> R {
        match self {
            Refusal(libc::EAI_SYSTEM, libc::ENOENT) => Ok(Value::fixnum(libc::EAI_NONAME.into())),
            Refusal(libc::EAI_SYSTEM, number) => Err(errno::raise(number, call, "")),
            Refusal(code, _) => Ok(Value::fixnum(code.into())),
        }
    }
}

/// # Safety
/// `text` must be null or a C string.
unsafe fn copy_of(text: *const c_char) -> Option<Vec<u8>> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_bytes().to_vec())
}

struct Answer {
    address: Vec<u8>,
    /// The family, socket type and protocol.
    kind: [c_int; 3],
    canonical_name: Option<Vec<u8>>,
}

fn addresses(host: Option<CString>, service: Option<CString>, hinted: [c_int; 4]) -> Result<Vec<Answer>, Refusal> {
    let pointer = |text: &Option<CString>| text.as_deref().map_or(null(), CStr::as_ptr);
    // SAFETY: the hints are integers and null pointers. The list is read as the call made it, and then freed.
    unsafe {
        let (mut hints, mut list): (libc::addrinfo, _) = (std::mem::zeroed(), null_mut());
        [hints.ai_family, hints.ai_socktype, hints.ai_protocol, hints.ai_flags] = hinted;
        Refusal::check(libc::getaddrinfo(pointer(&host), pointer(&service), &hints, &mut list))?;
        let answers = std::iter::successors(list.as_ref(), |entry| entry.ai_next.as_ref()).map(|entry| Answer {
            address: std::slice::from_raw_parts(entry.ai_addr.cast(), entry.ai_addrlen as usize).to_vec(),
            kind: [entry.ai_family, entry.ai_socktype, entry.ai_protocol],
            canonical_name: copy_of(entry.ai_canonname),
        });
        let answers = answers.collect();
        libc::freeaddrinfo(list);
        Ok(answers)
    }
}

/// Rows of address, family, type, protocol and canonical name; or an `EAI_` code; or nil if the time runs out.
/// The hints are the family, type, protocol and flags.
#[ruby("Primitive::Sockets.getaddrinfo", library = "socket")]
fn getaddrinfo(_: Value, host: Value, service: Value, hints: Array, timeout: Value) -> R {
    let text = |value: Value| value.cast().map(c_string).transpose();
    let (host, service) = (text(host)?, text(service)?);
    let hints = [0, 1, 2, 3].map(|index| hints.at(index).as_fixnum().unwrap_or(0) as c_int);
    let timeout = timeout.non_nil().map(concurrency::interval).transpose()?;
    let row = |answer: Answer| {
        let row = Array::from_slice(&[Str::binary(&answer.address).value()]);
        answer.kind.into_iter().for_each(|number| row.push(i64::from(number)));
        row.push(answer.canonical_name.as_deref().map(Str::binary));
        row
    };
    match in_background(timeout, move || addresses(host, service, hints))? {
        Some(Ok(answers)) => Ok(answers.into_iter().map(row).collect::<Array>().value()),
        Some(Err(refusal)) => refusal.report("getaddrinfo"),
        None => Ok(Value::NIL),
    }
}

fn names(address: &[u8], flags: c_int) -> Result<[Vec<u8>; 2], Refusal> {
    const ROOM: usize = libc::NI_MAXHOST as usize;
    let (mut host, mut service) = ([0; ROOM], [0; ROOM]);
    // The call may read the structure of the address's family, and may need it aligned.
    let mut aligned = [0u64; size_of::<libc::sockaddr_storage>() / 8];
    let length = address.len().min(size_of_val(&aligned));
    // SAFETY: each buffer is as long as the call is told, and it leaves C strings in them.
    unsafe {
        aligned.as_mut_ptr().cast::<u8>().copy_from(address.as_ptr(), length);
        let (address, host, service) = (aligned.as_ptr().cast(), host.as_mut_ptr(), service.as_mut_ptr());
        Refusal::check(libc::getnameinfo(address, length as _, host, ROOM as _, service, ROOM as _, flags))?;
        Ok([host, service].map(|name| copy_of(name).unwrap_or_default()))
    }
}

/// The host and the service, or an `EAI_` code.
#[ruby("Primitive::Sockets.getnameinfo", library = "socket")]
fn getnameinfo(_: Value, address: Str, flags: Int) -> R {
    const NUMERIC: c_int = libc::NI_NUMERICHOST | libc::NI_NUMERICSERV;
    let (address, flags) = (address.bytes().to_vec(), flags.0);
    let query = move || names(&address, flags);
    let found = if flags & NUMERIC == NUMERIC { Some(query()) } else { in_background(None, query)? };
    match found.unwrap_or(Err(Refusal(libc::EAI_AGAIN, 0))) {
        Ok([host, service]) => Ok(Array::pair(Str::binary(&host), Str::binary(&service)).value()),
        Err(refusal) => refusal.report("getnameinfo"),
    }
}

#[ruby("Primitive::Sockets.refusal_message", library = "socket")]
fn refusal_message(_: Value, code: Int) -> Option<Str> {
    // SAFETY: the call gives a C string for any code.
    unsafe { copy_of(libc::gai_strerror(code.0)) }.as_deref().map(Str::binary)
}

unsafe extern "C" {
    fn gethostbyaddr_r(
        address: *const u8,
        length: libc::socklen_t,
        family: c_int,
        entry: *mut libc::hostent,
        room: *mut u8,
        room_length: usize,
        found: *mut *mut libc::hostent,
        failure: *mut c_int,
    ) -> c_int;
}

/// The name of the host at a bare address, and then its aliases. Empty if it has none.
#[ruby("Primitive::Sockets.host_names", library = "socket")]
fn host_names(_: Value, address: Str, family: Int) -> R<Array> {
    let address = address.bytes().to_vec();
    // SAFETY: each buffer is as long as the call is told. The entry points into `room`, and a null ends its aliases.
    let query = move || unsafe {
        let (mut entry, mut room, mut found) = (std::mem::zeroed(), vec![0; 1 << 16], null_mut());
        let (bytes, length) = (address.as_ptr(), address.len() as _);
        gethostbyaddr_r(bytes, length, family.0, &mut entry, room.as_mut_ptr(), room.len(), &mut found, &mut 0);
        let Some(entry) = found.as_ref() else { return Vec::new() };
        let aliases = (0..).map_while(|index| copy_of(*entry.h_aliases.add(index)));
        copy_of(entry.h_name).into_iter().chain(aliases).collect()
    };
    Ok(in_background(None, query)?.iter().flatten().map(|name| Str::binary(name)).collect())
}

#[ruby("Primitive::Sockets.service_port", library = "socket")]
fn service_port(_: Value, name: Text, protocol: Text) -> Option<i64> {
    // SAFETY: the call reads two C strings. Its static result is read before the lock is released.
    let entry = unsafe { libc::getservbyname(name.0.as_ptr(), protocol.0.as_ptr()).as_ref() }?;
    Some(u16::from_be(entry.s_port as u16).into())
}

#[ruby("Primitive::Sockets.service_name", library = "socket")]
fn service_name(_: Value, port: Int, protocol: Text) -> Option<Str> {
    // SAFETY: the call reads a C string. Its static result is read before the lock is released.
    let name =
        unsafe { copy_of(libc::getservbyport((port.0 as u16).to_be().into(), protocol.0.as_ptr()).as_ref()?.s_name) };
    name.as_deref().map(Str::binary)
}
