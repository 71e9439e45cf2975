//! BasicObject's protocol, and calling methods by name.

use tancho_vm::call::{self, Refusal};
use tancho_vm::{Args, Id, R, Value, Visibility, bail, class, error, frame, id, ruby, send};

#[ruby("BasicObject#initialize", intrinsic = ObjectOp::Initialize)]
fn initialize(_: Value) {}

#[ruby("BasicObject#==", "BasicObject#equal?", intrinsic = ObjectOp::Identical)]
fn is_same(this: Value, other: Value) -> bool {
    this == other
}

#[ruby("BasicObject#!", intrinsic = ObjectOp::Not)]
fn not(this: Value) -> bool {
    !this.is_truthy()
}

#[ruby("BasicObject#!=", intrinsic = ObjectOp::Differs)]
fn differs(this: Value, other: Value) -> R<bool> {
    Ok(!send(this, id!("=="), &[other])?.is_truthy())
}

#[ruby("BasicObject#method_missing", private, frameless)]
fn method_missing(this: Value, args: &[Value]) -> R {
    let named = args.split_first().and_then(|(name, args)| Some((name.as_symbol()?, args)));
    let Some((name, args)) = named else { bail!(ARGUMENT_ERROR, "no method name given") };
    Err(error::no_method_error(this, name, args, call::last_refusal()))
}

fn split_name(args: Args) -> R<(Id, Args)> {
    let Some((name, args)) = args.split_first() else { bail!(ARGUMENT_ERROR, "no method name given") };
    Ok((name.to_name()?, args))
}

/// The method of this name that the calling code would find, given its refinements.
pub(super) fn find_for_caller(class: class::ClassId, name: Id) -> Option<tancho_vm::Gc<class::Method>> {
    match super::module::any_refinement_is_used().then(frame::direct_caller).flatten() {
        Some(code) => class::find_lexically(code.cref, class, name),
        None => class.find_method(name),
    }
}

#[ruby("BasicObject#__send__", "Kernel#send", forwards, refinements, frameless, intrinsic = CallOp::Send)]
fn send_any(this: Value, args: Args) -> R {
    let (name, args) = split_name(args)?;
    match find_for_caller(this.class_id(), name) {
        Some(method) => method.call(this, args),
        None => call::method_missing(this, name, args, Refusal::UndefinedOnSelf),
    }
}

#[ruby("Kernel#public_send", forwards, refinements, intrinsic = CallOp::PublicSend)]
fn public_send(this: Value, args: Args) -> R {
    let (name, args) = split_name(args)?;
    call::call_if_public(find_for_caller(this.class_id(), name), this, name, args)
}

#[ruby("Kernel#respond_to?", refinements, intrinsic = ObjectOp::RespondsTo)]
fn responds_to(this: Value, name: Id, include_private: Option<bool>) -> R<bool> {
    let include_private = include_private.unwrap_or(false);
    let is_open = |method: tancho_vm::Gc<class::Method>| include_private || method.visibility == Visibility::Public;
    Ok(find_for_caller(this.class_id(), name).is_some_and(is_open)
        || call::responds_by_default(this, name, include_private)?)
}

#[ruby("Kernel#respond_to_missing?")]
fn responds_to_missing(_: Value, _name: Value, _include_private: Value) -> bool {
    false
}
