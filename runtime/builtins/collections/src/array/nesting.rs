//! The methods that walk into nested arrays: `flatten`, `join` and `inspect`.

use crate::inspect::{self, Listing};
use tancho_vm::{Array, Encoding, Hash, R, Str, Value, bail, globals, guard_recursion, id, ruby};

/// A cycle is looked for only among the arrays that are nested deeper than this.
const UNCHECKED_DEPTH: usize = 32;

/// Remembers the latest class that has no `to_ary`, as most arrays hold items of one kind.
#[derive(Default)]
struct Converter(Option<tancho_vm::ClassId>);

impl Converter {
    #[inline]
    fn as_array(&mut self, item: Value) -> R<Option<Array>> {
        let class = item.class_id();
        if self.0 == Some(class) {
            return Ok(None);
        }
        let array = item.try_to_ary()?;
        let hooks = [id!("respond_to?"), id!("respond_to_missing?"), id!("method_missing")];
        if array.is_none()
            && class.find_method(id!("to_ary")).is_none()
            && hooks.into_iter().all(|hook| class.runs_built_in(hook))
        {
            self.0 = Some(class);
        }
        Ok(array)
    }
}

/// The flattened items, and whether any was an array. Nesting costs no native stack.
fn flattened(array: Array, levels: Option<Value>) -> R<(Array, bool)> {
    let levels = usize::try_from(levels.and_then(Value::non_nil).map_or(Ok(-1), Value::to_i64)?).ok();
    let (result, outer_arrays, mut outer_indexes) = (Array::with_capacity(array.len()), Array::new(), Vec::new());
    let (mut current, mut index, mut was_nested) = (array, 0, false);
    let (mut converter, mut open) = (Converter::default(), None::<Hash>);
    loop {
        let Some(item) = current.get(index) else {
            open.map(|open| open.remove(current)).transpose()?;
            let Some(outer) = outer_arrays.pop().and_then(Value::cast).zip(outer_indexes.pop()) else { break };
            (current, index) = outer;
            continue;
        };
        index += 1;
        let inner = if levels == Some(outer_indexes.len()) { None } else { converter.as_array(item)? };
        let Some(inner) = inner else {
            result.push(item);
            continue;
        };
        if levels.is_none() && outer_indexes.len() >= UNCHECKED_DEPTH {
            let open = *open.get_or_insert_with(crate::hash::by_identity);
            if open.find_or_add(inner.value(), Value::TRUE, false)?.is_some() {
                bail!(ARGUMENT_ERROR, "tried to flatten recursive array");
            }
        }
        outer_arrays.push(current);
        outer_indexes.push(index);
        (current, index, was_nested) = (inner, 0, true);
    }
    Ok((result, was_nested))
}

#[ruby("Array#flatten")]
fn flatten(this: Array, levels: Option<Value>) -> R<Array> {
    Ok(flattened(this, levels)?.0)
}

#[ruby("Array#flatten!")]
fn flatten_in_place(this: Array, levels: Option<Value>) -> R<Option<Array>> {
    this.check_frozen()?;
    let (result, was_nested) = flattened(this, levels)?;
    if was_nested {
        this.check_frozen()?;
        super::assign(this, result.as_slice());
    }
    Ok(was_nested.then_some(this))
}

struct Joiner {
    text: Str,
    separator: Option<Str>,
    has_encoding: bool,
}

impl Joiner {
    fn add_text(&mut self, part: Str) -> R<()> {
        if !std::mem::replace(&mut self.has_encoding, true) {
            self.text.set_encoding(part.encoding());
        }
        self.text.append(part)
    }

    fn add_items(&mut self, array: Array) -> R<()> {
        for (index, item) in array.iter().enumerate() {
            if let Some(separator) = self.separator.filter(|_| index > 0) {
                self.text.append(separator)?;
            }
            match item.cast() {
                Some(text) => self.add_text(text)?,
                None => self.add_object(item)?,
            }
        }
        Ok(())
    }

    fn add_object(&mut self, item: Value) -> R<()> {
        if item.is_heap() {
            if !item.is::<Array>()
                && let Some(text) = item.try_to_str()?
            {
                return self.add_text(text);
            }
            if let Some(inner) = item.try_to_ary()? {
                self.has_encoding = true;
                return guard_recursion(id!("join"), item, Value::NIL, |again| {
                    if again { bail!(ARGUMENT_ERROR, "recursive array join") } else { self.add_items(inner) }
                });
            }
        }
        self.add_text(item.to_s()?)
    }
}

fn default_separator() -> R<Option<Value>> {
    tancho_vm::shared! {
        static SEPARATOR: &'static globals::Global = globals::find(id!("$,"));
    }
    let separator = SEPARATOR.with(|separator| separator.get())?.non_nil();
    if separator.is_some() {
        tancho_vm::warning::deprecated("$, is set to non-nil value")?;
    }
    Ok(separator)
}

#[ruby("Array#join")]
pub fn join(this: Array, separator: Option<Value>) -> R<Str> {
    let separator = match separator.and_then(Value::non_nil) {
        Some(separator) => Some(separator),
        None => default_separator()?,
    };
    if this.is_empty() {
        return Ok(Str::ascii(""));
    }
    let separator = separator.map(Value::to_str).transpose()?;
    if let Some(first) = this.at(0).cast::<Str>()
        && let Some(whole) = Str::join_alike(first.encoding(), this.as_slice(), separator)?
    {
        return Ok(whole);
    }
    let part_size = |item: Value| item.cast().map_or(4, Str::len) + separator.map_or(0, Str::len);
    let size = this.iter().map(part_size).sum();
    Str::check_len(size)?;
    let mut joiner = Joiner { text: Str::with_capacity(size, Encoding::US_ASCII), separator, has_encoding: false };
    joiner.add_items(this)?;
    Ok(joiner.text)
}

#[ruby("Array#inspect", "Array#to_s")]
fn inspect(this: Array) -> R<Str> {
    Listing::build(this.value(), ["[", "]"], |listing| {
        this.iter().try_for_each(|item| listing.start_item(inspect::item(item)?))
    })
}
