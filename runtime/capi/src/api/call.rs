//! Calling methods and Procs.

use crate::boundary::{Argv, IntoC, Out, Word, value_of};
use crate::callback::{Call, Callback};
use tancho_vm::call::{self, Refusal};
use tancho_vm::frame::{self, Location};
use tancho_vm::{Args, Array, Block, Body, Gc, Id, Method, Module, Proc, R, Value, Values, builtin::FromValue};
use tancho_vm::{error, id, primitive, send_with, try_send, vm};

/// Runs `body` with the arguments, the last of which is keywords if `keywords`.
#[inline]
pub fn with_args<T>(Argv(values): Argv, keywords: bool, block: Block, body: impl FnOnce(Args) -> R<T>) -> R<T> {
    let Some((last, others)) = values.split_last().filter(|_| keywords) else {
        return body(Args::new(values).with_block(block));
    };
    let mut all = Values::new();
    all.extend(others);
    all.push(last.to_hash()?.copy().value());
    body(Args::new(&all).with_block(block).with_keyword_hash())
}

/// Calls a function of the API that is written in Ruby.
pub fn rb_tancho_call_prelude(name: Id, Argv(values): Argv) -> R {
    let block = Call::current().block();
    send_with(primitive!(CApi), name, Args::new(values).with_block(block))
}

pub fn rb_funcallv(receiver: Value, name: Id, Argv(values): Argv) -> R {
    send_with(receiver, name, Args::new(values))
}

pub fn rb_funcallv_kw(receiver: Value, name: Id, argv: Argv, keywords: bool) -> R {
    with_args(argv, keywords, None, |args| send_with(receiver, name, args))
}

pub fn rb_apply(receiver: Value, name: Id, args: Array) -> R {
    send_with(receiver, name, Args::new(args.copy().as_slice()))
}

pub fn rb_funcall_with_block_kw(receiver: Value, name: Id, argv: Argv, block: Value, keywords: bool) -> R {
    with_args(argv, keywords, block.to_block()?, |args| call::send_public(receiver, name, args))
}

pub fn rb_funcall_with_block(receiver: Value, name: Id, argv: Argv, block: Value) -> R {
    rb_funcall_with_block_kw(receiver, name, argv, block, false)
}

pub fn rb_funcallv_public(receiver: Value, name: Id, argv: Argv) -> R {
    rb_funcall_with_block_kw(receiver, name, argv, Value::NIL, false)
}

pub fn rb_funcallv_public_kw(receiver: Value, name: Id, argv: Argv, keywords: bool) -> R {
    rb_funcall_with_block_kw(receiver, name, argv, Value::NIL, keywords)
}

pub fn rb_funcall_passing_block(receiver: Value, name: Id, argv: Argv) -> R {
    rb_funcall_passing_block_kw(receiver, name, argv, false)
}

pub fn rb_funcall_passing_block_kw(receiver: Value, name: Id, argv: Argv, keywords: bool) -> R {
    rb_funcall_with_block_kw(receiver, name, argv, Call::current().block, keywords)
}

pub fn rb_check_funcall(receiver: Value, name: Id, Argv(values): Argv) -> R {
    Ok(try_send(receiver, name, values)?.unwrap_or(Value::UNDEF))
}

pub fn rb_obj_call_init_kw(object: Value, argv: Argv, keywords: bool) -> R<()> {
    with_args(argv, keywords, Call::current().block(), |args| send_with(object, id!("initialize"), args)).map(drop)
}

pub fn rb_obj_call_init(object: Value, argv: Argv) -> R<()> {
    rb_obj_call_init_kw(object, argv, false)
}

pub fn rb_class_new_instance_kw(argv: Argv, class: Module, keywords: bool) -> R {
    let (block, object) = (Call::current().block(), class.allocate()?);
    with_args(argv, keywords, block, |args| send_with(object, id!("initialize"), args)).map(|_| object)
}

pub fn rb_class_new_instance(argv: Argv, class: Module) -> R {
    rb_class_new_instance_kw(argv, class, false)
}

pub fn rb_class_new_instance_pass_kw(argv: Argv, class: Module) -> R {
    rb_class_new_instance_kw(argv, class, rb_keyword_given_p())
}

pub fn rb_keyword_given_p() -> bool {
    Call::current().keywords.is_truthy()
}

pub fn rb_current_receiver() -> Value {
    Call::current().this
}

/// The entry through which the running C function was reached.
fn running_method(call: Call) -> Option<Gc<Method>> {
    let running = call.method?;
    frame::locations(vm().frame).find_map(|location| match location {
        Location::Builtin(method) if matches!(method.body, Body::Foreign(body) if std::ptr::eq(body, running)) => {
            Some(method)
        }
        _ => None,
    })
}

pub fn rb_frame_this_func() -> Option<Id> {
    running_method(Call::current()).map(|method| method.original_name)
}

pub fn rb_frame_callee() -> Option<Id> {
    running_method(Call::current()).map(|method| method.name)
}

pub fn rb_frame_method_id_and_class(name: Out<Value>, owner: Out<Value>) -> bool {
    let Some(method) = running_method(Call::current()) else { return false };
    name.set(value_of(method.original_name.into_c()));
    owner.set(method.owner.value());
    true
}

pub fn rb_call_super_kw(argv: Argv, keywords: bool) -> R {
    let call = Call::current();
    let method = running_method(call).ok_or_else(|| error!(RUNTIME_ERROR, "super called outside of method"))?;
    let name = method.original_name;
    // An alias may have been made further down than the function was defined.
    let defines = |module: &Module| {
        let own = module.methods().get(&name).map(|entry| entry.body);
        matches!((own, method.body), (Some(Body::Foreign(theirs)), Body::Foreign(ours)) if std::ptr::eq(theirs, ours))
    };
    let owner = method.owner.ancestors().find(defines).unwrap_or(method.owner);
    with_args(argv, keywords, call.block(), |args| match call.this.class_id().find_method_after(owner, name) {
        Some(above) => above.call(call.this, args),
        None => call::method_missing(call.this, name, args, Refusal::Super),
    })
}

pub fn rb_call_super(argv: Argv) -> R {
    rb_call_super_kw(argv, false)
}

pub fn rb_proc_call_with_block_kw(callee: Value, argv: Argv, block: Value, keywords: bool) -> R {
    let callee = Proc::from_value(callee)?;
    with_args(argv, keywords, block.to_block()?, |args| callee.call_with(args))
}

pub fn rb_proc_call_with_block(callee: Value, argv: Argv, block: Value) -> R {
    rb_proc_call_with_block_kw(callee, argv, block, false)
}

pub fn rb_proc_call_kw(callee: Value, args: Array, keywords: bool) -> R {
    rb_proc_call_with_block_kw(callee, Argv(args.copy().as_slice()), Value::NIL, keywords)
}

pub fn rb_proc_call(callee: Value, args: Array) -> R {
    rb_proc_call_kw(callee, args, false)
}

pub fn rb_exec_recursive_paired(function: Callback, object: Value, other: Value, data: Word) -> R {
    let call = Call::current();
    let operation = running_method(call).map_or(id!("rb_exec_recursive"), |method| method.original_name);
    let run = |again: bool| function.call_for(&call, [object.into_c(), data, again.into()]).map(value_of);
    tancho_vm::guard_recursion(operation, object, other, run)
}

pub fn rb_exec_recursive(function: Callback, object: Value, data: Word) -> R {
    rb_exec_recursive_paired(function, object, Value::NIL, data)
}
