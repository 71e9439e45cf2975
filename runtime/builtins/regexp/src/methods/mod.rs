//! The Ruby methods.

mod construct;
pub mod describe;
mod literal;
mod match_data;
mod matching;
mod needle;
mod replace;
mod template;
