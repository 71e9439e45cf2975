//! Reading and writing decimals.

use super::context::{Context, Trap};
use super::{Decimal, Kind, MAX_EXPONENT, MIN_EXPONENT};
use tancho_numeric::{Int32, huge};
use tancho_vm::builtin::FromValue;
use tancho_vm::number::Sign;
use tancho_vm::{Array, Encoding, R, Str, Value, bail, ruby};

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn take_sign(text: &mut &[u8]) -> Sign {
    let sign = Sign::from(text.starts_with(b"-"));
    *text = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
    sign
}

/// Takes digits, with single underscores between them, and gives their values.
fn take_digits<'a>(text: &mut &'a [u8]) -> impl Iterator<Item = u8> + Clone + use<'a> {
    let mut len = 0;
    while matches!(text[len..], [b'0'..=b'9', ..]) || (len > 0 && matches!(text[len..], [b'_', b'0'..=b'9', ..])) {
        len += 1;
    }
    text.split_off(..len).unwrap_or_default().iter().filter(|&&byte| byte != b'_').map(|digit| digit - b'0')
}

fn take_any(text: &mut &[u8], choices: &[u8]) -> bool {
    text.first().is_some_and(|first| choices.contains(first)) && text.split_off_first().is_some()
}

/// Unless it is `strict`, this reads as far as it can. `None` if the text is not a number.
pub fn read(text: &[u8], strict: bool) -> R<Option<Decimal>> {
    let mut text = &text[text.iter().take_while(|byte| is_space(byte)).count()..];
    text = &text[..text.len() - text.iter().rev().take_while(|byte| is_space(byte)).count()];
    match text {
        b"NaN" => return Ok(Some(Decimal::NAN)),
        b"Infinity" | b"+Infinity" | b"-Infinity" => {
            return Ok(Some(Decimal::special(Kind::Infinite, take_sign(&mut text))));
        }
        _ => {}
    }
    let (sign, whole) = (take_sign(&mut text), take_digits(&mut text));
    let whole_len = whole.clone().count();
    if whole_len > 0 && text == b"_" {
        text = b"";
    }
    let fraction = if take_any(&mut text, b".") { take_digits(&mut text) } else { take_digits(&mut &b""[..]) };
    let places = fraction.clone().count();
    let (mut exponent, mut is_complete) = (0, whole_len + places > 0);
    if take_any(&mut text, b"eEdD") {
        let (sign, digits) = (take_sign(&mut text), take_digits(&mut text));
        is_complete &= digits.clone().next().is_some();
        exponent = sign * digits.fold(0, |size: i128, digit| (size * 10 + i128::from(digit)).min(1 << 80));
    }
    if strict && !(is_complete && text.is_empty()) {
        return Ok(None);
    }
    let digits = if whole_len + places < 20 {
        whole.chain(fraction).fold(0, |number: u64, digit| number * 10 + u64::from(digit)).into()
    } else {
        huge::from_digits(&whole.chain(fraction).map(|digit| b'0' + digit).collect::<Vec<_>>(), 10)
    };
    let unscaled = Decimal::new(sign, digits, -(places as i128))?;
    Ok(Some(match i128::from(unscaled.exponent) + exponent {
        _ if unscaled.kind == Kind::Zero => unscaled,
        ..MIN_EXPONENT => Decimal::special(Kind::Zero, sign),
        exponent @ MIN_EXPONENT..=MAX_EXPONENT => Decimal { exponent: exponent as i64, ..unscaled },
        _ => Context::current()?
            .signal(Trap::Infinity, "exponent overflow")
            .map(|()| Decimal::special(Kind::Infinite, sign))?,
    }))
}

pub fn parse(text: Str, strict: bool) -> R {
    if text.bytes().contains(&0) {
        bail!(ARGUMENT_ERROR, "string contains null byte");
    }
    match read(text.bytes(), strict)? {
        Some(decimal) => decimal.into_value(),
        None => bail!(ARGUMENT_ERROR, "invalid value for BigDecimal(): \"{text}\""),
    }
}

#[ruby("BigDecimal.interpret_loosely", library = "bigdecimal")]
fn interpret_loosely(_: Value, text: Str) -> R {
    parse(text, false)
}

#[ruby("BigDecimal._load", library = "bigdecimal")]
fn load(_: Value, dump: Str) -> R {
    match dump.bytes().iter().position(|byte| !byte.is_ascii_digit()) {
        Some(colon) if dump.bytes()[colon] == b':' => parse(dump.part(colon + 1, dump.len() - colon - 1), true),
        Some(_) => bail!(TYPE_ERROR, "load failed: invalid character in the marshaled string"),
        None => parse(Str::ascii(""), true),
    }
}

#[derive(Clone, Copy, Default)]
struct Style {
    /// What stands before a positive number.
    plus: &'static str,
    /// How many digits go between spaces, or zero for all.
    group: usize,
    is_positional: bool,
}

impl FromValue for Style {
    fn from_value(value: Value) -> R<Style> {
        let Some(text) = value.cast::<Str>() else {
            let Int32(group @ 1..) = Int32::from_value(value)? else {
                bail!(ARGUMENT_ERROR, "argument must be positive")
            };
            return Ok(Style { group: group as usize, ..Style::default() });
        };
        let plus = ["+", " "].into_iter().find(|plus| text.bytes().starts_with(plus.as_bytes())).unwrap_or_default();
        let mut style = Style { plus, ..Style::default() };
        for byte in text.bytes()[plus.len()..].iter().filter(|byte| !is_space(byte)) {
            if !byte.is_ascii_digit() {
                style.is_positional = byte.eq_ignore_ascii_case(&b'f');
                break;
            }
            style.group = style.group.saturating_mul(10).saturating_add((byte - b'0').into());
        }
        Ok(style)
    }
}

impl Decimal {
    /// The digits, or what stands for them.
    fn mantissa(&self) -> String {
        match self.kind {
            Kind::NaN => "NaN".into(),
            Kind::Infinite => "Infinity".into(),
            _ => huge::to_digits(&self.digits, 10),
        }
    }

    fn spell(&self, style: Style, encoding: Encoding) -> R<Str> {
        let sign = if self.sign == Sign::Negative { "-" } else { style.plus };
        let out = Str::new(if self.kind == Kind::NaN { "" } else { sign }.as_bytes(), encoding);
        let (mut digits, group) = (self.mantissa(), if style.group == 0 { usize::MAX } else { style.group });
        let mut whole_len = 0;
        match self.kind {
            Kind::NaN | Kind::Infinite => {
                out.push_str(&digits);
                return Ok(out);
            }
            Kind::Ordinary if style.is_positional => {
                Str::check_len(usize::try_from(2 * self.precision()).unwrap_or(usize::MAX))?;
                digits.insert_str(0, &"0".repeat(self.exponent.min(0).unsigned_abs() as usize));
                digits += &"0".repeat((self.shift() + 1).max(0) as usize);
                whole_len = self.exponent.max(0) as usize;
            }
            _ => {}
        }
        let (whole, fraction) = digits.as_bytes().split_at(whole_len);
        let whole = if whole.is_empty() { b"0" } else { whole };
        out.push_bytes(&whole.rchunks(group).rev().collect::<Vec<_>>().join(&b' '));
        out.push_str(".");
        out.push_bytes(&fraction.chunks(group).collect::<Vec<_>>().join(&b' '));
        if self.kind == Kind::Ordinary && !style.is_positional {
            out.push_str("e");
            out.push_str(itoa::Buffer::new().format(self.exponent));
        }
        Ok(out)
    }
}

#[ruby("BigDecimal#to_s", library = "bigdecimal")]
fn to_s(this: &Decimal, style: Option<Style>) -> R<Str> {
    this.spell(style.unwrap_or_default(), Encoding::US_ASCII)
}

#[ruby("BigDecimal#inspect", library = "bigdecimal")]
fn inspect(this: &Decimal) -> R<Str> {
    this.spell(Style::default(), Encoding::BINARY)
}

#[ruby("BigDecimal#_dump", library = "bigdecimal")]
fn dump(this: &Decimal, _limit: Option<Value>) -> R<Str> {
    Ok(Str::binary(format!("{}:{}", this.stored_digits(), inspect(this)?).as_bytes()))
}

#[ruby("BigDecimal#split", library = "bigdecimal")]
fn split(this: &Decimal) -> Array {
    let sign = this.sign * i64::from(this.kind != Kind::NaN);
    Array::from_slice(&[sign.into(), Str::binary(this.mantissa().as_bytes()).value(), 10.into(), this.exponent.into()])
}
