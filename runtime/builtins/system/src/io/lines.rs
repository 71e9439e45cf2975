//! Reading lines.

use super::conversion::Extent;
use super::read::end_of_file;
use super::standard::{self, LAST_LINE_NUMBER};
use super::{Io, Kind};
use crate::concurrency::{self, Mutex};
use std::sync::atomic::Ordering::Relaxed;
use tancho_transcode::convert_plainly;
use tancho_vm::{Array, Encoding, Keywords, R, Str, Value, bail, error, frame, id, ruby};

#[derive(Clone, Copy)]
struct LineFormat {
    /// `None` reads to the end, and an empty one reads paragraphs.
    separator: Option<Str>,
    limit: Option<usize>,
    chomp: bool,
}

impl LineFormat {
    fn new(separator: Value, limit: Value, chomp: bool) -> R<LineFormat> {
        let separator = separator.non_nil().map(Value::to_str).transpose()?;
        let limit = limit.non_nil().map(Value::to_i64).transpose()?.and_then(|limit| limit.try_into().ok());
        Ok(LineFormat { separator, limit, chomp })
    }

    /// From `()`, `(separator)`, `(limit)` or `(separator, limit)`.
    fn parse(first: Option<Value>, second: Option<Value>, keywords: Keywords) -> R<LineFormat> {
        let (separator, limit) = match (first, second) {
            (Some(separator), Some(limit)) => (separator, limit),
            (Some(Value::NIL), None) => (Value::NIL, Value::NIL),
            (Some(only), None) => match only.try_to_str()? {
                Some(separator) => (separator.value(), Value::NIL),
                None => (standard::input_separator()?, only),
            },
            (None, _) => (standard::input_separator()?, Value::NIL),
        };
        LineFormat::new(separator, limit, keywords.get(id!("chomp")).is_some_and(Value::is_truthy))
    }

    fn check_progress(self, method: impl std::fmt::Display) -> R<LineFormat> {
        if self.limit == Some(0) {
            bail!(ARGUMENT_ERROR, "invalid limit: 0 for {method}");
        }
        Ok(self)
    }
}

impl Io {
    /// `text` as it would appear in a line. Only Ruby's own separators are converted.
    #[inline]
    fn encode_separator(text: Str, is_implied: bool, encoding: Encoding) -> R<Str> {
        if text.encoding() == encoding || text.is_ascii() && encoding.is_ascii_compatible() {
            return Ok(text);
        }
        let is_implied = is_implied || text.bytes() == b"\n" && text.value() == standard::input_separator()?;
        let converted = is_implied.then(|| convert_plainly(text, encoding)).flatten();
        let (ours, theirs) = (encoding.name(), text.encoding().name());
        converted.ok_or_else(|| error!(ARGUMENT_ERROR, "encoding mismatch: {ours} IO with {theirs} RS"))
    }

    fn skip_repeats(self, unit: Str) -> R<()> {
        while self.has_text(unit.len(), Extent::Character)? && self.text().starts_with(unit.bytes()) {
            self.take_text(unit.len());
        }
        Ok(())
    }

    /// Buffers a line, and gives its length and whether it ends in the separator.
    #[inline]
    fn find_line(self, separator: Option<Str>, limit: usize, extent: Extent) -> R<(usize, bool)> {
        let (encoding, mut searched) = (self.text_encoding(), 0);
        loop {
            let window = &self.text()[..limit.min(self.text().len())];
            let (rest, size) = (window.get(searched..).unwrap_or_default(), window.len());
            let width = separator.map_or(0, Str::len);
            let found = separator.and_then(|separator| match separator.bytes() {
                [byte] => memchr::memchr(*byte, rest),
                bytes => memchr::memmem::find(rest, bytes),
            });
            if let Some(at) = found.map(|offset| searched + offset) {
                if encoding.char_start(window, at) == at {
                    return Ok((at + width, true));
                }
                searched = at + 1;
            } else if size == limit {
                let last = encoding.char_start(self.text(), limit - 1);
                return Ok((limit.max(last + self.character_length(last, encoding)?), false));
            } else if self.has_text(size + 1, extent)? {
                searched = (size + 1).saturating_sub(width.max(1));
            } else {
                return Ok((size, false));
            }
        }
    }

    /// Threads that read lines from one file or pipe take turns, so that each gets whole lines.
    fn read_line(self, format: LineFormat) -> R<Option<Str>> {
        let must_not_wait = || !self.0.timeout.is_nil() || concurrency::current_scheduler().is_some();
        if concurrency::is_only_thread() || must_not_wait() || self.open()?.kind() == Kind::Socket {
            return self.take_line(format);
        }
        let lock = self.0.line_lock.unwrap_or_else(Mutex::create);
        self.0.edit().line_lock = Some(lock);
        Mutex::hold_if_possible(lock, || self.take_line(format))
    }

    fn take_line(self, format: LineFormat) -> R<Option<Str>> {
        self.readable()?;
        let encoding = self.text_encoding();
        if format.limit == Some(0) {
            return Ok(Some(Str::new(b"", encoding)));
        }
        let (mut separator, mut blank_line) = (format.separator, None);
        if separator.is_some_and(Str::is_empty) {
            blank_line = Some(Io::encode_separator(Str::ascii("\n"), true, encoding)?);
            separator = Some(Str::ascii("\n\n"));
        }
        let is_newline = separator.is_some_and(|separator| separator.bytes() == b"\n");
        let separator = separator.map(|text| Io::encode_separator(text, blank_line.is_some(), encoding)).transpose()?;
        blank_line.map_or(Ok(()), |blank| self.skip_repeats(blank))?;
        let limit = format.limit.unwrap_or(usize::MAX);
        let extent = match (separator, format.limit) {
            (None, None) => Extent::All,
            (_, None) if is_newline || blank_line.is_some() => Extent::Line,
            _ => Extent::Character,
        };
        let (length, is_complete) = self.find_line(separator, limit, extent)?;
        if length == 0 {
            return Ok(None);
        }
        let line = self.take_text(length);
        if let Some(separator) = separator.filter(|_| format.chomp && is_complete) {
            let width = if is_newline && line.bytes().ends_with(b"\r\n") { 2 } else { separator.len() };
            line.resize(line.len().saturating_sub(width));
        }
        blank_line.map_or(Ok(()), |blank| self.skip_repeats(blank))?;
        if is_complete || length < limit {
            self.0.edit().line_number += 1;
            LAST_LINE_NUMBER.store(self.0.line_number, Relaxed);
        }
        Ok(Some(line))
    }
}

#[ruby("IO#gets")]
fn gets(this: Io, first: Option<Value>, second: Option<Value>, keywords: Keywords) -> R<Option<Str>> {
    let line = this.read_line(LineFormat::parse(first, second, keywords)?)?;
    frame::set_last_line(line.into());
    Ok(line)
}

#[ruby("IO#readline")]
fn readline(this: Io, first: Option<Value>, second: Option<Value>, keywords: Keywords) -> R<Str> {
    keywords.only([id!("chomp")])?;
    gets(this, first, second, keywords)?.ok_or_else(end_of_file)
}

#[ruby("IO#readlines")]
fn readlines(this: Io, first: Option<Value>, second: Option<Value>, keywords: Keywords) -> R<Array> {
    let format = LineFormat::parse(first, second, keywords)?.check_progress("readlines")?;
    let lines = Array::new();
    while let Some(line) = this.read_line(format)? {
        lines.push(line);
    }
    Ok(lines)
}

/// The separator and the limit that the arguments of `method` mean.
#[ruby("Primitive::Streams.line_format")]
fn line_format(_: Value, method: Str, arguments: Array) -> R<Array> {
    if arguments.len() > 2 {
        return Err(tancho_vm::error::arity_error(arguments.len(), 0, Some(2)));
    }
    let format = LineFormat::parse(arguments.get(0), arguments.get(1), Keywords(None))?.check_progress(method)?;
    Ok(Array::pair(format.separator, format.limit.map(|limit| limit as i64)))
}

#[ruby("Primitive::Streams.read_line")]
fn read_line(_: Value, io: Io, separator: Value, limit: Value, chomp: bool) -> R<Option<Str>> {
    io.read_line(LineFormat::new(separator, limit, chomp)?)
}

#[ruby("Primitive::Streams.set_last_line")]
fn set_last_line(_: Value, line: Value) -> Value {
    frame::set_last_line(line);
    line
}
