//! Proc.

use super::signature::Signature;
use super::{MethodObject, finish_copy};
use crate::model::warn;
use std::rc::Rc;
use tancho_vm::{
    Args, Array, Block, Code, Gc, Keywords, Module, Proc, R, Str, Value, bail, error, frame, hashing, id, ruby,
    send_with,
};

fn required(block: Block) -> R<Proc> {
    block.ok_or_else(|| error!(ARGUMENT_ERROR, "tried to create Proc object without a block"))
}

/// Whether the block is written at the running call, and not passed with `&`.
pub fn is_literal(block: Proc) -> bool {
    let Some((caller, pc)) = frame::locations(tancho_vm::vm().frame).find_map(|location| match location {
        frame::Location::Ruby(code, pc) => Some((code, pc)),
        frame::Location::Builtin(_) => None,
    }) else {
        return false;
    };
    caller.iseq.literal_block_at(pc).zip(block.code()).is_some_and(|(child, code)| Rc::ptr_eq(child, &code.iseq))
}

#[ruby("Kernel#proc", module_function)]
fn proc(_: Value, block: Block) -> R<Proc> {
    required(block)
}

#[ruby("Kernel#lambda", module_function)]
fn lambda(_: Value, block: Block) -> R<Proc> {
    let block = required(block)?;
    if !block.is_lambda() && !is_literal(block) {
        bail!(ARGUMENT_ERROR, "the lambda method requires a literal block");
    }
    Ok(block.make_lambda())
}

#[ruby("Proc.new")]
fn new(class: Module, args: Args) -> R<Proc> {
    let block = required(args.block)?;
    let block = if block.class() == class { block } else { block.copy(class) };
    send_with(block.value(), id!("initialize"), args).map(|_| block)
}

#[ruby("Proc#call", "Proc#yield", "Proc#[]", "Proc#===", frameless, intrinsic = CallOp::Proc)]
fn call(this: Proc, args: Args) -> R {
    this.call_with(args)
}

#[ruby("Proc#to_proc")]
fn to_proc(this: Proc) -> Proc {
    this
}

#[ruby("Proc#lambda?", intrinsic = ObjectOp::IsLambda)]
fn is_lambda(this: Proc) -> bool {
    this.is_lambda()
}

#[ruby("Proc#arity")]
fn arity(this: Proc) -> i64 {
    Signature::of_proc(this).arity(this.is_lambda())
}

#[ruby("Proc#parameters")]
fn parameters(this: Proc, keywords: Keywords) -> R<Array> {
    let [lambda] = keywords.only([id!("lambda")])?;
    Ok(Signature::of_proc(this).parameters(lambda.and_then(Value::non_nil).map_or(this.is_lambda(), Value::is_truthy)))
}

#[ruby("Proc#source_location")]
fn source_location(this: Proc) -> Option<Array> {
    MethodObject::behind(this).map_or_else(|| Signature::of_proc(this).location(), |object| object.location())
}

#[ruby("Proc#==", "Proc#eql?")]
fn equals(this: Proc, other: Value) -> bool {
    let parts = |block: Proc| (block.class(), block.is_lambda(), block.code(), block.env(), block.self_value());
    other.cast().is_some_and(|other| parts(this) == parts(other))
}

#[ruby("Proc#hash")]
fn hash(this: Proc) -> i64 {
    let words = [this.code().into(), this.env().into(), this.self_value()];
    words.into_iter().map(|word: Value| hashing::hash_word(word.bits())).fold(0, hashing::combine)
}

#[ruby("Proc#to_s", "Proc#inspect")]
fn to_s(this: Proc) -> R<Str> {
    let text = Str::binary(format!("#<{}:{:#018x}", this.class().label(), this.value().bits()).as_bytes());
    if !text.is_ascii() {
        text.set_encoding(tancho_vm::Encoding::UTF_8);
    }
    if let Some(name) = this.symbol() {
        text.push_str(&format!("(&{})", Value::from(name).inspect()?));
    } else if let (Some(_), Signature::Ruby(code)) = (this.code(), Signature::of_proc(this)) {
        text.push_bytes(&[b" ", &*code.iseq.source.path, format!(":{}", code.iseq.first_line).as_bytes()].concat());
    }
    text.push_str(if this.is_lambda() { " (lambda)>" } else { ">" });
    Ok(text)
}

#[ruby("Proc#dup")]
fn dup(this: Proc) -> R {
    finish_copy(this.copy(this.class()).value(), this.value(), false)
}

#[ruby("Proc#clone")]
fn clone(this: Proc) -> R {
    finish_copy(this.copy(this.class()).value(), this.value(), true)
}

/// Makes the code pass keywords on through its splat, if its parameters allow that.
pub fn mark_ruby2_keywords(code: Gc<Code>) -> bool {
    let params = &code.iseq.params;
    let is_fit = params.rest && params.post == 0 && !params.takes_keywords();
    code.ruby2_keywords.set(is_fit);
    is_fit
}

#[ruby("Proc#ruby2_keywords")]
fn ruby2_keywords(this: Proc) -> R<Proc> {
    this.check_frozen()?;
    let obstacle = match this.code() {
        None if MethodObject::behind(this).is_some() => "proc created from method",
        None => "proc not defined in Ruby",
        Some(code) if mark_ruby2_keywords(code) => return Ok(this),
        Some(_) => "proc accepts keywords or post arguments or proc does not accept argument splat",
    };
    warn(format!("Skipping set of ruby2_keywords flag for proc ({obstacle})")).map(|()| this)
}

/// The `self` that calling the object would run with.
#[ruby("Primitive::Callables.callable_receiver")]
fn callable_receiver(_: Value, callable: Value) -> Value {
    let block = callable.cast::<Proc>();
    match callable.cast().or_else(|| MethodObject::behind(block?)) {
        Some(method) => method.receiver.into(),
        None => block.filter(|block| block.code().is_some()).map_or(callable, Proc::self_value),
    }
}
