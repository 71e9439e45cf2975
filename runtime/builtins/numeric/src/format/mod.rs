//! `format` and `String#%`: reading the template and choosing the arguments.

mod field;
mod float;
mod integer;

use crate::number::Int32;
use crate::{conversion, integer::convert::character};
use field::{Field, repeat};
use tancho_vm::builtin::FromValue;
use tancho_vm::{Encoding, Hash, R, Str, Value, bail, class, error, id, primitive, ruby, send, vm};

/// How the template has picked its arguments so far. The three ways do not mix.
#[derive(Clone, Copy, PartialEq)]
enum Selection {
    InOrder(usize),
    Numbered,
    Named,
}

struct Formatter<'a> {
    template: Str,
    rest: &'a [u8],
    args: &'a [Value],
    selection: Selection,
    out: Str,
}

fn is_half_character(code: u32, encoding: Encoding) -> bool {
    !encoding.is_unicode() && !encoding.is_single_byte() && encoding.encode(code).is_none()
}

/// The message keeps the encoding of the name.
fn misplaced(name: Str, earlier: &[u8]) -> tancho_vm::Throw {
    let message = Str::new(&[b"named", name.bytes(), b" after ", earlier].concat(), name.encoding());
    error::raise_with(class::ARGUMENT_ERROR, message, &[])
}

impl Formatter<'_> {
    fn argument(&self, index: usize) -> R {
        self.args.get(index).copied().ok_or_else(|| error!(ARGUMENT_ERROR, "too few arguments"))
    }

    fn next_argument(&mut self) -> R {
        match self.selection {
            Selection::Numbered => bail!(ARGUMENT_ERROR, "unnumbered(1) mixed with numbered"),
            Selection::Named => bail!(ARGUMENT_ERROR, "unnumbered(1) mixed with named"),
            Selection::InOrder(taken) => {
                self.selection = Selection::InOrder(taken + 1);
                self.argument(taken)
            }
        }
    }

    fn numbered_argument(&mut self, number: usize) -> R {
        match self.selection {
            Selection::InOrder(taken @ 1..) => bail!(ARGUMENT_ERROR, "numbered({number}) after unnumbered({taken})"),
            Selection::Named => bail!(ARGUMENT_ERROR, "numbered({number}) after named"),
            _ if number == 0 => bail!(ARGUMENT_ERROR, "invalid index - 0$"),
            _ => self.selection = Selection::Numbered,
        }
        self.argument(number - 1)
    }

    /// `written` includes the brackets.
    fn named_argument(&mut self, written: Str) -> R {
        match self.selection {
            Selection::InOrder(taken @ 1..) => {
                return Err(misplaced(written, format!("unnumbered({taken})").as_bytes()));
            }
            Selection::Numbered => return Err(misplaced(written, b"numbered")),
            _ => self.selection = Selection::Named,
        }
        let hash = if let [only] = self.args { only.try_to_hash()? } else { None };
        let Some(hash) = hash else { bail!(ARGUMENT_ERROR, "one hash required") };
        let key = written.part(1, written.len() - 2).to_symbol()?;
        if let Some(value) = hash.get(key)? {
            return Ok(value);
        }
        hash.ask_default(key)?.non_nil().ok_or_else(|| {
            let message = Str::new(&[b"key", written.bytes(), b" not found"].concat(), written.encoding());
            error::raise_with(class::KEY_ERROR, message, &[(id!("%receiver"), hash.value()), (id!("%key"), key)])
        })
    }

    fn take(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }

    fn number(&mut self, what: &str) -> R<usize> {
        let mut number = 0usize;
        while let Some((digit @ b'0'..=b'9', rest)) = self.rest.split_first() {
            (number, self.rest) = (number * 10 + (digit - b'0') as usize, rest);
            if number > i32::MAX as usize {
                bail!(ARGUMENT_ERROR, "{what} too big");
            }
        }
        if self.rest.is_empty() {
            bail!(ARGUMENT_ERROR, "malformed format string - %*[0-9]");
        }
        Ok(number)
    }

    /// The argument for a `*` or `*1$`, after the star.
    fn starred(&mut self, what: &str) -> R<i32> {
        let after_star = self.rest;
        let number = self.number(what)?;
        let value = if self.take(b'$') {
            self.numbered_argument(number)?
        } else {
            self.rest = after_star;
            self.next_argument()?
        };
        Ok(Int32::from_value(value)?.0)
    }

    fn bracketed_name(&mut self, closer: u8) -> R<Str> {
        let Some(end) = self.rest.iter().position(|&byte| byte == closer) else {
            bail!(ARGUMENT_ERROR, "malformed name - unmatched parenthesis")
        };
        let (written, rest) = self.rest.split_at(end + 1);
        self.rest = rest;
        Ok(Str::new(written, self.template.encoding()))
    }

    /// Reads and writes one directive, after its `%`.
    fn directive(&mut self) -> R<()> {
        let (mut field, mut value, mut name, mut has_precision) = (Field::default(), None, None::<Str>, false);
        let start = self.rest.len();
        loop {
            let Some(&byte) = self.rest.first() else {
                let problem = if start == 0 {
                    "incomplete format specifier; use %% (double %) instead"
                } else {
                    "malformed format string"
                };
                bail!(ARGUMENT_ERROR, "{problem}")
            };
            if !matches!(byte, b'1'..=b'9' | b'<' | b'{') {
                self.rest = &self.rest[1..];
            }
            let check_width = |field: Field| match () {
                _ if field.width.is_some() => bail!(ARGUMENT_ERROR, "width given twice"),
                _ if has_precision => bail!(ARGUMENT_ERROR, "width after precision"),
                _ => Ok(()),
            };
            match byte {
                b' ' | b'#' | b'+' | b'-' | b'0' if has_precision => bail!(ARGUMENT_ERROR, "flag after precision"),
                b' ' | b'#' | b'+' | b'-' | b'0' if field.width.is_some() => bail!(ARGUMENT_ERROR, "flag after width"),
                b' ' => field.space = true,
                b'#' => field.alternate = true,
                b'+' => field.plus = true,
                b'-' => field.left = true,
                b'0' => field.zero = true,
                b'1'..=b'9' => {
                    let number = self.number("width")?;
                    if !self.take(b'$') {
                        check_width(field)?;
                        field.width = Some(number);
                    } else if value.is_some() {
                        bail!(ARGUMENT_ERROR, "value given twice - {number}$");
                    } else {
                        value = Some(self.numbered_argument(number)?);
                    }
                }
                b'*' => {
                    check_width(field)?;
                    let width = self.starred("width")?;
                    if width == i32::MIN {
                        bail!(ARGUMENT_ERROR, "width too big");
                    }
                    field.left |= width < 0;
                    field.width = Some(width.unsigned_abs() as usize);
                }
                b'.' if has_precision => bail!(ARGUMENT_ERROR, "precision given twice"),
                b'.' => {
                    has_precision = true;
                    field.precision = if self.take(b'*') {
                        self.starred("prec")?.try_into().ok()
                    } else {
                        Some(self.number("precision")?)
                    };
                }
                b'<' | b'{' => {
                    let written = self.bracketed_name(if byte == b'<' { b'>' } else { b'}' })?;
                    if let Some(earlier) = name {
                        return Err(misplaced(written, earlier.bytes()));
                    }
                    let found = self.named_argument(written)?;
                    if byte == b'{' {
                        return field.write_text(self.out, found.to_s()?);
                    }
                    (name, value) = (Some(written), Some(found));
                }
                b'%' if has_precision || field != Field::default() => {
                    bail!(ARGUMENT_ERROR, "invalid format character - %")
                }
                b'%' => return repeat(self.out, b'%', 1),
                _ if b"spcdiuxXobBfeEgGaA".contains(&byte) => {
                    let value = value.map_or_else(|| self.next_argument(), Ok)?;
                    return self.convert(field, byte, value);
                }
                _ if byte.is_ascii_graphic() => bail!(ARGUMENT_ERROR, "malformed format string - %{}", byte as char),
                _ => bail!(ARGUMENT_ERROR, "malformed format string"),
            }
        }
    }

    fn convert(&self, field: Field, kind: u8, value: Value) -> R<()> {
        match kind {
            b's' => field.write_text(self.out, value.to_s()?),
            b'p' => field.write_text(self.out, value.inspect()?),
            b'c' => Field { precision: Some(1), ..field }.write_text(self.out, self.character(value)?),
            b'f' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => float::write(self.out, field, kind, value),
            _ => integer::write(self.out, field, kind, FromValue::from_value(conversion::convert_to_integer(value)?)?),
        }
    }

    fn character(&self, value: Value) -> R<Str> {
        if let Some(text) = value.try_to_str()? {
            return Ok(text);
        }
        let (code, encoding) = (Int32::from_value(value)?.0, self.out.encoding());
        if code < 0
            || (encoding == Encoding::UTF_8 && code > char::MAX as i32)
            || is_half_character(code as u32, encoding)
        {
            bail!(ARGUMENT_ERROR, "invalid character");
        }
        character(code as u32, if encoding == Encoding::US_ASCII && code > 0x7f { Encoding::BINARY } else { encoding })
    }

    fn check_all_used(&self) -> R<()> {
        const MESSAGE: &str = "too many arguments for format string";
        let is_one_hash = matches!(self.args, [only] if only.is::<Hash>());
        if matches!(self.selection, Selection::InOrder(taken) if taken < self.args.len()) && !is_one_hash {
            if send(primitive!(Numbers), id!("debugging?"), &[])?.is_truthy() {
                bail!(ARGUMENT_ERROR, "{MESSAGE}");
            } else if vm().verbose.is_truthy() {
                send(primitive!(Warnings), id!("warn"), &[MESSAGE.into()])?;
            }
        }
        Ok(())
    }
}

fn format(template: Str, args: &[Value]) -> R<Str> {
    if !template.encoding().is_ascii_compatible() {
        bail!(COMPATIBILITY_ERROR, "ASCII incompatible encoding: {}", template.encoding());
    }
    // Converting an argument may change the template.
    let template = template.frozen_copy();
    let out = Str::with_capacity(template.len() + 16, template.encoding());
    let mut formatter = Formatter { template, rest: template.bytes(), args, selection: Selection::InOrder(0), out };
    loop {
        let (literal, rest) = formatter.rest.split_at(formatter.rest.iter().take_while(|&&byte| byte != b'%').count());
        if out.encoding() == template.encoding() {
            out.push_bytes(literal);
        } else {
            out.append(Str::new(literal, template.encoding()))?;
        }
        formatter.rest = rest;
        if !formatter.take(b'%') {
            return formatter.check_all_used().map(|()| out);
        }
        formatter.directive()?;
    }
}

#[ruby("Kernel#format", "Kernel#sprintf", module_function)]
fn kernel_format(_: Value, args: &[Value]) -> R<Str> {
    let Some((template, args)) = args.split_first() else { bail!(ARGUMENT_ERROR, "too few arguments") };
    format(template.to_str()?, args)
}

#[ruby("String#%")]
fn string_format(this: Str, argument: Value) -> R<Str> {
    match if argument.is_heap() { argument.try_to_ary()? } else { None } {
        Some(args) => format(this, args.copy().as_slice()),
        None => format(this, &[argument]),
    }
}
