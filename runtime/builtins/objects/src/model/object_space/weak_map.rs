//! WeakMap, which holds keys and values weakly and by identity, and WeakKeyMap, which holds keys weakly.

use indexmap::IndexMap;
use std::cell::RefCell;
use tancho_vm::class::{self, Allocator};
use tancho_vm::{Array, Block, Gc, Marker, Module, R, Trace, Value, bail, heap, ruby, vm};

#[derive(Default)]
struct WeakMap(RefCell<IndexMap<Value, Value>>);

/// Keys and values, by the keys' hash codes.
#[derive(Default)]
struct WeakKeyMap(RefCell<IndexMap<i64, Vec<(Value, Value)>>>);

/// About what an entry of either map takes.
const ENTRY_BYTES: usize = 64;

impl Trace for WeakMap {
    fn trace(&self, _: &mut Marker) {}

    fn outside_bytes(&self) -> usize {
        self.0.borrow().len() * ENTRY_BYTES
    }
}

impl Trace for WeakKeyMap {
    fn trace(&self, marker: &mut Marker) {
        self.0.borrow().values().flatten().for_each(|&(_, value)| marker.mark(value));
    }

    fn outside_bytes(&self) -> usize {
        self.0.borrow().len() * ENTRY_BYTES
    }
}

tancho_vm::shared! {
    static ALL_MAPS: &'static RefCell<Vec<Value>> = {
        vm().heap.weak_hooks.push(forget_dead);
        Box::leak(Box::default())
    };
}

pub(super) fn init() {
    let map = class::define("ObjectSpace::WeakMap", class::OBJECT);
    map.set_allocator(Allocator::Custom(allocate::<WeakMap>));
    class::define("ObjectSpace::WeakKeyMap", class::OBJECT).set_allocator(Allocator::Custom(allocate::<WeakKeyMap>));
}

fn allocate<T: Trace + Default + 'static>(class: Module) -> R {
    let map = Gc::new(class, T::default()).value();
    ALL_MAPS.with(|all| all.borrow_mut().push(map));
    Ok(map)
}

fn forget_dead(marker: &Marker) {
    let mut all = ALL_MAPS.with(|all| all.borrow_mut());
    all.retain(|&map| marker.is_live(map));
    for map in all.iter().filter_map(|map| map.cast::<Gc<WeakMap>>()) {
        map.0.borrow_mut().retain(|&key, &mut value| marker.is_live(key) && marker.is_live(value));
    }
    for map in all.iter().filter_map(|map| map.cast::<Gc<WeakKeyMap>>()) {
        map.0.borrow_mut().retain(|_, bucket| {
            bucket.retain(|&(key, _)| marker.is_live(key));
            !bucket.is_empty()
        });
    }
}

#[ruby("ObjectSpace::WeakMap#[]")]
fn get(this: Gc<WeakMap>, key: Value) -> Option<Value> {
    this.0.borrow().get(&key).copied()
}

#[ruby("ObjectSpace::WeakMap#[]=")]
fn set(this: Gc<WeakMap>, key: Value, value: Value) -> Value {
    if this.0.borrow_mut().insert(key, value).is_none() {
        heap::account(ENTRY_BYTES);
    }
    value
}

#[ruby("ObjectSpace::WeakMap#key?", "ObjectSpace::WeakMap#include?", "ObjectSpace::WeakMap#member?")]
fn has_key(this: Gc<WeakMap>, key: Value) -> bool {
    this.0.borrow().contains_key(&key)
}

#[ruby("ObjectSpace::WeakMap#size", "ObjectSpace::WeakMap#length")]
fn size(this: Gc<WeakMap>) -> usize {
    this.0.borrow().len()
}

fn or_yield(found: Option<Value>, key: Value, block: Block) -> R {
    found.map_or_else(|| block.map_or(Ok(Value::NIL), |block| block.call(&[key])), Ok)
}

#[ruby("ObjectSpace::WeakMap#delete")]
fn delete(this: Gc<WeakMap>, key: Value, block: Block) -> R {
    let removed = this.0.borrow_mut().swap_remove(&key);
    or_yield(removed, key, block)
}

fn collect(map: Gc<WeakMap>, part: fn((&Value, &Value)) -> Value) -> Array {
    // The room comes first, since a collection may shrink the map.
    let items = Array::with_capacity(size(map));
    map.0.borrow().iter().map(part).for_each(|item| items.push(item));
    items
}

#[ruby("ObjectSpace::WeakMap#keys")]
fn keys(this: Gc<WeakMap>) -> Array {
    collect(this, |(&key, _)| key)
}

#[ruby("ObjectSpace::WeakMap#values")]
fn values(this: Gc<WeakMap>) -> Array {
    collect(this, |(_, &value)| value)
}

/// The key's hash code, and the stored key and value if there is an equal one.
fn search(map: Gc<WeakKeyMap>, key: Value) -> R<(i64, Option<(Value, Value)>)> {
    let code = key.hash_code()?;
    let candidate = |index: usize| map.0.borrow().get(&code)?.get(index).copied();
    for (stored, value) in (0..).map_while(candidate) {
        if stored == key || key.eql(stored)? {
            return Ok((code, Some((stored, value))));
        }
    }
    Ok((code, None))
}

fn remove_stored(map: Gc<WeakKeyMap>, code: i64, stored: Value) {
    map.0.borrow_mut().entry(code).and_modify(|bucket| bucket.retain(|&(key, _)| key != stored));
}

#[ruby("ObjectSpace::WeakKeyMap#[]")]
fn value_for(this: Gc<WeakKeyMap>, key: Value) -> R<Option<Value>> {
    Ok(search(this, key)?.1.map(|(_, value)| value))
}

#[ruby("ObjectSpace::WeakKeyMap#getkey")]
fn stored_key(this: Gc<WeakKeyMap>, key: Value) -> R<Option<Value>> {
    Ok(search(this, key)?.1.map(|(stored, _)| stored))
}

#[ruby("ObjectSpace::WeakKeyMap#key?")]
fn has_equal_key(this: Gc<WeakKeyMap>, key: Value) -> R<bool> {
    Ok(search(this, key)?.1.is_some())
}

#[ruby("ObjectSpace::WeakKeyMap#[]=")]
fn store(this: Gc<WeakKeyMap>, key: Value, value: Value) -> R {
    if !key.is_heap() || key.is_integer() || key.is_float() {
        bail!(ARGUMENT_ERROR, "WeakKeyMap keys must be garbage collectable");
    }
    let (code, found) = search(this, key)?;
    let key = found.map_or(key, |(stored, _)| stored);
    remove_stored(this, code, key);
    this.edit().0.get_mut().entry(code).or_default().push((key, value));
    if found.is_none() {
        heap::account(ENTRY_BYTES);
    }
    Ok(value)
}

#[ruby("ObjectSpace::WeakKeyMap#delete")]
fn delete_equal(this: Gc<WeakKeyMap>, key: Value, block: Block) -> R {
    let (code, found) = search(this, key)?;
    found.into_iter().for_each(|(stored, _)| remove_stored(this, code, stored));
    or_yield(found.map(|(_, value)| value), key, block)
}

#[ruby("ObjectSpace::WeakKeyMap#clear")]
fn clear(this: Gc<WeakKeyMap>) -> Gc<WeakKeyMap> {
    this.0.borrow_mut().clear();
    this
}

#[ruby("ObjectSpace::WeakKeyMap#inspect")]
fn inspect(this: Gc<WeakKeyMap>) -> String {
    let size = this.0.borrow().values().flatten().count();
    format!("{} size={size}>", this.value().default_description().trim_end_matches('>'))
}
