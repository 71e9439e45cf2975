//! Equality, order and hashing.

use super::case;
use std::cmp::Ordering;
use tancho_vm::call::responds_to;
use tancho_vm::{Encoding, R, Str, Value, guard_recursion, id, ruby, try_send};

#[ruby("String#==", "String#===", intrinsic = StringOp::Equals)]
#[inline]
fn equal(this: Str, other: Value) -> R<bool> {
    match other.cast() {
        Some(other) => Ok(this.equals(other)),
        None => Ok(responds_to(other, id!("to_str"), false)? && other.equals(this.value())?),
    }
}

#[ruby("String#eql?", intrinsic = StringOp::Equals)]
fn eql(this: Str, other: Value) -> bool {
    other.cast().is_some_and(|other| this.equals(other))
}

#[ruby("String#hash")]
fn hash(this: Str) -> i64 {
    this.hash_code()
}

#[inline]
fn order(this: Str, other: Str) -> Ordering {
    this.bytes()
        .cmp(other.bytes())
        .then_with(|| if this.equals(other) { Ordering::Equal } else { this.encoding().0.cmp(&other.encoding().0) })
}

#[ruby("String#<=>")]
#[inline]
fn compare(this: Str, other: Value) -> R<Option<i64>> {
    match other.try_to_str()? {
        Some(other) => Ok(Some(order(this, other) as i64)),
        None => compare_in_reverse(this.value(), other),
    }
}

#[cold]
fn compare_in_reverse(this: Value, other: Value) -> R<Option<i64>> {
    let ask = |again| if again { Ok(None) } else { try_send(other, id!("<=>"), &[this]) };
    let answer = guard_recursion(id!("<=>"), this, other, ask)?.and_then(Value::non_nil);
    answer.map(|answer| Ok(answer.to_ordering(this, other)?.reverse() as i64)).transpose()
}

#[ruby("String#casecmp")]
pub fn casecmp(this: Str, other: Value) -> R<Option<i64>> {
    let Some(other) = other.try_to_str()? else { return Ok(None) };
    let Some(encoding) = this.compatible_encoding(other) else { return Ok(None) };
    let is_utf8 = |text: Str| encoding == Encoding::UTF_8 && !text.is_broken();
    if this.is_single_byte() && other.is_single_byte() || is_utf8(this) && is_utf8(other) {
        const BLOCK: usize = 16;
        let blocks =
            |text: Str| text.bytes().as_chunks::<BLOCK>().0.iter().map(|it| it.map(|byte| byte.to_ascii_lowercase()));
        let alike = blocks(this).zip(blocks(other)).take_while(|(ours, theirs)| ours == theirs).count() * BLOCK;
        let folded = |text: Str| text.bytes()[alike..].iter().map(u8::to_ascii_lowercase);
        return Ok(Some(folded(this).cmp(folded(other)) as i64));
    }
    let folded = |text: Str| {
        encoding.chars(text.bytes()).map(move |bytes| match encoding.decode(bytes) {
            Some((code @ 0..0x80, _)) => Ok((code as u8).to_ascii_lowercase()),
            _ => Err(bytes),
        })
    };
    Ok(Some(folded(this).cmp(folded(other)) as i64))
}

#[ruby("String#casecmp?")]
pub fn equals_when_folded(this: Str, other: Value) -> R<Option<bool>> {
    let Some(other) = other.try_to_str()?.filter(|&other| this.compatible_encoding(other).is_some()) else {
        return Ok(None);
    };
    if this.is_ascii() && other.is_ascii() {
        return Ok(Some(this.bytes().eq_ignore_ascii_case(other.bytes())));
    }
    Ok(Some(case::fold(this)?.equals(case::fold(other)?)))
}
