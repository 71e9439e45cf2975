//! `require`, `require_relative` and `load`.

use super::features::{self, Feature, Request, to_path};
use super::roots;
use super::source::{as_path, load_error, run_file};
use tancho_vm::backtrace::path_string;
use tancho_vm::context::{self, Context};
use tancho_vm::{
    Array, Gc, Id, Module, R, Str, Throw, Value, bail, class, frame, id, prelude, primitive, ruby, send, try_send,
};

/// Features that are part of the core.
pub const ALWAYS_PROVIDED: [&str; 8] = [
    "enumerator.so",
    "thread.rb",
    "fiber.so",
    "rational.so",
    "complex.so",
    "pathname.so",
    "ruby2_keywords.rb",
    "set.rb",
];

fn not_found(name: Str) -> Throw {
    load_error(name.value(), &format!("cannot load such file -- {name}"))
}

fn loading() -> impl Iterator<Item = (Str, Gc<Context>)> {
    roots().loading.get().iter().copied()
}

#[ruby("Kernel#require", module_function)]
fn require(_: Value, name: Value) -> R<bool> {
    let name = to_path(name)?;
    if features::is_plainly_provided(name.bytes()) {
        return Ok(false);
    } else if name.bytes().starts_with(b"rubygems/") {
        // Its parts expect to find it loaded, as it always is in CRuby.
        require(Value::NIL, "rubygems".into())?;
    }
    loop {
        let request = Request::new(name.bytes())?;
        if request.is_provided() {
            return Ok(false);
        }
        match request.find() {
            Some(feature @ (Feature::File(_) | Feature::BuiltIn(_))) => return require_feature(&feature),
            _ if request.is_provided_otherwise() => return Ok(false),
            Some(Feature::Extension(path)) => {
                let reason = format!("{} is a C extension, which Tancho cannot load", path_string(&path));
                return Err(load_error(Value::NIL, &format!("cannot load such file -- {name} ({reason})")));
            }
            None if features::is_explicit(name.bytes()) => return Err(not_found(name)),
            None => {
                let extended = try_send(primitive!(Loading), id!("extend_load_path"), &[name.value()])?;
                if !extended.is_some_and(Value::is_truthy) {
                    return Err(not_found(name));
                }
            }
        }
    }
}

fn require_feature(feature: &Feature) -> R<bool> {
    let path = path_string(feature.name());
    while let Some((_, loader)) = loading().find(|(other, _)| other.bytes() == feature.name()) {
        let waited = loader != context::current()
            && send(primitive!(Threads), id!("wait_unless_running"), &[loader.owner])?.is_truthy();
        if !waited {
            let warning = format!("loading in progress, circular require considered harmful - {path}");
            if let Feature::File(_) = feature {
                tancho_vm::warning::verbose(warning)?;
            }
            return Ok(false);
        }
    }
    if features::is_loaded(feature) {
        return Ok(false);
    }
    let (entry, in_progress) = ((path, context::current()), roots().loading);
    in_progress.edit().push(entry);
    let result = match feature {
        Feature::BuiltIn(file) => prelude::run(*file),
        _ => run_file(feature.name(), None),
    };
    in_progress.edit().retain(|&other| other != entry);
    result.and_then(|()| features::provide(feature)).map(|()| true)
}

/// The folder of the program's innermost file. Evaluated code has one only if it was given a file name.
fn caller_folder() -> Option<Vec<u8>> {
    let source = frame::caller_location()?.0.iseq.source.clone();
    let has_name = !source.path.starts_with(b"(eval") && &*source.path != b"-e";
    let file = source.real_path.as_deref().or(has_name.then_some(&*source.path))?;
    let folder = as_path(file).parent().map_or(file, |folder| folder.as_os_str().as_encoded_bytes());
    Some(if folder.is_empty() { b"." } else { folder }.to_vec())
}

#[ruby("Kernel#__dir__", module_function)]
fn dir(_: Value) -> Option<Str> {
    let is_inline = || frame::caller_location().is_some_and(|(code, _)| &*code.iseq.source.path == b"-e");
    caller_folder().or_else(|| is_inline().then(|| b".".to_vec())).map(|folder| path_string(&folder))
}

#[ruby("Kernel#require_relative", module_function)]
fn require_relative(this: Value, name: Value) -> R<bool> {
    let Some(folder) = caller_folder() else { bail!(LOAD_ERROR, "cannot infer basepath") };
    let name = to_path(name)?.bytes();
    let path = if name.starts_with(b"/") { name.to_vec() } else { [&folder, &b"/"[..], name].concat() };
    require(this, path_string(&features::expand(&path)).value())
}

#[ruby("Kernel#load", module_function)]
fn load(_: Value, name: Value, wrap: Option<Value>) -> R<bool> {
    let name = to_path(name)?;
    let found = features::candidates(name.bytes())?.into_iter().find(|path| features::is_file(path));
    let keeps_name = name.bytes().starts_with(b".") || name.bytes().starts_with(b"/");
    let path = match found {
        Some(path) if !keeps_name || !features::is_file(name.bytes()) => path,
        _ if features::is_file(name.bytes()) => name.bytes().to_vec(),
        _ => return Err(not_found(name)),
    };
    let wrapper = wrap.filter(|wrap| wrap.is_truthy()).map(|wrap| {
        wrap.cast().filter(|module: &Module| !module.is_class()).unwrap_or_else(|| Module::new_module(*class::MODULE))
    });
    run_file(&path, wrapper).map(|()| true)
}

#[ruby("Primitive::Loading.feature_provided?")]
fn is_provided(_: Value, name: Value) -> R<bool> {
    let request = Request::new(to_path(name)?.bytes())?;
    Ok(request.is_provided() || request.is_provided_otherwise())
}

/// Whether this fiber is in the middle of requiring the feature.
#[ruby("Primitive::Loading.feature_loading?")]
fn is_loading(_: Value, name: Value) -> R<bool> {
    if roots().loading.is_empty() {
        return Ok(false);
    }
    let request = Request::new(to_path(name)?.bytes())?;
    Ok(loading().any(|(path, loader)| loader == context::current() && request.may_mean(path.bytes())))
}

#[ruby("Primitive::Loading.resolve_feature")]
fn resolve_feature(_: Value, name: Value) -> R<Option<Array>> {
    Ok(Request::new(to_path(name)?.bytes())?.find().map(|feature| {
        let kind = if feature.name().ends_with(b".so") { id!("so") } else { id!("rb") };
        Array::pair(kind, path_string(feature.name()))
    }))
}

#[ruby("Primitive::Loading.resolve_feature_path")]
fn resolve_feature_path(this: Value, name: Value) -> R<Option<Array>> {
    if let found @ Some(_) = resolve_feature(this, name)? {
        return Ok(found);
    }
    send(primitive!(Loading), id!("add_standard_folders"), &[])?;
    resolve_feature(this, name)
}

/// Gives `$LOAD_PATH` its one method, once the builtins are defined.
pub fn extend_load_path() {
    let name = id!("resolve_feature_path");
    if let (Some(method), Ok(singleton)) =
        (primitive!(Loading).class_id().find_method(name), roots().load_path.singleton_class())
    {
        singleton.define(name, method.body, method.visibility);
    }
    // The tiers care about arrays that change class while a program runs, which this one has not.
    class::ARRAY.edit().has_singleton_instances = false;
}

/// Removes a constant, without loading it if it is autoloaded.
#[ruby("Primitive::Loading.forget_constant")]
fn forget_constant(_: Value, module: Module, name: Id) {
    class::constants::remove(module, name);
}
