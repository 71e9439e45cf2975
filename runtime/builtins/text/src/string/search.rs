//! Finding substrings and patterns.

use super::slice::{check_boundary, offset_of};
use super::{between, empty_like, from_start};
use memchr::memmem;
use std::ops::Range as Span;
use tancho_regexp::{Direction, Match, Regexp, record};
use tancho_vm::{Array, Encoding, R, Str, Value, ruby};

/// Where the bytes of a valid `needle` next start a character.
#[inline]
pub fn find_bytes(text: Str, needle: &[u8], mut from: usize) -> Option<usize> {
    loop {
        let rest = text.bytes().get(from..)?;
        from += if let [byte] = needle { memchr::memchr(*byte, rest) } else { memmem::find(rest, needle) }?;
        if text.encoding() == Encoding::UTF_8 || text.is_char_boundary(from) {
            return Some(from);
        }
        from += 1;
    }
}

#[inline]
pub fn find(text: Str, needle: Str, from: usize) -> R<Option<usize>> {
    text.check_compatible(needle)?;
    Ok(if needle.is_broken() { None } else { find_bytes(text, needle.bytes(), from) })
}

/// The last occurrence that starts at or before `last`.
fn find_last(text: Str, needle: Str, mut last: usize) -> R<Option<usize>> {
    text.check_compatible(needle)?;
    while !needle.is_broken()
        && let Some(at) = memmem::rfind(&text.bytes()[..text.len().min(last + needle.len())], needle.bytes())
    {
        if text.is_char_boundary(at) {
            return Ok(Some(at));
        }
        last = at - 1;
    }
    Ok(None)
}

pub fn match_and_record(regexp: Regexp, text: Str, at: usize, direction: Direction) -> R<Option<Match>> {
    let found = regexp.search(text, at, direction)?;
    record(found.as_ref());
    Ok(found)
}

/// Searches for a String or Regexp from a byte offset. Without an offset, the search fails.
fn locate(this: Str, pattern: Value, at: Option<usize>, direction: Direction) -> R<Option<Span<usize>>> {
    match (Regexp::of(pattern), at) {
        (Some(regexp), Some(at)) => Ok(match_and_record(regexp, this, at, direction)?.and_then(|found| found.group(0))),
        (Some(_), None) => {
            record(None);
            Ok(None)
        }
        (None, None) => Ok(None),
        (None, Some(at)) => {
            let needle = pattern.to_str()?;
            let search = if matches!(direction, Direction::Forward) { find } else { find_last };
            Ok(search(this, needle, at)?.map(|start| start..start + needle.len()))
        }
    }
}

#[ruby("String#index")]
fn index(this: Str, pattern: Value, start: Option<i64>) -> R<Option<usize>> {
    let found = locate(this, pattern, start.map_or(Some(0), |start| offset_of(this, start)), Direction::Forward)?;
    Ok(found.map(|span| this.char_count_between(0, span.start)))
}

#[ruby("String#rindex")]
fn rindex(this: Str, pattern: Value, start: Option<i64>) -> R<Option<usize>> {
    let at = start.map_or(Some(this.len()), |start| offset_of(this, start).or((start > 0).then(|| this.len())));
    Ok(locate(this, pattern, at, Direction::Backward)?.map(|span| this.char_count_between(0, span.start)))
}

fn locate_by_bytes(this: Str, pattern: Value, at: Option<usize>, direction: Direction) -> R<Option<usize>> {
    at.map(|at| check_boundary(this, at)).transpose()?;
    Ok(locate(this, pattern, at, direction)?.map(|span| span.start))
}

#[ruby("String#byteindex")]
fn byteindex(this: Str, pattern: Value, start: Option<i64>) -> R<Option<usize>> {
    let at = from_start(start.unwrap_or(0), this.len()).filter(|&at| at <= this.len());
    locate_by_bytes(this, pattern, at, Direction::Forward)
}

#[ruby("String#byterindex")]
fn byterindex(this: Str, pattern: Value, start: Option<i64>) -> R<Option<usize>> {
    let at = from_start(start.unwrap_or(i64::MAX), this.len()).map(|at| at.min(this.len()));
    locate_by_bytes(this, pattern, at, Direction::Backward)
}

#[ruby("String#include?")]
fn includes(this: Str, part: Str) -> R<bool> {
    Ok(find(this, part, 0)?.is_some())
}

#[inline]
pub fn has_prefix(this: Str, prefix: Str) -> R<bool> {
    this.check_compatible(prefix)?;
    Ok(this.bytes().starts_with(prefix.bytes()) && this.is_char_boundary(prefix.len()))
}

#[inline]
pub fn has_suffix(this: Str, suffix: Str) -> R<bool> {
    this.check_compatible(suffix)?;
    Ok(this.bytes().ends_with(suffix.bytes()) && this.is_char_boundary(this.len() - suffix.len()))
}

#[ruby("String#start_with?")]
pub fn starts_with(this: Str, prefixes: &[Value]) -> R<bool> {
    for &prefix in prefixes {
        let matches = match Regexp::of(prefix) {
            Some(regexp) => match_and_record(regexp, this, 0, Direction::Anchored)?.is_some(),
            None => has_prefix(this, prefix.to_str()?)?,
        };
        if matches {
            return Ok(true);
        }
    }
    Ok(false)
}

#[ruby("String#end_with?")]
pub fn ends_with(this: Str, suffixes: &[Value]) -> R<bool> {
    for suffix in suffixes {
        if has_suffix(this, suffix.to_str()?)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn partition_at(this: Str, pattern: Value, direction: Direction) -> R<Array> {
    let needle = match Regexp::of(pattern) {
        Some(_) => None,
        None => Some(pattern.try_to_str()?.ok_or_else(|| pattern.wrong_type("Regexp"))?),
    };
    let is_forward = matches!(direction, Direction::Forward);
    let at = if is_forward { 0 } else { this.len() };
    let parts = match locate(this, needle.map_or(pattern, Str::value), Some(at), direction)? {
        Some(span) => {
            let separator = needle.map_or_else(|| between(this, span.start, span.end), Str::copy);
            [between(this, 0, span.start), separator, between(this, span.end, this.len())]
        }
        None if is_forward => [this.copy(), empty_like(this), empty_like(this)],
        None => [empty_like(this), empty_like(this), this.copy()],
    };
    Ok(Array::from_slice(&parts.map(Str::value)))
}

#[ruby("String#partition")]
fn partition(this: Str, pattern: Value) -> R<Array> {
    partition_at(this, pattern, Direction::Forward)
}

#[ruby("String#rpartition")]
fn rpartition(this: Str, pattern: Value) -> R<Array> {
    partition_at(this, pattern, Direction::Backward)
}
