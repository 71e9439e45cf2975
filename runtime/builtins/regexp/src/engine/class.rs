//! From a class as it was written to its members.

use crate::characters::{Charset, CodeSet, Folding};
use crate::syntax::{Class, Node, Parsed};
use tancho_unicode::Folded;

pub struct Members {
    pub codes: CodeSet,
    /// The texts of several characters that members fold to, such as "ss", which match as well.
    pub expansions: Vec<Folded>,
}

/// Finds a `\p{...}` that the encoding does not know.
pub fn check_properties(node: &Node, charset: Charset) -> Parsed<()> {
    fn check(class: &Class, charset: Charset) -> Parsed<()> {
        match class {
            Class::Property(name) if charset.property(name).is_none() => {
                Err(format!("invalid character property name {{{name}}}"))
            }
            Class::Not(inner) => check(inner, charset),
            Class::Union(parts) | Class::Intersection(parts) => parts.iter().try_for_each(|part| check(part, charset)),
            _ => Ok(()),
        }
    }
    match node {
        Node::Class { class, .. } => check(class, charset),
        _ => node.children().iter().try_for_each(|child| check_properties(child, charset)),
    }
}

/// Without `with_ascii_sets` it leaves out those such as `\w` and `\W`.
fn codes(class: &Class, charset: Charset, with_ascii_sets: bool) -> CodeSet {
    let of = |part| codes(part, charset, with_ascii_sets);
    match class {
        _ if !with_ascii_sets && class.is_ascii_set() => CodeSet::default(),
        &Class::Range(first, last) => [(first, last)].into_iter().collect(),
        Class::Ascii(ranges) => ranges.iter().map(|&(first, last)| (first.into(), last.into())).collect(),
        Class::Posix(name) => charset.posix(name),
        Class::Property(name) => charset.property(name).unwrap_or_default(),
        Class::Not(inner) => of(inner).complement(),
        Class::Intersection(parts) if !with_ascii_sets => {
            parts.iter().flat_map(|part| of(part).into_ranges()).collect()
        }
        Class::Union(parts) => parts.iter().flat_map(|part| of(part).into_ranges()).collect(),
        Class::Intersection(parts) => {
            parts.iter().map(of).reduce(|all, next| all.intersection(&next)).unwrap_or_default()
        }
    }
}

/// Whether some bracket names a character twice.
pub fn repeats_members(node: &Node, charset: Charset) -> bool {
    fn repeats(class: &Class, charset: Charset) -> bool {
        let size = |set: CodeSet| set.into_ranges().map(|(first, last)| u64::from(last - first) + 1).sum::<u64>();
        let size_of = |class| size(codes(class, charset, true));
        match class {
            Class::Not(inner) => repeats(inner, charset),
            Class::Union(parts) if parts.iter().map(size_of).sum::<u64>() > size_of(class) => true,
            Class::Union(parts) | Class::Intersection(parts) => parts.iter().any(|part| repeats(part, charset)),
            _ => false,
        }
    }
    node.contains(&|node| matches!(node, Node::Class { class, .. } if repeats(class, charset)))
}

impl Members {
    /// Folding applies to the whole class, before only its outermost negation.
    pub fn of(class: &Class, fold: bool, charset: Charset) -> Members {
        match class {
            _ if !fold => Members { codes: codes(class, charset, true), expansions: Vec::new() },
            Class::Not(inner) => {
                Members { codes: Members::folded(inner, charset).codes.complement(), expansions: Vec::new() }
            }
            _ => Members::folded(class, charset),
        }
    }

    fn folded(class: &Class, charset: Charset) -> Members {
        let (given, folding) = (codes(class, charset, true), Folding::of(charset));
        // The Kelvin sign is a case of "k", but is not thereby in `\w`.
        let may_cross = codes(class, charset, false);
        let cased = folding.cased_members(given.clone());
        let others = cased.iter().flat_map(|&(folded, member)| {
            let crosses = may_cross.contains(member);
            folding.spellings(folded).filter(move |&other| crosses || (other < 0x80) == (member < 0x80))
        });
        Members {
            codes: given.into_ranges().chain(others.map(|code| (code, code))).collect(),
            expansions: cased.iter().map(|pair| pair.0).filter(|folded| folded[1] != 0).collect(),
        }
    }

    /// Whether a run of members matches everything that a run of members and expansions does.
    pub fn spells_its_expansions(&self) -> bool {
        self.expansions.iter().flatten().all(|&code| code == 0 || self.codes.contains(code))
    }
}
