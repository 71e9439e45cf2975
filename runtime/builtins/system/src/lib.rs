//! IO, files, processes and threads.

pub mod concurrency;
mod environment;
pub mod errno;
mod file;
pub mod io;
mod process;
mod ractor;
pub mod syscall;

use tancho_vm::{Id, Module, class::constants};

/// Makes the classes and constants of this crate, before its builtins are defined.
pub fn init() {
    concurrency::init();
    file::init();
    io::init();
    process::init();
}

fn define_integers(module: Module, integers: &[(&str, i64)]) {
    for &(name, value) in integers {
        constants::define(module, Id::new(name), value.into());
    }
}

/// Pairs constants of the C library with their names.
macro_rules! named {
    ($($name:ident)*) => {
        [$((stringify!($name), libc::$name as i64)),*]
    };
}
use named;
