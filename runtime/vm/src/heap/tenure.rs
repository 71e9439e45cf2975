//! Which cells partial collections take for live.
//!
//! An object that is tenured while its work is under way soon dies, and then keeps what it was last given alive
//! through every partial collection. So a full collection tenures only what the deep one before it had marked too,
//! unless the heap is growing or the program asked for it.

use super::collect::Depth;
use super::mark_copy::MarkCopy;
use super::{Heap, NativeCell};
use crate::Value;
use std::ptr::NonNull;

/// Cells that refer only to each other, but for those that have changed since, so that marking can start from them.
#[derive(Default)]
pub(super) struct Generation {
    pub marks: MarkCopy,
    pub changed: foldhash::HashSet<Value>,
    /// How many of `Heap::old_natives` belong to it. They are the first.
    pub natives: usize,
    /// Once it is tenured: its size, and what it owns outside the heap.
    pub bytes: usize,
    pub outside_bytes: usize,
}

impl Heap {
    fn all_marked(&self) -> Generation {
        Generation { marks: MarkCopy::of(&self.space), natives: self.old_natives.len(), ..Generation::default() }
    }

    pub(super) fn note_changes(&mut self, objects: &[Value]) {
        for Generation { marks, changed, .. } in std::iter::once(&mut self.tenured).chain(&mut self.candidates) {
            changed.extend(objects.iter().filter(|object| marks.has(&self.space, object.bits() as usize)));
        }
    }

    /// Remembers what a deep collection has marked, if the next may be a full one.
    pub(super) fn nominate(&mut self) {
        self.candidates = (self.schedule.deeper == Depth::Full || self.stress > 0).then(|| self.all_marked());
    }

    /// The candidates that a full collection has marked again. Dead natives must still be listed.
    pub(super) fn twice_marked(&mut self) -> Option<Generation> {
        let (mut found, space) = (self.candidates.take()?, &self.space);
        found.marks.keep_marked(space);
        found.changed.retain(|object| space.is_marked(object.bits() as usize));
        found.natives =
            self.old_natives[..found.natives].iter().filter(|cell| space.is_marked(cell.addr().get())).count();
        Some(found)
    }

    /// After a full collection, tenures `chosen`, or else all that is marked.
    pub(super) fn tenure(&mut self, chosen: Option<Generation>) {
        self.tenured = chosen.unwrap_or_else(|| self.all_marked());
        self.tenured.bytes = self.tenured.marks.bytes(&self.space);
        // SAFETY: the cells are marked.
        let owned_by = |cell: &NonNull<_>| unsafe { NativeCell::outside_bytes_erased(cell.as_ptr()) };
        let untenured: usize = self.old_natives[self.tenured.natives..].iter().map(owned_by).sum();
        self.tenured.outside_bytes = self.outside_bytes.saturating_sub(untenured);
    }
}
