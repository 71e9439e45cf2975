//! Arrays. The mutators run the write barrier, and leave the frozen check to the caller.

use crate::heap::{Header, Kind};
use crate::sequence::Sequence;
use crate::value::handle;
use crate::{ClassId, Marker, Module, R, Value, class};
use std::mem::MaybeUninit;

handle!(Array, Array, Sequence<Value>);

impl Array {
    /// How many items an empty array has room for.
    pub const EMPTY_CAPACITY: usize = 4;

    #[inline(always)]
    pub const fn header_for(class: ClassId) -> Header {
        Header::new(Kind::Array, 0, class)
    }

    #[inline]
    pub fn new() -> Array {
        Array::with_capacity(Array::EMPTY_CAPACITY)
    }

    #[inline]
    pub fn with_capacity(capacity: usize) -> Array {
        Array(Sequence::allocate(Array::header_for(class::ARRAY), capacity))
    }

    pub fn with_class(class: Module) -> Array {
        Array(Sequence::allocate(Array::header_for(class.id()), Array::EMPTY_CAPACITY))
    }

    #[inline]
    pub fn from_slice(items: &[Value]) -> Array {
        Array(Sequence::copy_of(Array::header_for(class::ARRAY), items, 0))
    }

    #[inline]
    pub fn pair(first: impl Into<Value>, second: impl Into<Value>) -> Array {
        Array::from_slice(&[first.into(), second.into()])
    }

    /// Raises NoMemoryError unless an array of `len` items can be had.
    pub fn check_len(len: usize) -> R<()> {
        Sequence::<Value>::check_len(len)
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.cell().len as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The items as they are now. Across a call that may run Ruby code, use `iter` or `get` instead.
    #[inline(always)]
    pub fn as_slice<'a>(self) -> &'a [Value] {
        self.cell().items()
    }

    /// For rearranging, or for storing values that already exist: do not allocate while writing through it.
    #[inline]
    pub fn as_mut_slice<'a>(self) -> &'a mut [Value] {
        let items = self.cell().items_mut();
        self.write_barrier();
        items
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<Value> {
        self.as_slice().get(index).copied()
    }

    /// `self[index]`: negative indexes count from the end, and there is nil outside.
    #[inline(always)]
    pub fn at(self, index: i64) -> Value {
        let index = if index < 0 { index + self.len() as i64 } else { index };
        self.get(index as usize).unwrap_or(Value::NIL)
    }

    /// Reads the array afresh at each step, as Ruby's iterators do.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Value> {
        Items { array: self, index: 0 }
    }

    /// Stores at `index`, padding with nil if that is past the end.
    #[inline]
    pub fn set(self, index: usize, item: impl Into<Value>) {
        let item = item.into();
        if index >= self.len() {
            self.resize(index + 1, Value::NIL);
        }
        self.as_mut_slice()[index] = item;
    }

    #[inline]
    pub fn push(self, item: impl Into<Value>) {
        let item = item.into();
        self.cell().push(item);
        self.write_barrier();
    }

    #[inline]
    pub fn pop(self) -> Option<Value> {
        let last = *self.as_slice().last()?;
        self.cell().len -= 1;
        Some(last)
    }

    #[inline]
    pub fn shift(self) -> Option<Value> {
        let first = self.get(0)?;
        self.cell().drop_front(1);
        Some(first)
    }

    #[inline]
    pub fn extend(self, items: &[Value]) {
        self.cell().extend(items);
        self.write_barrier();
    }

    pub fn reserve(self, extra: usize) {
        self.cell().reserve(extra);
    }

    pub fn resize(self, len: usize, filler: Value) {
        self.cell().resize(len, filler);
        self.write_barrier();
    }

    #[inline]
    pub fn truncate(self, len: usize) {
        self.cell().len = self.len().min(len) as u32;
    }

    /// Replaces `removed` items from `at`. At the front it takes amortised constant time for each item.
    pub fn splice(self, at: usize, removed: usize, items: &[Value]) {
        self.cell().splice(at, removed, items);
        self.write_barrier();
    }

    /// Writes the items of `other` over its own from `at`, if they are few and fit. Otherwise it does nothing.
    #[inline(always)]
    pub fn overwrite_few(self, at: usize, other: Array) -> bool {
        const FEW: usize = 16;
        let fits = other.len() <= FEW && at + other.len() <= self.len() && self != other;
        if fits {
            for (place, &item) in self.cell().items_mut()[at..].iter_mut().zip(other.as_slice()) {
                // SAFETY: it is a reference. Volatile keeps to words: wider loads would wait for recent stores.
                unsafe { std::ptr::write_volatile(place, item) };
            }
            self.write_barrier();
        }
        fits
    }

    /// A new Array of `len` items from `from`, copy-on-write if it is large.
    pub fn part(self, from: usize, len: usize) -> Array {
        Array(self.cell().part(Array::header_for(class::ARRAY), from, len))
    }

    /// The items' address, for C code. Whoever lets it write there must see to the write barrier.
    pub fn expose(self) -> *mut Value {
        self.cell().expose(0)
    }

    pub fn copy(self) -> Array {
        self.part(0, self.len())
    }

    #[inline(always)]
    pub(crate) fn trace_contents(self, marker: &mut Marker) {
        self.cell().trace_payload(marker);
        marker.mark_all(self.as_slice());
    }
}

struct Items {
    array: Array,
    index: usize,
}

impl Iterator for Items {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        self.index += 1;
        self.array.get(self.index - 1)
    }

    /// Right unless the array is resized on the way. Collecting then allocates once.
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.array.len().saturating_sub(self.index);
        (left, Some(left))
    }
}

impl Default for Array {
    fn default() -> Array {
        Array::new()
    }
}

impl<T: Into<Value>> FromIterator<T> for Array {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Array {
        let items = items.into_iter();
        let (least, most) = items.size_hint();
        let expected =
            most.filter(|&most| most <= Sequence::<Value>::MOST_EMBEDDED).unwrap_or(least.max(Array::EMPTY_CAPACITY));
        let array = Array::with_capacity(expected);
        items.for_each(|item| array.push(item));
        array
    }
}

/// A vector that the collector sees, and that allocates nothing while it is short. Keep it in a local variable.
pub struct Values {
    inline: [MaybeUninit<Value>; Values::INLINE],
    len: usize,
    spilled: Option<Array>,
}

impl Values {
    const INLINE: usize = 12;

    #[inline(always)]
    pub fn new() -> Values {
        Values { inline: [MaybeUninit::uninit(); _], len: 0, spilled: None }
    }

    #[inline(always)]
    pub fn push(&mut self, item: Value) {
        match self.inline.get_mut(self.len) {
            Some(slot) => {
                slot.write(item);
                self.len += 1;
            }
            None => self.push_spilled(item),
        }
    }

    #[inline(never)]
    fn push_spilled(&mut self, item: Value) {
        let spilled = self.spilled.unwrap_or_else(|| Array::from_slice(self));
        spilled.push(item);
        self.spilled = Some(spilled);
    }

    #[inline]
    pub fn extend(&mut self, items: &[Value]) {
        let Some(room) = self.inline.get_mut(self.len..self.len + items.len()) else {
            return items.iter().for_each(|&item| self.push(item));
        };
        // SAFETY: the two are of one length.
        unsafe { crate::short_bytes::copy(items.as_ptr().cast(), room.as_mut_ptr().cast(), size_of_val(items)) };
        self.len += items.len();
    }
}

impl Default for Values {
    fn default() -> Values {
        Values::new()
    }
}

impl std::ops::Deref for Values {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        match self.spilled {
            Some(array) => array.as_slice(),
            // SAFETY: the first `len` items are initialised.
            None => unsafe { std::slice::from_raw_parts(self.inline.as_ptr().cast(), self.len) },
        }
    }
}
