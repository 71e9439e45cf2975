//! `Array#pack` and `String#unpack`.

mod armor;
mod template;
mod unpack;
mod write;
