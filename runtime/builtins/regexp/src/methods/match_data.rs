//! MatchData.

use super::{construct, describe};
use crate::{Match, Regexp};
use tancho_vm::{Array, Gc, Hash, Keywords, R, Range, Str, Value, bail, hashing, id, ruby, send};

type MatchData = Gc<Match>;

#[ruby("MatchData#[]")]
fn index(this: MatchData, key: Value, length: Option<Value>) -> R {
    if let Some(length) = length.and_then(Value::non_nil) {
        send(this.texts(0), id!("[]").closed(), &[key, length])
    } else if key.is_fixnum() || key.is_symbol() || key.is::<Str>() {
        Ok(this.group_by(key)?.map(|range| this.slice(range)).into())
    } else {
        send(this.texts(0), id!("[]").closed(), &[key])
    }
}

#[ruby("MatchData#values_at")]
fn values_at(this: MatchData, keys: &[Value]) -> R<Array> {
    let values = Array::new();
    for &key in keys {
        if Range::of(key).is_some() {
            values.extend(send(this.texts(0), id!("values_at").closed(), &[key])?.to_ary()?.as_slice());
        } else {
            values.push(this.group_by(key)?.map(|range| this.slice(range)));
        }
    }
    Ok(values)
}

#[ruby("MatchData#to_a")]
fn to_a(this: MatchData) -> Array {
    this.texts(0)
}

#[ruby("MatchData#captures", "MatchData#deconstruct")]
fn captures(this: MatchData) -> Array {
    this.texts(1)
}

#[ruby("MatchData#names")]
fn names(this: MatchData) -> R<Array> {
    Ok(this.names()?.map(|(name, _)| name).collect())
}

fn capture_table(this: MatchData, symbolize: bool) -> R<Hash> {
    let table = Hash::new();
    for (name, number) in this.names()? {
        table.insert(if symbolize { name.to_symbol()? } else { name.value() }, this.text(number))?;
    }
    Ok(table)
}

#[ruby("MatchData#named_captures")]
fn named_captures(this: MatchData, keywords: Keywords) -> R<Hash> {
    let [symbolize] = keywords.only([id!("symbolize_names")])?;
    capture_table(this, symbolize.is_some_and(Value::is_truthy))
}

#[ruby("MatchData#deconstruct_keys")]
fn deconstruct_keys(this: MatchData, keys: Value) -> R<Hash> {
    let (all, chosen) = (capture_table(this, true)?, Hash::new());
    if keys.is_nil() {
        return Ok(all);
    }
    let keys: Array = keys.cast().ok_or_else(|| keys.wrong_type("Array"))?;
    for key in keys.iter().take_while(|_| keys.len() <= all.len()) {
        if !key.is_symbol() {
            return Err(key.wrong_type("Symbol"));
        }
        let Some(text) = all.get_immediate(key) else { break };
        chosen.insert(key, text)?;
    }
    Ok(chosen)
}

#[ruby("MatchData#size", "MatchData#length")]
fn size(this: MatchData) -> usize {
    this.group_count()
}

#[ruby("MatchData#to_s")]
fn to_s(this: MatchData) -> Option<Str> {
    this.text(0)
}

#[ruby("MatchData#pre_match")]
fn pre_match(this: MatchData) -> Str {
    this.before()
}

#[ruby("MatchData#post_match")]
fn post_match(this: MatchData) -> Str {
    this.after()
}

#[ruby("MatchData#string")]
fn string(this: MatchData) -> Str {
    this.subject
}

#[ruby("MatchData#regexp")]
fn regexp(this: MatchData) -> R<Regexp> {
    if let Some(needle) = this.pattern.cast::<Str>() {
        let regexp = Regexp::new(describe::escape(needle), 0)?;
        this.edit().pattern = regexp.value();
    }
    Regexp::coerce(this.pattern)
}

/// The bytes of a group that must exist.
fn existing_group(this: MatchData, key: Value) -> R<Option<std::ops::Range<usize>>> {
    let number = this.number_of_name(key)?.map_or_else(|| key.to_i64(), |number| Ok(number as i64))?;
    if !(0..this.group_count() as i64).contains(&number) {
        bail!(INDEX_ERROR, "index {number} out of matches");
    }
    Ok(this.group(number as usize))
}

#[ruby("MatchData#bytebegin")]
fn byte_begin(this: MatchData, key: Value) -> R<Option<usize>> {
    Ok(existing_group(this, key)?.map(|range| range.start))
}

#[ruby("MatchData#byteend")]
fn byte_end(this: MatchData, key: Value) -> R<Option<usize>> {
    Ok(existing_group(this, key)?.map(|range| range.end))
}

#[ruby("MatchData#byteoffset")]
fn byte_offset(this: MatchData, key: Value) -> R<Array> {
    let (start, end) = existing_group(this, key)?.map(|range| (range.start, range.end)).unzip();
    Ok(Array::pair(start, end))
}

#[ruby("MatchData#begin")]
fn begin(this: MatchData, key: Value) -> R<Option<usize>> {
    Ok(byte_begin(this, key)?.map(|offset| this.char_offset(offset)))
}

#[ruby("MatchData#end")]
fn end(this: MatchData, key: Value) -> R<Option<usize>> {
    Ok(byte_end(this, key)?.map(|offset| this.char_offset(offset)))
}

fn char_offsets(this: MatchData, key: Value) -> R<Option<(usize, usize)>> {
    Ok(existing_group(this, key)?.map(|range| (this.char_offset(range.start), this.char_offset(range.end))))
}

#[ruby("MatchData#offset")]
fn offset(this: MatchData, key: Value) -> R<Array> {
    let (start, end) = char_offsets(this, key)?.unzip();
    Ok(Array::pair(start, end))
}

#[ruby("MatchData#match")]
fn group_text(this: MatchData, key: Value) -> R<Option<Str>> {
    Ok(existing_group(this, key)?.map(|range| this.slice(range)))
}

#[ruby("MatchData#match_length")]
fn match_length(this: MatchData, key: Value) -> R<Option<usize>> {
    Ok(char_offsets(this, key)?.map(|(start, end)| end - start))
}

#[ruby("MatchData#==", "MatchData#eql?")]
fn equals(this: MatchData, other: Value) -> R<bool> {
    let Some(other) = other.cast::<MatchData>() else { return Ok(false) };
    Ok(this.subject.equals(other.subject)
        && construct::equals(regexp(this)?, regexp(other)?.value())?
        && (0..this.group_count()).all(|number| this.group(number) == other.group(number)))
}

#[ruby("MatchData#hash")]
fn hash(this: MatchData) -> R<i64> {
    let place = hashing::hash_bytes(&this.range().start.to_ne_bytes());
    Ok(this.subject.hash_code() ^ construct::hash(regexp(this)?)? >> 1 ^ place >> 2)
}

#[ruby("MatchData#dup")]
fn dup(this: MatchData) -> Value {
    let copy = this.to_data();
    copy.copy_ivars_from(this.value());
    copy
}

#[ruby("MatchData#clone")]
fn clone(this: MatchData, keywords: Keywords) -> R {
    let [freeze] = keywords.only([id!("freeze")])?;
    let frozen = freeze.and_then(Value::non_nil).map_or(this.value().is_frozen(), Value::is_truthy);
    Ok(if frozen { dup(this).freeze() } else { dup(this) })
}

#[ruby("MatchData#inspect")]
fn inspect(this: MatchData) -> R<Str> {
    let (out, names) = (Str::utf8("#<MatchData"), &regexp(this)?.pattern()?.tree.names);
    for number in 0..this.group_count() {
        out.push_str(" ");
        if number > 0 {
            match names.iter().find(|known| known.groups.contains(&number)) {
                Some(known) => out.push_bytes(&known.name),
                None => out.push_str(&number.to_string()),
            }
            out.push_str(":");
        }
        out.append(send(Value::from(this.text(number)), id!("inspect").closed(), &[])?.to_str()?)?;
    }
    out.push_str(">");
    Ok(out)
}
