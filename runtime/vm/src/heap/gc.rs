//! Rust values that live in the heap.

use super::{Header, Kind, Marker, account, allocate};
use crate::{ClassId, Handle, Id, Module, Value, vm};
use std::any::TypeId;
use std::ptr::NonNull;

/// Marks every `Value`, handle and `Gc` that a Rust value holds. `trace_fields!` writes it.
pub trait Trace {
    fn trace(&self, marker: &mut Marker);

    /// About how much memory it owns outside the heap. Once it is old, no minor collection can free that.
    fn outside_bytes(&self) -> usize {
        0
    }
}

/// Implements `Trace` for a struct by naming the fields that hold Ruby values: `trace_fields!(Pair { a, b })`.
/// A function for `outside_bytes` may follow.
#[macro_export]
macro_rules! trace_fields {
    ($type:ty { $($field:tt),* $(,)? } $(, outside_bytes = $measure:expr)?) => {
        impl $crate::Trace for $type {
            fn trace(&self, _marker: &mut $crate::Marker) {
                $($crate::Trace::trace(&self.$field, _marker);)*
            }

            $(fn outside_bytes(&self) -> usize {
                let measure: fn(&Self) -> usize = $measure;
                measure(self)
            })?
        }
    };
}

impl<T: Trace> Trace for Option<T> {
    fn trace(&self, marker: &mut Marker) {
        self.iter().for_each(|item| item.trace(marker));
    }
}

impl<T: Trace> Trace for [T] {
    fn trace(&self, marker: &mut Marker) {
        self.iter().for_each(|item| item.trace(marker));
    }
}

impl<T: Trace> Trace for Vec<T> {
    fn trace(&self, marker: &mut Marker) {
        self[..].trace(marker);
    }
}

impl<T: Trace> Trace for std::collections::VecDeque<T> {
    fn trace(&self, marker: &mut Marker) {
        self.iter().for_each(|item| item.trace(marker));
    }
}

impl<T: Trace + ?Sized> Trace for Box<T> {
    fn trace(&self, marker: &mut Marker) {
        (**self).trace(marker);
    }
}

impl<A: Trace, B: Trace> Trace for (A, B) {
    fn trace(&self, marker: &mut Marker) {
        self.0.trace(marker);
        self.1.trace(marker);
    }
}

impl<T: Trace, S> Trace for indexmap::IndexMap<Id, T, S> {
    fn trace(&self, marker: &mut Marker) {
        self.values().for_each(|item| item.trace(marker));
    }
}

struct VTable {
    type_id: TypeId,
    trace: unsafe fn(*mut NativeCell<()>, &mut Marker),
    outside_bytes: unsafe fn(*mut NativeCell<()>) -> usize,
    drop: unsafe fn(*mut NativeCell<()>),
}

#[repr(C)]
pub(crate) struct NativeCell<T> {
    header: Header,
    vtable: &'static VTable,
    pub data: T,
}

impl<T: Trace + 'static> NativeCell<T> {
    const VTABLE: &VTable = &VTable {
        type_id: TypeId::of::<T>(),
        // SAFETY: these are called only with the cell that holds this table.
        trace: |cell, marker| unsafe { (*cell.cast::<Self>()).data.trace(marker) },
        outside_bytes: |cell| unsafe { (*cell.cast::<Self>()).data.outside_bytes() },
        drop: |cell| unsafe { (&raw mut (*cell.cast::<Self>()).data).drop_in_place() },
    };
}

impl NativeCell<()> {
    pub(super) unsafe fn trace_erased(cell: *mut Self, marker: &mut Marker) {
        // SAFETY: the caller passes a live native cell.
        unsafe { ((*cell).vtable.trace)(cell, marker) }
    }

    pub(super) unsafe fn outside_bytes_erased(cell: *mut Self) -> usize {
        // SAFETY: the caller passes a live native cell.
        unsafe { ((*cell).vtable.outside_bytes)(cell) }
    }

    pub(super) unsafe fn drop_erased(cell: *mut Self) {
        // SAFETY: the caller passes a native cell that is never used again.
        unsafe { ((*cell).vtable.drop)(cell) }
    }
}

pub(crate) fn allocate_native<T: Trace + 'static>(header: Header, data: T) -> NonNull<NativeCell<T>> {
    const { assert!(align_of::<T>() <= align_of::<Header>(), "cells are aligned to 8 bytes: box the field") };
    account(data.outside_bytes());
    // `data` may hold values in memory that is not scanned, so it stands in as a root while the cell is found.
    // SAFETY: the root is removed before `data` moves.
    vm().unborn = Some(&raw const data as *const dyn Trace);
    let cell = allocate(size_of::<NativeCell<T>>()).0.cast::<NativeCell<T>>();
    vm().unborn = None;
    // SAFETY: the cell is fresh and large enough.
    unsafe { cell.write(NativeCell { header, vtable: NativeCell::<T>::VTABLE, data }) };
    if std::mem::needs_drop::<T>() {
        vm().heap.young_natives.push(cell.cast());
    }
    cell
}

/// A Rust value in the heap: an instance of a Ruby class, or a part of the VM.
///
/// `T`'s destructor runs inside the collector, so it must not touch or allocate Ruby objects.
#[repr(transparent)]
pub struct Gc<T>(NonNull<NativeCell<T>>);

impl<T: Trace + 'static> Gc<T> {
    /// An instance of `class`.
    pub fn new(class: impl Into<Module>, data: T) -> Gc<T> {
        let class = class.into();
        let object = Gc(allocate_native(Header::new(Kind::Native, 0, class.id()), data));
        super::keep_alive(class);
        object
    }

    pub(crate) fn with_header(flags: u32, class: ClassId, data: T) -> Gc<T> {
        Gc(allocate_native(Header::new(Kind::Native, flags, class), data))
    }

    /// An object without a class, which Ruby code must never be given.
    pub fn internal(data: T) -> Gc<T> {
        Gc::with_header(0, ClassId::INTERNAL, data)
    }
}

impl<T> Gc<T> {
    pub const DATA_OFFSET: usize = std::mem::offset_of!(NativeCell<T>, data);

    #[inline(always)]
    pub fn value(self) -> Value {
        // SAFETY: the cell is live.
        unsafe { Value::from_bits(self.0.as_ptr() as u64) }
    }

    /// The data, for as long as something keeps the object alive; this reference does.
    #[inline(always)]
    pub fn get<'a>(self) -> &'a T {
        // SAFETY: interior pointers are roots.
        unsafe { &(*self.0.as_ptr()).data }
    }

    /// The data, after the write barrier. Do not hold the reference across a call that may run Ruby code.
    #[inline(always)]
    pub fn edit<'a>(self) -> &'a mut T {
        self.value().write_barrier();
        // SAFETY: one thread runs Ruby code, and interior pointers are roots.
        unsafe { &mut (*self.0.as_ptr()).data }
    }

    /// # Safety
    /// `address` must be that of a live `Gc<T>`.
    #[inline(always)]
    pub unsafe fn from_address(address: usize) -> Gc<T> {
        // SAFETY: the caller's promise.
        Gc(unsafe { NonNull::new_unchecked(address as *mut _) })
    }
}

impl<T> Clone for Gc<T> {
    #[inline(always)]
    fn clone(&self) -> Gc<T> {
        *self
    }
}

impl<T> Copy for Gc<T> {}

impl<T> PartialEq for Gc<T> {
    #[inline(always)]
    fn eq(&self, other: &Gc<T>) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Gc<T> {}

impl<T> std::ops::Deref for Gc<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.get()
    }
}

impl<T> From<Gc<T>> for Value {
    #[inline(always)]
    fn from(object: Gc<T>) -> Value {
        object.value()
    }
}

impl<T: 'static> Handle for Gc<T> {
    #[inline]
    fn cast(value: Value) -> Option<Gc<T>> {
        let cell = value.bits() as *mut NativeCell<()>;
        // SAFETY: a native cell has a table, and the table tells the type.
        unsafe {
            (value.is_kind(Kind::Native) && (*cell).vtable.type_id == TypeId::of::<T>())
                .then(|| Gc::from_address(cell as usize))
        }
    }
}

impl<T> Trace for Gc<T> {
    #[inline]
    fn trace(&self, marker: &mut Marker) {
        marker.mark(self.value());
    }
}
