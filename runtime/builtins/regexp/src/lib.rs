//! Regexp and MatchData, and the String methods that are built on them.
//!
//! `syntax` parses Ruby's dialect to a tree, `engine` matches the tree with what `characters` knows of the
//! encoding, and `methods` is what programs see.

mod characters;
mod engine;
mod globals;
mod matched;
mod methods;
mod part;
mod pattern;
mod regexp;
mod syntax;

pub use engine::Direction;
pub use matched::{Match, record};
pub use part::{code_range_of_part, part_of};
pub use regexp::Regexp;

use tancho_vm::class::{self, Allocator, constants};
use tancho_vm::{Id, Value};

/// Makes the classes and constants of this crate, before its builtins are defined.
pub fn init() {
    class::REGEXP.set_allocator(Allocator::Custom(|class| Ok(Regexp::allocate(class).value())));
    class::MATCH_DATA.set_allocator(Allocator::Undefined);
    class::MATCH_DATA.metaclass().define(Id::new("new"), class::Body::Undefined, class::Visibility::Public);
    class::MATCH_DATA.metaclass().define(Id::new("allocate"), class::Body::Undefined, class::Visibility::Public);
    class::define("Regexp::TimeoutError", class::REGEXP_ERROR);
    for (name, bit) in [
        ("IGNORECASE", pattern::IGNORE_CASE),
        ("EXTENDED", pattern::EXTENDED),
        ("MULTILINE", pattern::MULTILINE),
        ("FIXEDENCODING", pattern::FIXED_ENCODING),
        ("NOENCODING", pattern::NO_ENCODING),
    ] {
        constants::define(*class::REGEXP, Id::new(name), Value::from(bit));
    }
    globals::define();
}
