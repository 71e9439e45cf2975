//! String, Symbol and Encoding.

mod encoding;
mod pack;
mod string;
mod symbol;

/// Makes the classes and constants of this crate, before its builtins are defined.
pub fn init() {
    encoding::init();
    tancho_transcode::init();
}
