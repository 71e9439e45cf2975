//! Proc, Method and UnboundMethod.

mod keywords;
pub mod method;
mod proc;
mod signature;

pub(super) use method::MethodObject;
pub(super) use proc::{is_literal, mark_ruby2_keywords};
pub use signature::Signature;

use tancho_vm::{R, Value, id, send};

/// Finishes `dup` or `clone`, for the classes that have no allocator.
pub(super) fn finish_copy(copy: Value, original: Value, is_clone: bool) -> R {
    copy.copy_ivars_from(original);
    super::copy_finalizers(copy, original)?;
    if is_clone {
        super::copy_singleton(copy, original)?;
    }
    send(copy, if is_clone { id!("initialize_clone") } else { id!("initialize_dup") }, &[original])?;
    Ok(if is_clone && original.is_frozen() { copy.freeze() } else { copy })
}
