//! `String#split`.

use super::search::find_bytes;
use super::{Pieces, between, check_valid, empty_like, is_space};
use tancho_regexp::{Direction, Regexp};
use tancho_vm::{Array, Block, R, Str, Value, bail, globals, id, ruby};

/// Takes the fields of a string, holding back empty ones that may turn out to be trailing.
struct Fields {
    text: Str,
    pieces: Pieces,
    /// How many more separators count.
    cuts_left: usize,
    keeps_trailing: bool,
    held_back: usize,
}

impl Fields {
    #[inline]
    fn add(&mut self, from: usize, to: usize) -> R<()> {
        if from >= to && !self.keeps_trailing {
            self.held_back += 1;
            return Ok(());
        }
        for _ in 0..std::mem::take(&mut self.held_back) {
            self.pieces.add(empty_like(self.text))?;
        }
        self.pieces.add(between(self.text, from.min(to), to))
    }

    #[inline]
    fn cut(&mut self, from: usize, to: usize) -> R<()> {
        self.cuts_left -= 1;
        self.add(from, to)
    }

    /// Like the other ways to split, it gives the offset of the last field.
    fn at_spaces(&mut self) -> R<usize> {
        let (bytes, encoding) = (self.text.bytes(), self.text.encoding());
        let find = |from: usize, blank: bool| match encoding.min_len() {
            1 => bytes[from..].iter().position(|&byte| is_space(byte) == blank).map(|at| from + at),
            width => (from..bytes.len()).step_by(width).find(|&at| {
                encoding.decode(&bytes[at..]).is_some_and(|(code, _)| code < 0x80 && is_space(code as u8)) == blank
            }),
        };
        let mut start = find(0, false).unwrap_or(bytes.len());
        while self.cuts_left > 0
            && let Some(end) = find(start, true)
        {
            self.cut(start, end)?;
            start = find(end, false).unwrap_or(bytes.len());
        }
        Ok(start)
    }

    fn at_string(&mut self, separator: Str) -> R<usize> {
        let mut start = 0;
        while self.cuts_left > 0
            && let Some(end) = find_bytes(self.text, separator.bytes(), start)
        {
            self.cut(start, end)?;
            start = end + separator.len();
        }
        Ok(start)
    }

    fn at_characters(&mut self) -> R<usize> {
        let mut chars = self.text.encoding().chars(self.text.bytes()).take(self.cuts_left);
        chars.try_fold(0, |start, bytes| self.cut(start, start + bytes.len()).map(|()| start + bytes.len()))
    }

    fn at_regexp(&mut self, regexp: Regexp) -> R<usize> {
        let (text, mut start, mut from) = (self.text, 0, 0);
        while self.cuts_left > 0
            && let Some(found) = regexp.search(text, from, Direction::Forward)?
            && let Some(span) = found.group(0)
        {
            if span.end == start {
                // An empty match does not make an empty field.
                if from == text.len() {
                    break;
                }
                from += text.encoding().char_len(&text.bytes()[from..]);
                continue;
            }
            self.cut(start, span.start)?;
            (1..found.group_count())
                .filter_map(|group| found.group(group))
                .try_for_each(|it| self.add(it.start, it.end))?;
            (start, from) = (span.end, span.end);
        }
        Ok(start)
    }
}

fn default_separator() -> R<Option<Value>> {
    let separator = globals::find(id!("$;")).get()?.non_nil();
    if separator.is_some() {
        tancho_vm::warning::deprecated("$; is set to non-nil value")?;
    }
    Ok(separator)
}

#[ruby("String#split")]
fn split(this: Str, pattern: Option<Value>, limit: Option<i64>, block: Block) -> R {
    let limit = limit.unwrap_or(0);
    if i32::try_from(limit).is_err() {
        bail!(RANGE_ERROR, "integer {limit} too {} to convert to 'int'", if limit < 0 { "small" } else { "big" });
    }
    let pattern = pattern.and_then(Value::non_nil).map_or_else(default_separator, |given| Ok(Some(given)))?;
    let regexp = pattern.and_then(Regexp::of);
    let separator = match pattern.filter(|_| regexp.is_none() && limit != 1) {
        Some(pattern) => Some(pattern.try_to_str()?.ok_or_else(|| pattern.wrong_type("Regexp"))?),
        None => None,
    };
    let pieces = Pieces::new(block, Array::EMPTY_CAPACITY);
    let text = pieces.source(this);
    let cuts_left = if limit > 0 { limit as usize - 1 } else { usize::MAX };
    let mut fields = Fields { text, pieces, cuts_left, keeps_trailing: limit != 0, held_back: 0 };
    let last = match (regexp, separator) {
        _ if limit == 1 => 0,
        (Some(regexp), _) if regexp.source()?.is_empty() && !text.is_broken() => fields.at_characters()?,
        (Some(regexp), _) => fields.at_regexp(regexp)?,
        (None, separator) => {
            separator.into_iter().chain([text]).try_for_each(check_valid)?;
            let separator = separator.filter(|it| it.encoding().decode(it.bytes()) != Some((b' ' as u32, it.len())));
            separator.map(|separator| text.check_compatible(separator)).transpose()?;
            match separator {
                None => fields.at_spaces()?,
                Some(separator) if separator.is_empty() => fields.at_characters()?,
                Some(separator) => fields.at_string(pieces.source(separator))?,
            }
        }
    };
    if !text.is_empty() {
        fields.add(last, text.len())?;
    }
    pieces.finish(this)
}
