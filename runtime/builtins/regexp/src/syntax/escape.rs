//! What follows a backslash.

use super::parser::{Parser, Repertoire};
use super::{Anchor, Node, Parsed};
use tancho_vm::Encoding;
use tancho_vm::encoding::CharLen;

const TOO_SHORT: &str = "too short escape sequence";

impl Parser<'_> {
    /// Outside brackets. All but the last character of `\u{61 62}` go to `preceding`.
    pub(super) fn escape(&mut self, preceding: &mut Vec<Node>) -> Parsed<Node> {
        let is_property = matches!(self.peek(), Some(b'p' | b'P'));
        if let Some(class) = self.class_escape()? {
            return Ok(Node::Class { fold: self.mode.fold && is_property && !class.is_ascii_set(), class });
        }
        let start = self.at;
        let ascii = self.mode.repertoire == Repertoire::Ascii;
        let letter = self.next().ok_or(TOO_SHORT)?;
        Ok(match letter {
            b'A' => Node::Anchor(Anchor::TextStart),
            b'z' => Node::Anchor(Anchor::TextEnd),
            b'Z' => Node::Anchor(Anchor::LastLineEnd),
            b'G' => Node::Anchor(Anchor::SearchStart),
            b'b' | b'B' => Node::Anchor(Anchor::WordBoundary { negated: letter == b'B', ascii }),
            b'K' => Node::Keep,
            b'R' => Node::LineBreak,
            b'X' => Node::Grapheme,
            b'k' if let Some(closer) = self.reference_closer() => self.backreference(closer)?,
            b'g' if let Some(closer) = self.reference_closer() => self.call(closer)?,
            b'1'..=b'9' if let Some(number) = self.backreference_number(start) => {
                Node::Backreference { groups: self.numbered_group(number.into())?, level: None, fold: self.mode.fold }
            }
            _ => {
                self.at = start;
                let mut codes = self.character_escape()?;
                let last = codes.split_off(codes.len() - 1);
                if !codes.is_empty() {
                    preceding.push(self.text(codes));
                }
                self.text(last)
            }
        })
    }

    /// Digits are octal unless there are that many groups.
    fn backreference_number(&mut self, start: usize) -> Option<u32> {
        self.at = start;
        self.number(10, usize::MAX).filter(|&number| number <= 9 || (number as usize) < self.tree.group_count)
    }

    /// One character, or several for `\u{...}`.
    pub(super) fn character_escape(&mut self) -> Parsed<Vec<u32>> {
        Ok(vec![match self.peek().ok_or(TOO_SHORT)? {
            b'u' => return self.unicode_escape(),
            b'0'..=b'7' | b'x' | b'c' | b'C' | b'M' => self.escaped_bytes()?,
            letter => {
                self.at += 1;
                if letter.is_ascii_alphabetic() && !b"kgpP".contains(&letter) && control_character(letter).is_none() {
                    self.warn(format!("Unknown escape \\{} is ignored", char::from(letter)), true);
                }
                control_character(letter).map_or_else(|| self.literal(), |byte| Ok(byte.into()))?
            }
        }])
    }

    fn unicode_escape(&mut self) -> Parsed<Vec<u32>> {
        self.at += 1;
        let mut codes = Vec::new();
        if self.eat("{") {
            while codes.is_empty() || !self.eat("}") {
                let before = self.at;
                while self.peek().is_some_and(|byte| byte.is_ascii_whitespace()) {
                    self.at += 1;
                }
                let digits = self.at;
                codes.extend(self.number(16, usize::MAX));
                if self.at == before {
                    return Err("invalid Unicode list".into());
                } else if self.at - digits > 6 {
                    return Err("invalid Unicode range".into());
                }
            }
        } else {
            let start = self.at;
            self.peek().ok_or(TOO_SHORT)?;
            codes.push(self.number(16, 4).filter(|_| self.at == start + 4).ok_or("invalid Unicode escape")?);
        }
        for &code in &codes {
            if !char::from_u32(code).ok_or("invalid Unicode range")?.is_ascii() {
                self.require(if self.encoding.is_ascii_compatible() { Encoding::UTF_8 } else { self.encoding })?;
            }
        }
        Ok(codes)
    }

    /// A character that is spelled as one escape for each of its bytes.
    fn escaped_bytes(&mut self) -> Parsed<u32> {
        let mut bytes = vec![self.escaped_byte(false, false)?];
        if bytes[0].is_ascii() {
            return Ok(bytes[0].into());
        }
        let encoding = if self.encoding == Encoding::US_ASCII { Encoding::BINARY } else { self.encoding };
        while encoding.precise_char_len(&bytes) == CharLen::Incomplete {
            if self.peek().is_none() {
                return Err("too short escaped multibyte character".into());
            } else if !self.eat("\\") {
                return Err("invalid multibyte escape".into());
            }
            bytes.push(self.escaped_byte(false, false)?);
        }
        if !encoding.is_valid(&bytes) {
            return Err("invalid multibyte escape".into());
        }
        self.require(encoding).map_err(|_| "escaped non ASCII character in UTF-8 regexp")?;
        Ok(self.charset.decode(&bytes)[0])
    }

    fn escaped_byte(&mut self, in_meta: bool, in_control: bool) -> Parsed<u8> {
        if let Some(octal) = self.number(8, 3) {
            return u8::try_from(octal).map_err(|_| "invalid escape code".into());
        }
        let operand = |this: &mut Self, introduced: bool, meta, control, missing: &str| match this
            .next()
            .filter(|byte| introduced && byte.is_ascii())
            .ok_or(missing)?
        {
            b'\\' => this.escaped_byte(meta, control),
            byte => Ok(byte),
        };
        match self.next().ok_or(TOO_SHORT)? {
            b'\\' => Ok(b'\\'),
            b'x' => Ok(self.number(16, 2).ok_or("invalid hex escape")? as u8),
            b'M' if in_meta => Err("duplicate meta prefix escape".into()),
            b'c' | b'C' if in_control => Err("duplicate ctrl prefix escape".into()),
            b'M' => {
                let introduced = self.eat("-");
                Ok(operand(self, introduced, true, in_control, "too short meta escape")? | 0x80)
            }
            letter @ (b'c' | b'C') => {
                let introduced = letter == b'c' || self.eat("-");
                Ok(operand(self, introduced, in_meta, true, TOO_SHORT)? & 0x9f)
            }
            letter => control_character(letter).ok_or_else(|| "unexpected escape sequence".into()),
        }
    }
}

fn control_character(letter: u8) -> Option<u8> {
    b"abtnvfre".iter().position(|&known| known == letter).map(|at| b"\x07\x08\t\n\x0b\x0c\r\x1b"[at])
}
