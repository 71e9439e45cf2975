//! What the prelude's Enumerable cannot say in Ruby.

use tancho_vm::{Args, Block, Id, Proc, R, Value, call, class, frame, id, ruby, send};

/// Whether `each` is known to yield one value at a time.
#[ruby("Primitive::Enumerables.yields_singly?", intrinsic = PreludeOp::YieldsSingly)]
fn yields_singly(_: Value, value: Value) -> bool {
    value.class_id().find_method(id!("each")).is_some_and(|each| each.yields_singly())
}

/// Whether it is a lambda with a body of its own, unlike a Symbol's or a Method's.
#[ruby("Primitive::Enumerables.literal_lambda?")]
fn is_literal_lambda(_: Value, block: Value) -> bool {
    block.cast::<Proc>().is_some_and(|block| block.is_lambda() && block.code().is_some())
}

/// Whether the block can tell how many values it is given.
#[ruby("Primitive::Enumerables.counts_values?", intrinsic = PreludeOp::CountsValues)]
fn counts_values(_: Value, block: Proc) -> bool {
    block.code().is_some_and(|code| block.is_lambda() || code.counts_values())
}

#[ruby("Primitive::Enumerables.apply")]
fn apply(_: Value, receiver: Value, operator: Id, operand: Value) -> R {
    call::send_public(receiver, operator, Args::new(&[operand]))
}

/// `pattern === item`, with any match left in the `$~` that the block sees.
#[ruby("Primitive::Enumerables.matches_for_block?")]
fn matches_for_block(_: Value, pattern: Value, item: Value, block: Block) -> R {
    let Some(block) = block.filter(|_| pattern.is_a(class::REGEXP)) else { return send(pattern, id!("==="), &[item]) };
    // The nearest frame may be that of the program's `each`, whose `$~` is its own.
    let earlier = frame::last_match();
    let (matched, data) = (send(pattern, id!("==="), &[item])?, frame::last_match());
    frame::set_last_match(earlier);
    frame::set_last_match_for(block, data);
    Ok(matched)
}
