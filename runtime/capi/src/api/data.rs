//! Data objects, and what extensions tell the collector.

use crate::boundary::{Address, IntoC, Out, Text, Word};
use crate::callback::Callback;
use crate::wrapped::{self, DataType, Wrapped};
use std::sync::atomic::Ordering::Relaxed;
use tancho_vm::{Gc, Module, R, Value, class, error, heap, vm};

/// An extension passes 0 for an object that it keeps to itself.
fn class_or_object(class: Value) -> R<Module> {
    if class == Value::FALSE { Ok(*class::OBJECT) } else { class.cast().ok_or_else(|| class.wrong_type("Class")) }
}

fn wrap(class: Value, pointer: Address, mark: Callback, free: Callback, kind: Option<&'static DataType>) -> R {
    Ok(Wrapped::allocate(class_or_object(class)?, pointer, mark, free, kind))
}

pub fn rb_data_object_wrap(class: Value, pointer: Address, mark: Callback, free: Callback) -> R {
    wrap(class, pointer, mark, free, None)
}

pub fn rb_data_typed_object_wrap(class: Value, pointer: Address, kind: Option<&'static DataType>) -> R {
    let kind = kind.ok_or_else(|| error!(ARGUMENT_ERROR, "NULL data type given"))?;
    wrap(class, pointer, kind.mark, kind.free, Some(kind))
}

pub fn rb_data_object_get(object: Value) -> R<Address> {
    let wrapped = object.cast::<Gc<Wrapped>>().filter(|wrapped| wrapped.kind.is_none());
    wrapped.map(|wrapped| wrapped.pointer.get()).ok_or_else(|| object.wrong_type("Data"))
}

pub fn rb_typeddata_inherited_p(kind: Option<&'static DataType>, ancestor: Option<&'static DataType>) -> bool {
    let mut lineage = std::iter::successors(kind, |kind| kind.parent);
    ancestor.is_some_and(|ancestor| lineage.any(|kind| std::ptr::eq(kind, ancestor)))
}

pub fn rb_typeddata_is_kind_of(object: Value, kind: Option<&'static DataType>) -> bool {
    object.cast::<Gc<Wrapped>>().is_some_and(|wrapped| rb_typeddata_inherited_p(wrapped.kind, kind))
}

pub fn rb_check_typeddata(object: Value, kind: Option<&'static DataType>) -> R<Address> {
    let wrapped = object.cast::<Gc<Wrapped>>();
    if let Some(wrapped) = wrapped.filter(|wrapped| rb_typeddata_inherited_p(wrapped.kind, kind)) {
        return Ok(wrapped.pointer.get());
    }
    let name = |kind: Option<&DataType>| Some(String::from_utf8_lossy(kind?.name.bytes().ok()?).into_owned());
    let actual = name(wrapped.and_then(|wrapped| wrapped.kind)).unwrap_or_else(|| object.type_name());
    Err(error!(TYPE_ERROR, "wrong argument type {actual} (expected {})", name(kind).unwrap_or_default()))
}

pub fn rb_gc_mark(value: Value) {
    wrapped::with_marker(|marker| marker.mark(value));
}

pub fn rb_gc_mark_maybe(word: Word) {
    wrapped::with_marker(|marker| wrapped::mark_word(marker, word));
}

pub fn rb_gc_writebarrier(holder: Value, _: Value) {
    holder.write_barrier();
}

pub fn rb_gc_register_address(variable: Out<Value>) {
    wrapped::register_variable(variable.0);
}

pub fn rb_gc_unregister_address(variable: Out<Value>) {
    wrapped::unregister_variable(variable.0);
}

pub fn rb_gc_register_mark_object(value: Value) {
    heap::keep_forever(value);
}

pub fn rb_gc() {
    heap::collect(true);
    wrapped::free_deferred();
}

pub fn rb_during_gc() -> bool {
    heap::IS_COLLECTING.load(Relaxed)
}

pub fn rb_gc_count() -> usize {
    vm().heap.stats.minor_count + vm().heap.stats.major_count
}

/// Extensions are opened globally, so the name of the one that has the symbol does not matter.
pub fn rb_ext_resolve_symbol(_: Text, symbol: Text) -> R<Address> {
    crate::loader::resolve(symbol).map(IntoC::into_c)
}
