//! Method and UnboundMethod.

use super::finish_copy;
use super::signature::Signature;
use crate::model::sending::find_for_caller;
use tancho_vm::call::{self, Refusal};
use tancho_vm::{
    Args, Array, Body, Gc, Id, Method, Module, Proc, R, Value, Visibility, bail, class, error, hashing, id, ruby,
    trace_fields,
};

#[derive(Clone, Copy)]
pub struct MethodObject {
    /// The entry that does the work. It is `Undefined` if `method_missing` does.
    pub method: Gc<Method>,
    /// Where lookup found the name, which may be an entry that only changes visibility.
    pub owner: Module,
    /// Where lookup started.
    class: Module,
    pub receiver: Option<Value>,
}

trace_fields!(MethodObject { method, owner, class, receiver });

impl MethodObject {
    /// The Method that `to_proc` made this Proc of.
    pub fn behind(block: Proc) -> Option<Gc<MethodObject>> {
        block.code().is_none().then(|| block.native_data()?.cast())?
    }

    fn of_entry(entry: Gc<Method>, class: Module, receiver: Option<Value>) -> Option<Gc<MethodObject>> {
        Some(MethodObject { method: entry.implementation(class)?, owner: entry.owner, class, receiver }.allocate())
    }

    fn allocate(self) -> Gc<MethodObject> {
        let object = Gc::new(if self.receiver.is_some() { class::METHOD } else { class::UNBOUND_METHOD }, self);
        if let Body::Builtin(builtin) = self.method.body {
            tancho_vm::reflection::note_method_object(object.value(), builtin);
        }
        object
    }

    fn call_on(&self, receiver: Value, args: Args) -> R {
        match self.method.body {
            Body::Undefined => call::method_missing(receiver, self.method.name, args, Refusal::Undefined),
            _ => tancho_vm::events::call(self.method, receiver, args),
        }
    }

    pub fn location(&self) -> Option<Array> {
        let attribute = self.method.value().ivar(id!("%location")).cast().map(Array::copy);
        attribute.or_else(|| Signature::of_method(self.method).location())
    }

    /// The module whose body has the definition, which for an alias need not be the owner.
    fn definer(&self) -> Module {
        let has_builtin = |module: &Module| {
            let original = module.methods().get(&self.method.original_name);
            original.is_some_and(|original| original.builtin_name() == self.method.builtin_name())
        };
        let definer = match self.method.body {
            Body::Builtin(_) => {
                let above = self.method.owner.ancestors().skip_while(|&module| module != self.method.owner);
                // A singleton class may have it under its own name too, from an alias of an alias.
                above
                    .filter(has_builtin)
                    .reduce(|near, far| if near.is_singleton() && far.is_class() { far } else { near })
            }
            _ => self.method.code().and_then(|code| code.method).map(|identity| identity.owner),
        };
        definer.unwrap_or(self.method.owner)
    }

    /// Equal for the names of one definition.
    fn definition_key(&self) -> usize {
        match self.method.body {
            Body::Code(code) => std::rc::Rc::as_ptr(&code.iseq).addr(),
            Body::Proc(block) => block.code().map_or(block.self_value().bits() as usize, |code| {
                std::rc::Rc::as_ptr(&code.iseq).addr() ^ Value::from(block.env()).bits().rotate_left(32) as usize
            }),
            Body::Builtin(builtin) => std::ptr::from_ref(builtin).addr(),
            Body::Foreign(foreign) => foreign.function,
            Body::Reader(name) => name.index() * 2,
            Body::Writer(name) => name.index() * 2 + 1,
            _ => self.method.name.index(),
        }
    }

    fn check_bindable(&self, receiver: Value) -> R<()> {
        let needed = self.owner.refined().unwrap_or(self.owner);
        if needed.is_singleton() && !receiver.is_a(needed) {
            bail!(TYPE_ERROR, "singleton method called for a different object");
        } else if needed.is_class() && !receiver.is_a(needed) {
            bail!(TYPE_ERROR, "bind argument must be an instance of {needed}");
        }
        Ok(())
    }
}

/// The first entry of this name, even if it changes nothing but the owner.
fn find_entry(class: Module, name: Id) -> Option<Gc<Method>> {
    let found = find_for_caller(class.id(), name)?;
    let first = class.ancestors().find_map(|module| module.methods().get(&name).copied());
    first.filter(|first| matches!(first.body, Body::Inherited) && found.owner.refined().is_none()).or(Some(found))
}

fn look_up(class: Module, receiver: Option<Value>, name: Id, public_only: bool) -> R<Gc<MethodObject>> {
    let entry = find_entry(class, name);
    if let Some(entry) = entry.filter(|entry| public_only && entry.visibility != Visibility::Public) {
        let kind = if class.is_class() { "class" } else { "module" };
        let visibility = format!("{:?}", entry.visibility).to_lowercase();
        return Err(error::name_error(
            class.value(),
            name,
            format!("method '{name}' for {kind} '{class}' is {visibility}"),
        ));
    } else if let Some(found) = entry.and_then(|entry| MethodObject::of_entry(entry, class, receiver)) {
        return Ok(found);
    }
    match receiver {
        Some(object) if call::responds_by_default(object, name, !public_only)? => {
            let (name, visibility, body) = (name.pin(), Visibility::Public, Body::Undefined);
            let method = Gc::internal(Method { name, original_name: name, owner: class, visibility, body });
            Ok(MethodObject { method, owner: class, class, receiver }.allocate())
        }
        _ => Err(class.undefined_method_error(name)),
    }
}

#[ruby("Kernel#method", refinements)]
fn method(this: Value, name: Id) -> R<Gc<MethodObject>> {
    look_up(*this.class_id(), Some(this), name, false)
}

#[ruby("Kernel#public_method", refinements)]
fn public_method(this: Value, name: Id) -> R<Gc<MethodObject>> {
    look_up(*this.class_id(), Some(this), name, true)
}

#[ruby("Kernel#singleton_method")]
fn singleton_method(this: Value, name: Id) -> R<Gc<MethodObject>> {
    let found = this.own_singleton().and_then(|singleton| {
        let entry = singleton.own_ancestors().find_map(|module| module.methods().get(&name).copied());
        MethodObject::of_entry(entry.filter(|entry| !matches!(entry.body, Body::Undefined))?, singleton, Some(this))
    });
    match found {
        Some(found) => Ok(found),
        None => {
            Err(error::name_error(this, name, format!("undefined singleton method '{name}' for '{}'", this.inspect()?)))
        }
    }
}

#[ruby("Module#instance_method", refinements)]
fn instance_method(this: Module, name: Id) -> R<Gc<MethodObject>> {
    let refined = this.refined().filter(|_| !this.methods().contains_key(&name));
    look_up(refined.unwrap_or(this), None, name, false)
}

#[ruby("Module#public_instance_method", refinements)]
fn public_instance_method(this: Module, name: Id) -> R<Gc<MethodObject>> {
    look_up(this, None, name, true)
}

#[ruby("Method#call", "Method#[]", "Method#===")]
fn call(this: Gc<MethodObject>, args: Args) -> R {
    this.call_on(this.receiver.into(), args)
}

#[ruby("Method#to_proc")]
fn to_proc(this: Gc<MethodObject>) -> Proc {
    let run = |data: Value, args: Args| call(tancho_vm::builtin::FromValue::from_value(data)?, args);
    tancho_vm::reflection::note_handed_over(this.value());
    Proc::native(run, this.value(), true)
}

#[ruby("Method#receiver")]
fn receiver(this: Gc<MethodObject>) -> Option<Value> {
    this.receiver
}

#[ruby("Method#unbind")]
fn unbind(this: Gc<MethodObject>) -> Gc<MethodObject> {
    MethodObject { receiver: None, ..*this }.allocate()
}

#[ruby("UnboundMethod#bind")]
fn bind(this: Gc<MethodObject>, receiver: Value) -> R<Gc<MethodObject>> {
    this.check_bindable(receiver)?;
    Ok(MethodObject { receiver: Some(receiver), class: *receiver.class_id(), ..*this }.allocate())
}

#[ruby("UnboundMethod#bind_call", arity = -1)]
fn bind_call(this: Gc<MethodObject>, args: Args) -> R {
    let (receiver, args) = args.split_first().ok_or_else(|| error::arity_error(0, 1, None))?;
    this.check_bindable(receiver)?;
    this.call_on(receiver, args)
}

#[ruby("Method#name", "UnboundMethod#name")]
fn name(this: Gc<MethodObject>) -> Id {
    this.method.name
}

#[ruby("Method#original_name", "UnboundMethod#original_name")]
fn original_name(this: Gc<MethodObject>) -> Id {
    this.method.original_name
}

#[ruby("Method#owner", "UnboundMethod#owner")]
fn owner(this: Gc<MethodObject>) -> Module {
    this.owner
}

#[ruby("Method#arity", "UnboundMethod#arity")]
fn arity(this: Gc<MethodObject>) -> i64 {
    Signature::of_method(this.method).arity(true)
}

#[ruby("Method#parameters", "UnboundMethod#parameters")]
fn parameters(this: Gc<MethodObject>) -> Array {
    Signature::of_method(this.method).parameters(true)
}

#[ruby("Method#source_location", "UnboundMethod#source_location")]
fn source_location(this: Gc<MethodObject>) -> Option<Array> {
    this.location()
}

#[ruby("Method#super_method", "UnboundMethod#super_method")]
fn super_method(this: Gc<MethodObject>) -> Option<Gc<MethodObject>> {
    let entry = match this.method.code() {
        Some(body) => this.class.find_method_above(body)?,
        None => this.class.find_method_after(this.definer(), this.method.original_name)?,
    };
    MethodObject::of_entry(entry, this.class, this.receiver)
}

#[ruby("Method#==", "Method#eql?", "UnboundMethod#==", "UnboundMethod#eql?")]
fn equals(this: Gc<MethodObject>, other: Value) -> bool {
    let parts = |object: Gc<MethodObject>| {
        (object.value().class_id(), object.receiver, object.definer(), object.definition_key())
    };
    other.cast().is_some_and(|other| parts(this) == parts(other))
}

#[ruby("Method#hash", "UnboundMethod#hash")]
fn hash(this: Gc<MethodObject>) -> i64 {
    hashing::combine(
        hashing::hash_word(Value::from(this.receiver).bits()),
        hashing::hash_word(this.definition_key() as u64),
    )
}

#[ruby("Method#dup", "UnboundMethod#dup")]
fn dup(this: Gc<MethodObject>) -> R {
    finish_copy(this.allocate().value(), this.value(), false)
}

#[ruby("Method#clone", "UnboundMethod#clone")]
fn clone(this: Gc<MethodObject>) -> R {
    finish_copy(this.allocate().value(), this.value(), true)
}

/// What `inspect` shows before the name.
#[ruby("Primitive::Callables.qualifier")]
fn qualifier(_: Value, this: Gc<MethodObject>) -> R<String> {
    let (definer, shown) = (this.definer(), |value: Value| value.inspect());
    let Some(receiver) = this.receiver else { return Ok(format!("{}#", shown(definer.value())?)) };
    let class = if receiver.is::<Module>() { this.class } else { this.class.real_class() };
    Ok(match definer.attached() {
        Some(object) if object == receiver => format!("{}.", shown(receiver)?),
        Some(object) => format!("{}({}).", shown(receiver)?, shown(object)?),
        None if class == definer => format!("{}#", shown(class.value())?),
        None => format!("{}({})#", shown(class.value())?, shown(definer.value())?),
    })
}

/// Gives back a callable object that built-in Ruby is going to keep.
#[ruby("Primitive::Callables.kept")]
fn kept(_: Value, callable: Value) -> Value {
    tancho_vm::reflection::note_handed_over(callable);
    callable
}
