//! The memory beneath IO::Buffer, which is a String or a mapping.

use crate::syscall::{Int, outcome};
use tancho_vm::{Gc, Id, R, Str, Value, bail, class, ruby, trace_fields};

struct Mapping {
    address: *mut u8,
    size: usize,
    is_writable: bool,
}

trace_fields!(Mapping {}, outside_bytes = |mapping| mapping.size);

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this owns the mapping.
        unsafe { libc::munmap(self.address.cast(), self.size) };
    }
}

/// A descriptor of -1 maps zeroes.
#[ruby("Primitive::Buffers.map")]
fn map(_: Value, fd: Int, size: i64, offset: i64, is_writable: bool, is_shared: bool) -> Value {
    let access = libc::PROT_READ | if is_writable { libc::PROT_WRITE } else { 0 };
    let sharing = if is_shared { libc::MAP_SHARED } else { libc::MAP_PRIVATE };
    let (size, flags) = (size as usize, if fd.0 < 0 { sharing | libc::MAP_ANONYMOUS } else { sharing });
    // SAFETY: the kernel chooses an unused address.
    match unsafe { libc::mmap(std::ptr::null_mut(), size, access, flags, fd.0, offset) } {
        libc::MAP_FAILED => outcome(-1).into(),
        address => Gc::new(class::OBJECT, Mapping { address: address.cast(), size, is_writable }).value(),
    }
}

#[ruby("Primitive::Buffers.address")]
fn address(_: Value, mapping: Gc<Mapping>) -> usize {
    mapping.address as usize
}

fn window(size: usize, offset: i64, length: i64) -> R<std::ops::Range<usize>> {
    match offset.checked_add(length) {
        Some(end) if offset >= 0 && length >= 0 && end as usize <= size => Ok(offset as usize..end as usize),
        _ => bail!(INDEX_ERROR, "outside the buffer's memory"),
    }
}

/// Lets `change`, which must not allocate, at a part of the memory. A String may be locked, but not frozen.
fn edit(memory: Value, offset: i64, length: i64, change: impl FnOnce(&mut [u8])) -> R<()> {
    let bytes = match memory.cast::<Gc<Mapping>>().filter(|mapping| mapping.is_writable) {
        // SAFETY: the mapping is writable, and lives until the next collection.
        Some(mapping) => unsafe { std::slice::from_raw_parts_mut(mapping.address, mapping.size) },
        None => {
            let text = memory.to_str()?;
            text.check_frozen()?;
            text.bytes_mut()
        }
    };
    window(bytes.len(), offset, length).map(|range| change(&mut bytes[range]))
}

#[ruby("Primitive::Buffers.read")]
fn read(_: Value, memory: Value, offset: i64, length: i64) -> R<Str> {
    let bytes = match memory.cast::<Gc<Mapping>>() {
        // SAFETY: the mapping is kept alive below.
        Some(mapping) => unsafe { std::slice::from_raw_parts(mapping.address, mapping.size) },
        None => memory.to_str()?.bytes(),
    };
    let range = window(bytes.len(), offset, length)?;
    Str::check_len(range.len())?;
    let text = Str::binary(&bytes[range]);
    tancho_vm::heap::keep_alive(memory);
    Ok(text)
}

/// `source` must not be the memory itself.
#[ruby("Primitive::Buffers.write")]
fn write(_: Value, memory: Value, offset: i64, source: Str) -> R<()> {
    edit(memory, offset, source.len() as i64, |bytes| bytes.copy_from_slice(source.bytes()))
}

/// Combines each byte with one of `pattern`, which repeats. The operator is `:&`, `:|`, `:^`, or else replaces.
#[ruby("Primitive::Buffers.combine")]
fn combine(_: Value, memory: Value, offset: i64, length: i64, operator: Id, pattern: Str) -> R<()> {
    fn each_pair(bytes: &mut [u8], pattern: &[u8], apply: impl Fn(u8, u8) -> u8) {
        bytes.iter_mut().zip(pattern.iter().cycle()).for_each(|(byte, &other)| *byte = apply(*byte, other));
    }
    edit(memory, offset, length, |bytes| match (&*operator.bytes(), pattern.bytes()) {
        (b"&", pattern) => each_pair(bytes, pattern, |byte, other| byte & other),
        (b"|", pattern) => each_pair(bytes, pattern, |byte, other| byte | other),
        (b"^", pattern) => each_pair(bytes, pattern, |byte, other| byte ^ other),
        (_, pattern) => each_pair(bytes, pattern, |_, other| other),
    })
}

#[ruby("Primitive::Buffers.lock")]
fn lock(_: Value, text: Str, is_locked: bool) -> R<()> {
    if is_locked {
        text.check_mutable()?;
    }
    text.set_locked(is_locked);
    Ok(())
}
