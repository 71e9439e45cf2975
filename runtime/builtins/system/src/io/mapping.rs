//! Files mapped into memory, beneath IO::Buffer.

use crate::syscall::{Int, outcome};
use std::ops::Range;
use tancho_vm::{Gc, R, Str, Value, bail, class, ruby, trace_fields};

struct Mapping {
    address: *mut u8,
    size: usize,
    is_writable: bool,
}

trace_fields!(Mapping {});

impl Mapping {
    fn range(&self, offset: i64, length: usize) -> R<Range<usize>> {
        match usize::try_from(offset).ok().and_then(|start| Some(start..start.checked_add(length)?)) {
            Some(range) if range.end <= self.size => Ok(range),
            _ => bail!(INDEX_ERROR, "outside the mapping"),
        }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this owns the mapping.
        unsafe { libc::munmap(self.address.cast(), self.size) };
    }
}

#[ruby("Primitive::Sys.mmap")]
fn map(_: Value, fd: Int, size: i64, offset: i64, is_writable: bool, is_shared: bool) -> Value {
    let access = libc::PROT_READ | if is_writable { libc::PROT_WRITE } else { 0 };
    let (size, sharing) = (size as usize, if is_shared { libc::MAP_SHARED } else { libc::MAP_PRIVATE });
    // SAFETY: the kernel chooses an unused address.
    match unsafe { libc::mmap(std::ptr::null_mut(), size, access, sharing, fd.0, offset) } {
        libc::MAP_FAILED => outcome(-1).into(),
        address => Gc::new(class::OBJECT, Mapping { address: address.cast(), size, is_writable }).value(),
    }
}

#[ruby("Primitive::Buffers.mapping_read")]
fn read(_: Value, mapping: Gc<Mapping>, offset: i64, length: i64) -> R<Str> {
    let range = mapping.range(offset, length as usize)?;
    // SAFETY: the range lies in the mapping, which outlives the copy.
    let text = Str::binary(unsafe { std::slice::from_raw_parts(mapping.address.add(range.start), range.len()) });
    std::hint::black_box(mapping);
    Ok(text)
}

/// Overwrites bytes of a mapping or a String, whatever its encoding.
#[ruby("Primitive::Buffers.memory_write")]
fn write(_: Value, memory: Value, offset: i64, bytes: Str) -> R<()> {
    let source = bytes.bytes().to_vec();
    if let Some(mapping) = memory.cast::<Gc<Mapping>>().filter(|mapping| mapping.is_writable) {
        let range = mapping.range(offset, source.len())?;
        // SAFETY: the range lies in the mapping, which is writable.
        unsafe { mapping.address.add(range.start).copy_from_nonoverlapping(source.as_ptr(), range.len()) };
        return Ok(());
    }
    let text = memory.to_str()?;
    text.check_frozen()?;
    match text.bytes_mut().get_mut(offset as usize..).and_then(|rest| rest.get_mut(..source.len())) {
        Some(target) => target.copy_from_slice(&source),
        None => bail!(INDEX_ERROR, "outside the string"),
    }
    Ok(())
}
