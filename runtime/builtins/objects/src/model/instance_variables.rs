//! Reflection on instance variables.

use super::name_of_kind;
use tancho_vm::{Array, Id, IdKind, R, Value, error, ruby};

fn ivar_name(object: Value, name: Value) -> R<Id> {
    name_of_kind(object, name, IdKind::InstanceVariable, |name| {
        format!("'{name}' is not allowed as an instance variable name")
    })
}

#[ruby("Kernel#instance_variables")]
fn instance_variables(this: Value) -> Array {
    this.ivar_names().into_iter().collect()
}

#[ruby("Kernel#instance_variable_get")]
fn instance_variable_get(this: Value, name: Value) -> R {
    this.read_ivar(ivar_name(this, name)?)
}

#[ruby("Kernel#instance_variable_set")]
fn instance_variable_set(this: Value, name: Value, value: Value) -> R {
    let name = ivar_name(this, name)?;
    this.cast().map_or(Ok(()), tancho_vm::Str::check_mutable)?;
    this.set_ivar(name, value).map(|()| value)
}

#[ruby("Kernel#instance_variable_defined?")]
fn is_instance_variable_defined(this: Value, name: Value) -> R<bool> {
    Ok(this.find_ivar(ivar_name(this, name)?).is_some())
}

#[ruby("Kernel#remove_instance_variable")]
fn remove_instance_variable(this: Value, name: Value) -> R {
    let name = ivar_name(this, name)?;
    this.check_frozen()?;
    this.remove_ivar(name).ok_or_else(|| {
        error::name_error(
            this,
            name,
            format!("instance variable {name} not defined for {}", this.default_description()),
        )
    })
}
