//! Steps that change newlines or escape markup, in any encoding that extends ASCII.

use super::{Step, Taken};
use crate::flag;

type Escapes = &'static [(u8, &'static str)];

const MARKUP: Escapes = &[(b'&', "&amp;"), (b'<', "&lt;"), (b'>', "&gt;"), (b'"', "&quot;"), (b'\'', "&apos;")];

pub struct Decorator {
    pub name: &'static str,
    /// The bit that asks for it.
    pub flag: u32,
    pub make: fn() -> Box<dyn Step>,
}

/// In the order in which they apply.
pub static DECORATORS: [Decorator; 8] = [
    Decorator { name: "amp_escape", flag: 0, make: || Escape::boxed(&MARKUP[..1]) },
    Decorator { name: "xml_text_escape", flag: flag::XML_TEXT, make: || Escape::boxed(&MARKUP[..3]) },
    Decorator { name: "xml_attr_content_escape", flag: flag::XML_ATTR_CONTENT, make: || Escape::boxed(MARKUP) },
    Decorator { name: "xml_attr_quote", flag: flag::XML_ATTR_QUOTE, make: || Box::new(Quote::default()) },
    Decorator { name: "crlf_newline", flag: flag::CRLF_NEWLINE, make: || Escape::boxed(&[(b'\n', "\r\n")]) },
    Decorator { name: "cr_newline", flag: flag::CR_NEWLINE, make: || Escape::boxed(&[(b'\n', "\r")]) },
    Decorator { name: "lf_newline", flag: flag::LF_NEWLINE, make: || Box::new(ToLf::default()) },
    Decorator { name: "universal_newline", flag: flag::UNIVERSAL_NEWLINE, make: || Box::new(ToLf::default()) },
];

struct Escape {
    escapes: Escapes,
    /// A bit for each byte that has one. All are below 64.
    escaped: u64,
}

impl Escape {
    fn boxed(escapes: Escapes) -> Box<dyn Step> {
        Box::new(Escape { escapes, escaped: escapes.iter().fold(0, |bits, (byte, _)| bits | 1 << byte) })
    }
}

impl Step for Escape {
    #[inline]
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        let escape = self.escapes.iter().find(|(byte, _)| *byte == input[0]);
        out.extend_from_slice(escape.map_or(&input[..1], |(_, text)| text.as_bytes()));
        Ok(1)
    }

    #[inline]
    fn unchanged_len(&self, input: &[u8]) -> usize {
        input.iter().position(|&byte| byte < 64 && self.escaped >> byte & 1 != 0).unwrap_or(input.len())
    }
}

#[derive(Default)]
struct Quote {
    is_open: bool,
}

impl Quote {
    fn open(&mut self, out: &mut Vec<u8>) {
        out.extend((!std::mem::replace(&mut self.is_open, true)).then_some(b'"'));
    }
}

impl Step for Quote {
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        self.open(out);
        out.push(input[0]);
        Ok(1)
    }

    fn unchanged_len(&self, input: &[u8]) -> usize {
        if self.is_open { input.len() } else { 0 }
    }

    fn finish(&mut self, out: &mut Vec<u8>) {
        self.open(out);
        out.push(b'"');
    }
}

/// A CR waits for the next byte, so that a reader who stops at the LF has taken the whole of a CR LF.
#[derive(Default)]
struct ToLf {
    after_cr: bool,
}

impl Step for ToLf {
    fn convert(&mut self, input: &[u8], out: &mut Vec<u8>) -> Taken {
        let byte = input[0];
        if std::mem::replace(&mut self.after_cr, byte == b'\r') && byte != b'\n' {
            out.push(b'\n');
        }
        out.extend((byte != b'\r').then_some(byte));
        Ok(1)
    }

    fn unchanged_len(&self, input: &[u8]) -> usize {
        if self.after_cr { 0 } else { input.iter().position(|&byte| byte == b'\r').unwrap_or(input.len()) }
    }

    fn finish(&mut self, out: &mut Vec<u8>) {
        out.extend(std::mem::take(&mut self.after_cr).then_some(b'\n'));
    }
}
