//! OpenSSL's queue of errors. It is emptied after each call, so that no stale entry is blamed for a later failure.

use openssl::error::ErrorStack;
use std::cell::RefCell;
use tancho_vm::{Array, Throw, Value, id, primitive, ruby, send};

thread_local! {
    /// What the last call left. OpenSSL's own queue belongs to the thread too.
    static LAST: RefCell<Option<ErrorStack>> = const { RefCell::new(None) };
}

pub fn collect() {
    // SAFETY: the call has no arguments.
    let has_any = unsafe { openssl_sys::ERR_peek_last_error() } != 0;
    LAST.set(has_any.then(ErrorStack::get));
}

/// Raises an error of the named class, about the last call.
#[cold]
pub fn fail(class: &str, message: &str) -> Throw {
    match send(primitive!(Crypto), id!("error_named"), &[class.into(), message.into()]) {
        Ok(exception) => tancho_vm::error::raise(exception),
        Err(throw) => throw,
    }
}

/// Like `fail`, for a result of the `openssl` crate.
pub fn blame(class: &'static str, message: &'static str) -> impl FnOnce(ErrorStack) -> Throw {
    move |errors| {
        LAST.set(Some(errors));
        fail(class, message)
    }
}

/// Rows of code, library, function, reason and detail, oldest first.
#[ruby("Primitive::Crypto.last_errors", library = "openssl")]
fn last_errors(_: Value) -> Array {
    let errors = LAST.with_borrow(Clone::clone);
    let row = |error: &openssl::error::Error| {
        let row = Array::from_slice(&[Value::fixnum(error.code() as i64)]);
        [error.library(), error.function(), error.reason(), error.data()].into_iter().for_each(|text| row.push(text));
        row
    };
    errors.iter().flat_map(ErrorStack::errors).map(row).collect()
}
