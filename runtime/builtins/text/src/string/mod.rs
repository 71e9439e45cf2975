//! String's methods, by subject.

mod bytes;
pub mod case;
mod characters;
pub mod compare;
mod concat;
mod copy;
mod crypt;
mod dump;
pub mod inspect;
mod lines;
mod pad;
pub mod search;
mod selector;
pub mod slice;
mod split;
pub mod successor;
mod translate;
mod trim;
mod unicode;
mod validity;

use tancho_regexp::{code_range_of_part, part_of};
use tancho_vm::{Array, Block, CodeRange, Encoding, R, Str, Value, bail};

/// Ends a `!` method that has worked on a copy: nil if that is no different.
fn assign_if_changed(this: Str, result: Str) -> Option<Str> {
    (this.bytes() != result.bytes()).then(|| this.assign(result))
}

#[inline]
fn between(this: Str, from: usize, to: usize) -> Str {
    part_of(this, from..to)
}

/// Removes what is before `from` and after `to`.
fn keep_between(this: Str, from: usize, to: usize) {
    let range = code_range_of_part(this, &(from..to));
    this.resize(to);
    this.splice(0, from, &[]);
    this.set_code_range(range);
}

fn empty_like(this: Str) -> Str {
    Str::with_capacity(0, this.encoding())
}

/// A string of the first character of `bytes`, which must not be empty.
#[inline]
fn first_char(bytes: &[u8], encoding: Encoding) -> Str {
    if bytes[0].is_ascii() && encoding.is_ascii_compatible() {
        Str::new(&bytes[..1], encoding).set_code_range(Some(CodeRange::Ascii))
    } else {
        Str::new(&bytes[..encoding.char_len(bytes)], encoding)
    }
}

/// Counts a negative index from the end.
#[inline(always)]
fn from_start(index: i64, len: usize) -> Option<usize> {
    usize::try_from(if index < 0 { index + len as i64 } else { index }).ok()
}

/// The code points of a string with their bytes, raising at the first invalid one.
#[inline]
fn code_points<'a>(text: Str) -> impl Iterator<Item = R<(u32, &'a [u8])>> {
    let (encoding, mut rest) = (text.encoding(), text.bytes());
    std::iter::from_fn(move || match encoding.decode(rest) {
        Some((code, len)) => Some(Ok((code, rest.split_off(..len)?))),
        None => (!std::mem::take(&mut rest).is_empty()).then(|| Err(encoding.invalid_sequence())),
    })
}

/// ASCII text in any encoding.
fn encode_ascii(text: &[u8], encoding: Encoding) -> Str {
    let encoded = Str::with_capacity(text.len(), encoding);
    text.iter().filter_map(|&byte| encoding.encode(byte as u32)).for_each(|bytes| encoded.push_bytes(&bytes));
    encoded
}

#[inline]
fn check_valid(text: Str) -> R<()> {
    if text.is_broken() { Err(text.encoding().invalid_sequence()) } else { Ok(()) }
}

#[inline]
fn check_not_dummy(text: Str) -> R<()> {
    if text.encoding().is_dummy() {
        bail!(COMPATIBILITY_ERROR, "incompatible encoding with this operation: {}", text.encoding().name());
    }
    Ok(())
}

#[inline(always)]
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Where the pieces of a string go: to the block, or else into an Array.
#[derive(Clone, Copy)]
enum Pieces {
    Yielded(tancho_vm::Proc),
    Collected(Array),
}

impl Pieces {
    fn new(block: Block, expected: usize) -> Pieces {
        block.map_or_else(|| Pieces::Collected(Array::with_capacity(expected)), Pieces::Yielded)
    }

    /// The string to take the pieces from, which the block cannot change.
    fn source(self, this: Str) -> Str {
        if matches!(self, Pieces::Yielded(_)) { this.frozen_copy() } else { this }
    }

    #[inline]
    fn add(self, piece: impl Into<Value>) -> R<()> {
        match self {
            Pieces::Yielded(block) => drop(block.call(&[piece.into()])?),
            Pieces::Collected(array) => array.push(piece),
        }
        Ok(())
    }

    fn finish(self, this: Str) -> R {
        Ok(if let Pieces::Collected(array) = self { array.value() } else { this.value() })
    }
}
