//! The system calls beneath `socket`. The classes are in the prelude, in `lib/tancho/socket`.
//!
//! A call gives its result or the negated errno. None of them waits: the prelude does, through the socket's IO.

mod address;
mod background;
mod constants;
mod endpoint;
mod interfaces;
mod lookup;
mod message;

use tancho_system::errno;
use tancho_vm::Value;

/// Links the library in. It defines its classes when it is required.
pub fn init() {}

fn failure() -> Value {
    Value::fixnum(-i64::from(errno::last()))
}

/// What `success` makes of a call's result, or the negated errno if that is -1.
fn outcome<T: Into<Value>>(result: isize, success: impl FnOnce(usize) -> T) -> Value {
    usize::try_from(result).map_or_else(|_| failure(), |count| success(count).into())
}

fn status(result: libc::c_int) -> Value {
    outcome(result as isize, |number| number as i64)
}
