//! From JSON text to Ruby objects.

use super::{DEFAULT_MAX_NESTING, nesting_limit, plain_len, raise};
use tancho_vm::{Array, Encoding, Hash, R, Str, Throw, Value, id, interrupt, primitive, ruby, send};

/// How much of the text an error message quotes.
const QUOTED_LEN: usize = 32;
const KEY_CACHE_SIZE: usize = 64;

#[derive(Default)]
struct Options {
    max_nesting: usize,
    allow_nan: bool,
    allow_trailing_comma: bool,
    allow_control_characters: bool,
    allow_duplicate_key: Value,
    symbolize_names: bool,
    freeze: bool,
    on_load: Option<Value>,
    decimal_class: Option<Value>,
}

impl Options {
    fn read(given: Value) -> R<Options> {
        let mut options = Options { max_nesting: DEFAULT_MAX_NESTING, ..Options::default() };
        for (key, value) in given.cast::<Hash>().into_iter().flat_map(Hash::iter) {
            let (Some(name), on) = (key.as_symbol(), value.is_truthy()) else { continue };
            match &*name.bytes() {
                b"max_nesting" => options.max_nesting = nesting_limit(value)?,
                b"allow_nan" => options.allow_nan = on,
                b"allow_trailing_comma" => options.allow_trailing_comma = on,
                b"allow_control_characters" => options.allow_control_characters = on,
                b"allow_duplicate_key" => options.allow_duplicate_key = on.into(),
                b"symbolize_names" => options.symbolize_names = on,
                b"freeze" => options.freeze = on,
                b"on_load" => options.on_load = on.then_some(value),
                b"decimal_class" => options.decimal_class = on.then_some(value),
                _ => {}
            }
        }
        Ok(options)
    }
}

struct Parser<'a> {
    text: &'a [u8],
    at: usize,
    options: Options,
    /// The members of the arrays and objects that are still open.
    pending: Array,
    /// Recent object keys, by a hash of their text.
    keys: [(&'a [u8], Value); KEY_CACHE_SIZE],
}

#[ruby("Primitive::Json.parse", library = "json")]
fn parse(_: Value, source: Str, options: Value) -> R {
    let options = Options::read(options)?;
    let source = match source.encoding() {
        Encoding::US_ASCII if !source.is_ascii() => crate::to_utf8(source)?,
        // A callback could change the source under the parser.
        Encoding::UTF_8 | Encoding::BINARY | Encoding::US_ASCII if options.on_load.is_some() => source.copy(),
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
        let (before, rest) = self.text.split_at(at.min(self.text.len()));
        let len = rest.iter().take(QUOTED_LEN).take_while(|byte| !b"\0\n \t\r".contains(byte)).count();
        let quoted = match &rest[..len] {
            [] if rest.is_empty() => "EOF".into(),
            [] => String::from_utf8_lossy(&rest[..rest.len().min(QUOTED_LEN)]).into(),
            word => format!("'{}'", word.utf8_chunks().next().map_or("", |chunk| chunk.valid())),
        };
        // CRuby does not count the line that the fault is on, unless it is the first.
        let line = memchr::memchr_iter(b'\n', before).count().max(1);
        let column = at - memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1) + 1;
        raise(id!("parse"), &[message.replacen("%s", &quoted, 1).into(), line.into(), column.into()])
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
        if hash.len() * 2 < pairs.len() && self.options.allow_duplicate_key != Value::TRUE {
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
                let shown = key.to_s()?.inspect()?;
                if self.options.allow_duplicate_key == Value::FALSE {
                    return Err(self.fail(&format!("duplicate key {shown}"), start));
                }
                let warning = format!(
                    "detected duplicate key {shown} in JSON object. This will raise an error in json 3.0 unless enabled via `allow_duplicate_key: true`"
                );
                return tancho_vm::warning::deprecated(warning);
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
        let mut bytes = Vec::with_capacity(run.len() + 64);
        bytes.extend_from_slice(run);
        loop {
            match self.text[self.at..] {
                [b'"', ..] => break,
                [] | [b'\\'] => return Err(self.fail("unexpected end of input, expected closing \"", self.text.len())),
                [b'\\', b'u', ..] => self.unicode_escape(&mut bytes)?,
                [b'\\', letter, ..] => {
                    bytes.push(self.unescape(letter)?);
                    self.at += 2;
                }
                [control, ..] if self.options.allow_control_characters => {
                    bytes.push(control);
                    self.at += 1;
                }
                _ => return Err(self.fail("invalid ASCII control character in string: %s", self.at)),
            }
            bytes.extend_from_slice(self.plain_run());
        }
        self.at += 1;
        Ok(Str::new(&bytes, Encoding::UTF_8))
    }

    fn unescape(&self, letter: u8) -> R<u8> {
        let complaint = match letter {
            b'"' | b'\\' | b'/' => return Ok(letter),
            b'n' => return Ok(b'\n'),
            b'r' => return Ok(b'\r'),
            b't' => return Ok(b'\t'),
            b'b' => return Ok(0x08),
            b'f' => return Ok(0x0c),
            ..0x20 if self.options.allow_control_characters => return Ok(letter),
            b'\n' => r"Invalid unescaped newline character (\n) in string: %s",
            ..0x20 => "invalid ASCII control character in string: %s",
            _ => "invalid escape character in string: %s",
        };
        Err(self.fail(complaint, self.at))
    }

    fn code_unit(&self, at: usize) -> Option<u32> {
        let digits = self.text.get(at..at + 6)?.strip_prefix(br"\u")?;
        digits.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)?))
    }

    fn unicode_escape(&mut self, out: &mut Vec<u8>) -> R<()> {
        let start = self.at;
        let mut code = self
            .code_unit(start)
            .ok_or_else(|| self.fail("incomplete unicode character escape sequence at %s", start))?;
        self.at += 6;
        if (0xd800..0xdc00).contains(&code) {
            code = match self.code_unit(self.at) {
                Some(low @ 0xdc00..0xe000) => 0x1_0000 + ((code - 0xd800) << 10) + (low - 0xdc00),
                Some(_) => return Err(self.fail("invalid surrogate pair at %s", start)),
                None => return Err(self.fail("incomplete surrogate pair at %s", start)),
            };
            self.at += 6;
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
        match (fraction, exponent, self.options.decimal_class) {
            (None, None, _) if whole <= 18 => {
                Ok(Value::from(if negative { -(mantissa as i64) } else { mantissa as i64 }))
            }
            (None, None, _) => send(spelling(), id!("to_i"), &[]),
            (.., Some(decimal_class)) => send(primitive!(Json), id!("decimal"), &[decimal_class, spelling().into()]),
            (Some(places), None, _) if whole + places < POWERS.len() => {
                let magnitude = mantissa as f64 / POWERS[places];
                Ok(Value::from(if negative { -magnitude } else { magnitude }))
            }
            _ => Ok(spelling().parse::<f64>().unwrap_or(f64::NAN).into()),
        }
    }
}
