//! Where Ruby's Unicode classes differ from Oniguruma's tables.

use super::Class;
use regex_syntax::hir::{self, HirKind};

/// Ruby's meaning of a POSIX bracket in a Unicode encoding, unless the table has the same.
pub fn corrected_posix(name: &str) -> Option<Class> {
    let table = |name: &str| Class::Property(name.into());
    let ranges =
        |ranges: &[(u32, u32)]| Class::Union(ranges.iter().map(|&(first, last)| Class::Range(first, last)).collect());
    let without = |name, unwanted| Class::Intersection(vec![table(name), ranges(unwanted).negated_if(true)]);
    Some(match name {
        "cntrl" => table("Cc"),
        "print" => without("Print", &[(0x09, 0x0d), (0x85, 0x85)]),
        "punct" => Class::Union(vec![table("P"), Class::Ascii(super::class::PUNCTUATION)]),
        "word" => Class::Union(vec![
            without("Word", &[(0xb2, 0xb3), (0xb9, 0xb9), (0xbc, 0xbe)]),
            ranges(&[(0x200c, 0x200d)]),
        ]),
        _ => return None,
    })
}

/// A property that the tables lack, or have otherwise.
pub fn corrected_property(name: &str) -> Option<Class> {
    let name = name.to_ascii_lowercase().replace([' ', '_', '-'], "");
    match name.as_str() {
        "cntrl" => Some(Class::Posix("cntrl")),
        "print" => Some(Class::Posix("print")),
        "word" => Some(Class::Posix("word")),
        "xposixpunct" => Some(Class::Posix("punct")),
        _ if name.starts_with("age=") || name.starts_with("graphemeclusterbreak=") => {
            match regex_syntax::parse(&format!(r"\p{{{name}}}")).ok()?.into_kind() {
                HirKind::Class(hir::Class::Unicode(set)) => Some(Class::Union(
                    set.iter().map(|range| Class::Range(range.start().into(), range.end().into())).collect(),
                )),
                _ => None,
            }
        }
        _ => None,
    }
}
