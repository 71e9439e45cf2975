//! System calls for the prelude. Each `Primitive::Sys.*` gives its result, or the negated errno.

use crate::concurrency::without_lock_briefly;
use crate::errno;
use std::ffi::{CStr, CString};
use std::time::Duration;
use tancho_vm::builtin::FromValue;
use tancho_vm::{R, Str, Throw, Value, bail, error, ruby};

pub fn c_string(text: Str) -> R<CString> {
    CString::new(text.bytes()).or_else(|_| bail!(ARGUMENT_ERROR, "string contains null byte"))
}

/// A C string as a binary String, or `None` for a null pointer.
///
/// # Safety
/// `text` must be null or a C string.
pub unsafe fn from_c_string(text: *const libc::c_char) -> Option<Str> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| Str::binary(unsafe { CStr::from_ptr(text) }.to_bytes()))
}

pub fn outcome(result: impl Into<i64>) -> i64 {
    match result.into() {
        -1 => -i64::from(errno::last()),
        result => result,
    }
}

/// A result, or the negated errno.
pub fn signed(result: Result<usize, i32>) -> i64 {
    result.map_or_else(|number| -i64::from(number), |count| count as i64)
}

pub fn timespec(time: Duration) -> libc::timespec {
    libc::timespec { tv_sec: time.as_secs() as _, tv_nsec: time.subsec_nanos() as _ }
}

/// Blocks the native thread until one of `fds` is ready, and counts them. Gives -1 for a failure.
pub fn poll(fds: &mut [libc::pollfd], timeout: Option<Duration>) -> isize {
    let timeout = timeout.map(timespec);
    let timeout = timeout.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
    // SAFETY: each pointer is null, or to something that outlives the call.
    unsafe { libc::ppoll(fds.as_mut_ptr(), fds.len() as _, timeout, std::ptr::null()) as isize }
}

pub fn is_terminal(fd: i32) -> bool {
    isatty(Value::NIL, Int(fd)) == 1
}

/// A `char *` argument.
pub struct Text(pub CString);

impl FromValue for Text {
    fn from_value(value: Value) -> R<Text> {
        c_string(value.to_str()?).map(Text)
    }
}

fn out_of_range(wide: i64, c_type: &str) -> Throw {
    error!(RANGE_ERROR, "integer {wide} too {} to convert to '{c_type}'", if wide < 0 { "small" } else { "big" })
}

/// An `int` argument.
#[derive(Clone, Copy)]
pub struct Int(pub i32);

impl FromValue for Int {
    fn from_value(value: Value) -> R<Int> {
        let wide = value.to_i64()?;
        i32::try_from(wide).map(Int).map_err(|_| out_of_range(wide, "int"))
    }
}

/// An `unsigned int` argument, for which -1 is the largest value.
struct Unsigned(u32);

impl FromValue for Unsigned {
    fn from_value(value: Value) -> R<Unsigned> {
        match value.to_i64()? {
            wide @ -0x8000_0000..=0xffff_ffff => Ok(Unsigned(wide as u32)),
            wide => Err(out_of_range(wide, "unsigned int")),
        }
    }
}

#[ruby("Primitive::Sys.to_c_int")]
fn to_c_int(_: Value, int: Int) -> i64 {
    int.0.into()
}

macro_rules! pass {
    (Text $argument:ident) => {
        $argument.0.as_ptr()
    };
    (i64 $argument:ident) => {
        $argument
    };
    ($integer:ident $argument:ident) => {
        $argument.0 as _
    };
}

fn at_once<T>(call: impl FnOnce() -> T) -> T {
    call()
}

macro_rules! plain_calls {
    ($run:ident: $($ruby_name:tt $function:ident($($argument:ident: $type:ident),*);)*) => {$(
        #[ruby($ruby_name)]
        fn $function(_: Value $(, $argument: $type)*) -> i64 {
            // SAFETY: the call takes only integers, and strings that it reads.
            $run(|| outcome(unsafe { libc::$function($(pass!($type $argument)),*) }))
        }
    )*};
}

plain_calls! {
    at_once:
    "Primitive::Sys.chdir" chdir(path: Text);
    "Primitive::Sys.chroot" chroot(path: Text);
    "Primitive::Sys.close" close(fd: Int);
    "Primitive::Sys.dup2" dup2(from: Int, to: Int);
    "Primitive::Sys.fadvise" posix_fadvise(fd: Int, offset: i64, length: i64, advice: Int);
    "Primitive::Sys.fchdir" fchdir(fd: Int);
    "Primitive::Sys.fchmod" fchmod(fd: Int, mode: Unsigned);
    "Primitive::Sys.fchown" fchown(fd: Int, owner: Unsigned, group: Unsigned);
    "Primitive::Sys.getegid" getegid();
    "Primitive::Sys.geteuid" geteuid();
    "Primitive::Sys.getgid" getgid();
    "Primitive::Sys.getpgid" getpgid(pid: Int);
    "Primitive::Sys.getppid" getppid();
    "Primitive::Sys.getsid" getsid(pid: Int);
    "Primitive::Sys.getuid" getuid();
    "Primitive::Sys.initgroups" initgroups(user: Text, group: Unsigned);
    "Primitive::Sys.isatty" isatty(fd: Int);
    "Primitive::Sys.kill" kill(pid: Int, signal: Int);
    "Primitive::Sys.lseek" lseek(fd: Int, offset: i64, whence: Int);
    "Primitive::Sys.setegid" setegid(group: Unsigned);
    "Primitive::Sys.seteuid" seteuid(user: Unsigned);
    "Primitive::Sys.setgid" setgid(group: Unsigned);
    "Primitive::Sys.setpgid" setpgid(pid: Int, group: Int);
    "Primitive::Sys.setpriority" setpriority(kind: Int, who: Int, priority: Int);
    "Primitive::Sys.setregid" setregid(real: Unsigned, effective: Unsigned);
    "Primitive::Sys.setresgid" setresgid(real: Unsigned, effective: Unsigned, saved: Unsigned);
    "Primitive::Sys.setresuid" setresuid(real: Unsigned, effective: Unsigned, saved: Unsigned);
    "Primitive::Sys.setreuid" setreuid(real: Unsigned, effective: Unsigned);
    "Primitive::Sys.setsid" setsid();
    "Primitive::Sys.setuid" setuid(user: Unsigned);
    "Primitive::Sys.umask" umask(mask: Unsigned);
}

// These may wait for a disk.
plain_calls! {
    without_lock_briefly:
    "Primitive::Sys.access" access(path: Text, mode: Int);
    "Primitive::Sys.chmod" chmod(path: Text, mode: Unsigned);
    "Primitive::Sys.chown" chown(path: Text, owner: Unsigned, group: Unsigned);
    "Primitive::Sys.faccessat" faccessat(directory: Int, path: Text, mode: Int, flags: Int);
    "Primitive::Sys.fchmodat" fchmodat(directory: Int, path: Text, mode: Unsigned, flags: Int);
    "Primitive::Sys.ftruncate" ftruncate(fd: Int, size: i64);
    "Primitive::Sys.lchown" lchown(path: Text, owner: Unsigned, group: Unsigned);
    "Primitive::Sys.link" link(from: Text, to: Text);
    "Primitive::Sys.mkdir" mkdir(path: Text, mode: Unsigned);
    "Primitive::Sys.mkfifo" mkfifo(path: Text, mode: Unsigned);
    "Primitive::Sys.rename" rename(from: Text, to: Text);
    "Primitive::Sys.rmdir" rmdir(path: Text);
    "Primitive::Sys.symlink" symlink(target: Text, path: Text);
    "Primitive::Sys.truncate" truncate(path: Text, size: i64);
    "Primitive::Sys.unlink" unlink(path: Text);
}

/// The argument of `fcntl` or `ioctl`: a number, or the address of a String that the caller has made long enough.
fn control_argument(argument: Value) -> R<usize> {
    match argument.cast::<Str>() {
        Some(buffer) => Ok(buffer.bytes_mut().as_mut_ptr() as usize),
        None => Ok(argument.to_i64()? as usize),
    }
}

#[ruby("Primitive::Sys.fcntl")]
fn fcntl(_: Value, fd: Int, command: Int, argument: Value) -> R<i64> {
    // SAFETY: as in C, the program must pass what the command expects.
    Ok(outcome(unsafe { libc::fcntl(fd.0, command.0, control_argument(argument)?) }))
}

#[ruby("Primitive::Sys.ioctl")]
fn ioctl(_: Value, fd: Int, request: i64, argument: Value) -> R<i64> {
    // SAFETY: as in C, the program must pass what the request expects.
    Ok(outcome(unsafe { libc::ioctl(fd.0, request as _, control_argument(argument)?) }))
}

/// Any system call, by its number. A String is passed by address, and the call may fill it.
#[ruby("Primitive::Sys.syscall")]
fn syscall(_: Value, number: i64, arguments: &[Value]) -> R<i64> {
    let mut words = [0; 7];
    for (word, &argument) in words.iter_mut().zip(arguments) {
        *word = match argument.cast::<Str>() {
            Some(buffer) => {
                buffer.check_mutable()?;
                c_string(buffer)?;
                buffer.set_code_range(None).expose() as usize
            }
            None => argument.to_i64()? as usize,
        };
    }
    let [a, b, c, d, e, f, g] = words;
    // SAFETY: as in C, the program must pass what the call expects.
    Ok(outcome(unsafe { libc::syscall(number, a, b, c, d, e, f, g) }))
}

/// A constant of the C library that Ruby does not show.
#[ruby("Primitive::Sys.c_constant")]
fn c_constant(_: Value, name: tancho_vm::Id) -> Option<i64> {
    let known = crate::named!(
        F_DUPFD F_DUPFD_CLOEXEC F_GETFD F_SETFD F_GETFL F_SETFL F_GETLK F_SETLK F_SETLKW F_RDLCK F_UNLCK F_WRLCK
        FD_CLOEXEC O_ACCMODE O_NDELAY AT_FDCWD AT_EACCESS AT_SYMLINK_NOFOLLOW TIOCGWINSZ TIOCSWINSZ FIONREAD
    );
    known.into_iter().find(|(known, _)| known.as_bytes() == &*name.bytes()).map(|(_, value)| value)
}
