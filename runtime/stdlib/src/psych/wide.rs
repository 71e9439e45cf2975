//! CRuby's libyaml escapes the characters past U+FFFF, emoji among them, which this one takes to be printable.
//!
//! So a scalar that has any is written in double quotes, and they are escaped in the output. Each is first padded to
//! the width of its escape, for lines to fold in the same places.

use std::collections::VecDeque;

const PADDING: &str = "_________";
/// The longest key that libyaml writes without a `?` before it.
const SIMPLE_KEY_BYTES: usize = 128;

#[derive(Default)]
pub struct WideCharacters {
    /// For each open mapping, whether a key comes next. `None` for a sequence.
    open: Vec<Option<bool>>,
    /// The length of the padding after each character that has yet to come out.
    paddings: VecDeque<usize>,
    /// What is left of a padding that the end of some output has cut.
    unskipped: usize,
}

fn is_wide(character: &char) -> bool {
    character.len_utf16() > 1
}

impl WideCharacters {
    pub fn next_node_is_key(&mut self) -> bool {
        self.open.last_mut().and_then(Option::as_mut).is_some_and(|is_key| std::mem::replace(is_key, !*is_key))
    }

    pub fn open(&mut self, is_mapping: bool) {
        self.next_node_is_key();
        self.open.push(is_mapping.then_some(true));
    }

    pub fn close(&mut self) {
        self.open.pop();
    }

    /// `None` if the text has no wide character.
    pub fn pad_scalar(&mut self, text: &[u8]) -> Option<Vec<u8>> {
        let is_key = self.next_node_is_key();
        let text = text.iter().any(|&byte| byte >= 0xf0).then(|| str::from_utf8(text).ok())??;
        let count = text.chars().filter(is_wide).count();
        let would_outgrow_key =
            is_key && text.len() <= SIMPLE_KEY_BYTES && text.len() + count * PADDING.len() > SIMPLE_KEY_BYTES;
        let padding = if would_outgrow_key { "" } else { PADDING };
        self.paddings.extend(std::iter::repeat_n(padding.len(), count));
        let padded =
            text.chars().flat_map(|it| std::iter::once(it).chain(if is_wide(&it) { padding } else { "" }.chars()));
        Some(padded.collect::<String>().into_bytes())
    }

    pub fn escape(&mut self, output: Vec<u8>) -> Vec<u8> {
        if self.paddings.is_empty() && self.unskipped == 0 {
            return output;
        }
        let mut escaped = String::with_capacity(output.len());
        for character in String::from_utf8_lossy(&output).chars() {
            if self.unskipped > 0 {
                self.unskipped -= 1;
            } else if is_wide(&character) {
                escaped += &format!("\\U{:08X}", u32::from(character));
                self.unskipped = self.paddings.pop_front().unwrap_or_default();
            } else {
                escaped.push(character);
            }
        }
        escaped.into_bytes()
    }
}
