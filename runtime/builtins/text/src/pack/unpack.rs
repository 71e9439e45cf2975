//! `String#unpack` and `unpack1`.

use super::armor;
use super::template::{Count, Directive, Layout, Number, Template};
use std::ops::ControlFlow;
use tancho_vm::number::UBig;
use tancho_vm::{Array, Block, Encoding, Keywords, R, Str, Throw, Value, bail, error, id, ruby};

/// Why unpacking ended before the template did.
enum Stop {
    Found(Value),
    Raised(Throw),
}

impl From<Throw> for Stop {
    fn from(throw: Throw) -> Stop {
        Stop::Raised(throw)
    }
}

struct Unpacker<'a, F> {
    source: Str,
    bytes: &'a [u8],
    at: usize,
    /// Numbers beyond the end of the string become nil.
    pads: bool,
    emit: F,
}

#[ruby("String#unpack", arity = -2)]
fn unpack(this: Str, template: Str, keywords: Keywords, block: Block) -> R {
    if let Some(block) = block {
        return run(this, template, keywords, false, |item| block.call(&[item]).map(|_| ControlFlow::Continue(())));
    }
    let items = Array::new();
    let collect = |item| {
        items.push(item);
        Ok(ControlFlow::Continue(()))
    };
    run(this, template, keywords, true, collect).map(|_| items.value())
}

#[ruby("String#unpack1", arity = -2)]
fn unpack_first(this: Str, template: Str, keywords: Keywords) -> R {
    run(this, template, keywords, false, |item| Ok(ControlFlow::Break(item)))
}

fn run(
    source: Str,
    template: Str,
    keywords: Keywords,
    pads: bool,
    emit: impl FnMut(Value) -> R<ControlFlow<Value>>,
) -> R {
    let [offset] = keywords.only([id!("offset")])?;
    let offset = offset.map_or(Ok(0), Value::to_i64)?;
    let mut template = Template::new(template)?;
    let Ok(at) = usize::try_from(offset) else { bail!(ARGUMENT_ERROR, "offset can't be negative") };
    if at > source.len() {
        bail!(ARGUMENT_ERROR, "offset outside of string");
    }
    let mut unpacker = Unpacker { source, bytes: source.bytes(), at, pads, emit };
    while let Some(directive) = template.next_directive()? {
        match unpacker.directive(directive, &template) {
            Ok(()) => {}
            Err(Stop::Found(item)) => return Ok(item),
            Err(Stop::Raised(throw)) => return Err(throw),
        }
    }
    Ok(Value::NIL)
}

impl<'a, F: FnMut(Value) -> R<ControlFlow<Value>>> Unpacker<'a, F> {
    #[inline]
    fn emit(&mut self, item: impl Into<Value>) -> Result<(), Stop> {
        (self.emit)(item.into())?.break_value().map_or(Ok(()), |item| Err(Stop::Found(item)))
    }

    fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    /// Up to `count` bytes.
    fn take(&mut self, count: usize) -> &'a [u8] {
        let taken = &self.rest()[..count.min(self.rest().len())];
        self.at += taken.len();
        taken
    }

    fn directive(&mut self, directive: Directive, template: &Template) -> Result<(), Stop> {
        let (Directive { letter, count, .. }, left) = (directive, self.rest().len());
        if let Some(layout) = directive.layout() {
            return self.numbers(layout, count);
        }
        let item = match letter {
            b'U' => return self.repeat(count, |this| this.utf8().map(Some)),
            b'w' => return self.repeat(count, |this| Ok(this.ber())),
            b'p' => return self.repeat(count, |this| this.pointer(None)),
            b'P' => return self.repeat(Count::Absent, |this| this.pointer(Some(count.or(1, left)))),
            b'x' | b'X' | b'@' => {
                let target = match letter {
                    b'x' => self.at.checked_add(count.or(1, left)),
                    b'X' => self.at.checked_sub(count.or(1, left)),
                    _ => Some(count.or(0, left)),
                };
                let outside = || error!(ARGUMENT_ERROR, "{} outside of string", char::from(letter));
                self.at = target.filter(|&target| target <= self.bytes.len()).ok_or_else(outside)?;
                return Ok(());
            }
            b'a' | b'A' | b'Z' => Str::binary(self.field(letter, count)),
            b'b' | b'B' => self.digits::<8>(letter, count),
            b'h' | b'H' => self.digits::<2>(letter, count),
            b'm' if count == Count::Given(0) => {
                let decoded = armor::decode_strict_base64(self.take(left));
                Str::binary(&decoded.ok_or_else(|| error!(ARGUMENT_ERROR, "invalid base64"))?)
            }
            b'm' => Str::binary(&armor::decode_base64(self.take(left))),
            b'M' => Str::binary(&armor::decode_quoted_printable(self.take(left))),
            b'u' => {
                let mut rest = self.rest();
                let decoded = armor::decode_uu(&mut rest);
                self.take(left - rest.len());
                Str::binary(&decoded)
            }
            _ => return Err(template.unknown("unpack", letter).into()),
        };
        self.emit(item)
    }

    fn numbers(&mut self, layout: Layout, count: Count) -> Result<(), Stop> {
        let available = self.rest().len() / layout.size;
        let wanted = count.or(1, available);
        for bytes in self.take(wanted.min(available) * layout.size).chunks_exact(layout.size) {
            let (bits, unused) = (layout.read(bytes), 64 - 8 * layout.size);
            self.emit(match layout.kind {
                Number::Unsigned => Value::from(bits),
                Number::Signed => Value::from(((bits << unused) as i64) >> unused),
                Number::Float if layout.size == 4 => Value::from(f64::from(f32::from_bits(bits as u32))),
                Number::Float => Value::from(f64::from_bits(bits)),
            })?;
        }
        if self.pads && wanted > available {
            Array::check_len(wanted)?;
            (available..wanted).try_for_each(|_| self.emit(Value::NIL))?;
        }
        Ok(())
    }

    fn repeat(&mut self, count: Count, read: impl Fn(&mut Self) -> R<Option<Value>>) -> Result<(), Stop> {
        for _ in 0..count.or(1, usize::MAX) {
            let item = if self.rest().is_empty() { None } else { read(self)? };
            let Some(item) = item else { break };
            self.emit(item)?;
        }
        Ok(())
    }

    fn field(&mut self, letter: u8, count: Count) -> &'a [u8] {
        let nul = |bytes: &[u8]| memchr::memchr(0, bytes).unwrap_or(bytes.len());
        let to_the_end = if letter == b'Z' && count == Count::Star { nul(self.rest()) + 1 } else { usize::MAX };
        let field = self.take(count.or(1, to_the_end));
        match letter {
            b'A' => &field[..field.iter().rposition(|byte| !b" \0".contains(byte)).map_or(0, |last| last + 1)],
            b'Z' => &field[..nul(field)],
            _ => field,
        }
    }

    fn digits<const PER_BYTE: usize>(&mut self, letter: u8, count: Count) -> Str {
        let (wanted, width) = (count.or(1, usize::MAX), 8 / PER_BYTE);
        let spell = |&byte: &u8| {
            std::array::from_fn::<_, PER_BYTE, _>(|place| {
                let shift = if letter.is_ascii_lowercase() { place * width } else { 8 - (place + 1) * width };
                b"0123456789abcdef"[usize::from(byte >> shift) & ((1 << width) - 1)]
            })
        };
        let digits = self.take(wanted.div_ceil(PER_BYTE)).iter().map(spell).collect::<Vec<_>>().into_flattened();
        Str::new(&digits[..wanted.min(digits.len())], Encoding::US_ASCII)
    }

    fn utf8(&mut self) -> R {
        let lead = self.rest()[0];
        let len = match lead.leading_ones() as usize {
            0 => return Ok(self.take(1)[0].into()),
            len @ 2..=6 => len,
            _ => bail!(ARGUMENT_ERROR, "malformed UTF-8 character"),
        };
        let bytes = self.take(len);
        if bytes.len() < len {
            bail!(ARGUMENT_ERROR, "malformed UTF-8 character (expected {len} bytes, given {} bytes)", bytes.len());
        } else if bytes[1..].iter().any(|byte| byte & 0xc0 != 0x80) {
            bail!(ARGUMENT_ERROR, "malformed UTF-8 character");
        }
        let code =
            bytes[1..].iter().fold(u32::from(lead & 0x7f >> len), |code, &byte| code << 6 | u32::from(byte & 0x3f));
        if code < [0x80, 0x800, 0x1_0000, 0x20_0000, 0x400_0000][len - 2] {
            bail!(ARGUMENT_ERROR, "redundant UTF-8 sequence");
        }
        Ok(code.into())
    }

    fn ber(&mut self) -> Option<Value> {
        let last = self.rest().iter().position(u8::is_ascii);
        let digits = self.take(last.map_or(usize::MAX, |last| last + 1)).iter().map(|digit| digit & 0x7f);
        if last? < 8 {
            return Some(digits.fold(0, |number, digit| number << 7 | i64::from(digit)).into());
        }
        Some(UBig::from_chunks(digits.rev().map(UBig::from).collect::<Vec<_>>().iter(), 7).into())
    }

    /// Only addresses that `pack` wrote into this very string are followed.
    fn pointer(&mut self, size: Option<usize>) -> R<Option<Value>> {
        let Some(&address) = self.rest().first_chunk() else { return Ok(None) };
        let address = usize::from_ne_bytes(address);
        self.take(size_of::<usize>());
        if address == 0 {
            return Ok(Some(Value::NIL));
        }
        let Some(strings) = self.source.ivar(id!("%pointed_at")).cast::<Array>() else {
            bail!(ARGUMENT_ERROR, "no associated pointer");
        };
        let found = strings.iter().filter_map(Value::cast::<Str>).find(|text| text.bytes().as_ptr().addr() == address);
        let text = found.ok_or_else(|| error!(ARGUMENT_ERROR, "non associated pointer"))?;
        let len = size.or_else(|| memchr::memchr(0, text.bytes())).unwrap_or(0).min(text.len() - 1);
        Ok(Some(Str::new(&text.bytes()[..len], text.encoding()).value()))
    }
}
