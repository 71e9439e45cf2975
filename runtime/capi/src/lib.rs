//! The C extension API.
//!
//! Values go to C as they are. What differs is how errors travel: C expects `longjmp`, and Rust returns them. So each
//! call into C goes through a `setjmp` in the C layer (`c/frames.c`), and each function of the API is a C wrapper that
//! jumps there after Rust has returned. `build/main.rs` writes the wrappers.

mod api;
mod boundary;
mod callback;
mod headers;
mod layout;
mod loader;
mod names;
mod wrapped;

pub use loader::{is_ours, load, loaded};

#[allow(non_snake_case, clippy::unit_arg, clippy::redundant_closure)]
mod entries {
    use crate::boundary::{FromC, FromPair, Outcome, Word};
    include!(concat!(env!("OUT_DIR"), "/entries.rs"));
}
