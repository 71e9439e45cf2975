//! `strftime`, for Time and for the date library.

use super::calendar::Civil;
use super::{BILLION, Time, divide, is_utc, ratio};
use tancho_numeric::{Int, floor_modulus, magnitude_digits};
use tancho_vm::number::IBig;
use tancho_vm::{Array, R, Str, Value, bail, id, primitive, ruby, send};

pub const DAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

#[derive(Clone, Copy, Default, PartialEq)]
struct Flags {
    unpadded: bool,
    upper: bool,
    swap_case: bool,
    padding: Option<u8>,
    width: Option<usize>,
    colons: usize,
}

struct Writer {
    /// The Time, or nil for a date.
    object: Value,
    time: Time,
    civil: Civil,
    out: Vec<u8>,
}

fn pair(number: i64) -> [u8; 2] {
    [b'0' + (number / 10) as u8, b'0' + (number % 10) as u8]
}

impl Writer {
    fn is_date(&self) -> bool {
        self.object.is_nil()
    }

    fn fill(&mut self, byte: u8, count: usize) {
        self.out.extend(std::iter::repeat_n(byte, count));
    }

    fn signed(&mut self, sign: &[u8], digits: &[u8], width: usize, padding: u8) {
        let missing = width.saturating_sub(sign.len() + digits.len());
        self.fill(b' ', if padding == b' ' { missing } else { 0 });
        self.out.extend(sign);
        self.fill(b'0', if padding == b'0' { missing } else { 0 });
        self.out.extend(digits);
    }

    fn number(&mut self, flags: Flags, number: impl Into<Value>, width: usize, padding: u8) {
        let number = Int::of(number.into()).unwrap_or(Int::Small(0));
        let width = if flags.unpadded { 0 } else { flags.width.unwrap_or(width) };
        let sign: &[u8] = if number.is_negative() { b"-" } else { b"" };
        match (number, width, flags.padding.unwrap_or(padding)) {
            (Int::Small(small @ 0..100), 2, b'0') => self.out.extend(pair(small)),
            (Int::Small(small @ 1000..10_000), 4, _) => {
                self.out.extend([pair(small / 100), pair(small % 100)].as_flattened())
            }
            (.., padding) => self.signed(sign, &magnitude_digits(number, 10), width, padding),
        }
    }

    fn year(&mut self, flags: Flags, year: Value) {
        self.number(flags, year, 4 + Int::of(year).is_some_and(Int::is_negative) as usize, b'0');
    }

    /// `#` changes a name to upper case, unless `swaps_down`.
    fn text(&mut self, flags: Flags, text: &[u8], swaps_down: bool) {
        let width = flags.width.filter(|_| !flags.unpadded && !text.is_empty()).unwrap_or(0);
        self.fill(flags.padding.unwrap_or(b' '), width.saturating_sub(text.len()));
        let start = self.out.len();
        self.out.extend(text);
        if flags.swap_case && swaps_down {
            self.out[start..].make_ascii_lowercase();
        } else if flags.swap_case || flags.upper {
            self.out[start..].make_ascii_uppercase();
        }
    }

    fn composite(&mut self, flags: Flags, template: &str) -> R<()> {
        let start = self.out.len();
        self.write(Str::ascii(template))?;
        if flags == Flags::default() {
            return Ok(());
        }
        let text = self.out.split_off(start);
        self.text(Flags { unpadded: flags.unpadded && self.is_date(), swap_case: false, ..flags }, &text, false);
        Ok(())
    }

    fn fraction(&mut self, places: usize) {
        let digits = if places <= 9 {
            (divide(self.time.nanoseconds, BILLION).1 / 10i64.pow(9 - places as u32)).to_string()
        } else {
            let (numerator, denominator) = ratio(self.time.nanoseconds);
            let second = &*denominator.big() * BILLION;
            (floor_modulus(&numerator.big(), &second) * IBig::from(10).pow(places) / second).to_string()
        };
        self.signed(b"", digits.as_bytes(), places, b'0');
    }

    fn offset(&mut self, flags: Flags) -> R<()> {
        let offset = match self.time.offset.as_fixnum() {
            Some(offset) => offset,
            None => send(self.time.offset, id!("round").closed(), &[])?.to_i64()?,
        };
        let (hours, minutes, seconds) = (offset.abs() / 3600, offset.abs() / 60 % 60, offset.abs() % 60);
        let ([a, b], [c, d]) = (pair(minutes), pair(seconds));
        let rest = &[b':', a, b, b':', c, d][match flags.colons {
            0 => 1..3,
            3 if minutes == 0 && seconds == 0 => 0..0,
            1 | 3 if flags.colons == 1 || seconds == 0 => 0..3,
            _ => 0..6,
        }];
        // RFC 3339 writes UTC with an unknown local offset as -00:00.
        let sign = if offset < 0 || (flags.unpadded && is_utc(self.time)) { b"-" } else { b"+" };
        let narrowest = if flags.unpadded && self.is_date() { 2 } else { 3 };
        let width = flags.width.unwrap_or(0).saturating_sub(rest.len()).max(narrowest);
        self.signed(sign, &pair(hours % 100)[usize::from(hours < 10)..], width, flags.padding.unwrap_or(b'0'));
        self.out.extend(rest);
        Ok(())
    }

    fn zone_name(&self) -> R<Str> {
        if !self.is_date() {
            return send(primitive!(Times), id!("zone_abbreviation"), &[self.object])?.to_s();
        }
        let offset = self.time.offset.to_i64()?;
        let (sign, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / 60);
        Ok(Str::ascii(&format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60)))
    }

    /// False if there is no such directive.
    fn directive(&mut self, flags: Flags, letter: u8) -> R<bool> {
        let Civil { year, month, day, day_of_year, weekday, hour, minute, second } = self.civil;
        let (day_name, month_name) = (DAYS[weekday as usize].as_bytes(), MONTHS[month as usize - 1].as_bytes());
        match letter {
            b'z' if flags.colons <= 3 => self.offset(flags)?,
            _ if flags.colons > 0 => return Ok(false),
            b'Y' => self.year(flags, year),
            b'C' => self.number(flags, divide(year, 100).0, 2, b'0'),
            b'y' => self.number(flags, divide(year, 100).1, 2, b'0'),
            b'm' => self.number(flags, month, 2, b'0'),
            b'd' | b'e' => self.number(flags, day, 2, if letter == b'd' { b'0' } else { b' ' }),
            b'j' => self.number(flags, day_of_year, 3, b'0'),
            b'H' | b'k' => self.number(flags, hour, 2, if letter == b'H' { b'0' } else { b' ' }),
            b'I' | b'l' => self.number(flags, (hour + 11) % 12 + 1, 2, if letter == b'I' { b'0' } else { b' ' }),
            b'M' => self.number(flags, minute, 2, b'0'),
            b'S' => self.number(flags, second, 2, b'0'),
            b'L' => self.fraction(flags.width.unwrap_or(3)),
            b'N' => self.fraction(flags.width.unwrap_or(9)),
            b's' => self.number(flags, self.time.seconds(), 1, b'0'),
            b'Q' if self.is_date() => self.number(flags, divide(self.time.nanoseconds, 1_000_000).0, 1, b'0'),
            b'u' => self.number(flags, (weekday + 6) % 7 + 1, 1, b'0'),
            b'w' => self.number(flags, weekday, 1, b'0'),
            b'G' => self.year(flags, self.civil.commercial_week().0),
            b'g' => self.number(flags, divide(self.civil.commercial_week().0, 100).1, 2, b'0'),
            b'V' => self.number(flags, self.civil.commercial_week().1, 2, b'0'),
            b'U' => self.number(flags, (day_of_year + 6 - weekday) / 7, 2, b'0'),
            b'W' => self.number(flags, (day_of_year + 6 - (weekday + 6) % 7) / 7, 2, b'0'),
            b'A' => self.text(flags, day_name, false),
            b'a' => self.text(flags, &day_name[..3], false),
            b'B' => self.text(flags, month_name, false),
            b'b' | b'h' => self.text(flags, &month_name[..3], false),
            b'p' => self.text(flags, if hour < 12 { b"AM" } else { b"PM" }, true),
            b'P' => self.text(flags, if hour < 12 { b"am" } else { b"pm" }, false),
            b'Z' => self.text(flags, self.zone_name()?.bytes(), true),
            b'n' => self.text(flags, b"\n", false),
            b't' => self.text(flags, b"\t", false),
            b'%' => self.text(flags, b"%", false),
            b'+' if !self.is_date() => return Ok(false),
            _ if let Some(template) = expansion(letter) => self.composite(flags, template)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn write(&mut self, template: Str) -> R<()> {
        let mut rest = template.bytes();
        while let Some((&byte, after)) = rest.split_first() {
            rest = after;
            if byte != b'%' {
                self.out.push(byte);
                continue;
            }
            let (flags, after) = read_flags(rest);
            if flags.width.is_some_and(|width| width > template.len().saturating_mul(8192)) {
                send(primitive!(Errnos), id!("fail_with"), &[libc::ERANGE.into(), template.value()])?;
            }
            match after {
                [] if !self.is_date() && flags.colons == 0 => bail!(ARGUMENT_ERROR, "invalid format: {template}"),
                [letter, after @ ..] if self.directive(flags, *letter)? => rest = after,
                _ => self.out.push(b'%'),
            }
        }
        Ok(())
    }

    fn finish(mut self, template: Str) -> R<Str> {
        if !template.encoding().is_ascii_compatible() {
            bail!(ARGUMENT_ERROR, "format should have ASCII compatible encoding");
        } else if template.is_empty() {
            tancho_vm::warning::verbose("strftime called with empty format string")?;
        }
        self.write(template.frozen_copy())?;
        if self.is_date() && self.out.len() >= (1024 * template.len()).next_power_of_two() {
            send(primitive!(Errnos), id!("fail_with"), &[libc::ERANGE.into(), template.value()])?;
        }
        Ok(Str::new(&self.out, template.encoding()))
    }
}

/// The template that a directive stands for, if it has several parts.
pub fn expansion(letter: u8) -> Option<&'static str> {
    Some(match letter {
        b'c' => "%a %b %e %H:%M:%S %Y",
        b'D' | b'x' => "%m/%d/%y",
        b'F' => "%Y-%m-%d",
        b'v' => "%e-%^b-%Y",
        b'T' | b'X' => "%H:%M:%S",
        b'R' => "%H:%M",
        b'r' => "%I:%M:%S %p",
        b'+' => "%a %b %e %H:%M:%S %Z %Y",
        _ => return None,
    })
}

/// Reads what stands between a `%` and its letter.
fn read_flags(mut rest: &[u8]) -> (Flags, &[u8]) {
    let mut flags = Flags::default();
    while let [byte, after @ ..] = rest {
        match (byte, flags.width, after.first()) {
            (b':', ..) => flags.colons += 1,
            _ if flags.colons > 0 => break,
            (b'E', _, Some(next)) if b"cCxXyY".contains(next) => {}
            (b'O', _, Some(next)) if b"deHkIlmMSuUVwWy".contains(next) => {}
            (b'0', None, _) => flags.padding = Some(b'0'),
            (b'0'..=b'9', width, _) => {
                flags.width = Some(width.unwrap_or(0).saturating_mul(10).saturating_add((byte - b'0') as usize))
            }
            (b'-', None, _) => (flags.unpadded, flags.padding) = (true, None),
            (b'_', None, _) => flags.padding = Some(b' '),
            (b'^', None, _) => flags.upper = true,
            (b'#', None, _) => flags.swap_case = true,
            _ => break,
        }
        rest = after;
    }
    (flags, rest)
}

#[ruby("Time#strftime")]
fn strftime(this: Value, template: Str) -> R<Str> {
    let time: Time = tancho_vm::builtin::FromValue::from_value(this)?;
    Writer { object: this, time, civil: time.civil()?, out: Vec::with_capacity(64) }.finish(template)
}

/// `date` is the year, month, day and day of the year, in whichever calendar applies.
#[ruby("Primitive::Dates.strftime", library = "date")]
fn date_strftime(_: Value, template: Str, nanoseconds: Value, offset: Value, date: Array) -> R<Str> {
    let time = Time { nanoseconds, offset, ..Time::default() };
    let [month, day, day_of_year] = [date.at(1).to_i64()?.clamp(1, 12), date.at(2).to_i64()?, date.at(3).to_i64()?];
    let civil = Civil { year: date.at(0), month, day, day_of_year, ..time.civil()? };
    Writer { object: Value::NIL, time, civil, out: Vec::with_capacity(64) }.finish(template)
}
