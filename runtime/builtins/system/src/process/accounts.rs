//! Users and groups. Records are Arrays in the order of Etc's structs.

use crate::concurrency::without_lock_briefly;
use crate::syscall::{c_string, from_c_string, outcome};
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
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

/// Calls one of the C library's reentrant look-ups, which may ask a server. The record points into the buffer.
fn look_up<T>(call: impl Fn(*mut T, *mut c_char, usize, *mut *mut T) -> i32 + Sync) -> Option<(T, Vec<c_char>)> {
    without_lock_briefly(|| {
        let (mut record, mut found, mut buffer) = (MaybeUninit::uninit(), std::ptr::null_mut(), vec![0; 1024]);
        while call(record.as_mut_ptr(), buffer.as_mut_ptr(), buffer.len(), &mut found) == libc::ERANGE {
            buffer.resize(buffer.len() * 2, 0);
        }
        // SAFETY: a record that was found has been filled.
        (!found.is_null()).then(|| (unsafe { record.assume_init() }, buffer))
    })
}

/// A name, or else a number.
fn parse_key(key: Value) -> R<(Option<CString>, u32)> {
    match key.cast() {
        Some(name) => Ok((Some(c_string(name)?), 0)),
        None => Ok((None, key.to_i64()? as u32)),
    }
}

#[ruby("Primitive::Accounts.of_user")]
fn user(_: Value, key: Value) -> R<Option<Array>> {
    let (name, id) = parse_key(key)?;
    // SAFETY: `look_up` passes what the calls need, and the buffer outlives the copying.
    unsafe {
        let found = look_up(|record, buffer, size, found| match &name {
            Some(name) => libc::getpwnam_r(name.as_ptr(), record, buffer, size, found),
            None => libc::getpwuid_r(id, record, buffer, size, found),
        });
        Ok(found.as_ref().and_then(|(record, _)| user_fields(record)))
    }
}

#[ruby("Primitive::Accounts.of_group")]
fn group(_: Value, key: Value) -> R<Option<Array>> {
    let (name, id) = parse_key(key)?;
    // SAFETY: as for a user.
    unsafe {
        let found = look_up(|record, buffer, size, found| match &name {
            Some(name) => libc::getgrnam_r(name.as_ptr(), record, buffer, size, found),
            None => libc::getgrgid_r(id, record, buffer, size, found),
        });
        Ok(found.as_ref().and_then(|(record, _)| group_fields(record)))
    }
}

#[ruby("Primitive::Accounts.users")]
fn users(_: Value) -> Array {
    // SAFETY: each record is copied at once.
    unsafe {
        libc::setpwent();
        let all = std::iter::from_fn(|| user_fields(libc::getpwent())).collect();
        libc::endpwent();
        all
    }
}

#[ruby("Primitive::Accounts.groups")]
fn groups(_: Value) -> Array {
    // SAFETY: each record is copied at once.
    unsafe {
        libc::setgrent();
        let all = std::iter::from_fn(|| group_fields(libc::getgrent())).collect();
        libc::endgrent();
        all
    }
}

#[ruby("Primitive::Sys.getlogin")]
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

#[ruby("Primitive::Sys.setgroups")]
fn set_groups(_: Value, ids: Array) -> R<i64> {
    let ids = ids.iter().map(|id| Ok(id.to_i64()? as libc::gid_t)).collect::<R<Vec<_>>>()?;
    // SAFETY: the pointer and length are those of a slice.
    Ok(outcome(unsafe { libc::setgroups(ids.len() as _, ids.as_ptr()) }))
}
