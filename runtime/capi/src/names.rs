//! The frozen String of each name that C code has asked for. It lives as long as the name does.

use std::cell::RefCell;
use tancho_vm::{Id, IdMap, Str, Trace, Value, shared, vm};

shared! {
    /// From `young` on, the strings have yet to meet a collection.
    static TEXTS: RefCell<(IdMap<Value>, usize)> = RefCell::default();
}

pub fn install() {
    vm().heap.root_hooks.push(|marker| {
        TEXTS.with_borrow(|(texts, young)| {
            texts[if marker.frees_old() { 0 } else { *young }..].values().for_each(|text| text.trace(marker))
        })
    });
    vm().heap.weak_hooks.push(|marker| {
        TEXTS.with_borrow_mut(|(texts, young)| {
            if marker.frees_old() {
                texts.retain(|&name, _| !name.is_collectable() || marker.is_live(name.into()));
            }
            *young = texts.len();
        })
    });
}

pub fn text_of(name: Id) -> Value {
    TEXTS.with_borrow(|(texts, _)| texts.get(&name).copied()).unwrap_or_else(|| {
        let text = Str::from(name).freeze();
        TEXTS.with_borrow_mut(|(texts, _)| texts.insert(name, text));
        text
    })
}
