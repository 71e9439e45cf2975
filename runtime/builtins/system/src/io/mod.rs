//! IO: buffers, reading and writing. Opening, modes and the rarer methods are in the prelude.

mod control;
mod conversion;
mod descriptor;
mod lines;
mod memory;
mod mode;
mod print;
mod read;
mod select;
mod standard;
mod state;
mod terminal;
mod transfer;
mod wait;
mod write;

use crate::concurrency::{Mutex, Users};
use descriptor::{Descriptor, Kind};
use std::rc::Rc;
use tancho_transcode::Options;
use tancho_vm::builtin::FromValue;
use tancho_vm::class::{self, Allocator};
use tancho_vm::{Encoding, Gc, Module, R, Throw, Value, bail, trace_fields, vm};

pub use descriptor::flush_all;
pub use mode::Mode;

const READABLE: u32 = 1;
const WRITABLE: u32 = 1 << 1;
const SYNC: u32 = 1 << 2;
const TERMINAL: u32 = 1 << 3;
const BINARY: u32 = 1 << 4;
const TEXT: u32 = 1 << 5;
const APPEND: u32 = 1 << 6;
const DUPLEX: u32 = 1 << 7;
/// One of the three standard streams, whose descriptors are never really closed.
const STANDARD: u32 = 1 << 8;
/// CR and CR LF are read as LF.
const UNIVERSAL_NEWLINE: u32 = 1 << 9;
/// All output goes through conversion, whatever its encoding.
const DECORATED: u32 = 1 << 10;

const BUFFER_SIZE: usize = 8192;

#[derive(Default)]
struct Stream {
    /// `None` until it is initialised.
    descriptor: Option<Rc<Descriptor>>,
    flags: u32,
    input: Vec<u8>,
    /// How much of `input` has been handed out.
    consumed: usize,
    line_number: i64,
    external: Option<Encoding>,
    /// What input is transcoded to.
    internal: Option<Encoding>,
    /// What to do about newlines, markup and faults in conversion.
    options: Options,
    decoding: Option<Box<conversion::Decoding>>,
    path: Value,
    timeout: Value,
    /// The other half of a two-way pipe.
    writer: Option<Gc<Stream>>,
    users: Option<Gc<Users>>,
    /// Keeps each write whole, while others wait their turn.
    write_lock: Option<Gc<Mutex>>,
    line_lock: Option<Gc<Mutex>>,
}

trace_fields!(Stream { options, path, timeout, writer, users, write_lock, line_lock });

/// An instance of IO.
#[derive(Clone, Copy)]
pub struct Io(Gc<Stream>);

impl FromValue for Io {
    #[inline]
    fn from_value(value: Value) -> R<Io> {
        value.cast().map(Io).ok_or_else(|| value.wrong_type("File"))
    }
}

impl From<Io> for Value {
    fn from(io: Io) -> Value {
        io.0.value()
    }
}

impl Io {
    fn allocate(class: Module) -> Io {
        Io(Gc::new(class, Stream::default()))
    }

    #[inline]
    fn has(self, flags: u32) -> bool {
        self.0.flags & flags != 0
    }

    fn set(self, flags: u32, on: bool) {
        self.0.edit().flags = if on { self.0.flags | flags } else { self.0.flags & !flags };
    }

    #[inline]
    fn initialized(self) -> R<Rc<Descriptor>> {
        self.0.descriptor.clone().map_or_else(|| bail!(IO_ERROR, "uninitialized stream"), Ok)
    }

    #[inline]
    fn open(self) -> R<Rc<Descriptor>> {
        let descriptor = self.initialized()?;
        if descriptor.fd.get() < 0 {
            bail!(IO_ERROR, "closed stream");
        }
        Ok(descriptor)
    }

    /// Raises IOError unless it is open.
    pub fn fd(self) -> R<i32> {
        Ok(self.open()?.fd.get())
    }

    /// The IO that takes this one's output.
    #[inline]
    fn writer(self) -> Io {
        self.0.writer.map_or(self, Io)
    }

    #[cold]
    fn failure(self, number: i32, place: &str) -> Throw {
        crate::errno::raise(number, self.0.path, place)
    }
}

pub fn init() {
    class::IO.set_allocator(Allocator::Custom(|class| Ok(Io::allocate(class).into())));
    crate::define_integers(*class::IO, &crate::named!(SEEK_SET SEEK_CUR SEEK_END SEEK_DATA SEEK_HOLE));
    let events = [("READABLE", libc::POLLIN), ("PRIORITY", libc::POLLPRI), ("WRITABLE", libc::POLLOUT)];
    crate::define_integers(*class::IO, &events.map(|(name, bit)| (name, bit.into())));
    vm().hooks.flush_output = flush_all;
    standard::init();
}
