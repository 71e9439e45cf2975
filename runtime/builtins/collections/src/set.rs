//! Set: a plain object whose members are the keys of the Hash in `%table`.

use crate::hash::{collect, find_pair, try_each};
use crate::inspect::{self, Listing};
use crate::recursion;
use tancho_vm::builtin::FromValue;
use tancho_vm::class::Allocator;
use tancho_vm::hashing::combine;
use tancho_vm::{Array, Hash, Module, R, Str, Value, bail, class, id, ruby};

pub fn init() {
    class::SET.set_allocator(Allocator::Custom(|class| Ok(Set::new(class, Hash::new()).into())));
}

#[derive(Clone, Copy)]
struct Set {
    object: Value,
    table: Hash,
}

impl Set {
    fn new(class: Module, table: Hash) -> Set {
        let object = class.new_object();
        object.init_ivar(id!("%table"), table.value());
        Set { object, table }
    }

    #[inline]
    fn of(object: Value) -> Option<Set> {
        Some(Set { object, table: object.find_ivar(id!("%table"))?.cast()? })
    }

    /// Whether the item is new.
    #[inline]
    fn insert(self, item: Value) -> R<bool> {
        self.object.check_frozen()?;
        if self.table.is_iterating() && !includes(self, item)? {
            bail!(RUNTIME_ERROR, "can't add a new item into set during iteration");
        }
        Ok(self.table.find_or_add(item, Value::TRUE, true)?.is_none())
    }

    /// A subclass that overrides `add` sees every item that other methods add.
    fn insert_through_add(self, item: Value) -> R<bool> {
        let class = self.object.class_id();
        if class == class::SET || class.runs_built_in(id!("add")) || is_core_kind(class.real_class()) {
            return self.insert(item);
        }
        let len = self.table.len();
        tancho_vm::send(self.object, id!("add"), &[item]).map(|_| self.table.len() > len)
    }

    fn remove(self, item: Value) -> R<bool> {
        self.object.check_frozen()?;
        Ok(self.table.remove(item)?.is_some())
    }
}

/// Other subclasses behave as they did when Set was a library.
fn is_core_kind(class: Module) -> bool {
    class == *class::SET || class::find("Set::CoreSet").is_some_and(|core| class.inherits(core))
}

impl FromValue for Set {
    #[inline]
    fn from_value(value: Value) -> R<Set> {
        Set::of(value).ok_or_else(|| tancho_vm::error!(ARGUMENT_ERROR, "value must be a set"))
    }
}

impl From<Set> for Value {
    fn from(set: Set) -> Value {
        set.object
    }
}

#[ruby("Set.[]")]
fn of_items(class: Module, items: &[Value]) -> R {
    if !is_core_kind(class) {
        return tancho_vm::send(class, id!("new"), &[Array::from_slice(items).value()]);
    }
    let set = Set::new(class, Hash::with_capacity(items.len()));
    items.iter().try_for_each(|&item| set.insert(item).map(drop))?;
    Ok(set.object)
}

#[ruby("Set#initialize_copy")]
fn initialize_copy(this: Value, other: Set) -> R {
    this.set_ivar(id!("%table"), other.table.copy()).map(|()| this)
}

#[ruby("Set#include?", "Set#member?", "Set#===")]
fn includes(this: Set, item: Value) -> R<bool> {
    Ok(this.table.get(item)?.is_some())
}

#[ruby("Set#add", "Set#<<")]
fn add(this: Set, item: Value) -> R<Set> {
    this.insert(item).map(|_| this)
}

#[ruby("Set#add?")]
fn add_if_new(this: Set, item: Value) -> R<Option<Set>> {
    Ok(this.insert_through_add(item)?.then_some(this))
}

#[ruby("Primitive::Sets.add")]
fn add_to(_: Value, set: Set, item: Value) -> R<bool> {
    set.insert_through_add(item)
}

#[ruby("Primitive::Sets.add_all")]
fn add_all(_: Value, set: Set, items: Array) -> R<()> {
    items.iter().try_for_each(|item| set.insert_through_add(item).map(drop))
}

/// Adds the members of `scanned` that `searched` has too.
#[ruby("Primitive::Sets.add_common")]
fn add_common(_: Value, set: Set, scanned: Set, searched: Set) -> R<Set> {
    let add_if_found =
        |item, _| if includes(searched, item)? { set.insert_through_add(item).map(drop) } else { Ok(()) };
    try_each(scanned.table, add_if_found).map(|()| set)
}

#[ruby("Primitive::Sets.remove_all")]
fn remove_all(_: Value, set: Set, items: Array) -> R<Set> {
    items.iter().try_for_each(|item| set.remove(item).map(drop)).map(|()| set)
}

#[ruby("Set#delete")]
fn delete(this: Set, item: Value) -> R<Set> {
    this.remove(item).map(|_| this)
}

#[ruby("Set#delete?")]
fn delete_if_present(this: Set, item: Value) -> R<Option<Set>> {
    Ok(this.remove(item)?.then_some(this))
}

#[ruby("Set#size", "Set#length")]
fn size(this: Set) -> usize {
    this.table.len()
}

#[ruby("Set#empty?")]
fn is_empty(this: Set) -> bool {
    this.table.is_empty()
}

#[ruby("Set#to_a")]
fn to_a(this: Set) -> Array {
    collect(this.table, |item, _| item)
}

#[ruby("Set#join")]
fn join(this: Set, separator: Option<Value>) -> R<Str> {
    crate::array::join(to_a(this), separator)
}

#[ruby("Primitive::Sets.of_same_class")]
fn of_same_class(_: Value, set: Set) -> Set {
    Set::new(set.object.class(), Hash::new())
}

#[ruby("Set#subset?", "Set#<=")]
fn is_subset(this: Set, other: Set) -> R<bool> {
    Ok(size(this) <= size(other) && find_pair(this.table, |item, _| Ok(!includes(other, item)?))?.is_none())
}

#[ruby("Set#proper_subset?", "Set#<")]
fn is_proper_subset(this: Set, other: Set) -> R<bool> {
    Ok(size(this) < size(other) && is_subset(this, other)?)
}

#[ruby("Set#superset?", "Set#>=")]
fn is_superset(this: Set, other: Set) -> R<bool> {
    is_subset(other, this)
}

#[ruby("Set#proper_superset?", "Set#>")]
fn is_proper_superset(this: Set, other: Set) -> R<bool> {
    is_proper_subset(other, this)
}

#[ruby("Set#<=>")]
fn compare(this: Set, other: Value) -> R<Option<i8>> {
    let Some(other) = Set::of(other) else { return Ok(None) };
    let ordering = size(this).cmp(&size(other));
    let is_nested = if ordering.is_le() { is_subset(this, other)? } else { is_subset(other, this)? };
    Ok(is_nested.then_some(ordering as i8))
}

#[ruby("Set#==", "Set#eql?")]
fn equals(this: Set, other: Value) -> R<bool> {
    let Some(other) = Set::of(other) else { return Ok(false) };
    Ok(this.object == other.object
        || (size(this) == size(other)
            && this.table.is_by_identity() == other.table.is_by_identity()
            && recursion::compare(id!("=="), this.object, other.object, true, || is_subset(this, other))?))
}

#[ruby("Set#hash")]
fn hash(this: Set) -> R<i64> {
    recursion::hash(this.object, || {
        let mut codes = this.table.iter().map(|(item, _)| item.hash_code());
        let sum = codes.try_fold(0i64, |sum, code| code.map(|code| sum.wrapping_add(combine(0, code))))?;
        Ok(combine(sum, size(this) as i64))
    })
}

#[ruby("Set#inspect", "Set#to_s")]
fn inspect(this: Set) -> R<Str> {
    let class = this.object.class();
    let is_core = is_core_kind(class);
    let (open, close) = if is_core { (format!("{class}["), "]") } else { (format!("#<{class}: {{"), "}>") };
    let text = Listing::build(this.object, [&open, close], |listing| {
        try_each(this.table, |item, _| listing.start_item(inspect::item(item)?))
    })?;
    Ok(if open.is_ascii() { text } else { text.set_encoding(tancho_vm::Encoding::UTF_8) })
}
