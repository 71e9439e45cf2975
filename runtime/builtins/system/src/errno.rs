//! Failures of system calls.

use std::ffi::CStr;
use tancho_vm::{Array, Module, Str, Throw, Value, class, id, primitive, ruby, send};

pub fn last() -> i32 {
    std::io::Error::last_os_error().raw_os_error().unwrap_or(0)
}

pub fn set(number: i32) {
    // SAFETY: the address is that of this thread's errno.
    unsafe { *libc::__errno_location() = number };
}

/// For calls whose result alone does not tell of a failure.
pub fn clear() {
    set(0);
}

/// The result of a system call that has just returned, or its errno.
pub fn check(result: isize) -> Result<usize, i32> {
    usize::try_from(result).map_err(|_| last())
}

pub fn description(number: i32) -> String {
    // SAFETY: strerror gives a string for any number.
    unsafe { CStr::from_ptr(libc::strerror(number)) }.to_string_lossy().into_owned()
}

/// Raises the Errno exception for `number`, whose message ends in `@ place - detail` if `detail` is not nil.
#[cold]
pub fn raise(number: i32, detail: impl Into<Value>, place: &str) -> Throw {
    let place = (!place.is_empty()).then_some(place);
    match send(primitive!(Errnos), id!("exception"), &[Value::fixnum(number.into()), detail.into(), place.into()]) {
        Ok(exception) => tancho_vm::error::raise(exception),
        Err(throw) => throw,
    }
}

#[ruby("Primitive::Errnos.message")]
fn message(_: Value, number: i64) -> Str {
    Str::ascii(&description(number as i32))
}

/// Of two names for one number, the first names the class.
#[ruby("Primitive::Errnos.numbers")]
fn numbers(_: Value) -> Array {
    let portable = crate::named!(
        EPERM ENOENT ESRCH EINTR EIO ENXIO E2BIG ENOEXEC EBADF ECHILD EAGAIN ENOMEM EACCES EFAULT ENOTBLK EBUSY EEXIST
        EXDEV ENODEV ENOTDIR EISDIR EINVAL ENFILE EMFILE ENOTTY ETXTBSY EFBIG ENOSPC ESPIPE EROFS EMLINK EPIPE EDOM
        ERANGE EDEADLK ENAMETOOLONG ENOLCK ENOSYS ENOTEMPTY ELOOP EWOULDBLOCK ENOMSG EIDRM ENOSTR ENODATA ETIME ENOSR
        EREMOTE ENOLINK EPROTO EMULTIHOP EBADMSG EOVERFLOW EILSEQ EUSERS ENOTSOCK EDESTADDRREQ EMSGSIZE EPROTOTYPE
        ENOPROTOOPT EPROTONOSUPPORT ESOCKTNOSUPPORT EOPNOTSUPP ENOTSUP EPFNOSUPPORT EAFNOSUPPORT EADDRINUSE
        EADDRNOTAVAIL ENETDOWN ENETUNREACH ENETRESET ECONNABORTED ECONNRESET ENOBUFS EISCONN ENOTCONN ESHUTDOWN
        ETOOMANYREFS ETIMEDOUT ECONNREFUSED EHOSTDOWN EHOSTUNREACH EALREADY EINPROGRESS ESTALE EDQUOT ECANCELED
        EOWNERDEAD ENOTRECOVERABLE
    );
    #[cfg(target_os = "linux")]
    let local = crate::named!(
        ECHRNG EL2NSYNC EL3HLT EL3RST ELNRNG EUNATCH ENOCSI EL2HLT EBADE EBADR EXFULL ENOANO EBADRQC EBADSLT EDEADLOCK
        EBFONT ENONET ENOPKG EADV ESRMNT ECOMM EDOTDOT ENOTUNIQ EBADFD EREMCHG ELIBACC ELIBBAD ELIBSCN ELIBMAX ELIBEXEC
        ERESTART ESTRPIPE EUCLEAN ENOTNAM ENAVAIL EISNAM EREMOTEIO ENOMEDIUM EMEDIUMTYPE ENOKEY EKEYEXPIRED EKEYREVOKED
        EKEYREJECTED ERFKILL EHWPOISON
    );
    #[cfg(not(target_os = "linux"))]
    let local = [];
    portable.into_iter().chain(local).map(|(name, number)| Array::pair(name, number)).collect()
}

/// A subclass of SystemCallError, made without running hooks.
#[ruby("Primitive::Errnos.new_class")]
fn new_class(_: Value, name: Str, number: Value) -> Module {
    let class = class::define(&format!("Errno::{name}"), class::SYSTEM_CALL_ERROR);
    class::constants::define(class, id!("Errno"), number);
    class
}

/// `SystemCallError.new` gives an instance of the class for its number.
#[ruby("Primitive::Errnos.set_class")]
fn set_class(_: Value, exception: Value, class: Module) {
    if let Some(header) = exception.header().filter(|header| header.class_id() == class::SYSTEM_CALL_ERROR) {
        header.set_class_id(class.id());
    }
}
