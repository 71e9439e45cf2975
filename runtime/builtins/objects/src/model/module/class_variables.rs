//! Reflection on class variables.

use crate::model::name_of_kind;
use tancho_vm::class::Change;
use tancho_vm::{Array, Id, IdKind, IdMap, Module, R, Value, error, ruby};

fn variable_name(module: Module, name: Value) -> R<Id> {
    name_of_kind(module.value(), name, IdKind::ClassVariable, |name| {
        format!("'{name}' is not allowed as a class variable name")
    })
}

#[ruby("Module#class_variable_get")]
fn get(this: Module, name: Value) -> R {
    this.class_variable(variable_name(this, name)?)
}

#[ruby("Module#class_variable_set")]
fn set(this: Module, name: Value, value: Value) -> R {
    this.set_class_variable(variable_name(this, name)?, value).map(|()| value)
}

#[ruby("Module#class_variable_defined?")]
fn is_defined(this: Module, name: Value) -> R<bool> {
    Ok(this.has_class_variable(variable_name(this, name)?))
}

#[ruby("Module#class_variables")]
fn names(this: Module, inherit: Option<bool>) -> Array {
    let scopes = this.class_variable_scopes().take(if inherit == Some(false) { 1 } else { usize::MAX });
    let names: IdMap<()> =
        scopes.flat_map(|module| module.data().class_variables.keys()).map(|&name| (name, ())).collect();
    names.into_keys().collect()
}

#[ruby("Module#remove_class_variable")]
fn remove(this: Module, name: Value) -> R {
    let name =
        name_of_kind(this.value(), name, IdKind::ClassVariable, |name| format!("wrong class variable name {name}"))?;
    this.check_frozen()?;
    this.edit().class_variables.shift_remove(&name).inspect(|_| this.report(Change::Structure)).ok_or_else(|| {
        let message = if this.has_class_variable(name) {
            format!("cannot remove {name} for {this}")
        } else {
            format!("class variable {name} not defined for {this}")
        };
        error::name_error(this.value(), name, message)
    })
}
