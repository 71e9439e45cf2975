//! The C functions that the prelude may call, by subject.

mod certificates;
mod ciphers;
mod documents;
mod keys;
mod library;
mod numbers;
mod tls;

use crate::binding::{Call, Function};
use std::cell::RefCell;
use std::collections::HashMap;
use tancho_vm::{Block, Id, R, Value, error, ruby};

/// What the tables are written in.
mod vocabulary {
    pub use crate::binding::Pointer;
    pub use crate::binding::arguments::*;
    pub use crate::binding::callbacks::*;
    pub(crate) use crate::binding::functions;
    pub use crate::binding::kinds::*;
    pub use crate::binding::object::empty_stack;
    pub use crate::binding::results::*;
    pub use openssl_sys as ffi;
    pub use std::ffi::{c_int, c_long};
    pub use std::ptr::null_mut;
}

fn find(name: Id) -> R<Function> {
    thread_local!(static FOUND: RefCell<HashMap<Id, Function, foldhash::fast::FixedState>> = RefCell::default());
    if let Some(known) = FOUND.with_borrow(|found| found.get(&name).copied()) {
        return Ok(known);
    }
    let tables =
        [library::find, numbers::find, ciphers::find, keys::find, certificates::find, documents::find, tls::find];
    let text = name.to_string();
    let function = tables.into_iter().find_map(|find| find(&text));
    let function = function.ok_or_else(|| error!(NOT_IMPLEMENTED_ERROR, "no binding for {name}"))?;
    FOUND.with_borrow_mut(|found| found.insert(name.pin(), function));
    Ok(function)
}

/// Raises if the function fails. The block gets its callbacks.
#[ruby("Primitive::Crypto.call", library = "openssl")]
fn call(_: Value, name: Id, arguments: &[Value], block: Block) -> R {
    let function = find(name)?;
    (function.call)(&mut Call::new(arguments, block))?
        .ok_or_else(|| crate::errors::fail(function.error, &name.to_string()))
}

/// Nil if the function fails.
#[ruby("Primitive::Crypto.try", library = "openssl")]
fn try_call(_: Value, name: Id, arguments: &[Value], block: Block) -> R<Option<Value>> {
    (find(name)?.call)(&mut Call::new(arguments, block))
}
