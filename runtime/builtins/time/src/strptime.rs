//! Reading text by a `strptime` template, for the date library.

use crate::parse::{Cursor, integer, is_space};
use crate::strftime::{DAYS, MONTHS, expansion};
use crate::zone_names;
use std::ops::RangeInclusive;
use tancho_numeric::rational;
use tancho_vm::number::{IBig, UBig};
use tancho_vm::{Encoding, Hash, Id, R, Str, Value, bail, id, ruby};

struct Reader<'a> {
    text: Cursor<'a>,
    encoding: Encoding,
    fields: Hash,
    century: Option<IBig>,
    /// The hours that AM or PM adds.
    meridian: Option<i64>,
}

/// Whether the rest of a template starts with something that reads digits.
fn starts_with_number(template: &[u8]) -> bool {
    match template {
        [b'%', b'E' | b'O', letter, ..] | [b'%', letter, ..] => {
            letter.is_ascii_digit() || b"CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy".contains(letter)
        }
        _ => template.first().is_some_and(u8::is_ascii_digit),
    }
}

/// Each method gives `None` if the text does not fit.
impl<'a> Reader<'a> {
    fn set(&mut self, name: Id, value: impl Into<Value>) -> Option<()> {
        self.fields.insert(name, value).ok()
    }

    fn digits(&mut self, limit: usize) -> Option<&'a [u8]> {
        Some(self.text.digits(limit)).filter(|digits| !digits.is_empty())
    }

    /// Takes all digits, unless another number follows at once.
    fn long_digits(&mut self, usual_len: usize, following: &[u8]) -> Option<&'a [u8]> {
        self.digits(if starts_with_number(following) { usual_len } else { usize::MAX })
    }

    fn number(&mut self, name: Id, len: usize, allowed: RangeInclusive<i64>) -> Option<i64> {
        let number = i64::try_from(integer(self.digits(len)?)).ok().filter(|number| allowed.contains(number))?;
        self.set(name, number).map(|()| number)
    }

    /// Two digits, of which the first may be a space.
    fn padded(&mut self, name: Id, allowed: RangeInclusive<i64>) -> Option<i64> {
        let len = if self.text.accept(" ") { 1 } else { 2 };
        self.number(name, len, allowed)
    }

    fn short_year(&mut self, name: Id) -> Option<()> {
        let year = self.number(name, 2, 0..=99)?;
        self.century.get_or_insert(IBig::from(if year >= 69 { 19 } else { 20 }));
        Some(())
    }

    fn name(&mut self, names: &[&str]) -> Option<usize> {
        names.iter().position(|name| self.text.accept(name) || self.text.accept(&name[..3]))
    }

    fn literal(&mut self, byte: u8) -> Option<()> {
        (self.text.take(1) == [byte]).then_some(())
    }

    fn directive(&mut self, letter: u8, following: &[u8]) -> Option<()> {
        match letter {
            b'A' | b'a' => self.name(&DAYS).and_then(|day| self.set(id!("wday"), day))?,
            b'B' | b'b' | b'h' => self.name(&MONTHS).and_then(|month| self.set(id!("mon"), month + 1))?,
            b'C' => self.century = Some(integer(self.long_digits(2, following)?)),
            b'd' | b'e' => _ = self.padded(id!("mday"), 1..=31)?,
            b'H' | b'k' => _ = self.padded(id!("hour"), 0..=24)?,
            b'I' | b'l' => _ = self.padded(id!("hour"), 1..=12)?,
            b'j' => _ = self.number(id!("yday"), 3, 1..=366)?,
            b'M' => _ = self.number(id!("min"), 2, 0..=59)?,
            b'm' => _ = self.number(id!("mon"), 2, 1..=12)?,
            b'S' => _ = self.number(id!("sec"), 2, 0..=60)?,
            b'U' => _ = self.number(id!("wnum0"), 2, 0..=53)?,
            b'W' => _ = self.number(id!("wnum1"), 2, 0..=53)?,
            b'u' => _ = self.number(id!("cwday"), 1, 1..=7)?,
            b'V' => _ = self.number(id!("cweek"), 2, 1..=53)?,
            b'w' => _ = self.number(id!("wday"), 1, 0..=6)?,
            b'g' => self.short_year(id!("cwyear"))?,
            b'y' => self.short_year(id!("year"))?,
            b'G' => self.long_digits(4, following).and_then(|year| self.set(id!("cwyear"), integer(year)))?,
            b'Y' => {
                let (sign, year) = (self.text.sign(), self.long_digits(4, following)?);
                self.set(id!("year"), integer(year) * sign)?
            }
            b'L' | b'N' => {
                let (sign, digits) =
                    (self.text.sign(), self.long_digits(if letter == b'L' { 3 } else { 9 }, following)?);
                self.set(
                    id!("sec_fraction"),
                    rational(integer(digits) * sign, UBig::from(10u8).pow(digits.len())).ok()?,
                )?
            }
            b's' | b'Q' => {
                let sign = if self.text.accept("-") { -1i8 } else { 1 };
                let count = integer(self.digits(usize::MAX)?) * sign;
                self.set(id!("seconds"), if letter == b's' { count.into() } else { rational(count, 1000).ok()? })?
            }
            b'P' | b'p' => self.meridian = Some(self.name_among(&["am", "a.m.", "pm", "p.m."])? as i64 / 2 * 12),
            b'Z' | b'z' => {
                let zone = self.text.take(zone_names::spelt_len(self.text.0)?);
                self.set(id!("zone"), Str::new(zone, self.encoding))?;
                self.set(id!("offset"), zone_names::offset(zone))?
            }
            b'n' | b't' => self.text.skip_spaces(),
            b'%' => self.literal(b'%')?,
            b'v' => self.follow(b"%e-%b-%Y")?,
            _ if let Some(template) = expansion(letter) => self.follow(template.as_bytes())?,
            _ => self.literal(b'%').and_then(|()| self.literal(letter))?,
        }
        Some(())
    }

    fn name_among(&mut self, spellings: &[&str]) -> Option<usize> {
        spellings.iter().position(|spelling| self.text.accept(spelling))
    }

    fn follow(&mut self, mut template: &[u8]) -> Option<()> {
        while let [first, after @ ..] = template {
            if is_space(first) {
                self.text.skip_spaces();
                template = after;
                continue;
            }
            self.text.0.first()?;
            template = match template {
                [b'%', b'E', letter @ (b'c' | b'C' | b'x' | b'X' | b'y' | b'Y'), rest @ ..]
                | [b'%', b':', letter @ b'z', rest @ ..]
                | [b'%', b':', b':', letter @ b'z', rest @ ..]
                | [b'%', b':', b':', b':', letter @ b'z', rest @ ..] => self.directive(*letter, rest).map(|()| rest)?,
                [b'%', b'O', letter, rest @ ..] if b"deHImMSuUVwWy".contains(letter) => {
                    self.directive(*letter, rest).map(|()| rest)?
                }
                [b'%', b':', ..] => return None,
                [b'%', letter, rest @ ..] => self.directive(*letter, rest).map(|()| rest)?,
                _ => self.literal(*first).map(|()| after)?,
            };
        }
        Some(())
    }

    fn finish(mut self) -> Option<Hash> {
        if !self.text.0.is_empty() {
            self.set(id!("leftover"), Str::new(self.text.0, self.encoding))?;
        }
        for name in [id!("year"), id!("cwyear")] {
            if let Some((century, year)) = self.century.as_ref().zip(self.fields.get_immediate(name)) {
                self.set(name, century * 100u8 + year.as_bigint()?)?;
            }
        }
        if let Some((added, hour)) = self.meridian.zip(self.fields.get_immediate(id!("hour"))) {
            self.set(id!("hour"), hour.as_fixnum()? % 12 + added)?;
        }
        Some(self.fields)
    }
}

/// The fields by name, or nil if the text does not fit.
#[ruby("Primitive::Dates.strptime", library = "date")]
fn strptime(_: Value, text: Str, template: Str) -> R<Option<Hash>> {
    for (name, given) in [("string", text), ("format", template)] {
        if !given.encoding().is_ascii_compatible() {
            bail!(ARGUMENT_ERROR, "{name} should have ASCII compatible encoding");
        }
    }
    let (text, encoding) = (Cursor(text.bytes()), text.encoding());
    let mut reader = Reader { text, encoding, fields: Hash::new(), century: None, meridian: None };
    Ok(reader.follow(template.bytes()).and_then(|()| reader.finish()))
}
