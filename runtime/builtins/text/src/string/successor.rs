//! `String#succ`.

use tancho_unicode::Property;
use tancho_vm::{Encoding, R, Str, ruby};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Digit,
    Letter,
}

enum Step {
    To(u32),
    Wraps { to: u32, carry: u32 },
}

fn class_of(code: u32, encoding: Encoding) -> Option<Class> {
    let character = char::from_u32(code).filter(|character| character.is_ascii() || encoding.is_unicode())?;
    if character.is_ascii_digit() || (code > 0x7f && Property::digits().contains(code)) {
        Some(Class::Digit)
    } else {
        character.is_alphabetic().then_some(Class::Letter)
    }
}

/// The next letter or digit. A run of them may have gaps of one, and wraps at its end.
fn step_alphanumeric(code: u32, encoding: Encoding) -> Option<Step> {
    let class = class_of(code, encoding)?;
    let is_alike = |other: &u32| class_of(*other, encoding) == Some(class);
    if let Some(next) = (code + 1..=code + 2).find(is_alike) {
        return Some(Step::To(next));
    }
    let first = (0..code).rev().take_while(is_alike).last()?;
    Some(Step::Wraps { to: first, carry: first + (class == Class::Digit) as u32 })
}

/// The next character of the same length.
fn step_any(code: u32, len: usize, encoding: Encoding) -> Step {
    let limit = if encoding.is_unicode() { char::MAX as u32 } else { u32::MAX >> (32 - 8 * len) };
    let fits = |other: &u32| encoding.encode(*other).is_some_and(|bytes| bytes.len() == len);
    let limit = if len == 1 && encoding.is_unicode() { 0x7f } else { limit };
    match (code..=limit).skip(1).find(fits) {
        Some(next) => Step::To(next),
        None => {
            let lowest = if encoding.is_unicode() || len == 1 { 0 } else { 0x80 << (8 * (len - 1)) };
            Step::Wraps { to: (lowest..code).find(fits).unwrap_or(code), carry: 1 }
        }
    }
}

/// The valid characters from last to first, as offset, length and code point.
fn backwards(text: Str) -> impl Iterator<Item = (usize, usize, u32)> {
    let (bytes, encoding) = (text.bytes(), text.encoding());
    let before = move |at: &usize| Some(encoding.char_start(bytes, at.checked_sub(1)?));
    std::iter::successors(before(&bytes.len()), before)
        .filter_map(move |at| encoding.decode(&bytes[at..]).map(|(code, len)| (at, len, code)))
}

#[ruby("String#succ", "String#next")]
pub fn successor(this: Str) -> Str {
    let (encoding, result) = (this.encoding(), Str::new(this.bytes(), this.encoding()));
    let put = |at, len, code| encoding.encode(code).into_iter().for_each(|bytes| result.splice(at, len, &bytes));
    let mut carried: Option<(usize, u32)> = None;
    // Makes one step, and tells where a carry would go.
    let take = |step, at, len| {
        let (Step::To(to) | Step::Wraps { to, .. }) = step;
        put(at, len, to);
        if let Step::Wraps { carry, .. } = step { Some((at, carry)) } else { None }
    };
    let mut after_gap = false;
    for (at, len, code) in backwards(this) {
        let ascii_class = |code| class_of(code, Encoding::US_ASCII);
        let last_class = carried.and_then(|(_, carry)| ascii_class(carry));
        if after_gap && last_class.zip(ascii_class(code)).is_some_and(|(last, this)| last != this) {
            break;
        }
        let step = step_alphanumeric(code, encoding);
        after_gap = step.is_none();
        if let Some(step) = step {
            let Some(carry) = take(step, at, len) else { return result };
            carried = Some(carry);
        }
    }
    if carried.is_none() {
        for (at, len, code) in backwards(this) {
            let Some(carry) = take(step_any(code, len, encoding), at, len) else { return result };
            carried = Some(carry);
        }
    }
    if !this.is_empty() {
        let (at, carry) = carried.unwrap_or((0, 1));
        put(at, 0, carry);
    }
    result
}

#[ruby("String#succ!", "String#next!")]
fn advance(this: Str) -> R<Str> {
    this.check_mutable()?;
    Ok(this.assign(successor(this)))
}
