//! `String#crypt`, by the system's libcrypt, which is loaded when it is first needed.

use std::ffi::{CStr, CString, c_char, c_void};
use tancho_vm::{R, Str, Value, bail, error, id, primitive, ruby, send};

type Crypt = unsafe extern "C" fn(*const c_char, *const c_char) -> *const c_char;

fn load_crypt() -> Option<Crypt> {
    // SAFETY: the names are C strings, and `crypt` has this signature.
    unsafe {
        let library = libc::dlopen(c"libcrypt.so.1".as_ptr(), libc::RTLD_LAZY);
        std::mem::transmute::<*mut c_void, Option<Crypt>>(libc::dlsym(library, c"crypt".as_ptr()))
    }
}

#[ruby("String#crypt")]
fn crypt(this: Str, salt: Str) -> R {
    if let Some(wide) = [this, salt].into_iter().find(|text| text.encoding().min_len() > 1) {
        bail!(ARGUMENT_ERROR, "wide char encoding: {}", wide.encoding().name());
    }
    let key = CString::new(this.bytes()).map_err(|_| error!(ARGUMENT_ERROR, "string contains null byte"))?;
    let salt = salt.bytes().split(|&byte| byte == 0).next().filter(|salt| salt.len() >= 2);
    let Some(Ok(salt)) = salt.map(CString::new) else { bail!(ARGUMENT_ERROR, "salt too short (need >=2 bytes)") };
    let Some(crypt) = load_crypt() else { bail!(NOT_IMPLEMENTED_ERROR, "String#crypt needs the system's libcrypt") };
    // SAFETY: both are C strings, and the result is one or null.
    match unsafe { crypt(key.as_ptr(), salt.as_ptr()).as_ref().map(|hashed| CStr::from_ptr(hashed)) } {
        // A leading star is libcrypt's other way to fail.
        Some(hashed) if !hashed.to_bytes().starts_with(b"*") => Ok(Str::binary(hashed.to_bytes()).value()),
        _ => send(primitive!(Errnos), id!("fail_with"), &[Value::from(libc::EINVAL), "crypt".into()]),
    }
}
