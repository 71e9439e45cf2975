//! What Etc tells about the system: its names, processors and limits.

use crate::errno;
use crate::syscall::{Int, from_c_string, outcome};
use tancho_vm::{Array, Value, ruby};

#[ruby("Primitive::Sys.uname")]
fn system_names(_: Value) -> Array {
    // SAFETY: the structure is all bytes, and the call fills it with strings.
    unsafe {
        let mut names: libc::utsname = std::mem::zeroed();
        libc::uname(&mut names);
        let fields = [&names.sysname, &names.nodename, &names.release, &names.version, &names.machine];
        fields.into_iter().map(|field| from_c_string(field.as_ptr())).collect()
    }
}

#[ruby("Primitive::Processes.processor_count")]
fn processor_count(_: Value) -> i64 {
    std::thread::available_parallelism().map_or(1, |count| count.get() as i64)
}

/// `[result]`, which is nil where there is no limit or value, or else the negated errno.
fn configured(ask: impl FnOnce() -> Option<Value>) -> Value {
    errno::clear();
    match ask() {
        None if errno::last() != 0 => outcome(-1).into(),
        answer => Array::from_slice(&[answer.into()]).value(),
    }
}

#[ruby("Primitive::Sys.sysconf")]
fn system_limit(_: Value, name: Int) -> Value {
    // SAFETY: the call takes only an integer.
    configured(|| Some(unsafe { libc::sysconf(name.0) }).filter(|&limit| limit != -1).map(Value::from))
}

#[ruby("Primitive::Sys.fpathconf")]
fn file_limit(_: Value, fd: Int, name: Int) -> Value {
    // SAFETY: the call takes only integers.
    configured(|| Some(unsafe { libc::fpathconf(fd.0, name.0) }).filter(|&limit| limit != -1).map(Value::from))
}

#[ruby("Primitive::Sys.confstr")]
fn system_string(_: Value, name: Int) -> Value {
    let mut text = [0; 4096];
    // SAFETY: the call is told the room, and ends the string within it.
    configured(|| unsafe {
        (libc::confstr(name.0, text.as_mut_ptr(), text.len()) > 0).then(|| from_c_string(text.as_ptr()).into())
    })
}

/// The names that `sysconf`, `confstr` and `pathconf` take.
#[ruby("Primitive::Processes.configuration_names")]
fn configuration_names(_: Value) -> Array {
    let names = crate::named!(
        _SC_ARG_MAX _SC_CHILD_MAX _SC_CLK_TCK _SC_NGROUPS_MAX _SC_OPEN_MAX _SC_STREAM_MAX _SC_TZNAME_MAX _SC_JOB_CONTROL
        _SC_SAVED_IDS _SC_VERSION _SC_PAGESIZE _SC_PAGE_SIZE _SC_LINE_MAX _SC_RE_DUP_MAX _SC_IOV_MAX _SC_HOST_NAME_MAX
        _SC_LOGIN_NAME_MAX _SC_SYMLOOP_MAX _SC_TTY_NAME_MAX _SC_NPROCESSORS_CONF _SC_NPROCESSORS_ONLN _SC_PHYS_PAGES
        _SC_GETGR_R_SIZE_MAX _SC_GETPW_R_SIZE_MAX _SC_THREAD_STACK_MIN _SC_THREADS _SC_ATEXIT_MAX _CS_PATH
        _PC_LINK_MAX _PC_MAX_CANON _PC_MAX_INPUT _PC_NAME_MAX _PC_PATH_MAX _PC_PIPE_BUF _PC_CHOWN_RESTRICTED
        _PC_NO_TRUNC _PC_VDISABLE _PC_FILESIZEBITS _PC_SYMLINK_MAX
    );
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    let local = crate::named!(_SC_AVPHYS_PAGES _CS_GNU_LIBC_VERSION _CS_GNU_LIBPTHREAD_VERSION);
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    let local = [];
    names.into_iter().chain(local).map(|(name, number)| Array::pair(&name[1..], number)).collect()
}
