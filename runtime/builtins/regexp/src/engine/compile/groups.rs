//! What is known about the groups that are called, and with that about any node.

use crate::syntax::{Node, Parsed, Tree};

pub struct Groups<'a> {
    /// Each that is called, by its number. The whole pattern is number 0.
    pub called: Vec<Option<&'a Node>>,
    may_be_empty: Vec<bool>,
    /// For one without recursion: its size with everything written out, and its length if that is fixed.
    measures: Vec<Option<(usize, Option<u32>)>>,
}

impl<'a> Groups<'a> {
    pub fn of(tree: &'a Tree) -> Parsed<Groups<'a>> {
        let mut groups = Groups { called: Vec::new(), may_be_empty: Vec::new(), measures: Vec::new() };
        if !tree.root.contains(&Node::is_call) {
            return Ok(groups);
        }
        let mut all = vec![&tree.root; tree.group_count];
        tree.root.visit(&mut |node| {
            if let Node::Capture { group, .. } = node {
                all[*group] = node;
            }
        });
        groups.called = vec![None; all.len()];
        tree.root.visit(&mut |node| {
            if let Node::Call(group) = node {
                groups.called[*group] = Some(all[*group]);
            }
        });
        groups.may_be_empty = groups.settle(may_be_empty);
        let ends = groups.settle(may_end);
        let advances = groups.settle(|node, known| groups.starts_with_calls_among(node, known));
        if (0..all.len()).any(|group| groups.called[group].is_some() && !(ends[group] && advances[group])) {
            return Err("never ending recursion".into());
        }
        groups.measures = groups.settle(|node, known: &[Option<_>]| {
            let is_unknown = |node: &Node| matches!(node, Node::Call(group) if known[*group].is_none());
            (!node.contains(&is_unknown)).then(|| (size(node, known), node.fixed_len(&|group| known[group]?.1)))
        });
        Ok(groups)
    }

    /// Works out a fact about each called group from those about the groups that it calls, starting from none.
    fn settle<T: Copy + Default + PartialEq>(&self, fact: impl Fn(&Node, &[T]) -> T) -> Vec<T> {
        let (mut known, mut changed) = (vec![T::default(); self.called.len()], true);
        let called = || self.called.iter().enumerate().filter_map(|(group, node)| Some((group, (*node)?)));
        while std::mem::take(&mut changed) {
            for (group, node) in called().chain(called().rev()) {
                if known[group] == T::default() {
                    known[group] = fact(node, &known);
                    changed |= known[group] != T::default();
                }
            }
        }
        known
    }

    /// Whether every call that it can make before taking a character is to one of `groups`.
    fn starts_with_calls_among(&self, node: &Node, groups: &[bool]) -> bool {
        let children = node.children();
        let reached = match node {
            Node::Call(group) => return groups[*group],
            Node::Sequence(_) => children.iter().position(|child| !self.may_be_empty(child)).map(|last| last + 1),
            _ => None,
        };
        children[..reached.unwrap_or(children.len())].iter().all(|child| self.starts_with_calls_among(child, groups))
    }

    pub fn is_recursive(&self) -> bool {
        self.called.iter().zip(&self.measures).any(|(node, measure)| node.is_some() && measure.is_none())
    }

    pub fn may_be_empty(&self, node: &Node) -> bool {
        may_be_empty(node, &self.may_be_empty)
    }

    /// About how many instructions it takes with every repetition and call written out.
    pub fn size(&self, node: &Node) -> usize {
        size(node, &self.measures)
    }

    pub fn fixed_len(&self, node: &Node) -> Option<u32> {
        node.fixed_len(&|group| self.measures[group]?.1)
    }
}

fn may_be_empty(node: &Node, groups: &[bool]) -> bool {
    let mut children = node.children().iter().map(|child| may_be_empty(child, groups));
    match node {
        Node::Text { .. } | Node::Class { .. } | Node::Any { .. } | Node::LineBreak | Node::Grapheme => false,
        Node::Call(group) => groups[*group],
        Node::Choice(_) | Node::Condition { .. } => children.any(|is_empty| is_empty),
        Node::Repeat { min: 0, .. } | Node::Look { .. } | Node::Absent(_) => true,
        _ => children.all(|is_empty| is_empty),
    }
}

/// Whether some way through it calls only `groups`.
fn may_end(node: &Node, groups: &[bool]) -> bool {
    let mut children = node.children().iter().map(|child| may_end(child, groups));
    match node {
        Node::Call(group) => groups[*group],
        Node::Choice(_) | Node::Condition { .. } => children.any(|ends| ends),
        Node::Repeat { min: 0, .. } => true,
        _ => children.all(|ends| ends),
    }
}

fn size(node: &Node, measures: &[Option<(usize, Option<u32>)>]) -> usize {
    let children = node.children().iter().fold(2usize, |total, child| total.saturating_add(size(child, measures)));
    match *node {
        Node::Call(group) => measures[group].map_or(1, |(size, _)| size),
        Node::Repeat { min, max, .. } => children.saturating_mul(max.unwrap_or(min + 1) as usize),
        _ => children,
    }
}
