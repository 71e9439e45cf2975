//! Warnings, which start with the place in the program that caused them.

use tancho_vm::{R, Str, Value, backtrace, frame, id, primitive, ruby, send, vm};

fn warn_from_caller(message: Str, category: Value) -> R {
    let mut line = Vec::new();
    if let Some((code, pc)) = frame::caller_location() {
        line.extend(&code.iseq.source.path);
        line.extend(format!(":{}: ", backtrace::line_of(code, pc)).bytes());
    }
    line.extend([b"warning: ", message.bytes(), b"\n"].concat());
    send(primitive!(Warnings), id!("emit"), &[backtrace::path_string(&line).value(), category])
}

#[ruby("Primitive::Warnings.warn")]
fn warn(_: Value, message: Str, category: Option<Value>) -> R {
    if vm().verbose.is_nil() { Ok(Value::NIL) } else { warn_from_caller(message, category.into()) }
}

#[ruby("Primitive::Warnings.verbose")]
fn warn_verbose(_: Value, message: Str) -> R {
    if vm().verbose.is_truthy() { warn_from_caller(message, Value::NIL) } else { Ok(Value::NIL) }
}

#[ruby("Primitive::Warnings.deprecated")]
fn warn_deprecated(this: Value, message: Str) -> R {
    if vm().warn_deprecated { warn(this, message, Some(id!("deprecated").into())) } else { Ok(Value::NIL) }
}

/// Tells the VM of the categories that it looks at for itself.
#[ruby("Primitive::Warnings.set_category")]
fn set_category(_: Value, category: tancho_vm::Id, enabled: bool) {
    if category == id!("performance") {
        tancho_vm::warning::OF_PERFORMANCE.set(enabled);
    } else if category == id!("strict_unused_block") {
        tancho_vm::warning::OF_EVERY_UNUSED_BLOCK.set(enabled);
    }
}

#[ruby("Primitive::Warnings.warns_deprecated")]
fn warns_deprecated(_: Value, enabled: Option<bool>) -> bool {
    vm().warn_deprecated = enabled.unwrap_or(vm().warn_deprecated);
    vm().warn_deprecated
}
