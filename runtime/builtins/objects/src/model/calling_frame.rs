//! Kernel's functions that ask about, or act on, the scope that calls them.

use super::module;
use tancho_vm::{Id, Module, R, Value, frame, id, ruby, send};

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
    send(autoload_scope()?, id!("autoload?").closed(), &[name, inherit.unwrap_or(Value::TRUE)])
}
