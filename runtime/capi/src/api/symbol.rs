//! Names. One that C code has seen as an ID is never collected.

use super::string::copy_of;
use crate::boundary::{Bytes, Text};
use tancho_vm::{Encoding, Id, IdKind, R, Str, Value};

pub fn rb_intern(name: Text) -> R<Id> {
    name.id()
}

pub fn rb_intern2(name: Bytes) -> R<Id> {
    rb_intern3(name, Encoding::UTF_8)
}

pub fn rb_intern3(name: Bytes, encoding: Encoding) -> R<Id> {
    match name.get().unwrap_or_default() {
        name if name.is_ascii() && encoding.is_ascii_compatible() => Ok(Id::intern(name, encoding.0)),
        name => rb_intern_str(copy_of(name, encoding)?),
    }
}

pub fn rb_intern_str(name: Str) -> R<Id> {
    name.to_symbol()?.to_id()
}

pub fn rb_str_intern(name: Str) -> R {
    name.to_symbol()
}

pub fn rb_to_id(name: Value) -> R<Id> {
    name.to_id()
}

pub fn rb_to_symbol(name: Value) -> R {
    Ok(name.to_name()?.into())
}

pub fn rb_id2sym(name: Option<Id>) -> Value {
    name.map_or(Value::FALSE, Value::from)
}

pub fn rb_sym2id(symbol: Value) -> R<Id> {
    symbol.as_symbol().ok_or_else(|| symbol.wrong_type("symbol"))
}

pub fn rb_id2name(name: Option<Id>) -> Text {
    name.map_or(Text::NULL, |name| Text::lasting(&name.bytes()))
}

/// Extensions keep the bytes without keeping the string, which in CRuby lives as long as the name.
pub fn rb_id2str(name: Option<Id>) -> Value {
    name.map_or(Value::FALSE, crate::names::text_of)
}

pub fn rb_sym2str(symbol: Value) -> R {
    rb_sym2id(symbol).map(crate::names::text_of)
}

pub fn rb_sym_to_s(symbol: Value) -> R<Str> {
    rb_sym2id(symbol).map(Str::from)
}

/// The Symbol if there is one already, or nil.
pub fn rb_check_symbol_cstr(name: Bytes, encoding: Encoding) -> Value {
    Id::find(name.get().unwrap_or_default(), encoding.0).into()
}

pub fn rb_is_const_id(name: Id) -> bool {
    name.kind() == IdKind::Constant
}

pub fn rb_is_instance_id(name: Id) -> bool {
    name.kind() == IdKind::InstanceVariable
}

pub fn rb_is_class_id(name: Id) -> bool {
    name.kind() == IdKind::ClassVariable
}

pub fn rb_is_global_id(name: Id) -> bool {
    name.kind() == IdKind::Global
}

pub fn rb_is_local_id(name: Id) -> bool {
    name.kind() == IdKind::Local
}
