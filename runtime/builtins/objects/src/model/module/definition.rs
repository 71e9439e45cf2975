//! Defining and removing methods.

use super::visibility::default_scope;
use crate::model::callable::MethodObject;
use crate::model::{source_location, warn};
use tancho_vm::{
    Array, Block, Body, Code, Gc, Id, IdKind, Method, MethodIdentity, Module, Proc, R, Value, Visibility, bail, error,
    frame, id, ruby, vm,
};

fn define_attributes(module: Module, names: &[Value], reads: bool, writes: bool) -> R<Array> {
    let scope = default_scope(module);
    if scope.is_some_and(|scope| scope.makes_module_functions) {
        tancho_vm::warning::verbose("attribute accessor as module_function")?;
    }
    let (visibility, defined) = (scope.map_or(Visibility::Public, |scope| scope.visibility), Array::new());
    for name in names {
        let name = name.to_id()?;
        if !matches!(name.kind(), IdKind::Local | IdKind::Constant) {
            return Err(error::name_error(module.value(), name, format!("invalid attribute name '{name}'")));
        }
        let affixed =
            |before: &[u8], after: &[u8]| Id::intern(&[before, &name.bytes(), after].concat(), name.encoding_index());
        let variable = affixed(b"@", b"");
        let reader = reads.then_some((name, Body::Reader(variable)));
        for (name, body) in reader.into_iter().chain(writes.then(|| (affixed(b"", b"="), Body::Writer(variable)))) {
            module.add_method(name, body, visibility)?;
            if let Some(((code, pc), entry)) = frame::caller_location().zip(module.methods().get(&name)) {
                let location = source_location(&code.iseq.source, tancho_vm::backtrace::line_of(code, pc));
                entry.value().init_ivar(id!("%location"), location.value());
            }
            defined.push(name);
        }
    }
    Ok(defined)
}

#[ruby("Module#attr_reader", frame)]
fn attr_reader(this: Module, names: &[Value]) -> R<Array> {
    define_attributes(this, names, true, false)
}

#[ruby("Module#attr_writer", frame)]
fn attr_writer(this: Module, names: &[Value]) -> R<Array> {
    define_attributes(this, names, false, true)
}

#[ruby("Module#attr_accessor", frame)]
fn attr_accessor(this: Module, names: &[Value]) -> R<Array> {
    define_attributes(this, names, true, true)
}

#[ruby("Module#attr", frame)]
fn attr(this: Module, names: &[Value]) -> R<Array> {
    let &[name, writes @ (Value::TRUE | Value::FALSE)] = names else { return attr_reader(this, names) };
    if vm().warn_deprecated {
        tancho_vm::warning::deprecated("optional boolean argument is obsoleted")?;
    }
    define_attributes(this, &[name], true, writes.is_truthy())
}

/// A lambda copy of `block` that knows itself as a method.
fn as_method_body(block: Proc, identity: MethodIdentity) -> Body {
    let Some(code) = block.code() else { return Body::Proc(block) };
    let copy = Code::new(code.iseq.clone(), code.cref, code.parent, Some(identity));
    copy.ruby2_keywords.set(code.ruby2_keywords.get());
    let body = block.with_code(copy).make_lambda();
    tancho_vm::isolation::note_method(body);
    Body::Proc(body)
}

/// Defines a method from a Proc, a Method, an UnboundMethod or else the block.
pub fn define_from(owner: Module, name: Id, body: Option<Value>, block: Block, visibility: Visibility) -> R<Id> {
    let name = name.pin();
    let Some(body) = body.or(block.map(Proc::value)) else {
        bail!(ARGUMENT_ERROR, "tried to create Proc object without a block");
    };
    if let Some(block) = body.cast() {
        owner.add_method(name, as_method_body(block, MethodIdentity { name, owner }), visibility)?;
    } else if let Some(source) = body.cast::<Gc<MethodObject>>() {
        if source.owner.is_singleton() && !owner.inherits(source.owner) {
            bail!(TYPE_ERROR, "can't bind singleton method to a different class");
        } else if source.owner.is_class() && !owner.inherits(source.owner) {
            bail!(TYPE_ERROR, "bind argument must be a subclass of {}", source.owner);
        }
        owner.add_entry(Method { name, visibility, ..source.method.moved_to(owner, |cref| cref) })?;
    } else {
        bail!(TYPE_ERROR, "wrong argument type {} (expected Proc/Method/UnboundMethod)", body.class());
    }
    Ok(name)
}

#[ruby("Module#define_method", frame)]
fn define_method(this: Module, name: Id, body: Option<Value>, block: Block) -> R<Id> {
    let scope = default_scope(this);
    define_from(this, name, body, block, scope.map_or(Visibility::Public, |scope| scope.visibility))?;
    if scope.is_some_and(|scope| scope.makes_module_functions) {
        this.add_module_function(name)?;
    }
    Ok(name)
}

#[ruby("Module#alias_method")]
fn alias_method(this: Module, name: Id, old_name: Id) -> R<Id> {
    this.alias_method(name, old_name).map(|()| name)
}

#[ruby("Module#undef_method")]
fn undef_method(this: Module, names: &[Value]) -> R<Module> {
    names.iter().try_for_each(|name| this.undef_method(name.to_name()?)).map(|()| this)
}

#[ruby("Module#remove_method")]
fn remove_method(this: Module, names: &[Value]) -> R<Module> {
    names.iter().try_for_each(|name| this.remove_method(name.to_name()?)).map(|()| this)
}

#[ruby("Module#ruby2_keywords", private)]
fn ruby2_keywords(this: Module, first: Value, others: &[Value]) -> R<()> {
    this.check_frozen()?;
    for name in std::iter::once(&first).chain(others) {
        let name = name.to_name()?;
        let method = this.method_to_modify(name)?;
        let obstacle = match method.code().filter(|code| !code.is_prelude()) {
            _ if method.owner != this => "can only set in method defining module",
            None => "method not defined in Ruby",
            Some(code) if crate::model::callable::mark_ruby2_keywords(code) => continue,
            Some(_) => "method accepts keywords or post arguments or method does not accept argument splat",
        };
        warn(format!("Skipping set of ruby2_keywords flag for {name} ({obstacle})"))?;
    }
    Ok(())
}
