//! What the `inspect` methods of collections share.

use tancho_vm::{Encoding, Id, R, Str, Value, guard_recursion, id, primitive, ruby, send};

/// `inspect`, escaped if the default encoding cannot show it.
pub fn item(value: Value) -> R<Str> {
    let text = value.inspect()?;
    if text.is_ascii() { Ok(text) } else { send(primitive!(Collections), id!("showable"), &[text.value()])?.to_str() }
}

#[ruby("Primitive::Collections.describe")]
fn inspect_item(_: Value, value: Value) -> R<Str> {
    item(value)
}

/// A bracketed list, which takes the encoding of its first part.
pub struct Listing {
    text: Str,
    is_empty: bool,
}

impl Listing {
    /// Lets `fill` list the contents of `object`, unless that is already being listed.
    pub fn build(object: Value, [open, close]: [&str; 2], fill: impl FnOnce(&mut Listing) -> R<()>) -> R<Str> {
        guard_recursion(id!("inspect"), object, Value::NIL, |again| {
            let mut listing = Listing { text: Str::new(open.as_bytes(), Encoding::US_ASCII), is_empty: true };
            if again {
                listing.text.push_str("...")
            } else {
                fill(&mut listing)?
            }
            listing.text.push_str(close);
            Ok(listing.text)
        })
    }

    pub fn start_item(&mut self, part: Str) -> R<()> {
        if std::mem::take(&mut self.is_empty) {
            self.text.set_encoding(part.encoding());
        } else {
            self.text.push_str(", ");
        }
        self.text.append(part)
    }

    pub fn continue_item(&mut self, separator: &str, part: Str) -> R<()> {
        self.text.push_str(separator);
        self.text.append(part)
    }
}

/// A Symbol as the label of a Hash key, quoted unless it is a plain word.
pub fn label(name: Id) -> R<Str> {
    let text = Str::from(name);
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let is_bare = match text.bytes() {
        [] | [b'0'..=b'9' | b'@' | b'$' | b'!' | b'?', ..] | [.., b'='] => false,
        _ if !text.is_ascii() => !Value::from(name).inspect()?.bytes().starts_with(b":\""),
        [word @ .., b'?' | b'!'] | word => word.iter().all(is_in_word),
    };
    if is_bare { Ok(text) } else { text.inspect() }
}
