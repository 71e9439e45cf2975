//! Interned names. An `Id` carries its syntactic kind in its low bits.

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::rc::Rc;

/// Indexes of the encodings that the frontend itself has to name.
pub mod encoding_index {
    pub const BINARY: u8 = 0;
    pub const UTF_8: u8 = 1;
    pub const US_ASCII: u8 = 2;
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum IdKind {
    Local,
    Constant,
    InstanceVariable,
    ClassVariable,
    Global,
    /// An instance variable of the runtime, which reflection does not show. Spelt `%name`.
    Hidden,
    /// Operators, setters, predicates and arbitrary text.
    Other,
}

const KIND_BITS: u32 = Id::KIND_BITS;
/// In place of the kind, it marks a closed name.
const CLOSED: u32 = (1 << KIND_BITS) - 1;
const KINDS: [IdKind; 8] = {
    use IdKind::*;
    [Local, Constant, InstanceVariable, ClassVariable, Global, Hidden, Other, Other]
};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Id(NonZeroU32);

struct Entry {
    bytes: Rc<[u8]>,
    kind: IdKind,
    encoding: u8,
    /// Made from a string at run time, and not yet used as a name.
    collectable: bool,
    /// How many `HeldName`s there are of it.
    holders: u32,
}

#[derive(Default)]
struct Table {
    entries: Vec<Option<Entry>>,
    by_bytes: HashTable<Id>,
    hasher: RandomState,
    free: Vec<usize>,
    collectable: usize,
}

thread_local! {
    // Never dropped: freeing every name would only slow the exit.
    static TABLE: Cell<&'static RefCell<Table>> = Cell::new(Box::leak(Box::new(RefCell::new(Table::new()))));
}

/// A table of names. Each native thread has its own, unless it adopts another's.
#[derive(Clone, Copy)]
pub struct Names(&'static RefCell<Table>);

impl Names {
    pub fn current() -> Names {
        Names(TABLE.get())
    }

    /// # Safety
    /// The threads that share a table must take turns, under a lock.
    pub unsafe fn adopt(self) {
        TABLE.set(self.0);
    }
}

fn with_table<T>(action: impl FnOnce(&mut Table) -> T) -> T {
    action(&mut TABLE.get().borrow_mut())
}

fn classify(bytes: &[u8]) -> IdKind {
    let is_word = |rest: &[u8]| {
        rest.first().is_some_and(|first| !first.is_ascii_digit())
            && rest.iter().all(|&byte| byte == b'_' || byte >= 0x80 || byte.is_ascii_alphanumeric())
    };
    match bytes {
        [b'@', b'@', rest @ ..] if is_word(rest) => IdKind::ClassVariable,
        [b'@', rest @ ..] if is_word(rest) => IdKind::InstanceVariable,
        [b'%', rest @ ..] if is_word(rest) => IdKind::Hidden,
        [b'$', _, ..] => IdKind::Global,
        _ if !is_word(bytes) => IdKind::Other,
        [b'A'..=b'Z', ..] => IdKind::Constant,
        [0x80..=0xff, ..] if str::from_utf8(bytes).is_ok_and(|text| text.starts_with(char::is_uppercase)) => {
            IdKind::Constant
        }
        _ => IdKind::Local,
    }
}

impl Entry {
    fn id(&self, index: usize) -> Id {
        Id::from_bits((index as u32 + 1) << KIND_BITS | self.kind as u32).expect("a non-zero id")
    }
}

impl Table {
    fn new() -> Table {
        /// Room for the core library's names, so that start-up does not grow the tables step by step.
        const FIRST_NAMES: usize = 3500;
        Table {
            entries: Vec::with_capacity(FIRST_NAMES),
            by_bytes: HashTable::with_capacity(FIRST_NAMES),
            ..Table::default()
        }
    }

    fn entry(&mut self, id: Id) -> &mut Entry {
        self.entries[id.index()].as_mut().expect("a live symbol")
    }

    fn pin(&mut self, id: Id) {
        if std::mem::take(&mut self.entry(id).collectable) {
            self.collectable -= 1;
        }
    }

    fn find(&self, hash: u64, bytes: &[u8], encoding: u8) -> Option<Id> {
        let is_equal = |entry: &Entry| *entry.bytes == *bytes && entry.encoding == encoding;
        self.by_bytes.find(hash, |id| self.entries[id.index()].as_ref().is_some_and(is_equal)).copied()
    }

    fn intern(&mut self, bytes: &[u8], encoding: u8, collectable: bool) -> Id {
        let hash = self.hasher.hash_one(bytes);
        if let Some(id) = self.find(hash, bytes, encoding) {
            if !collectable {
                self.pin(id);
            }
            return id;
        }
        let index = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() - 1
        });
        let entry = Entry { bytes: bytes.into(), kind: classify(bytes), encoding, collectable, holders: 0 };
        let id = self.entries[index].insert(entry).id(index);
        let hash_of =
            |id: &Id| self.entries[id.index()].as_ref().map_or(0, |entry| self.hasher.hash_one(&*entry.bytes));
        self.by_bytes.insert_unique(hash, id, hash_of);
        self.collectable += collectable as usize;
        id
    }
}

impl Id {
    /// Above these is the `index`, plus one.
    pub const KIND_BITS: u32 = 3;

    pub fn new(name: &str) -> Id {
        Id::intern(name.as_bytes(), encoding_index::UTF_8)
    }

    /// Interns a name for good. `encoding` must be ASCII-compatible; ASCII names become US-ASCII.
    pub fn intern(bytes: &[u8], encoding: u8) -> Id {
        let encoding = if bytes.is_ascii() { encoding_index::US_ASCII } else { encoding };
        with_table(|table| table.intern(bytes, encoding, false))
    }

    /// Interns a name, in exactly this encoding, that `release_unless` may free until it is pinned.
    pub fn intern_collectable(bytes: &[u8], encoding: u8) -> Id {
        with_table(|table| table.intern(bytes, encoding, true))
    }

    /// The name, if it is interned already.
    pub fn find(bytes: &[u8], encoding: u8) -> Option<Id> {
        let encoding = if bytes.is_ascii() { encoding_index::US_ASCII } else { encoding };
        with_table(|table| table.find(table.hasher.hash_one(bytes), bytes, encoding))
    }

    pub fn is_collectable(self) -> bool {
        with_table(|table| table.entry(self).collectable)
    }

    pub fn pin(self) -> Id {
        with_table(|table| table.pin(self));
        self
    }

    pub fn collectable_count() -> usize {
        with_table(|table| table.collectable)
    }

    /// Every `index` is below this.
    pub fn index_limit() -> usize {
        with_table(|table| table.entries.len())
    }

    /// Frees each collectable name that is not `in_use`.
    pub fn release_unless(in_use: impl Fn(Id) -> bool) {
        with_table(|table| {
            for (index, slot) in table.entries.iter_mut().enumerate() {
                let is_dead = |entry: &mut Entry| entry.collectable && entry.holders == 0 && !in_use(entry.id(index));
                if let Some(entry) = slot.take_if(is_dead) {
                    let listed =
                        table.by_bytes.find_entry(table.hasher.hash_one(&*entry.bytes), |id| id.index() == index);
                    listed.expect("a listed name").remove();
                    table.free.push(index);
                    table.collectable -= 1;
                }
            }
        });
    }

    pub fn all() -> Vec<Id> {
        with_table(|table| {
            table.entries.iter().enumerate().filter_map(|(index, slot)| Some(slot.as_ref()?.id(index))).collect()
        })
    }

    #[inline]
    pub fn from_bits(bits: u32) -> Option<Id> {
        NonZeroU32::new(bits).map(Id)
    }

    #[inline]
    pub fn bits(self) -> u32 {
        self.0.get()
    }

    /// A dense index, for side tables.
    #[inline]
    pub fn index(self) -> usize {
        ((self.bits() >> KIND_BITS) as usize).wrapping_sub(1)
    }

    /// The name as built-in Ruby means it: a lookup finds the built-in definition. It has the same `index`.
    #[inline]
    pub fn closed(self) -> Id {
        Id(self.0 | CLOSED)
    }

    #[inline]
    pub fn is_closed(self) -> bool {
        self.bits() & CLOSED == CLOSED
    }

    /// The name as a program means it.
    #[inline]
    pub fn open(self) -> Id {
        if self.is_closed() { with_table(|table| table.entry(self).id(self.index())) } else { self }
    }

    pub fn kind(self) -> IdKind {
        KINDS[(self.bits() & ((1 << KIND_BITS) - 1)) as usize]
    }

    pub fn bytes(self) -> Rc<[u8]> {
        with_table(|table| table.entry(self).bytes.clone())
    }

    pub fn encoding_index(self) -> u8 {
        with_table(|table| table.entry(self).encoding)
    }
}

/// A name that is not freed while this exists, and may be after.
#[derive(Debug)]
pub struct HeldName(Id);

impl HeldName {
    /// `encoding` is as for `Id::intern`.
    pub fn new(bytes: &[u8], encoding: u8) -> HeldName {
        let id = Id::intern_collectable(bytes, if bytes.is_ascii() { encoding_index::US_ASCII } else { encoding });
        with_table(|table| table.entry(id).holders += 1);
        HeldName(id)
    }

    pub fn id(&self) -> Id {
        self.0
    }
}

impl Drop for HeldName {
    fn drop(&mut self) {
        with_table(|table| table.entry(self.0).holders -= 1);
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&String::from_utf8_lossy(&self.bytes()))
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, ":{self}")
    }
}
