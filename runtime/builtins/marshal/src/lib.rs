//! Marshal format 4.8. The prelude takes apart and rebuilds the core classes whose state is hidden.

mod dump;
mod input;
mod load;
mod path;

use tancho_vm::class::{self, constants};
use tancho_vm::{Id, Str, Value, ruby};

const MAJOR_VERSION: u8 = 4;
const MINOR_VERSION: u8 = 8;

/// The byte that introduces each kind of value.
mod tag {
    pub const NIL: u8 = b'0';
    pub const TRUE: u8 = b'T';
    pub const FALSE: u8 = b'F';
    pub const FIXNUM: u8 = b'i';
    pub const BIGNUM: u8 = b'l';
    pub const FLOAT: u8 = b'f';
    pub const SYMBOL: u8 = b':';
    pub const SYMBOL_LINK: u8 = b';';
    pub const LINK: u8 = b'@';
    pub const STRING: u8 = b'"';
    pub const REGEXP: u8 = b'/';
    pub const ARRAY: u8 = b'[';
    pub const HASH: u8 = b'{';
    pub const HASH_WITH_DEFAULT: u8 = b'}';
    pub const STRUCT: u8 = b'S';
    pub const OBJECT: u8 = b'o';
    pub const CLASS: u8 = b'c';
    pub const MODULE: u8 = b'm';
    pub const CLASS_OR_MODULE: u8 = b'M';
    /// The value is followed by its instance variables and encoding.
    pub const WITH_VARIABLES: u8 = b'I';
    pub const EXTENDED: u8 = b'e';
    /// An instance of a subclass of String, Regexp, Array or Hash.
    pub const SUBCLASS: u8 = b'C';
    /// By `_dump` and `_load`.
    pub const USER_BYTES: u8 = b'u';
    /// By `marshal_dump` and `marshal_load`.
    pub const USER_OBJECT: u8 = b'U';
    /// By `_dump_data` and `_load_data`.
    pub const USER_DATA: u8 = b'd';
}

pub fn init() {
    let marshal = class::define_module("Marshal");
    constants::define(marshal, Id::new("MAJOR_VERSION"), Value::from(MAJOR_VERSION));
    constants::define(marshal, Id::new("MINOR_VERSION"), Value::from(MINOR_VERSION));
}

fn hidden_name(bare: Id) -> Id {
    Id::new(&format!("%{}", Str::from(bare)))
}

#[ruby("Primitive::Marshalling.hidden")]
fn hidden(_: Value, object: Value, name: Id) -> Value {
    object.ivar(hidden_name(name))
}

#[ruby("Primitive::Marshalling.set_hidden")]
fn set_hidden(_: Value, object: Value, name: Id, value: Value) {
    object.init_ivar(hidden_name(name), value);
}
