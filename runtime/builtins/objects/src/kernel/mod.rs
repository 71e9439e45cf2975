//! Kernel apart from reflection, exceptions, and the loading of files.

mod control;
mod conversion;
mod copying;
mod description;
mod exception;
mod identity;
mod locations;
mod object_id;
mod primitive;
pub mod source;
mod variables;
mod version;
mod warning;

use std::cell::OnceCell;
use tancho_vm::{Array, Hash, Value, class, heap};

/// The objects that this module keeps for good.
#[derive(Clone, Copy)]
pub struct Roots {
    pub exit_handlers: Array,
    undefined: Value,
    /// Process-wide state of the prelude, by Symbol.
    state: Hash,
}

tancho_vm::shared! {
    static ROOTS: OnceCell<Roots> = const { OnceCell::new() };
}

pub fn roots() -> Roots {
    let array = || heap::keep_forever(Array::new());
    ROOTS.with(|roots| {
        *roots.get_or_init(|| Roots {
            exit_handlers: array(),
            undefined: heap::keep_forever(class::OBJECT.new_object().freeze()),
            state: heap::keep_forever(Hash::new()),
        })
    })
}

pub fn init() {
    version::init();
    description::init();
    object_id::init();
    locations::init();
    variables::init();
    let warning = class::define_module("Warning");
    _ = warning.metaclass().include(warning);
}
