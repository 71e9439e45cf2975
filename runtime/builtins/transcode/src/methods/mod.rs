//! `String#encode` and `Encoding::Converter`.

mod converter;
mod string;

pub use string::{convert, convert_plainly};

use crate::fault::not_found;
use crate::options::describe;
use crate::route::Leg;
use crate::step::decorator::DECORATORS;
use crate::{Converter, Options};
use tancho_vm::{Encoding, R, Str, Value, class};

pub fn init() {
    for name in
        ["Encoding::ConverterNotFoundError", "Encoding::InvalidByteSequenceError", "Encoding::UndefinedConversionError"]
    {
        class::define(name, class::ENCODING_ERROR);
    }
    converter::init();
}

/// One end of a conversion, as a program gave it.
#[derive(Clone, Copy)]
enum End {
    Known(Encoding),
    Unknown(Str),
}

impl End {
    fn of(given: Value) -> R<End> {
        if let Some(encoding) = Encoding::of(given) {
            return Ok(End::Known(encoding));
        }
        let name = given.to_str()?;
        Ok(Encoding::find_by_string(name)?.map_or(End::Unknown(name), End::Known))
    }

    fn name(self) -> String {
        match self {
            End::Known(encoding) => encoding.name().into(),
            End::Unknown(name) => name.to_string(),
        }
    }
}

fn decorator_named(name: &[u8]) -> Option<Leg> {
    DECORATORS.iter().find(|decorator| decorator.name.as_bytes().eq_ignore_ascii_case(name)).map(Leg::Decorator)
}

/// From an empty name, it converts to an empty name or to the name of a decorator.
fn open(source: End, destination: End, options: Options) -> R<Converter> {
    let legs = match (source, destination) {
        (End::Known(source), End::Known(destination)) => return Converter::open(Some((source, destination)), options),
        (End::Unknown(none), End::Unknown(name)) if none.is_empty() && name.is_empty() => Some(Vec::new()),
        (End::Unknown(none), End::Unknown(name)) if none.is_empty() => decorator_named(name.bytes()).map(|it| vec![it]),
        _ => None,
    };
    let converter = legs.and_then(|legs| Converter::along(legs, options));
    converter.ok_or_else(|| not_found(describe(&source.name(), &destination.name(), options.flags)))
}
