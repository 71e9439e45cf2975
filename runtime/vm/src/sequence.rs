//! The storage that strings and arrays have in common: embedded, in a buffer, or shared copy-on-write.

use crate::heap::{self, Header, Kind};
use crate::{Marker, R, Value, error, short_bytes};
use std::ptr::NonNull;

/// Items follow the cell until they outgrow it. A shared sequence has no capacity, so every append copies first.
#[repr(C)]
pub struct Sequence<T> {
    pub header: Header,
    pub start: *mut T,
    pub len: u32,
    pub capacity: u32,
}

const LARGEST_EMBEDDING: usize = 256;
/// A buffer of this many bytes hides a part of its capacity. Growing cannot raise, so if the heap has no room for a
/// larger buffer, that part serves until the next poll does.
const HUGE: usize = 1 << 20;
const HIDDEN_FRACTION: usize = 64;
/// The most items in a string or array.
pub const LONGEST: usize = u32::MAX as usize;

impl<T: Copy> Sequence<T> {
    const BUFFER: Kind = if size_of::<T>() == 1 { Kind::Bytes } else { Kind::Values };
    pub const MOST_EMBEDDED: usize = (LARGEST_EMBEDDING - size_of::<Self>()) / size_of::<T>();

    #[inline(always)]
    pub(crate) fn allocate(header: Header, capacity: usize) -> NonNull<Self> {
        if capacity > Self::MOST_EMBEDDED {
            let (start, capacity) = Self::buffer(capacity);
            return heap::allocate_cell(Sequence { header, start, len: 0, capacity });
        }
        let (cell, size) = heap::allocate(size_of::<Self>() + capacity * size_of::<T>());
        let cell = cell.cast::<Self>();
        let capacity = ((size - size_of::<Self>()) / size_of::<T>()) as u32;
        // SAFETY: the cell is fresh, with room for `capacity` items after the fields.
        unsafe { cell.write(Sequence { header, start: cell.add(1).as_ptr().cast(), len: 0, capacity }) };
        cell
    }

    #[inline(always)]
    pub(crate) fn copy_of(header: Header, items: &[T], capacity: usize) -> NonNull<Self> {
        let cell = Self::allocate(header, capacity.max(items.len()));
        // SAFETY: the cell is fresh, and has room for the items.
        unsafe {
            short_bytes::copy(items.as_ptr().cast(), (*cell.as_ptr()).start.cast(), size_of_val(items));
            (*cell.as_ptr()).len = items.len() as u32;
        }
        cell
    }

    fn buffer(capacity: usize) -> (*mut T, u32) {
        if capacity > LONGEST {
            heap::out_of_memory();
        }
        let hidden = Self::hidden_room(capacity);
        let (start, capacity) = heap::allocate_buffer(Self::BUFFER, capacity + hidden);
        (start, (capacity - hidden).min(LONGEST) as u32)
    }

    #[inline]
    fn hidden_room(capacity: usize) -> usize {
        if capacity * size_of::<T>() < HUGE { 0 } else { capacity / HIDDEN_FRACTION }
    }

    /// Raises unless a sequence of `len` items can be had.
    #[inline]
    pub(crate) fn check_len(len: usize) -> R<()> {
        if len > LONGEST { Err(error::no_memory()) } else { heap::check_allocation(len * size_of::<T>()) }
    }

    /// A new sequence of part of this one. A large part shares the payload, so taking it costs nothing now,
    /// and the copy that a later write makes is at most twice what was saved.
    pub(crate) fn part(&mut self, header: Header, from: usize, len: usize) -> NonNull<Self> {
        let items = &self.items()[from..from + len];
        let stays_as_is = self.header.has(Header::SHARED | Header::FROZEN);
        if len <= Self::MOST_EMBEDDED || !self.can_share() || (len < self.len as usize / 2 && !stays_as_is) {
            return Self::copy_of(header, items, 0);
        }
        header.set(Header::SHARED, true);
        self.header.set(Header::SHARED, true);
        self.capacity = 0;
        heap::allocate_cell(Sequence { header, start: items.as_ptr().cast_mut(), len: len as u32, capacity: 0 })
    }

    /// Takes the items of `other` in place of its own, sharing them if they are many.
    pub(crate) fn assign(&mut self, other: &mut Self) {
        if other.len as usize <= Self::MOST_EMBEDDED || !other.can_share() {
            self.len = 0;
            return self.extend(other.items());
        }
        other.header.set(Header::SHARED, true);
        self.header.replace(Header::SHARED | Header::EXPOSED, Header::SHARED);
        (other.capacity, self.capacity, self.start, self.len) = (0, 0, other.start, other.len);
        // SAFETY: a sequence is the start of its cell.
        unsafe { Value::from_bits(self as *const Self as u64).write_barrier() };
    }

    #[inline(always)]
    fn can_share(&self) -> bool {
        !self.is_embedded() && !self.header.has(Header::EXPOSED)
    }

    /// Gives the payload to C code, with room for `spare` items after the last.
    pub(crate) fn expose(&mut self, spare: usize) -> *mut T {
        if self.header.has(Header::SHARED) || self.len as usize + spare > self.capacity as usize {
            self.relocate(0, self.len as usize + spare);
        }
        self.header.set(Header::EXPOSED, true);
        self.start
    }

    #[inline(always)]
    fn is_embedded(&self) -> bool {
        self.start as usize == self as *const Self as usize + size_of::<Self>()
    }

    #[inline(always)]
    pub(crate) fn items<'a>(&self) -> &'a [T] {
        // SAFETY: the first `len` items are initialised, and the slice keeps its payload alive.
        unsafe { std::slice::from_raw_parts(self.start, self.len as usize) }
    }

    #[inline(always)]
    pub(crate) fn items_mut<'a>(&mut self) -> &'a mut [T] {
        if self.header.has(Header::SHARED) {
            self.relocate(0, self.len as usize);
        }
        // SAFETY: as in `items`, and the payload is this sequence's own.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.len as usize) }
    }

    #[inline(always)]
    pub(crate) fn reserve(&mut self, extra: usize) {
        let needed = self.len as usize + extra;
        if needed > self.capacity as usize {
            self.grow(needed);
        }
    }

    #[inline(never)]
    fn grow(&mut self, needed: usize) {
        let grown = self.len as usize + if self.len < 1 << 20 { self.len } else { self.len / 2 } as usize;
        let wanted = needed.max(grown.min(LONGEST)).max(64 / size_of::<T>() - 1);
        let hidden = Self::hidden_room(wanted);
        if hidden == 0 || heap::has_room((wanted + hidden) * size_of::<T>()) || !self.uncover_room(needed) {
            self.relocate(0, wanted);
        }
    }

    /// Uses half of what is left of the hidden room, if that makes room for `needed` items.
    #[cold]
    fn uncover_room(&mut self, needed: usize) -> bool {
        let is_own = !self.is_embedded() && !self.header.has(Header::SHARED);
        let room = if is_own { (heap::room_from(self.start.cast()) / size_of::<T>()).min(LONGEST) } else { 0 };
        if room >= needed {
            self.capacity = needed.midpoint(room) as u32;
            heap::report_exhaustion();
        }
        room >= needed
    }

    fn relocate(&mut self, room_before: usize, capacity: usize) {
        let (buffer, capacity) = Self::buffer(room_before + capacity);
        // SAFETY: the buffer is fresh, and has room for the items after `room_before`.
        unsafe {
            buffer.add(room_before).copy_from_nonoverlapping(self.start, self.len as usize);
            self.start = buffer.add(room_before);
            Value::from_bits(self as *const Self as u64).write_barrier();
        }
        self.capacity = capacity - room_before as u32;
        self.header.set(Header::SHARED, false);
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) {
        self.reserve(1);
        // SAFETY: there is room.
        unsafe { self.start.add(self.len as usize).write(item) };
        self.len += 1;
    }

    /// `items` may be a part of this sequence.
    #[inline]
    pub(crate) fn extend(&mut self, items: &[T]) {
        if !items.is_empty() {
            self.reserve(items.len());
            // SAFETY: there is room, and a payload that was replaced is kept alive by `items`.
            unsafe {
                short_bytes::copy(items.as_ptr().cast(), self.start.add(self.len as usize).cast(), size_of_val(items))
            };
            self.len += items.len() as u32;
        }
    }

    pub(crate) fn resize(&mut self, len: usize, filler: T) {
        if let Some(extra @ 1..) = len.checked_sub(self.len as usize) {
            self.reserve(extra);
            // SAFETY: there is room.
            (self.len as usize..len).for_each(|index| unsafe { self.start.add(index).write(filler) });
        }
        self.len = len as u32;
    }

    #[inline]
    pub(crate) fn drop_front(&mut self, count: usize) {
        let count = count.min(self.len as usize) as u32;
        // SAFETY: the pointer stays inside the payload, or just past it.
        self.start = unsafe { self.start.add(count as usize) };
        self.len -= count;
        self.capacity = self.capacity.saturating_sub(count);
    }

    /// Replaces `removed` items from `at` with `items`, which may be a part of this sequence.
    pub(crate) fn splice(&mut self, at: usize, removed: usize, items: &[T]) {
        let len = self.len as usize;
        assert!(at + removed <= len, "a splice inside the sequence");
        if at == 0 && items.is_empty() {
            return self.drop_front(removed);
        }
        let new_len = len - removed + items.len();
        let aliased = self.items().as_ptr_range().contains(&items.as_ptr());
        let in_place = !aliased && !self.header.has(Header::SHARED);
        if at == 0 && removed == 0 && len > Self::MOST_EMBEDDED {
            // Room is kept in front, so that repeated prepending is linear.
            if !in_place || heap::room_before(self.start.cast()) < size_of_val(items) {
                self.relocate(items.len() + len / 2, len + len / 8);
            }
            // SAFETY: there is room in front.
            unsafe {
                self.start = self.start.sub(items.len());
                self.start.copy_from(items.as_ptr(), items.len());
            }
            self.capacity += items.len() as u32;
        } else {
            if !in_place {
                self.relocate(0, new_len.max(len));
            }
            self.reserve(new_len.saturating_sub(len));
            // SAFETY: there is room for `new_len` items, and `items` lies elsewhere.
            unsafe {
                if removed != items.len() {
                    self.start.add(at + items.len()).copy_from(self.start.add(at + removed), len - at - removed);
                }
                self.start.add(at).copy_from(items.as_ptr(), items.len());
            }
        }
        self.len = new_len as u32;
    }

    #[inline(always)]
    pub(crate) fn trace_payload(&self, marker: &mut Marker) {
        if !self.is_embedded() {
            marker.mark_buffer(self.start);
        }
    }
}
