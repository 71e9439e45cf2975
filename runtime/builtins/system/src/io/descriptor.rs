//! A file descriptor with its buffered output. It holds no Ruby values, so it can be flushed at any moment.

use crate::syscall;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;
use tancho_transcode::Converter;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A regular file, which may be slow but is always ready.
    File,
    Socket,
    Other,
}

pub struct Descriptor {
    /// Negative once closed.
    pub fd: Cell<i32>,
    pub output: RefCell<Vec<u8>>,
    /// The converter of output, if it has a state that lasts from one write to the next.
    pub encoder: Cell<Option<Box<Converter>>>,
    pub autoclose: Cell<bool>,
    /// How many writes have borrowed buffered output, and may yet give some of it back.
    pub flushes: Cell<u32>,
    kind: Cell<Option<Kind>>,
    is_listed: Cell<bool>,
}

tancho_vm::shared! {
    /// Every descriptor that has buffered output, and some that no longer have.
    static BUFFERING: &'static RefCell<Vec<Weak<Descriptor>>> = Box::leak(Box::default());
}

impl Descriptor {
    pub fn new(fd: i32) -> Rc<Descriptor> {
        Rc::new(Descriptor {
            fd: Cell::new(fd),
            output: RefCell::default(),
            encoder: Cell::new(None),
            autoclose: Cell::new(fd > 2),
            flushes: Cell::new(0),
            kind: Cell::new(None),
            is_listed: Cell::new(false),
        })
    }

    pub fn kind(&self) -> Kind {
        let find = || match crate::file::fstat(self.fd.get()).map(|stat| stat.st_mode & libc::S_IFMT) {
            Some(libc::S_IFREG) => Kind::File,
            Some(libc::S_IFSOCK) => Kind::Socket,
            _ => Kind::Other,
        };
        let kind = self.kind.get().unwrap_or_else(find);
        self.kind.set(Some(kind));
        kind
    }

    pub fn stop_blocking(&self) {
        // SAFETY: the calls take only integers.
        unsafe {
            let flags = libc::fcntl(self.fd.get(), libc::F_GETFL);
            if flags & libc::O_NONBLOCK == 0 {
                libc::fcntl(self.fd.get(), libc::F_SETFL, flags | libc::O_NONBLOCK);
            }
        }
    }

    /// The number now stands for another file.
    pub fn forget_kind(&self) {
        self.kind.set(None);
    }

    #[inline]
    pub fn buffer(self: &Rc<Self>, bytes: &[u8]) {
        if !self.is_listed.replace(true) {
            BUFFERING.with(|list| {
                let mut list = list.borrow_mut();
                if list.len() == list.capacity() {
                    list.retain(|descriptor| descriptor.strong_count() > 0);
                    let live = list.len();
                    list.reserve(live);
                }
                list.push(Rc::downgrade(self));
            });
        }
        self.output.borrow_mut().extend_from_slice(bytes);
    }

    /// Writes what would otherwise be lost, such as the return to ASCII that ends a text in ISO-2022-JP.
    fn settle(&self) {
        if let Some(mut encoder) = self.encoder.take() {
            self.output.try_borrow_mut().into_iter().for_each(|mut output| encoder.unshift(&mut output));
            self.encoder.set(Some(encoder));
        }
        self.drain();
    }

    pub fn seek(&self, offset: i64, whence: i32) -> Option<i64> {
        // SAFETY: the call takes only integers.
        Some(unsafe { libc::lseek(self.fd.get(), offset, whence) }).filter(|&position| position >= 0)
    }

    /// Whether one of `events` comes about in time, keeping the lock meanwhile.
    pub fn poll(&self, events: i16, timeout: Option<Duration>) -> bool {
        syscall::poll(&mut [libc::pollfd { fd: self.fd.get(), events, revents: 0 }], timeout) > 0
    }

    pub fn is_ready(&self, events: i16) -> bool {
        self.poll(events, Some(Duration::ZERO))
    }
}

impl Drop for Descriptor {
    fn drop(&mut self) {
        self.hand_off_stuck_output();
        self.settle();
        if self.fd.get() > 2 && self.autoclose.get() {
            // SAFETY: this owns the descriptor.
            unsafe { libc::close(self.fd.get()) };
        }
    }
}

/// Writes out every buffer, without running Ruby code.
pub fn flush_all() {
    BUFFERING.with(|list| {
        let Ok(list) = list.try_borrow() else { return };
        list.iter().filter_map(Weak::upgrade).for_each(|descriptor| descriptor.settle());
    });
}
