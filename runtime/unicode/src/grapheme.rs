//! Extended grapheme clusters, by the rules of UAX #29.

use crate::code_at;

/// A code point, and the byte that describes it and those up to the next entry: a `Kind`, and the two bits below.
static CHANGES: &[u8] = include_bytes!("../data/graphemes.bin");

const LINKER: u8 = 0x20;
/// It may stand between the consonants of an Indic conjunct.
const JOINS_CONJUNCT: u8 = 0x40;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Other,
    Cr,
    Lf,
    Control,
    Extend,
    Joiner,
    Region,
    Prepend,
    Spacing,
    L,
    V,
    T,
    Lv,
    Lvt,
    Pictograph,
    Consonant,
}

fn describe(code: u32) -> (Kind, u8) {
    use Kind::*;
    const KINDS: [Kind; 16] =
        [Other, Cr, Lf, Control, Extend, Joiner, Region, Prepend, Spacing, L, V, T, Lv, Lvt, Pictograph, Consonant];
    if (0x20..0x7f).contains(&code) {
        return (Other, 0);
    }
    let (changes, _) = CHANGES.as_chunks::<4>();
    let bits = changes[changes.partition_point(|change| code_at(change, 0) <= code) - 1][3];
    (KINDS[usize::from(bits & 0xf)], bits)
}

/// The length of the first cluster, given the code point and length of each character.
pub fn cluster_len(mut characters: impl Iterator<Item = (u32, usize)>) -> usize {
    use Kind::*;
    let Some((first, mut len)) = characters.next() else { return 0 };
    let mut before = describe(first).0;
    let (mut after_pictograph, mut lone_region) = (before == Pictograph, before == Region);
    // Whether a linker has followed, while a conjunct is open.
    let mut conjunct = (before == Consonant).then_some(false);
    for (code, width) in characters {
        let (kind, bits) = describe(code);
        let continues = match (before, kind) {
            (Cr, Lf) => true,
            (Cr | Lf | Control, _) | (_, Cr | Lf | Control) => false,
            (L, L | V | Lv | Lvt) | (Lv | V, V | T) | (Lvt | T, T) => true,
            (_, Extend | Joiner | Spacing) | (Prepend, _) => true,
            (_, Consonant) => conjunct == Some(true),
            (Joiner, Pictograph) => after_pictograph,
            (Region, Region) => lone_region,
            _ => false,
        };
        if !continues {
            break;
        }
        after_pictograph =
            kind == Pictograph || after_pictograph && before != Joiner && matches!(kind, Extend | Joiner);
        lone_region = kind == Region && before != Region;
        conjunct = match kind {
            Consonant => Some(false),
            _ => conjunct.filter(|_| bits & JOINS_CONJUNCT != 0).map(|linked| linked || bits & LINKER != 0),
        };
        (before, len) = (kind, len + width);
    }
    len
}
