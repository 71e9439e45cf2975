//! What any object can be asked.

use crate::boundary::{Never, Text};
use crate::wrapped::Wrapped;
use std::cell::Cell;
use tancho_vm::heap::Kind;
use tancho_vm::{
    Array, ClassId, Gc, Hash, Id, Module, Proc, R, Str, Value, bail, call, class, error, id, shared, try_send,
};

const T_OBJECT: i32 = 0x01;
const T_DATA: i32 = 0x0c;

/// The names that messages give to the numbers of `ruby_value_type`.
#[rustfmt::skip]
const TYPE_NAMES: [&str; 0x17] = [
    "none", "Object", "Class", "Module", "Float", "String", "Regexp", "Array", "Hash", "Struct", "Integer", "File", "Data",
    "MatchData", "Complex", "Rational", "", "nil", "true", "false", "Symbol", "Integer", "undef",
];

/// The core classes whose instances are not T_OBJECT in CRuby, nor a kind of cell here.
const TYPES_BY_CLASS: [(ClassId, i32); 10] = [
    (class::REGEXP, 0x06),
    (class::STRUCT, 0x09),
    (class::DATA, 0x09),
    (class::RANGE, 0x09),
    (class::INTEGER, 0x0a),
    (class::IO, 0x0b),
    (class::MATCH_DATA, 0x0d),
    (class::COMPLEX, 0x0e),
    (class::RATIONAL, 0x0f),
    (class::ENUMERATOR, T_DATA),
];

/// Built-in classes whose instances may be plain objects here, and are T_DATA in CRuby.
#[rustfmt::skip]
const OPAQUE_CLASSES: [&str; 12] = [
    "BigDecimal", "Date", "Digest::Base", "Dir", "File::Stat", "Monitor", "Process::Status", "Set", "StringIO",
    "ThreadGroup", "Zlib::GzipFile", "Zlib::ZStream",
];

pub fn rb_tancho_type(value: Value) -> i32 {
    match value {
        Value::NIL => 0x11,
        Value::TRUE => 0x12,
        Value::FALSE => 0x13,
        Value::UNDEF => 0x16,
        _ if value.is_symbol() => 0x14,
        _ if value.is_fixnum() => 0x15,
        _ if value.is_float() => 0x04,
        _ if value.is::<Str>() => 0x05,
        _ if value.is::<Array>() => 0x07,
        _ if value.is::<Hash>() => 0x08,
        _ if let Some(module) = value.cast::<Module>() => 0x03 - module.is_class() as i32,
        _ => type_by_class(value),
    }
}

fn type_by_class(value: Value) -> i32 {
    const WAYS: usize = 64;
    shared! {
        static KNOWN: [Cell<Option<(u64, i32)>>; WAYS] = const { [const { Cell::new(None) }; WAYS] };
    }
    let type_of = |class: Module| {
        let is_opaque = || class.data().name.is_some_and(|name| OPAQUE_CLASSES.contains(&&*name.to_text()));
        let row = TYPES_BY_CLASS.iter().find(|&&(known, _)| known == class.id());
        row.map(|&(_, number)| number).or_else(|| is_opaque().then_some(T_DATA))
    };
    let class = value.class_id();
    let known = KNOWN.with(|known| {
        let way = &known[class.index() as usize / 2 % WAYS];
        let cached = way.get().filter(|&(other, _)| other == class.stamp()).map(|(_, number)| number);
        let number = cached.unwrap_or_else(|| class.lineage().find_map(type_of).unwrap_or(T_OBJECT));
        way.set(Some((class.stamp(), number)));
        number
    });
    if known == T_OBJECT && !value.is_kind(Kind::Object) { T_DATA } else { known }
}

pub fn rb_unexpected_type(value: Value, expected: i32) -> R<Never> {
    Err(value.wrong_type(TYPE_NAMES.get(expected as usize).unwrap_or(&"unknown")))
}

/// Only an untyped data object counts as T_DATA here.
pub fn rb_check_type(value: Value, expected: i32) -> R<()> {
    let is_untyped = || value.cast::<Gc<Wrapped>>().is_some_and(|wrapped| wrapped.kind.is_none());
    if rb_tancho_type(value) != expected || (expected == T_DATA && !is_untyped()) {
        rb_unexpected_type(value, expected)?;
    }
    Ok(())
}

fn convert(value: Value, expected: i32, type_name: Text, method: Text, is_required: bool) -> R {
    if rb_tancho_type(value) == expected && (is_required || expected != T_DATA) {
        return Ok(value);
    }
    let (type_name, method) = (String::from_utf8_lossy(type_name.bytes()?), method.id()?);
    match try_send(value, method, &[])? {
        Some(result) if rb_tancho_type(result) == expected => Ok(result),
        None | Some(Value::NIL) if !is_required => Ok(Value::NIL),
        Some(result) => Err(value.bad_conversion(&type_name, method, result)),
        None if [id!("to_int"), id!("to_ary"), id!("to_str"), id!("to_hash"), id!("to_io")].contains(&method) => {
            Err(value.no_conversion(&type_name))
        }
        None => bail!(TYPE_ERROR, "can't convert {} into {type_name}", value.type_name()),
    }
}

pub fn rb_convert_type(value: Value, expected: i32, type_name: Text, method: Text) -> R {
    convert(value, expected, type_name, method, true)
}

pub fn rb_check_convert_type(value: Value, expected: i32, type_name: Text, method: Text) -> R {
    convert(value, expected, type_name, method, false)
}

pub fn rb_check_to_integer(value: Value, method: Text) -> R<Option<Value>> {
    Ok(if value.is_integer() {
        Some(value)
    } else {
        try_send(value, method.id()?, &[])?.filter(|result| result.is_integer())
    })
}

pub fn rb_class_of(value: Value) -> Module {
    value.cast().map_or(
        *value.class_id(),
        |module: Module| if module.is_class() { module.metaclass() } else { *module.class_id() },
    )
}

pub fn rb_obj_class(value: Value) -> Module {
    value.class()
}

pub fn rb_obj_classname(value: Value) -> Text {
    Text::lasting(value.class().to_string().as_bytes())
}

pub fn rb_singleton_class(value: Value) -> R<Module> {
    value.singleton_class()
}

fn required_module(module: Value) -> R<Module> {
    module.cast().ok_or_else(|| error!(TYPE_ERROR, "class or module required"))
}

pub fn rb_obj_is_kind_of(value: Value, module: Value) -> R {
    Ok(value.is_a(required_module(module)?).into())
}

pub fn rb_obj_is_instance_of(value: Value, module: Value) -> R {
    Ok((value.class() == required_module(module)?).into())
}

pub fn rb_obj_is_proc(value: Value) -> Value {
    value.is::<Proc>().into()
}

pub fn rb_respond_to(value: Value, name: Id) -> R<bool> {
    call::responds_to(value, name, false)
}

pub fn rb_obj_respond_to(value: Value, name: Id, include_private: bool) -> R<bool> {
    call::responds_to(value, name, include_private)
}

pub fn rb_equal(left: Value, right: Value) -> R {
    Ok((left == right || left.equals(right)?).into())
}

pub fn rb_eql(left: Value, right: Value) -> R<bool> {
    Ok(left == right || left.eql(right)?)
}

pub fn rb_inspect(value: Value) -> R<Str> {
    value.inspect()
}

pub fn rb_any_to_s(value: Value) -> Value {
    value.default_description().into()
}

pub fn rb_obj_freeze(value: Value) -> Value {
    if let Some(text) = value.cast::<Str>() {
        text.set_chilled(false);
    }
    value.own_singleton().inspect(|singleton| _ = singleton.freeze());
    value.freeze()
}

pub fn rb_obj_frozen_p(value: Value) -> Value {
    value.is_frozen().into()
}

pub fn rb_check_frozen(value: Value) -> R<()> {
    value.check_frozen()
}

pub fn rb_error_frozen_object(value: Value) -> R<Never> {
    Err(error::frozen_error(value))
}

pub fn rb_obj_alloc(class: Module) -> R {
    class.allocate()
}
