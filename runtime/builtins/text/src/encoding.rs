//! The Encoding class.

use tancho_vm::builtin::FromValue;
use tancho_vm::class::{self, Allocator, constants};
use tancho_vm::{Array, Body, Encoding, Hash, Id, R, Str, Value, Visibility, bail, id, ruby, send};

/// The aliases whose meaning depends on the process.
const SETTINGS: [&str; 4] = ["locale", "external", "filesystem", "internal"];

pub fn init() {
    class::ENCODING.set_allocator(Allocator::Undefined);
    for class in [class::ENCODING, class::SYMBOL] {
        class.metaclass().define(id!("new"), Body::Undefined, Visibility::Public);
    }
    Encoding::locale();
    let mut spelling = Vec::new();
    for encoding in Encoding::all() {
        let define =
            |name: &[u8]| constants::define(*class::ENCODING, Id::intern(name, Encoding::US_ASCII.0), encoding.value());
        for name in encoding.names().iter().filter(|name| name.starts_with(char::is_alphabetic)) {
            spelling.clear();
            spelling.extend(name.bytes().map(|byte| if byte.is_ascii_alphanumeric() { byte } else { b'_' }));
            spelling[0].make_ascii_uppercase();
            define(&spelling);
            if spelling.iter().any(u8::is_ascii_lowercase) {
                spelling.make_ascii_uppercase();
                define(&spelling);
            }
        }
    }
    constants::define(*class::ENCODING, id!("UNICODE_VERSION"), frozen(tancho_unicode::VERSION).value());
}

fn frozen(name: &str) -> Str {
    Str::ascii(name).deduplicate()
}

#[ruby("Encoding#name", "Encoding#to_s")]
fn name(this: Encoding) -> Str {
    frozen(this.name())
}

fn all_names(encoding: Encoding) -> impl Iterator<Item = &'static str> {
    let settings = SETTINGS.into_iter().filter(move |setting| Encoding::find(setting) == Some(encoding));
    encoding.names().iter().copied().chain(settings)
}

#[ruby("Encoding#names")]
fn names(this: Encoding) -> Array {
    all_names(this).map(frozen).collect()
}

#[ruby("Encoding#inspect")]
fn inspect(this: Encoding) -> Str {
    Str::ascii(&format!("#<Encoding:{this}{}>", if this.is_dummy() { " (dummy)" } else { "" }))
}

#[ruby("Encoding#dummy?")]
fn is_dummy(this: Encoding) -> bool {
    this.is_dummy()
}

#[ruby("Encoding#ascii_compatible?")]
fn is_ascii_compatible(this: Encoding) -> bool {
    this.is_ascii_compatible()
}

#[ruby("Encoding#_dump")]
fn dump(this: Encoding, _depth: Option<Value>) -> Str {
    name(this)
}

#[ruby("Encoding._load")]
fn load(_: Value, name: Value) -> Value {
    name
}

#[ruby("Encoding.list")]
fn list(_: Value) -> Array {
    Encoding::all().collect()
}

#[ruby("Encoding.name_list")]
fn name_list(_: Value) -> Array {
    Encoding::all().flat_map(Encoding::names).copied().chain(SETTINGS).map(frozen).collect()
}

#[ruby("Encoding.aliases")]
fn aliases(_: Value) -> R<Hash> {
    let aliases = Hash::new();
    for encoding in Encoding::all() {
        all_names(encoding).skip(1).try_for_each(|alias| aliases.insert(frozen(alias), name(encoding)))?;
    }
    Ok(aliases)
}

#[ruby("Encoding.find")]
fn find(_: Value, name: Value) -> R<Option<Encoding>> {
    let name = if Encoding::of(name).is_some() { name } else { name.to_str()?.value() };
    if name.cast::<Str>().is_some_and(|name| name.bytes().eq_ignore_ascii_case(b"internal")) {
        return Ok(Encoding::default_internal());
    }
    Encoding::from_value(name).map(Some)
}

/// The encoding of an object that has one.
fn encoding_of(object: Value) -> R<Option<Encoding>> {
    Ok(if let Some(text) = object.cast::<Str>() {
        Some(text.encoding())
    } else if object.is_symbol() || object.is_a(class::REGEXP) {
        Encoding::of(send(object, id!("encoding").closed(), &[])?)
    } else if object.is_a(class::IO) {
        let internal = Encoding::of(send(object, id!("internal_encoding").closed(), &[])?);
        internal.or(Encoding::of(send(object, id!("external_encoding").closed(), &[])?))
    } else {
        Encoding::of(object)
    })
}

#[ruby("Encoding.compatible?")]
fn compatible(_: Value, first: Value, second: Value) -> R<Option<Encoding>> {
    let Some((ours, theirs)) = encoding_of(first)?.zip(encoding_of(second)?) else { return Ok(None) };
    Ok(match (first.cast::<Str>(), second.cast::<Str>()) {
        (Some(first), Some(second)) => first.compatible_encoding(second),
        (_, second) if ours == theirs || second.is_some_and(Str::is_empty) => Some(ours),
        _ if !ours.is_ascii_compatible() || !theirs.is_ascii_compatible() => None,
        (_, None) if theirs == Encoding::US_ASCII => Some(ours),
        (None, _) if ours == Encoding::US_ASCII => Some(theirs),
        (Some(text), _) | (_, Some(text)) => text.is_ascii().then_some(theirs),
        (None, None) => None,
    })
}

#[ruby("Encoding.default_external")]
fn default_external(_: Value) -> Encoding {
    Encoding::default_external()
}

#[ruby("Encoding.default_internal")]
fn default_internal(_: Value) -> Option<Encoding> {
    Encoding::default_internal()
}

fn warn_of_setting(name: &str) -> R<()> {
    if tancho_vm::vm().verbose != Value::TRUE {
        return Ok(());
    }
    tancho_vm::warning::verbose(format!("setting Encoding.{name}"))
}

#[ruby("Encoding.default_external=")]
fn set_default_external(_: Value, encoding: Value) -> R {
    warn_of_setting("default_external")?;
    if encoding.is_nil() {
        bail!(ARGUMENT_ERROR, "default external can not be nil");
    }
    Encoding::set_default_external(Encoding::from_value(encoding)?);
    Ok(encoding)
}

#[ruby("Encoding.default_internal=")]
fn set_default_internal(_: Value, encoding: Value) -> R {
    warn_of_setting("default_internal")?;
    Encoding::set_default_internal(encoding.non_nil().map(Encoding::from_value).transpose()?);
    Ok(encoding)
}

#[ruby("Encoding.locale_charmap")]
fn locale_charmap(_: Value) -> Str {
    Str::ascii(if Encoding::locale() == Encoding::US_ASCII { "ANSI_X3.4-1968" } else { Encoding::locale().name() })
}

#[ruby("Primitive::Encodings.at")]
fn encoding_at(_: Value, index: i64) -> Option<Encoding> {
    Encoding::all().nth(index as usize)
}

#[ruby("Primitive::Encodings.index")]
fn encoding_index(_: Value, encoding: Encoding) -> u8 {
    encoding.0
}

/// Whether `require` takes this name, such as "enc/utf_16le", for an encoding or converter. All are built in.
#[ruby("Primitive::Encodings.feature?")]
fn is_feature(_: Value, name: Str) -> bool {
    const CONVERTERS: &str = "big5 cesu_8 chinese ebcdic emoji emoji_iso2022_kddi emoji_sjis_docomo emoji_sjis_kddi \
        emoji_sjis_softbank escape gb18030 gbk iso2022 japanese japanese_euc japanese_sjis korean single_byte transdb \
        utf8_mac utf_16_32";
    let name = name.to_text();
    let names = |stem, encoding: Encoding| encoding.name().to_ascii_lowercase().replace('-', "_") == stem;
    match (name.strip_prefix("enc/trans/"), name.strip_prefix("enc/")) {
        (Some(stem), _) => CONVERTERS.split(' ').any(|known| known == stem),
        (_, Some(stem)) => stem == "encdb" || Encoding::all().any(|encoding| names(stem, encoding)),
        _ => false,
    }
}
