//! Padding the text of a directive to its width.

use tancho_vm::{R, Str};

/// The flags, width and precision of one directive.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Field {
    pub left: bool,
    pub zero: bool,
    pub plus: bool,
    pub space: bool,
    pub alternate: bool,
    pub width: Option<usize>,
    pub precision: Option<usize>,
}

impl Field {
    pub fn sign(self, negative: bool) -> &'static str {
        match () {
            _ if negative => "-",
            _ if self.plus => "+",
            _ if self.space => " ",
            _ => "",
        }
    }

    /// Writes a number. With the zero flag, `filler` goes between the prefix and the digits.
    pub fn write_number(self, out: Str, prefix: &str, filler: u8, digits: &[u8]) -> R<()> {
        let padding = self.width.unwrap_or(0).saturating_sub(prefix.len() + digits.len());
        repeat(out, b' ', if self.left || self.zero { 0 } else { padding })?;
        out.push_str(prefix);
        repeat(out, filler, if self.zero && !self.left { padding } else { 0 })?;
        out.push_bytes(digits);
        repeat(out, b' ', if self.left { padding } else { 0 })
    }

    pub fn write_text(self, out: Str, mut text: Str) -> R<()> {
        if let Some(limit) = self.precision.filter(|&limit| limit < text.len()) {
            text = text.part(0, text.skip_chars(0, limit).unwrap_or(text.len()));
        }
        let padding = self.width.map_or(0, |width| width.saturating_sub(text.char_count()));
        repeat(out, b' ', if self.left { 0 } else { padding })?;
        if out.is_empty() && out.encoding() != text.encoding() {
            out.check_compatible(text)?;
        }
        out.append(text)?;
        repeat(out, b' ', if self.left { padding } else { 0 })
    }
}

pub fn repeat(out: Str, byte: u8, count: usize) -> R<()> {
    if count > 0 {
        Str::check_len(out.len() + count)?;
        let block = [byte; 64];
        (0..count).step_by(block.len()).for_each(|done| out.push_bytes(&block[..block.len().min(count - done)]));
    }
    Ok(())
}
