//! What every object can say of itself: class, identity, frozenness and description.

use std::cell::RefCell;
use std::collections::HashMap;
use tancho_vm::{
    Array, Encoding, Module, R, Str, Value, bail, class, guard_recursion, hashing, heap, id, ruby, send, try_send, vm,
};

fn expect_module(value: Value) -> R<Module> {
    value.cast().ok_or_else(|| tancho_vm::error!(TYPE_ERROR, "class or module required"))
}

#[ruby("Kernel#class")]
fn class_of(this: Value) -> Module {
    this.class()
}

#[ruby("Kernel#is_a?", "Kernel#kind_of?")]
fn is_a(this: Value, module: Value) -> R<bool> {
    Ok(this.is_a(expect_module(module)?))
}

#[ruby("Kernel#instance_of?")]
fn instance_of(this: Value, module: Value) -> R<bool> {
    Ok(this.class() == expect_module(module)?)
}

#[ruby("Kernel#nil?")]
fn is_nil(_: Value) -> bool {
    false
}

#[ruby("NilClass#nil?")]
fn nil_is_nil(_: Value) -> bool {
    true
}

#[ruby("Kernel#===", "NilClass#===", "TrueClass#===", "FalseClass#===")]
fn case_equal(this: Value, other: Value) -> R<bool> {
    this.equals(other)
}

#[ruby("Kernel#eql?")]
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

#[ruby("Kernel#hash")]
fn hash(this: Value) -> i64 {
    this.plain_hash_code().unwrap_or_else(|| hashing::hash_word(this.bits()))
}

#[ruby("Kernel#freeze")]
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

#[derive(Default)]
struct ObjectIds {
    /// Weak. An address may be used again, but a number never is.
    numbers: HashMap<Value, i64>,
    last: i64,
}

thread_local! {
    static OBJECT_IDS: RefCell<ObjectIds> = RefCell::default();
}

pub fn init() {
    vm().heap.weak_hooks.push(|marker| {
        OBJECT_IDS.with_borrow_mut(|ids| ids.numbers.retain(|&object, _| marker.is_live(object)));
    });
    for (class, text) in [(class::NIL_CLASS, ""), (class::TRUE_CLASS, "true"), (class::FALSE_CLASS, "false")] {
        class.init_ivar(id!("%text"), Str::ascii(text).freeze());
        class.metaclass().define(id!("new"), tancho_vm::Body::Undefined, tancho_vm::Visibility::Public);
    }
}

#[ruby("Kernel#object_id", "BasicObject#__id__")]
fn object_id(this: Value) -> i64 {
    // Immediates are their own ids, and none is a positive multiple of this.
    const STEP: i64 = 8;
    if !this.is_heap() {
        return this.bits() as i64;
    }
    OBJECT_IDS.with_borrow_mut(|ObjectIds { numbers, last }| {
        *numbers.entry(this).or_insert_with(|| {
            heap::account(size_of::<(Value, i64)>());
            *last += STEP;
            *last + STEP
        })
    })
}

/// The live object that has been given this id, or nil.
#[ruby("Primitive.object_with_id")]
fn object_with_id(_: Value, number: i64) -> Option<Value> {
    OBJECT_IDS.with_borrow(|ids| ids.numbers.iter().find(|entry| *entry.1 == number).map(|entry| *entry.0))
}

#[ruby("NilClass#to_s", "TrueClass#to_s", "FalseClass#to_s", "TrueClass#inspect", "FalseClass#inspect")]
fn constant_text(this: Value) -> Value {
    this.class().ivar(id!("%text"))
}

#[ruby("NilClass#inspect")]
fn nil_inspect(_: Value) -> Str {
    Str::ascii("nil")
}

#[ruby("Kernel#to_s")]
fn to_s(this: Value) -> Str {
    let text = this.default_description();
    Str::new(text.as_bytes(), if text.is_ascii() { Encoding::BINARY } else { Encoding::UTF_8 })
}

#[ruby("Kernel#instance_variables_to_inspect", private)]
fn instance_variables_to_inspect(_: Value) {}

#[ruby("Kernel#inspect")]
fn inspect(this: Value) -> R<Str> {
    let mut names = this.ivar_names();
    if let Some(chosen) = try_send(this, id!("instance_variables_to_inspect"), &[])?.and_then(Value::non_nil) {
        let Some(chosen) = chosen.cast::<Array>() else {
            bail!(
                TYPE_ERROR,
                "Expected #instance_variables_to_inspect to return an Array or nil, but it returned {}",
                chosen.class()
            );
        };
        names.retain(|&name| chosen.as_slice().contains(&name.into()));
    }
    let text = Str::new(this.default_description().trim_end_matches('>').as_bytes(), Encoding::UTF_8);
    guard_recursion(id!("inspect"), this, Value::NIL, |again| {
        if again {
            text.push_str(" ...");
            return Ok(());
        }
        for (index, &name) in names.iter().enumerate() {
            let shown = this.ivar(name).inspect()?;
            text.push_str(&format!("{} {name}=", if index == 0 { "" } else { "," }));
            text.push_bytes(shown.bytes());
        }
        Ok(())
    })?;
    text.push_str(">");
    Ok(if names.is_empty() { to_s(this) } else { text })
}
