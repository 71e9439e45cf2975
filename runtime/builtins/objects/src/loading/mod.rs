//! `require`, `load`, and where they find their files.
//!
//! The built-in libraries have a place in `$LOAD_PATH`: that of the standard library, whose files they stand in for.
//! Start-up only notes the environment. The standard library is looked for when `$LOAD_PATH` is first used, and
//! RubyGems is loaded when `Gem` is, or when the prelude's short cut cannot be sure of RubyGems' answer.

mod built_in;
pub(crate) mod engine;
mod extension;
mod installation;
mod load_path;
mod loaded;
mod paths;
mod require;
mod rubygems;
mod search;
mod surroundings;

pub use extension::{ExtensionLoader, set_extension_loader};
pub use load_path::prepend_folders;
pub use rubygems::disable_gems;
pub use surroundings::note_surroundings;

use tancho_vm::globals::{self, read_only};
use tancho_vm::prelude;

pub(crate) fn define_globals() {
    globals::define_virtual("$:", || Ok(load_path::entries().value()), None);
    globals::define_checked("$\"", loaded::features().value(), read_only);
}

/// Call it once the builtins are defined.
pub(crate) fn install(files: &'static [prelude::File]) {
    built_in::install(files);
    load_path::define_methods();
}
