//! Spells a tree in the part of Oniguruma's syntax where it agrees with Ruby.

use super::Charset;
use crate::syntax::{Anchor, Class, Node};

pub fn spell(root: &Node, charset: Charset) -> Vec<u8> {
    let mut speller = Speller { charset, out: Vec::new() };
    speller.node(root);
    speller.out
}

struct Speller {
    charset: Charset,
    out: Vec<u8>,
}

impl Speller {
    fn put(&mut self, syntax: &str) {
        syntax.bytes().for_each(|byte| self.charset.encode(byte.into(), &mut self.out));
    }

    fn character(&mut self, code: u32) {
        if u8::try_from(code).is_ok_and(|byte| br"\.*+?()[]{}|^$-&:".contains(&byte)) {
            self.put(r"\");
        }
        self.charset.encode(code, &mut self.out);
    }

    fn group(&mut self, opening: &str, body: &Node) {
        self.put(opening);
        self.node(body);
        self.put(")");
    }

    fn folding(&mut self, fold: bool, body: impl FnOnce(&mut Self)) {
        self.put(if fold { "(?i:" } else { "" });
        body(self);
        self.put(if fold { ")" } else { "" });
    }

    fn node(&mut self, node: &Node) {
        match node {
            Node::Text { codes, fold } => {
                self.folding(*fold, |this| codes.iter().for_each(|&code| this.character(code)))
            }
            Node::Class { class, fold } => self.folding(*fold, |this| this.bracket(class)),
            Node::Any { newline } => self.put(if *newline { "(?m:.)" } else { "." }),
            Node::Anchor(anchor) => self.put(anchor_syntax(*anchor)),
            Node::Sequence(nodes) => nodes.iter().for_each(|node| self.node(node)),
            Node::Choice(branches) => self.choice("(?:", branches),
            Node::Repeat { body, min, max, greedy } => {
                // Oniguruma refuses to repeat a bare assertion, but not one that has options.
                let asserts = body.contains(&|node| matches!(node, Node::Anchor(_) | Node::Look { .. } | Node::Keep));
                self.group(if asserts { "(?-i:" } else { "(?:" }, body);
                let max = max.map(|max| max.to_string()).unwrap_or_default();
                self.put(&format!("{{{min},{max}}}{}", if *greedy { "" } else { "?" }));
            }
            Node::Capture { body, .. } => self.group("(", body),
            Node::Atomic(body) => self.group("(?>", body),
            Node::Look { behind, negated, body } => {
                self.group(["(?=", "(?!", "(?<=", "(?<!"][usize::from(*behind) * 2 + usize::from(*negated)], body);
            }
            Node::Absent(body) => self.group("(?~", body),
            Node::Backreference { groups, level, fold } => {
                let level = level.map(|level| format!("{level:+}")).unwrap_or_default();
                let each: Vec<_> = groups.iter().rev().map(|group| format!(r"\k<{group}{level}>")).collect();
                self.folding(*fold, |this| this.put(&format!("(?>{})", each.join("|"))));
            }
            Node::Call(group) => self.put(&format!(r"\g<{group}>")),
            Node::Condition { group, branches } => {
                self.group(&format!("(?({group})(?:"), &branches[0]);
                self.group("|(?:", &branches[1]);
                self.put(")");
            }
            Node::Keep => self.put(r"\K"),
            Node::LineBreak => self.put(r"\R"),
            Node::Grapheme => self.put(r"\X"),
        }
    }

    fn choice(&mut self, opening: &str, branches: &[Node]) {
        for (at, branch) in branches.iter().enumerate() {
            self.put(if at == 0 { opening } else { "|" });
            self.node(branch);
        }
        self.put(")");
    }

    fn bracket(&mut self, class: &Class) {
        let (opening, members) = if let Class::Not(inner) = class { ("[^", &**inner) } else { ("[", class) };
        self.put(opening);
        self.members(members);
        self.put("]");
    }

    fn members(&mut self, class: &Class) {
        match class {
            &Class::Range(first, last) => {
                self.character(first);
                if first != last {
                    self.put("-");
                    self.character(last);
                }
            }
            Class::Ascii(ranges) => {
                ranges.iter().for_each(|&(first, last)| self.members(&Class::Range(first.into(), last.into())));
            }
            Class::Posix(name) if let Some(class) = self.charset.corrected_posix(name) => self.members(&class),
            Class::Posix(name) => self.put(&format!("[:{name}:]")),
            Class::Property(name) => self.put(&format!(r"\p{{{name}}}")),
            Class::Not(_) => self.bracket(class),
            Class::Union(parts) if parts.is_empty() => self.put("[a&&b]"),
            Class::Union(parts) => parts.iter().for_each(|part| self.members(part)),
            Class::Intersection(parts) => {
                for (at, part) in parts.iter().enumerate() {
                    self.put(if at == 0 { "[" } else { "&&" });
                    self.bracket(part);
                }
                self.put("]");
            }
        }
    }
}

fn anchor_syntax(anchor: Anchor) -> &'static str {
    match anchor {
        Anchor::LineStart => "^",
        Anchor::LineEnd => "$",
        Anchor::TextStart => r"\A",
        Anchor::TextEnd => r"\z",
        Anchor::LastLineEnd => r"\Z",
        Anchor::SearchStart => r"\G",
        Anchor::WordBoundary { negated: false, ascii: false } => r"\b",
        Anchor::WordBoundary { negated: true, ascii: false } => r"\B",
        Anchor::WordBoundary { negated: false, ascii: true } => {
            "(?:(?<![0-9A-Z_a-z])(?=[0-9A-Z_a-z])|(?<=[0-9A-Z_a-z])(?![0-9A-Z_a-z]))"
        }
        Anchor::WordBoundary { negated: true, ascii: true } => {
            "(?:(?<=[0-9A-Z_a-z])(?=[0-9A-Z_a-z])|(?<![0-9A-Z_a-z])(?![0-9A-Z_a-z]))"
        }
    }
}
