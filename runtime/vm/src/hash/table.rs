//! A Hash's storage: an array of entries in order, and a guide to them by hash code.
//!
//! Up to eight entries, the guide is one word with a tag for each, so a search has no loop for the processor to
//! mispredict. Above that it is an open-addressed index, whose slots have a tag in their spare bits.

use crate::hashing::MULTIPLIER;
use crate::heap::{self, Header, Kind};
use crate::{Marker, Value};

/// The most entries of a hash without an index.
pub const SMALL: usize = 8;
const LOW_BITS: u64 = u64::from_ne_bytes([1; SMALL]);
const HIGH_BIT: u8 = 0x80;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Entry {
    /// `UNDEF` once the entry is deleted.
    pub key: Value,
    pub value: Value,
    /// The key's hash code. In a deleted entry, a later position before which all are deleted.
    pub code: i64,
}

#[derive(Clone, Copy)]
#[repr(C)]
union Guide {
    /// While `index_bits` is zero: a byte for each entry, from the low end.
    tags: u64,
    /// Zero where free, and otherwise an entry's number plus one, under its tag.
    index: *mut u32,
}

/// A hash that is made at its size has its entries after these fields.
#[repr(C)]
pub struct HashCell {
    pub(super) header: Header,
    pub entries: *mut Entry,
    guide: Guide,
    /// The default value, or the default proc.
    pub(super) default: Value,
    pub len: u32,
    /// Entries written so far, deleted ones included.
    pub used: u32,
    pub(super) capacity: u32,
    /// No entry below this one is live.
    first: u32,
    index_bits: u32,
    pub(super) iterations: u32,
}

#[inline(always)]
fn small_tag(code: i64) -> u64 {
    (code as u8 | HIGH_BIT).into()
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

impl HashCell {
    pub const GUIDE_OFFSET: usize = std::mem::offset_of!(HashCell, guide);

    /// `cell_size` includes any room for entries.
    #[inline(always)]
    pub(super) fn empty(header: Header, entries: *mut Entry, cell_size: usize) -> HashCell {
        HashCell {
            header,
            entries,
            guide: Guide { tags: 0 },
            default: Value::NIL,
            len: 0,
            used: 0,
            capacity: ((cell_size - size_of::<HashCell>()) / size_of::<Entry>()).min(SMALL) as u32,
            first: 0,
            index_bits: 0,
            iterations: 0,
        }
    }

    /// The words of this empty cell once it has entries with these hash codes.
    pub(super) fn image_with(self, codes: &[i64]) -> [i64; size_of::<HashCell>() / size_of::<i64>()] {
        let (tags, len) = (codes.iter().rfold(0, |tags, &code| tags << u8::BITS | small_tag(code)), codes.len() as u32);
        // SAFETY: the fields leave no padding.
        unsafe { std::mem::transmute(HashCell { guide: Guide { tags }, len, used: len, ..self }) }
    }

    #[inline(always)]
    pub(super) fn entries<'a>(&self) -> &'a mut [Entry] {
        // SAFETY: the first `used` entries are initialised, and the pointer is never null.
        unsafe { std::slice::from_raw_parts_mut(self.entries, self.used as usize) }
    }

    #[inline(always)]
    pub(super) fn is_small(&self) -> bool {
        self.index_bits == 0
    }

    /// The first slot of the index for a hash code, the mask of slots and of entry numbers, and the code's tag.
    #[inline(always)]
    fn place_in_index(&self, code: i64) -> (usize, usize, u32) {
        let (spread, mask) = ((code as u64).wrapping_mul(MULTIPLIER), (1usize << self.index_bits) - 1);
        ((spread >> (u64::BITS - self.index_bits)) as usize, mask, spread as u32 & !mask as u32)
    }

    /// The first entry that may have this hash code and that `matches` accepts.
    #[inline(always)]
    pub(super) fn probe<'a>(&self, code: i64, mut matches: impl FnMut(&Entry) -> bool) -> Option<(usize, &'a Entry)> {
        // SAFETY: the guide leads only to entries that have been written.
        let mut accept = |at: usize| Some((at, unsafe { &*self.entries.add(at) })).filter(|found| matches(found.1));
        if self.is_small() {
            // SAFETY: `index_bits` says which field it is.
            let differences = unsafe { self.guide.tags } ^ (small_tag(code) * LOW_BITS);
            // The bytes that are zero, and now and then one more, but none of a free entry.
            let mut candidates = differences.wrapping_sub(LOW_BITS) & !differences & (LOW_BITS * u64::from(HIGH_BIT));
            while candidates != 0 {
                if let found @ Some(_) = accept((candidates.trailing_zeros() / u8::BITS) as usize) {
                    return found;
                }
                candidates &= candidates - 1;
            }
            return None;
        }
        let (mut slot, mask, tag) = self.place_in_index(code);
        loop {
            // SAFETY: the index has `mask + 1` slots, and some are free.
            let taken = Some(unsafe { *self.guide.index.add(slot) }).filter(|&taken| taken != 0)?;
            if (taken ^ tag) as usize <= mask
                && let found @ Some(_) = accept((taken ^ tag) as usize - 1)
            {
                return found;
            }
            slot = (slot + 1) & mask;
        }
    }

    /// There must be room. The caller runs the write barrier.
    #[inline(always)]
    pub(super) fn append(&mut self, entry: Entry) {
        assert!(self.used < self.capacity);
        // SAFETY: there is room, and the rest is as in `probe`.
        unsafe {
            self.entries.add(self.used as usize).write(entry);
            if self.is_small() {
                self.guide.tags |= small_tag(entry.code) << (self.used * u8::BITS);
            } else {
                let (mut slot, mask, tag) = self.place_in_index(entry.code);
                // A key takes the slot that it had before, so that adding and deleting it builds no long chain.
                let was_ours = |number: u32| {
                    number as usize <= mask && (*self.entries.add(number as usize - 1)).key == Value::UNDEF
                };
                while let taken @ 1.. = *self.guide.index.add(slot)
                    && !was_ours(taken ^ tag)
                {
                    slot = (slot + 1) & mask;
                }
                *self.guide.index.add(slot) = tag | (self.used + 1);
            }
        }
        self.used += 1;
        self.len += 1;
    }

    pub(super) fn append_live(&mut self, source: &[Entry]) {
        source.iter().filter(|entry| entry.key != Value::UNDEF).for_each(|&entry| self.append(entry));
    }

    /// Makes the live ones among `source` the contents, in new storage with room for `capacity` entries.
    #[inline(always)]
    pub(super) fn rebuild(&mut self, source: &[Entry], capacity: usize) {
        let (entries, room) = heap::allocate_buffer::<Entry>(Kind::Values, capacity);
        let room = if capacity <= SMALL { room.min(SMALL) } else { room.min(capacity.next_power_of_two()) };
        let (mut guide, mut index_bits) = (Guide { tags: 0 }, 0);
        if room > SMALL {
            index_bits = (room * 2).next_power_of_two().ilog2();
            let index = heap::allocate_buffer::<u32>(Kind::Bytes, 1 << index_bits).0;
            // SAFETY: the buffer has that many slots.
            unsafe { index.write_bytes(0, 1 << index_bits) };
            guide = Guide { index };
        }
        (self.entries, self.guide, self.index_bits, self.capacity) = (entries, guide, index_bits, room as u32);
        (self.len, self.used, self.first) = (0, 0, 0);
        self.append_live(source);
    }

    /// Copies the entries and the index of `other` as they are, which takes no probing. None may be deleted.
    pub(super) fn copy_large(&mut self, other: &HashCell) {
        let (entries, room) = heap::allocate_buffer::<Entry>(Kind::Values, other.used as usize);
        let index = heap::allocate_buffer::<u32>(Kind::Bytes, 1 << other.index_bits).0;
        // SAFETY: the buffers are fresh, and that large.
        unsafe {
            entries.copy_from_nonoverlapping(other.entries, other.used as usize);
            index.copy_from_nonoverlapping(other.guide.index, 1 << other.index_bits);
        }
        (self.entries, self.guide, self.index_bits) = (entries, Guide { index }, other.index_bits);
        (self.len, self.used, self.first, self.capacity) = (other.used, other.used, 0, other.capacity.min(room as u32));
    }

    pub(super) fn remove_at(&mut self, position: usize) -> Option<(Value, Value)> {
        let entry = self.entries().get_mut(position).filter(|entry| entry.key != Value::UNDEF)?;
        let removed = (std::mem::replace(&mut entry.key, Value::UNDEF), std::mem::take(&mut entry.value));
        entry.code = position as i64 + 1;
        self.len -= 1;
        self.first +=
            self.entries()[self.first as usize..].iter().take_while(|entry| entry.key == Value::UNDEF).count() as u32;
        Some(removed)
    }

    pub(super) fn clear(&mut self) {
        (self.entries, self.guide, self.index_bits) = (std::ptr::dangling_mut(), Guide { tags: 0 }, 0);
        (self.len, self.used, self.capacity, self.first) = (0, 0, 0, 0);
    }

    #[inline]
    pub(super) fn next_entry(&self, position: usize) -> Option<(usize, Value, Value)> {
        let (entries, start) = (self.entries(), position.max(self.first as usize));
        let at = if entries.get(start)?.key == Value::UNDEF { skip_deleted(entries, start) } else { start };
        entries.get(at).map(|entry| (at, entry.key, entry.value))
    }

    #[inline(always)]
    pub(super) fn trace(&self, marker: &mut Marker) {
        marker.mark(self.default);
        if self.entries.cast_const().cast() != std::ptr::from_ref(self).wrapping_add(1) {
            marker.mark_buffer(self.entries);
        }
        if !self.is_small() {
            // SAFETY: as in `probe`.
            marker.mark_buffer(unsafe { self.guide.index });
        }
        self.entries().iter().for_each(|entry| marker.mark_all(&[entry.key, entry.value]));
    }
}
