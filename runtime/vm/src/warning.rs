//! Warnings about the program. Each gets the program's file and line, and goes through `Warning.warn`.

use crate::{R, Value, id, primitive, send};
use std::cell::Cell;

crate::shared! {
    /// `Warning[:performance]`.
    pub static OF_PERFORMANCE: Cell<bool> = const { Cell::new(false) };
    /// `Warning[:strict_unused_block]`.
    pub static OF_EVERY_UNUSED_BLOCK: Cell<bool> = const { Cell::new(false) };
}

/// Shown unless `$VERBOSE` is nil.
pub fn warn(message: impl Into<Value>) -> R<()> {
    send(primitive!(Warnings), id!("warn"), &[message.into()]).map(drop)
}

/// Shown if `$VERBOSE` is true.
pub fn verbose(message: impl Into<Value>) -> R<()> {
    send(primitive!(Warnings), id!("verbose"), &[message.into()]).map(drop)
}

/// Shown if deprecation warnings are on.
pub fn deprecated(message: impl Into<Value>) -> R<()> {
    send(primitive!(Warnings), id!("deprecated"), &[message.into()]).map(drop)
}
