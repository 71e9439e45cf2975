//! Reading lines.

use super::{Io, Stream};
use tancho_vm::{Array, Block, Keywords, R, Str, Value, bail, error, frame, globals, id, ruby};

#[derive(Clone, Copy)]
struct LineFormat {
    /// `None` reads to the end, and an empty one reads paragraphs.
    separator: Option<Str>,
    limit: Option<usize>,
    chomp: bool,
}

impl LineFormat {
    /// From `()`, `(separator)`, `(limit)` or `(separator, limit)`.
    fn parse(io: Io, first: Option<Value>, second: Option<Value>, keywords: Keywords) -> R<LineFormat> {
        let (stream, usual) = (io.readable()?, globals::get(id!("$/"))?);
        let (separator, limit) = match (first, second) {
            (Some(only), None) if !only.is_nil() => {
                only.try_to_str()?.map_or((usual, only), |it| (it.value(), Value::NIL))
            }
            _ => (first.unwrap_or(usual), second.unwrap_or_default()),
        };
        let mut separator = separator.non_nil().map(Value::to_str).transpose()?;
        let limit = limit.non_nil().map(Value::to_i64).transpose()?.and_then(|limit| limit.try_into().ok());
        let encoding = stream.encoding();
        let is_fit = |text: &Str| {
            text.encoding() == encoding || text.is_empty() || text.is_ascii() && encoding.is_ascii_compatible()
        };
        if let Some(unfit) = separator.filter(|text| stream.string.is_some() && !is_fit(text)) {
            let newline = encoding.encode(b'\n'.into()).filter(|_| unfit.value() == usual).ok_or_else(|| {
                error!(ARGUMENT_ERROR, "encoding mismatch: {} IO with {} RS", encoding.name(), unfit.encoding().name())
            })?;
            separator = Some(Str::new(&newline, encoding));
        }
        let [chomp] = keywords.only([id!("chomp")])?;
        Ok(LineFormat { separator, limit, chomp: chomp.is_some_and(Value::is_truthy) })
    }

    fn check_progress(self, method: &str) -> R<LineFormat> {
        if self.limit == Some(0) { bail!(ARGUMENT_ERROR, "invalid limit: 0 for {method}") } else { Ok(self) }
    }
}

/// The length of the LF or CR LF at the start, or zero.
fn newline_len(bytes: &[u8]) -> usize {
    match bytes {
        [b'\n', ..] => 1,
        [b'\r', b'\n', ..] => 2,
        _ => 0,
    }
}

fn without_cr(bytes: &[u8]) -> usize {
    bytes.strip_suffix(b"\r").unwrap_or(bytes).len()
}

/// Where the first paragraph's text ends, and where the blank lines after it do.
fn paragraph_ends(bytes: &[u8]) -> Option<(usize, usize)> {
    let at = memchr::memchr_iter(b'\n', bytes).find(|&at| newline_len(&bytes[at + 1..]) > 0)?;
    let next = |&end: &usize| Some(end + newline_len(&bytes[end..])).filter(|&next| next > end);
    Some((without_cr(&bytes[..at]), std::iter::successors(Some(at), next).last()?))
}

impl Stream {
    fn read_line(&mut self, LineFormat { separator, limit, chomp }: LineFormat) -> Option<Str> {
        let (mut rest, encoding) = (self.rest(), self.encoding());
        if let Some(limit) = limit.filter(|&limit| limit < rest.len()) {
            // A character is not cut in two.
            let start = encoding.char_start(rest, limit);
            rest = &rest[..if start < limit { start + encoding.char_len(&rest[start..]) } else { limit }];
        }
        let skipped =
            separator.filter(|it| it.is_empty()).map_or(0, |_| rest.iter().take_while(|&&it| it == b'\n').count());
        let rest = Some(&rest[skipped..]).filter(|rest| !rest.is_empty())?;
        let ends = separator.and_then(|separator| match separator.bytes() {
            [] => paragraph_ends(rest),
            &[byte] => memchr::memchr(byte, rest).map(|at| (without_cr(&rest[..at]), at + 1)),
            bytes => {
                let mut places = std::iter::successors(memchr::memmem::find(rest, bytes), |&at| {
                    Some(at + 1 + memchr::memmem::find(&rest[at + 1..], bytes)?)
                });
                places.find(|at| at.is_multiple_of(encoding.min_len())).map(|at| (at, at + bytes.len()))
            }
        });
        let (text_end, end) = ends.unwrap_or((rest.len(), rest.len()));
        let line = self.part(self.position + skipped, if chomp { text_end } else { end }, encoding);
        self.position += skipped + end;
        self.line_number = self.line_number.wrapping_add(1);
        Some(line)
    }
}

#[ruby("StringIO#gets", library = "stringio")]
fn gets(this: Io, first: Option<Value>, second: Option<Value>, keywords: Keywords) -> R<Option<Str>> {
    let format = LineFormat::parse(this, first, second, keywords)?;
    if format.limit == Some(0) {
        return Ok(this.stream.string.map(|_| Str::new(b"", this.stream.encoding())));
    }
    let line = this.stream.edit().read_line(format);
    frame::set_last_line(line.into());
    Ok(line)
}

#[ruby("StringIO#readlines", library = "stringio")]
fn read_lines(this: Io, first: Option<Value>, second: Option<Value>, keywords: Keywords) -> R<Array> {
    let format = LineFormat::parse(this, first, second, keywords)?.check_progress("readlines")?;
    Ok(std::iter::from_fn(|| this.stream.edit().read_line(format)).collect())
}

#[ruby("Primitive::StringStreams.each_line", library = "stringio")]
fn each_line(_: Value, io: Io, first: Option<Value>, second: Option<Value>, keywords: Keywords, block: Block) -> R<Io> {
    let format = LineFormat::parse(io, first, second, keywords)?.check_progress("each_line")?;
    while let Some((line, block)) = io.stream.edit().read_line(format).zip(block) {
        block.call(&[line.value()])?;
    }
    Ok(io)
}
