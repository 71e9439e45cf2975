//! Making Regexps, and asking how they were made.

use crate::Regexp;
use crate::engine::repeats_members;
use crate::pattern::{EXTENDED, IGNORE_CASE, MULTILINE, NO_ENCODING};
use crate::regexp::GLOBAL_TIMEOUT;
use std::time::Duration;
use tancho_vm::{Array, Encoding, Hash, Keywords, R, Str, Value, bail, class, hashing, id, ruby, vm};

pub(super) fn warn_about(regexp: Regexp) -> R<()> {
    let (pattern, is_verbose) = (regexp.pattern()?, vm().verbose == Value::TRUE);
    let given = pattern.tree.warnings.iter().filter(|warning| is_verbose || !warning.only_if_verbose);
    let has_duplicates = is_verbose && repeats_members(&pattern.tree.root, pattern.charset);
    for text in
        given.map(|warning| &*warning.text).chain(has_duplicates.then_some("character class has duplicated range"))
    {
        let source = regexp.source()?.to_text().replace('\n', "\\x0a");
        tancho_vm::warning::warn(format!("{text}: /{source}/"))?;
    }
    Ok(())
}

fn parse_options(options: Value) -> R<u32> {
    if let Some(bits) = options.as_fixnum() {
        return Ok(bits as u32);
    } else if let Some(letters) = options.try_to_str()? {
        return letters.bytes().iter().try_fold(0, |bits, letter| match letter {
            b'i' => Ok(bits | IGNORE_CASE),
            b'x' => Ok(bits | EXTENDED),
            b'm' => Ok(bits | MULTILINE),
            _ => bail!(ARGUMENT_ERROR, "unknown regexp option: {letters}"),
        });
    } else if options.is_truthy() && options != Value::TRUE {
        let warning = format!("expected true or false as ignorecase: {}", options.inspect()?);
        tancho_vm::warning::verbose(warning)?;
    }
    Ok(if options.is_truthy() { IGNORE_CASE } else { 0 })
}

#[ruby("Regexp#initialize")]
fn initialize(this: Regexp, source: Value, options: Option<Value>, keywords: Keywords) -> R<Regexp> {
    let [timeout] = keywords.only([id!("timeout")])?;
    let options = options.unwrap_or_default();
    if let Some(model) = Regexp::of(source) {
        if !options.is_nil() {
            tancho_vm::warning::warn("flags ignored")?;
        }
        this.initialize_like(model)?;
    } else {
        let options = parse_options(options)?;
        this.initialize(source.to_str()?, options)?;
        warn_about(this)?;
    }
    this.set_timeout(parse_timeout(timeout.unwrap_or_default())?);
    Ok(this)
}

#[ruby("Regexp#initialize_copy")]
fn initialize_copy(this: Regexp, other: Value) -> R<Regexp> {
    match Regexp::of(other).filter(|_| other.class() == this.value().class()) {
        Some(other) if other == this => Ok(this),
        Some(other) => this.initialize_like(other).map(|()| this),
        None => bail!(TYPE_ERROR, "initialize_copy should take same class object"),
    }
}

/// Initialises an allocated Regexp without calling `initialize`, for Marshal.
#[ruby("Primitive::Regexps.set_up")]
fn initialize_directly(_: Value, regexp: Regexp, source: Str, options: i64) -> R<()> {
    regexp.initialize(source, options as u32)
}

/// The source and options, whatever a subclass has overridden.
#[ruby("Primitive::Regexps.parts")]
fn parts(_: Value, regexp: Regexp) -> R<Array> {
    Ok(Array::pair(regexp.source()?, regexp.options()?))
}

fn parse_timeout(seconds: Value) -> R<Option<Duration>> {
    let Some(given) = seconds.non_nil() else { return Ok(None) };
    let (seconds, longest) = (given.to_f64_leniently()?, Duration::from_nanos(u64::MAX));
    if seconds <= 0.0 {
        bail!(ARGUMENT_ERROR, "invalid timeout: {}", given.to_s()?);
    }
    Ok(Some(Duration::try_from_secs_f64(seconds).map_or(longest, |timeout| timeout.min(longest))))
}

#[ruby("Regexp#timeout")]
fn timeout(this: Regexp) -> R<Option<f64>> {
    this.pattern().map(|_| this.timeout().map(|timeout| timeout.as_secs_f64()))
}

#[ruby("Regexp.timeout")]
fn global_timeout(_: Value) -> Option<f64> {
    GLOBAL_TIMEOUT.get().map(|timeout| timeout.as_secs_f64())
}

#[ruby("Regexp.timeout=")]
fn set_global_timeout(_: Value, seconds: Value) -> R {
    GLOBAL_TIMEOUT.set(parse_timeout(seconds)?);
    Ok(seconds)
}

#[ruby("Regexp.linear_time?")]
fn is_linear_time(_: Value, source: Value, options: Option<Value>, keywords: Keywords) -> R<bool> {
    let regexp = initialize(Regexp::allocate(*class::REGEXP), source, options, keywords)?;
    regexp.pattern().map(|pattern| crate::engine::is_linear(&pattern.tree))
}

#[ruby("Regexp#source")]
fn source(this: Regexp) -> R<Str> {
    this.source().map(Str::copy)
}

#[ruby("Regexp#options")]
fn options(this: Regexp) -> R<u32> {
    this.options()
}

#[ruby("Regexp#casefold?")]
fn is_casefold(this: Regexp) -> R<bool> {
    Ok(this.options()? & IGNORE_CASE != 0)
}

#[ruby("Regexp#fixed_encoding?")]
fn has_fixed_encoding(this: Regexp) -> R<bool> {
    Ok(this.is_initialized() && this.pattern()?.has_fixed_encoding())
}

#[ruby("Regexp#encoding")]
fn encoding(this: Regexp) -> Encoding {
    this.encoding()
}

#[ruby("Regexp#names")]
fn names(this: Regexp) -> R<Array> {
    let pattern = this.pattern()?;
    Ok(pattern.tree.names.iter().map(|known| Str::new(&known.name, pattern.encoding)).collect())
}

#[ruby("Regexp#named_captures")]
fn named_captures(this: Regexp) -> R<Hash> {
    let (pattern, table) = (this.pattern()?, Hash::new());
    for known in &pattern.tree.names {
        table.insert(Str::new(&known.name, pattern.encoding), known.groups.iter().copied().collect::<Array>())?;
    }
    Ok(table)
}

#[ruby("Regexp#==", "Regexp#eql?")]
pub fn equals(this: Regexp, other: Value) -> R<bool> {
    let Some(other) = Regexp::of(other) else { return Ok(false) };
    Ok(this == other
        || (this.options()? ^ other.options()?) & !NO_ENCODING == 0
            && this.encoding() == other.encoding()
            && this.source()?.bytes() == other.source()?.bytes())
}

#[ruby("Regexp#hash")]
pub fn hash(this: Regexp) -> R<i64> {
    Ok(hashing::hash_bytes(this.source()?.bytes()) ^ i64::from(this.options()? & (IGNORE_CASE | EXTENDED | MULTILINE)))
}
