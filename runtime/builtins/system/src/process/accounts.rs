//! Users and groups, and what else Etc tells about the system. Records are Arrays in the order of Etc's structs.

use crate::syscall::{Int, c_string, from_c_string, outcome};
use tancho_vm::{Array, R, Str, Value, ruby};

/// # Safety
/// `record` must be null, or fresh from the C library.
unsafe fn user_fields(record: *const libc::passwd) -> Option<Array> {
    // SAFETY: the caller's promise.
    unsafe {
        let (user, text) = (record.as_ref()?, |text| Value::from(from_c_string(text)));
        let (uid, gid) = (Value::fixnum(user.pw_uid.into()), Value::fixnum(user.pw_gid.into()));
        let fields = [
            text(user.pw_name),
            text(user.pw_passwd),
            uid,
            gid,
            text(user.pw_gecos),
            text(user.pw_dir),
            text(user.pw_shell),
        ];
        Some(Array::from_slice(&fields))
    }
}

/// # Safety
/// `record` must be null, or fresh from the C library.
unsafe fn group_fields(record: *const libc::group) -> Option<Array> {
    // SAFETY: the caller's promise. The list of members ends in a null pointer.
    unsafe {
        let (group, text) = (record.as_ref()?, |text| Value::from(from_c_string(text)));
        let members: Array = (0..).map_while(|at| from_c_string(group.gr_mem.add(at).read_unaligned())).collect();
        Some(Array::from_slice(&[
            text(group.gr_name),
            text(group.gr_passwd),
            Value::fixnum(group.gr_gid.into()),
            members.value(),
        ]))
    }
}

/// By name or number.
#[ruby("Primitive.account_of_user")]
fn user(_: Value, key: Value) -> R<Option<Array>> {
    // SAFETY: the record is copied at once.
    Ok(unsafe {
        user_fields(match key.cast() {
            Some(name) => libc::getpwnam(c_string(name)?.as_ptr()),
            None => libc::getpwuid(key.to_i64()? as _),
        })
    })
}

/// By name or number.
#[ruby("Primitive.account_of_group")]
fn group(_: Value, key: Value) -> R<Option<Array>> {
    // SAFETY: the record is copied at once.
    Ok(unsafe {
        group_fields(match key.cast() {
            Some(name) => libc::getgrnam(c_string(name)?.as_ptr()),
            None => libc::getgrgid(key.to_i64()? as _),
        })
    })
}

#[ruby("Primitive.account_users")]
fn users(_: Value) -> Array {
    // SAFETY: each record is copied at once.
    unsafe {
        libc::setpwent();
        let all = std::iter::from_fn(|| user_fields(libc::getpwent())).collect();
        libc::endpwent();
        all
    }
}

#[ruby("Primitive.account_groups")]
fn groups(_: Value) -> Array {
    // SAFETY: each record is copied at once.
    unsafe {
        libc::setgrent();
        let all = std::iter::from_fn(|| group_fields(libc::getgrent())).collect();
        libc::endgrent();
        all
    }
}

#[ruby("Primitive.sys_getlogin")]
fn login(_: Value) -> Option<Str> {
    // SAFETY: getlogin gives null or a string.
    unsafe { from_c_string(libc::getlogin()) }
}

#[ruby("Process#groups", module_function)]
fn own_groups(_: Value) -> Array {
    // SAFETY: the first call only counts, and the second is told the room.
    unsafe {
        let mut ids = vec![0; libc::getgroups(0, std::ptr::null_mut()).max(0) as usize];
        let count = libc::getgroups(ids.len() as _, ids.as_mut_ptr());
        ids.into_iter().take(count.max(0) as usize).map(i64::from).collect()
    }
}

#[ruby("Primitive.sys_setgroups")]
fn set_groups(_: Value, ids: Array) -> R<i64> {
    let ids = ids.iter().map(|id| Ok(id.to_i64()? as libc::gid_t)).collect::<R<Vec<_>>>()?;
    // SAFETY: the pointer and length are those of a slice.
    Ok(outcome(unsafe { libc::setgroups(ids.len() as _, ids.as_ptr()) }))
}

#[ruby("Primitive.sys_uname")]
fn system_names(_: Value) -> Array {
    // SAFETY: the structure is all bytes, and the call fills it with strings.
    unsafe {
        let mut names: libc::utsname = std::mem::zeroed();
        libc::uname(&mut names);
        let fields = [&names.sysname, &names.nodename, &names.release, &names.version, &names.machine];
        fields.into_iter().map(|field| from_c_string(field.as_ptr())).collect()
    }
}

#[ruby("Primitive.processor_count")]
fn processor_count(_: Value) -> i64 {
    std::thread::available_parallelism().map_or(1, |count| count.get() as i64)
}

/// `[result]`, which is nil where there is no limit or value, or else the negated errno.
fn configured(ask: impl FnOnce() -> Option<Value>) -> Value {
    // SAFETY: the call takes only an integer. Only a change from its errno tells of a failure.
    unsafe { libc::fchdir(-1) };
    match ask() {
        None if crate::errno::last() != libc::EBADF => outcome(-1).into(),
        answer => Array::from_slice(&[answer.into()]).value(),
    }
}

#[ruby("Primitive.sys_sysconf")]
fn system_limit(_: Value, name: Int) -> Value {
    // SAFETY: the call takes only an integer.
    configured(|| Some(unsafe { libc::sysconf(name.0) }).filter(|&limit| limit != -1).map(Value::from))
}

#[ruby("Primitive.sys_fpathconf")]
fn file_limit(_: Value, fd: Int, name: Int) -> Value {
    // SAFETY: the call takes only integers.
    configured(|| Some(unsafe { libc::fpathconf(fd.0, name.0) }).filter(|&limit| limit != -1).map(Value::from))
}

#[ruby("Primitive.sys_confstr")]
fn system_string(_: Value, name: Int) -> Value {
    let mut text = [0; 4096];
    // SAFETY: the call is told the room, and ends the string within it.
    configured(|| unsafe {
        (libc::confstr(name.0, text.as_mut_ptr(), text.len()) > 0).then(|| from_c_string(text.as_ptr()).into())
    })
}

/// The names that `sysconf`, `confstr` and `pathconf` take.
#[ruby("Primitive.configuration_names")]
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
