//! The insertion-ordered Hash: a flat array of up to eight entries, and above that an open-addressed index too.
//! A hash that is made at its size has the array in its own cell.
//!
//! The mutators leave the frozen check to the caller.

use crate::frame::{self, Location};
use crate::hashing::{MULTIPLIER, hash_word};
use crate::heap::{self, Header, Kind};
use crate::intrinsic::HashOp;
use crate::value::handle;
use crate::{ClassId, Marker, Module, Proc, R, Str, Value, bail, class, id, send};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Entry {
    /// `UNDEF` once the entry is deleted.
    pub key: Value,
    pub value: Value,
    /// The key's hash code. In a deleted entry, a later position before which all are deleted.
    pub code: i64,
}

#[repr(C)]
pub struct HashCell {
    header: Header,
    pub entries: *mut Entry,
    /// Entry numbers plus one, and zero where free. Null while the hash is small.
    index: *mut u32,
    /// The default value, or the default proc.
    default: Value,
    pub len: u32,
    /// Entries written so far, deleted ones included.
    pub used: u32,
    capacity: u32,
    /// No entry below this one is live.
    first: u32,
    index_bits: u32,
    iterations: u32,
}

handle!(Hash, Hash, HashCell);

/// The most entries of a hash without an index.
pub const SMALL: usize = 8;
const BY_IDENTITY: u32 = 1 << 9;
const DEFAULT_IS_PROC: u32 = 1 << 10;
const RUBY2_KEYWORDS: u32 = 1 << 11;

impl HashCell {
    #[inline(always)]
    fn empty(class: ClassId, entries: *mut Entry, cell_size: usize) -> HashCell {
        HashCell {
            header: Hash::header_for(class),
            entries,
            index: std::ptr::null_mut(),
            default: Value::NIL,
            len: 0,
            used: 0,
            capacity: ((cell_size - size_of::<HashCell>()) / size_of::<Entry>()).min(SMALL) as u32,
            first: 0,
            index_bits: 0,
            iterations: 0,
        }
    }

    #[inline(always)]
    fn entries<'a>(&self) -> &'a mut [Entry] {
        // SAFETY: the first `used` entries are initialised, and the pointer is never null.
        unsafe { std::slice::from_raw_parts_mut(self.entries, self.used as usize) }
    }

    #[inline(always)]
    fn home_slot(&self, code: i64) -> usize {
        ((code as u64).wrapping_mul(MULTIPLIER) >> (64 - self.index_bits)) as usize
    }

    /// The first entry with this hash code that `matches` accepts.
    #[inline(always)]
    fn probe(&self, code: i64, mut matches: impl FnMut(usize, &Entry) -> bool) -> Option<usize> {
        let entries = self.entries();
        if self.index.is_null() {
            return (0..entries.len()).find(|&at| entries[at].code == code && matches(at, &entries[at]));
        }
        let (mut slot, mask) = (self.home_slot(code), (1 << self.index_bits) - 1);
        loop {
            // SAFETY: the index has `mask + 1` slots, some are free, and the others number written entries.
            let at = (unsafe { *self.index.add(slot) } as usize).checked_sub(1)?;
            let entry = unsafe { entries.get_unchecked(at) };
            if entry.code == code && matches(at, entry) {
                return Some(at);
            }
            slot = (slot + 1) & mask;
        }
    }

    #[inline(always)]
    fn add_to_index(&mut self, code: i64, at: u32) {
        let (mut slot, mask) = (self.home_slot(code), (1 << self.index_bits) - 1);
        // SAFETY: as in `probe`.
        unsafe {
            // The slot of a deleted entry is reused, so that adding and deleting one key builds no long chain.
            while let taken @ 1.. = *self.index.add(slot)
                && (*self.entries.add(taken as usize - 1)).key != Value::UNDEF
            {
                slot = (slot + 1) & mask;
            }
            *self.index.add(slot) = at + 1;
        }
    }
}

/// The end of the run of deleted entries at `start`. It is noted there, so that a drained table is quick to walk.
#[cold]
fn skip_deleted(entries: &mut [Entry], start: usize) -> usize {
    let mut at = start;
    while let Some(deleted) = entries.get(at).filter(|entry| entry.key == Value::UNDEF) {
        at = deleted.code as usize;
    }
    entries[start].code = at as i64;
    at
}

impl Hash {
    pub const fn header_for(class: ClassId) -> Header {
        Header::new(Kind::Hash, 0, class)
    }

    /// The size of a cell that has `capacity` entries embedded after its fields.
    pub const fn cell_size(capacity: usize) -> usize {
        size_of::<HashCell>() + capacity * size_of::<Entry>()
    }

    /// The words of a cell of `size` bytes with `len` entries embedded, but for the pointer to those.
    pub fn cell_image(len: usize, size: usize) -> [i64; size_of::<HashCell>() / size_of::<i64>()] {
        let cell =
            HashCell { len: len as u32, used: len as u32, ..HashCell::empty(class::HASH, std::ptr::null_mut(), size) };
        // SAFETY: the fields leave no padding.
        unsafe { std::mem::transmute(cell) }
    }

    #[inline(always)]
    fn allocate(class: ClassId, capacity: usize) -> Hash {
        let (cell, size) = heap::allocate(Hash::cell_size(capacity));
        let cell = cell.cast::<HashCell>();
        // SAFETY: the cell is fresh, and the entries follow its fields.
        unsafe { cell.write(HashCell::empty(class, cell.add(1).as_ptr().cast(), size)) };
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
                    Some(at) => hash.cell().entries()[at].value = pair[1],
                    None => hash.append(Entry { key: pair[0], value: pair[1], code: hash_word(pair[0].bits()) }),
                }
            }
            hash.write_barrier();
            return Ok(hash);
        }
        pairs.chunks_exact(2).try_for_each(|pair| hash.insert(pair[0], pair[1]))?;
        Ok(hash)
    }

    /// Makes the live ones among `source` the contents, in new storage with room for `capacity` entries.
    #[inline(never)]
    fn rebuild(self, source: &[Entry], capacity: usize) {
        let (entries, room) = heap::allocate_buffer::<Entry>(Kind::Values, capacity);
        let room = if capacity <= SMALL { room.min(SMALL) } else { room.min(capacity.next_power_of_two()) };
        let index_bits = (room * 2).next_power_of_two().ilog2();
        let mut index = std::ptr::null_mut();
        if room > SMALL {
            index = heap::allocate_buffer::<u32>(Kind::Bytes, 1 << index_bits).0;
            // SAFETY: the buffer has that many slots.
            unsafe { index.write_bytes(0, 1 << index_bits) };
        }
        let cell = self.cell();
        (cell.entries, cell.index, cell.index_bits, cell.capacity) = (entries, index, index_bits, room as u32);
        (cell.len, cell.used, cell.first) = (0, 0, 0);
        source.iter().filter(|entry| entry.key != Value::UNDEF).for_each(|&entry| self.append(entry));
        self.write_barrier();
    }

    #[inline(always)]
    fn append(self, entry: Entry) {
        let cell = self.cell();
        assert!(cell.used < cell.capacity);
        // SAFETY: there is room.
        unsafe { cell.entries.add(cell.used as usize).write(entry) };
        if !cell.index.is_null() {
            cell.add_to_index(entry.code, cell.used);
        }
        cell.used += 1;
        cell.len += 1;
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
    fn find_identical(self, key: Value) -> Option<usize> {
        let cell = self.cell();
        if cell.index.is_null() {
            return cell.entries().iter().position(|entry| entry.key == key);
        }
        cell.probe(hash_word(key.bits()), |_, entry| entry.key == key)
    }

    #[inline(always)]
    fn has_identity(self, key: Value) -> bool {
        key.equals_only_itself() || self.is_by_identity()
    }

    /// The key's hash code, and its entry.
    #[inline(never)]
    fn find_equal(self, key: Value) -> R<(i64, Option<usize>)> {
        if key.class_id() == class::STRING
            && let Some(text) = key.cast::<Str>()
        {
            let code = text.hash_code();
            return Ok((code, self.find_text(text, code)));
        }
        self.find_object(key)
    }

    #[inline(never)]
    fn find_object(self, key: Value) -> R<(i64, Option<usize>)> {
        let code = key.hash_code()?;
        // `eql?` may change the table, so each candidate is found by a fresh probe and checked afterwards.
        let mut rejected = crate::Values::new();
        loop {
            let untried = |_, entry: &Entry| entry.key != Value::UNDEF && !rejected.contains(&entry.key);
            let Some(at) = self.cell().probe(code, untried) else { return Ok((code, None)) };
            let candidate = self.cell().entries()[at].key;
            if !key.eql(candidate)? {
                rejected.push(candidate);
            } else if self.cell().entries().get(at).is_some_and(|entry| entry.key == candidate) {
                return Ok((code, Some(at)));
            }
        }
    }

    #[inline(always)]
    fn find(self, key: Value) -> R<Option<usize>> {
        if self.has_identity(key) {
            Ok(self.find_identical(key))
        } else if self.is_empty() {
            Ok(None)
        } else {
            Ok(self.find_equal(key)?.1)
        }
    }

    /// The stored value, without the default.
    #[inline(always)]
    pub fn get(self, key: impl Into<Value>) -> R<Option<Value>> {
        Ok(self.find(key.into())?.map(|at| self.cell().entries()[at].value))
    }

    /// `get` for a plain String whose hash code is known, in a hash that does not compare by identity.
    #[inline]
    pub fn get_text(self, key: Str, code: i64) -> Option<Value> {
        self.find_text(key, code).map(|at| self.cell().entries()[at].value)
    }

    #[inline(always)]
    fn find_text(self, key: Str, code: i64) -> Option<usize> {
        self.cell()
            .probe(code, |_, entry| entry.key == key.value() || entry.key.cast().is_some_and(|other| key.equals(other)))
    }

    /// `get` for a key that is an immediate, such as a Symbol.
    #[inline]
    pub fn get_immediate(self, key: impl Into<Value>) -> Option<Value> {
        self.find_identical(key.into()).map(|at| self.cell().entries()[at].value)
    }

    /// The stored key and value.
    pub fn get_entry(self, key: Value) -> R<Option<(Value, Value)>> {
        Ok(self.find(key)?.map(|at| self.cell().entries()[at]).map(|entry| (entry.key, entry.value)))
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
        if let Some(at) = found {
            return Ok(Some((at, self.cell().entries()[at].value)));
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
        self.append(Entry { key, value, code });
        self.write_barrier();
        Ok(None)
    }

    pub fn remove(self, key: impl Into<Value>) -> R<Option<Value>> {
        Ok(self.find(key.into())?.and_then(|at| self.remove_at(at)).map(|(_, value)| value))
    }

    /// Removes the entry at a position from `next_entry`.
    pub fn remove_at(self, position: usize) -> Option<(Value, Value)> {
        let cell = self.cell();
        let entry = cell.entries().get_mut(position).filter(|entry| entry.key != Value::UNDEF)?;
        let removed = (std::mem::replace(&mut entry.key, Value::UNDEF), std::mem::take(&mut entry.value));
        entry.code = position as i64 + 1;
        cell.len -= 1;
        cell.first +=
            cell.entries()[cell.first as usize..].iter().take_while(|entry| entry.key == Value::UNDEF).count() as u32;
        Some(removed)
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
        let cell = self.cell();
        (cell.entries, cell.index) = (std::ptr::dangling_mut(), std::ptr::null_mut());
        (cell.len, cell.used, cell.capacity, cell.first) = (0, 0, 0, 0);
    }

    /// The first live entry at or after `position`: its position, key and value.
    #[inline]
    pub fn next_entry(self, position: usize) -> Option<(usize, Value, Value)> {
        let entries = self.cell().entries();
        let start = position.max(self.cell().first as usize);
        let at = if entries.get(start)?.key == Value::UNDEF { skip_deleted(entries, start) } else { start };
        entries.get(at).map(|entry| (at, entry.key, entry.value))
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
        } else if ours.used == 0 && ours.index.is_null() && ours.capacity >= theirs.len {
            theirs.entries().iter().filter(|entry| entry.key != Value::UNDEF).for_each(|&entry| self.append(entry));
            self.write_barrier();
        } else if theirs.len == theirs.used && theirs.used >= theirs.capacity / 2 && !theirs.index.is_null() {
            self.copy_table(other);
        } else {
            self.rebuild(theirs.entries(), other.len());
        }
    }

    /// Copies the entries and the index of `other` as they are, which takes no probing.
    fn copy_table(self, other: Hash) {
        let (theirs, slots) = (other.cell(), 1 << other.cell().index_bits);
        let (entries, room) = heap::allocate_buffer::<Entry>(Kind::Values, theirs.used as usize);
        let index = heap::allocate_buffer::<u32>(Kind::Bytes, slots).0;
        // SAFETY: the buffers are fresh, and that large.
        unsafe {
            entries.copy_from_nonoverlapping(theirs.entries, theirs.used as usize);
            index.copy_from_nonoverlapping(theirs.index, slots);
        }
        let (capacity, used, bits, cell) =
            (theirs.capacity.min(room as u32), theirs.used, theirs.index_bits, self.cell());
        (cell.entries, cell.index, cell.index_bits, cell.capacity) = (entries, index, bits, capacity);
        (cell.len, cell.used, cell.first) = (used, used, 0);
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

    pub fn default_value(self) -> Value {
        if self.cell().header.has(DEFAULT_IS_PROC) { Value::NIL } else { self.cell().default }
    }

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

    pub(crate) fn trace_contents(self, marker: &mut Marker) {
        let cell = self.cell();
        marker.mark(cell.default);
        marker.mark_buffer(cell.entries);
        marker.mark_buffer(cell.index);
        cell.entries().iter().for_each(|entry| marker.mark_all(&[entry.key, entry.value]));
    }
}

impl Default for Hash {
    fn default() -> Hash {
        Hash::new()
    }
}
