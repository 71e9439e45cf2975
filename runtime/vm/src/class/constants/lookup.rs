//! Finding constants.

use super::{Constant, autoload, own_built_in, qualified};
use crate::class::{self, Cref, Module, OBJECT};
use crate::{Gc, Id, R, Throw, Value, error, events, id, send, vm};
use std::cell::Cell;

pub struct Found {
    pub value: Value,
    /// The same lookup gives the same value, with no side effect, until `name_changed`.
    pub is_cacheable: bool,
}

/// Where a lookup goes after the module's own table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Search {
    Own,
    /// The ancestors, but Object's constants only from Object itself.
    Scoped,
    /// The ancestors, and Object for a module.
    Everywhere,
}

impl Search {
    pub fn modules(self, module: Module, name: Id) -> impl Iterator<Item = Module> {
        let ancestors = (self != Search::Own).then(|| module.ancestors().filter(move |&other| other != module));
        let is_hidden = move |other: Module| {
            self == Search::Scoped && other == *OBJECT && module != other && entry(other, name).is_some()
        };
        let global = (self == Search::Everywhere && !module.is_class()).then(|| OBJECT.ancestors());
        let ancestors = ancestors.into_iter().flatten().take_while(move |&other| !is_hidden(other));
        std::iter::once(module).chain(ancestors).chain(global.into_iter().flatten())
    }
}

thread_local! {
    /// The private constant that the latest `const_missing` was called for.
    static REFUSED: Cell<Option<(class::ClassId, Id)>> = const { Cell::new(None) };
}

fn entry<'a>(module: Module, name: Id) -> Option<&'a Constant> {
    module.data().constants.get(&name)
}

/// Where `Name`, written in `cref`, is looked for.
pub fn lexical_modules(cref: Gc<Cref>, name: Id) -> impl Iterator<Item = Module> {
    cref.constant_scopes().chain(Search::Everywhere.modules(cref.constant_base(), name))
}

/// The module's own constant, loaded if need be.
fn fetch(module: Module, name: Id) -> R<Option<Found>> {
    let Some(constant) = entry(module, name) else { return Ok(None) };
    if constant.value.is_none() || constant.autoload.is_some() {
        autoload::load(module, name)?;
    }
    let Some(&Constant { value: Some(value), autoload, is_deprecated, .. }) = entry(module, name) else {
        return Ok(None);
    };
    if is_deprecated && vm().warn_deprecated {
        let message = format!(
            "constant {}::{name} is deprecated",
            if module == *OBJECT { String::new() } else { module.to_string() }
        );
        crate::warning::deprecated(message)?;
    }
    let is_guarded = entry(module, name).is_some_and(Constant::is_for_main_ractor);
    if is_guarded {
        crate::isolation::check_constant_read(module, name)?;
    }
    Ok(Some(Found { value, is_cacheable: !is_deprecated && autoload.is_none() && !is_guarded }))
}

fn first_in(modules: impl Iterator<Item = Module>, name: Id, public_only: bool) -> R<Option<Found>> {
    let mut passed_autoload = false;
    REFUSED.set(None);
    for module in modules {
        let Some(constant) = entry(module, name) else { continue };
        if public_only && !constant.is_private && constant.autoload.is_some() {
            // The file may make it private.
            autoload::load(module, name)?;
        }
        if public_only && entry(module, name).is_some_and(|constant| constant.is_private) {
            REFUSED.set(Some((module.id(), name)));
            break;
        }
        match fetch(module, name)? {
            Some(found) => return Ok(Some(Found { is_cacheable: found.is_cacheable && !passed_autoload, ..found })),
            None => passed_autoload = true,
        }
    }
    Ok(None)
}

fn peek_in<I: Iterator<Item = Module>>(modules: impl Fn() -> I, name: Id, public_only: bool) -> Option<Value> {
    let (is_closed, name) = (name.is_closed(), name.open());
    if is_closed && let Some(built_in) = modules().find_map(|module| own_built_in(module, name)) {
        return built_in.value;
    }
    let constant = modules().find_map(|module| entry(module, name))?;
    let has_effect = constant.is_deprecated || constant.autoload.is_some() || (public_only && constant.is_private);
    constant.value.filter(|_| !has_effect && !constant.is_for_main_ractor())
}

fn is_defined_in(modules: impl Iterator<Item = Module>, name: Id, public_only: bool) -> R<bool> {
    for constant in modules.filter_map(|module| entry(module, name)) {
        if public_only && constant.is_private {
            return Ok(false);
        }
        let pending = constant.autoload.filter(|_| constant.value.is_none());
        if pending.map_or(Ok(true), |autoload| autoload.is_pending())? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn or_missing(found: Option<Found>, module: Module, name: Id) -> R<Found> {
    found.map_or_else(|| Ok(Found { value: missing(module, name)?, is_cacheable: false }), Ok)
}

/// Calls `const_missing`.
pub fn missing(module: Module, name: Id) -> R {
    match module.class_id().find_method(id!("const_missing")) {
        Some(handler)
            if handler.is_core() && handler.owner == *class::MODULE && !events::is_wanted(events::NATIVE_CALLS) =>
        {
            Err(missing_error(module, name))
        }
        _ => send(module, id!("const_missing"), &[name.into()]),
    }
}

/// What `Module#const_missing` raises.
pub fn missing_error(module: Module, name: Id) -> Throw {
    match REFUSED.take().filter(|&(owner, refused)| refused == name && owner.is_alive()) {
        Some((owner, _)) => {
            error::name_error(owner.value(), name, format!("private constant {}::{name} referenced", *owner))
        }
        None => {
            let shown = match module.displayed_name() {
                Ok(_) if module.real_class() == *OBJECT => qualified(*OBJECT, name),
                Ok(scope) => format!("{scope}::{name}"),
                Err(throw) => return throw,
            };
            error::name_error(module.value(), name, format!("uninitialized constant {shown}"))
        }
    }
}

/// The left side of `::`.
pub fn require_module(scope: Value) -> R<Module> {
    match scope.cast() {
        Some(module) => Ok(module),
        None => Err(error!(TYPE_ERROR, "{} is not a class/module", scope.inspect()?)),
    }
}

/// What a closed name finds, loaded if need be. Without a built-in constant, it means the program's.
fn find_built_in(mut modules: impl Iterator<Item = Module>, name: Id) -> R<Option<Found>> {
    let Some(module) = modules.find(|&module| own_built_in(module, name).is_some()) else { return Ok(None) };
    if own_built_in(module, name).is_some_and(Constant::is_lazy) {
        autoload::load(module, name)?;
    }
    Ok(own_built_in(module, name).and_then(|constant| constant.value).map(|value| Found { value, is_cacheable: true }))
}

/// `Name`, written in `cref`.
pub fn lookup_lexical(cref: Gc<Cref>, name: Id) -> R<Found> {
    let (is_closed, name) = (name.is_closed(), name.open());
    if is_closed && let Some(found) = find_built_in(lexical_modules(cref, name), name)? {
        return Ok(found);
    }
    or_missing(first_in(lexical_modules(cref, name), name, false)?, cref.constant_base(), name)
}

/// `scope::Name`.
pub fn lookup_scoped(scope: Value, name: Id) -> R<Found> {
    let (scope, is_closed, name) = (require_module(scope)?, name.is_closed(), name.open());
    if is_closed && let Some(found) = find_built_in(Search::Scoped.modules(scope, name), name)? {
        return Ok(found);
    }
    or_missing(first_in(Search::Scoped.modules(scope, name), name, true)?, scope, name)
}

/// What `lookup_lexical` would find, if that is cacheable. It has no side effect.
pub fn peek_lexical(cref: Gc<Cref>, name: Id) -> Option<Value> {
    peek_in(|| lexical_modules(cref, name.open()), name, false)
}

/// What `lookup_scoped` would find, if that is cacheable. It has no side effect.
pub fn peek_scoped(module: Module, name: Id) -> Option<Value> {
    peek_in(|| Search::Scoped.modules(module, name.open()), name, true)
}

/// A constant, loaded if need be. It does not call `const_missing`.
pub fn find(module: Module, name: Id, search: Search, public_only: bool) -> R<Option<Value>> {
    Ok(first_in(search.modules(module, name), name, public_only)?.map(|found| found.value))
}

/// Whether there is such a constant, or a file that is expected to define it.
pub fn is_defined(module: Module, name: Id, search: Search, public_only: bool) -> R<bool> {
    is_defined_in(search.modules(module, name), name, public_only)
}

pub fn is_defined_lexically(cref: Gc<Cref>, name: Id) -> R<bool> {
    is_defined_in(lexical_modules(cref, name), name, false)
}
