//! Making enumerators. The prelude runs them.

use tancho_vm::{Args, Array, Id, Module, R, Value, class, id, primitive, ruby, send};

/// `size` is nil, a number, something to call, or `:size` for the size of the receiver.
fn build(class: Module, receiver: Value, method: Value, args: Args, size: Value) -> R {
    let arguments = args.gathered(|args| Ok(Array::from_slice(args.values)))?;
    Ok(tancho_vm::enumerator::build(class, [receiver, method, arguments.value(), args.has_keywords().into(), size]))
}

/// An enumerator over a lazy one is lazy too.
fn over(receiver: Value, method: Id, args: Args, size: Value) -> R {
    let class = match receiver.is_a(class::ENUMERATOR) {
        true => send(primitive!(Enumerators), id!("class_over"), &[receiver])?.cast(),
        false => None,
    };
    build(class.unwrap_or(*class::ENUMERATOR), receiver, method.into(), args, size)
}

/// An enumerator that has the size of its receiver.
pub fn sized(receiver: Value, method: Id, args: &[Value]) -> R {
    over(receiver, method, Args::new(args), id!("size").into())
}

#[ruby("Primitive::Enumerators.sized", intrinsic = CallOp::SizedEnumerator)]
fn make_sized(_: Value, receiver: Value, method: Id, args: &[Value]) -> R {
    sized(receiver, method, args)
}

/// Like `to_enum`, which a program may have redefined.
#[ruby("Primitive::Enumerators.over", intrinsic = CallOp::Enumerator)]
fn make(_: Value, receiver: Value, method: Id, args: Args) -> R {
    over(receiver, method, args, args.block.into())
}

#[ruby("Primitive::Enumerators.of_class")]
fn make_of_class(_: Value, class: Module, receiver: Value, method: Id, args: Args) -> R {
    build(class, receiver, method.into(), args, args.block.into())
}

#[ruby("Kernel#to_enum", "Kernel#enum_for", intrinsic = CallOp::ToEnum)]
fn to_enum(this: Value, args: Args) -> R {
    let (method, rest) = args.split_first().unwrap_or((id!("each").into(), args));
    over(this, method.to_name()?, rest, args.block.into())
}

/// Reads another object's `@__name`.
#[ruby("Primitive::Collections.field")]
fn field(_: Value, object: Value, name: Id) -> Value {
    object.ivar(name)
}

#[ruby("Primitive::Collections.set_field")]
fn set_field(_: Value, object: Value, name: Id, value: Value) -> Value {
    object.init_ivar(name.pin(), value);
    object
}

#[ruby("Enumerator::Yielder#yield")]
fn yield_values(this: Value, args: Args) -> R {
    let block: Option<tancho_vm::Proc> = this.ivar(id!("%block")).cast();
    block.ok_or_else(|| tancho_vm::error!(ARGUMENT_ERROR, "uninitialized yielder"))?.call_with(args.with_block(None))
}
