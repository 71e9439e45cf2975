//! `stat`, and the tests on files that programs make most.

use super::path::to_path;
use crate::concurrency::without_lock_briefly;
use crate::io::Io;
use crate::syscall::{c_string, outcome};
use std::ffi::CStr;
use std::mem::MaybeUninit;
use tancho_vm::builtin::FromValue;
use tancho_vm::{Array, R, Str, Value, class, id, ruby, try_send};

pub fn fstat(fd: i32) -> Option<libc::stat> {
    let mut stat = MaybeUninit::uninit();
    // SAFETY: success fills the structure.
    unsafe { (libc::fstat(fd, stat.as_mut_ptr()) == 0).then(|| stat.assume_init()) }
}

pub fn stat(path: &CStr, follow: bool) -> Option<libc::stat> {
    let (mut stat, flags) = (MaybeUninit::uninit(), if follow { 0 } else { libc::AT_SYMLINK_NOFOLLOW });
    // SAFETY: success fills the structure.
    unsafe { (libc::fstatat(libc::AT_FDCWD, path.as_ptr(), stat.as_mut_ptr(), flags) == 0).then(|| stat.assume_init()) }
}

/// The status of a path or an IO, or the negated errno.
fn stat_of(file: Value, follow: bool) -> R<Result<libc::stat, i64>> {
    let io = if file.is::<Str>() || file.is_a(class::IO) { Some(file) } else { try_send(file, id!("to_io"), &[])? };
    Ok(match io.filter(|io| io.is_a(class::IO)) {
        Some(io) => fstat(Io::from_value(io)?.fd()?).ok_or_else(|| outcome(-1)),
        None => {
            let path = c_string(to_path(file)?)?;
            without_lock_briefly(|| stat(&path, follow).ok_or_else(|| outcome(-1)))
        }
    })
}

/// The fields that File::Stat shows, in the order that it names them.
#[ruby("Primitive::Sys.stat")]
fn fields(_: Value, file: Value, follow: bool) -> R {
    Ok(stat_of(file, follow)?.map_or_else(Value::fixnum, |stat| {
        #[allow(clippy::unnecessary_cast, reason = "the types differ between systems")]
        let fields = [
            stat.st_mode as i64,
            stat.st_size,
            stat.st_dev as i64,
            stat.st_ino as i64,
            stat.st_nlink as i64,
            stat.st_uid as i64,
            stat.st_gid as i64,
            stat.st_rdev as i64,
            stat.st_blksize as i64,
            stat.st_blocks,
            stat.st_atime,
            stat.st_atime_nsec,
            stat.st_mtime,
            stat.st_mtime_nsec,
            stat.st_ctime,
            stat.st_ctime_nsec,
        ];
        fields.into_iter().collect::<Array>().value()
    }))
}

/// Seconds and nanoseconds, nil if the file system does not record them, or the negated errno.
#[ruby("Primitive::Files.birth")]
fn birth(_: Value, path: Str) -> Value {
    match std::fs::metadata(super::os_path(path.bytes())) {
        Ok(metadata) => {
            let age = metadata.created().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
            age.map(|age| Array::pair(age.as_secs() as i64, i64::from(age.subsec_nanos()))).into()
        }
        Err(error) => super::negated(error),
    }
}

fn has_type(file: Value, kind: libc::mode_t) -> R<bool> {
    Ok(stat_of(file, true)?.is_ok_and(|stat| stat.st_mode & libc::S_IFMT == kind))
}

#[ruby("File.exist?")]
fn exists(_: Value, file: Value) -> R<bool> {
    Ok(stat_of(file, true)?.is_ok())
}

#[ruby("File.file?")]
fn is_file(_: Value, file: Value) -> R<bool> {
    has_type(file, libc::S_IFREG)
}

#[ruby("File.directory?", "Dir.exist?")]
fn is_directory(_: Value, file: Value) -> R<bool> {
    has_type(file, libc::S_IFDIR)
}
