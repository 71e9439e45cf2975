//! The insertion-ordered Hash: how keys are compared, and what the methods of the class are built from.
//!
//! The mutators leave the frozen check to the caller.

mod table;

pub use table::{Entry, HashCell, SMALL};

use crate::frame::{self, Location};
use crate::hashing::hash_word;
use crate::heap::{self, Header, Kind};
use crate::intrinsic::HashOp;
use crate::value::handle;
use crate::{ClassId, Marker, Module, Proc, R, Str, Value, bail, class, id, send};

handle!(Hash, Hash, HashCell);

/// A key's position and entry.
type Found = Option<(usize, &'static Entry)>;

const BY_IDENTITY: u32 = 1 << 9;
const DEFAULT_IS_PROC: u32 = 1 << 10;
const RUBY2_KEYWORDS: u32 = 1 << 11;

impl Hash {
    pub const fn header_for(class: ClassId) -> Header {
        Header::new(Kind::Hash, 0, class)
    }

    /// The size of a cell that has `capacity` entries embedded after its fields.
    pub const fn cell_size(capacity: usize) -> usize {
        size_of::<HashCell>() + capacity * size_of::<Entry>()
    }

    /// The words of a cell of `size` bytes with entries of these hash codes embedded, but for the pointer to those.
    pub fn cell_image(codes: &[i64], size: usize) -> [i64; size_of::<HashCell>() / size_of::<i64>()] {
        HashCell::empty(Hash::header_for(class::HASH), std::ptr::null_mut(), size).image_with(codes)
    }

    #[inline(always)]
    fn allocate(class: ClassId, capacity: usize) -> Hash {
        let (cell, size) = heap::allocate(Hash::cell_size(capacity));
        let cell = cell.cast::<HashCell>();
        // SAFETY: the cell is fresh, and the entries follow its fields.
        unsafe { cell.write(HashCell::empty(Hash::header_for(class), cell.add(1).as_ptr().cast(), size)) };
        Hash(cell)
    }

    #[inline]
    pub fn new() -> Hash {
        Hash::allocate(class::HASH, 0)
    }

    pub fn with_class(class: Module) -> Hash {
        Hash::allocate(class.id(), 0)
    }

    #[inline(always)]
    pub fn with_capacity(capacity: usize) -> Hash {
        if capacity <= SMALL {
            return Hash::allocate(class::HASH, capacity);
        }
        let hash = Hash::new();
        hash.rebuild(&[], capacity);
        hash
    }

    /// `pairs` alternates keys and values.
    pub fn from_pairs(pairs: &[Value]) -> R<Hash> {
        let hash = Hash::with_capacity(pairs.len() / 2);
        if pairs.len() <= 2 * SMALL && pairs.iter().step_by(2).all(|key| !key.is_heap()) {
            for pair in pairs.chunks_exact(2) {
                match hash.find_identical(pair[0]) {
                    Some((at, _)) => hash.cell().entries()[at].value = pair[1],
                    None => hash.cell().append(Entry { key: pair[0], value: pair[1], code: hash_word(pair[0].bits()) }),
                }
            }
            hash.write_barrier();
            return Ok(hash);
        }
        pairs.chunks_exact(2).try_for_each(|pair| hash.insert(pair[0], pair[1]))?;
        Ok(hash)
    }

    #[inline(never)]
    fn rebuild(self, source: &[Entry], capacity: usize) {
        self.cell().rebuild(source, capacity);
        self.write_barrier();
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.cell().len as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Finds a key that equals only itself, which runs no Ruby code.
    #[inline(always)]
    fn find_identical(self, key: Value) -> Found {
        self.cell().probe(hash_word(key.bits()), |entry| entry.key == key)
    }

    #[inline(always)]
    fn has_identity(self, key: Value) -> bool {
        key.equals_only_itself() || self.is_by_identity()
    }

    /// The key's hash code, and its entry.
    #[inline(always)]
    fn find_equal(self, key: Value) -> R<(i64, Found)> {
        match key.cast::<Str>().filter(|_| key.class_id() == class::STRING) {
            Some(text) => {
                let code = text.hash_code();
                Ok((code, self.find_text(text, code)))
            }
            None => self.find_object(key),
        }
    }

    #[inline(always)]
    fn find_text(self, key: Str, code: i64) -> Found {
        let is_equal = |other: Value| other == key.value() || other.cast().is_some_and(|other| key.equals(other));
        self.cell().probe(code, |entry| entry.code == code && is_equal(entry.key))
    }

    #[inline(never)]
    fn find_object(self, key: Value) -> R<(i64, Found)> {
        let code = key.hash_code()?;
        // `eql?` may change the table, so each candidate is found by a fresh probe and checked afterwards.
        let mut rejected = crate::Values::new();
        loop {
            let untried =
                |entry: &Entry| entry.code == code && entry.key != Value::UNDEF && !rejected.contains(&entry.key);
            let Some((at, &Entry { key: candidate, .. })) = self.cell().probe(code, untried) else {
                return Ok((code, None));
            };
            if !key.eql(candidate)? {
                rejected.push(candidate);
            } else if let Some(entry) = self.cell().entries().get(at).filter(|entry| entry.key == candidate) {
                return Ok((code, Some((at, entry))));
            }
        }
    }

    #[inline(never)]
    fn find_by_equality(self, key: Value) -> R<Found> {
        if self.is_empty() { Ok(None) } else { Ok(self.find_equal(key)?.1) }
    }

    #[inline(always)]
    fn find(self, key: Value) -> R<Found> {
        if self.has_identity(key) { Ok(self.find_identical(key)) } else { self.find_by_equality(key) }
    }

    /// The stored value, without the default.
    #[inline(always)]
    pub fn get(self, key: impl Into<Value>) -> R<Option<Value>> {
        Ok(self.find(key.into())?.map(|(_, entry)| entry.value))
    }

    /// `get` for a plain String whose hash code is known, in a hash that does not compare by identity.
    #[inline(always)]
    pub fn get_text(self, key: Str, code: i64) -> Option<Value> {
        self.find_text(key, code).map(|(_, entry)| entry.value)
    }

    /// `get` for a key that is an immediate, such as a Symbol.
    #[inline]
    pub fn get_immediate(self, key: impl Into<Value>) -> Option<Value> {
        self.find_identical(key.into()).map(|(_, entry)| entry.value)
    }

    /// Where the entry of an immediate key is, as `next_entry` counts.
    #[inline]
    pub fn position_of_immediate(self, key: Value) -> Option<usize> {
        self.find_identical(key).map(|(at, _)| at)
    }

    /// The stored key and value.
    pub fn get_entry(self, key: Value) -> R<Option<(Value, Value)>> {
        Ok(self.find(key)?.map(|(_, entry)| (entry.key, entry.value)))
    }

    /// `self[key]`.
    #[inline]
    pub fn fetch_or_default(self, key: Value) -> R {
        self.get(key)?.map_or_else(|| self.ask_default(key), Ok)
    }

    /// What the method `default` gives, which a program may have overridden.
    #[inline]
    pub fn ask_default(self, key: Value) -> R {
        if self.has_built_in_default() || self.is_indexed_by_built_in_ruby() {
            self.default_for(key)
        } else {
            send(self, id!("default"), &[key])
        }
    }

    /// Built-in Ruby's own tables do not ask a `default` that a program gave to every Hash.
    #[cold]
    fn is_indexed_by_built_in_ruby(self) -> bool {
        let is_indexing = |place: &Location| matches!(place, Location::Builtin(method) if method.performs(HashOp::Get));
        let caller = || frame::locations(crate::vm().frame).find(|place| !is_indexing(place));
        self.class_id() == class::HASH && matches!(caller(), Some(Location::Ruby(code, _)) if code.is_prelude())
    }

    #[inline]
    pub fn has_built_in_default(self) -> bool {
        self.class_id() == class::HASH && crate::runs_built_in!(HASH, "default")
    }

    /// Stores a pair. A new String key is copied and frozen.
    #[inline]
    pub fn insert(self, key: impl Into<Value>, value: impl Into<Value>) -> R<()> {
        let value = value.into();
        if let Some((position, _)) = self.find_or_add(key.into(), value, true)? {
            self.set_value_at(position, value);
        }
        Ok(())
    }

    /// The position and value of the key's entry; or else `None`, having added the pair.
    #[inline]
    pub fn find_or_add(self, mut key: Value, value: Value, copies_string: bool) -> R<Option<(usize, Value)>> {
        let (code, found) = if self.has_identity(key) {
            (hash_word(key.bits()), self.find_identical(key))
        } else {
            self.find_equal(key)?
        };
        if let Some((at, entry)) = found {
            return Ok(Some((at, entry.value)));
        }
        if self.is_iterating() {
            bail!(RUNTIME_ERROR, "can't add a new key into hash during iteration");
        }
        if copies_string
            && let Some(text) = key.cast::<Str>().filter(|_| key.class() == *class::STRING && !self.is_by_identity())
        {
            key = text.frozen_copy().value();
        }
        if self.cell().used == self.cell().capacity {
            // The check allows for doubling. An entry has up to four slots of the index.
            heap::check_allocation(self.len() * size_of::<Entry>() * 5 / 3)?;
            self.rebuild(self.cell().entries(), (self.len() * 2).max(SMALL / 2));
        }
        self.cell().append(Entry { key, value, code });
        self.write_barrier();
        Ok(None)
    }

    pub fn remove(self, key: impl Into<Value>) -> R<Option<Value>> {
        Ok(self.find(key.into())?.and_then(|(at, _)| self.remove_at(at)).map(|(_, value)| value))
    }

    /// Removes the entry at a position from `next_entry`.
    pub fn remove_at(self, position: usize) -> Option<(Value, Value)> {
        self.cell().remove_at(position)
    }

    /// Replaces the value at a position from `next_entry`.
    pub fn set_value_at(self, position: usize, value: Value) {
        if let Some(entry) = self.cell().entries().get_mut(position) {
            entry.value = value;
            self.write_barrier();
        }
    }

    /// Gives back the room of removed entries, if they are most of it. Positions change.
    pub fn trim(self) {
        if self.cell().capacity as usize > SMALL.max(self.len() * 4) {
            self.rebuild(self.cell().entries(), self.len().max(1));
        }
    }

    pub fn clear(self) {
        self.cell().clear();
    }

    /// The first live entry at or after `position`: its position, key and value.
    #[inline]
    pub fn next_entry(self, position: usize) -> Option<(usize, Value, Value)> {
        self.cell().next_entry(position)
    }

    /// Reads the table afresh at each step, so it is safe across Ruby code. See also `iterating`.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = (Value, Value)> {
        let mut position = 0;
        std::iter::from_fn(move || {
            let (at, key, value) = self.next_entry(position)?;
            position = at + 1;
            Some((key, value))
        })
    }

    /// Runs `body` while new keys are refused.
    #[inline]
    pub fn iterating<T>(self, body: impl FnOnce() -> T) -> T {
        self.change_iteration_level(1);
        let result = body();
        self.change_iteration_level(-1);
        result
    }

    #[inline]
    pub fn change_iteration_level(self, change: i32) {
        self.cell().iterations = self.cell().iterations.saturating_add_signed(change);
    }

    #[inline]
    pub fn is_iterating(self) -> bool {
        self.cell().iterations > 0
    }

    /// Takes the entries of `other`, and its way of comparing keys.
    pub fn replace_entries(self, other: Hash) {
        self.cell().header.set(BY_IDENTITY, other.is_by_identity());
        let (ours, theirs) = (self.cell(), other.cell());
        if other.is_empty() {
            self.clear();
        } else if ours.used == 0 && ours.is_small() && ours.capacity >= theirs.len {
            ours.append_live(theirs.entries());
        } else if theirs.len == theirs.used && theirs.used >= theirs.capacity / 2 && !theirs.is_small() && self != other
        {
            ours.copy_large(theirs);
        } else {
            self.rebuild(theirs.entries(), other.len());
        }
        self.write_barrier();
    }

    /// A plain Hash with the same entries and way of comparing keys, and no default.
    pub fn copy(self) -> Hash {
        let copy = Hash::allocate(class::HASH, if self.len() <= SMALL { self.len() } else { 0 });
        copy.replace_entries(self);
        copy
    }

    /// Computes every hash code again, merging keys that are now equal.
    pub fn rehash(self) -> R<()> {
        let fresh = Hash::with_capacity(self.len());
        fresh.cell().header.set(BY_IDENTITY, self.is_by_identity());
        self.iter().try_for_each(|(key, value)| fresh.insert(key, value))?;
        self.replace_entries(fresh);
        Ok(())
    }

    #[inline(always)]
    pub fn is_by_identity(self) -> bool {
        self.cell().header.has(BY_IDENTITY)
    }

    pub fn set_by_identity(self, on: bool) -> R<()> {
        self.cell().header.set(BY_IDENTITY, on);
        self.rehash()
    }

    /// Whether a `ruby2_keywords` method collected it from keywords.
    #[inline]
    pub fn is_ruby2_keywords(self) -> bool {
        self.cell().header.has(RUBY2_KEYWORDS)
    }

    pub fn set_ruby2_keywords(self) {
        self.cell().header.set(RUBY2_KEYWORDS, true);
    }

    #[inline]
    pub fn default_value(self) -> Value {
        if self.cell().header.has(DEFAULT_IS_PROC) { Value::NIL } else { self.cell().default }
    }

    #[inline]
    pub fn default_proc(self) -> Option<Proc> {
        self.cell().default.cast().filter(|_| self.cell().header.has(DEFAULT_IS_PROC))
    }

    pub fn set_default_value(self, value: Value) {
        self.cell().header.set(DEFAULT_IS_PROC, false);
        self.cell().default = value;
        self.write_barrier();
    }

    pub fn set_default_proc(self, default: Proc) {
        self.set_default_value(default.value());
        self.cell().header.set(DEFAULT_IS_PROC, true);
    }

    /// What `Hash#default` answers for `key`.
    #[inline]
    pub fn default_for(self, key: Value) -> R {
        self.default_proc().map_or(Ok(self.cell().default), |default| default.call(&[self.value(), key]))
    }

    #[inline]
    pub(crate) fn entries_address(self) -> usize {
        self.cell().entries as usize
    }

    #[inline]
    pub(crate) fn trace_contents(self, marker: &mut Marker) {
        self.cell().trace(marker);
    }
}

impl Default for Hash {
    fn default() -> Hash {
        Hash::new()
    }
}
