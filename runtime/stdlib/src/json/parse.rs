//! From JSON text to Ruby objects.

use super::options::Options;
use super::{plain_len, raise};
use tancho_vm::number::IBig;
use tancho_vm::{Array, Encoding, Gc, Hash, R, Str, Throw, Value, id, interrupt, primitive, ruby, send};

/// How much of the text an error message quotes.
const QUOTED_LEN: usize = 32;
const KEY_CACHE_SIZE: usize = 64;
const INCOMPLETE_ESCAPE: &str = "incomplete unicode character escape sequence at %s";

struct Parser<'a> {
    text: &'a [u8],
    at: usize,
    options: Options,
    /// The members of the arrays and objects that are still open.
    pending: Array,
    /// Recent object keys, by a hash of their text.
    keys: [(&'a [u8], Value); KEY_CACHE_SIZE],
}

#[ruby("JSON::Ext::Parser.parse", library = "json/parser")]
fn parse_once(_: Value, source: Str, options: Value) -> R {
    parse(source, Options::read(options)?)
}

#[ruby("JSON::Ext::ParserConfig#parse", library = "json/parser")]
fn parse_as_configured(this: Gc<Options>, source: Str) -> R {
    parse(source, *this)
}

fn parse(source: Str, options: Options) -> R {
    let source = match source.encoding() {
        Encoding::US_ASCII if !source.is_ascii() => crate::to_utf8(source)?,
        // A callback could change the source under the parser.
        Encoding::UTF_8 | Encoding::BINARY | Encoding::US_ASCII
            if options.on_load.is_some() || options.decimal_maker.is_some() =>
        {
            source.copy()
        }
        Encoding::UTF_8 | Encoding::BINARY | Encoding::US_ASCII => source,
        _ => crate::to_utf8(source)?,
    };
    let keys = [(&[][..], Value::NIL); KEY_CACHE_SIZE];
    let mut parser = Parser { text: source.bytes(), at: 0, options, pending: Array::with_capacity(16), keys };
    let value = parser.value(0)?;
    match parser.next_token()? {
        None => Ok(value),
        Some(_) => Err(parser.fail("unexpected token at end of stream %s", parser.at)),
    }
}

impl<'a> Parser<'a> {
    /// `%s` in the message stands for the word at `at`.
    #[cold]
    fn fail(&self, message: &str, at: usize) -> Throw {
        let rest = self.text.get(at..).unwrap_or_default();
        let len = rest.iter().take(QUOTED_LEN).take_while(|byte| !b"\0\n \t\r".contains(byte)).count();
        let quoted = match &rest[..len] {
            [] if rest.is_empty() => "EOF".into(),
            [] => String::from_utf8_lossy(&rest[..rest.len().min(QUOTED_LEN)]).into(),
            // CRuby drops a last character of several bytes, even if it is whole.
            word => {
                let whole = word.iter().rposition(|byte| !(0x80..0xc0).contains(byte));
                format!(
                    "'{}'",
                    String::from_utf8_lossy(&word[..whole.map_or(0, |last| last + usize::from(word[last] < 0x80))])
                )
            }
        };
        let [line, column] = self.position(at);
        raise(id!("parse"), &[message.replacen("%s", &quoted, 1).into(), line.into(), column.into()])
    }

    /// The line and column. CRuby does not count the line that the place is on, unless it is the first.
    fn position(&self, at: usize) -> [usize; 2] {
        let through = &self.text[..self.text.len().min(at + 1)];
        let line_start = memchr::memrchr(b'\n', through).map_or(0, |newline| newline + 1);
        [memchr::memchr_iter(b'\n', through).count().max(1), at + 1 - line_start]
    }

    /// The next byte after any spaces and comments.
    #[inline(always)]
    fn next_token(&mut self) -> R<Option<u8>> {
        loop {
            match self.text.get(self.at) {
                Some(b' ' | b'\n' | b'\t' | b'\r') => self.at += 1,
                Some(b'/') => self.skip_comment()?,
                next => return Ok(next.copied()),
            }
        }
    }

    #[cold]
    fn skip_comment(&mut self) -> R<()> {
        self.at += match &self.text[self.at..] {
            [b'/', b'/', rest @ ..] => 2 + memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'/', b'*', rest @ ..] => {
                4 + memchr::memmem::find(rest, b"*/")
                    .ok_or_else(|| self.fail("unterminated comment, expected closing '*/'", self.at))?
            }
            _ => return Err(self.fail("unexpected token %s", self.at)),
        };
        Ok(())
    }

    #[inline]
    fn loaded(&self, value: Value) -> R {
        if self.options.freeze {
            value.freeze();
        }
        self.options.on_load.map_or(Ok(value), |callback| send(callback, id!("call"), &[value]))
    }

    fn value(&mut self, depth: usize) -> R {
        let value = match self.next_token()? {
            Some(b'"') => {
                let text = self.string()?;
                if self.options.freeze { text.deduplicate() } else { text }.value()
            }
            Some(b'{') => self.object(depth + 1)?,
            Some(b'[') => self.array(depth + 1)?,
            Some(b'n') => self.word("null", Value::NIL, true)?,
            Some(b't') => self.word("true", Value::TRUE, true)?,
            Some(b'f') => self.word("false", Value::FALSE, true)?,
            Some(b'N') => self.word("NaN", f64::NAN.into(), self.options.allow_nan)?,
            Some(b'I') => self.word("Infinity", f64::INFINITY.into(), self.options.allow_nan)?,
            Some(b'-') if self.text[self.at..].starts_with(b"-Infinity") => {
                self.word("-Infinity", f64::NEG_INFINITY.into(), self.options.allow_nan)?
            }
            Some(b'-' | b'0'..=b'9') => self.number()?,
            None | Some(0) => return Err(self.fail("unexpected end of input", self.at)),
            Some(_) => return Err(self.fail("unexpected character: %s", self.at)),
        };
        self.loaded(value)
    }

    #[inline]
    fn word(&mut self, word: &str, value: Value, is_allowed: bool) -> R {
        if !is_allowed || !self.text[self.at..].starts_with(word.as_bytes()) {
            return Err(self.fail("unexpected token %s", self.at));
        }
        self.at += word.len();
        Ok(value)
    }

    /// Steps over an opening bracket, and tells whether the closing one follows.
    fn open(&mut self, depth: usize, closer: u8) -> R<bool> {
        self.at += 1;
        if self.next_token()? == Some(closer) {
            return Ok(true);
        } else if depth > self.options.max_nesting {
            return Err(raise(id!("nesting"), &[format!("nesting of {depth} is too deep").into()]));
        }
        interrupt::check_stack().map(|()| false)
    }

    /// Steps over the comma after a member, and tells whether that was the last.
    #[inline]
    fn is_closed(&mut self, closer: u8, complaint: &str) -> R<bool> {
        match self.next_token()? {
            Some(b',') => {
                self.at += 1;
                Ok(self.options.allow_trailing_comma && self.next_token()? == Some(closer))
            }
            next if next == Some(closer) => Ok(true),
            _ => Err(self.fail(complaint, self.at)),
        }
    }

    fn array(&mut self, depth: usize) -> R {
        let (base, mut is_closed) = (self.pending.len(), self.open(depth, b']')?);
        while !is_closed {
            let item = self.value(depth)?;
            self.pending.push(item);
            is_closed = self.is_closed(b']', "expected ',' or ']' after array value")?;
        }
        self.at += 1;
        let array = Array::from_slice(&self.pending.as_slice()[base..]);
        self.pending.truncate(base);
        Ok(array.value())
    }

    fn object(&mut self, depth: usize) -> R {
        let (start, base, mut is_closed) = (self.at, self.pending.len(), self.open(depth, b'}')?);
        while !is_closed {
            let is_first = self.pending.len() == base;
            if self.next_token()? != Some(b'"') {
                return Err(self.fail(
                    if is_first { "expected object key, got %s" } else { "expected object key, got: %s" },
                    self.at,
                ));
            }
            let key = self.key()?;
            self.pending.push(self.loaded(key)?);
            if self.next_token()? != Some(b':') {
                let complaint =
                    if is_first { "expected ':' after object key" } else { "expected ':' after object key, got: %s" };
                return Err(self.fail(complaint, self.at));
            }
            self.at += 1;
            let value = self.value(depth)?;
            self.pending.push(value);
            is_closed = self.is_closed(b'}', "expected ',' or '}' after object value, got: %s")?;
        }
        self.at += 1;
        let pairs = &self.pending.as_slice()[base..];
        let hash = Hash::from_pairs(pairs)?;
        if hash.len() * 2 < pairs.len() && self.options.allow_duplicate_key != Some(true) {
            self.report_duplicate(pairs, start)?;
        }
        self.pending.truncate(base);
        Ok(hash.value())
    }

    #[cold]
    fn report_duplicate(&self, pairs: &[Value], start: usize) -> R<()> {
        let seen = Hash::new();
        for &key in pairs.iter().step_by(2) {
            if seen.get(key)?.is_some() {
                let shown = key.as_symbol().map_or(key, |name| Str::from(name).value()).inspect()?;
                if self.options.allow_duplicate_key == Some(false) {
                    return Err(self.fail(&format!("duplicate key {shown}"), start));
                }
                let [line, column] = self.position(start);
                let warning = format!(
                    "detected duplicate key {shown} in JSON object. This will raise an error in json 3.0 unless enabled via `allow_duplicate_key: true` at line {line} column {column}"
                );
                return send(primitive!(Json), id!("deprecated"), &[warning.into()]).map(drop);
            }
            seen.insert(key, true)?;
        }
        Ok(())
    }

    fn key(&mut self) -> R {
        let rest = &self.text[self.at + 1..];
        let (plain, after) = rest.split_at(plain_len(rest));
        let ([first, .., last], [b'"', ..]) = (plain, after) else { return self.new_key() };
        let index =
            (usize::from(*first) * 31 + usize::from(*last) * 7 + usize::from(plain[plain.len() / 2]) * 3 + plain.len())
                % KEY_CACHE_SIZE;
        if self.keys[index].0 == plain {
            self.at += plain.len() + 2;
        } else {
            self.keys[index] = (plain, self.new_key()?);
        }
        Ok(self.keys[index].1)
    }

    fn new_key(&mut self) -> R {
        let name = self.string()?;
        if self.options.symbolize_names { name.to_symbol() } else { Ok(name.deduplicate().value()) }
    }

    fn plain_run(&mut self) -> &'a [u8] {
        let rest = &self.text[self.at..];
        let run = &rest[..plain_len(rest)];
        self.at += run.len();
        run
    }

    fn string(&mut self) -> R<Str> {
        self.at += 1;
        let run = self.plain_run();
        if self.text.get(self.at) == Some(&b'"') {
            self.at += 1;
            return Ok(Str::new(run, Encoding::UTF_8));
        }
        self.escaped_string(self.at - run.len())
    }

    /// Where the closing quote is, looking from the current place.
    fn string_end(&self) -> R<usize> {
        let mut at = self.at;
        loop {
            at += plain_len(self.text.get(at..).unwrap_or_default());
            at += match self.text.get(at) {
                Some(b'"') => return Ok(at),
                Some(b'\\') => 2,
                Some(_) if self.options.allow_control_characters => 1,
                Some(_) => return Err(self.fail("invalid ASCII control character in string: %s", at)),
                None => return Err(self.fail("unexpected end of input, expected closing \"", at)),
            };
        }
    }

    /// `copied` is how far the text has been dealt with.
    fn escaped_string(&mut self, mut copied: usize) -> R<Str> {
        let end = self.string_end()?;
        let mut bytes = Vec::with_capacity(end - copied);
        while let Some(distance) = memchr::memchr(b'\\', &self.text[self.at..end]) {
            let backslash = self.at + distance;
            bytes.extend_from_slice(&self.text[copied..backslash]);
            self.at = backslash + 2;
            copied = match self.text[backslash + 1] {
                b'"' | b'/' => backslash + 1,
                b'u' => self.unicode_escape(copied, end, &mut bytes).map(|()| self.at)?,
                ..0x20 if self.options.allow_control_characters => backslash + 1,
                letter => {
                    bytes.push(self.unescape(letter, backslash)?);
                    self.at
                }
            };
        }
        bytes.extend_from_slice(&self.text[copied..end]);
        self.at = end + 1;
        Ok(Str::new(&bytes, Encoding::UTF_8))
    }

    fn unescape(&self, letter: u8, backslash: usize) -> R<u8> {
        let complaint = match letter {
            b'\\' => return Ok(letter),
            b'n' => return Ok(b'\n'),
            b'r' => return Ok(b'\r'),
            b't' => return Ok(b'\t'),
            b'b' => return Ok(0x08),
            b'f' => return Ok(0x0c),
            b'\n' => r"Invalid unescaped newline character (\n) in string: %s",
            ..0x20 => "invalid ASCII control character in string: %s",
            _ => "invalid escape character in string: %s",
        };
        Err(self.fail(complaint, backslash))
    }

    /// Takes the four digits after a `\u`.
    fn code_unit(&mut self) -> R<u32> {
        let mut digits = self.text[self.at..self.at + 4].iter();
        let unit = digits.try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)?));
        self.at += 4;
        unit.ok_or_else(|| self.fail(INCOMPLETE_ESCAPE, self.at - 6))
    }

    /// Most faults are reported at `blamed`.
    fn unicode_escape(&mut self, blamed: usize, end: usize, out: &mut Vec<u8>) -> R<()> {
        if self.at + 4 > end {
            return Err(self.fail(INCOMPLETE_ESCAPE, blamed));
        }
        let mut code = self.code_unit()?;
        if (0xd800..0xdc00).contains(&code) {
            if self.at + 6 > end || !self.text[self.at..].starts_with(br"\u") {
                return Err(self.fail("incomplete surrogate pair at %s", blamed));
            }
            self.at += 2;
            let low @ 0xdc00..0xe000 = self.code_unit()? else {
                return Err(self.fail("invalid surrogate pair at %s", blamed));
            };
            code = 0x1_0000 + ((code - 0xd800) << 10) + (low - 0xdc00);
        }
        match char::from_u32(code) {
            Some(character) => out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            None => out.extend([0xed, 0x80 | (code >> 6) as u8 & 0x3f, 0x80 | code as u8 & 0x3f]),
        }
        Ok(())
    }

    #[inline]
    fn eat(&mut self, choices: [u8; 2]) -> bool {
        let found = self.text.get(self.at).is_some_and(|byte| choices.contains(byte));
        self.at += usize::from(found);
        found
    }

    /// How many there were. `number` takes them on, and wraps if they are too many.
    #[inline]
    fn digits(&mut self, number: &mut u64) -> usize {
        let start = self.at;
        while let Some(digit @ b'0'..=b'9') = self.text.get(self.at) {
            *number = number.wrapping_mul(10).wrapping_add((digit - b'0').into());
            self.at += 1;
        }
        self.at - start
    }

    fn number(&mut self) -> R {
        /// A float holds these exactly, so one division rounds correctly.
        const POWERS: [f64; 16] =
            [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
        let (start, negative, mut mantissa) = (self.at, self.eat([b'-'; 2]), 0);
        let whole = self.digits(&mut mantissa);
        let has_leading_zero = whole > 1 && self.text[self.at - whole] == b'0';
        let fraction = self.eat([b'.'; 2]).then(|| self.digits(&mut mantissa));
        let exponent = self.eat(*b"eE").then(|| {
            self.eat(*b"+-");
            self.digits(&mut 0)
        });
        if whole == 0 || has_leading_zero || fraction == Some(0) || exponent == Some(0) {
            return Err(self.fail("invalid number: %s", start));
        }
        let spelling = || str::from_utf8(&self.text[start..self.at]).unwrap_or_default();
        match (fraction, exponent, self.options.decimal_maker) {
            (None, None, _) if whole <= 18 => {
                Ok(Value::from(if negative { -(mantissa as i64) } else { mantissa as i64 }))
            }
            (None, None, _) => Ok(spelling().parse::<IBig>().unwrap_or_default().into()),
            (.., Some(maker)) => {
                send(maker.at(0), maker.at(1).to_name()?, &[Str::binary(spelling().as_bytes()).value()])
            }
            (Some(places), None, _) if whole + places < POWERS.len() => {
                let magnitude = mantissa as f64 / POWERS[places];
                Ok(Value::from(if negative { -magnitude } else { magnitude }))
            }
            _ => Ok(spelling().parse::<f64>().unwrap_or(f64::NAN).into()),
        }
    }
}
