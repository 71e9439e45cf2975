//! The operations behind `Insn::Runtime`, for both tiers.

use crate::{R, Scope, Value, bail};
use tancho_frontend::RuntimeOp;

/// Whether `op` reads `Scope::context` or `Scope::env`. Compiled code passes nil and `None` to the others.
pub fn needs_whole_scope(_op: RuntimeOp) -> bool {
    true
}

pub fn run(op: RuntimeOp, _scope: Scope, _args: &[Value]) -> R {
    bail!(NOT_IMPLEMENTED_ERROR, "{op:?} is not implemented")
}
