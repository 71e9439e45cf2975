//! Packed socket addresses, which Ruby holds as binary Strings.

use std::net::IpAddr;
use tancho_vm::{Str, Value, ruby};

/// Room for the kernel to write any address into.
pub struct AddressBuffer {
    bytes: [u8; size_of::<libc::sockaddr_storage>()],
    pub length: libc::socklen_t,
}

impl AddressBuffer {
    pub fn new() -> AddressBuffer {
        AddressBuffer { bytes: [0; _], length: size_of::<libc::sockaddr_storage>() as _ }
    }

    pub fn pointer(&mut self) -> *mut libc::sockaddr {
        self.bytes.as_mut_ptr().cast()
    }

    pub fn to_str(&self) -> Str {
        Str::binary(&self.bytes[..self.bytes.len().min(self.length as usize)])
    }
}

/// The address of a host that is written as numbers, which needs no resolver.
#[ruby("Primitive::Sockets.literal_address", library = "socket")]
fn literal_address(_: Value, host: Str, port: i64) -> Option<Str> {
    let port = u16::try_from(port).ok()?.to_be_bytes();
    let family = |family: libc::c_int| (family as libc::sa_family_t).to_ne_bytes();
    Some(Str::binary(&match std::str::from_utf8(host.bytes()).ok()?.parse().ok()? {
        IpAddr::V4(ip) => [&family(libc::AF_INET)[..], &port, &ip.octets(), &[0; 8]].concat(),
        IpAddr::V6(ip) => [&family(libc::AF_INET6)[..], &port, &[0; 4], &ip.octets(), &[0; 4]].concat(),
    }))
}
