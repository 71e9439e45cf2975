//! A file descriptor with its buffered output. It holds no Ruby values, so it can be flushed at any moment.

use crate::{errno, syscall};
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

pub struct Descriptor {
    /// Negative once closed.
    pub fd: Cell<i32>,
    pub output: RefCell<Vec<u8>>,
    pub autoclose: Cell<bool>,
    /// How many threads are waiting on it.
    pub waiters: Cell<u32>,
    is_file: Cell<Option<bool>>,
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
            autoclose: Cell::new(fd > 2),
            waiters: Cell::new(0),
            is_file: Cell::new(None),
            is_listed: Cell::new(false),
        })
    }

    /// Whether it is a regular file, which never makes a reader or writer wait.
    pub fn is_file(&self) -> bool {
        let regular =
            || crate::file::fstat(self.fd.get()).is_some_and(|stat| stat.st_mode & libc::S_IFMT == libc::S_IFREG);
        let is_file = self.is_file.get().unwrap_or_else(regular);
        self.is_file.set(Some(is_file));
        is_file
    }

    /// The number now stands for another file.
    pub fn forget_kind(&self) {
        self.is_file.set(None);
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

    /// One attempt, which gives the count or the errno.
    pub fn write(&self, bytes: &[u8]) -> Result<usize, i32> {
        // SAFETY: the pointer and length are those of a slice.
        usize::try_from(unsafe { libc::write(self.fd.get(), bytes.as_ptr().cast(), bytes.len()) })
            .map_err(|_| errno::last())
    }

    /// One attempt to append up to `limit` bytes, which gives the count or the errno.
    pub fn read(&self, into: &mut Vec<u8>, limit: usize) -> Result<usize, i32> {
        into.try_reserve(limit).map_err(|_| libc::ENOMEM)?;
        // SAFETY: there is room for `limit` bytes, of which the kernel fills `count`.
        unsafe {
            let count = libc::read(self.fd.get(), into.spare_capacity_mut().as_mut_ptr().cast(), limit);
            let count = usize::try_from(count).map_err(|_| errno::last())?;
            into.set_len(into.len() + count);
            Ok(count)
        }
    }

    pub fn seek(&self, offset: i64, whence: i32) -> Option<i64> {
        // SAFETY: the call takes only integers.
        Some(unsafe { libc::lseek(self.fd.get(), offset, whence) }).filter(|&position| position >= 0)
    }

    /// Whether one of `events` comes about in time, blocking the process meanwhile.
    fn poll(&self, events: i16, timeout: Option<Duration>) -> bool {
        syscall::poll(&mut [libc::pollfd { fd: self.fd.get(), events, revents: 0 }], timeout, None) > 0
    }

    pub fn is_ready(&self, events: i16) -> bool {
        self.poll(events, Some(Duration::ZERO))
    }

    /// Writes out the buffer when nobody is left to hear of a failure.
    fn drain(&self) {
        let Ok(mut output) = self.output.try_borrow_mut() else { return };
        let mut rest = &output[..];
        while !rest.is_empty() {
            match self.write(rest) {
                Ok(count) => rest = &rest[count..],
                Err(libc::EAGAIN | libc::EINTR) => _ = self.poll(libc::POLLOUT, None),
                Err(_) => break,
            }
        }
        output.clear();
    }
}

impl Drop for Descriptor {
    fn drop(&mut self) {
        self.drain();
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
        list.iter().filter_map(Weak::upgrade).for_each(|descriptor| descriptor.drain());
    });
}
