//! `catch` and `throw`.

use tancho_vm::unwind::Unwind;
use tancho_vm::{Block, R, Value, class, context, error, id, ruby};

#[ruby("Kernel#catch", module_function)]
fn catch(_: Value, tag: Option<Value>, block: Block) -> R {
    let block = error::expect_block(block)?;
    let tag = tag.unwrap_or_else(|| class::OBJECT.new_object());
    context::current().edit().catch_tags.push(tag);
    let result = block.call(&[tag]);
    context::current().edit().catch_tags.pop();
    result.or_else(|throw| throw.catch(tag))
}

#[ruby("Kernel#throw", module_function)]
fn throw(_: Value, tag: Value, value: Option<Value>) -> R {
    let value = value.into();
    if context::current().catch_tags.contains(&tag) {
        return Err(Unwind::Tagged { tag, value }.throw());
    }
    let message = format!("uncaught throw {}", tag.inspect()?);
    Err(error::raise_with(class::UNCAUGHT_THROW_ERROR, message, &[(id!("%tag"), tag), (id!("%value"), value)]))
}
