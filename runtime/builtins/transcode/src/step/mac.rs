//! UTF8-MAC: the decomposed names of Apple's HFS Plus, which stay as Unicode 3.2 had them.

use super::{Step, Taken, ascii_len, read_unicode, write_utf8};
use std::sync::LazyLock;
use tancho_unicode::Property;
use tancho_vm::encoding::Scheme;
use unicode_normalization::char::{compose, decompose_canonical};

fn is_decomposed(character: char) -> bool {
    static KNOWN: LazyLock<Option<Property>> = LazyLock::new(|| Property::named("Age=3.2"));
    let is_exempt = matches!(u32::from(character), 0x2000..0x3000 | 0xf900..0xfb00 | 0x10000..);
    !is_exempt && KNOWN.is_some_and(|known| known.contains(character.into()))
}

/// Of two Greek letters that differ only in an accent's name, Apple's table has one.
fn is_shadowed(character: char) -> bool {
    matches!(
        u32::from(character),
        0x390 | 0x3b0 | 0x1fbb | 0x1fc9 | 0x1fcb | 0x1fdb | 0x1feb | 0x1fee | 0x1ff9 | 0x1ffb
    ) || matches!(u32::from(character), odd @ 0x1f71..=0x1f7d if odd % 2 == 1)
}

pub struct Decompose;

impl Step for Decompose {
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        let (character, len) = read_unicode(Scheme::Utf8, input)?;
        if is_decomposed(character) && !is_shadowed(character) {
            decompose_canonical(character, |part| write_utf8(part, out));
        } else {
            write_utf8(character, out);
        }
        Ok(len)
    }

    fn unchanged_len(&self, input: &[u8]) -> usize {
        ascii_len(input)
    }
}

#[derive(Default)]
pub struct Compose {
    /// What the next character may still join.
    base: Option<char>,
}

impl Step for Compose {
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        let (character, len) = read_unicode(Scheme::Utf8, input)?;
        let composed = self.base.and_then(|base| compose(base, character)).filter(|&both| is_decomposed(both));
        if composed.is_none() {
            self.release(out);
        }
        self.base = Some(match composed.unwrap_or(character) {
            '\u{390}' if composed.is_some() => '\u{1fd3}',
            '\u{3b0}' if composed.is_some() => '\u{1fe3}',
            other => other,
        });
        Ok(len)
    }

    fn release(&mut self, out: &mut Vec<u8>) {
        self.base.take().into_iter().for_each(|base| write_utf8(base, out));
    }
}
