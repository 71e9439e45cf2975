//! Open directories, beneath Dir.

use crate::concurrency::without_lock_briefly;
use crate::syscall::{Int, Text, outcome};
use std::ffi::CStr;
use std::sync::{Arc, Mutex, PoisonError};
use tancho_vm::{Gc, R, Str, Value, class, error, ruby, trace_fields};

/// The address of a `DIR`. A thread that is reading keeps it open, and keeps the others out.
struct Stream(Mutex<usize>);

impl Stream {
    fn with<T>(&self, call: impl FnOnce(*mut libc::DIR) -> T) -> T {
        call(*self.0.lock().unwrap_or_else(PoisonError::into_inner) as *mut _)
    }

    fn close(&mut self) -> i64 {
        match std::mem::take(self.0.get_mut().unwrap_or_else(PoisonError::into_inner)) {
            0 => 0,
            // SAFETY: the stream is open, and is never used again.
            address => outcome(unsafe { libc::closedir(address as *mut _) }),
        }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.close();
    }
}

/// `None` once it is closed.
struct Directory(Option<Arc<Stream>>);

trace_fields!(Directory {});

impl Directory {
    fn wrap(stream: *mut libc::DIR) -> Value {
        if stream.is_null() {
            return outcome(-1).into();
        }
        Gc::new(class::OBJECT, Directory(Some(Arc::new(Stream(Mutex::new(stream as usize)))))).value()
    }

    fn stream(&self) -> R<Arc<Stream>> {
        self.0.clone().ok_or_else(|| error!(IO_ERROR, "closed directory"))
    }
}

#[ruby("Primitive::Sys.opendir")]
fn open(_: Value, path: Text) -> Value {
    // SAFETY: the path is a C string.
    let call = || match unsafe { libc::opendir(path.0.as_ptr()) } as usize {
        0 => Err(std::io::Error::last_os_error()),
        address => Ok(address),
    };
    super::retry_with_free_descriptors(|| without_lock_briefly(call))
        .map_or_else(super::negated, |address| Directory::wrap(address as *mut _))
}

#[ruby("Primitive::Sys.fdopendir")]
fn adopt(_: Value, fd: Int) -> Value {
    // SAFETY: the call takes only an integer.
    Directory::wrap(unsafe { libc::fdopendir(fd.0) })
}

#[ruby("Primitive::Sys.closedir")]
fn close(_: Value, directory: Gc<Directory>) -> i64 {
    directory.edit().0.take().and_then(Arc::into_inner).map_or(0, |mut stream| stream.close())
}

#[ruby("Primitive::Sys.readdir")]
fn read(_: Value, directory: Gc<Directory>) -> R<Option<Str>> {
    // SAFETY: the stream is open, and an entry's name is a C string until the next call.
    let next_name = |stream| unsafe {
        let entry = libc::readdir(stream);
        (!entry.is_null()).then(|| CStr::from_ptr((&raw const (*entry).d_name).cast()).to_owned())
    };
    let stream = directory.stream()?;
    Ok(without_lock_briefly(|| stream.with(next_name)).map(|name| Str::binary(name.as_bytes())))
}

#[ruby("Primitive::Sys.telldir")]
fn position(_: Value, directory: Gc<Directory>) -> R<i64> {
    // SAFETY: the stream is open.
    Ok(directory.stream()?.with(|stream| unsafe { libc::telldir(stream) }))
}

#[ruby("Primitive::Sys.seekdir")]
fn seek(_: Value, directory: Gc<Directory>, position: i64) -> R<()> {
    // SAFETY: the stream is open.
    directory.stream()?.with(|stream| unsafe { libc::seekdir(stream, position) });
    Ok(())
}

#[ruby("Primitive::Sys.rewinddir")]
fn rewind(_: Value, directory: Gc<Directory>) -> R<()> {
    // SAFETY: the stream is open.
    directory.stream()?.with(|stream| unsafe { libc::rewinddir(stream) });
    Ok(())
}

#[ruby("Primitive::Sys.dirfd")]
fn descriptor(_: Value, directory: Gc<Directory>) -> R<i64> {
    // SAFETY: the stream is open.
    Ok(directory.stream()?.with(|stream| unsafe { libc::dirfd(stream) }).into())
}
