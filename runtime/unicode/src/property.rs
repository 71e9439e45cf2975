//! The sets that `\p{...}` names.

use crate::code_at;
use std::sync::LazyLock;

/// A line for each name: the name, the index of its first range, and the number of ranges.
static NAMES: &str = include_str!("../data/properties.txt");
/// Pairs of a first and a last code point.
static RANGES: &[u8] = include_bytes!("../data/ranges.bin");

#[derive(Clone, Copy)]
pub struct Property(&'static [[u8; 6]]);

impl Property {
    /// Case, spaces, hyphens and underscores in the name do not matter.
    pub fn named(name: &str) -> Option<Property> {
        let key = name.to_ascii_lowercase().replace([' ', '_', '-'], "");
        let mut place = NAMES.split_once(&format!("\n{key} "))?.1.split_ascii_whitespace().map(str::parse::<usize>);
        let (first, count) = (place.next()?.ok()?, place.next()?.ok()?);
        RANGES.as_chunks().0.get(first..first + count).map(Property)
    }

    pub fn printable() -> Property {
        static PRINT: LazyLock<Property> = LazyLock::new(|| Property::named("print").expect("it is in the table"));
        *PRINT
    }

    pub fn digits() -> Property {
        static DIGIT: LazyLock<Property> = LazyLock::new(|| Property::named("digit").expect("it is in the table"));
        *DIGIT
    }

    /// The first and last code point of each, in order.
    pub fn ranges(self) -> impl Iterator<Item = (u32, u32)> {
        self.0.iter().map(|range| (code_at(range, 0), code_at(range, 1)))
    }

    pub fn contains(self, code: u32) -> bool {
        let index = self.0.partition_point(|range| code_at(range, 1) < code);
        self.0.get(index).is_some_and(|range| code_at(range, 0) <= code)
    }
}
