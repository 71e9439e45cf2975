//! One step of a conversion, which takes a character at a time.

pub mod decorator;
pub mod emoji;
pub mod gb18030;
pub mod iso2022;
pub mod jis;
pub mod mac;
pub mod tabled;
pub mod unicode;

use tancho_vm::encoding::{CharLen, Scheme};

/// Why a step cannot take what its input starts with. It has then written nothing, and its state is as before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    Incomplete,
    Invalid,
    /// A character of this length that the other side lacks.
    Undefined(usize),
}

/// How many bytes were taken.
pub type Taken = Result<usize, Refusal>;

pub trait Step {
    /// Converts one character or escape sequence. `input` is not empty.
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken;

    /// How many bytes at the start of `input` would only be copied. It may say too few.
    #[inline]
    fn unchanged_len(&self, _input: &[u8]) -> usize {
        0
    }

    /// Invalid input is skipped in multiples of this.
    fn unit(&self) -> usize {
        1
    }

    /// Writes any character that it has held back, so that a replacement comes after it.
    fn release(&mut self, _out: &mut Vec<u8>) {}

    /// Writes what the end of the text calls for.
    fn finish(&mut self, out: &mut Vec<u8>) {
        self.release(out);
    }

    /// Converts up to the first refusal, and says how many bytes that took.
    fn convert_all(&mut self, input: &[u8], out: &mut Vec<u8>) -> usize {
        convert_each(self, input, out)
    }
}

#[inline]
fn convert_each(step: &mut (impl Step + ?Sized), input: &[u8], out: &mut Vec<u8>) -> usize {
    let mut rest = input;
    out.reserve(input.len());
    while !rest.is_empty() {
        let len = match step.unchanged_len(rest) {
            0 | 1 => step.convert(rest, out).unwrap_or(0),
            len => {
                out.extend_from_slice(&rest[..len]);
                len
            }
        };
        if len == 0 {
            break;
        }
        rest = &rest[len..];
    }
    input.len() - rest.len()
}

#[inline]
fn ascii_len(input: &[u8]) -> usize {
    input.iter().position(|byte| !byte.is_ascii()).unwrap_or(input.len())
}

#[inline]
fn measured(len: CharLen) -> Taken {
    match len {
        CharLen::Valid(len) => Ok(len),
        CharLen::Incomplete => Err(Refusal::Incomplete),
        CharLen::Invalid => Err(Refusal::Invalid),
    }
}

/// The code and length of the first character.
#[inline]
fn read(scheme: Scheme, input: &[u8]) -> Result<(u32, usize), Refusal> {
    let len = measured(scheme.char_len(input))?;
    Ok((scheme.decode(&input[..len]), len))
}

#[inline]
fn read_unicode(scheme: Scheme, input: &[u8]) -> Result<(char, usize), Refusal> {
    let (code, len) = read(scheme, input)?;
    Ok((char::from_u32(code).ok_or(Refusal::Invalid)?, len))
}

#[inline]
fn write_utf8(character: char, out: &mut Vec<u8>) {
    let mut bytes = [0; 4];
    match *character.encode_utf8(&mut bytes).as_bytes() {
        [first] => out.push(first),
        [first, second] => out.extend([first, second]),
        [first, second, third] => out.extend([first, second, third]),
        _ => out.extend(bytes),
    }
}

/// Writes the bytes of a big-endian number, without leading zeros.
#[inline]
fn write_code(code: u32, out: &mut Vec<u8>) {
    match code.to_be_bytes() {
        [0, 0, 0, first] => out.push(first),
        [0, 0, first, second] => out.extend([first, second]),
        [0, first, second, third] => out.extend([first, second, third]),
        bytes => out.extend(bytes),
    }
}
