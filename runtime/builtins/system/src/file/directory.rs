//! Open directories, beneath Dir.

use crate::syscall::{Int, Text, from_c_string, outcome};
use std::ptr::NonNull;
use tancho_vm::{Gc, R, Str, Value, bail, class, ruby, trace_fields};

/// `None` once it is closed.
struct Directory(Option<NonNull<libc::DIR>>);

trace_fields!(Directory {});

impl Directory {
    fn wrap(stream: *mut libc::DIR) -> Value {
        match NonNull::new(stream) {
            Some(stream) => Gc::new(class::OBJECT, Directory(Some(stream))).value(),
            None => outcome(-1).into(),
        }
    }

    fn stream(&self) -> R<*mut libc::DIR> {
        self.0.map_or_else(|| bail!(IO_ERROR, "closed directory"), |stream| Ok(stream.as_ptr()))
    }

    fn close(&mut self) -> i64 {
        // SAFETY: the stream is open, and is never used again.
        self.0.take().map_or(0, |stream| outcome(unsafe { libc::closedir(stream.as_ptr()) }))
    }
}

impl Drop for Directory {
    fn drop(&mut self) {
        self.close();
    }
}

#[ruby("Primitive::Sys.opendir")]
fn open(_: Value, path: Text) -> Value {
    // SAFETY: the path is a C string.
    let call = || match unsafe { libc::opendir(path.0.as_ptr()) } as usize {
        0 => Err(std::io::Error::last_os_error()),
        address => Ok(address),
    };
    super::retry_with_free_descriptors(|| crate::concurrency::without_lock_briefly(call))
        .map_or_else(super::negated, |address| Directory::wrap(address as *mut _))
}

#[ruby("Primitive::Sys.fdopendir")]
fn adopt(_: Value, fd: Int) -> Value {
    // SAFETY: the call takes only an integer.
    Directory::wrap(unsafe { libc::fdopendir(fd.0) })
}

#[ruby("Primitive::Sys.closedir")]
fn close(_: Value, directory: Gc<Directory>) -> i64 {
    directory.edit().close()
}

#[ruby("Primitive::Sys.readdir")]
fn read(_: Value, directory: Gc<Directory>) -> R<Option<Str>> {
    // SAFETY: the stream is open, and an entry's name is a C string.
    unsafe {
        let entry = NonNull::new(libc::readdir(directory.stream()?));
        Ok(entry.and_then(|entry| from_c_string((&raw const (*entry.as_ptr()).d_name).cast())))
    }
}

#[ruby("Primitive::Sys.telldir")]
fn position(_: Value, directory: Gc<Directory>) -> R<i64> {
    // SAFETY: the stream is open.
    Ok(unsafe { libc::telldir(directory.stream()?) })
}

#[ruby("Primitive::Sys.seekdir")]
fn seek(_: Value, directory: Gc<Directory>, position: i64) -> R<()> {
    // SAFETY: the stream is open.
    directory.stream().map(|stream| unsafe { libc::seekdir(stream, position) })
}

#[ruby("Primitive::Sys.rewinddir")]
fn rewind(_: Value, directory: Gc<Directory>) -> R<()> {
    // SAFETY: the stream is open.
    directory.stream().map(|stream| unsafe { libc::rewinddir(stream) })
}

#[ruby("Primitive::Sys.dirfd")]
fn descriptor(_: Value, directory: Gc<Directory>) -> R<i64> {
    // SAFETY: the stream is open.
    Ok(unsafe { libc::dirfd(directory.stream()?) }.into())
}
