//! `RUBY_VERSION` and the other constants that describe this implementation.

use tancho_vm::{Id, Str, Value, class};

const RUBY_VERSION: &str = "4.0.6";
const RELEASE_DATE: &str = "2026-12-29";

pub fn init() {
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
