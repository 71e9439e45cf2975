//! Which methods a module has.

use tancho_vm::{Array, Body, Id, IdMap, Module, Visibility, ruby};

pub fn is_not_private(visibility: Visibility) -> bool {
    visibility != Visibility::Private
}

/// The names whose first entry in `modules` has a `wanted` visibility.
pub fn method_names(modules: impl Iterator<Item = Module>, wanted: impl Fn(Visibility) -> bool) -> Array {
    let mut names = IdMap::default();
    for (&name, method) in modules.flat_map(|module| module.methods()) {
        names.entry(name).or_insert_with(|| !matches!(method.body, Body::Undefined) && wanted(method.visibility));
    }
    names.into_iter().filter_map(|(name, is_wanted)| is_wanted.then_some(name)).collect()
}

fn instance_method_names(module: Module, inherit: Option<bool>, wanted: impl Fn(Visibility) -> bool) -> Array {
    let refined = module.refined().into_iter().flat_map(Module::ancestors);
    method_names(
        module.ancestors().chain(refined).filter(|&ancestor| inherit != Some(false) || ancestor == module),
        wanted,
    )
}

#[ruby("Module#instance_methods")]
fn instance_methods(this: Module, inherit: Option<bool>) -> Array {
    instance_method_names(this, inherit, is_not_private)
}

#[ruby("Module#public_instance_methods")]
fn public_instance_methods(this: Module, inherit: Option<bool>) -> Array {
    instance_method_names(this, inherit, |visibility| visibility == Visibility::Public)
}

#[ruby("Module#protected_instance_methods")]
fn protected_instance_methods(this: Module, inherit: Option<bool>) -> Array {
    instance_method_names(this, inherit, |visibility| visibility == Visibility::Protected)
}

#[ruby("Module#private_instance_methods")]
fn private_instance_methods(this: Module, inherit: Option<bool>) -> Array {
    instance_method_names(this, inherit, |visibility| visibility == Visibility::Private)
}

#[ruby("Module#undefined_instance_methods")]
fn undefined_instance_methods(this: Module) -> Array {
    this.methods().values().filter(|method| matches!(method.body, Body::Undefined)).map(|method| method.name).collect()
}

/// It compiles nothing, unlike a lookup.
fn visibility_of(module: Module, name: Id, inherit: Option<bool>) -> Option<Visibility> {
    let modules = module.ancestors().filter(|&ancestor| inherit != Some(false) || ancestor == module);
    let first = { modules }.find_map(|module| module.methods().get(&name))?;
    match first.body {
        Body::Undefined => None,
        Body::Inherited => first.implementation(module).map(|_| first.visibility),
        _ => Some(first.visibility),
    }
}

#[ruby("Module#method_defined?")]
fn is_method_defined(this: Module, name: Id, inherit: Option<bool>) -> bool {
    visibility_of(this, name, inherit).is_some_and(is_not_private)
}

#[ruby("Module#public_method_defined?")]
fn is_public_method_defined(this: Module, name: Id, inherit: Option<bool>) -> bool {
    visibility_of(this, name, inherit) == Some(Visibility::Public)
}

#[ruby("Module#protected_method_defined?")]
fn is_protected_method_defined(this: Module, name: Id, inherit: Option<bool>) -> bool {
    visibility_of(this, name, inherit) == Some(Visibility::Protected)
}

#[ruby("Module#private_method_defined?")]
fn is_private_method_defined(this: Module, name: Id, inherit: Option<bool>) -> bool {
    visibility_of(this, name, inherit) == Some(Visibility::Private)
}
