//! Symbol's methods. Most are those of its name.

use crate::string::{compare, inspect, search, slice, successor};
use std::cell::OnceCell;
use tancho_vm::{Array, Encoding, Id, Proc, R, Str, Value, heap, ruby};

/// Looks in a direct-mapped table of symbols and their objects, which is small so that symbols can be collected.
#[inline]
fn cached(table: &OnceCell<Array>, name: Id, make: impl FnOnce() -> Value) -> Value {
    const ENTRIES: usize = 1024;
    let table = *table.get_or_init(|| heap::keep_forever(Array::new()));
    let slot = name.index() % ENTRIES * 2;
    if table.get(slot) != Some(name.into()) {
        table.set(slot + 1, make());
        table.set(slot, name);
    }
    table.at(slot as i64 + 1)
}

#[ruby("Symbol.all_symbols")]
fn all_symbols(_: Value) -> Array {
    // Room is made first, since a collection could free some of the names.
    let all = Array::with_capacity(Id::all().len());
    Id::all().into_iter().filter(|name| name.kind() != tancho_vm::IdKind::Hidden).for_each(|name| all.push(name));
    all
}

#[ruby("Symbol#==", "Symbol#===", intrinsic = ObjectOp::Identical)]
fn equal(this: Value, other: Value) -> bool {
    this == other
}

#[ruby("Symbol#<=>")]
fn compare(this: Id, other: Value) -> Option<i64> {
    let other = other.as_symbol()?;
    Some(this.bytes().cmp(&other.bytes()).then_with(|| this.encoding_index().cmp(&other.encoding_index())) as i64)
}

#[ruby("Symbol#casecmp")]
fn casecmp(this: Id, other: Value) -> R<Option<i64>> {
    other.as_symbol().map_or(Ok(None), |other| compare::casecmp(this.into(), Str::from(other).value()))
}

#[ruby("Symbol#casecmp?")]
fn equals_when_folded(this: Id, other: Value) -> R<Option<bool>> {
    other.as_symbol().map_or(Ok(None), |other| compare::equals_when_folded(this.into(), Str::from(other).value()))
}

#[ruby("Symbol#to_s", "Symbol#id2name")]
fn to_s(this: Id) -> Str {
    Str::of_symbol(this)
}

#[ruby("Symbol#name")]
fn name(this: Id) -> Value {
    tancho_vm::shared!(static NAMES: OnceCell<Array> = const { OnceCell::new() });
    NAMES.with(|cache| cached(cache, this, || Str::from(this).deduplicate().value()))
}

#[ruby("Symbol#to_sym", "Symbol#intern")]
fn to_sym(this: Value) -> Value {
    this
}

#[ruby("Symbol#to_proc")]
fn to_proc(this: Id) -> Value {
    tancho_vm::shared!(static PROCS: OnceCell<Array> = const { OnceCell::new() });
    PROCS.with(|cache| cached(cache, this, || Proc::of_symbol(this).value()))
}

#[ruby("Symbol#size", "Symbol#length")]
fn size(this: Id) -> usize {
    Str::from(this).char_count()
}

#[ruby("Symbol#empty?")]
fn is_empty(this: Id) -> bool {
    this.bytes().is_empty()
}

#[ruby("Symbol#encoding")]
fn encoding(this: Id) -> Encoding {
    Encoding(this.encoding_index())
}

#[ruby("Symbol#[]", "Symbol#slice")]
fn part(this: Id, index: Value, second: Option<Value>) -> R<Option<Str>> {
    slice::slice(this.into(), index, second)
}

#[ruby("Symbol#start_with?")]
fn starts_with(this: Id, prefixes: &[Value]) -> R<bool> {
    search::starts_with(this.into(), prefixes)
}

#[ruby("Symbol#end_with?")]
fn ends_with(this: Id, suffixes: &[Value]) -> R<bool> {
    search::ends_with(this.into(), suffixes)
}

#[ruby("Symbol#succ", "Symbol#next")]
fn succ(this: Id) -> R {
    successor::successor(this.into()).to_symbol()
}

const OPERATORS: &str = "+ - * / % ** +@ -@ ~ ! != !~ == === =~ < <= <=> << > >= >> & | ^ [] []= `";

/// Whether `:name` can be written without quotes.
fn is_plain(name: Str) -> bool {
    let encoding = name.encoding();
    let is_word_char = |bytes: &[u8]| match encoding.decode(bytes) {
        Some((code @ 0x80.., _)) => inspect::is_printable(code, encoding),
        _ => bytes[0] == b'_' || bytes[0].is_ascii_alphanumeric(),
    };
    let is_word = |word: &[u8]| {
        word.first().is_some_and(|first| !first.is_ascii_digit()) && encoding.chars(word).all(is_word_char)
    };
    (name.is_ascii() || encoding == Encoding::for_inspect())
        && match name.bytes() {
            [b'$', special] if b"~*$?!@/\\;,.=:<>\"&`'+0".contains(special) => true,
            [b'$', b'1'..=b'9', digits @ ..] => digits.iter().all(u8::is_ascii_digit),
            [b'$', b'-', option @ ..] => encoding.chars(option).count() == 1 && is_word_char(option),
            [b'@', b'@', word @ ..] | [b'@' | b'$', word @ ..] => is_word(word),
            [word @ .., b'?' | b'!' | b'='] if is_word(word) => true,
            other => is_word(other) || OPERATORS.split(' ').any(|operator| operator.as_bytes() == other),
        }
}

#[ruby("Symbol#inspect")]
fn inspect_symbol(this: Id) -> Str {
    let name = Str::from(this);
    let shown = if is_plain(name) { name } else { inspect::inspect(name) };
    shown.splice(0, 0, b":");
    shown
}
