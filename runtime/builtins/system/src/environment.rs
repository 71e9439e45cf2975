//! The process's environment, beneath ENV.

use crate::syscall::{Text, outcome};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use tancho_vm::{Array, Str, Value, ruby};

#[ruby("Primitive::Sys.getenv")]
fn get(_: Value, name: Text) -> Option<Str> {
    std::env::var_os(OsStr::from_bytes(name.0.as_bytes())).map(|value| Str::binary(value.as_bytes()))
}

#[ruby("Primitive::Sys.setenv")]
fn set(_: Value, name: Text, value: Text) -> i64 {
    // SAFETY: only the thread that runs Ruby code uses the environment.
    outcome(unsafe { libc::setenv(name.0.as_ptr(), value.0.as_ptr(), 1) })
}

#[ruby("Primitive::Sys.unsetenv")]
fn unset(_: Value, name: Text) -> i64 {
    // SAFETY: only the thread that runs Ruby code uses the environment.
    outcome(unsafe { libc::unsetenv(name.0.as_ptr()) })
}

#[ruby("Primitive::Sys.environ")]
fn pairs(_: Value) -> Array {
    std::env::vars_os()
        .map(|(name, value)| Array::pair(Str::binary(name.as_bytes()), Str::binary(value.as_bytes())))
        .collect()
}
