//! Paths, and the system calls on files and directories that need more than plain arguments.

mod directory;
mod glob;
mod path;
mod pattern;
mod status;

use crate::concurrency::{self, without_lock_briefly};
use crate::errno;
use crate::syscall::{Int, Text, outcome, signed};
use std::ffi::OsStr;
use std::os::fd::IntoRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use tancho_vm::class::{self, constants};
use tancho_vm::{Array, Id, R, Str, Value, heap, id, prelude, ruby};

pub use status::fstat;

pub fn init() {
    let shared = class::define_module("File::Constants");
    let flags = crate::named!(
        O_RDONLY O_WRONLY O_RDWR O_APPEND O_CREAT O_EXCL O_NONBLOCK O_TRUNC O_NOCTTY O_SYNC O_DSYNC O_NOFOLLOW
    );
    crate::define_integers(shared, &flags.map(|(name, value)| (&name[2..], value)));
    #[cfg(target_os = "linux")]
    crate::define_integers(
        shared,
        &crate::named!(O_RSYNC O_DIRECT O_TMPFILE O_NOATIME).map(|(name, value)| (&name[2..], value)),
    );
    crate::define_integers(shared, &crate::named!(LOCK_SH LOCK_EX LOCK_UN LOCK_NB));
    crate::define_integers(shared, &[("BINARY", 0), ("SHARE_DELETE", 0)]);
    crate::define_integers(shared, &pattern::FLAGS);
    constants::define(shared, id!("NULL"), Str::ascii("/dev/null").freeze());
    class::IO.include(shared).expect("IO is not frozen");
    let slash = Str::ascii("/").freeze();
    let separators = [
        ("Separator", slash),
        ("SEPARATOR", slash),
        ("ALT_SEPARATOR", Value::NIL),
        ("PATH_SEPARATOR", Str::ascii(":").freeze()),
    ];
    separators.into_iter().for_each(|(name, value)| constants::define(*class::FILE, Id::new(name), value));
    class::define_module("FileTest");
}

fn os_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

pub fn negated(error: std::io::Error) -> Value {
    Value::fixnum(-i64::from(error.raw_os_error().unwrap_or(libc::EINVAL)))
}

fn path_or_errno(result: std::io::Result<PathBuf>) -> Value {
    result.map_or_else(negated, |path| Str::binary(path.as_os_str().as_bytes()).value())
}

/// Unreachable IOs may be holding the descriptors that are needed.
pub fn retry_with_free_descriptors<T>(attempt: impl Fn() -> std::io::Result<T>) -> std::io::Result<T> {
    match attempt() {
        Err(error) if matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE)) => {
            heap::collect(true);
            attempt()
        }
        result => result,
    }
}

/// Gives the descriptor or the errno. A FIFO makes it wait for the other end.
fn open_descriptor(path: &Text, flags: i32, permissions: u32) -> R<Result<usize, i32>> {
    // SAFETY: the path is a C string.
    let call = || unsafe { libc::open(path.0.as_ptr(), flags | libc::O_CLOEXEC, permissions) } as isize;
    let attempt =
        || if prelude::is_autoloading() { Ok(errno::check(call())) } else { concurrency::blocking_call(call) };
    match attempt()? {
        Err(libc::EMFILE | libc::ENFILE) => {
            heap::collect(true);
            attempt()
        }
        result => Ok(result),
    }
}

#[ruby("Primitive::Sys.open")]
fn open(_: Value, path: Text, flags: Int, permissions: i64) -> R<i64> {
    open_descriptor(&path, flags.0, permissions as u32).map(signed)
}

#[ruby("Primitive::Sys.pipe")]
fn pipe(_: Value) -> Value {
    match retry_with_free_descriptors(std::io::pipe) {
        Ok((reader, writer)) => Array::pair(i64::from(reader.into_raw_fd()), i64::from(writer.into_raw_fd())).into(),
        Err(error) => negated(error),
    }
}

#[ruby("Primitive::Sys.readlink")]
fn read_link(_: Value, path: Str) -> Value {
    let path = os_path(path.bytes()).to_owned();
    path_or_errno(without_lock_briefly(|| std::fs::read_link(path)))
}

#[ruby("Primitive::Sys.realpath")]
fn real_path(_: Value, path: Str) -> Value {
    let path = os_path(path.bytes()).to_owned();
    path_or_errno(without_lock_briefly(|| std::fs::canonicalize(path)))
}

#[ruby("Primitive::Sys.getcwd")]
fn current_directory(_: Value) -> Value {
    path_or_errno(std::env::current_dir())
}

/// `times` holds the seconds and nanoseconds of the access, then of the modification. None means now.
#[ruby("Primitive::Sys.utimens")]
fn set_times(_: Value, path: Text, follow: bool, times: &[Value]) -> R<i64> {
    let time = |at: usize| match times.get(at..at + 2) {
        Some(&[seconds, nanos]) => Ok(libc::timespec { tv_sec: seconds.to_i64()?, tv_nsec: nanos.to_i64()? }),
        _ => Ok(libc::timespec { tv_sec: 0, tv_nsec: libc::UTIME_NOW }),
    };
    let (times, flags) = ([time(0)?, time(2)?], if follow { 0 } else { libc::AT_SYMLINK_NOFOLLOW });
    // SAFETY: the call reads a C string and two times.
    Ok(without_lock_briefly(|| {
        outcome(unsafe { libc::utimensat(libc::AT_FDCWD, path.0.as_ptr(), times.as_ptr(), flags) })
    }))
}
