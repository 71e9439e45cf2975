//! File names, as the bytes that the system takes.

pub use crate::kernel::source::{as_path, real_path};
use std::path::Path;
use tancho_vm::{R, Str, Value, id, primitive, send};

pub type Bytes = Vec<u8>;

pub fn bytes_of(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

/// The String itself, if it needs no conversion to be a path.
pub fn plain_path(value: Value) -> Option<Str> {
    value.cast::<Str>().filter(|text| !text.bytes().contains(&0) && text.encoding().is_ascii_compatible())
}

pub fn to_path(value: Value) -> R<Str> {
    match plain_path(value) {
        Some(text) => Ok(text.frozen_copy()),
        None => send(primitive!(Files), id!("to_path"), &[value])?.to_str(),
    }
}

/// `File.expand_path`.
pub fn expand(path: &[u8]) -> Bytes {
    let (base, rest) = match path {
        [b'/', ..] => (None, path),
        [b'~', rest @ ..] if rest.starts_with(b"/") => (std::env::home_dir(), rest),
        _ => (std::env::current_dir().ok(), path),
    };
    let whole = join(bytes_of(&base.unwrap_or_default()), rest);
    let mut parts = Vec::new();
    for part in segments(&whole) {
        match part {
            b"" | b"." => {}
            b".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    [b"/", &parts.join(&b'/')[..]].concat()
}

pub fn join(folder: &[u8], name: &[u8]) -> Bytes {
    [folder.strip_suffix(b"/").unwrap_or(folder), b"/", name].concat()
}

pub fn segments(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    path.split(|&byte| byte == b'/')
}

/// The rest of `path`, if it lies in `folder`.
pub fn within<'a>(path: &'a [u8], folder: &[u8]) -> Option<&'a [u8]> {
    path.strip_prefix(folder)?.strip_prefix(b"/")
}

/// What precedes `/name` at the end of `path`.
pub fn folder_before<'a>(path: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    path.strip_suffix(name)?.strip_suffix(b"/")
}

/// Whether the name is looked up from the working folder, and not in `$LOAD_PATH`.
pub fn is_explicit(name: &[u8]) -> bool {
    [&b"/"[..], b"./", b"../", b"~/"].iter().any(|start| name.starts_with(start))
}

pub fn is_file(path: &[u8]) -> bool {
    as_path(path).metadata().is_ok_and(|found| !found.is_dir())
}
