//! The JSON parser and generator. The rest of the library is Ruby, from the standard library or its stand-in.

mod float;
mod generate;
mod options;
mod parse;
mod state;

use tancho_vm::{R, Throw, Value, id, primitive, send};

const DEFAULT_MAX_NESTING: usize = 100;

#[inline(always)]
fn needs_escape(byte: u8) -> bool {
    (byte < 0x20) | (byte == b'"') | (byte == b'\\')
}

/// The length of the run that needs no attention in a string: no quote, backslash or control character.
#[inline]
fn plain_len(bytes: &[u8]) -> usize {
    const SHORT_WORDS: usize = 8;
    const ONES: u64 = u64::MAX / 255;
    let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word & (ONES * 0x80);
    let (words, rest) = bytes.as_chunks();
    for (index, &word) in words.iter().enumerate() {
        if index == SHORT_WORDS {
            return index * 8 + crate::len_before(&bytes[index * 8..], needs_escape);
        }
        let word = u64::from_le_bytes(word);
        let special =
            below(word, 0x20) | below(word ^ (ONES * u64::from(b'"')), 1) | below(word ^ (ONES * u64::from(b'\\')), 1);
        if special != 0 {
            return index * 8 + special.trailing_zeros() as usize / 8;
        }
    }
    words.len() * 8 + rest.iter().take_while(|&&byte| !needs_escape(byte)).count()
}

/// Raises the exception that a helper in the prelude makes.
#[cold]
fn raise(kind: tancho_vm::Id, details: &[Value]) -> Throw {
    let made: R = send(primitive!(Json), id!("error"), &[&[kind.into()], details].concat());
    made.map_or_else(|throw| throw, tancho_vm::error::raise)
}
