//! Mixing modules in, and comparing them by ancestry.

use tancho_vm::{Array, Id, Module, R, Value, bail, class, error, id, ruby, send};

pub(super) fn plain_module(value: Value) -> R<Module> {
    value.cast().filter(|&module| !Module::is_class(module)).ok_or_else(|| value.wrong_type("Module"))
}

/// Sends `action` and then `hook` to each module, the last first.
pub fn mix_in(target: Value, modules: &[Value], refusal: &str, action: Id, hook: Id) -> R {
    if modules.is_empty() {
        return Err(error::arity_error(0, 1, None));
    }
    for &module in modules {
        if plain_module(module)?.refined().is_some() {
            bail!(TYPE_ERROR, "{refusal}");
        }
    }
    for &module in modules.iter().rev() {
        send(module, action, &[target])?;
        class::call_hook(module, hook, target)?;
    }
    Ok(target)
}

#[ruby("Module#include")]
pub fn include(this: Module, modules: &[Value]) -> R {
    if this.refined().is_some() {
        bail!(TYPE_ERROR, "Refinement#include has been removed");
    }
    mix_in(this.value(), modules, "Cannot include refinement", id!("append_features"), id!("included"))
}

#[ruby("Module#prepend")]
fn prepend(this: Module, modules: &[Value]) -> R {
    if this.refined().is_some() {
        bail!(TYPE_ERROR, "Refinement#prepend has been removed");
    }
    mix_in(this.value(), modules, "Cannot prepend refinement", id!("prepend_features"), id!("prepended"))
}

fn host(target: Value) -> R<Module> {
    let host: Module = target.cast().ok_or_else(|| target.wrong_type("Class"))?;
    host.check_modifiable().map(|()| host)
}

#[ruby("Module#append_features", private)]
fn append_features(this: Value, target: Value) -> R {
    host(target)?.include(plain_module(this)?).map(|()| this)
}

#[ruby("Module#prepend_features", private)]
fn prepend_features(this: Value, target: Value) -> R {
    host(target)?.prepend(plain_module(this)?).map(|()| this)
}

#[ruby("Module#extend_object", private)]
fn extend_object(this: Value, object: Value) -> R {
    // nil, true and false are extended through their classes, and numbers and symbols not at all.
    if object.is_heap() && !object.is_integer() && !object.is_float() {
        object.check_frozen()?;
    }
    object.singleton_class()?.include(plain_module(this)?).map(|()| object)
}

#[ruby("Module#ancestors")]
fn ancestors(this: Module) -> Array {
    this.ancestors().collect()
}

#[ruby("Module#included_modules")]
fn included_modules(this: Module) -> Array {
    this.ancestors().filter(|&module| !module.is_class() && module != this).collect()
}

#[ruby("Module#include?")]
fn includes(this: Module, module: Value) -> R<bool> {
    let module = plain_module(module)?;
    Ok(module != this && this.inherits(module))
}

#[ruby("Class#subclasses")]
fn subclasses(this: Module) -> Array {
    this.subclasses().rev().filter(|class| !class.is_primitive()).collect()
}

#[ruby("Module#===", intrinsic = ObjectOp::HasInstance)]
fn has_instance(this: Module, object: Value) -> bool {
    object.is_a(this)
}

#[ruby("Module#==", intrinsic = ObjectOp::Identical)]
fn is_same(this: Value, other: Value) -> bool {
    this == other
}

fn ordering(this: Module, other: Module) -> Option<i64> {
    match (this.inherits(other), other.inherits(this)) {
        (false, false) => None,
        (below, above) => Some(above as i64 - below as i64),
    }
}

fn relation(this: Module, other: Value, holds: fn(i64) -> bool) -> R<Option<bool>> {
    let Some(other) = other.cast() else { bail!(TYPE_ERROR, "compared with non class/module") };
    Ok(ordering(this, other).map(holds))
}

#[ruby("Module#<=>")]
fn compare(this: Module, other: Value) -> Option<i64> {
    ordering(this, other.cast()?)
}

#[ruby("Module#<")]
fn is_below(this: Module, other: Value) -> R<Option<bool>> {
    relation(this, other, |sign| sign < 0)
}

#[ruby("Module#<=")]
fn is_at_most(this: Module, other: Value) -> R<Option<bool>> {
    relation(this, other, |sign| sign <= 0)
}

#[ruby("Module#>")]
fn is_above(this: Module, other: Value) -> R<Option<bool>> {
    relation(this, other, |sign| sign > 0)
}

#[ruby("Module#>=")]
fn is_at_least(this: Module, other: Value) -> R<Option<bool>> {
    relation(this, other, |sign| sign >= 0)
}
