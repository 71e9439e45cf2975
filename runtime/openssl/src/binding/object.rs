//! C objects that the collector owns.

use super::Pointer;
use std::any::TypeId;
use std::marker::PhantomData;
use tancho_vm::{Gc, R, Trace, Value, bail, class, id, trace_fields};

/// A type of the C library.
pub trait Kind: 'static {
    const NAME: &str;
    /// About how much memory one holds.
    const BYTES: usize;

    /// # Safety
    /// The caller must own the object.
    unsafe fn free(pointer: Pointer);
}

pub trait Duplicable: Kind {
    /// A copy, or another reference. Null if that fails.
    ///
    /// # Safety
    /// The object must be live.
    unsafe fn duplicate(pointer: Pointer) -> Pointer;
}

pub struct Object {
    /// Null once a loan has ended.
    pub pointer: Pointer,
    kind: TypeId,
    free: Option<unsafe fn(Pointer)>,
    bytes: usize,
    /// Objects that this one points to without owning them.
    pub kept: Vec<Value>,
}

trace_fields!(Object { kept }, outside_bytes = |object| object.bytes);

/// A handle is frozen, so that its owner alone decides whether Ractors may share it.
pub fn handle<T: Trace + 'static>(data: T) -> Gc<T> {
    let handle = Gc::new(class::OBJECT, data);
    handle.value().freeze();
    handle
}

impl Object {
    fn new(pointer: Pointer, kind: TypeId, free: Option<unsafe fn(Pointer)>, bytes: usize) -> Gc<Object> {
        handle(Object { pointer, kind, free, bytes, kept: Vec::new() })
    }

    /// # Safety
    /// `pointer` must be to a `K` that the caller owns.
    pub unsafe fn owning<K: Kind>(pointer: Pointer) -> Gc<Object> {
        Object::new(pointer, TypeId::of::<K>(), Some(K::free), K::BYTES)
    }

    /// # Safety
    /// `pointer` must be to a `K` that lives for as long as the result is used.
    pub unsafe fn borrowing<K: Kind>(pointer: Pointer) -> Gc<Object> {
        Object::new(pointer, TypeId::of::<K>(), None, 0)
    }

    /// `value` is an `Object`, or an instance of one of the library's classes, which has that as its `@__handle`.
    pub fn of<K: Kind>(value: Value) -> R<Gc<Object>> {
        Object::of_kind(value, TypeId::of::<K>(), K::NAME)
    }

    fn of_kind(value: Value, kind: TypeId, name: &str) -> R<Gc<Object>> {
        match value.cast::<Gc<Object>>().or_else(|| value.ivar(id!("%handle")).cast()) {
            Some(object) if object.kind == kind && !object.pointer.is_null() => Ok(object),
            Some(object) if object.kind == kind => bail!(RUNTIME_ERROR, "{name} is out of scope!"),
            _ => Err(value.wrong_type(&format!("OpenSSL/{name}"))),
        }
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        if let Some(free) = self.free {
            // SAFETY: it owns the object.
            unsafe { free(self.pointer) };
        }
    }
}

/// A C object that lasts for one call.
pub struct Temporary<K: Kind>(pub Pointer, PhantomData<K>);

impl<K: Kind> Temporary<K> {
    /// # Safety
    /// `pointer` must be to a `K` that the caller owns, or null if there was no memory for one.
    pub unsafe fn new(pointer: Pointer) -> R<Temporary<K>> {
        if pointer.is_null() { Err(tancho_vm::error::no_memory()) } else { Ok(Temporary(pointer, PhantomData)) }
    }
}

impl<K: Kind> Drop for Temporary<K> {
    fn drop(&mut self) {
        // SAFETY: it owns the object.
        unsafe { K::free(self.0) }
    }
}

/// # Safety
/// `stack` must be null, or a stack that owns its `K`s.
pub unsafe fn empty_stack<K: Kind>(stack: Pointer) {
    // SAFETY: the caller's promise.
    unsafe {
        while openssl_sys::OPENSSL_sk_num(stack.cast()) > 0 {
            K::free(openssl_sys::OPENSSL_sk_pop(stack.cast()));
        }
    }
}
