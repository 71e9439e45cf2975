//! Finding one match: `=~`, `===`, `match` and `match?`.

use crate::{Direction, Match, Regexp, record};
use tancho_vm::{Args, Block, Gc, R, Str, Value, error, frame, id, ruby, send, send_with};

/// A String, or the name of a Symbol.
#[inline]
pub fn operand(value: Value) -> R<Str> {
    value.as_symbol().map_or_else(|| value.to_str(), |name| Ok(name.into()))
}

/// The byte at a position in characters, which counts from the end if negative.
#[inline]
fn byte_position(subject: Str, position: i64) -> Option<usize> {
    match position {
        0 => Some(0),
        1.. => subject.skip_chars(0, position as usize),
        _ => subject.skip_chars(0, subject.char_count().checked_add_signed(position as isize)?),
    }
}

#[inline]
fn find(regexp: Regexp, subject: Value, position: i64) -> R<Option<Match>> {
    if subject.is_nil() {
        return regexp.pattern().map(|_| None);
    }
    let subject = operand(subject)?;
    let start = byte_position(subject, position).or((position > 0).then(|| subject.len()));
    start.map_or(Ok(None), |start| regexp.search(subject, start, Direction::Forward))
}

#[ruby("Regexp#=~")]
fn index_in(this: Regexp, subject: Value) -> R<Option<usize>> {
    let found = find(this, subject, 0)?;
    record(found.as_ref());
    Ok(found.map(|found| found.char_offset(found.range().start)))
}

#[ruby("Regexp#~")]
fn index_in_last_line(this: Regexp) -> R<Option<usize>> {
    match frame::last_line().cast::<Str>() {
        Some(line) => index_in(this, line.value()),
        None => {
            record(None);
            Ok(None)
        }
    }
}

#[ruby("Regexp#===")]
fn case_equals(this: Regexp, subject: Value) -> R<bool> {
    let subject = if subject.is_symbol() { Some(operand(subject)?) } else { subject.try_to_str()? };
    let Some(subject) = subject else {
        record(None);
        return Ok(false);
    };
    let found = this.search(subject, 0, Direction::Forward)?;
    record(found.as_ref());
    Ok(found.is_some())
}

#[ruby("Regexp#match")]
fn match_against(this: Regexp, subject: Value, position: Option<i64>, block: Block) -> R {
    let data = find(this, subject, position.unwrap_or(0))?.map(|found| found.to_data());
    frame::set_last_match(data.into());
    match block.zip(data) {
        Some((block, data)) => block.call(&[data]),
        None => Ok(data.into()),
    }
}

#[ruby("Regexp#match?")]
fn is_match(this: Regexp, subject: Value, position: Option<i64>) -> R<bool> {
    if subject.is_nil() {
        return Ok(false);
    }
    let (subject, position) = (operand(subject)?, position.unwrap_or(0));
    byte_position(subject, position).map_or(Ok(false), |start| this.is_match(subject, start))
}

#[ruby("Regexp.last_match")]
fn last_match(_: Value, group: Option<Value>) -> R {
    let last = frame::last_match();
    match last.cast::<Gc<Match>>().zip(group) {
        Some((found, group)) => Ok(found.group_by(group)?.map(|range| found.slice(range)).into()),
        None => Ok(last),
    }
}

#[ruby("String#=~", "Symbol#=~")]
fn string_index_of(this: Value, pattern: Value) -> R {
    match Regexp::of(pattern) {
        Some(regexp) => Ok(index_in(regexp, this)?.into()),
        None if pattern.is::<Str>() => Err(error!(TYPE_ERROR, "type mismatch: String given")),
        None => send(pattern, id!("=~"), &[operand(this)?.value()]),
    }
}

#[ruby("String#match", "Symbol#match")]
fn string_match(this: Value, args: Args) -> R {
    let Some((pattern, rest)) = args.split_first() else { return Err(error::arity_error(0, 1, Some(2))) };
    let regexp = Regexp::coerce(pattern)?;
    let ask = |args: Args| send_with(regexp.value(), id!("match"), args.with_block(None));
    let found = rest.prepending(operand(this)?.value(), ask)?;
    args.block.filter(|_| !found.is_nil()).map_or(Ok(found), |block| block.call(&[found]))
}

#[ruby("String#match?", "Symbol#match?")]
fn string_is_match(this: Value, pattern: Value, position: Option<i64>) -> R<bool> {
    is_match(Regexp::coerce(pattern)?, this, position)
}
