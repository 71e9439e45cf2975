//! String, Symbol and Encoding.

mod encoding;
mod pack;
mod string;
mod symbol;
mod transcode;

/// Makes the classes and constants of this crate, before its builtins are defined.
pub fn init() {
    encoding::init();
}
