//! What any object tells of its class, variables and methods, and what a frame tells of itself.

use super::module::{self, listing};
use super::name_of_kind;
use tancho_vm::{Array, Block, Id, IdKind, Module, R, Value, Visibility, bail, class, error, frame, id, ruby, send};

#[ruby("Kernel#singleton_class")]
fn singleton_class(this: Value) -> R<Module> {
    if let Some(text) = this.cast::<tancho_vm::Str>() {
        if text.is_chilled() {
            text.check_mutable()?;
        } else if text.is_frozen() && text.class_id() == class::STRING && text.copy().deduplicate() == text {
            bail!(TYPE_ERROR, "can't define singleton");
        }
    }
    let singleton = this.singleton_class()?;
    // Its own singleton methods are inherited from those of the classes above.
    if this.is::<Module>() {
        singleton.metaclass();
    }
    Ok(singleton)
}

#[ruby("Kernel#extend")]
fn extend(this: Value, modules: &[Value]) -> R {
    module::mix_in(this, modules, "Cannot extend object with refinement", id!("extend_object"), id!("extended"))
}

#[ruby("Kernel#define_singleton_method")]
fn define_singleton_method(this: Value, name: Id, body: Option<Value>, block: Block) -> R<Id> {
    module::define_from(this.singleton_class()?, name, body, block, Visibility::Public)
}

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
    Ok(this.ivar(ivar_name(this, name)?))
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

/// The methods of an object. Without `all`, the search ends after its class.
fn methods_of(object: Value, all: Option<bool>, wanted: impl Fn(Visibility) -> bool) -> Array {
    let (class, real) = (*object.class_id(), object.class());
    if all.unwrap_or(true) {
        return listing::method_names(class.ancestors(), wanted);
    }
    listing::method_names(class.ancestors().take_while(|&module| module != real).chain([real]), wanted)
}

#[ruby("Kernel#methods")]
fn methods(this: Value, all: Option<bool>) -> Array {
    if all == Some(false) { singleton_methods(this, all) } else { methods_of(this, all, listing::is_not_private) }
}

#[ruby("Kernel#public_methods")]
fn public_methods(this: Value, all: Option<bool>) -> Array {
    methods_of(this, all, |visibility| visibility == Visibility::Public)
}

#[ruby("Kernel#protected_methods")]
fn protected_methods(this: Value, all: Option<bool>) -> Array {
    methods_of(this, all, |visibility| visibility == Visibility::Protected)
}

#[ruby("Kernel#private_methods")]
fn private_methods(this: Value, all: Option<bool>) -> Array {
    methods_of(this, all, |visibility| visibility == Visibility::Private)
}

#[ruby("Kernel#singleton_methods")]
fn singleton_methods(this: Value, all: Option<bool>) -> Array {
    if all == Some(false) {
        return listing::method_names(this.own_singleton().into_iter(), listing::is_not_private);
    }
    let singletons = this.class_id().lineage().take_while(|class| class.is_singleton());
    listing::method_names(singletons.flat_map(Module::own_ancestors), listing::is_not_private)
}

#[ruby("Kernel#block_given?", module_function, frame)]
fn is_block_given(_: Value) -> R<bool> {
    Ok(frame::caller()?.method_block().is_some())
}

#[ruby("Kernel#__method__", module_function)]
fn current_method(_: Value) -> Option<Id> {
    Some(frame::caller_location()?.0.method_identity()?.name)
}

#[ruby("Kernel#__callee__", module_function)]
fn called_name(_: Value) -> Option<Id> {
    let body = frame::caller_location()?.0.lexical_chain().find(|code| code.method.is_some())?;
    body.value().ivar(id!("%called_name")).as_symbol().or(body.method.map(|method| method.name))
}

fn autoload_scope() -> R<Module> {
    Ok(frame::caller()?.definee().method_base()?.real_class())
}

#[ruby("Kernel#autoload", module_function, frame)]
fn autoload(_: Value, name: Value, path: Value) -> R {
    let scope = autoload_scope()?;
    module::autoload(scope, name.to_name()?, path).map(Value::from)
}

#[ruby("Kernel#autoload?", module_function, frame)]
fn autoload_path(_: Value, name: Value, inherit: Option<Value>) -> R {
    send(autoload_scope()?, id!("autoload?"), &[name, inherit.unwrap_or(Value::TRUE)])
}
