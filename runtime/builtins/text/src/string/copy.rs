//! Making, copying, replacing and freezing strings.

use tancho_vm::builtin::FromValue;
use tancho_vm::{Encoding, Keywords, R, Str, Value, class, id, ruby, send};

/// Unlike `malloc`, the heap makes room that is never used cost memory, and growing later is cheap.
const MOST_RESERVED: usize = 4096;

#[ruby("String#initialize")]
fn initialize(this: Str, source: Option<Value>, keywords: Keywords) -> R<Str> {
    if let Some(source) = source {
        replace(this, source)?;
    }
    if keywords.0.is_some() {
        let [encoding, capacity] = keywords.only([id!("encoding"), id!("capacity")])?;
        if let Some(capacity) = capacity.and_then(Value::non_nil) {
            let capacity = capacity.to_i64()?.max(0) as usize;
            this.check_mutable()?;
            Str::check_len(capacity)?;
            this.reserve(capacity.min(MOST_RESERVED).saturating_sub(this.len()));
        }
        if let Some(encoding) = encoding.and_then(Value::non_nil) {
            let encoding = Encoding::from_value(encoding)?;
            this.check_mutable()?;
            this.set_encoding(encoding);
        }
    }
    Ok(this)
}

#[ruby("String.try_convert")]
fn try_convert(_: Value, object: Value) -> R<Option<Str>> {
    object.try_to_str()
}

#[ruby("String#replace", "String#initialize_copy")]
fn replace(this: Str, other: Value) -> R<Str> {
    this.check_frozen()?;
    let other = other.to_str()?;
    this.check_mutable()?;
    Ok(this.assign(other))
}

#[ruby("String#clear")]
fn clear(this: Str) -> R<Str> {
    this.check_mutable()?;
    this.resize(0);
    Ok(this.set_code_range(None))
}

/// A direct instance of String without instance variables.
#[inline(always)]
fn is_bare(this: Str) -> bool {
    this.class_id() == class::STRING
        && (!this.header().is_some_and(|header| header.has(tancho_vm::heap::Header::SIDE_TABLE))
            || this.all_ivar_names().is_empty())
}

fn copy_with_class(this: Str) -> Str {
    if this.class() == *class::STRING { this.copy() } else { Str::with_class(this.class()).assign(this) }
}

#[ruby("String#dup")]
#[inline]
fn dup(this: Str) -> R<Str> {
    if is_bare(this) { Ok(this.copy()) } else { dup_as_object(this) }
}

#[cold]
fn dup_as_object(this: Str) -> R<Str> {
    let copy = Str::with_class(this.class());
    copy.copy_ivars_from(this.value());
    send(copy, id!("initialize_dup"), &[this.value()])?;
    Ok(copy)
}

#[ruby("String#+@")]
#[inline]
fn unfrozen(this: Str) -> Str {
    if !this.is_frozen() && !this.is_chilled() {
        this
    } else if this.class_id() == class::STRING {
        this.copy()
    } else {
        copy_with_class(this)
    }
}

#[ruby("Primitive::Strings.chilled?")]
fn is_chilled(_: Value, text: Str) -> bool {
    text.is_chilled()
}

#[ruby("String#-@", "String#dedup")]
fn deduplicated(this: Str) -> Str {
    match (is_bare(this), this.is_frozen()) {
        (true, _) => this.frozen_copy().deduplicate(),
        (false, true) => this,
        (false, false) if this.class() == *class::STRING => this.copy().deduplicate(),
        (false, false) => freeze(copy_with_class(this)),
    }
}

#[ruby("String#freeze")]
fn freeze(this: Str) -> Str {
    this.set_chilled(false).freeze();
    this
}

#[ruby("String#to_s", "String#to_str", intrinsic = StringOp::ToString)]
fn to_s(this: Str) -> Str {
    if this.class_id() == class::STRING || this.class() == *class::STRING { this } else { this.copy() }
}

#[ruby("String#to_sym", "String#intern")]
fn to_sym(this: Str) -> R {
    this.to_symbol()
}

/// A plain String that does not change when this one does.
#[ruby("Primitive::Strings.copy")]
fn plain_copy(_: Value, text: Str) -> Str {
    text.copy()
}
