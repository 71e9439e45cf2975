//! Constant tables and lookup.

use super::{Cref, Module, OBJECT, name_changed};
use crate::{Gc, Id, R, Value, error, trace_fields};

pub struct Constant {
    pub value: Value,
}

trace_fields!(Constant { value });

pub struct Found {
    pub value: Value,
    /// The same lookup gives the same value, with no side effect, until `name_changed`.
    pub is_cacheable: bool,
}

/// Sets a constant of the core library. No hook runs, and nothing is checked.
pub fn define(module: Module, name: Id, value: Value) {
    module.edit().constants.insert(name, Constant { value });
    name_changed(name);
}

/// The module's own constant, without autoloading.
pub fn own_value(module: Module, name: Id) -> Option<Value> {
    module.data().constants.get(&name).map(|constant| constant.value)
}

fn first_in(mut modules: impl Iterator<Item = Module>, scope: Module, name: Id) -> R<Found> {
    let value = modules.find_map(|module| own_value(module, name));
    let value =
        value.ok_or_else(|| error::name_error(scope.value(), name, format!("uninitialized constant {name}")))?;
    Ok(Found { value, is_cacheable: true })
}

/// `Name`, written in `cref`.
pub fn lookup_lexical(cref: Gc<Cref>, name: Id) -> R<Found> {
    let nesting = std::iter::successors(Some(cref), |cref| cref.outer).filter(|cref| cref.outer.is_some());
    first_in(
        nesting.map(|cref| cref.module).chain(cref.module.ancestors()).chain(OBJECT.ancestors()),
        cref.module,
        name,
    )
}

/// `scope::Name`.
pub fn lookup_scoped(scope: Value, name: Id) -> R<Found> {
    let scope: Module = scope.cast().ok_or_else(|| scope.wrong_type("Module"))?;
    first_in(scope.ancestors(), scope, name)
}
