//! The JSON parser and generator. The rest of the library is Ruby, from the standard library or its stand-in.

mod float;
mod generate;
mod options;
mod parse;
mod state;

use crate::specials::Specials;
use tancho_vm::{R, Throw, Value, id, primitive, send};

const DEFAULT_MAX_NESTING: usize = 100;

/// The length of the run that needs no attention in a string: no quote, backslash or control character.
#[inline]
fn plain_len(bytes: &[u8]) -> usize {
    Specials { listed: *b"\"\\", lowest: b' ', highest: u8::MAX }.plain_len(bytes)
}

/// Raises the exception that a helper in the prelude makes.
#[cold]
fn raise(kind: tancho_vm::Id, details: &[Value]) -> Throw {
    let made: R = send(primitive!(Json), id!("error"), &[&[kind.into()], details].concat());
    made.map_or_else(|throw| throw, tancho_vm::error::raise)
}
