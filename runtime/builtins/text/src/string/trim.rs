//! Removing things from the ends of a string.

use super::lines::{is_newline, separator_or_default, trailing, trailing_newline};
use super::search::{has_prefix, has_suffix};
use super::selector::CharSet;
use super::{between, check_not_dummy, code_points, is_space, keep_between};
use std::ops::Range as Span;
use tancho_vm::{R, Str, Value, bail, ruby};

/// Declares a method and its `!` twin from a function that gives the bytes to keep.
macro_rules! trimmer {
    ($copying:ident = $name:tt, $in_place:ident = $bang:tt, |$this:ident $(, $arg:ident: [$($type:tt)*])?| $kept:expr) => {
        #[ruby($name)]
        fn $copying($this: Str $(, $arg: $($type)*)?) -> R<Str> {
            let kept: Span<usize> = $kept;
            Ok(between($this, kept.start, kept.end))
        }

        #[ruby($bang)]
        fn $in_place($this: Str $(, $arg: $($type)*)?) -> R<Option<Str>> {
            $this.check_mutable()?;
            keep($this, $kept)
        }
    };
}

fn keep(this: Str, kept: Span<usize>) -> R<Option<Str>> {
    if kept.len() == this.len() {
        return Ok(None);
    }
    this.check_frozen()?;
    keep_between(this, kept.start, kept.end);
    Ok(Some(this))
}

#[inline(always)]
fn is_blank(code: u32) -> bool {
    code == 0 || (code < 0x80 && is_space(code as u8))
}

#[inline]
fn skip_leading(this: Str, is_unwanted: impl Fn(u32) -> bool) -> R<usize> {
    if this.is_single_byte() {
        return Ok(this.bytes().iter().take_while(|&&byte| is_unwanted(byte as u32)).count());
    }
    let mut start = 0;
    for point in code_points(this) {
        match point? {
            (code, bytes) if is_unwanted(code) => start += bytes.len(),
            _ => break,
        }
    }
    Ok(start)
}

#[inline]
fn skip_trailing(this: Str, is_unwanted: impl Fn(u32) -> bool) -> R<usize> {
    let (bytes, encoding) = (this.bytes(), this.encoding());
    check_not_dummy(this)?;
    if this.is_broken() {
        bail!(COMPATIBILITY_ERROR, "invalid byte sequence in {}", encoding.name());
    } else if this.is_single_byte() {
        return Ok(bytes.iter().rposition(|&byte| !is_unwanted(byte as u32)).map_or(0, |last| last + 1));
    }
    let mut end = bytes.len();
    while let Some(at) = end.checked_sub(1).map(|last| encoding.char_start(bytes, last))
        && encoding.decode(&bytes[at..]).is_some_and(|(code, _)| is_unwanted(code))
    {
        end = at;
    }
    Ok(end)
}

#[inline]
fn without(this: Str, leading: bool, trailing: bool, is_unwanted: impl Fn(u32) -> bool) -> R<Span<usize>> {
    let start = if leading { skip_leading(this, &is_unwanted)? } else { 0 };
    Ok(start..if trailing { skip_trailing(this, &is_unwanted)?.max(start) } else { this.len() })
}

#[inline]
fn stripped(this: Str, selectors: &[Value], leading: bool, trailing: bool) -> R<Span<usize>> {
    if selectors.is_empty() {
        return without(this, leading, trailing, is_blank);
    }
    let set = CharSet::new(this, selectors)?;
    without(this, leading, trailing, |code| set.contains(code))
}

fn chomped(this: Str, separator: Option<Value>) -> R<usize> {
    let Some(separator) = separator_or_default(separator)? else { return Ok(this.len()) };
    let (bytes, encoding) = (this.bytes(), this.encoding());
    Ok(if separator.is_empty() {
        let shorter = |&end: &usize| trailing_newline(&bytes[..end], encoding);
        std::iter::successors(Some(bytes.len()), shorter).last().unwrap_or(0)
    } else if is_newline(separator) {
        trailing_newline(bytes, encoding).or_else(|| trailing(bytes, b'\r', encoding)).unwrap_or(bytes.len())
    } else if separator.len() > this.len() {
        this.len()
    } else {
        this.check_compatible(separator)?;
        without_suffix(this, separator)?
    })
}

fn chopped(this: Str) -> usize {
    let (bytes, encoding) = (this.bytes(), this.encoding());
    trailing_newline(bytes, encoding).unwrap_or_else(|| encoding.char_start(bytes, bytes.len().saturating_sub(1)))
}

fn prefix_len(this: Str, prefix: Str) -> R<usize> {
    let is_bytewise = prefix.is_broken() && [this, prefix].iter().all(|text| text.encoding().is_ascii_compatible());
    let prefix = if is_bytewise { prefix.copy().set_encoding(this.encoding()) } else { prefix };
    Ok(if has_prefix(this, prefix)? { prefix.len() } else { 0 })
}

fn without_suffix(this: Str, suffix: Str) -> R<usize> {
    Ok(this.len() - if !suffix.is_broken() && has_suffix(this, suffix)? { suffix.len() } else { 0 })
}

trimmer!(strip = "String#strip", strip_in_place = "String#strip!", |this, selectors: [&[Value]]| {
    stripped(this, selectors, true, true)?
});
trimmer!(lstrip = "String#lstrip", lstrip_in_place = "String#lstrip!", |this, selectors: [&[Value]]| {
    stripped(this, selectors, true, false)?
});
trimmer!(rstrip = "String#rstrip", rstrip_in_place = "String#rstrip!", |this, selectors: [&[Value]]| {
    stripped(this, selectors, false, true)?
});
trimmer!(chomp = "String#chomp", chomp_in_place = "String#chomp!", |this, separator: [Option<Value>]| {
    0..chomped(this, separator)?
});
trimmer!(chop = "String#chop", chop_in_place = "String#chop!", |this| 0..chopped(this));
trimmer!(delete_prefix = "String#delete_prefix", drop_prefix = "String#delete_prefix!", |this, prefix: [Str]| {
    prefix_len(this, prefix)?..this.len()
});
trimmer!(delete_suffix = "String#delete_suffix", drop_suffix = "String#delete_suffix!", |this, suffix: [Str]| {
    0..without_suffix(this, suffix)?
});
