//! The warning that a method ignores the block that it is given.

use crate::warning::{self, OF_EVERY_UNUSED_BLOCK};
use crate::{Body, Gc, Method, R, Value, backtrace, frame, id, vm};
use tancho_frontend::is_block_used_under;

#[inline]
pub fn is_wanted() -> bool {
    vm().verbose.is_truthy() || OF_EVERY_UNUSED_BLOCK.get()
}

/// Warns once for each method that the running call gives a literal block in vain. Unless the warning is strict, a
/// method is excused if one of the same name uses its block, as the call may be meant for both.
#[cold]
pub fn check(method: Gc<Method>) -> R<()> {
    let Body::Code(code) = method.body else { return Ok(()) };
    let Some(identity) = code.method.filter(|it| !code.iseq.may_use_block && it.name != id!("initialize")) else {
        return Ok(());
    };
    let is_excused = !OF_EVERY_UNUSED_BLOCK.get() && is_block_used_under(identity.name);
    let is_literal = || frame::caller_location().is_some_and(|(caller, pc)| caller.iseq.literal_block_at(pc).is_some());
    if is_excused || code.value().find_ivar(id!("%ignored_block")).is_some() || !is_literal() {
        return Ok(());
    }
    code.value().init_ivar(id!("%ignored_block"), Value::TRUE);
    let (label, path) = (backtrace::method_label(identity), String::from_utf8_lossy(&code.iseq.source.path));
    warning::warn(format!("the block passed to '{label}' defined at {path}:{} may be ignored", code.iseq.first_line))
}
