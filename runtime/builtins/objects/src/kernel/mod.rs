//! Kernel apart from reflection, exceptions, and the loading of files.

mod control;
mod copying;
mod exception;
mod features;
mod identity;
mod locations;
mod primitive;
pub mod require;
pub mod source;
mod variables;

use std::cell::OnceCell;
use tancho_vm::context::Context;
use tancho_vm::{Array, Gc, Hash, Id, Str, Value, class, heap};

pub const RUBY_VERSION: &str = "4.0.6";
pub const RELEASE_DATE: &str = "2026-12-29";

/// The objects that this module keeps for good.
#[derive(Clone, Copy)]
pub struct Roots {
    pub exit_handlers: Array,
    load_path: Array,
    loaded_features: Array,
    /// The path of each file being required, with the context that runs it.
    loading: Gc<Vec<(Str, Gc<Context>)>>,
    undefined: Value,
    /// Process-wide state of the prelude, by Symbol.
    state: Hash,
}

thread_local! {
    static ROOTS: OnceCell<Roots> = const { OnceCell::new() };
}

pub fn roots() -> Roots {
    let array = || heap::keep_forever(Array::new());
    ROOTS.with(|roots| {
        *roots.get_or_init(|| Roots {
            exit_handlers: array(),
            load_path: array(),
            loaded_features: heap::keep_forever(
                require::ALWAYS_PROVIDED.map(|name| Str::ascii(name).freeze()).into_iter().collect(),
            ),
            loading: heap::keep_forever(Gc::internal(Vec::new())),
            undefined: heap::keep_forever(class::OBJECT.new_object().freeze()),
            state: heap::keep_forever(Hash::new()),
        })
    })
}

pub fn init() {
    define_version_constants();
    identity::init();
    locations::init();
    variables::init();
    let warning = class::define_module("Warning");
    _ = warning.metaclass().include(warning);
}

fn define_version_constants() {
    let (version, platform) = (env!("CARGO_PKG_VERSION"), format!("{}-linux", std::env::consts::ARCH));
    let text = |text: &str| Str::ascii(text).freeze();
    let constants = [
        ("RUBY_VERSION", text(RUBY_VERSION)),
        ("RUBY_ENGINE", text("tancho")),
        ("RUBY_ENGINE_VERSION", text(version)),
        ("RUBY_PATCHLEVEL", Value::fixnum(0)),
        ("RUBY_PLATFORM", text(&platform)),
        ("RUBY_RELEASE_DATE", text(RELEASE_DATE)),
        ("RUBY_REVISION", text(version)),
        ("RUBY_COPYRIGHT", text("tancho - Copyright (C) 2026 The Tancho authors")),
        ("RUBY_DESCRIPTION", text(&format!("tancho {version} (ruby {RUBY_VERSION}) [{platform}]"))),
    ];
    let ruby = class::define_module("Ruby");
    for (name, value) in constants {
        class::constants::define(*class::OBJECT, Id::new(name), value);
        class::constants::define(ruby, Id::new(&name["RUBY_".len()..]), value);
    }
}
