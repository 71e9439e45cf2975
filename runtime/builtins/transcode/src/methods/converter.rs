//! `Encoding::Converter`.

use super::{End, decorator_named, open};
use crate::fault::step_name;
use crate::options::{checked_replacement, describe};
use crate::route::{self, Leg};
use crate::{Converter, Options, Pace, Status, flag};
use tancho_vm::builtin::FromValue;
use tancho_vm::class::{self, Allocator, constants};
use tancho_vm::{Array, Encoding, Gc, Id, Keywords, R, Str, Value, bail, error, id, ruby, trace_fields};

/// An instance, which is empty until it is initialised.
struct Slot(Option<Converter>);

trace_fields!(Slot {});

pub fn init() {
    let class = class::define("Encoding::Converter", class::OBJECT);
    class.set_allocator(Allocator::Custom(|class| Ok(Gc::new(class, Slot(None)).value())));
    for (name, bits) in [
        ("INVALID_MASK", flag::INVALID_MASK),
        ("INVALID_REPLACE", flag::INVALID_REPLACE),
        ("UNDEF_MASK", flag::UNDEF_MASK),
        ("UNDEF_REPLACE", flag::UNDEF_REPLACE),
        ("UNDEF_HEX_CHARREF", flag::UNDEF_HEX_CHARREF),
        ("PARTIAL_INPUT", flag::PARTIAL_INPUT),
        ("AFTER_OUTPUT", flag::AFTER_OUTPUT),
        ("UNIVERSAL_NEWLINE_DECORATOR", flag::UNIVERSAL_NEWLINE),
        ("CRLF_NEWLINE_DECORATOR", flag::CRLF_NEWLINE),
        ("CR_NEWLINE_DECORATOR", flag::CR_NEWLINE),
        ("LF_NEWLINE_DECORATOR", flag::LF_NEWLINE),
        ("XML_TEXT_DECORATOR", flag::XML_TEXT),
        ("XML_ATTR_CONTENT_DECORATOR", flag::XML_ATTR_CONTENT),
        ("XML_ATTR_QUOTE_DECORATOR", flag::XML_ATTR_QUOTE),
    ] {
        constants::define(class, Id::new(name), Value::from(bits));
    }
}

/// An initialised instance.
#[derive(Clone, Copy)]
struct Instance(Gc<Slot>);

impl FromValue for Instance {
    fn from_value(value: Value) -> R<Instance> {
        let slot = Gc::<Slot>::from_value(value)?;
        slot.0.as_ref().map(|_| Instance(slot)).ok_or_else(|| error!(TYPE_ERROR, "uninitialized encoding converter"))
    }
}

impl Instance {
    /// Not to be kept while a program's code runs.
    fn converter<'a>(self) -> &'a mut Converter {
        self.0.edit().0.as_mut().expect("it was checked, and stays initialised")
    }

    fn convert_all(self, text: Str, partial: bool) -> R<Str> {
        let converter = self.converter();
        let bytes = converter.convert(text, None, Pace { partial, exact: true, ..Pace::WHOLE })?;
        Ok(Str::new(&bytes, converter.destination().unwrap_or(Encoding::BINARY)))
    }
}

/// The flags among `most` positional arguments, which exclude keywords.
fn given_flags(flags: Option<Value>, keywords: Keywords, least: usize, most: usize) -> R<Option<u32>> {
    match flags.and_then(Value::non_nil) {
        Some(_) if keywords.0.is_some_and(|hash| !hash.is_empty()) => {
            Err(error::arity_error(most + 1, least, Some(most)))
        }
        flags => flags.map(|flags| Ok(flags.to_i64()? as u32)).transpose(),
    }
}

fn open_given(source: Value, destination: Value, flags: Option<Value>, keywords: Keywords) -> R<Converter> {
    let flags = given_flags(flags, keywords, 2, 3)?;
    let options = flags.map_or_else(|| Options::parse(keywords), |flags| Ok(Options::of_flags(flags)))?;
    open(End::of(source)?, End::of(destination)?, options)
}

fn open_along(path: Array) -> R<Converter> {
    let mut legs = Vec::new();
    for entry in path.iter() {
        let Some(pair) = entry.try_to_ary()? else {
            let name = entry.to_str()?;
            legs.push(
                decorator_named(name.bytes()).ok_or_else(|| error!(ARGUMENT_ERROR, "decoration failed: {name}"))?,
            );
            continue;
        };
        let &[source, destination] = pair.as_slice() else {
            bail!(ARGUMENT_ERROR, "not a 2-element array in convpath")
        };
        let (source, destination) = (End::of(source)?, End::of(destination)?);
        match open(source, destination, Options::default()).map_err(|throw| throw.take()) {
            Ok(part) => legs.extend(part.legs()),
            Err(_) => bail!(ARGUMENT_ERROR, "adding conversion failed: {} to {}", source.name(), destination.name()),
        }
    }
    Converter::along(legs, Options::default()).ok_or_else(|| error!(ARGUMENT_ERROR, "adding conversion failed"))
}

#[ruby("Encoding::Converter#initialize")]
fn initialize(
    this: Gc<Slot>,
    source: Value,
    destination: Option<Value>,
    flags: Option<Value>,
    keywords: Keywords,
) -> R {
    if this.0.is_some() {
        bail!(TYPE_ERROR, "already initialized");
    }
    this.edit().0 = Some(match destination {
        Some(destination) => open_given(source, destination, flags, keywords)?,
        None => open_along(source.try_to_ary()?.ok_or_else(|| error::arity_error(1, 2, Some(3)))?)?,
    });
    Ok(this.value())
}

#[ruby("Encoding::Converter.asciicompat_encoding")]
fn ascii_counterpart(_: Value, encoding: Value) -> R<Option<Encoding>> {
    Ok(if let End::Known(encoding) = End::of(encoding)? { route::ascii_counterpart(encoding) } else { None })
}

fn path_of(converter: &Converter) -> Array {
    let entry = |leg| match leg {
        Leg::Between(from, to) => Array::pair(from, to).value(),
        Leg::Decorator(decorator) => Str::ascii(decorator.name).value(),
    };
    converter.legs().map(entry).collect()
}

#[ruby("Encoding::Converter.search_convpath")]
fn search_path(_: Value, source: Value, destination: Value, flags: Option<Value>, keywords: Keywords) -> R<Array> {
    open_given(source, destination, flags, keywords).map(|converter| path_of(&converter))
}

#[ruby("Encoding::Converter#convpath")]
fn path(this: Instance) -> Array {
    path_of(this.converter())
}

#[ruby("Encoding::Converter#source_encoding")]
fn source_encoding(this: Instance) -> Option<Encoding> {
    this.converter().source()
}

#[ruby("Encoding::Converter#destination_encoding")]
fn destination_encoding(this: Instance) -> Option<Encoding> {
    this.converter().destination()
}

#[ruby("Encoding::Converter#inspect")]
fn inspect(this: Gc<Slot>) -> Str {
    let description = |converter: &Converter| {
        let [source, destination] =
            [converter.source(), converter.destination()].map(|it| it.map_or("", Encoding::name));
        match converter.legs().next() {
            Some(Leg::Decorator(only)) if source.is_empty() && converter.flags == 0 => only.name.into(),
            _ => describe(source, destination, converter.flags),
        }
    };
    let description = this.0.as_ref().map_or("uninitialized".into(), description);
    Str::utf8(&format!("#<{}: {description}>", this.value().class()))
}

#[ruby("Encoding::Converter#==")]
fn equals(this: Instance, other: Value) -> Option<bool> {
    let other = other.cast::<Gc<Slot>>()?;
    Some(this.0.0.as_ref().zip(other.0.as_ref()).is_some_and(|(ours, theirs)| {
        ours.flags == theirs.flags && ours.replacement() == theirs.replacement() && ours.legs().eq(theirs.legs())
    }))
}

#[ruby("Encoding::Converter#replacement")]
fn replacement(this: Instance) -> Str {
    let (bytes, encoding) = this.converter().replacement();
    Str::new(bytes, encoding)
}

#[ruby("Encoding::Converter#replacement=")]
fn set_replacement(this: Instance, text: Str) -> R<Str> {
    let text = checked_replacement(text)?;
    if this.converter().set_replacement(text.bytes(), text.encoding()).is_none() {
        bail!((class::expect("Encoding::UndefinedConversionError")), "replacement character setup failed");
    }
    Ok(text)
}

#[ruby("Encoding::Converter#insert_output")]
fn insert_output(this: Instance, text: Str) -> R<()> {
    let converter = this.converter();
    if converter.insert(text.bytes(), text.encoding()).is_some() {
        return Ok(());
    } else if let Some(wanted) = converter.insertion_encoding() {
        // This raises the reason.
        Converter::open(Some((text.encoding(), wanted)), Options::default())?.convert(text, None, Pace::WHOLE)?;
    }
    bail!(ARGUMENT_ERROR, "too big string")
}

#[ruby("Encoding::Converter#putback")]
fn put_back(this: Instance, limit: Option<Value>) -> R<Str> {
    let limit = limit.and_then(Value::non_nil).map(Value::to_i64).transpose()?;
    let bytes = this.converter().put_back(limit.map_or(usize::MAX, |limit| limit.max(0) as usize));
    Ok(Str::new(&bytes, this.converter().source().unwrap_or(Encoding::BINARY)))
}

fn status_name(status: Status) -> Id {
    match status {
        Status::Invalid => id!("invalid_byte_sequence"),
        Status::Incomplete => id!("incomplete_input"),
        Status::Undefined => id!("undefined_conversion"),
        Status::OutputFull => id!("destination_buffer_full"),
        Status::InputEmpty => id!("source_buffer_empty"),
        Status::AfterOutput => id!("after_output"),
        Status::Finished => id!("finished"),
    }
}

#[ruby("Encoding::Converter#primitive_errinfo")]
fn error_info(this: Instance) -> Array {
    let converter = this.converter();
    let details = converter.fault.as_ref().map_or([Value::NIL; 4], |fault| {
        let (from, to) = (Str::ascii(&step_name(fault.from)), Str::ascii(&step_name(fault.to)));
        [from, to, Str::binary(&fault.bytes), Str::binary(&fault.again)].map(Str::value)
    });
    [status_name(converter.status).into()].into_iter().chain(details).collect()
}

#[ruby("Encoding::Converter#last_error")]
fn last_error(this: Instance) -> R<Option<Value>> {
    let converter = this.converter();
    converter.fault.as_ref().map(|fault| fault.exception(converter)).transpose()
}

#[ruby("Encoding::Converter#convert")]
fn convert(this: Instance, text: Str) -> R<Str> {
    let converted = this.convert_all(text, true)?;
    if this.converter().status == Status::Finished {
        bail!(ARGUMENT_ERROR, "converter already finished");
    }
    Ok(converted)
}

#[ruby("Encoding::Converter#finish")]
fn finish(this: Instance) -> R<Str> {
    this.convert_all(Str::binary(b""), false)
}

fn byte_count(given: Option<Value>, name: &str) -> R<Option<usize>> {
    let count = given.and_then(Value::non_nil).map(Value::to_i64).transpose()?;
    count.map(|count| usize::try_from(count).map_err(|_| error!(ARGUMENT_ERROR, "negative output_{name}"))).transpose()
}

#[ruby("Encoding::Converter#primitive_convert")]
fn convert_some(
    this: Instance,
    source: Value,
    destination: Value,
    offset: Option<Value>,
    size: Option<Value>,
    flags: Option<Value>,
    keywords: Keywords,
) -> R<Id> {
    let (offset, room) = (byte_count(offset, "byteoffset")?, byte_count(size, "bytesize")?);
    let flags = given_flags(flags, keywords, 2, 5)?;
    let has = |bit, name| flags.map_or(keywords.get(name).is_some_and(Value::is_truthy), |flags| flags & bit != 0);
    let partial = has(flag::PARTIAL_INPUT, id!("partial_input"));
    let after_output = has(flag::AFTER_OUTPUT, id!("after_output"));
    let (destination, source) = (destination.to_str()?, source.non_nil().map(Value::to_str).transpose()?);
    source.into_iter().chain([destination]).try_for_each(Str::check_mutable)?;
    let offset = offset.unwrap_or(destination.len());
    if offset > destination.len() {
        bail!(ARGUMENT_ERROR, "output_byteoffset too big");
    }
    let (converter, mut input, mut out) = (this.converter(), source.map_or(&[][..], Str::bytes), Vec::new());
    let status = converter.run(
        &mut input,
        &mut out,
        Pace { partial, after_output, room: room.unwrap_or(usize::MAX), exact: true },
    );
    if let Some(source) = source {
        source.assign(source.part(source.len() - input.len(), input.len()));
    }
    destination.resize(offset.min(destination.len()));
    destination.push_bytes(&out);
    destination.set_encoding(converter.destination().unwrap_or(destination.encoding()));
    Ok(status_name(status))
}
