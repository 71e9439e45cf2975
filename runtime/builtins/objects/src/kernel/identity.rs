//! What every object can say of itself: class, equality and frozenness.

use tancho_vm::{Module, R, Str, Value, hashing, id, ruby, send};

fn expect_module(value: Value) -> R<Module> {
    value.cast().ok_or_else(|| tancho_vm::error!(TYPE_ERROR, "class or module required"))
}

#[ruby("Kernel#class", intrinsic = ObjectOp::Class)]
fn class_of(this: Value) -> Module {
    this.class()
}

#[ruby("Kernel#is_a?", "Kernel#kind_of?", intrinsic = ObjectOp::IsA)]
fn is_a(this: Value, module: Value) -> R<bool> {
    Ok(this.is_a(expect_module(module)?))
}

#[ruby("Kernel#instance_of?", intrinsic = ObjectOp::IsInstance)]
fn instance_of(this: Value, module: Value) -> R<bool> {
    Ok(this.class() == expect_module(module)?)
}

#[ruby("Kernel#nil?", intrinsic = ObjectOp::IsNotNil)]
fn is_nil(_: Value) -> bool {
    false
}

#[ruby("NilClass#nil?", intrinsic = ObjectOp::IsNil)]
fn nil_is_nil(_: Value) -> bool {
    true
}

#[ruby("Kernel#===", "NilClass#===", "TrueClass#===", "FalseClass#===", intrinsic = ObjectOp::CaseEquals)]
fn case_equal(this: Value, other: Value) -> R<bool> {
    this.equals(other)
}

#[ruby("Kernel#eql?", intrinsic = ObjectOp::Identical)]
fn eql(this: Value, other: Value) -> bool {
    this == other
}

#[ruby("Kernel#<=>")]
fn compare(this: Value, other: Value) -> R<Option<i64>> {
    Ok(this.equals(other)?.then_some(0))
}

#[ruby("Kernel#!~")]
fn does_not_match(this: Value, other: Value) -> R<bool> {
    Ok(!send(this, id!("=~"), &[other])?.is_truthy())
}

#[ruby("Kernel#hash", intrinsic = ObjectOp::IdentityHash)]
fn hash(this: Value) -> i64 {
    this.plain_hash_code().unwrap_or_else(|| hashing::hash_word(this.bits()))
}

#[ruby("Kernel#freeze", intrinsic = ObjectOp::Freeze)]
fn freeze(this: Value) -> Value {
    if let Some(text) = this.cast::<Str>() {
        text.set_chilled(false);
    }
    this.own_singleton().into_iter().for_each(|singleton| _ = singleton.freeze());
    this.freeze()
}

#[ruby("Kernel#frozen?")]
fn is_frozen(this: Value) -> bool {
    this.is_frozen()
}
