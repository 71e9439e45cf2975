//! `sub`, `gsub` and `scan`.

use super::needle::Needle;
use super::template::{self, append_part};
use crate::{Match, record};
use tancho_vm::{Array, Block, CodeRange, Hash, Id, Proc, R, Str, Value, bail, error, id, ruby, send};

#[derive(Clone, Copy)]
enum Replacement {
    Text(Str),
    Template(Str),
    Table(Hash),
    Block(Proc),
}

impl Replacement {
    fn of(argument: Option<Value>, block: Block) -> R<Option<Replacement>> {
        let Some(argument) = argument else { return Ok(block.map(Replacement::Block)) };
        if !argument.is::<Str>()
            && let Some(table) = argument.try_to_hash()?
        {
            return Ok(Some(Replacement::Table(table)));
        }
        let text = argument.to_str()?;
        Ok(Some(if template::has_references(text) { Replacement::Template(text) } else { Replacement::Text(text) }))
    }

    fn runs_ruby(self) -> bool {
        matches!(self, Replacement::Table(_) | Replacement::Block(_))
    }

    #[inline]
    fn append(self, out: Str, found: &Match) -> R<()> {
        let text = match self {
            Replacement::Text(text) => text,
            Replacement::Template(text) => return template::expand(out, text, found),
            Replacement::Table(table) => table.fetch_or_default(found.text(0).into())?.to_s()?,
            Replacement::Block(block) => {
                record(Some(found));
                block.call(&[found.text(0).into()])?.to_s()?
            }
        };
        out.append(text)
    }
}

fn check_unchanged(original: Str, snapshot: Str) -> R<()> {
    if original.len() != snapshot.len() {
        bail!(RUNTIME_ERROR, "string modified");
    }
    Ok(())
}

/// A new String with the first match or every match replaced, unless there is none.
fn replace(this: Str, pattern: Value, replacement: Replacement, every: bool) -> R<Option<Str>> {
    let needle = Needle::of(pattern)?;
    let Some(mut found) = needle.find(this, 0)? else {
        record(None);
        return Ok(None);
    };
    let subject = if replacement.runs_ruby() { this.frozen_copy() } else { this };
    found.subject = subject;
    let (out, mut copied) = (Str::with_capacity(subject.len() + 16, subject.encoding()), 0);
    out.code_range();
    loop {
        append_part(out, subject, copied..found.range().start)?;
        replacement.append(out, &found)?;
        check_unchanged(this, subject)?;
        copied = found.range().end;
        match if every { needle.find_next(subject, &found)? } else { None } {
            Some(next) => found = next,
            None => break,
        }
    }
    append_part(out, subject, copied..subject.len())?;
    record(Some(&found));
    Ok(Some(out))
}

fn replace_in_place(this: Str, pattern: Value, replacement: Replacement, every: bool) -> R {
    let Some(result) = replace(this, pattern, replacement, every)? else { return Ok(Value::NIL) };
    this.check_mutable()?;
    this.splice(0, this.len(), result.bytes());
    Ok(this.set_encoding(result.encoding()).set_code_range(result.known_code_range()).value())
}

fn required_replacement(argument: Option<Value>, block: Block) -> R<Replacement> {
    Replacement::of(argument, block)?.ok_or_else(|| error::arity_error(1, 2, Some(2)))
}

fn enumerator(this: Str, method: Id, pattern: Value) -> R {
    send(this, id!("to_enum").closed(), &[method.into(), pattern])
}

#[ruby("String#sub")]
fn sub(this: Str, pattern: Value, argument: Option<Value>, block: Block) -> R<Str> {
    Ok(replace(this, pattern, required_replacement(argument, block)?, false)?.unwrap_or_else(|| this.copy()))
}

#[ruby("String#sub!")]
fn sub_in_place(this: Str, pattern: Value, argument: Option<Value>, block: Block) -> R {
    this.check_mutable()?;
    replace_in_place(this, pattern, required_replacement(argument, block)?, false)
}

#[ruby("String#gsub")]
fn gsub(this: Str, pattern: Value, argument: Option<Value>, block: Block) -> R {
    let Some(replacement) = Replacement::of(argument, block)? else { return enumerator(this, id!("gsub"), pattern) };
    Ok(replace(this, pattern, replacement, true)?.unwrap_or_else(|| this.copy()).value())
}

#[ruby("String#gsub!")]
fn gsub_in_place(this: Str, pattern: Value, argument: Option<Value>, block: Block) -> R {
    this.check_mutable()?;
    let Some(replacement) = Replacement::of(argument, block)? else { return enumerator(this, id!("gsub!"), pattern) };
    replace_in_place(this, pattern, replacement, true)
}

#[ruby("String#scan")]
fn scan(this: Str, pattern: Value, block: Block) -> R {
    let needle = Needle::of(pattern)?;
    if this.code_range() == CodeRange::Broken {
        bail!(ARGUMENT_ERROR, "invalid byte sequence in {}", this.encoding());
    }
    let (subject, results) = (if block.is_some() { this.frozen_copy() } else { this }, Array::new());
    let (mut next, mut last) = (needle.find(subject, 0)?, None);
    while let Some(found) = &next {
        let result = if found.group_count() == 1 { found.text(0).into() } else { found.texts(1).value() };
        if let Some(block) = block {
            record(Some(found));
            block.call(&[result])?;
            check_unchanged(this, subject)?;
        } else {
            results.push(result);
        }
        (next, last) = (needle.find_next(subject, found)?, next);
    }
    record(last.as_ref());
    Ok(if block.is_some() { this.value() } else { results.value() })
}
