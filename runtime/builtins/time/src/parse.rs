//! The text that `Time.new` reads, such as "2001-02-03 04:05:06.7 +09:00", and the names of offsets.

use tancho_numeric::rational;
use tancho_vm::number::{IBig, UBig};
use tancho_vm::{Array, R, Str, Value, bail, id, ruby};

const NANOSECOND_DIGITS: usize = 9;

pub fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn small_integer(digits: &[u8]) -> i64 {
    digits.iter().fold(0, |number, digit| number * 10 + i64::from(digit - b'0'))
}

/// The value of a run of decimal digits.
pub fn integer(digits: &[u8]) -> IBig {
    if digits.len() < 19 {
        return small_integer(digits).into();
    }
    str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()).unwrap_or_default()
}

/// The text that is still to be read.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, len: usize) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(len.min(self.0.len()));
        self.0 = rest;
        taken
    }

    pub fn take_while(&mut self, limit: usize, belongs: impl Fn(&u8) -> bool) -> &'a [u8] {
        self.take(self.0.iter().take(limit).take_while(|byte| belongs(byte)).count())
    }

    pub fn digits(&mut self, limit: usize) -> &'a [u8] {
        self.take_while(limit, u8::is_ascii_digit)
    }

    pub fn skip_spaces(&mut self) {
        self.take_while(usize::MAX, is_space);
    }

    /// Takes `word`, in either case.
    pub fn accept(&mut self, word: &str) -> bool {
        let found = self.0.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()));
        self.take(if found { word.len() } else { 0 });
        found
    }

    /// Takes a sign, and gives 1 or -1.
    pub fn sign(&mut self) -> i8 {
        if !self.accept("+") && self.accept("-") { -1 } else { 1 }
    }

    /// Two digits after a separator.
    fn pair(&mut self, name: &str) -> R<Value> {
        let shown = self.0;
        let separator = self.take(1);
        if let digits @ [_, _] = self.digits(3) {
            return Ok(small_integer(digits).into());
        }
        let place =
            if matches!(separator, b"-" | b":") { format!(" after '{}'", lossy(separator)) } else { String::new() };
        bail!(ARGUMENT_ERROR, "two digits {name} is expected{place}: {}", lossy(&shown[..shown.len().min(11)]))
    }

    /// The hour, minute, second and nanoseconds after a separator. `precision` limits the digits of a fraction.
    fn clock(&mut self, precision: usize) -> R<[Value; 4]> {
        let (start, mut fields) = (self.0, [Value::NIL; 4]);
        for (index, (name, following)) in [("hour", "min"), ("min", "sec")].into_iter().enumerate() {
            fields[index] = self.pair(name)?;
            let shown = || lossy(&start[1..start.len().min(start.len() - self.0.len() + 1)]);
            match self.0.first() {
                Some(b':') => {}
                Some(b'.') => bail!(ARGUMENT_ERROR, "fraction {name} is not supported: {}", shown()),
                _ => bail!(ARGUMENT_ERROR, "missing {following} part: {}", shown()),
            }
        }
        fields[2] = self.pair("sec")?;
        if self.accept(".") {
            let digits = self.digits(usize::MAX);
            let kept = &digits[..digits.len().min(precision)];
            if kept.is_empty() {
                bail!(ARGUMENT_ERROR, "subsecond expected after dot: {}", lossy(&start[1..start.len().min(11)]));
            }
            fields[3] = match NANOSECOND_DIGITS.checked_sub(kept.len()) {
                Some(missing) => (small_integer(kept) * 10i64.pow(missing as u32)).into(),
                None => rational(integer(kept), UBig::from(10u8).pow(kept.len() - NANOSECOND_DIGITS))?,
            };
        }
        Ok(fields)
    }
}

fn lossy(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

/// The year, month, day, hour, minute, second, nanoseconds and zone.
#[ruby("Primitive::Times.read")]
fn read(_: Value, text: Str, precision: Value) -> R<Array> {
    if !text.encoding().is_ascii_compatible() {
        bail!(ARGUMENT_ERROR, "time string should have ASCII compatible encoding");
    }
    let precision = precision.non_nil().map_or(Ok(-1), Value::to_i64)? as usize;
    let (mut cursor, mut fields) = (Cursor(text.bytes()), [Value::NIL; 8]);
    let (sign, year) = (cursor.sign(), cursor.digits(usize::MAX));
    if year.is_empty() || text.bytes().last().is_some_and(is_space) {
        bail!(ARGUMENT_ERROR, "can't parse: {}", text.inspect()?);
    } else if text.len() - cursor.0.len() < 4 {
        bail!(ARGUMENT_ERROR, "year must be 4 or more digits: {}", lossy(&text.bytes()[..text.len() - cursor.0.len()]));
    }
    fields[0] = (integer(year) * sign).into();
    if cursor.0.is_empty() {
        return Ok(Array::from_slice(&fields));
    }
    for (field, name) in fields[1..].iter_mut().zip(["mon", "mday"]) {
        if cursor.0.starts_with(b"-") {
            *field = cursor.pair(name)?;
        }
    }
    if !fields[2].is_nil() && matches!(cursor.0, [b' ' | b'T', b'0'..=b'9', ..]) {
        fields[3..7].copy_from_slice(&cursor.clock(precision)?);
    }
    cursor.skip_spaces();
    let zone = cursor.take_while(usize::MAX, |byte| !is_space(byte));
    cursor.skip_spaces();
    if !cursor.0.is_empty() {
        bail!(ARGUMENT_ERROR, "can't parse at: {}", lossy(cursor.0));
    } else if !zone.is_empty() {
        fields[7] = Str::new(zone, text.encoding()).value();
    } else if fields[3].is_nil() {
        bail!(ARGUMENT_ERROR, "no time information");
    }
    for (field, (name, limit)) in
        fields[1..].iter().zip([("mon", 13), ("mday", 32), ("hour", 25), ("min", 60), ("sec", 61)])
    {
        if field.as_fixnum().is_some_and(|field| field >= limit) {
            bail!(ARGUMENT_ERROR, "{name} out of range");
        }
    }
    Ok(Array::from_slice(&fields))
}

/// The hours east that a military zone's capital letter stands for.
pub fn military_hours(letter: u8) -> Option<i64> {
    b"YXWVUTSRQPONZABCDEFGHIKLM".iter().position(|&known| known == letter).map(|index| index as i64 - 12)
}

/// `:utc`, or the seconds east of a name such as "+09:00" or "I". Nil for any other.
#[ruby("Primitive::Times.offset_from_name")]
fn offset_from_name(_: Value, name: Str) -> Option<Value> {
    let (sign, digits) = match *name.bytes() {
        _ if !name.is_ascii() => return None,
        _ if name.bytes() == b"Z" || name.bytes().eq_ignore_ascii_case(b"UTC") => return Some(id!("utc").into()),
        [letter] => return military_hours(letter).map(|hours| (hours * 3600).into()),
        [sign, a, b] => (sign, [a, b, b'0', b'0', b'0', b'0']),
        [sign, a, b, c, d] | [sign, a, b, b':', c, d] => (sign, [a, b, c, d, b'0', b'0']),
        [sign, a, b, c, d, e, f] | [sign, a, b, b':', c, d, b':', e, f] => (sign, [a, b, c, d, e, f]),
        _ => return None,
    };
    if !digits.iter().all(u8::is_ascii_digit) || digits[2] > b'5' || digits[4] > b'5' {
        return None;
    }
    let seconds = digits.chunks(2).fold(0, |sum, pair| sum * 60 + i64::from((pair[0] - b'0') * 10 + (pair[1] - b'0')));
    match sign {
        b'-' if seconds == 0 => Some(id!("utc").into()),
        b'-' => Some((-seconds).into()),
        b'+' => Some(seconds.into()),
        _ => None,
    }
}
