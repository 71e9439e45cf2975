//! Classes and modules are written as their paths.

use tancho_vm::class::constants;
use tancho_vm::{Module, R, Str, Value, primitive};
use tancho_vm::{bail, class, error, id, ruby, send};

pub fn path_of(module: Module) -> R<Str> {
    let data = module.data();
    let Some(path) = data.name.filter(|_| !data.has_temporary_name) else {
        bail!(TYPE_ERROR, "can't dump anonymous {} {module}", if module.is_class() { "class" } else { "module" });
    };
    if module_at(path)? != module {
        bail!(TYPE_ERROR, "{path} can't be referred to");
    }
    Ok(path)
}

pub fn module_at(path: Str) -> R<Module> {
    if matches!(path.bytes().first(), None | Some(b'#')) {
        bail!(ARGUMENT_ERROR, "can't retrieve anonymous class {path}");
    }
    let (mut module, mut start) = (*class::OBJECT, 0);
    while start < path.len() {
        let rest = &path.bytes()[start..];
        let len = rest.windows(2).position(|pair| pair == b"::").unwrap_or(rest.len());
        let name = path.part(start, len).to_symbol()?;
        start = path.len().min(start + len + 2);
        let found = match constants::own_value(module, name.to_name()?) {
            Some(found) => found,
            None => match send(primitive!(Marshalling), id!("constant"), &[module.value(), name])?.non_nil() {
                Some(found) => found,
                None => bail!(ARGUMENT_ERROR, "undefined class/module {}", path.part(0, start)),
            },
        };
        module = found.cast().ok_or_else(|| error!(TYPE_ERROR, "{path} does not refer to class/module"))?;
    }
    Ok(module)
}

#[ruby("Primitive::Marshalling.module_at_path")]
fn module_at_path(_: Value, path: Str) -> R<Module> {
    module_at(path)
}

pub fn as_class(path: Str) -> R<Module> {
    Some(module_at(path)?)
        .filter(|module| module.is_class())
        .ok_or_else(|| error!(ARGUMENT_ERROR, "{path} does not refer to class"))
}

pub fn as_module(path: Str) -> R<Module> {
    Some(module_at(path)?)
        .filter(|module| !module.is_class())
        .ok_or_else(|| error!(ARGUMENT_ERROR, "{path} does not refer to module"))
}
