//! The global method cache. It grows with the program, and loses nothing until it is full.
//!
//! An entry keeps nothing alive. While the name's version stands and the class lives, so does the method.

use super::{ClassId, Method, name_version};
use crate::{Gc, Id, vm};

const FEWEST_ENTRIES: usize = 1 << 11;
const MOST_ENTRIES: usize = 1 << 18;

/// What is looked up in a class: a name, or whatever one call site asks for, such as the method above its own.
#[derive(Clone, Copy)]
pub struct Selector(u32);

impl Selector {
    /// No name has this bit.
    const OWN: u32 = 1 << 31;

    /// One that differs from all others.
    pub fn unique() -> Selector {
        let lookups = &mut vm().classes.lookups;
        lookups.selectors += 1;
        Selector(lookups.selectors | Selector::OWN)
    }
}

#[derive(Clone, Copy)]
struct Entry {
    /// The class and the selector. Zero where the entry is free.
    key: u64,
    version: u32,
    method: Option<Gc<Method>>,
}

/// Open addressing, at most half full.
pub(super) struct Lookups {
    entries: Box<[Entry]>,
    shift: u32,
    len: usize,
    selectors: u32,
}

impl Lookups {
    pub fn new() -> Lookups {
        Lookups::with_capacity(FEWEST_ENTRIES, 0)
    }

    fn with_capacity(capacity: usize, selectors: u32) -> Lookups {
        // SAFETY: all zeros is a free entry.
        let entries = unsafe { Box::new_zeroed_slice(capacity).assume_init() };
        Lookups { entries, shift: u64::BITS - capacity.ilog2(), len: 0, selectors }
    }

    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        (key.wrapping_mul(crate::hashing::MULTIPLIER) >> self.shift) as usize
    }

    /// The entry with this key, or the free one where it belongs.
    #[inline]
    fn entry(&mut self, key: u64) -> &mut Entry {
        let mut slot = self.home(key);
        while self.entries[slot].key != key && self.entries[slot].key != 0 {
            slot = (slot + 1) & (self.entries.len() - 1);
        }
        &mut self.entries[slot]
    }

    fn insert(&mut self, entry: Entry) {
        self.len += (std::mem::replace(self.entry(entry.key), entry).key == 0) as usize;
        if self.len > self.entries.len() / 2 {
            self.rebuild();
        }
    }

    /// Drops the entries of dead classes, and leaves room for as many again as remain.
    #[cold]
    fn rebuild(&mut self) {
        let is_alive = |entry: &Entry| entry.key != 0 && ClassId((entry.key >> u32::BITS) as u32).is_alive();
        let mut kept: Vec<Entry> = self.entries.iter().copied().filter(is_alive).collect();
        let capacity = (kept.len() * 3).next_power_of_two().clamp(FEWEST_ENTRIES, MOST_ENTRIES);
        if kept.len() * 3 > capacity {
            kept.clear();
        }
        *self = Lookups::with_capacity(capacity, self.selectors);
        kept.into_iter().for_each(|entry| self.insert(entry));
    }
}

#[inline(never)]
fn find_elsewhere(key: u64, version: u32, search: impl FnOnce() -> Option<Gc<Method>>) -> Option<Gc<Method>> {
    let known = *vm().classes.lookups.entry(key);
    if known.key == key && known.version == version {
        return known.method;
    }
    // The search may use the cache too.
    let method = search();
    vm().classes.lookups.insert(Entry { key, version, method });
    method
}

impl ClassId {
    /// The method that instances would run.
    #[inline]
    pub fn find_method(self, name: Id) -> Option<Gc<Method>> {
        find_cached(self, Selector(name.bits()), name, move || self.search_method(name))
    }
}

/// What `search` gives, remembered until a method called `name` changes.
#[inline(always)]
pub fn find_cached(
    class: ClassId,
    selector: Selector,
    name: Id,
    search: impl FnOnce() -> Option<Gc<Method>>,
) -> Option<Gc<Method>> {
    let (key, version) = (u64::from(class.0) << u32::BITS | u64::from(selector.0), name_version(name).get());
    let lookups = &vm().classes.lookups;
    // SAFETY: the shift leaves as many bits as number the entries.
    let first = unsafe { lookups.entries.get_unchecked(lookups.home(key)) };
    if first.key == key && first.version == version { first.method } else { find_elsewhere(key, version, search) }
}
