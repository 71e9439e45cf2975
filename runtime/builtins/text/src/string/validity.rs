//! A string's encoding, and the bytes that do not fit it.

use tancho_vm::builtin::FromValue;
use tancho_vm::encoding::CharLen;
use tancho_vm::{Block, Encoding, R, Str, Value, bail, ruby};

#[ruby("String#encoding")]
fn encoding(this: Str) -> Encoding {
    this.encoding()
}

#[ruby("String#force_encoding")]
fn force_encoding(this: Str, name: Value) -> R<Str> {
    this.check_mutable()?;
    let names_internal = name.cast::<Str>().is_some_and(|name| name.bytes().eq_ignore_ascii_case(b"internal"));
    let encoding = match names_internal {
        true => Encoding::default_internal().unwrap_or(Encoding::BINARY),
        false => Encoding::from_value(name)?,
    };
    Ok(if encoding == this.encoding() { this } else { this.set_encoding(encoding) })
}

#[ruby("String#valid_encoding?")]
fn has_valid_encoding(this: Str) -> bool {
    !this.is_broken()
}

#[ruby("String#ascii_only?")]
fn is_ascii_only(this: Str) -> bool {
    this.is_ascii()
}

fn check_replacement(replacement: Str, encoding: Encoding) -> R<Str> {
    if replacement.is_broken() {
        bail!(ARGUMENT_ERROR, "replacement must be valid byte sequence '{}'", replacement.inspect()?);
    } else if replacement.encoding() != encoding && !(replacement.is_ascii() && encoding.min_len() == 1) {
        bail!(COMPATIBILITY_ERROR, "incompatible character encodings: {encoding} and {}", replacement.encoding());
    }
    Ok(replacement)
}

/// How many of the invalid bytes at the start are replaced together.
fn broken_len(bytes: &[u8], encoding: Encoding) -> usize {
    let unit = encoding.min_len();
    let could_go_on = |len: &usize| encoding.precise_char_len(&bytes[..*len]) == CharLen::Incomplete;
    let longest = bytes.len().min(encoding.max_len());
    if could_go_on(&longest) {
        longest
    } else {
        (unit..longest).step_by(unit).rfind(could_go_on).unwrap_or(unit.min(longest))
    }
}

#[ruby("String#scrub")]
fn scrub(this: Str, replacement: Option<Value>, block: Block) -> R<Str> {
    let replacement = replacement.and_then(Value::non_nil);
    if replacement.is_some() && block.is_some() {
        bail!(ARGUMENT_ERROR, "both of block and replacement given");
    } else if !this.is_broken() {
        return Ok(this.copy());
    }
    let (encoding, len, mut rest) = (this.encoding(), this.len(), this.copy().bytes());
    let replacement = match replacement {
        Some(given) => check_replacement(given.to_str()?, encoding)?,
        None => {
            let mark = encoding.encode(char::REPLACEMENT_CHARACTER as u32).filter(|_| encoding.is_unicode());
            Str::new(mark.as_deref().unwrap_or(b"?"), encoding)
        }
    };
    let out = Str::with_capacity(rest.len(), encoding);
    loop {
        let (valid, after) = rest.split_at(encoding.valid_prefix_len(rest));
        out.push_bytes(valid);
        if after.is_empty() {
            return Ok(out);
        }
        let broken;
        (broken, rest) = after.split_at(broken_len(after, encoding));
        out.push_bytes(
            match block {
                Some(block) => {
                    check_replacement(block.call(&[Str::new(broken, encoding).value()])?.to_str()?, encoding)?
                }
                None => replacement,
            }
            .bytes(),
        );
        if this.len() != len {
            bail!(RUNTIME_ERROR, "string modified");
        }
    }
}

#[ruby("String#scrub!")]
fn scrub_in_place(this: Str, replacement: Option<Value>, block: Block) -> R<Str> {
    if !this.is_broken() && (block.is_none() || replacement.and_then(Value::non_nil).is_none()) {
        return Ok(this);
    }
    let scrubbed = scrub(this, replacement, block)?;
    this.check_mutable()?;
    Ok(this.assign(scrubbed))
}
