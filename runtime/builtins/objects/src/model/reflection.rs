//! An object's singleton class, and the lists of its methods.

use super::module::{self, listing};
use tancho_vm::{Array, Block, Id, Module, R, Value, Visibility, id, ruby};

#[ruby("Kernel#singleton_class")]
fn singleton_class(this: Value) -> R<Module> {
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
