//! This host's name and network interfaces.

use crate::outcome;
use std::ffi::CStr;
use tancho_system::syscall::Int;
use tancho_vm::{Array, Str, Value, ruby};

#[ruby("Primitive::Sockets.host_name", library = "socket")]
fn host_name(_: Value) -> Value {
    let mut name = [0u8; 256];
    // SAFETY: the pointer and length are those of the buffer.
    let result = unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len()) };
    outcome(result as isize, |_| CStr::from_bytes_until_nul(&name).ok().map(|name| Str::binary(name.to_bytes())))
}

#[ruby("Primitive::Sockets.interface_name", library = "socket")]
fn interface_name(_: Value, index: Int) -> Option<Str> {
    let mut name = [0; libc::IF_NAMESIZE];
    // SAFETY: the buffer has the size that the call expects, and gets a C string unless it fails.
    unsafe {
        let name = libc::if_indextoname(index.0 as _, name.as_mut_ptr());
        (!name.is_null()).then(|| Str::binary(CStr::from_ptr(name).to_bytes()))
    }
}

/// # Safety
/// `address` must be null, or a whole address of its family.
unsafe fn packed(address: *const libc::sockaddr) -> Option<Str> {
    // SAFETY: the caller's promise.
    unsafe {
        let length = match address.as_ref()?.sa_family.into() {
            libc::AF_INET => size_of::<libc::sockaddr_in>(),
            libc::AF_INET6 => size_of::<libc::sockaddr_in6>(),
            libc::AF_PACKET => {
                let link = &*address.cast::<libc::sockaddr_ll>();
                std::mem::offset_of!(libc::sockaddr_ll, sll_addr) + usize::from(link.sll_halen)
            }
            _ => size_of::<libc::sa_family_t>(),
        };
        Some(Str::binary(std::slice::from_raw_parts(address.cast(), length)))
    }
}

/// Rows of name, index, flags, address, netmask, and the address for broadcasts or of the other end.
#[ruby("Primitive::Sockets.interfaces", library = "socket")]
fn interfaces(_: Value) -> Value {
    let mut list = std::ptr::null_mut();
    // SAFETY: the list is read as the call made it, and then freed.
    unsafe {
        outcome(libc::getifaddrs(&mut list) as isize, |_| {
            let rows = std::iter::successors(list.as_ref(), |entry| entry.ifa_next.as_ref()).map(|entry| {
                let row = Array::from_slice(&[Str::binary(CStr::from_ptr(entry.ifa_name).to_bytes()).value()]);
                row.push(i64::from(libc::if_nametoindex(entry.ifa_name)));
                row.push(i64::from(entry.ifa_flags));
                [entry.ifa_addr, entry.ifa_netmask, entry.ifa_ifu]
                    .into_iter()
                    .for_each(|address| row.push(packed(address)));
                row
            });
            let rows = rows.collect::<Array>();
            libc::freeifaddrs(list);
            rows
        })
    }
}
