//! Paths as text.

use std::os::unix::ffi::OsStringExt;
use tancho_vm::{Array, Encoding, R, Str, Value, bail, guard_recursion, id, primitive, ruby, send, try_send};

fn check_encoding(path: Str) -> R<Str> {
    if !path.encoding().is_ascii_compatible() {
        bail!(COMPATIBILITY_ERROR, "path name must be ASCII-compatible ({}): {}", path.encoding(), path.inspect()?);
    }
    Ok(path)
}

/// A String, by `to_path` or `to_str`, that can name a file. It is not copied.
pub fn to_path(value: Value) -> R<Str> {
    let path = match value.cast() {
        Some(path) => path,
        None => try_send(value, id!("to_path"), &[])?.unwrap_or(value).to_str()?,
    };
    if check_encoding(path)?.bytes().contains(&0) {
        bail!(ARGUMENT_ERROR, "path name contains null byte");
    }
    Ok(path)
}

#[ruby("Primitive::Files.to_path", "File.path")]
fn path(_: Value, value: Value) -> R<Str> {
    Ok(to_path(value)?.copy())
}

fn without_trailing_slashes(path: &[u8]) -> &[u8] {
    &path[..path.iter().rposition(|&byte| byte != b'/').map_or(0, |last| last + 1)]
}

fn without_leading_slashes(path: &[u8]) -> &[u8] {
    &path[path.iter().take_while(|&&byte| byte == b'/').count()..]
}

fn last_component(path: &[u8]) -> &[u8] {
    match without_trailing_slashes(path) {
        [] => &path[..path.len().min(1)],
        trimmed => &trimmed[memchr::memrchr(b'/', trimmed).map_or(0, |slash| slash + 1)..],
    }
}

/// Where the last `mark` of a name is, not counting leading dots.
fn extension_start(name: &[u8], mark: u8) -> Option<usize> {
    let dots = name.iter().take_while(|&&byte| byte == b'.').count();
    memchr::memrchr(mark, &name[dots..]).map(|at| dots + at)
}

#[ruby("File.basename")]
fn basename(_: Value, path: Value, suffix: Option<Str>) -> R<Str> {
    let (suffix, path) = (suffix.map(check_encoding).transpose()?, to_path(path)?);
    let name = last_component(path.bytes());
    let end = match suffix.filter(|&suffix| path.compatible_encoding(suffix).is_some()).map(Str::bytes) {
        Some([mark, b'*']) => extension_start(name, *mark),
        Some(suffix) => {
            name.strip_suffix(suffix).map(<[u8]>::len).filter(|&end| path.encoding().char_start(name, end) == end)
        }
        None => None,
    };
    Ok(Str::new(&name[..end.filter(|&end| end > 0).unwrap_or(name.len())], path.encoding()))
}

#[ruby("File.extname")]
fn extname(_: Value, path: Value) -> R<Str> {
    let path = to_path(path)?;
    let name = last_component(path.bytes());
    Ok(extension_start(name, b'.').map_or_else(|| Str::binary(b""), |dot| Str::new(&name[dot..], path.encoding())))
}

#[ruby("File.dirname")]
fn dirname(_: Value, path: Value, levels: Option<i64>) -> R<Str> {
    let levels = levels.unwrap_or(1);
    if levels < 0 {
        bail!(ARGUMENT_ERROR, "negative level: {levels}");
    }
    let path = to_path(path)?;
    let relative = without_leading_slashes(path.bytes());
    let mut kept = relative;
    for _ in 0..levels.min(relative.len() as i64) {
        let trimmed = without_trailing_slashes(kept);
        kept = without_trailing_slashes(&trimmed[..memchr::memrchr(b'/', trimmed).unwrap_or(0)]);
    }
    let root: &[u8] = if relative.len() < path.len() {
        b"/"
    } else if kept.is_empty() {
        b"."
    } else {
        b""
    };
    Ok(Str::new(&[root, kept].concat(), path.encoding()))
}

#[ruby("File.join")]
fn join(_: Value, parts: &[Value]) -> R<Str> {
    join_parts(&mut parts.iter().copied())
}

fn join_parts(parts: &mut dyn Iterator<Item = Value>) -> R<Str> {
    let joined = Str::binary(b"");
    for (index, part) in parts.enumerate() {
        let part = match (part.cast::<Array>(), part.cast::<Str>()) {
            (Some(nested), _) => guard_recursion(id!("join"), part, Value::NIL, |again| {
                if again { bail!(ARGUMENT_ERROR, "recursive array") } else { join_parts(&mut nested.iter()) }
            })?,
            (_, Some(text)) if check_encoding(text)?.bytes().contains(&0) => {
                bail!(ARGUMENT_ERROR, "string contains null byte")
            }
            _ => to_path(part)?,
        };
        if index == 0 {
            joined.set_encoding(part.encoding());
        } else if part.bytes().starts_with(b"/") {
            joined.resize(without_trailing_slashes(joined.bytes()).len());
        } else if !joined.bytes().ends_with(b"/") {
            joined.push_bytes(b"/");
        }
        joined.append(part)?;
    }
    Ok(joined)
}

/// Resolves `.`, `..` and repeated slashes in `relative`, and adds it to an absolute path.
fn descend(absolute: &mut Vec<u8>, relative: &[u8]) {
    let root = absolute.len() - without_leading_slashes(absolute).len();
    for component in relative.split(|&byte| byte == b'/') {
        match component {
            b"" | b"." => {}
            b".." => absolute.truncate(memchr::memrchr(b'/', absolute).unwrap_or(0).max(root)),
            name if absolute.len() == root => absolute.extend_from_slice(name),
            name => absolute.extend([b"/", name].concat()),
        }
    }
}

fn make_absolute(path: Value, base: Option<Value>, expands_home: bool) -> R<Str> {
    let path = to_path(path)?.copy();
    let (mut relative, mut encoding) = (path.bytes(), path.encoding());
    let mut absolute = if expands_home && relative.starts_with(b"~") {
        let end = memchr::memchr(b'/', relative).unwrap_or(relative.len());
        let home = send(primitive!(Files), id!("absolute_home"), &[path.part(1, end - 1).value()])?;
        relative = &relative[end..];
        make_absolute(home, None, false)?.bytes().to_vec()
    } else if relative.starts_with(b"/") {
        relative[..relative.len() - without_leading_slashes(relative).len()].to_vec()
    } else if let Some(base) = base.and_then(Value::non_nil) {
        let base = make_absolute(base, None, expands_home)?;
        encoding = path.check_compatible(base)?;
        base.bytes().to_vec()
    } else {
        let current = std::env::current_dir();
        let current = current.map_err(|error| crate::errno::raise(error.raw_os_error().unwrap_or(0), "getcwd", ""))?;
        current.into_os_string().into_vec()
    };
    descend(&mut absolute, relative);
    if encoding == Encoding::US_ASCII {
        encoding = Encoding::default_external();
    }
    check_encoding(Str::new(b"", Encoding::default_external()))?;
    Ok(Str::new(&absolute, encoding))
}

#[ruby("File.expand_path")]
fn expand_path(_: Value, path: Value, base: Option<Value>) -> R<Str> {
    make_absolute(path, base, true)
}

#[ruby("File.absolute_path")]
fn absolute_path(_: Value, path: Value, base: Option<Value>) -> R<Str> {
    make_absolute(path, base, false)
}
