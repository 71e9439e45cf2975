//! Which Ruby instruction each machine instruction of a unit came from.

use crate::backend::Note;
use crate::ir::OriginId;
use cranelift_codegen::CompiledCode;

/// Offsets at which the origin changes. It is empty unless the code was lowered with notes.
pub struct LineTable(Box<[(u32, OriginId)]>);

impl LineTable {
    pub fn new(notes: &[Note], code: &CompiledCode) -> LineTable {
        // A remark belongs to the origin that was noted before it.
        let mut current = None;
        let origin_of = |note: &Note| {
            current = note.origin().or(current);
            current
        };
        let origins: Vec<_> = notes.iter().map(origin_of).collect();
        let spans = code.buffer.get_srclocs_sorted().iter();
        let mut changes: Vec<_> =
            spans.filter_map(|span| Some((span.start, (*origins.get(span.loc.bits() as usize)?)?))).collect();
        changes.dedup_by_key(|change| change.1);
        LineTable(changes.into())
    }

    /// `None` in the prologue.
    pub fn origin_at(&self, offset: usize) -> Option<OriginId> {
        self.0[..self.0.partition_point(|change| change.0 as usize <= offset)].last().map(|change| change.1)
    }
}
