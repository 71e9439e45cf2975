//! What is allowed in a pattern, and probably not meant.

use super::Node;
use super::parser::Parser;

#[derive(PartialEq, Eq)]
pub struct Warning {
    pub text: String,
    pub only_if_verbose: bool,
}

/// The quantifiers that have a sign of their own.
const SIGNS: [&str; 6] = ["?", "*", "+", "??", "*?", "+?"];

/// What one quantifier comes to inside another, both in the order of `SIGNS`. "=" is the inner one alone.
const COMBINED: [[&str; 6]; 6] = [
    ["=", "*", "*", "??", "*?", ""],
    ["=", "=", "=", "+ and ??", "+ and ??", "="],
    ["*", "*", "=", "", "+ and ??", "="],
    ["=", "*?", "*?", "=", "*?", "*?"],
    ["=", "=", "=", "=", "=", "="],
    ["", "", "", "*?", "*?", "="],
];

fn sign(node: &Node) -> Option<usize> {
    let &Node::Repeat { min, max, greedy, .. } = node else { return None };
    let place = [(0, Some(1)), (0, None), (1, None)].iter().position(|&known| known == (min, max))?;
    Some(if greedy { place } else { place + 3 })
}

impl Parser<'_> {
    pub(super) fn warn(&mut self, text: impl Into<String>, only_if_verbose: bool) {
        let warning = Warning { text: text.into(), only_if_verbose };
        if !self.tree.warnings.contains(&warning) {
            self.tree.warnings.push(warning);
        }
    }

    pub(super) fn warn_of_nested_repeat(&mut self, node: &Node) {
        let Some((outer, inner)) = sign(node).zip(node.children().first().and_then(sign)) else { return };
        let (first, second) = (SIGNS[inner], SIGNS[outer]);
        let text = match COMBINED[inner][outer] {
            "" => return,
            "=" => format!("regular expression has redundant nested repeat operator '{first}'"),
            both => format!(
                "nested repeat operator '{first}' and '{second}' was replaced with '{both}' in regular expression"
            ),
        };
        self.warn(text, true);
    }
}
