//! Properties, case folding and grapheme clusters, at Ruby's version of Unicode.
//!
//! The crates that have these follow the newest Unicode, or lack ages and blocks. `scripts/unicode-tables` writes the
//! files in `data`, which are searched where they lie. A code point in them is three bytes, lowest first.

mod grapheme;
mod property;

pub use grapheme::cluster_len;
pub use property::Property;

pub const VERSION: &str = "17.0.0";

/// The code points that a character folds to, and then zeros.
pub type Folded = [u32; 3];

#[inline]
fn code_at(record: &[u8], index: usize) -> u32 {
    u32::from_le_bytes([record[index * 3], record[index * 3 + 1], record[index * 3 + 2], 0])
}

/// Each character that full case folding changes, in order.
pub fn foldings() -> impl Iterator<Item = (u32, Folded)> {
    let (records, _) = include_bytes!("../data/folding.bin").as_chunks::<12>();
    records.iter().map(|record| (code_at(record, 0), [1, 2, 3].map(|index| code_at(record, index))))
}
