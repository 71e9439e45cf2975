//! Values, heap, classes, frames and calls: everything that the tiers and the builtins share.
//!
//! There is one VM in a process, and only the native thread that holds its lock runs Ruby code.

extern crate self as tancho_vm;

mod array;
pub mod backtrace;
pub mod builtin;
pub mod call;
pub mod class;
mod code;
pub mod context;
mod convert;
pub mod coverage;
pub mod encoding;
pub mod enumerator;
mod env;
pub mod error;
pub mod events;
pub mod foreign;
pub mod frame;
pub mod globals;
pub mod hash;
pub mod hashing;
pub mod heap;
pub mod interrupt;
pub mod intrinsic;
pub mod isolation;
mod literal;
pub mod number;
pub mod object;
pub mod prelude;
pub mod proc;
pub mod range;
pub mod record;
mod recursion;
pub mod reflection;
pub mod runtime_op;
pub mod sequence;
mod shared;
pub mod short_bytes;
mod side_ivars;
mod small_blocks;
mod stacks;
mod state;
mod string;
pub mod unwind;
mod value;
pub mod warning;

pub use array::{Array, Values};
pub use builtin::{Block, Keywords};
pub use call::{Args, send, send_with, try_send};
pub use class::{Body, ClassId, Cref, Method, Module, Visibility};
pub use code::{Attachment, Code, MethodIdentity, Op};
pub use encoding::Encoding;
pub use env::{Env, EnvCell};
pub use frame::Scope;
pub use hash::Hash;
pub use heap::{Gc, Marker, Trace};
pub use literal::immediate_value;
pub use proc::Proc;
pub use range::Range;
pub use recursion::guard_recursion;
pub use shared::Shared;
pub use small_blocks::SmallBlocks;
pub use state::{Hooks, Vm, boot, fatal, vm};
pub use string::{CodeRange, Str};
pub use tancho_frontend::{Id, IdKind};
pub use tancho_macros::ruby;
pub use unwind::Throw;
pub use value::{Handle, Value};

#[doc(hidden)]
pub use linkme;

/// The result of anything that may raise, or leave by `break`, `return` or `throw`.
pub type R<T = Value> = Result<T, Throw>;

/// A table by name, in insertion order.
pub type IdMap<T> = indexmap::IndexMap<Id, T, foldhash::fast::FixedState>;

/// The `Id` of a string literal, interned once.
#[macro_export]
macro_rules! id {
    ($name:literal) => {{
        static CACHE: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        $crate::cached_id(&CACHE, $name)
    }};
}

/// The module `Primitive::Area`, as a receiver: `send(primitive!(Warnings), id!("warn"), &[message])`.
#[macro_export]
macro_rules! primitive {
    ($area:ident) => {{
        static CACHE: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        $crate::class::primitive_area($crate::cached_id(&CACHE, stringify!($area))).value()
    }};
}

#[doc(hidden)]
#[inline(always)]
pub fn cached_id(cache: &std::sync::atomic::AtomicU32, name: &str) -> Id {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
    #[cold]
    #[inline(never)]
    fn fill(cache: &AtomicU32, name: &str) -> Id {
        let id = Id::new(name);
        cache.store(id.bits(), Relaxed);
        id
    }
    Id::from_bits(cache.load(Relaxed)).unwrap_or_else(|| fill(cache, name))
}
