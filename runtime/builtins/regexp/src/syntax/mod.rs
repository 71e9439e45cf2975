//! Ruby's regular expression dialect, parsed to a tree.
//!
//! Options are resolved here, so each node says how it matches. Characters are code points of the pattern's encoding.

mod class;
mod escape;
mod group;
mod parser;
mod warning;

pub use parser::{check_depth, encoding_of_escapes, parse};
use tancho_vm::Encoding;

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
    pub warnings: Vec<warning::Warning>,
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
    /// A set such as `\w`, which case folding does not take beyond ASCII.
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

    /// The characters that it always takes, if it may stand in a look-behind, given the same of the groups it calls.
    pub fn fixed_len(&self, called: &impl Fn(usize) -> Option<u32>) -> Option<u32> {
        match self {
            Node::Call(group) => called(*group),
            Node::Text { codes, .. } => Some(codes.len() as u32),
            Node::Class { .. } | Node::Any { .. } => Some(1),
            Node::Anchor(Anchor::TextEnd | Anchor::LastLineEnd) => None,
            Node::Anchor(_) | Node::Look { behind: true, .. } | Node::Keep => Some(0),
            Node::Sequence(nodes) => {
                nodes.iter().try_fold(0u32, |total, node| total.checked_add(node.fixed_len(called)?))
            }
            Node::Choice(branches) => branches
                .iter()
                .map(|branch| branch.fixed_len(called))
                .reduce(|left, right| left.filter(|_| left == right))?,
            Node::Repeat { body, min, max, .. } if *max == Some(*min) => body.fixed_len(called)?.checked_mul(*min),
            Node::Capture { body, .. } => body.fixed_len(called),
            _ => None,
        }
    }

    /// The alternatives at the top.
    pub fn branches(&self) -> &[Node] {
        if let Node::Choice(branches) = self { branches } else { std::slice::from_ref(self) }
    }

    pub fn is_capture(&self) -> bool {
        matches!(self, Node::Capture { .. })
    }

    pub fn is_call(&self) -> bool {
        matches!(self, Node::Call(_))
    }

    pub fn reads_groups(&self) -> bool {
        matches!(self, Node::Backreference { .. } | Node::Condition { .. })
    }

    /// Shows this node and all below it to `visitor`.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Node)) {
        visitor(self);
        self.children().iter().for_each(|child| child.visit(visitor));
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

    /// Whether it is a set such as `\w`, or its opposite.
    pub fn is_ascii_set(&self) -> bool {
        match self {
            Class::Not(inner) => inner.is_ascii_set(),
            Class::Property(name) => name.eq_ignore_ascii_case("ascii"),
            _ => matches!(self, Class::Ascii(_)),
        }
    }
}
