//! The helpers that all of the prelude shares.

use super::roots;
use tancho_vm::{Args, Array, Block, Hash, Id, Module, R, Str, Value, bail, builtin, call, error, frame, ruby};

#[ruby("Primitive.to_int", intrinsic = PreludeOp::ToInteger)]
fn to_int(_: Value, value: Value) -> R {
    value.to_integer()
}

#[ruby("Primitive.to_long", intrinsic = PreludeOp::ToInteger)]
fn to_long(_: Value, value: i64) -> i64 {
    value
}

#[ruby("Primitive.to_str")]
fn to_str(_: Value, value: Str) -> Str {
    value
}

#[ruby("Primitive.to_ary")]
fn to_ary(_: Value, value: Array) -> Array {
    value
}

#[ruby("Primitive.to_hash")]
fn to_hash(_: Value, value: Hash) -> Hash {
    value
}

#[ruby("Primitive.try_to_str")]
fn try_to_str(_: Value, value: Value) -> R<Option<Str>> {
    value.try_to_str()
}

#[ruby("Primitive.try_to_ary")]
fn try_to_ary(_: Value, value: Value) -> R<Option<Array>> {
    value.try_to_ary()
}

#[ruby("Primitive.try_to_hash")]
fn try_to_hash(_: Value, value: Value) -> R<Option<Hash>> {
    value.try_to_hash()
}

#[ruby("Primitive.to_float_leniently")]
fn to_float_leniently(_: Value, value: Value) -> R<f64> {
    value.to_f64_leniently()
}

#[ruby("Primitive.to_float")]
fn to_float(_: Value, value: f64) -> f64 {
    value
}

#[ruby("Primitive.to_symbol")]
fn to_symbol(_: Value, name: Id) -> Id {
    name
}

#[ruby("Primitive.check_frozen", intrinsic = PreludeOp::CheckFrozen)]
fn check_frozen(_: Value, value: Value) -> R {
    value.check_frozen().map(|()| value)
}

#[ruby("Primitive.class_of", intrinsic = PreludeOp::ClassOf)]
fn class_of(_: Value, value: Value) -> Module {
    value.class()
}

#[ruby("Primitive.is_a?", intrinsic = PreludeOp::IsA)]
fn is_a(_: Value, value: Value, module: Module) -> bool {
    value.is_a(module)
}

#[ruby("Primitive.same?", intrinsic = PreludeOp::Same)]
fn same(_: Value, left: Value, right: Value) -> bool {
    left == right
}

#[ruby("Primitive.equals?", intrinsic = PreludeOp::Equals)]
fn equals(_: Value, left: Value, right: Value) -> R<bool> {
    left.equals(right)
}

#[ruby("Primitive.compare", intrinsic = PreludeOp::Compare)]
fn compare(_: Value, left: Value, right: Value) -> R<i64> {
    Ok(left.compare(right)? as i64)
}

#[ruby("Primitive.to_ordering")]
fn to_ordering(_: Value, result: Value, left: Value, right: Value) -> R<i64> {
    Ok(result.to_ordering(left, right)? as i64)
}

#[ruby("Primitive.responds_to?")]
fn responds_to(_: Value, value: Value, name: Id, include_private: Option<bool>) -> R<bool> {
    call::responds_to(value, name, include_private == Some(true))
}

#[ruby("Primitive.inspect")]
fn inspect(this: Value, value: Option<Value>) -> R<Str> {
    value.map_or_else(|| Ok(Str::utf8(&format!("{this:?}"))), Value::inspect)
}

#[ruby("Primitive.to_s")]
fn to_s(this: Value, value: Option<Value>) -> R<Str> {
    value.map_or_else(|| Ok(Str::utf8(&format!("{this:?}"))), Value::to_s)
}

#[ruby("Primitive.type_name")]
fn type_name(_: Value, value: Value) -> String {
    value.type_name()
}

/// `#<Class:0x...>`.
#[ruby("Primitive.default_description")]
fn default_description(_: Value, value: Value) -> String {
    value.default_description()
}

#[ruby("Primitive.guard_recursion")]
fn guard_recursion(_: Value, operation: Id, object: Value, other: Option<Value>, block: Block) -> R {
    let block = block.ok_or_else(error::no_block)?;
    tancho_vm::guard_recursion(operation, object, other.into(), |again| block.call(&[again.into()]))
}

#[ruby("Primitive.undefined")]
fn undefined(_: Value) -> Value {
    roots().undefined
}

/// A Hash for the prelude's process-wide state. Keys are Symbols that start with the area's name.
#[ruby("Primitive.state")]
fn state(_: Value) -> Hash {
    roots().state
}

#[ruby("Primitive.define_builtins")]
fn define_builtins(_: Value, library: Str) -> R<()> {
    if library.is_empty() {
        bail!(ARGUMENT_ERROR, "no library named");
    }
    builtin::define_all(&library.to_text());
    Ok(())
}

/// Whether the receiver's method of this name is still the core library's.
#[ruby("Primitive.core_method?")]
fn is_core_method(_: Value, receiver: Value, name: Id) -> bool {
    receiver.class_id().runs_built_in(name)
}

/// `send`, to the built-in method.
#[ruby("Primitive.send_built_in")]
fn send_built_in(_: Value, args: Args) -> R {
    let missing = || error::arity_error(args.values.len(), 2, None);
    let (receiver, args) = args.split_first().ok_or_else(missing)?;
    let (name, args) = args.split_first().ok_or_else(missing)?;
    call::send_with(receiver, name.to_id()?.closed(), args)
}

/// Another object's hidden variable, such as `:"%group"`.
#[ruby("Primitive.hidden")]
fn hidden(_: Value, object: Value, name: Id) -> Value {
    object.ivar(name)
}

#[ruby("Primitive.set_hidden")]
fn set_hidden(_: Value, object: Value, name: Id, value: Value) -> Value {
    object.init_ivar(name, value);
    value
}

/// Lets the prelude read text with regular expressions, without changing the program's `$~`.
#[ruby("Primitive.keeping_last_match")]
fn keeping_last_match(_: Value, block: Block) -> R {
    let previous = frame::last_match();
    let result = block.ok_or_else(error::no_block)?.call(&[]);
    frame::set_last_match(previous);
    result
}
