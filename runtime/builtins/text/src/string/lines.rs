//! Strings as sequences of lines.

use super::search::find_bytes;
use super::{Pieces, between, encode_ascii};
use tancho_transcode::{Options, convert};
use tancho_vm::{Array, Block, Encoding, Keywords, R, Str, Value, globals, id, ruby};

tancho_vm::shared! {
    static LINE_SEPARATOR: &'static globals::Global = globals::find(id!("$/"));
}

/// The line separator that is given, or else `$/`.
pub fn separator_or_default(given: Option<Value>) -> R<Option<Str>> {
    given.map_or_else(|| LINE_SEPARATOR.with(|separator| separator.get()), Ok)?.non_nil().map(Value::to_str).transpose()
}

/// Where `character` starts, if it ends `bytes`.
#[inline]
pub fn trailing(bytes: &[u8], character: u8, encoding: Encoding) -> Option<usize> {
    let at = bytes.len().checked_sub(encoding.min_len())?;
    encoding.decode(&bytes[at..]).filter(|&(code, _)| code == character as u32).map(|_| at)
}

/// Where a final "\n" or "\r\n" starts.
#[inline]
pub fn trailing_newline(bytes: &[u8], encoding: Encoding) -> Option<usize> {
    let at = trailing(bytes, b'\n', encoding)?;
    Some(trailing(&bytes[..at], b'\r', encoding).unwrap_or(at))
}

pub fn is_newline(separator: Str) -> bool {
    trailing(separator.bytes(), b'\n', separator.encoding()) == Some(0)
}

fn split_lines(text: Str, separator: Str, chomp: bool, pieces: Pieces) -> R<()> {
    let (mut start, chomps_newline) = (0, chomp && is_newline(separator));
    while let Some(at) = find_bytes(text, separator.bytes(), start) {
        let next = at + separator.len();
        let end = match chomp {
            _ if chomps_newline => trailing_newline(&text.bytes()[..next], text.encoding()).unwrap_or(at),
            true => at,
            false => next,
        };
        pieces.add(between(text, start, end))?;
        start = next;
    }
    if start < text.len() { pieces.add(between(text, start, text.len())) } else { Ok(()) }
}

fn split_paragraphs(text: Str, chomp: bool, pieces: Pieces) -> R<()> {
    let (bytes, encoding) = (text.bytes(), text.encoding());
    let endings = [encode_ascii(b"\n", encoding), encode_ascii(b"\r\n", encoding)];
    let skip_newline = |&at: &usize| {
        endings.iter().find(|ending| bytes[at..].starts_with(ending.bytes())).map(|ending| at + ending.len())
    };
    let (mut start, mut from) = (0, 0);
    while let Some(at) = find_bytes(text, endings[0].bytes(), from) {
        from = at + endings[0].len();
        if let Some(end) = skip_newline(&from) {
            let content_end = trailing_newline(&bytes[..from], encoding).unwrap_or(at);
            pieces.add(between(text, start, if chomp { content_end } else { end }))?;
            start = std::iter::successors(Some(end), skip_newline).last().unwrap_or(end);
            from = start;
        }
    }
    if start < text.len() { pieces.add(between(text, start, text.len())) } else { Ok(()) }
}

#[ruby("String#lines")]
fn lines(this: Str, given: Option<Value>, keywords: Keywords, block: Block) -> R {
    let chomp = keywords.only([id!("chomp")])?[0].is_some_and(Value::is_truthy);
    let pieces = Pieces::new(block, Array::EMPTY_CAPACITY);
    let separator = separator_or_default(given)?;
    let text = pieces.source(this);
    match separator {
        None => pieces.add(this.copy())?,
        Some(_) if text.is_empty() => {}
        Some(separator) if separator.is_empty() => split_paragraphs(text, chomp, pieces)?,
        Some(separator) if given.is_none() && is_newline(separator) && !text.encoding().is_ascii_compatible() => {
            let newline = convert(Str::binary(b"\n"), text.encoding(), Options::default())?;
            split_lines(text, newline, chomp, pieces)?;
        }
        Some(separator) => {
            text.check_compatible(separator)?;
            split_lines(text, pieces.source(separator), chomp, pieces)?;
        }
    }
    pieces.finish(this)
}

#[ruby("String#each_line")]
fn each_line(this: Str, separator: Option<Value>, keywords: Keywords, block: Block) -> R {
    if block.is_some() {
        return lines(this, separator, keywords, block);
    }
    let args: Array =
        [id!("each_line").into()].into_iter().chain(separator).chain(keywords.0.map(Into::into)).collect();
    let args = tancho_vm::Args::new(args.as_slice());
    tancho_vm::send_with(
        this.value(),
        id!("to_enum").closed(),
        if keywords.0.is_some() { args.with_keyword_hash() } else { args },
    )
}
