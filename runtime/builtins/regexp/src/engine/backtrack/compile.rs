//! From a tree to instructions. `None` means that the tree is one for the general engine.

use super::program::{Inner, Op, Program};
use super::sets::CharSet;
use crate::engine::Charset;
use crate::syntax::{Class, Node, Tree};
use std::rc::Rc;

/// Counted repetitions are unrolled, up to this many nodes.
const MAX_NODES: usize = 50_000;
const MAX_CALL_DEPTH: usize = 16;

struct Compiler<'a> {
    root: &'a Node,
    /// The groups whose calls are being replaced by their bodies.
    calls: Vec<usize>,
    nodes_left: usize,
    program: Program,
    memoizes: bool,
}

pub fn compile(tree: &Tree, charset: Charset, memoizes: bool) -> Option<Program> {
    if charset != Charset::ASCII && charset != Charset::UTF_8 {
        return None;
    }
    let reads_groups = tree.root.contains(&|node| matches!(node, Node::Backreference { .. } | Node::Condition { .. }));
    let (ops, lookaheads, slot_count) = (Vec::new(), Vec::new(), tree.group_count * 2);
    let program =
        Program { ops, lookaheads, slot_count, group_count: tree.group_count, memo_count: 0, charset, reads_groups };
    let mut compiler = Compiler { root: &tree.root, calls: Vec::new(), nodes_left: MAX_NODES, program, memoizes };
    compiler.node(&tree.root)?;
    compiler.emit(Op::Succeed);
    let mut program = compiler.program;
    program.find_lookaheads();
    program.drop_useless_yields();
    Some(program)
}

impl Compiler<'_> {
    fn here(&self) -> u32 {
        self.program.ops.len() as u32
    }

    fn emit(&mut self, op: Op) -> u32 {
        self.program.ops.push(op);
        self.here() - 1
    }

    /// Room for an instruction whose target is not known yet.
    fn reserve(&mut self) -> u32 {
        self.emit(Op::Succeed)
    }

    fn reserve_split(&mut self) -> u32 {
        if self.memoizes {
            self.emit(Op::Memo(self.program.memo_count as u32));
            self.program.memo_count += 1;
        }
        self.reserve()
    }

    fn patch(&mut self, at: u32, op: Op) {
        self.program.ops[at as usize] = op;
    }

    /// The choice is between what follows `at` and what comes now.
    fn patch_split(&mut self, at: u32, prefers_following: bool) {
        let (first, second) = if prefers_following { (at + 1, self.here()) } else { (self.here(), at + 1) };
        self.patch(at, Op::Split { first, second });
    }

    fn node(&mut self, node: &Node) -> Option<()> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        let op = match node {
            Node::Text { codes, fold } => return self.text(codes, *fold),
            Node::Class { .. } | Node::Any { .. } => Op::Char(self.char_set(node)?),
            Node::Anchor(anchor) => Op::Anchor(*anchor),
            Node::Sequence(nodes) => return nodes.iter().try_for_each(|node| self.node(node)),
            Node::Choice(branches) => return self.choice(branches, Compiler::node),
            Node::Repeat { body, min, max, greedy } => return self.repeat(body, *min, *max, *greedy),
            Node::Capture { group, body } => {
                if body.contains(&|inner| refers_to(inner, *group)) {
                    return None;
                }
                self.emit(Op::Save(*group as u32 * 2));
                self.node(body)?;
                Op::Save(*group as u32 * 2 + 1)
            }
            Node::Atomic(inside) => match &**inside {
                &Node::Repeat { ref body, min, max, greedy: true } if let Some(set) = self.char_set(body) => {
                    Op::Run { set, min, max, yields: false }
                }
                _ => return self.inner(Inner::Atomic, |this| this.node(inside)),
            },
            Node::Look { behind, negated, body } => return self.look(*behind, *negated, body),
            Node::Backreference { groups, level: None, fold } if !fold || self.program.charset == Charset::ASCII => {
                Op::Backreference { groups: groups[..].into(), fold: *fold }
            }
            Node::Condition { group, branches } => return self.condition(*group as u32, branches),
            Node::Keep => Op::Save(0),
            Node::LineBreak => return self.node(&line_break(self.program.charset)),
            Node::Call(group) => return self.call(*group),
            Node::Absent(body) => return self.absent(body),
            Node::Backreference { .. } | Node::Grapheme => return None,
        };
        self.emit(op);
        Some(())
    }

    fn text(&mut self, codes: &[u32], fold: bool) -> Option<()> {
        let mut bytes = Vec::with_capacity(codes.len());
        codes.iter().for_each(|&code| self.program.charset.encode(code, &mut bytes));
        let is_utf8 = self.program.charset == Charset::UTF_8;
        if !fold || bytes.iter().all(|byte| !byte.is_ascii_alphabetic() && (byte.is_ascii() || !is_utf8)) {
            self.emit(if let [byte] = bytes[..] { Op::Byte(byte) } else { Op::Bytes(bytes.into()) });
            return Some(());
        }
        bytes.make_ascii_lowercase();
        let spells_ligature = || bytes.windows(2).any(|pair| matches!(pair, b"ss" | b"st" | b"ff" | b"fi" | b"fl"));
        if is_utf8 && (!bytes.is_ascii() || spells_ligature()) {
            return None;
        }
        // These two letters have a third case beyond ASCII.
        let is_plain = |byte: &u8| !is_utf8 || !b"ks".contains(byte);
        for chunk in bytes.chunk_by(|left, right| is_plain(left) && is_plain(right)) {
            let letter = Node::Text { codes: vec![chunk[0].into()], fold };
            self.emit(if is_plain(&chunk[0]) {
                Op::FoldedBytes(chunk.into())
            } else {
                Op::Char(self.char_set(&letter)?)
            });
        }
        Some(())
    }

    /// The set of a node that matches exactly one character.
    fn char_set(&self, node: &Node) -> Option<Rc<CharSet>> {
        let build = |class: &Class, fold| CharSet::new(class, fold, self.program.charset).map(Rc::new);
        match node {
            Node::Text { codes, fold } if let [code] = codes[..] => build(&Class::Range(code, code), *fold),
            Node::Class { class, fold } => build(class, *fold),
            Node::Any { newline } => {
                build(&Class::Ascii(if *newline { &[] } else { &[(b'\n', b'\n')] }).negated_if(true), false)
            }
            _ => None,
        }
    }

    fn choice(&mut self, branches: &[Node], compile: fn(&mut Self, &Node) -> Option<()>) -> Option<()> {
        let ((last, others), mut exits) = (branches.split_last()?, Vec::new());
        for branch in others {
            let split = self.reserve_split();
            compile(self, branch)?;
            exits.push(self.reserve());
            self.patch_split(split, true);
        }
        compile(self, last)?;
        exits.into_iter().for_each(|exit| self.patch(exit, Op::Jump(self.here())));
        Some(())
    }

    fn repeat(&mut self, body: &Node, min: u32, max: Option<u32>, greedy: bool) -> Option<()> {
        // A run hides its choices from the memo.
        if (max == Some(min) || greedy && !self.memoizes)
            && let Some(set) = self.char_set(body)
        {
            self.emit(Op::Run { set, min, max, yields: max != Some(min) });
            return Some(());
        }
        let may_be_empty = min_len(body) == 0;
        // An empty round that changes groups does not end a loop, so reading them could keep it going for ever.
        if may_be_empty && self.program.reads_groups && body.contains(&is_capture) {
            return None;
        }
        if max == Some(0) && body.contains(&|node| matches!(node, Node::Call(_))) {
            // Never run, but it may hide a recursion that must be reported.
            let start = self.program.ops.len();
            self.node(body)?;
            self.program.ops.truncate(start);
        }
        (0..min).try_for_each(|_| self.node(body))?;
        let may_take_runs = max.is_none() && !self.memoizes && !may_be_empty;
        if may_take_runs
            && greedy
            && let Some((set, others)) = self.common_branch(body)
        {
            return self.runs_between(set, others);
        }
        let (head, mut splits, mut checks) = (self.here(), Vec::new(), Vec::new());
        let skip = (may_take_runs && !greedy).then(|| self.char_set(body)).flatten().map(|set| (self.reserve(), set));
        for _ in 0..max.map_or(1, |max| max - min) {
            splits.push(self.reserve_split());
            let slot = (may_be_empty && max.is_none()).then_some(self.program.slot_count as u32);
            self.program.slot_count += usize::from(slot.is_some());
            self.program.ops.extend(slot.map(Op::Save));
            self.node(body)?;
            checks.extend(slot.map(|slot| (self.reserve(), slot)));
        }
        if max.is_none() {
            self.emit(Op::Jump(head));
        }
        splits.into_iter().for_each(|split| self.patch_split(split, greedy));
        checks.into_iter().for_each(|(at, slot)| self.patch(at, Op::ExitIfEmpty { slot, exit: self.here() }));
        skip.into_iter().for_each(|(at, set)| self.patch(at, Op::Skip { set, exit: self.here() }));
        Some(())
    }

    /// A branch of one character that may be tried before the other branches, and those.
    fn common_branch<'n>(&self, node: &'n Node) -> Option<(Rc<CharSet>, &'n [Node])> {
        let Node::Choice(branches) = node else { return None };
        let (first, rest) = branches.split_first().filter(|(_, rest)| !rest.is_empty())?;
        if let Some(set) = self.char_set(first) {
            return Some((set, rest));
        }
        let (last, others) = branches.split_last()?;
        let set = self.char_set(last)?;
        let starts_otherwise = |branch| first_ascii(branch).is_some_and(|byte| !set.leads.has(byte.into()));
        others.iter().all(starts_otherwise).then_some((set, others))
    }

    /// `(?:a|B)*` as `a*(?:Ba*)*`, which makes the same choices in the same order.
    fn runs_between(&mut self, set: Rc<CharSet>, others: &[Node]) -> Option<()> {
        let run = Op::Run { set, min: 0, max: None, yields: true };
        self.emit(run.clone());
        let head = self.reserve_split();
        self.choice(others, Compiler::node)?;
        self.emit(run);
        self.emit(Op::Jump(head));
        self.patch_split(head, true);
        Some(())
    }

    fn inner(&mut self, kind: Inner, body: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let start = self.reserve();
        body(self)?;
        self.emit(Op::Succeed);
        self.patch(start, Op::Inner { kind, next: self.here() });
        Some(())
    }

    fn look(&mut self, behind: bool, negated: bool, body: &Node) -> Option<()> {
        let kind = if negated { Inner::Refute } else { Inner::Assert };
        if !behind {
            return self.inner(kind, |this| this.node(body));
        } else if negated && body.contains(&is_capture) {
            return None;
        }

        self.inner(kind, |this| {
            this.choice(body.branches(), |this, branch| {
                this.emit(Op::Back(branch.fixed_len()?));
                this.node(branch)
            })
        })
    }

    /// A call that is not recursive is its group written again.
    fn call(&mut self, group: usize) -> Option<()> {
        if self.calls.contains(&group) || self.calls.len() > MAX_CALL_DEPTH || self.program.reads_groups {
            return None;
        }
        self.calls.push(group);
        self.node(self.root.capture(group)?)?;
        self.calls.pop().map(drop)
    }

    fn absent(&mut self, body: &Node) -> Option<()> {
        // Its body always fails, after noting where it could end, and a memo would skip that.
        let memoizes = std::mem::take(&mut self.memoizes);
        self.inner(Inner::Absent, |this| {
            this.node(body)?;
            this.emit(Op::LimitAbsence);
            Some(())
        })?;
        self.memoizes = memoizes;
        Some(())
    }

    fn condition(&mut self, group: u32, [then, otherwise]: &[Node; 2]) -> Option<()> {
        let test = self.reserve();
        self.node(then)?;
        let exit = self.reserve();
        self.patch(test, Op::JumpIfUnset { group, target: self.here() });
        self.node(otherwise)?;
        self.patch(exit, Op::Jump(self.here()));
        Some(())
    }
}

fn is_capture(node: &Node) -> bool {
    matches!(node, Node::Capture { .. })
}

/// The character that every match of a node starts with, if that is plain to see.
fn first_ascii(node: &Node) -> Option<u8> {
    match node {
        Node::Text { codes, fold: false } => u8::try_from(*codes.first()?).ok().filter(u8::is_ascii),
        Node::Sequence(nodes) => first_ascii(nodes.first()?),
        _ => None,
    }
}

fn refers_to(node: &Node, wanted: usize) -> bool {
    match node {
        Node::Backreference { groups, .. } => groups.contains(&wanted),
        Node::Condition { group, .. } => *group == wanted,
        _ => false,
    }
}

fn line_break(charset: Charset) -> Node {
    let mut breaks = vec![Class::Range(0x0a, 0x0d)];
    if charset == Charset::UTF_8 {
        breaks.extend([Class::Range(0x85, 0x85), Class::Range(0x2028, 0x2029)]);
    }
    let pair = Node::Text { codes: vec![0x0d, 0x0a], fold: false };
    Node::Atomic(Box::new(Node::Choice(vec![pair, Node::Class { class: Class::Union(breaks), fold: false }])))
}

/// A lower bound on the characters that a node takes.
fn min_len(node: &Node) -> usize {
    let lens = node.children().iter().map(min_len);
    match node {
        Node::Text { .. } | Node::Class { .. } | Node::Any { .. } | Node::LineBreak => 1,
        Node::Sequence(_) => lens.sum(),
        Node::Choice(_) | Node::Capture { .. } | Node::Atomic(_) | Node::Repeat { min: 1.., .. } => {
            lens.min().unwrap_or(0)
        }
        _ => 0,
    }
}
