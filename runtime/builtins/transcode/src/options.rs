//! The keywords of `String#encode`, `Encoding::Converter.new` and `IO.new`.

use crate::step::decorator::DECORATORS;
use tancho_vm::{Id, Keywords, R, Str, Value, bail, call, id, send, trace_fields, warning};

/// The bits that `Encoding::Converter` has constants for.
pub mod flag {
    pub const INVALID_MASK: u32 = 0xf;
    pub const INVALID_REPLACE: u32 = 0x2;
    pub const UNDEF_MASK: u32 = 0xf0;
    pub const UNDEF_REPLACE: u32 = 0x20;
    pub const UNDEF_HEX_CHARREF: u32 = 0x30;
    pub const UNIVERSAL_NEWLINE: u32 = 0x100;
    pub const CRLF_NEWLINE: u32 = 0x1000;
    pub const CR_NEWLINE: u32 = 0x2000;
    pub const LF_NEWLINE: u32 = 0x4000;
    pub const XML_TEXT: u32 = 0x8000;
    pub const XML_ATTR_CONTENT: u32 = 0x1_0000;
    pub const PARTIAL_INPUT: u32 = 0x2_0000;
    pub const AFTER_OUTPUT: u32 = 0x4_0000;
    pub const XML_ATTR_QUOTE: u32 = 0x10_0000;

    pub const NEWLINES: u32 = UNIVERSAL_NEWLINE | CRLF_NEWLINE | CR_NEWLINE | LF_NEWLINE;
    pub const DECORATORS: u32 = NEWLINES | XML_TEXT | XML_ATTR_CONTENT | XML_ATTR_QUOTE;
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub flags: u32,
    pub replacement: Option<Str>,
    /// Something with `[]`, to ask about a character that the destination lacks.
    pub fallback: Option<Value>,
}

trace_fields!(Options { replacement, fallback });

impl Options {
    pub fn of_flags(flags: u32) -> Options {
        Options { flags, ..Options::default() }
    }

    pub fn parse(keywords: Keywords) -> R<Options> {
        if keywords.0.is_none_or(|hash| hash.is_empty()) {
            return Ok(Options::default());
        }
        let given = |name| keywords.get(name).and_then(Value::non_nil);
        let replaces = |name, kind| match given(name) {
            Some(value) if value != id!("replace").into() => {
                bail!(ARGUMENT_ERROR, "unknown value for {kind} character option")
            }
            value => Ok(value.is_some()),
        };
        let mut flags = if replaces(id!("invalid"), "invalid")? { flag::INVALID_REPLACE } else { 0 };
        if replaces(id!("undef"), "undefined")? || flags == 0 && given(id!("replace")).is_some() {
            flags |= flag::UNDEF_REPLACE;
        }
        flags |= given(id!("xml")).map_or(Ok(0), xml_flags)? | newline_flags(keywords)?;
        let replacement = given(id!("replace")).map(|text| checked_replacement(text.to_str()?)).transpose()?;
        let fallback = match given(id!("fallback")) {
            Some(given) if let Some(hash) = given.try_to_hash()? => Some(hash.value()),
            Some(given) if call::responds_to(given, id!("[]"), false)? => Some(given),
            _ => None,
        };
        Ok(Options { flags, replacement, fallback })
    }
}

pub fn checked_replacement(text: Str) -> R<Str> {
    if text.is_broken() {
        let shown = send(text.copy(), id!("dump").closed(), &[])?.to_str()?;
        bail!(ARGUMENT_ERROR, "replacement string is broken: {shown} as {}", text.encoding().name());
    }
    Ok(text)
}

fn choice(option: &str, value: Value, choices: &[(Id, u32)]) -> R<u32> {
    match value.as_symbol() {
        Some(name) if let Some(&(_, flags)) = choices.iter().find(|(known, _)| *known == name) => Ok(flags),
        Some(name) => bail!(ARGUMENT_ERROR, "unexpected value for {option} option: {name}"),
        None => bail!(ARGUMENT_ERROR, "unexpected value for {option} option"),
    }
}

fn xml_flags(value: Value) -> R<u32> {
    let choices = [(id!("text"), flag::XML_TEXT), (id!("attr"), flag::XML_ATTR_CONTENT | flag::XML_ATTR_QUOTE)];
    Ok(choice("xml", value, &choices)? | flag::UNDEF_HEX_CHARREF)
}

fn newline_flags(keywords: Keywords) -> R<u32> {
    let kinds = [
        (id!("universal"), id!("universal_newline"), flag::UNIVERSAL_NEWLINE),
        (id!("crlf"), id!("crlf_newline"), flag::CRLF_NEWLINE),
        (id!("cr"), id!("cr_newline"), flag::CR_NEWLINE),
        (id!("lf"), id!("lf_newline"), flag::LF_NEWLINE),
    ];
    let switches = kinds.map(|(_, name, bit)| (keywords.get(name).and_then(Value::non_nil), bit));
    let Some(value) = keywords.get(id!("newline")).and_then(Value::non_nil) else {
        return Ok(switches.iter().filter(|(on, _)| on.is_some_and(Value::is_truthy)).map(|(_, bit)| bit).sum());
    };
    let flags = choice("newline", value, &kinds.map(|(name, _, bit)| (name, bit)))?;
    if switches.iter().any(|(on, _)| on.is_some()) {
        warning::verbose(":newline option precedes others")?;
    }
    Ok(flags)
}

/// A conversion as messages name it. Either name may be empty.
pub fn describe(source: &str, destination: &str, flags: u32) -> String {
    let ends: Vec<&str> = [source, destination].into_iter().filter(|name| !name.is_empty()).collect();
    let (markup, newlines) = DECORATORS.split_at(4);
    let in_order = newlines[3..].iter().chain(&newlines[..3]).chain(markup);
    let decorators: Vec<&str> =
        in_order.filter(|it| it.flag & flags != 0).map(|it| it.name.trim_end_matches("_escape")).collect();
    match (ends.join(" to "), decorators.join(",")) {
        (ends, decorators) if ends.is_empty() && decorators.is_empty() => "no-conversion".into(),
        (ends, decorators) if ends.is_empty() || decorators.is_empty() => ends + &decorators,
        (ends, decorators) => format!("{ends} with {decorators}"),
    }
}
