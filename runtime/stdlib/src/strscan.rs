//! StringScanner. What is seldom hot is in the library's Ruby file.

use tancho_regexp::{Direction, Match, Regexp};
use tancho_vm::class::Allocator;
use tancho_vm::{Array, Gc, Module, R, Str, Value, bail, class, error, id, ruby, send, short_bytes, trace_fields};

#[derive(Clone, Copy, Default)]
struct StringScanner {
    string: Option<Str>,
    position: usize,
    /// The position before the last match.
    previous: usize,
    last: Option<Match>,
    /// The last Regexp tried, whose names are known even if it failed.
    regexp: Value,
    /// `\A` and look-behind see the whole string, and not just the rest.
    fixed_anchor: bool,
}

trace_fields!(StringScanner { string, last, regexp });

type Scanner = Gc<StringScanner>;

impl StringScanner {
    #[inline]
    fn string(&self) -> R<Str> {
        self.string.ok_or_else(|| error!(ARGUMENT_ERROR, "uninitialized StringScanner object"))
    }

    #[inline]
    fn rest(&self) -> R<&[u8]> {
        Ok(self.string()?.bytes().get(self.position..).unwrap_or_default())
    }

    /// The string may have shrunk since the offsets were found.
    #[inline]
    fn extract(&self, range: std::ops::Range<usize>) -> Option<Str> {
        let string = self.string.filter(|string| range.start <= string.len())?;
        Some(string.part(range.start, range.end.min(string.len()).saturating_sub(range.start)))
    }

    fn last(&self) -> R<Option<&Match>> {
        self.string().map(|_| self.last.as_ref())
    }
}

#[ruby("Primitive::Scanners.install", library = "strscan")]
fn install(_: Value, class: Module) {
    class.set_allocator(Allocator::Custom(|class| Ok(Gc::new(class, StringScanner::default()).value())));
}

#[ruby("Primitive::Scanners.reset", library = "strscan")]
fn reset(_: Value, scanner: Scanner, string: Str, fixed_anchor: bool) {
    *scanner.edit() = StringScanner { string: Some(string), fixed_anchor, ..StringScanner::default() };
}

#[ruby("Primitive::Scanners.regexp", library = "strscan")]
fn last_regexp(_: Value, scanner: Scanner) -> Value {
    scanner.regexp
}

#[ruby("StringScanner#initialize_copy", library = "strscan")]
fn initialize_copy(this: Scanner, original: Scanner) -> Scanner {
    *this.edit() = *original;
    this
}

/// The bytes from the position to the end of the match.
#[inline(always)]
fn search(this: Scanner, pattern: Value, direction: Direction, advances: bool) -> R<Option<std::ops::Range<usize>>> {
    let found = match Regexp::of(pattern) {
        Some(regexp) => {
            let (string, origin) = (this.string()?, if this.fixed_anchor { 0 } else { this.position });
            this.edit().regexp = pattern;
            if regexp.run(string, origin, this.position, direction)? {
                let end = regexp.keep_match(string, origin, &mut this.edit().last)?;
                return Ok(Some(pass(this, end, advances)));
            }
            None
        }
        None => search_text(this, pattern.to_str()?, direction)?,
    };
    let Some(found) = found else {
        this.edit().last = None;
        return Ok(None);
    };
    Match::overwrite_with_bytes(&mut this.edit().last, this.string()?, found.clone());
    Ok(Some(pass(this, found.end, advances)))
}

#[inline]
fn search_text(this: Scanner, text: Str, direction: Direction) -> R<Option<std::ops::Range<usize>>> {
    let string = this.string()?;
    string.check_compatible(text)?;
    this.edit().regexp = Value::NIL;
    let Some(rest) = string.bytes().get(this.position..) else { return Ok(None) };
    let skipped = match direction {
        Direction::Anchored => {
            rest.get(..text.len()).filter(|start| short_bytes::equal(start, text.bytes())).map(|_| 0)
        }
        _ => memchr::memmem::find_iter(rest, text.bytes()).find(|&at| string.is_char_boundary(this.position + at)),
    };
    Ok(skipped.map(|skipped| this.position + skipped..this.position + skipped + text.len()))
}

#[inline]
fn pass(this: Scanner, end: usize, advances: bool) -> std::ops::Range<usize> {
    let scanner = this.edit();
    scanner.previous = scanner.position;
    if advances {
        scanner.position = end;
    }
    scanner.previous..end
}

/// Matches the next `len` bytes, or fails if that is zero.
fn consume(this: Scanner, len: usize) -> R<Option<std::ops::Range<usize>>> {
    (this.edit().last, this.edit().regexp) = (None, Value::NIL);
    let string = this.string()?;
    Ok((len > 0).then(|| {
        Match::overwrite_with_bytes(&mut this.edit().last, string, this.position..this.position + len);
        pass(this, this.position + len, true)
    }))
}

#[inline(always)]
fn answer(this: Scanner, pattern: Value, direction: Direction, advances: bool, as_text: bool) -> R {
    let passed = search(this, pattern, direction, advances)?;
    Ok(if as_text {
        passed.and_then(|range| this.extract(range)).into()
    } else {
        passed.map(|range| range.len()).into()
    })
}

macro_rules! searches {
    ($($function:ident = $name:tt: $direction:ident, advances: $advances:literal, as_text: $as_text:literal;)*) => {$(
        #[ruby($name, library = "strscan")]
        fn $function(this: Scanner, pattern: Value) -> R {
            answer(this, pattern, Direction::$direction, $advances, $as_text)
        }
    )*};
}

searches! {
    scan = "StringScanner#scan": Anchored, advances: true, as_text: true;
    skip = "StringScanner#skip": Anchored, advances: true, as_text: false;
    check = "StringScanner#check": Anchored, advances: false, as_text: true;
    is_match = "StringScanner#match?": Anchored, advances: false, as_text: false;
    scan_until = "StringScanner#scan_until": Forward, advances: true, as_text: true;
    skip_until = "StringScanner#skip_until": Forward, advances: true, as_text: false;
    check_until = "StringScanner#check_until": Forward, advances: false, as_text: true;
    exists = "StringScanner#exist?": Forward, advances: false, as_text: false;
}

#[ruby("StringScanner#scan_full", library = "strscan")]
fn scan_full(this: Scanner, pattern: Value, advances: bool, as_text: bool) -> R {
    answer(this, pattern, Direction::Anchored, advances, as_text)
}

#[ruby("StringScanner#search_full", library = "strscan")]
fn search_full(this: Scanner, pattern: Value, advances: bool, as_text: bool) -> R {
    answer(this, pattern, Direction::Forward, advances, as_text)
}

#[ruby("StringScanner#getch", library = "strscan")]
fn getch(this: Scanner) -> R<Option<Str>> {
    let len = this.string()?.encoding().chars(this.rest()?).next().map_or(0, <[u8]>::len);
    Ok(consume(this, len)?.and_then(|range| this.extract(range)))
}

#[ruby("StringScanner#get_byte", library = "strscan")]
fn get_byte(this: Scanner) -> R<Option<Str>> {
    Ok(consume(this, this.rest()?.len().min(1))?.and_then(|range| this.extract(range)))
}

#[ruby("StringScanner#peek_byte", library = "strscan")]
fn peek_byte(this: Scanner) -> R<Option<u8>> {
    Ok(this.rest()?.first().copied())
}

#[ruby("StringScanner#scan_byte", library = "strscan")]
fn scan_byte(this: Scanner) -> R<Option<u8>> {
    let byte = peek_byte(this)?;
    consume(this, byte.is_some().into()).map(|_| byte)
}

#[ruby("Primitive::Scanners.integer", library = "strscan")]
fn scan_integer(_: Value, this: Scanner, hexadecimal: bool) -> R {
    let (encoding, rest, radix) = (this.string()?.encoding(), this.rest()?, if hexadecimal { 16 } else { 10 });
    if !encoding.is_ascii_compatible() {
        bail!(COMPATIBILITY_ERROR, "ASCII incompatible encoding: {encoding}");
    }
    let mut start = usize::from(matches!(rest, [b'+' | b'-', ..]));
    if hexadecimal && matches!(rest[start..], [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit()) {
        start += 2;
    }
    let digits = rest[start..].iter().take_while(|&&byte| char::from(byte).is_digit(radix)).count();
    let text = consume(this, if digits > 0 { start + digits } else { 0 })?.and_then(|range| this.extract(range));
    text.map_or(Ok(Value::NIL), |text| send(text, id!("to_i").closed(), &[radix.into()]))
}

#[ruby("StringScanner#peek", library = "strscan")]
fn peek(this: Scanner, len: i64) -> R<Str> {
    let string = this.string()?;
    if this.rest()?.is_empty() {
        return Ok(string.part(0, 0));
    }
    let len = usize::try_from(len).map_err(|_| error!(ARGUMENT_ERROR, "negative string size (or size too big)"))?;
    Ok(string.part(this.position, len.min(this.rest()?.len())))
}

#[ruby("StringScanner#rest", library = "strscan")]
fn rest(this: Scanner) -> R<Str> {
    peek(this, i64::MAX)
}

#[ruby("StringScanner#rest_size", library = "strscan")]
fn rest_size(this: Scanner) -> R<usize> {
    Ok(this.rest()?.len())
}

#[ruby("StringScanner#eos?", library = "strscan")]
fn is_at_end(this: Scanner) -> R<bool> {
    Ok(this.rest()?.is_empty())
}

#[ruby("StringScanner#beginning_of_line?", "StringScanner#bol?", library = "strscan")]
fn is_at_line_start(this: Scanner) -> R<Option<bool>> {
    Ok(this.string()?.bytes().get(..this.position).map(|before| before.last().is_none_or(|&byte| byte == b'\n')))
}

#[ruby("StringScanner#string", library = "strscan")]
fn string(this: Scanner) -> R<Str> {
    this.string()
}

#[ruby("Primitive::Scanners.initialized?", library = "strscan")]
fn is_initialized(_: Value, scanner: Scanner) -> bool {
    scanner.string.is_some()
}

#[ruby("StringScanner#fixed_anchor?", library = "strscan")]
fn has_fixed_anchor(this: Scanner) -> bool {
    this.fixed_anchor
}

#[ruby("StringScanner#pos", "StringScanner#pointer", library = "strscan")]
fn position(this: Scanner) -> R<usize> {
    this.string().map(|_| this.position)
}

#[ruby("StringScanner#charpos", library = "strscan")]
fn char_position(this: Scanner) -> R<usize> {
    this.string().map(|string| string.char_count_between(0, this.position.min(string.len())))
}

#[ruby("StringScanner#pos=", "StringScanner#pointer=", library = "strscan")]
fn set_position(this: Scanner, position: i64) -> R<usize> {
    let len = this.string()?.len() as i64;
    let position = if position < 0 { position + len } else { position };
    if !(0..=len).contains(&position) {
        bail!(RANGE_ERROR, "index out of range");
    }
    this.edit().position = position as usize;
    Ok(this.position)
}

#[ruby("StringScanner#reset", library = "strscan")]
fn rewind(this: Scanner) -> R<Scanner> {
    set_position(this, 0).and_then(|_| consume(this, 0)).map(|_| this)
}

#[ruby("StringScanner#terminate", library = "strscan")]
fn terminate(this: Scanner) -> R<Scanner> {
    this.edit().position = this.string()?.len();
    consume(this, 0).map(|_| this)
}

#[ruby("StringScanner#unscan", library = "strscan")]
fn unscan(this: Scanner) -> R<Scanner> {
    if this.last()?.is_none() {
        let failure = class::find("StringScanner::Error").unwrap_or(*class::STANDARD_ERROR);
        bail!((failure), "unscan failed: previous match record not exist");
    }
    this.edit().position = this.previous;
    consume(this, 0).map(|_| this)
}

#[ruby("StringScanner#[]", library = "strscan")]
fn group(this: Scanner, key: Value) -> R<Option<Str>> {
    let Some(&last) = this.last()? else { return Ok(None) };
    let is_first_from_end = key.as_fixnum() == Some(-(last.group_count() as i64));
    Ok(if is_first_from_end { last.group(0) } else { last.group_by(key)? }.and_then(|range| this.extract(range)))
}

#[ruby("StringScanner#matched?", library = "strscan")]
fn has_matched(this: Scanner) -> R<bool> {
    Ok(this.last()?.is_some())
}

#[ruby("StringScanner#matched", library = "strscan")]
fn matched(this: Scanner) -> R<Option<Str>> {
    Ok(this.last()?.and_then(|last| this.extract(last.range())))
}

#[ruby("StringScanner#matched_size", library = "strscan")]
fn matched_size(this: Scanner) -> R<Option<usize>> {
    Ok(this.last()?.map(|last| last.range().len()))
}

#[ruby("StringScanner#size", library = "strscan")]
fn size(this: Scanner) -> R<Option<usize>> {
    Ok(this.last()?.map(Match::group_count))
}

#[ruby("StringScanner#captures", library = "strscan")]
fn captures(this: Scanner) -> R<Option<Array>> {
    Ok(this.last()?.map(|last| last.texts(1)))
}

#[ruby("StringScanner#pre_match", library = "strscan")]
fn pre_match(this: Scanner) -> R<Option<Str>> {
    Ok(this.last()?.map(Match::before))
}

#[ruby("StringScanner#post_match", library = "strscan")]
fn post_match(this: Scanner) -> R<Option<Str>> {
    Ok(this.last()?.and_then(|last| this.extract(last.range().end..usize::MAX)))
}
