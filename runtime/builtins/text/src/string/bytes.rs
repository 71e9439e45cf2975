//! Strings as sequences of bytes.

use super::slice::{check_boundary, out_of_range, replace_bytes};
use super::{Pieces, between, concat, from_start};
use std::ops::Range as Span;
use tancho_vm::{Block, CodeRange, Encoding, R, Range, Str, Value, bail, ruby};

#[ruby("String#bytesize", intrinsic = StringOp::ByteSize)]
fn bytesize(this: Str) -> Value {
    Value::fixnum(this.len() as i64)
}

#[ruby("String#empty?", intrinsic = StringOp::IsEmpty)]
fn is_empty(this: Str) -> bool {
    this.is_empty()
}

#[ruby("String#getbyte", intrinsic = StringOp::GetByte)]
#[inline]
fn getbyte(this: Str, index: i64) -> Option<u8> {
    this.bytes().get(from_start(index, this.len())?).copied()
}

#[inline]
fn low_byte(value: Value) -> R<u8> {
    match value.as_fixnum() {
        Some(int) => Ok(int as u8),
        None => Ok(tancho_vm::number::low_word(value.to_integer()?) as u8),
    }
}

#[ruby("String#setbyte", intrinsic = StringOp::SetByte)]
#[inline]
fn setbyte(this: Str, index: i64, value: Value) -> R {
    let byte = low_byte(value)?;
    let Some(at) = from_start(index, this.len()).filter(|&at| at < this.len()) else {
        bail!(INDEX_ERROR, "index {index} out of string");
    };
    this.check_mutable()?;
    let stays_ascii = byte.is_ascii() && this.known_code_range() == Some(CodeRange::Ascii);
    if let Some(slot) = this.bytes_mut().get_mut(at) {
        *slot = byte;
    }
    this.set_code_range(stays_ascii.then_some(CodeRange::Ascii));
    Ok(value)
}

#[ruby("String#bytes")]
fn bytes(this: Str, block: Block) -> R {
    let pieces = Pieces::new(block, this.len());
    (0..).map_while(|at| this.bytes().get(at).copied()).try_for_each(|byte| pieces.add(byte))?;
    pieces.finish(this)
}

#[inline]
fn byte_span(this: Str, index: i64, count: i64) -> Option<Span<usize>> {
    let start = from_start(index, this.len()).filter(|&start| start <= this.len())?;
    Some(start..start + usize::try_from(count).ok()?.min(this.len() - start))
}

fn range_span(this: Str, range: Range) -> R<Option<Span<usize>>> {
    Ok(range.within(this.len())?.and_then(|(start, count)| byte_span(this, start as i64, count as i64)))
}

#[ruby("String#byteslice")]
fn byteslice(this: Str, index: Value, count: Option<Value>) -> R<Option<Str>> {
    let span = match (count, Range::of(index)) {
        (Some(count), _) => byte_span(this, index.to_i64()?, count.to_i64()?),
        (None, Some(range)) => range_span(this, range)?,
        (None, None) => byte_span(this, index.to_i64()?, 1).filter(|span| !span.is_empty()),
    };
    Ok(span.map(|span| between(this, span.start, span.end)))
}

/// The whole characters that a range, or an index and a length, select.
fn splice_span(text: Str, selection: &[Value]) -> R<Span<usize>> {
    let span = match *selection {
        [range] => {
            let Some(parts) = Range::of(range) else {
                bail!(TYPE_ERROR, "wrong argument type {} (expected Range)", range.type_name());
            };
            range_span(text, parts)?.ok_or_else(|| out_of_range(range))?
        }
        [index, count] => match (index.to_i64()?, count.to_i64()?) {
            (_, count @ ..0) => bail!(INDEX_ERROR, "negative length {count}"),
            (index, count) => match byte_span(text, index, count) {
                Some(span) => span,
                None => bail!(INDEX_ERROR, "index {index} out of string"),
            },
        },
        _ => 0..text.len(),
    };
    check_boundary(text, span.start)?;
    check_boundary(text, span.end)?;
    Ok(span)
}

#[ruby("String#bytesplice")]
fn bytesplice(this: Str, args: &[Value]) -> R<Str> {
    let source_at = match args {
        [_, _] => 1,
        [first, _, _] => 1 + first.is_integer() as usize,
        [_, _, _, _, _] => 2,
        [] | [_] | [_, _, _, _, _, _, ..] => return Err(tancho_vm::error::arity_error(args.len(), 2, Some(5))),
        _ => bail!(ARGUMENT_ERROR, "wrong number of arguments (given {}, expected 2, 3, or 5)", args.len()),
    };
    let span = splice_span(this, &args[..source_at])?;
    let source = args[source_at].to_str()?;
    let taken = splice_span(source, &args[source_at + 1..])?;
    this.check_compatible(source)?;
    replace_bytes(this, span, if taken.len() == source.len() { source } else { source.part(taken.start, taken.len()) })
}

#[ruby("String#append_as_bytes")]
fn append_as_bytes(this: Str, items: &[Value]) -> R<Str> {
    this.check_mutable()?;
    let len = this.len();
    let size = |item: &Value| match item.cast::<Str>() {
        Some(text) => Ok(text.len()),
        None if item.is_integer() => Ok(1),
        None => bail!(TYPE_ERROR, "wrong argument type {} (expected String or Integer)", item.class()),
    };
    concat::check_growth(len + items.iter().map(size).sum::<R<usize>>()?)?;
    for &item in items {
        match item.cast::<Str>() {
            Some(text) if text == this => this.push_bytes(&this.bytes()[..len.min(this.len())]),
            Some(text) => this.push_bytes(text.bytes()),
            None => this.push_bytes(&[low_byte(item)?]),
        }
    }
    Ok(this)
}

#[ruby("String#b")]
fn binary_copy(this: Str) -> Str {
    this.copy().set_encoding(Encoding::BINARY)
}

#[ruby("String#sum")]
fn sum(this: Str, bits: Option<i64>) -> u64 {
    let total: u64 = this.bytes().iter().map(|&byte| byte as u64).sum();
    match bits.unwrap_or(16) {
        bits @ 1..64 => total & ((1 << bits) - 1),
        _ => total,
    }
}
