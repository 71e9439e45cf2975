//! The native half of the `prism` library, over the parser that Tancho itself uses.

mod parser;
mod reader;
mod tree;

use parser::{Parsed, Scope, Settings};
use reader::{Reader, mismatch};
use std::ffi::CString;
use tancho_vm::{Array, Encoding, Hash, Id, R, Str, Value, bail, error, id, ruby};

/// "PRISM", the version, and whether locations are left out.
const HEADER_BYTES: usize = 9;
const CHECKSUM_BYTES: usize = 8;

fn c_string(value: Value) -> R<CString> {
    CString::new(value.to_str()?.bytes()).map_err(|_| error!(ARGUMENT_ERROR, "string contains null byte"))
}

fn scope(described: Value) -> R<Scope> {
    let described = described.to_ary()?;
    let locals = described.at(0).to_ary()?.iter().map(|name| Ok(name.to_str()?.bytes().to_vec())).collect::<R<_>>()?;
    Ok(Scope { locals, forwarding: described.at(1).to_i64()? as u8 })
}

fn settings(given: Hash) -> R<Settings> {
    let get = |name: &str| given.get_immediate(Id::new(name)).and_then(Value::non_nil);
    let is_set = |name| get(name).is_some_and(Value::is_truthy);
    let line = get("line").map_or(Ok(1), Value::to_i64)?;
    let Ok(line) = i32::try_from(line) else { bail!(RANGE_ERROR, "integer {line} too big to convert to 'int'") };
    Ok(Settings {
        path: get("filepath").map(c_string).transpose()?.unwrap_or_default(),
        line,
        encoding: get("encoding").map(c_string).transpose()?,
        encoding_locked: is_set("encoding_locked"),
        frozen_string_literal: get("frozen_string_literal").map(Value::is_truthy),
        switches: get("command_line").map_or(Ok(0), Value::to_i64)? as u8,
        version: get("version").map_or(Ok(c"4.0".into()), c_string)?,
        main_script: is_set("main_script"),
        partial_script: is_set("partial_script"),
        scopes: get("scopes").map_or(Ok(Array::new()), Value::to_ary)?.iter().map(scope).collect::<R<_>>()?,
        wants_tokens: is_set("tokens"),
    })
}

/// A count, and then that many items.
fn list<T: Into<Value>>(input: &mut Reader, mut item: impl FnMut(&mut Reader) -> R<T>) -> R<Array> {
    let items = Array::new();
    (0..input.number()?).try_for_each(|_| item(input).map(|value| items.push(value))).map(|()| items)
}

fn numbers(input: &mut Reader, count: usize) -> R<Array> {
    let numbers = Array::new();
    (0..count).try_for_each(|_| input.number().map(|number| numbers.push(number))).map(|()| numbers)
}

/// Each as its name, message, start, length and level.
fn diagnostics(input: &mut Reader, names: &mut impl Iterator<Item = String>, encoding: Encoding) -> R<Array> {
    list(input, |input| {
        input.number()?;
        let (name, message) = (Id::new(&names.next().unwrap_or_default()), Str::new(input.text()?, encoding));
        let [start, len] = input.location()?;
        Ok(Array::from_slice(&[
            name.into(),
            message.freeze(),
            start.into(),
            len.into(),
            u32::from(input.byte()?).into(),
        ]))
    })
}

/// Four items for each token: its name, start, length and the lexer's state.
fn flat_tokens(tokens: &[parser::Token]) -> Array {
    let (flat, mut names) = (Array::with_capacity(tokens.len() * 4), foldhash::HashMap::default());
    for token in tokens {
        let name = *names.entry(token.kind).or_insert_with(|| Id::new(parser::token_name(token.kind)));
        flat.extend(&[name.into(), token.start.into(), token.len.into(), token.state.into()]);
    }
    flat
}

/// Parses, and gives plain data. `Primitive::Parsing.build` makes nodes of the `:tree`.
#[ruby("Primitive::Parsing.parse", library = "prism")]
fn parse(_: Value, text: Str, options: Hash) -> R<Hash> {
    let settings = settings(options)?;
    if u32::try_from(text.len()).is_err() {
        bail!(ARGUMENT_ERROR, "the source is larger than 4 GiB");
    }
    let Parsed { serialized, tokens, diagnostics: names } = parser::parse(text.bytes(), &settings);
    let (found, input) = (Hash::new(), &mut Reader { bytes: &serialized, offset: HEADER_BYTES });
    let encoding = Encoding::find(&String::from_utf8_lossy(input.text()?)).ok_or_else(mismatch)?;
    found.insert(id!("encoding"), encoding)?;
    found.insert(id!("start_line"), input.signed_number()?)?;
    input.take(CHECKSUM_BYTES)?;
    found.insert(id!("offsets"), list(input, |input| input.number())?)?;
    found.insert(id!("comments"), list(input, |input| numbers(input, 3))?)?;
    let _attached_comments = list(input, |input| input.number().and_then(|_| list(input, |input| input.number())))?;
    found.insert(id!("magic_comments"), list(input, |input| numbers(input, 4))?)?;
    found.insert(id!("data"), (input.byte()? != 0).then(|| numbers(input, 2)).transpose()?)?;
    let names = &mut names.into_iter();
    found.insert(id!("errors"), diagnostics(input, names, encoding)?)?;
    found.insert(id!("warnings"), diagnostics(input, names, encoding)?)?;
    found.insert(id!("incomplete"), input.byte()? != 0)?;
    found.insert(id!("tree"), Array::pair(Str::binary(&serialized), input.offset))?;
    found.insert(id!("tokens"), flat_tokens(&tokens)).map(|()| found)
}

#[ruby("Primitive::Parsing.name?", library = "prism")]
fn is_name(_: Value, kind: Id, text: Str) -> R<bool> {
    let encoding = CString::new(text.encoding().name()).unwrap_or_default();
    let answer = parser::is_name(&kind.to_string(), text.bytes(), &encoding);
    answer.ok_or_else(|| error!(ARGUMENT_ERROR, "Invalid or non ascii-compatible encoding"))
}
