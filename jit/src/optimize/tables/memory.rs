//! What places in memory are known to hold.

use crate::ir::Val;
use crate::optimize::memory::Alias;

const MOST_KNOWN: usize = 96;

/// A place in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Address {
    pub base: Val,
    pub alias: Alias,
}

#[derive(Clone, Default)]
pub struct KnownMemory {
    is_on: bool,
    /// Oldest first.
    entries: Vec<(Address, Val)>,
}

impl KnownMemory {
    /// If it is off, it remembers nothing.
    pub fn new(is_on: bool) -> KnownMemory {
        KnownMemory { is_on, entries: Vec::new() }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Address, Val)> {
        self.entries.iter().copied()
    }

    pub fn recall(&self, address: Address) -> Option<Val> {
        self.iter().find(|entry| entry.0 == address).map(|entry| entry.1)
    }

    /// When it is full, an element of an array makes way first.
    pub fn remember(&mut self, address: Address, value: Val) {
        self.forget_if(|known, _| known == address);
        if self.entries.len() >= MOST_KNOWN {
            let oldest_element = self.iter().position(|entry| entry.0.alias == Alias::Element);
            self.entries.remove(oldest_element.unwrap_or(0));
        }
        if self.is_on {
            self.entries.push((address, value));
        }
    }

    pub fn forget_if(&mut self, is_stale: impl Fn(Address, Val) -> bool) {
        self.entries.retain(|&(address, value)| !is_stale(address, value));
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(base: u32, alias: Alias) -> Address {
        Address { base: Val(base), alias }
    }

    #[test]
    fn it_recalls_the_latest_value_until_told_to_forget() {
        let (mut memory, places) = (KnownMemory::new(true), [at(1, Alias::Length), at(1, Alias::Ivar(1))]);
        [(0, 5), (1, 6), (0, 7)].into_iter().for_each(|(place, value)| memory.remember(places[place], Val(value)));
        assert_eq!(places.map(|place| memory.recall(place)), [Some(Val(7)), Some(Val(6))]);
        memory.forget_if(|address, _| address.alias == Alias::Length);
        assert_eq!(places.map(|place| memory.recall(place)), [None, Some(Val(6))]);
    }

    #[test]
    fn elements_make_way_before_variables() {
        let mut memory = KnownMemory::new(true);
        memory.remember(at(0, Alias::Ivar(1)), Val(0));
        (1..500).for_each(|base| memory.remember(at(base, Alias::Element), Val(base)));
        assert_eq!((memory.iter().count(), memory.recall(at(0, Alias::Ivar(1)))), (MOST_KNOWN, Some(Val(0))));
    }

    #[test]
    fn switched_off_it_recalls_nothing() {
        let mut memory = KnownMemory::new(false);
        memory.remember(at(1, Alias::Length), Val(2));
        assert_eq!(memory.recall(at(1, Alias::Length)), None);
    }
}
