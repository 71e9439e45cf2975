//! Making an IO from a descriptor that other Rust code has opened.

use super::{BINARY, DUPLEX, Descriptor, Io, READABLE, SYNC, Stream, WRITABLE};
use std::os::fd::{IntoRawFd, OwnedFd};
use tancho_vm::{Encoding, Module};

/// What an IO is open for. Join several with `|`.
#[derive(Clone, Copy)]
pub struct Mode(u32);

impl Mode {
    pub const READ: Mode = Mode(READABLE);
    pub const WRITE: Mode = Mode(WRITABLE);
    pub const SYNC: Mode = Mode(SYNC);
    pub const BINARY: Mode = Mode(BINARY);
    pub const DUPLEX: Mode = Mode(DUPLEX);
    pub const SOCKET: Mode = Mode(READABLE | WRITABLE | SYNC | BINARY | DUPLEX);
}

impl std::ops::BitOr for Mode {
    type Output = Mode;

    fn bitor(self, other: Mode) -> Mode {
        Mode(self.0 | other.0)
    }
}

impl Io {
    /// An instance of `class`, which is IO or a subclass, made without calling `initialize`.
    pub fn from_descriptor(class: Module, fd: OwnedFd, mode: Mode) -> Io {
        let io = Io::allocate(class);
        io.adopt(fd, mode);
        io
    }

    /// Starts afresh on `fd`.
    pub fn adopt(self, fd: OwnedFd, mode: Mode) {
        let descriptor = Descriptor::new(fd.into_raw_fd());
        descriptor.autoclose.set(true);
        let external = (mode.0 & BINARY != 0).then_some(Encoding::BINARY);
        *self.0.edit() = Stream { descriptor: Some(descriptor), flags: mode.0, external, ..Stream::default() };
    }
}
