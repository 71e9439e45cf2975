//! Strings as sequences of characters.

use super::{Pieces, code_points, empty_like, first_char};
use tancho_vm::{Block, CodeRange, R, Str, Value, bail, ruby};

#[ruby("String#size", "String#length", intrinsic = StringOp::Size)]
#[inline]
fn size(this: Str) -> Value {
    Value::fixnum(this.char_count() as i64)
}

#[ruby("String#chars")]
fn chars(this: Str, block: Block) -> R {
    let pieces = Pieces::new(block, this.char_count());
    let text = pieces.source(this);
    text.encoding().chars(text.bytes()).try_for_each(|bytes| pieces.add(first_char(bytes, text.encoding())))?;
    pieces.finish(this)
}

/// The character at a byte offset, or nil at the end.
#[ruby("Primitive::Strings.char_at")]
fn char_at(_: Value, text: Str, at: i64) -> Option<Str> {
    let rest = text.bytes().get(at as usize..).filter(|rest| !rest.is_empty())?;
    Some(first_char(rest, text.encoding()))
}

#[ruby("String#codepoints")]
fn codepoints(this: Str, block: Block) -> R {
    let pieces = Pieces::new(block, this.char_count());
    let text = pieces.source(this);
    if text.is_single_byte() {
        text.bytes().iter().try_for_each(|&byte| pieces.add(byte))?;
    } else {
        code_points(text).try_for_each(|point| pieces.add(point?.0))?;
    }
    pieces.finish(this)
}

#[ruby("String#ord", intrinsic = StringOp::Ord)]
#[inline]
fn ord(this: Str) -> R<u32> {
    match this.encoding().decode(this.bytes()) {
        Some((code, _)) => Ok(code),
        None if this.is_empty() => bail!(ARGUMENT_ERROR, "empty string"),
        None => Err(this.encoding().invalid_sequence()),
    }
}

#[ruby("String#chr")]
fn chr(this: Str) -> Str {
    if this.is_empty() { empty_like(this) } else { first_char(this.bytes(), this.encoding()) }
}

#[ruby("String#reverse")]
fn reverse(this: Str) -> Str {
    let reversed = Str::new(this.bytes(), this.encoding());
    let mut room = reversed.bytes_mut();
    if this.is_single_byte() {
        room.reverse();
    } else {
        for bytes in this.encoding().chars(this.bytes()) {
            let (before, place) = room.split_at_mut(room.len() - bytes.len());
            place.copy_from_slice(bytes);
            room = before;
        }
    }
    reversed.set_code_range(this.known_code_range().filter(|&range| range != CodeRange::Broken))
}

#[ruby("String#reverse!")]
fn reverse_in_place(this: Str) -> R<Str> {
    this.check_mutable()?;
    Ok(this.assign(reverse(this)))
}
