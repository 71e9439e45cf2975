//! Changes that a program makes to method tables, with their checks, warnings and hooks.

use super::{self as class, Body, Method, Module, OBJECT, Visibility, is_always_private};
use crate::{Code, Gc, Id, MethodIdentity, R, Throw, Value, error, events, id, send, vm};
use std::rc::Rc;
use tancho_frontend::{Insn, Iseq, Source};

/// Calls a hook such as `inherited`, unless it is the core library's empty one.
pub fn call_hook(receiver: Value, name: Id, argument: Value) -> R<()> {
    let is_empty = |hook: Gc<Method>| hook.performs(crate::intrinsic::ObjectOp::EmptyHook);
    if !receiver.class_id().find_method(name).is_some_and(is_empty) || events::is_wanted(events::NATIVE_CALLS) {
        send(receiver, name, &[argument])?;
    }
    Ok(())
}

/// Warns of a redefinition, and of where `name` was defined before.
pub(super) fn warn(mut message: String, name: Id, previous: Option<(Rc<Source>, i32)>) -> R<()> {
    if let Some((source, line)) = previous {
        let path = String::from_utf8_lossy(&source.path);
        message += &format!("\n{path}:{line}: warning: previous definition of {name} was here");
    }
    crate::warning::warn(message)
}

impl Method {
    /// The Ruby code of the body.
    pub fn code(&self) -> Option<Gc<Code>> {
        match self.body {
            Body::Code(code) => Some(code),
            Body::Proc(block) => block.code(),
            _ => None,
        }
    }

    /// The entry for an alias. Code that asks for `__callee__` gets a copy, which knows the new name.
    fn called_as(&self, name: Id) -> Method {
        fn asks(iseq: &Iseq) -> bool {
            iseq.insns.iter().any(|insn| matches!(insn, Insn::Call { call, .. } if call.name == id!("__callee__")))
                || iseq.children.iter().any(|child| asks(child))
        }
        let Some(identity) = self.code().filter(|code| asks(&code.iseq)).and_then(|code| code.method) else {
            return *self;
        };
        let copy = self.moved_to(identity.owner, |cref| cref);
        copy.code().into_iter().for_each(|code| code.value().init_ivar(id!("%called_name"), name.into()));
        copy
    }

    /// A copy for another module, from where its `super` then continues.
    pub fn moved_to(&self, owner: Module, cref: impl FnOnce(Gc<crate::Cref>) -> Gc<crate::Cref>) -> Method {
        let Some(code) = self.code() else { return Method { owner, ..*self } };
        let identity = MethodIdentity { name: self.original_name, owner };
        let copy = Code::new(code.iseq.clone(), cref(code.cref), code.parent, Some(identity));
        copy.ruby2_keywords.set(code.ruby2_keywords.get());
        let body = if let Body::Proc(block) = self.body { Body::Proc(block.with_code(copy)) } else { Body::Code(copy) };
        Method { owner, body, ..*self }
    }
}

impl Gc<Method> {
    /// The entry that does the work, when this one only changes visibility for instances of `class`.
    pub fn implementation(self, class: Module) -> Option<Gc<Method>> {
        let mut method = self;
        while let Body::Inherited = method.body {
            let next = class.find_method_after(method.owner, method.name).filter(|&next| next != method);
            method =
                next.or_else(|| OBJECT.find_method(method.name).filter(|&next| !class.is_class() && next != method))?;
        }
        Some(method.resolved())
    }
}

impl Module {
    /// How messages about missing things name this module: by its `name` method, if that gives a String.
    pub fn displayed_name(self) -> R<String> {
        let name = crate::try_send(self.value(), id!("name"), &[])?.and_then(Value::cast::<crate::Str>);
        Ok(name.map_or_else(|| self.value().inspect(), Ok)?.to_string())
    }

    /// Raises FrozenError if the method table must not change.
    pub fn check_modifiable(self) -> R<()> {
        let subject = self.attached().unwrap_or(self.value());
        if !(self.is_frozen() || (subject.is_heap() && subject.is_frozen())) {
            return Ok(());
        }
        let message = format!("can't modify frozen {}: {}", subject.class(), subject.to_s()?);
        Err(error::raise_with(class::FROZEN_ERROR, message, &[(id!("%receiver"), subject)]))
    }

    pub fn undefined_method_error(self, name: Id) -> Throw {
        let kind = if self.is_class() { "class" } else { "module" };
        error::name_error(self.value(), name, format!("undefined method '{name}' for {kind} '{self}'"))
    }

    fn announce(self, hook: Id, singleton_hook: Id, name: Id) -> R<()> {
        match self.attached() {
            Some(object) => call_hook(object, singleton_hook, name.into()),
            None => call_hook(self.value(), hook, name.into()),
        }
    }

    /// `def`, `attr_reader` and the like.
    pub fn add_method(self, name: Id, body: Body, visibility: Visibility) -> R<()> {
        self.add_entry(self.new_entry(name, body, visibility))
    }

    pub fn new_entry(self, name: Id, body: Body, visibility: Visibility) -> Method {
        Method { name, original_name: name, owner: self, visibility, body }
    }

    pub fn add_entry(self, mut method: Method) -> R<()> {
        self.check_modifiable()?;
        let name = method.name;
        if is_always_private(name) && !self.is_singleton() {
            method.visibility = Visibility::Private;
        }
        if let Some(cref) = super::built_in::defining_scope() {
            self.define_built_in(method, cref.is_internal);
            return Ok(());
        }
        self.warn_of_redefinition(&method)?;
        self.prepare_displacement(name)?;
        self.define_entry(method);
        self.announce(id!("method_added"), id!("singleton_method_added"), name)
    }

    fn warn_of_redefinition(self, method: &Method) -> R<()> {
        let name = method.name;
        let is_real = |old: &Gc<Method>| !matches!(old.body, Body::Inherited | Body::Undefined);
        let old = self.methods().get(&name).copied().filter(is_real);
        if let Some(old) = old.filter(|old| vm().verbose.is_truthy() && old.name == old.original_name)
            && (name == method.original_name || !old.is_core())
            && old.value().find_ivar(id!("%aliased")).is_none()
        {
            let source = old.resolved().code().filter(|code| !code.is_prelude());
            let location = source.map(|code| (code.iseq.source.clone(), code.iseq.first_line));
            warn(format!("method redefined; discarding old {name}"), name, location)?;
        }
        let is_vital = [id!("object_id"), id!("__id__"), id!("__send__")].contains(&name);
        let is_ruby = method.code().is_some() || matches!(method.body, Body::Deferred(_));
        if is_vital && is_ruby && self.find_method(name).is_some_and(|old| old.is_core()) {
            warn(format!("redefining '{name}' may cause serious problems"), name, None)?;
        } else if self == *OBJECT && name == id!("initialize") && is_ruby {
            warn("redefining Object#initialize may cause infinite loop".into(), name, None)?;
        }
        Ok(())
    }

    /// Call it before a program replaces or removes an entry.
    fn prepare_displacement(self, name: Id) -> R<()> {
        if crate::warning::OF_PERFORMANCE.get() && self.methods().get(&name).is_some_and(|old| old.is_core()) {
            send(crate::primitive!(Warnings), id!("displaced"), &[self.value(), name.into()])?;
        }
        self.prepare_for_double(Some(name))
    }

    /// RubyGems reads files as it loads, which it must not do through a test's double of `name`, or of any method.
    pub(super) fn prepare_for_double(self, name: Option<Id>) -> R<()> {
        let reaches_files = [class::IO, class::FILE, class::DIR].iter().any(|it| self.attached() == Some(it.value()));
        if reaches_files && name.is_none_or(|name| self.id().runs_built_in(name)) {
            send(crate::primitive!(Gems), id!("prepare_for_double"), &[])?;
        }
        Ok(())
    }

    /// Lets this module's own method be replaced without a warning.
    fn expect_redefinition(self, name: Id) {
        self.methods().get(&name).into_iter().for_each(|own| own.value().init_ivar(id!("%aliased"), Value::TRUE));
    }

    /// The method that `alias` and `private` mean: a module also sees what it refines, and Object.
    pub fn method_to_modify(self, name: Id) -> R<Gc<Method>> {
        let own = self.methods().get(&name).filter(|own| !matches!(own.body, Body::Undefined | Body::Inherited));
        let fallback = || self.refined().unwrap_or(*OBJECT).find_method(name).filter(|_| !self.is_class());
        let found = own.map(|own| own.resolved()).or_else(|| self.find_method(name)).or_else(fallback);
        found.ok_or_else(|| self.undefined_method_error(name))
    }

    pub fn alias_method(self, name: Id, old_name: Id) -> R<()> {
        self.check_modifiable()?;
        let wanted = if super::built_in::defining_scope().is_some() { old_name.closed() } else { old_name };
        let found = self.find_method(wanted).map_or_else(|| self.method_to_modify(old_name), Ok)?;
        let old = found.implementation(self).ok_or_else(|| self.undefined_method_error(old_name))?;
        old.value().init_ivar(id!("%aliased"), Value::TRUE);
        self.add_entry(Method { name, owner: self, visibility: found.visibility, ..old.called_as(name) })?;
        if name == old_name {
            self.expect_redefinition(name);
        }
        Ok(())
    }

    pub fn set_visibility(self, name: Id, visibility: Visibility) -> R<()> {
        self.check_modifiable()?;
        if let Some(own) = self.methods().get(&name).filter(|own| matches!(own.body, Body::Deferred(_))) {
            self.define_entry(Method { visibility, ..**own });
            return Ok(());
        }
        let current = self.method_to_modify(name)?;
        match self.methods().get(&name).filter(|own| !matches!(own.body, Body::Undefined)) {
            Some(own) if own.visibility == visibility => {}
            Some(own) if super::built_in::defining_scope().is_some() => {
                self.define_built_in(Method { visibility, ..*own.resolved() }, false);
            }
            Some(own) => _ = self.define_entry(Method { visibility, ..*own.resolved() }),
            None if current.visibility == visibility => {}
            None => {
                self.define_entry(self.new_entry(name, Body::Inherited, visibility));
                self.announce(id!("method_added"), id!("singleton_method_added"), name)?;
            }
        }
        Ok(())
    }

    /// Copies an instance method to the singleton class.
    pub fn add_module_function(self, name: Id) -> R<()> {
        let method = self.method_to_modify(name)?.implementation(self);
        let method = method.ok_or_else(|| self.undefined_method_error(name))?;
        let copy = method.moved_to(self.metaclass(), |cref| cref);
        let earlier = self.metaclass().methods().get(&name).and_then(|earlier| earlier.resolved().code());
        if earlier.zip(copy.code()).is_some_and(|(earlier, code)| Rc::ptr_eq(&earlier.iseq, &code.iseq)) {
            self.metaclass().expect_redefinition(name);
        }
        self.metaclass().add_entry(Method { name, visibility: Visibility::Public, ..copy })
    }

    fn prepare_removal(self, verb: &str, name: Id) -> R<()> {
        self.check_modifiable()?;
        if [id!("object_id"), id!("__id__"), id!("__send__"), id!("initialize")].contains(&name) {
            warn(format!("{verb} '{name}' may cause serious problems"), name, None)?;
        }
        self.prepare_displacement(name)
    }

    pub fn undef_method(self, name: Id) -> R<()> {
        self.prepare_removal("undefining", name)?;
        if self.find_method(name).or_else(|| self.refined()?.find_method(name)).is_none() {
            return Err(self.attached().and_then(Value::cast).unwrap_or(self).undefined_method_error(name));
        }
        self.define_entry(self.new_entry(name, Body::Undefined, Visibility::Public));
        self.announce(id!("method_undefined"), id!("singleton_method_undefined"), name)
    }

    pub fn remove_method(self, name: Id) -> R<()> {
        self.prepare_removal("removing", name)?;
        if self.methods().get(&name).is_none_or(|own| matches!(own.body, Body::Undefined)) {
            return Err(error::name_error(self.value(), name, format!("method '{name}' not defined in {self}")));
        }
        self.remove_entry(name);
        self.announce(id!("method_removed"), id!("singleton_method_removed"), name)
    }
}

/// The operand of `<` in a class definition, or of `Class.new`.
pub fn check_superclass(superclass: Value) -> R<Module> {
    match superclass.cast::<Module>().filter(|module| module.is_class()) {
        Some(class) if class.is_singleton() => Err(error!(TYPE_ERROR, "can't make subclass of singleton class")),
        Some(class) if class == *class::CLASS => Err(error!(TYPE_ERROR, "can't make subclass of Class")),
        Some(class) => Ok(class),
        None => Err(error!(
            TYPE_ERROR,
            "superclass must be an instance of Class (given an instance of {})",
            superclass.class()
        )),
    }
}
