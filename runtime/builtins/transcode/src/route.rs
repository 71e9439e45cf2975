//! Which encodings one step converts between, and the way from any to any other.

use crate::Table;
use crate::step::decorator::Decorator;
use crate::step::jis::{Prefixed, Relayout, Unprefixed};
use crate::step::{Step, emoji, gb18030, iso2022, mac, tabled, unicode};
use tancho_vm::Encoding;
use tancho_vm::encoding::Scheme;

/// One entry of `Encoding::Converter#convpath`.
#[derive(Clone, Copy)]
pub enum Leg {
    Between(Encoding, Encoding),
    Decorator(&'static Decorator),
}

impl Leg {
    pub fn encodings(self) -> Option<(Encoding, Encoding)> {
        if let Leg::Between(from, to) = self { Some((from, to)) } else { None }
    }

    pub fn step(self) -> Option<Box<dyn Step>> {
        match self {
            Leg::Between(from, to) => step_between(from, to),
            Leg::Decorator(decorator) => Some((decorator.make)()),
        }
    }
}

impl PartialEq for Leg {
    fn eq(&self, other: &Leg) -> bool {
        match (self, other) {
            (Leg::Decorator(ours), Leg::Decorator(theirs)) => ours.name == theirs.name,
            _ => self.encodings() == other.encodings(),
        }
    }
}

/// The next encoding on the way to UTF-8.
fn nearer_utf8(encoding: Encoding) -> Option<Encoding> {
    Encoding::find(match encoding.name() {
        "UTF-8" => return None,
        "IBM037" => "ISO-8859-1",
        "ISO-2022-JP" => "stateless-ISO-2022-JP",
        "stateless-ISO-2022-JP" => "EUC-JP",
        "CP50220" | "CP50221" => "CP51932",
        "ISO-2022-JP-KDDI" => "stateless-ISO-2022-JP-KDDI",
        "SJIS-KDDI" | "stateless-ISO-2022-JP-KDDI" => "UTF8-KDDI",
        "SJIS-DoCoMo" => "UTF8-DoCoMo",
        "SJIS-SoftBank" => "UTF8-SoftBank",
        _ => return Some(Encoding::UTF_8),
    })
}

/// For an encoding in which decorators cannot work, the neighbour in which they can.
pub fn ascii_counterpart(encoding: Encoding) -> Option<Encoding> {
    let is_unlike_ascii = !encoding.is_ascii_compatible() || encoding.scheme() == Scheme::Cesu8;
    is_unlike_ascii.then(|| nearer_utf8(encoding).filter(|&nearer| step_between(encoding, nearer).is_some()))?
}

/// The legs from one encoding to another. Whether each has a step is still to be seen.
pub fn between(source: Encoding, destination: Encoding) -> Option<Vec<Leg>> {
    let way_to_utf8 = |start| std::iter::successors(Some(start), |&encoding| nearer_utf8(encoding));
    let (mut stops, down): (Vec<_>, Vec<_>) = (way_to_utf8(source).collect(), way_to_utf8(destination).collect());
    let shared = stops.iter().rev().zip(down.iter().rev()).take_while(|(ours, theirs)| ours == theirs).count();
    stops.truncate(stops.len() - shared + 1);
    let turn = stops.len() - 1;
    stops.extend(down.iter().rev().skip(shared));
    if turn > 0 && stops.get(turn + 1).is_some_and(|&after| shortcut(stops[turn - 1], after).is_some()) {
        stops.remove(turn);
    }
    (source != destination).then(|| stops.windows(2).map(|pair| Leg::Between(pair[0], pair[1])).collect())
}

fn boxed(step: impl Step + 'static) -> Option<Box<dyn Step>> {
    Some(Box::new(step))
}

/// A step between two encodings that would otherwise meet at UTF-8.
fn shortcut(from: Encoding, to: Encoding) -> Option<Box<dyn Step>> {
    match (from, to) {
        (Encoding::EUC_JP, Encoding::SHIFT_JIS) => boxed(Relayout::EucToShifted),
        (Encoding::SHIFT_JIS, Encoding::EUC_JP) => boxed(Relayout::ShiftedToEuc),
        _ => boxed(emoji::Exchange::new(from, to)?),
    }
}

fn step_between(from: Encoding, to: Encoding) -> Option<Box<dyn Step>> {
    shortcut(from, to).or_else(|| if nearer_utf8(from) == Some(to) { decoder(from) } else { encoder(to) })
}

/// The step from an encoding towards UTF-8.
fn decoder(encoding: Encoding) -> Option<Box<dyn Step>> {
    match encoding.name() {
        "UTF8-MAC" => boxed(mac::Compose::default()),
        "UTF-16" => boxed(unicode::DecodeMarked { orders: [Scheme::Utf16Be, Scheme::Utf16Le], chosen: None }),
        "UTF-32" => boxed(unicode::DecodeMarked { orders: [Scheme::Utf32Be, Scheme::Utf32Le], chosen: None }),
        _ if encoding.is_unicode() => boxed(unicode::Decode(encoding.scheme())),
        "GB18030" => boxed(gb18030::Decode(Table::of(encoding)?)),
        "IBM037" => boxed(tabled::Reorder { table: Table::of(encoding)?, to_latin_1: true }),
        "ISO-2022-JP" | "ISO-2022-JP-KDDI" => boxed(iso2022::Decode::new(false)),
        "CP50220" | "CP50221" => boxed(iso2022::Decode::new(true)),
        "stateless-ISO-2022-JP" => boxed(Relayout::StatelessToEuc),
        "stateless-ISO-2022-JP-KDDI" => boxed(Unprefixed(tabled::Decode::new(encoding)?)),
        _ => boxed(tabled::Decode::new(encoding)?),
    }
}

/// The step to an encoding from the side of UTF-8.
fn encoder(encoding: Encoding) -> Option<Box<dyn Step>> {
    match encoding.name() {
        "UTF8-MAC" => boxed(mac::Decompose),
        "UTF-16" => boxed(unicode::Encode { scheme: Scheme::Utf16Be, needs_mark: true }),
        "UTF-32" => boxed(unicode::Encode { scheme: Scheme::Utf32Be, needs_mark: true }),
        _ if encoding.is_unicode() => boxed(unicode::Encode { scheme: encoding.scheme(), needs_mark: false }),
        "GB18030" => boxed(gb18030::Encode(Table::of(encoding)?)),
        "IBM037" => boxed(tabled::Reorder { table: Table::of(encoding)?, to_latin_1: false }),
        "ISO-2022-JP" | "ISO-2022-JP-KDDI" => boxed(iso2022::Encode::default()),
        "CP50220" => boxed(iso2022::EncodeMicrosoft::new(Table::of(nearer_utf8(encoding)?))),
        "CP50221" => boxed(iso2022::EncodeMicrosoft::new(None)),
        "stateless-ISO-2022-JP" => boxed(Relayout::EucToStateless),
        "stateless-ISO-2022-JP-KDDI" => boxed(Prefixed(tabled::Encode(Table::of(encoding)?))),
        _ => boxed(tabled::Encode(Table::of(encoding)?)),
    }
}
