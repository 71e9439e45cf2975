//! ObjectSpace and GC.

pub(super) fn init() {}
