//! `Array#pack`.

use super::armor;
use super::template::{Count, Directive, Layout, Number, Template};
use tancho_vm::number::{UBig, low_word};
use tancho_vm::{Array, Encoding, Keywords, R, Str, Value, bail, error, id, ruby};

struct Packer {
    items: Array,
    next: usize,
    out: Vec<u8>,
    /// The strings whose addresses were packed, which the result keeps alive.
    pointed_at: Option<Array>,
}

#[ruby("Array#pack", arity = -2)]
fn pack(this: Array, template: Str, keywords: Keywords) -> R<Str> {
    let [buffer] = keywords.only([id!("buffer")])?;
    let as_string = |given: Value| {
        given.cast::<Str>().ok_or_else(|| error!(TYPE_ERROR, "buffer must be String, not {}", given.class()))
    };
    let buffer = buffer.and_then(Value::non_nil).map(as_string).transpose()?;
    buffer.map_or(Ok(()), Str::check_mutable)?;
    let mut template = Template::new(template)?;
    // Only directives that move backwards need to see what the buffer already holds.
    let kept = buffer.filter(|_| !template.moves_back()).map_or(0, Str::len);
    let out = buffer.map_or_else(|| Vec::with_capacity(64), |buffer| buffer.bytes()[kept..].to_vec());
    let (mut packer, mut encoding) = (Packer { items: this, next: 0, out, pointed_at: None }, Encoding::US_ASCII);
    while let Some(directive) = template.next_directive()? {
        encoding = match directive.letter {
            b'U' if encoding != Encoding::BINARY => Encoding::UTF_8,
            b'm' | b'M' | b'u' => encoding,
            _ => Encoding::BINARY,
        };
        packer.directive(directive, &template)?;
    }
    let result = buffer.unwrap_or_else(|| Str::with_capacity(packer.out.len(), encoding));
    result.check_mutable()?;
    result.resize(kept.min(result.len()));
    result.push_bytes(&packer.out);
    if encoding != Encoding::BINARY {
        result.set_encoding(encoding);
    }
    if let Some(strings) = packer.pointed_at {
        result.init_ivar(id!("%pointed_at"), strings.value());
    }
    Ok(result)
}

impl Packer {
    #[inline]
    fn item(&mut self) -> R {
        self.next += 1;
        self.items.get(self.next - 1).ok_or_else(|| error!(ARGUMENT_ERROR, "too few arguments"))
    }

    fn bytes_or_nil<'a>(&mut self) -> R<&'a [u8]> {
        self.item()?.non_nil().map_or(Ok(&[]), |item| Ok(item.to_str()?.bytes()))
    }

    fn pad(&mut self, count: usize, filler: u8) -> R<()> {
        let len = self.out.len().saturating_add(count);
        if len >= isize::MAX as usize {
            bail!(ARGUMENT_ERROR, "string sizes too big");
        }
        Str::check_len(len).map(|()| self.out.resize(len, filler))
    }

    fn directive(&mut self, directive: Directive, template: &Template) -> R<()> {
        let Directive { letter, count, .. } = directive;
        let mut repeats = 0..count.or(1, self.items.len().saturating_sub(self.next));
        if let Some(layout) = directive.layout() {
            repeats.start = self.leading_fixnums(layout, repeats.len());
            return repeats.try_for_each(|_| self.number(layout));
        }
        match letter {
            b'U' => repeats.try_for_each(|_| self.utf8())?,
            b'w' => repeats.try_for_each(|_| self.ber())?,
            b'p' => repeats.try_for_each(|_| self.pointer(None))?,
            b'P' => self.pointer(Some(count.or(1, 1)))?,
            b'a' | b'A' | b'Z' => {
                let bytes = self.bytes_or_nil()?;
                let width = count.or(1, bytes.len() + usize::from(letter == b'Z'));
                self.out.extend_from_slice(&bytes[..width.min(bytes.len())]);
                self.pad(width.saturating_sub(bytes.len()), if letter == b'A' { b' ' } else { 0 })?;
            }
            b'b' | b'B' | b'h' | b'H' => self.digits(letter, count)?,
            b'm' | b'u' => self.lines(letter, count.or(1, usize::from(letter == b'm')))?,
            b'M' => {
                let width = Some(count.or(1, 1)).filter(|&width| width > 1).unwrap_or(72);
                armor::encode_quoted_printable(self.item()?.to_s()?.bytes(), width, &mut self.out);
            }
            b'x' => self.pad(count.or(1, 0), 0)?,
            b'X' => {
                let len = self.out.len().checked_sub(count.or(1, 0));
                self.out.truncate(len.ok_or_else(|| error!(ARGUMENT_ERROR, "X outside of string"))?);
            }
            b'@' => {
                self.out.truncate(count.or(1, 0));
                self.pad(count.or(1, 0) - self.out.len(), 0)?;
            }
            _ => return Err(template.unknown("pack", letter)),
        }
        Ok(())
    }

    /// Packs the next items while they need no conversion, up to `limit`, and says how many that was.
    fn leading_fixnums(&mut self, layout: Layout, limit: usize) -> usize {
        if layout.kind == Number::Float || limit < 4 {
            return 0;
        }
        let rest = self.items.as_slice().get(self.next..).unwrap_or_default();
        let count = rest.iter().take(limit).take_while(|item| item.as_fixnum().is_some()).count();
        let numbers = rest[..count].iter().map(|item| item.as_fixnum().unwrap_or(0) as u64);
        if layout.size == 1 {
            self.out.extend(numbers.map(|bits| bits as u8));
        } else {
            self.out.reserve(count * layout.size + size_of::<u64>());
            numbers.for_each(|bits| layout.write(bits, &mut self.out));
        }
        self.next += count;
        count
    }

    #[inline]
    fn number(&mut self, layout: Layout) -> R<()> {
        let item = self.item()?;
        let bits = match (layout.kind, item.as_fixnum()) {
            (Number::Float, _) if layout.size == 4 => narrow(item.to_f64()?).to_bits().into(),
            (Number::Float, _) => item.to_f64()?.to_bits(),
            (_, Some(int)) => int as u64,
            _ => low_word(item.to_integer()?),
        };
        layout.write(bits, &mut self.out);
        Ok(())
    }

    /// UTF-8 as it was first defined, up to six bytes.
    fn utf8(&mut self) -> R<()> {
        let code = self.item()?.to_integer()?.to_i64()?;
        let trailing = match code {
            0..0x80 => {
                self.out.push(code as u8);
                return Ok(());
            }
            0x80..0x8000_0000 => (code.ilog2() - 1) / 5,
            _ => bail!(RANGE_ERROR, "pack(U): value out of range"),
        };
        self.out.push(!(0x7f >> trailing) | (code >> (6 * trailing)) as u8);
        self.out.extend((0..trailing).rev().map(|place| 0x80 | (code >> (6 * place)) as u8 & 0x3f));
        Ok(())
    }

    fn ber(&mut self) -> R<()> {
        let Some(number) = self.item()?.to_integer()?.as_bigint().and_then(|number| UBig::try_from(number).ok()) else {
            bail!(ARGUMENT_ERROR, "can't compress negative numbers");
        };
        let mut digits: Vec<u8> = number.to_chunks(7).iter().rev().flat_map(u8::try_from).collect();
        digits.resize(digits.len().max(1), 0);
        self.out.extend(digits.iter().zip(1..).map(|(digit, place)| digit | u8::from(place < digits.len()) << 7));
        Ok(())
    }

    /// `size` is how much must be there, for a pointer to something other than a C string.
    fn pointer(&mut self, size: Option<usize>) -> R<()> {
        let Some(item) = self.item()?.non_nil() else { return self.pad(size_of::<usize>(), 0) };
        let text = item.to_str()?;
        if let Some(size) = size.filter(|&size| size > text.len()) {
            bail!(ARGUMENT_ERROR, "too short buffer for P({} for {size})", text.len());
        }
        let terminated = Str::new(text.bytes(), text.encoding());
        terminated.push_bytes(&[0]);
        self.pointed_at.get_or_insert_default().push(terminated);
        self.out.extend(terminated.bytes().as_ptr().addr().to_ne_bytes());
        Ok(())
    }

    /// Bits or hexadecimal digits, a character for each.
    fn digits(&mut self, letter: u8, count: Count) -> R<()> {
        let text = self.bytes_or_nil()?;
        let (wanted, width) = (count.or(1, text.len()), if letter.eq_ignore_ascii_case(&b'b') { 1 } else { 4 });
        self.out.extend(text[..wanted.min(text.len())].chunks(8 / width).map(|digits| {
            digits.iter().enumerate().fold(0, |byte, (place, &digit)| {
                let value = if width == 1 {
                    digit & 1
                } else if digit.is_ascii_alphabetic() {
                    ((digit & 15) + 9) & 15
                } else {
                    digit & 15
                };
                byte | value << if letter.is_ascii_lowercase() { place * width } else { 8 - (place + 1) * width }
            })
        }));
        let missing = match wanted.saturating_sub(text.len()) {
            0 => 0,
            short if width == 1 => short.div_ceil(2),
            _ => wanted.div_ceil(2) - text.len().div_ceil(2),
        };
        self.pad(missing, 0)
    }

    fn lines(&mut self, letter: u8, width: usize) -> R<()> {
        let bytes = self.item()?.to_str()?.bytes();
        let width = match (letter, width) {
            (b'm', 0) => {
                armor::encode_base64(bytes, &mut self.out);
                return Ok(());
            }
            (_, ..=2) => 45,
            (b'u', 64..) => 63,
            _ => width / 3 * 3,
        };
        for line in bytes.chunks(width) {
            (if letter == b'm' { armor::encode_base64 } else { armor::encode_uu_line })(line, &mut self.out);
            self.out.push(b'\n');
        }
        Ok(())
    }
}

/// Whatever is beyond the largest single becomes infinite, where a cast would round some of it down.
fn narrow(float: f64) -> f32 {
    if float.abs() > f32::MAX.into() { f32::INFINITY.copysign(float as f32) } else { float as f32 }
}
