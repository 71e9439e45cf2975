//! What a pattern needs to know about the characters of an encoding.

mod charset;
mod code_set;
mod folding;
mod named;

pub use charset::{Charset, Layout};
pub use code_set::CodeSet;
pub use folding::Folding;
