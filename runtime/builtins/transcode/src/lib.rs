//! Conversion between encodings.
//!
//! A `Converter` is a line of steps, each from one encoding to a neighbour or from text to decorated text. `route`
//! knows which encodings are neighbours, `step` has the steps, and `methods` is what programs see.

mod converter;
mod fault;
mod methods;
mod options;
mod route;
mod step;
mod table;

pub use converter::{Converter, Pace, Status};
pub use methods::{convert, convert_plainly};
pub use options::{Options, flag};
pub use route::ascii_counterpart;
pub use table::Table;

/// Makes the classes and constants of this crate, before its builtins are defined.
pub fn init() {
    methods::init();
}
