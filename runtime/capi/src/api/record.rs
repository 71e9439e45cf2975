//! Instances of Struct and Data.

use tancho_vm::record::Layout;
use tancho_vm::{Array, Gc, Id, Module, R, Str, Value, bail, class, error, heap, id, shared};

fn layout(class: Module) -> R<Gc<Layout>> {
    let of_range = || class.inherits(*class::RANGE).then(|| RANGE_LAYOUT.with(|layout| *layout));
    Layout::of(class).or_else(of_range).ok_or_else(|| error!(TYPE_ERROR, "uninitialized struct"))
}

shared! {
    /// To C, a Range is a struct too.
    static RANGE_LAYOUT: Gc<Layout> = heap::keep_forever(Gc::internal(Layout {
        names: vec![id!("begin"), id!("end"), id!("excl")],
        variables: vec![id!("%begin"), id!("%end"), id!("%exclusive")],
        shape: None,
        keyword_init: None,
        is_data: false,
    }));
}

/// The hidden variable of the member that an index, Symbol or String names.
fn variable(record: Value, key: Value) -> R<Id> {
    let layout = layout(record.class())?;
    if key.is_symbol() || key.is::<Str>() {
        let name = key.to_id()?;
        let index = layout.names.iter().position(|&member| member == name);
        let missing = || error::name_error(record, name, format!("no member '{name}' in struct"));
        return Ok(layout.variables[index.ok_or_else(missing)?]);
    }
    let (index, size) = (key.to_i64()?, layout.variables.len());
    let found = layout.variables.get(if index < 0 { index + size as i64 } else { index } as usize);
    let side = if index < 0 { "small" } else { "large" };
    found.copied().ok_or_else(|| error!(INDEX_ERROR, "offset {index} too {side} for struct(size:{size})"))
}

pub fn rb_struct_aref(record: Value, key: Value) -> R {
    Ok(record.ivar(variable(record, key)?))
}

pub fn rb_struct_aset(record: Value, key: Value, value: Value) -> R {
    record.set_ivar(variable(record, key)?, value).map(|()| value)
}

pub fn rb_struct_getmember(record: Value, name: Id) -> R {
    rb_struct_aref(record, name.into())
}

pub fn rb_struct_size(record: Value) -> R {
    Ok(layout(record.class())?.names.len().into())
}

pub fn rb_struct_s_members(class: Module) -> R {
    Ok(layout(class)?.names.iter().copied().collect::<Array>().freeze())
}

pub fn rb_struct_members(record: Value) -> R {
    rb_struct_s_members(record.class())
}

pub fn rb_struct_initialize(record: Value, values: Array) -> R {
    let layout = layout(record.class())?;
    if values.len() > layout.variables.len() {
        bail!(ARGUMENT_ERROR, "struct size differs");
    }
    layout.variables.iter().enumerate().try_for_each(|(index, &name)| record.set_ivar(name, values.get(index)))?;
    if layout.is_data {
        record.freeze();
    }
    Ok(Value::NIL)
}
