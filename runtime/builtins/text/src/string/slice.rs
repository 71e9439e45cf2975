//! Reading, replacing and removing parts of a string, by position or by pattern.

use super::{between, concat, first_char, from_start, keep_between, search};
use std::ops::Range as Span;
use tancho_regexp::{Direction, Regexp};
use tancho_vm::{CodeRange, Encoding, R, Range, Str, Throw, Value, bail, error, ruby};

/// The byte offset of a character index.
#[inline]
pub fn offset_of(this: Str, index: i64) -> Option<usize> {
    if index >= 0 {
        this.skip_chars(0, index as usize)
    } else if this.is_single_byte() {
        from_start(index, this.len())
    } else if this.encoding() == Encoding::UTF_8 && !this.is_broken() {
        (index..0).try_fold(this.len(), |at, _| Some(Encoding::UTF_8.char_start(this.bytes(), at.checked_sub(1)?)))
    } else {
        this.skip_chars(0, from_start(index, this.char_count())?)
    }
}

#[inline]
fn char_span(this: Str, index: i64, count: i64) -> Option<Span<usize>> {
    let start = offset_of(this, index)?;
    Some(start..this.skip_chars(start, usize::try_from(count).ok()?).unwrap_or(this.len()))
}

fn range_span(this: Str, range: Range) -> R<Option<Span<usize>>> {
    let is_forward = |end: Value| end.as_fixnum().is_some_and(|index| index >= 0);
    let to_the_end = range.last.is_nil() || (range.last == Value::fixnum(-1) && !range.exclusive);
    if let Some(first) = range.first.as_fixnum().filter(|_| to_the_end) {
        return Ok(offset_of(this, first).map(|start| start..this.len()));
    }
    // Characters are counted only if an end is measured from the last one.
    let len = if is_forward(range.first) && is_forward(range.last) { this.len() } else { this.char_count() };
    Ok(range.within(len)?.and_then(|(start, count)| char_span(this, start as i64, count as i64)))
}

/// The bytes that the arguments of `[]` select.
fn select(this: Str, index: Value, second: Option<Value>) -> R<Option<Span<usize>>> {
    if let Some(regexp) = Regexp::of(index) {
        let Some(found) = search::match_and_record(regexp, this, 0, Direction::Forward)? else { return Ok(None) };
        let span = second.map_or(Ok(found.group(0)), |group| found.group_by(group))?;
        return Ok(span.filter(|span| span.end <= this.len()));
    }
    Ok(match (second, index.cast::<Str>(), Range::like(index)?) {
        (Some(count), ..) => char_span(this, index.to_i64()?, count.to_i64()?),
        (_, Some(part), _) => search::find(this, part, 0)?.map(|at| at..at + part.len()),
        (.., Some(range)) => range_span(this, range)?,
        _ => char_span(this, index.to_i64()?, 1).filter(|span| !span.is_empty()),
    })
}

#[ruby("String#[]", "String#slice", intrinsic = StringOp::At)]
#[inline]
pub fn slice(this: Str, index: Value, second: Option<Value>) -> R<Option<Str>> {
    let span = match (index.as_fixnum(), second.map(Value::as_fixnum)) {
        (Some(index), None) => {
            let start = offset_of(this, index).filter(|&start| start < this.len());
            return Ok(start.map(|start| first_char(&this.bytes()[start..], this.encoding())));
        }
        (Some(index), Some(Some(count))) => char_span(this, index, count),
        _ => select(this, index, second)?,
    };
    Ok(span.map(|span| index.cast::<Str>().map_or_else(|| between(this, span.start, span.end), Str::copy)))
}

#[ruby("String#slice!")]
fn remove_slice(this: Str, index: Value, second: Option<Value>) -> R<Option<Str>> {
    this.check_mutable()?;
    let Some(span) = select(this, index, second)? else { return Ok(None) };
    this.check_mutable()?;
    let removed = index.cast::<Str>().map_or_else(|| between(this, span.start, span.end), Str::copy);
    if span.start == 0 {
        keep_between(this, span.end, this.len());
    } else if span.end == this.len() {
        keep_between(this, 0, span.start);
    } else {
        this.splice(span.start, span.len(), &[]);
    }
    Ok(Some(removed))
}

/// Puts `other` in place of some bytes, by Ruby's rules for encodings.
pub fn replace_bytes(this: Str, span: Span<usize>, other: Str) -> R<Str> {
    this.check_mutable()?;
    let encoding = this.check_compatible(other)?;
    concat::check_growth(this.len() + other.len())?;
    // Conversions may have run Ruby code since the span was found.
    let (start, end) = (span.start.min(this.len()), span.end.min(this.len()));
    let stays_valid = this.known_code_range() == Some(CodeRange::Valid)
        && this.bytes()[start..end].is_ascii()
        && (encoding == Encoding::UTF_8 || encoding == Encoding::BINARY)
        && !other.is_broken();
    this.splice(start, end - start, other.bytes());
    if encoding != this.encoding() {
        this.set_encoding(encoding);
    } else if stays_valid {
        this.set_code_range(Some(CodeRange::Valid));
    }
    Ok(this)
}

#[cold]
pub fn out_of_range(range: Value) -> Throw {
    range.inspect().map_or_else(|throw| throw, |shown| error!(RANGE_ERROR, "{shown} out of range"))
}

pub fn check_boundary(text: Str, at: usize) -> R<()> {
    if !text.is_char_boundary(at) {
        bail!(INDEX_ERROR, "offset {at} does not land on character boundary");
    }
    Ok(())
}

fn matched_span(this: Str, regexp: Regexp, group: Value) -> R<Span<usize>> {
    let Some(found) = search::match_and_record(regexp, this, 0, Direction::Forward)? else {
        bail!(INDEX_ERROR, "regexp not matched");
    };
    if group.is_symbol() || group.is::<Str>() {
        return found.group_by(group)?.ok_or_else(|| error!(INDEX_ERROR, "regexp group not matched"));
    }
    let (index, count) = (group.to_i64()?, found.group_count());
    let Some(group) = from_start(index, count).filter(|&group| group < count && (group > 0 || index == 0)) else {
        bail!(INDEX_ERROR, "index {index} out of regexp");
    };
    found.group(group).ok_or_else(|| error!(INDEX_ERROR, "regexp group {group} not matched"))
}

#[ruby("String#[]=")]
fn set_slice(this: Str, index: Value, second: Value, third: Option<Value>) -> R {
    let (detail, value) = third.map_or((None, second), |third| (Some(second), third));
    let span = if let Some(regexp) = Regexp::of(index) {
        matched_span(this, regexp, detail.unwrap_or(Value::fixnum(0)))?
    } else if let Some(part) = index.cast::<Str>().filter(|_| detail.is_none()) {
        let Some(at) = search::find(this, part, 0)? else { bail!(INDEX_ERROR, "string not matched") };
        at..at + part.len()
    } else if let Some(range) = Range::like(index)?.filter(|_| detail.is_none()) {
        range_span(this, range)?.ok_or_else(|| out_of_range(index))?
    } else {
        let (index, count) = (index.to_i64()?, detail.map_or(Ok(1), Value::to_i64)?);
        if count < 0 {
            bail!(INDEX_ERROR, "negative length {count}");
        }
        let other = value.to_str()?;
        this.check_compatible(other)?;
        let Some(span) = char_span(this, index, count) else { bail!(INDEX_ERROR, "index {index} out of string") };
        return replace_bytes(this, span, other).map(|_| value);
    };
    replace_bytes(this, span, value.to_str()?).map(|_| value)
}
