//! Reflection on constants.

use crate::model::{name_of_kind, source_location};
use tancho_vm::class::constants::{self, Constant, Search};
use tancho_vm::class::{self, OBJECT};
use tancho_vm::{Array, Id, IdKind, IdMap, Module, R, Str, Value, bail, error, frame, id, primitive, ruby, send};

fn constant_name(module: Module, name: Value) -> R<Id> {
    name_of_kind(module.value(), name, IdKind::Constant, |name| format!("wrong constant name {name}"))
}

/// The parts of a name such as `A::B`, and the module that it starts from. A part is checked only when it is reached.
fn parse_path(module: Module, path: Value) -> R<(Module, Array)> {
    if path.is_symbol() {
        return Ok((module, Array::from_slice(&[path])));
    }
    let text = path.to_str()?;
    if !text.encoding().is_ascii_compatible() {
        bail!(ARGUMENT_ERROR, "invalid class path encoding (non ASCII)");
    }
    let is_absolute = text.len() > 2 && text.bytes().starts_with(b"::");
    let (names, mut start) = (Array::new(), if is_absolute { 2 } else { 0 });
    loop {
        let rest = &text.bytes()[start..];
        let len = rest.iter().position(|&byte| byte == b':').unwrap_or(rest.len());
        let is_malformed = len == 0 || !matches!(rest[len..], [] | [b':', b':', _, ..]);
        names.push(if is_malformed { text } else { text.part(start, len) });
        if is_malformed || len == rest.len() {
            return Ok((if is_absolute { *OBJECT } else { module }, names));
        }
        start += len + 2;
    }
}

/// Follows all but the last name of a path with `step`, and gives the last to `last`.
fn follow<T: Default>(
    (this, path, inherit): (Module, Value, Option<bool>),
    step: impl Fn(Module, Id, Search) -> R<Option<Value>>,
    last: impl FnOnce(Module, Id, Search) -> R<T>,
) -> R<T> {
    let (mut module, names) = parse_path(this, path)?;
    let mut search = if inherit == Some(false) { Search::Own } else { Search::Everywhere };
    let final_name = Value::from(names.pop());
    for name in names.iter() {
        let Some(next) = step(module, constant_name(module, name)?, search)? else { return Ok(T::default()) };
        let Some(next) = next.cast() else { bail!(TYPE_ERROR, "{} does not refer to class/module", next.inspect()?) };
        module = next;
        search = if search == Search::Own { search } else { Search::Scoped };
    }
    last(module, constant_name(module, final_name)?, search)
}

fn get(module: Module, name: Id, search: Search) -> R {
    constants::find(module, name, search, false)?.map_or_else(|| constants::missing(module, name), Ok)
}

fn find(module: Module, name: Id, search: Search) -> R<Option<Value>> {
    constants::find(module, name, search, false)
}

#[ruby("Module#const_get")]
fn const_get(this: Module, path: Value, inherit: Option<bool>) -> R {
    follow((this, path, inherit), |module, name, search| get(module, name, search).map(Some), get)
}

#[ruby("Module#const_defined?")]
fn is_const_defined(this: Module, path: Value, inherit: Option<bool>) -> R<bool> {
    follow((this, path, inherit), find, |module, name, search| constants::is_defined(module, name, search, false))
}

#[ruby("Module#const_source_location")]
fn const_source_location(this: Module, path: Value, inherit: Option<bool>) -> R<Option<Array>> {
    follow((this, path, inherit), find, |module, name, search| {
        let constant = search.modules(module, name).find_map(|module| module.data().constants.get(&name).cloned());
        let location = constant.map(|constant| constant.visible_location()).transpose()?;
        Ok(location.map(|location| location.map(|(source, line)| source_location(&source, line)).unwrap_or_default()))
    })
}

#[ruby("Module#const_set")]
fn const_set(this: Module, name: Value, value: Value) -> R {
    constants::set(this, constant_name(this, name)?, value).map(|()| value)
}

#[ruby("Module#const_missing", frameless)]
fn const_missing(this: Module, name: Id) -> R {
    Err(constants::missing_error(this, name))
}

fn not_defined(module: Module, name: Id) -> tancho_vm::Throw {
    error::name_error(module.value(), name, format!("constant {module}::{name} not defined"))
}

#[ruby("Module#remove_const", private)]
fn remove_const(this: Module, name: Value) -> R<Option<Value>> {
    let name = name_of_kind(this.value(), name, IdKind::Constant, |name| {
        format!("'{name}' is not allowed as a constant variable name")
    })?;
    this.check_frozen()?;
    if this.data().constants.get(&name).is_some_and(|constant| constant.is_lazy() || constant.is_deprecated) {
        find(this, name, Search::Own)?;
    }
    Ok(constants::remove(this, name).ok_or_else(|| not_defined(this, name))?.value)
}

fn public_names(modules: impl Iterator<Item = Module>) -> Array {
    let mut names = IdMap::default();
    for (&name, constant) in modules.flat_map(|module| &module.data().constants) {
        names.entry(name).or_insert(constant.is_private);
    }
    names
        .into_iter()
        .filter(|&(name, is_private)| !is_private && name.kind() == IdKind::Constant)
        .map(|(name, _)| name)
        .collect()
}

#[ruby("Module#constants")]
fn constant_names(this: Module, inherit: Option<bool>) -> Array {
    let inherited =
        this.ancestors().take_while(|&module| inherit != Some(false) && (module != *OBJECT || this == module));
    public_names(std::iter::once(this).chain(inherited))
}

#[ruby("Module.constants")]
fn visible_constants(this: Module, inherit: Option<bool>) -> Array {
    match frame::caller_location().filter(|_| inherit.is_none() && this == *class::MODULE) {
        Some((code, _)) => {
            public_names(code.cref.nesting().chain(code.cref.constant_base().ancestors()).chain([*OBJECT]))
        }
        None => constant_names(this, inherit),
    }
}

#[ruby("Module.nesting")]
fn nesting(_: Value) -> Array {
    frame::caller_location().into_iter().flat_map(|(code, _)| code.cref.nesting()).collect()
}

fn mark(module: Module, method: &str, names: &[Value], change: fn(&mut Constant)) -> R<Module> {
    module.check_frozen()?;
    if names.is_empty() {
        tancho_vm::warning::verbose(format!("{method} with no argument is just ignored"))?;
    }
    for name in names {
        let name = name.to_name()?;
        if module.data().constants.get(&name).is_some_and(Constant::is_lazy) {
            find(module, name, Search::Own)?;
        }
        change(module.edit().constants.get_mut(&name).ok_or_else(|| not_defined(module, name))?);
        class::name_changed(name);
    }
    Ok(module)
}

#[ruby("Module#private_constant")]
fn private_constant(this: Module, names: &[Value]) -> R<Module> {
    mark(this, "private_constant", names, |constant| constant.is_private = true)
}

#[ruby("Module#public_constant")]
fn public_constant(this: Module, names: &[Value]) -> R<Module> {
    mark(this, "public_constant", names, |constant| constant.is_private = false)
}

#[ruby("Module#deprecate_constant")]
fn deprecate_constant(this: Module, names: &[Value]) -> R<Module> {
    mark(this, "deprecate_constant", names, |constant| constant.is_deprecated = true)
}

#[ruby("Module#autoload")]
pub fn autoload(this: Module, name: Id, path: Value) -> R<()> {
    let path = send(primitive!(Files), id!("to_path"), &[path])?.to_str()?;
    if name.kind() != IdKind::Constant {
        return Err(error::name_error(this.value(), name, format!("autoload must be constant name: {name}")));
    } else if path.is_empty() {
        bail!(ARGUMENT_ERROR, "empty file name");
    }
    constants::register_autoload(this, name, path)
}

#[ruby("Module#autoload?")]
fn autoload_path(this: Module, name: Id, inherit: Option<bool>) -> R<Option<Str>> {
    let mut modules = std::iter::once(this).chain(this.ancestors().filter(|_| inherit != Some(false)));
    let holder = modules.find(|module| module.data().constants.contains_key(&name));
    holder.map_or(Ok(None), |holder| constants::autoload_path(holder, name))
}
