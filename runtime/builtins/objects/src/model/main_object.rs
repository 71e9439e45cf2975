//! The top-level `self`. Its methods are declared as a library of their own, since no constant leads to it.

use super::module;
use tancho_vm::builtin::BUILTINS;
use tancho_vm::{Block, Body, Id, Module, R, Str, Value, Visibility, bail, class, frame, id, ruby, send, vm};

pub(super) fn init() {
    let singleton = vm().main.singleton_class().expect("main is an ordinary object");
    for builtin in BUILTINS.iter().filter(|builtin| builtin.library == "main") {
        let visibility = if builtin.private { Visibility::Private } else { Visibility::Public };
        for name in builtin.names.iter().filter_map(|name| name.strip_prefix("main.")) {
            singleton.define(Id::new(name), Body::Builtin(builtin), visibility);
        }
    }
}

/// Object, or the module that `load` wraps the calling file in.
fn top_module() -> Module {
    let file = frame::caller_location().and_then(|(code, _)| code.lexical_chain().last());
    let file = file.filter(|code| code.iseq.kind == tancho_frontend::IseqKind::Top);
    file.map_or(*class::OBJECT, |code| code.cref.module)
}

fn module_to_change(method: &str) -> R<Module> {
    if top_module() != *class::OBJECT {
        let message = format!("main.{method} in the wrapped load is effective only in the wrapper module");
        tancho_vm::warning::verbose(message)?;
    }
    Ok(top_module())
}

#[ruby("main.to_s", "main.inspect", library = "main")]
fn to_s(_: Value) -> Str {
    Str::ascii("main")
}

#[ruby("main.include", private, library = "main")]
fn include(_: Value, modules: &[Value]) -> R {
    module::include(module_to_change("include")?, modules)
}

#[ruby("main.public", private, frame, library = "main")]
fn public(_: Value, names: &[Value]) -> R {
    module::change_visibility(module_to_change("public")?, names, Visibility::Public)
}

#[ruby("main.private", private, frame, library = "main")]
fn private(_: Value, names: &[Value]) -> R {
    module::change_visibility(module_to_change("private")?, names, Visibility::Private)
}

#[ruby("main.define_method", private, library = "main")]
fn define_method(_: Value, name: Id, body: Option<Value>, block: Block) -> R<Id> {
    module::define_from(top_module(), name, body, block, Visibility::Public)
}

#[ruby("main.ruby2_keywords", private, library = "main")]
fn ruby2_keywords(_: Value, names: &[Value]) -> R {
    send(top_module(), id!("ruby2_keywords").closed(), names)
}

#[ruby("main.using", private, frame, library = "main")]
fn using(this: Value, refiner: Value) -> R {
    let scope = frame::caller()?;
    if scope.code.method_identity().is_some() || scope.definee().module != top_module() {
        bail!(RUNTIME_ERROR, "main.using is permitted only at toplevel");
    }
    // A block shares the refinements of the code around it.
    for code in scope.code.lexical_chain() {
        module::activate(code, refiner)?;
        if code.iseq.kind != tancho_frontend::IseqKind::Block {
            break;
        }
    }
    Ok(this)
}
