//! The receivers that each `&:name` block has been given. Such a block has no call site of its own to record them.

use smallvec::SmallVec;
use std::cell::RefCell;
use tancho_vm::{ClassId, Id, Value};

const WAYS: usize = 3;

#[derive(Clone, Default)]
pub struct Receivers {
    /// Each class, with the layout of its first instance.
    pub seen: SmallVec<[(ClassId, u32); WAYS]>,
    pub is_megamorphic: bool,
}

tancho_vm::shared! {
    static BY_NAME: &'static RefCell<Vec<Option<Box<Receivers>>>> = Box::leak(Box::default());
}

#[inline]
pub fn record(name: Id, receiver: Value) {
    BY_NAME.with(|all| {
        let mut all = all.borrow_mut();
        if all.len() <= name.index() {
            all.resize(name.index() + 1, None);
        }
        let (receivers, class) = (all[name.index()].get_or_insert_default(), receiver.class_id());
        if receivers.seen.iter().all(|seen| seen.0 != class) {
            receivers.is_megamorphic |= receivers.seen.len() == WAYS;
            if !receivers.is_megamorphic {
                receivers.seen.push((class, receiver.header().map_or(u32::MAX, |header| header.layout())));
            }
        }
    });
}

pub fn receivers(name: Id) -> Receivers {
    let mut receivers = BY_NAME.with(|all| all.borrow().get(name.index()).cloned().flatten()).unwrap_or_default();
    receivers.seen.retain(|seen| seen.0.is_alive());
    *receivers
}
