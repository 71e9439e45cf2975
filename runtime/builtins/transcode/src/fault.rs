//! Bytes that a step refused, and the exception that tells of them.

use crate::route::Leg;
use crate::{Converter, Status};
use tancho_vm::{Encoding, R, Str, Throw, Value, class, error, id, send};

pub struct Fault {
    pub status: Status,
    /// The two sides of the step.
    pub from: Encoding,
    pub to: Encoding,
    pub bytes: Vec<u8>,
    /// What the step looked at beyond them, and will read again.
    pub again: Vec<u8>,
}

/// Ruby's converters spell some names in capitals, and its messages show it.
pub fn step_name(encoding: Encoding) -> String {
    match encoding.name() {
        "Windows-31J" => encoding.name().into(),
        name @ ("SJIS-DoCoMo" | "SJIS-KDDI") => name.to_ascii_uppercase(),
        name if name.starts_with("Windows-") || name.starts_with("mac") => name.to_ascii_uppercase(),
        name => name.into(),
    }
}

pub fn not_found(description: String) -> Throw {
    error!((class::expect("Encoding::ConverterNotFoundError")), "code converter not found ({description})")
}

fn dump(bytes: &[u8]) -> R<Str> {
    send(Str::binary(bytes), id!("dump").closed(), &[])?.to_str()
}

impl Fault {
    pub fn exception(&self, converter: &Converter) -> R {
        let (from, to) = (step_name(self.from), step_name(self.to));
        let (class, message) = match self.status {
            Status::Undefined => ("Encoding::UndefinedConversionError", self.undefined_message(converter)?),
            _ => {
                let start = if self.status == Status::Incomplete { "incomplete " } else { "" };
                let next =
                    if self.again.is_empty() { "".into() } else { format!(" followed by {}", dump(&self.again)?) };
                ("Encoding::InvalidByteSequenceError", format!("{start}{}{next} on {from}", dump(&self.bytes)?))
            }
        };
        let exception = error::new(class::expect(class), Str::ascii(&message));
        let details: [(_, Value); _] = [
            (id!("%source"), self.from.into()),
            (id!("%destination"), self.to.into()),
            (id!("%source_name"), Str::ascii(&from).into()),
            (id!("%destination_name"), Str::ascii(&to).into()),
            (id!("%bytes"), Str::binary(&self.bytes).into()),
            (id!("%again"), (!self.again.is_empty()).then(|| Str::binary(&self.again)).into()),
            (id!("%incomplete"), (self.status == Status::Incomplete).into()),
        ];
        details.into_iter().for_each(|(name, value)| exception.init_ivar(name, value));
        Ok(exception)
    }

    fn undefined_message(&self, converter: &Converter) -> R<String> {
        let shown = match self.from.decode(&self.bytes) {
            Some((code, _)) if self.from == Encoding::UTF_8 => format!("U+{code:04X}"),
            _ => dump(&self.bytes)?.to_string(),
        };
        let (from, to) = (step_name(self.from), step_name(self.to));
        let [source, destination] =
            [converter.source(), converter.destination()].map(|it| it.map_or("", Encoding::name));
        if from == source && to == destination {
            return Ok(format!("{shown} from {from} to {to}"));
        }
        let stops: Vec<String> = converter.legs().filter_map(Leg::encodings).map(|(_, to)| step_name(to)).collect();
        Ok(format!("{shown} to {to} in conversion from {source} to {}", stops.join(" to ")))
    }
}
