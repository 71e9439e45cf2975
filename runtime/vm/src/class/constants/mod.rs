//! Constant tables: what they hold, and how they change.

mod autoload;
mod lookup;

pub use autoload::{Autoload, autoload_path, register_autoload};
pub use lookup::{
    Found, Search, find, is_defined, is_defined_lexically, lexical_modules, lookup_lexical, lookup_scoped, missing,
    missing_error, peek_lexical, peek_scoped, require_module,
};

use super::{Module, OBJECT, call_hook, warn};
use crate::{Encoding, Gc, Id, R, Str, Value, frame, id, trace_fields};
use std::rc::Rc;
use tancho_frontend::Source;

/// Defines a built-in constant, given its module and name.
pub type Loader = fn(Module, Id) -> R<()>;

/// A file and a line.
pub type Location = (Rc<Source>, i32);

#[derive(Clone)]
pub struct Constant {
    /// Absent until the constant is loaded.
    pub value: Option<Value>,
    /// It stays until its file has been loaded to the end.
    pub autoload: Option<Gc<Autoload>>,
    loader: Option<Loader>,
    is_built_in: bool,
    pub is_private: bool,
    pub is_deprecated: bool,
    pub location: Option<Location>,
}

trace_fields!(Constant { value, autoload });

impl Constant {
    const EMPTY: Constant = Constant {
        value: None,
        autoload: None,
        loader: None,
        is_built_in: false,
        is_private: false,
        is_deprecated: false,
        location: None,
    };

    /// Whether there are Ractors that may not read it.
    #[inline]
    fn is_for_main_ractor(&self) -> bool {
        let is_safe =
            |value: Value| (self.is_built_in && !value.is_a(super::IO)) || crate::isolation::is_shareable(value);
        crate::isolation::is_on() && !self.value.is_none_or(is_safe)
    }

    /// Whether it is built in, and waits for its first use.
    pub fn is_lazy(&self) -> bool {
        self.loader.is_some()
    }
}

fn store(module: Module, name: Id, constant: Constant) {
    if name.is_closed() {
        module.edit_kept().constants.insert(name.open().pin(), constant);
    } else {
        if !constant.is_built_in {
            keep_built_in(module, name);
        }
        module.edit().constants.insert(name.pin(), constant);
    }
    module.entry_changed(name.open());
}

/// The built-in constant that is internal, or that a program has displaced.
pub fn kept<'a>(module: Module, name: Id) -> Option<&'a Constant> {
    module.kept()?.constants.get(&name)
}

fn own_built_in<'a>(module: Module, name: Id) -> Option<&'a Constant> {
    kept(module, name).or_else(|| module.data().constants.get(&name).filter(|constant| constant.is_built_in))
}

/// Counts a constant as built in, when a library's Ruby half has made the module that its native half reopens.
pub fn adopt(module: Module, name: Id) {
    if let Some(constant) = module.edit().constants.get_mut(&name).filter(|constant| constant.value.is_some()) {
        constant.is_built_in = true;
    }
}

/// Call it before a program replaces or removes the constant.
fn keep_built_in(module: Module, name: Id) {
    if let Some(constant) = own_built_in(module, name).filter(|constant| constant.value.is_some()).cloned() {
        module.edit_kept().constants.insert(name, constant);
    }
}

fn program_location() -> Option<Location> {
    let (code, pc) = frame::caller_location()?;
    Some((code.iseq.source.clone(), code.iseq.lines.get(pc as usize).copied().unwrap_or(code.iseq.first_line)))
}

/// Sets a constant of the core library. No hook runs, and nothing is checked.
pub fn define(module: Module, name: Id, value: Value) {
    store(module, name, Constant { value: Some(value), is_built_in: true, ..Constant::EMPTY });
}

/// Declares a built-in constant that `loader` defines at its first use. To programs it looks always defined.
/// The entry is removed before `loader` runs.
pub fn define_lazy(module: Module, name: Id, loader: Loader) {
    store(module, name, Constant { loader: Some(loader), is_built_in: true, ..Constant::EMPTY });
}

/// The module's own constant, without autoloading.
pub fn own_value(module: Module, name: Id) -> Option<Value> {
    module.data().constants.get(&name)?.value
}

/// Removes an entry. Nothing is checked.
pub fn remove(module: Module, name: Id) -> Option<Constant> {
    keep_built_in(module, name);
    let removed = module.edit().constants.swap_remove(&name)?;
    module.entry_changed(name);
    Some(removed)
}

/// Gives `target` the constants of `source`, for `dup` and `clone`.
pub fn copy_all(target: Module, source: Module) {
    for (name, constant) in source.data().constants.clone().into_iter().filter(|(_, constant)| !constant.is_lazy()) {
        let autoload =
            constant.autoload.filter(|_| constant.value.is_none()).map(|autoload| Autoload::new(autoload.path));
        store(target, name, Constant { autoload, is_built_in: false, ..constant });
    }
}

/// How messages show a constant: `Outer::Name`, or `Name` in Object.
pub fn qualified(module: Module, name: Id) -> String {
    if module == *OBJECT { name.to_string() } else { format!("{module}::{name}") }
}

/// Assigns a constant for the prelude: it names a module, but leaves no location and runs no hook.
pub fn set_built_in(module: Module, name: Id, value: Value) {
    define(module, name, value);
    if let Some(nested) = value.cast::<Module>().filter(|nested| nested.data().name.is_none()) {
        nested.bookkeeping().is_inside_primitive = name.is_closed() || module.is_primitive();
    }
    name_module(module, name.open(), value);
}

/// Assigns a constant as a program does.
pub fn set(module: Module, name: Id, value: Value) -> R<()> {
    module.check_frozen()?;
    if super::built_in::defining_scope().is_some() {
        set_built_in(module, name, value);
        return Ok(());
    }
    crate::isolation::check_constant_write(value)?;
    let previous = module.data().constants.get(&name).cloned().unwrap_or(Constant::EMPTY);
    if previous.value.is_some() || previous.is_lazy() {
        let message = format!("already initialized constant {}", qualified(module, name));
        warn(message, name, previous.location.clone())?;
    }
    let autoload = previous.autoload.filter(|autoload| autoload.is_running());
    store(
        module,
        name,
        Constant {
            value: Some(value),
            autoload,
            loader: None,
            is_built_in: false,
            location: program_location(),
            ..previous
        },
    );
    name_module(module, name, value);
    announce(module, name)
}

fn announce(module: Module, name: Id) -> R<()> {
    call_hook(module.value(), id!("const_added"), name.into())
}

/// Gives a module the name of the constant that it was assigned to, if that is better than the one it has.
fn name_module(scope: Module, name: Id, value: Value) {
    let Some(module) = value.cast::<Module>().filter(|module| !module.has_permanent_name()) else { return };
    if scope.has_permanent_name() || module.data().name.is_none() {
        module.rename(Some(path_in(scope, name)), !scope.has_permanent_name());
    }
}

fn path_in(scope: Module, name: Id) -> Str {
    let prefix = match scope.data().name {
        _ if scope == *OBJECT => return Str::from(name).frozen_copy(),
        Some(prefix) => prefix,
        None => Str::ascii(&scope.default_description()),
    };
    let encoding = if prefix.is_ascii() { Encoding(name.encoding_index()) } else { prefix.encoding() };
    Str::new(&[prefix.bytes(), b"::", &name.bytes()].concat(), encoding).frozen_copy()
}

impl Module {
    /// Whether it has a name that leads to it from Object.
    pub fn has_permanent_name(self) -> bool {
        self.data().name.is_some() && !self.data().has_temporary_name
    }

    /// Sets the name. A permanent one passes down to the modules that this one holds.
    pub fn rename(self, name: Option<Str>, is_temporary: bool) {
        (self.edit().name, self.edit().has_temporary_name) = (name, is_temporary);
        if !is_temporary {
            self.rename_nested();
        }
    }

    /// Derives afresh the name of every module below this one that has no permanent name.
    pub fn rename_nested(self) {
        let (mut seen, mut next) = (vec![self], 0);
        while let Some(&scope) = seen.get(next) {
            next += 1;
            for (&name, constant) in &scope.data().constants {
                let nested = constant.value.and_then(Value::cast::<Module>);
                if let Some(nested) = nested.filter(|nested| !nested.has_permanent_name() && !seen.contains(nested)) {
                    let path = scope.data().name.map(|_| path_in(scope, name));
                    (nested.edit().name, nested.edit().has_temporary_name) = (path, scope.data().has_temporary_name);
                    seen.push(nested);
                }
            }
        }
    }
}
