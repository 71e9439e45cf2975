//! `def`, `class`, `module` and assignment to constants. What the prelude defines runs no `const_added`.

use crate::class::constants::{self, Search};
use crate::{
    Body, Code, Cref, Gc, Id, MethodIdentity, Module, R, Scope, Throw, Value, Visibility, bail, call, class, error, id,
};

pub fn set_constant(scope: Scope, module: Module, name: Id, value: Value) -> R {
    if scope.code.is_prelude() {
        constants::set_built_in(module, scope.definee().defined_name(name), value);
    } else {
        constants::set(module, name, value)?;
    }
    Ok(value)
}

pub fn begin_internal(scope: Scope) -> Value {
    let cref = scope.definee().edit();
    (cref.is_internal, cref.visibility) = (true, Visibility::Public);
    Value::NIL
}

/// Where in the running iseq the body of a `def` is.
#[derive(Clone, Copy)]
pub enum Written {
    Child(u32),
    Deferred(u32),
}

fn add_method(scope: Scope, owner: Module, name: Id, child: Written, visibility: Visibility) -> R {
    let (iseq, cref) = (&scope.code.iseq, scope.inner_cref());
    let body = match child {
        Written::Child(index) => {
            let identity = MethodIdentity { name, owner };
            Body::Code(Code::new(iseq.children[index as usize].clone(), cref, None, Some(identity)))
        }
        Written::Deferred(index) => {
            Body::Deferred(Gc::internal(class::Deferred { definition: iseq.deferred[index as usize].clone(), cref }))
        }
    };
    if scope.code.is_prelude() {
        let is_hidden = class::is_always_private(name) && !owner.is_singleton();
        owner.define(
            scope.definee().defined_name(name),
            body,
            if is_hidden { Visibility::Private } else { visibility },
        );
    } else {
        owner.add_method(name, body, visibility)?;
    }
    Ok(name.into())
}

pub fn method(scope: Scope, name: Id, child: Written) -> R {
    let (owner, holder) = (scope.definee().method_base()?, scope.visibility_holder());
    add_method(scope, owner, name, child, holder.map_or(Visibility::Public, |cref| cref.visibility))?;
    if holder.is_some_and(|cref| cref.makes_module_functions) {
        add_method(scope, owner.metaclass(), name, child, Visibility::Public)?;
    }
    Ok(name.into())
}

pub fn singleton_method(scope: Scope, object: Value, name: Id, child: Written) -> R {
    add_method(scope, object.singleton_class()?, name, child, Visibility::Public)
}

/// The module that holds the constant, and its value if there is one.
fn existing(scope: Scope, outer: Option<Value>, name: Id) -> R<(Module, Option<Value>)> {
    let base = outer.map_or_else(|| Ok(scope.code.cref.constant_base()), constants::require_module)?;
    if let Some(kept) = constants::kept(base, name).filter(|_| scope.code.is_prelude()) {
        return Ok((base, kept.value));
    } else if scope.definee().is_internal {
        return Ok((base, None));
    } else if outer.is_some() && base.data().constants.get(&name).is_some_and(|constant| constant.is_private) {
        return Ok((base, Some(constants::lookup_scoped(base.value(), name)?.value)));
    }
    let found = constants::find(base, name, Search::Own, false)?;
    if scope.code.is_prelude() {
        constants::adopt(base, name);
    }
    Ok((base, found))
}

fn wrong_kind(scope: Scope, base: Module, name: Id, kind: &str, found: Value) -> Throw {
    if scope.code.is_prelude() {
        return error!(TYPE_ERROR, "{name} is not a {kind} ({})", found.class().label());
    }
    let location = base.data().constants.get(&name).and_then(|constant| constant.location.as_ref());
    let previous = location.map_or(String::new(), |(source, line)| {
        format!("\n{}:{line}: previous definition of {name} was here", String::from_utf8_lossy(&source.path))
    });
    error!(TYPE_ERROR, "{name} is not a {kind}{previous}")
}

fn declare(scope: Scope, base: Module, name: Id, module: Module) -> R<Module> {
    set_constant(scope, base, name, module.value())?;
    if let Some(superclass) = module.superclass() {
        class::call_hook(superclass.value(), id!("inherited"), module.value())?;
    }
    Ok(module)
}

pub fn open_class(scope: Scope, outer: Option<Value>, name: Id, superclass: Option<Value>) -> R<Module> {
    if let Some(wrong) = superclass.filter(|superclass| !superclass.cast().is_some_and(Module::is_class)) {
        return class::check_superclass(wrong);
    }
    let (base, found) = existing(scope, outer, name)?;
    let Some(found) = found else {
        let superclass = superclass.map_or(Ok(*class::OBJECT), class::check_superclass)?;
        return declare(scope, base, name, Module::new_class(superclass));
    };
    let class = found
        .cast()
        .filter(|&found| Module::is_class(found))
        .ok_or_else(|| wrong_kind(scope, base, name, "class", found))?;
    if superclass.is_some_and(|superclass| superclass != class.superclass().into()) {
        bail!(TYPE_ERROR, "superclass mismatch for class {name}");
    }
    Ok(class)
}

pub fn open_module(scope: Scope, outer: Option<Value>, name: Id) -> R<Module> {
    match existing(scope, outer, name)? {
        (base, None) => declare(scope, base, name, Module::new_module(*class::MODULE)),
        (base, Some(found)) => found
            .cast()
            .filter(|&found| !Module::is_class(found))
            .ok_or_else(|| wrong_kind(scope, base, name, "module", found)),
    }
}

/// Warns of an assignment to a constant or class variable in the block of `refine`.
pub fn warn_in_refinement(scope: Scope) -> R<()> {
    if scope.code.cref.is_for_block && scope.self_value.cast().and_then(Module::refined).is_some() {
        crate::warning::warn("not defined at the refinement, but at the outer class/module")?;
    }
    Ok(())
}

pub fn open_singleton_class(object: Value) -> R<Module> {
    let singleton = object.singleton_class()?;
    // The program gets hold of it, so it has to inherit the singleton methods of those above.
    if object.is::<Module>() {
        singleton.metaclass();
    }
    Ok(singleton)
}

pub fn run_body(scope: Scope, module: Module, child: u32) -> R {
    let iseq = scope.code.iseq.children[child as usize].clone();
    let code = Code::new(iseq, Cref::nested(scope.code.cref, module), None, None);
    call::enter(code, module.value(), Value::NIL, &[])
}
