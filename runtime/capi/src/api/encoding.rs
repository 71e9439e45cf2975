//! Encodings, and the characters of bytes.

use super::string::{check_writable, rb_enc_str_new};
use crate::boundary::{Address, Bytes, Cursor, Out, Span, Text};
use tancho_vm::builtin::FromValue;
use tancho_vm::encoding::CharLen;
use tancho_vm::{Encoding, R, Str, Value, bail, class, error, id, primitive, send};

fn index_of(encoding: Option<Encoding>) -> i32 {
    encoding.map_or(-1, |encoding| encoding.0.into())
}

pub fn rb_ascii8bit_encoding() -> Encoding {
    Encoding::BINARY
}

pub fn rb_utf8_encoding() -> Encoding {
    Encoding::UTF_8
}

pub fn rb_usascii_encoding() -> Encoding {
    Encoding::US_ASCII
}

pub fn rb_locale_encoding() -> Encoding {
    Encoding::locale()
}

pub fn rb_default_external_encoding() -> Encoding {
    Encoding::default_external()
}

pub fn rb_default_internal_encoding() -> Option<Encoding> {
    Encoding::default_internal()
}

pub fn rb_enc_from_index(index: i32) -> Option<Encoding> {
    Encoding::all().nth(usize::try_from(index).ok()?)
}

pub fn rb_enc_from_encoding(encoding: Option<Encoding>) -> Value {
    encoding.into()
}

pub fn rb_enc_find_index(name: Text) -> R<i32> {
    Ok(index_of(Encoding::find(&String::from_utf8_lossy(name.bytes()?))))
}

pub fn rb_enc_find(name: Text) -> R<Encoding> {
    Ok(rb_enc_from_index(rb_enc_find_index(name)?).unwrap_or(Encoding::BINARY))
}

pub fn rb_to_encoding(name: Value) -> R<Encoding> {
    Encoding::from_value(name)
}

pub fn rb_find_encoding(name: Value) -> R<Option<Encoding>> {
    Encoding::of(name).map_or_else(|| Encoding::find_by_string(name.to_str()?), |found| Ok(Some(found)))
}

pub fn rb_to_encoding_index(name: Value) -> R<i32> {
    let text = if Encoding::of(name).is_some() { None } else { name.try_to_str()? };
    Ok(index_of(Encoding::of(name).or_else(|| Encoding::find(&text?.to_text()))))
}

pub fn rb_enc_get(value: Value) -> R<Option<Encoding>> {
    if let Some(text) = value.cast::<Str>() {
        Ok(Some(text.encoding()))
    } else if let Some(name) = value.as_symbol() {
        Ok(Some(Encoding(name.encoding_index())))
    } else if value.is_a(class::REGEXP) || value.is_a(class::IO) {
        send(primitive!(CApi), id!("encoding_of"), &[value]).map(Encoding::of)
    } else {
        Ok(Encoding::of(value))
    }
}

pub fn rb_enc_get_index(value: Value) -> R<i32> {
    rb_enc_get(value).map(index_of)
}

pub fn rb_enc_associate(value: Value, encoding: Encoding) -> R {
    value.check_frozen()?;
    let Some(text) = value.cast::<Str>() else {
        bail!(ARGUMENT_ERROR, "cannot set encoding on non-encoding capable object");
    };
    if text.encoding() != encoding {
        let is_wider = encoding.min_len() > text.encoding().min_len();
        check_writable(text)?;
        if text.set_encoding(encoding).is_exposed() && is_wider {
            text.expose();
        }
    }
    Ok(value)
}

pub fn rb_enc_associate_index(value: Value, index: i32) -> R {
    let unknown = || error!(ENCODING_ERROR, "encoding index out of bound: {index}");
    rb_enc_associate(value, rb_enc_from_index(index).ok_or_else(unknown)?)
}

pub fn rb_enc_set_index(value: Value, index: i32) -> R<()> {
    rb_enc_associate_index(value, index).map(drop)
}

pub fn rb_enc_copy(value: Value, source: Value) -> R<()> {
    let encoding = rb_enc_get(source)?.ok_or_else(|| error!(ARGUMENT_ERROR, "unknown encoding"))?;
    rb_enc_associate(value, encoding).map(drop)
}

pub fn rb_enc_str_coderange(text: Str) -> i32 {
    (text.code_range() as i32) << Str::CODE_RANGE_SHIFT
}

pub fn rb_enc_str_asciionly_p(text: Str) -> bool {
    text.is_ascii()
}

pub fn rb_must_asciicompat(text: Str) -> R<()> {
    if !text.encoding().is_ascii_compatible() {
        bail!(COMPATIBILITY_ERROR, "ASCII incompatible encoding: {}", text.encoding().name());
    }
    Ok(())
}

/// The string itself if it needs no conversion, or cannot have one.
pub fn rb_str_conv_enc(text: Str, from: Option<Encoding>, to: Option<Encoding>) -> R {
    rb_str_conv_enc_opts(text, from, to, 0, Value::NIL)
}

pub fn rb_str_conv_enc_opts(text: Str, from: Option<Encoding>, to: Option<Encoding>, flags: i32, options: Value) -> R {
    let from = from.unwrap_or(text.encoding());
    let Some(to) = to.filter(|&to| to != from) else { return Ok(text.value()) };
    if (text.is_ascii() && to.is_ascii_compatible()) || to == Encoding::BINARY {
        return Ok(if text.encoding() == to { text } else { text.copy().set_encoding(to) }.value());
    }
    send(primitive!(CApi), id!("convert_if_possible"), &[text.value(), from.into(), to.into(), flags.into(), options])
}

pub fn rb_str_export_to_enc(text: Str, encoding: Option<Encoding>) -> R {
    rb_str_conv_enc(text, None, encoding)
}

pub fn rb_external_str_new_with_enc(bytes: Bytes, encoding: Encoding) -> R {
    let text = rb_enc_str_new(bytes, encoding)?;
    if encoding == Encoding::BINARY || (encoding == Encoding::US_ASCII && !text.is_ascii()) {
        return Ok(text.set_encoding(Encoding::BINARY).value());
    }
    rb_str_conv_enc(text, None, Encoding::default_internal())
}

pub fn rb_enc_precise_mbclen(Span(bytes): Span, encoding: Encoding) -> i32 {
    match encoding.precise_char_len(bytes) {
        CharLen::Valid(len) => len as i32,
        CharLen::Invalid => -1,
        _ => -2,
    }
}

pub fn rb_enc_mbclen(Span(bytes): Span, encoding: Encoding) -> i32 {
    encoding.char_len(bytes) as i32
}

pub fn rb_enc_strlen(Span(bytes): Span, encoding: Encoding) -> i64 {
    encoding.chars(bytes).count() as i64
}

pub fn rb_enc_nth(Span(bytes): Span, index: i64, encoding: Encoding) -> Cursor {
    bytes[encoding.chars(bytes).take(index.max(0) as usize).map(<[u8]>::len).sum()..].as_ptr()
}

/// Where the character that holds the byte at `offset` starts.
pub fn rb_tancho_char_start(Span(bytes): Span, offset: i64, encoding: Encoding) -> Cursor {
    bytes.as_ptr().wrapping_add(encoding.char_start(bytes, offset.max(0) as usize))
}

pub fn rb_enc_mbc_to_codepoint(Span(bytes): Span, encoding: Encoding) -> u32 {
    encoding.decode(bytes).map_or_else(|| bytes.first().map_or(0, |&byte| byte.into()), |(code, _)| code)
}

pub fn rb_enc_codepoint_len(Span(bytes): Span, len: Out<i32>, encoding: Encoding) -> R<u32> {
    if bytes.is_empty() {
        bail!(ARGUMENT_ERROR, "empty string");
    }
    let (code, used) = encoding.decode(bytes).ok_or_else(|| encoding.invalid_sequence())?;
    len.set(used as i32);
    Ok(code)
}

pub fn rb_enc_codelen(code: u32, encoding: Encoding) -> R<i32> {
    Ok(encoding.encode_checked(code)?.len() as i32)
}

pub fn rb_enc_mbcput(code: u32, buffer: Address, encoding: Encoding) -> R<i32> {
    let bytes = encoding.encode_checked(code)?;
    bytes.iter().enumerate().for_each(|(index, &byte)| Out((buffer + index) as *mut u8).set(byte));
    Ok(bytes.len() as i32)
}

pub fn rb_enc_uint_chr(code: u32, encoding: Encoding) -> R<Str> {
    Ok(Str::new(&encoding.encode_checked(code)?, encoding))
}
