//! Ruby's regular expression dialect, parsed to a tree that every engine shares.
//!
//! Options are resolved here, so each node says how it matches. Characters are code points of the pattern's encoding.

mod class;
mod escape;
mod group;
mod parser;
mod unicode;

pub use parser::parse;
use tancho_vm::Encoding;
pub use unicode::corrected_posix;

/// The text of a RegexpError.
pub type Parsed<T> = Result<T, String>;

pub struct Tree {
    pub root: Node,
    /// Counting the whole match.
    pub group_count: usize,
    pub names: Vec<GroupName>,
    /// The encoding that characters beyond ASCII tie the pattern to.
    pub required_encoding: Option<Encoding>,
    pub has_property: bool,
    pub warnings: Vec<String>,
}

#[derive(Clone)]
pub struct GroupName {
    pub name: Vec<u8>,
    pub groups: Vec<usize>,
}

#[derive(Clone)]
pub enum Node {
    Text {
        codes: Vec<u32>,
        fold: bool,
    },
    Class {
        class: Class,
        fold: bool,
    },
    Any {
        newline: bool,
    },
    Anchor(Anchor),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat {
        body: Box<Node>,
        min: u32,
        max: Option<u32>,
        greedy: bool,
    },
    Capture {
        group: usize,
        body: Box<Node>,
    },
    Atomic(Box<Node>),
    Look {
        behind: bool,
        negated: bool,
        body: Box<Node>,
    },
    Absent(Box<Node>),
    Backreference {
        groups: Vec<usize>,
        level: Option<i64>,
        fold: bool,
    },
    Call(usize),
    Condition {
        group: usize,
        branches: Box<[Node; 2]>,
    },
    /// `\K`.
    Keep,
    /// `\R`.
    LineBreak,
    /// `\X`.
    Grapheme,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    LineStart,
    LineEnd,
    TextStart,
    TextEnd,
    /// `\Z`.
    LastLineEnd,
    /// `\G`.
    SearchStart,
    WordBoundary {
        negated: bool,
        ascii: bool,
    },
}

#[derive(Clone)]
pub enum Class {
    Range(u32, u32),
    /// A set such as `\w`, which case folding leaves alone.
    Ascii(&'static [(u8, u8)]),
    /// A POSIX bracket that reaches beyond ASCII.
    Posix(&'static str),
    Property(String),
    Not(Box<Class>),
    Union(Vec<Class>),
    Intersection(Vec<Class>),
}

pub const WORD: &[(u8, u8)] = &[(b'0', b'9'), (b'A', b'Z'), (b'_', b'_'), (b'a', b'z')];

impl Node {
    pub const EMPTY: Node = Node::Sequence(Vec::new());

    pub fn children(&self) -> &[Node] {
        match self {
            Node::Sequence(nodes) | Node::Choice(nodes) => nodes,
            Node::Repeat { body, .. }
            | Node::Capture { body, .. }
            | Node::Look { body, .. }
            | Node::Atomic(body)
            | Node::Absent(body) => std::slice::from_ref(body),
            Node::Condition { branches, .. } => &branches[..],
            _ => &[],
        }
    }

    /// The characters that it always takes, if it may stand in a look-behind.
    pub fn fixed_len(&self) -> Option<u32> {
        match self {
            Node::Text { codes, .. } => Some(codes.len() as u32),
            Node::Class { .. } | Node::Any { .. } => Some(1),
            Node::Anchor(Anchor::TextEnd | Anchor::LastLineEnd) => None,
            Node::Anchor(_) | Node::Look { behind: true, .. } | Node::Keep => Some(0),
            Node::Sequence(nodes) => nodes.iter().try_fold(0u32, |total, node| total.checked_add(node.fixed_len()?)),
            Node::Choice(branches) => {
                branches.iter().map(Node::fixed_len).reduce(|left, right| left.filter(|_| left == right))?
            }
            Node::Repeat { body, min, max, .. } if *max == Some(*min) => body.fixed_len()?.checked_mul(*min),
            Node::Capture { body, .. } => body.fixed_len(),
            _ => None,
        }
    }

    /// The alternatives at the top.
    pub fn branches(&self) -> &[Node] {
        if let Node::Choice(branches) = self { branches } else { std::slice::from_ref(self) }
    }

    /// The group of this number.
    pub fn capture(&self, wanted: usize) -> Option<&Node> {
        match self {
            Node::Capture { group, .. } if *group == wanted => Some(self),
            _ => self.children().iter().find_map(|child| child.capture(wanted)),
        }
    }

    /// Whether this node or any below it passes `test`.
    pub fn contains(&self, test: &impl Fn(&Node) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.contains(test))
    }
}

impl Class {
    pub fn negated_if(self, negated: bool) -> Class {
        if negated { Class::Not(Box::new(self)) } else { self }
    }

    /// Whether any part that is not a combination of others passes `test`.
    pub fn has_part(&self, test: &impl Fn(&Class) -> bool) -> bool {
        match self {
            Class::Not(inner) => inner.has_part(test),
            Class::Union(parts) | Class::Intersection(parts) => parts.iter().any(|part| part.has_part(test)),
            part => test(part),
        }
    }
}
