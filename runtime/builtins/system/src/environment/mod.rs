//! The process's environment, beneath ENV. Change it only through `list`, never with `setenv` or `std::env`.

pub mod list;

use crate::syscall::Text;
use tancho_vm::{Array, Encoding, Str, Value, ruby};

const INVALID: i64 = -(libc::EINVAL as i64);

fn is_name(name: &Text) -> bool {
    !name.0.is_empty() && !name.0.as_bytes().contains(&b'=')
}

#[ruby("Primitive::Sys.getenv")]
fn get(_: Value, name: Text) -> Option<Str> {
    let value = list::lock().get(name.0.as_bytes());
    value.filter(|_| is_name(&name)).map(Str::binary)
}

#[ruby("Primitive::Sys.setenv")]
fn set(_: Value, name: Text, value: Text) -> i64 {
    is_name(&name).then(|| list::lock().set(&name.0, &value.0)).map_or(INVALID, |()| 0)
}

#[ruby("Primitive::Sys.unsetenv")]
fn unset(_: Value, name: Text) -> i64 {
    is_name(&name).then(|| list::lock().remove(name.0.as_bytes())).map_or(INVALID, |()| 0)
}

fn pairs(string: impl Fn(&[u8]) -> Str) -> Array {
    let all = list::lock().pairs();
    all.into_iter().map(|(name, value)| Array::pair(string(name), string(value))).collect()
}

#[ruby("Primitive::Sys.environ")]
fn binary_pairs(_: Value) -> Array {
    pairs(Str::binary)
}

/// A name or value as ENV gives it while there is no default internal encoding.
fn locale_string(bytes: &[u8]) -> Str {
    let locale = Encoding::locale();
    let is_foreign = locale == Encoding::US_ASCII && !bytes.is_ascii();
    let text = Str::new(bytes, if is_foreign { Encoding::BINARY } else { locale });
    text.value().freeze();
    text
}

#[ruby("Primitive::Environment.locale_pairs")]
fn locale_pairs(_: Value) -> Array {
    pairs(locale_string)
}

#[ruby("Primitive::Environment.locale_value")]
fn locale_value(_: Value, name: Str) -> Option<Str> {
    let value = list::lock().get(name.bytes());
    value.filter(|_| !name.bytes().contains(&b'=')).map(locale_string)
}
