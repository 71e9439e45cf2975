//! `public`, `protected`, `private` and `module_function`.

use crate::model::{caller_if_known, warn};
use tancho_vm::{Array, Cref, Gc, Module, R, Value, Visibility, bail, frame, ruby};

/// The caller's default visibility, if the caller is the body of `module`.
pub(super) fn default_scope(module: Module) -> Option<Gc<Cref>> {
    let scope = caller_if_known().filter(|scope| scope.self_value == module.value())?;
    scope.visibility_holder().filter(|holder| holder.module == module && holder.receiver.is_none())
}

fn set_default(method: &str, visibility: Visibility, makes_module_functions: bool) -> R<()> {
    let scope = frame::caller()?;
    if scope.code.iseq.kind == tancho_frontend::IseqKind::Method {
        warn(format!("calling {method} without arguments inside a method may not have the intended effect"))?;
    }
    if let Some(holder) = scope.visibility_holder() {
        (holder.edit().visibility, holder.edit().makes_module_functions) = (visibility, makes_module_functions);
        holder.edit().is_internal = false;
    }
    Ok(())
}

fn set_each(module: Module, names: &[Value], visibility: Visibility) -> R<()> {
    module.check_frozen()?;
    let listed = if let [only] = names { only.try_to_ary()? } else { None };
    let names = listed.unwrap_or_else(|| Array::from_slice(names));
    names.iter().try_for_each(|name| module.set_visibility(name.to_name()?, visibility))
}

fn echo(names: &[Value]) -> Value {
    match names {
        [] => Value::NIL,
        [only] => *only,
        _ => Array::from_slice(names).value(),
    }
}

pub fn change_visibility(module: Module, names: &[Value], visibility: Visibility) -> R {
    if names.is_empty() {
        set_default(&format!("{visibility:?}").to_lowercase(), visibility, false)?;
    } else {
        set_each(module, names, visibility)?;
    }
    Ok(echo(names))
}

#[ruby("Module#public", private, frame)]
fn public(this: Module, names: &[Value]) -> R {
    change_visibility(this, names, Visibility::Public)
}

#[ruby("Module#protected", private, frame)]
fn protected(this: Module, names: &[Value]) -> R {
    change_visibility(this, names, Visibility::Protected)
}

#[ruby("Module#private", private, frame)]
fn private(this: Module, names: &[Value]) -> R {
    change_visibility(this, names, Visibility::Private)
}

#[ruby("Module#module_function", private, frame)]
fn module_function(this: Module, names: &[Value]) -> R {
    if this.is_class() {
        bail!(TYPE_ERROR, "module_function must be called for modules");
    } else if names.is_empty() {
        set_default("module_function", Visibility::Private, true)?;
    }
    for name in names {
        let name = name.to_name()?;
        this.set_visibility(name, Visibility::Private)?;
        this.add_module_function(name)?;
    }
    Ok(echo(names))
}

#[ruby("Module#public_class_method")]
fn public_class_method(this: Module, names: &[Value]) -> R<Module> {
    set_each(this.metaclass(), names, Visibility::Public).map(|()| this)
}

#[ruby("Module#private_class_method")]
fn private_class_method(this: Module, names: &[Value]) -> R<Module> {
    set_each(this.metaclass(), names, Visibility::Private).map(|()| this)
}
