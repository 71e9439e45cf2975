//! `--gc-verify`. Once marking is over, no marked object may refer to an unmarked one. If an old object does, it was
//! changed without a write barrier.

use super::collect::marked_cells;
use super::{Kind, Marker};
use crate::Value;

pub(super) fn check_barriers(marker: &mut Marker) {
    let (work, buffers_marked) = (marker.work, marker.buffers_marked);
    marker.skips_stacks = true;
    for object in marked_cells().filter(|cell| !cell.is_kind(Kind::Bytes) && !cell.is_kind(Kind::Values)) {
        marker.visit(object);
        if let Some(&young) = marker.pending.last() {
            panic!("missed write barrier: an old {} refers to a young {}", describe(object), describe(young));
        }
        assert!(
            marker.buffers_marked == buffers_marked,
            "missed write barrier: an old {} has a young payload",
            describe(object)
        );
    }
    (marker.work, marker.skips_stacks) = (work, false);
}

fn describe(object: Value) -> String {
    match object.header().map(|header| header.kind()) {
        Some(kind) if kind == Kind::Env || object.class_id() == crate::ClassId::INTERNAL => format!("{kind:?} cell"),
        _ => object.class().to_string(),
    }
}
