//! `String#encode`.

use super::{End, open};
use crate::{Converter, Options, Pace, Status, flag, route};
use tancho_vm::{Encoding, Keywords, R, Str, Value, bail, class, id, ruby, send};

fn keeps_bytes(text: Str, source: Encoding, destination: Encoding) -> bool {
    let is_ascii = || if source == text.encoding() { text.is_ascii() } else { text.bytes().is_ascii() };
    source == destination || source.is_ascii_compatible() && destination.is_ascii_compatible() && is_ascii()
}

/// The text in another encoding, unless anything stands in the way.
pub fn convert_plainly(text: Str, destination: Encoding) -> Option<Str> {
    if keeps_bytes(text, text.encoding(), destination) {
        return Some(text.copy().set_encoding(destination));
    }
    Converter::convert_bytes(text.bytes(), text.encoding(), destination).map(|bytes| Str::new(&bytes, destination))
}

#[ruby("Primitive::Transcoding.attempt")]
fn attempt(_: Value, text: Str, destination: Encoding) -> Option<Str> {
    convert_plainly(text, destination)
}

impl Converter {
    /// Converts all of a text, asking `fallback` about characters that the destination lacks.
    pub fn convert(&mut self, text: Str, fallback: Option<Value>, pace: Pace) -> R<Vec<u8>> {
        // The fallback may change the text.
        let (mut input, mut out) = (if fallback.is_some() { text.frozen_copy() } else { text }.bytes(), Vec::new());
        while self.run(&mut input, &mut out, pace) == Status::Undefined
            && let Some((fault, fallback)) = self.fault.as_ref().zip(fallback)
            && let Some(answer) = send(fallback, id!("[]"), &[Str::new(&fault.bytes, fault.from).value()])?.non_nil()
        {
            let answer = answer.to_str()?;
            if self.insert(answer.bytes(), answer.encoding()).is_none() {
                bail!(ARGUMENT_ERROR, "too big fallback string");
            }
        }
        self.check().map(|()| out)
    }
}

fn converted(text: Str, source: End, destination: End, options: Options) -> R<Str> {
    let decorates = options.flags & flag::DECORATORS != 0;
    let (mut converter, encoding) = match (source, destination) {
        (End::Known(from), End::Known(to)) if !decorates && keeps_bytes(text, from, to) => {
            let copy = text.copy();
            let copy = if copy.encoding() == to { copy } else { copy.set_encoding(to) };
            let scrubs = from == to && options.flags & flag::INVALID_MASK != 0 && copy.is_broken();
            return if scrubs {
                send(copy, id!("scrub").closed(), &[options.replacement.into()])?.to_str()
            } else {
                Ok(copy)
            };
        }
        (End::Known(from), End::Known(to)) if from == to => match route::ascii_counterpart(to) {
            Some(plain) => {
                let between = converted(text, source, End::Known(plain), Options::default())?;
                return converted(between, End::Known(plain), destination, options);
            }
            None => (Converter::open(None, options)?, to),
        },
        (End::Unknown(from), End::Unknown(to)) if !decorates && from.bytes().eq_ignore_ascii_case(to.bytes()) => {
            return Ok(text.copy());
        }
        (_, End::Known(to)) => (open(source, destination, options)?, to),
        (_, End::Unknown(_)) => (open(source, destination, options)?, Encoding::BINARY),
    };
    Ok(Str::new(&converter.convert(text, options.fallback, Pace::WHOLE)?, encoding))
}

/// What `String#encode` gives.
pub fn convert(text: Str, destination: Encoding, options: Options) -> R<Str> {
    converted(text, End::Known(text.encoding()), End::Known(destination), options)
}

fn encoded(this: Str, destination: Option<Value>, source: Option<Value>, keywords: Keywords) -> R<Str> {
    let (mut options, own) = (Options::parse(keywords)?, End::Known(this.encoding()));
    let Some(destination) = destination else {
        let internal = Encoding::default_internal().filter(|&internal| internal != this.encoding());
        if internal.is_some() {
            options.flags |= flag::INVALID_REPLACE | flag::UNDEF_REPLACE;
        }
        return converted(this, own, internal.map_or(own, End::Known), options);
    };
    let destination = End::of(destination)?;
    converted(this, source.and_then(Value::non_nil).map_or(Ok(own), End::of)?, destination, options)
}

#[ruby("String#encode")]
fn encode(this: Str, destination: Option<Value>, source: Option<Value>, keywords: Keywords) -> R<Str> {
    let (text, class) = (encoded(this, destination, source, keywords)?, this.value().class());
    Ok(if class == *class::STRING { text } else { Str::with_class(class).assign(text) })
}

#[ruby("String#encode!")]
fn encode_in_place(this: Str, destination: Option<Value>, source: Option<Value>, keywords: Keywords) -> R<Str> {
    this.check_mutable()?;
    let text = encoded(this, destination, source, keywords)?;
    this.value().check_frozen()?;
    Ok(this.assign(text))
}
