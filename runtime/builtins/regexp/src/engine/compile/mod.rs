//! From a tree to instructions.

mod characters;
mod groups;
mod repeat;

use super::UNSET;
use super::program::{Inner, Op, Program, Rare};
use crate::characters::Charset;
use crate::syntax::{Node, Parsed, Tree, check_depth};
use characters::Single;
use groups::Groups;
use std::collections::BTreeMap;
use std::rc::Rc;

/// Repetitions and calls are written out up to this many instructions.
const ROOM: usize = 50_000;
/// Only what is written out can have a memo.
const ROOM_WITH_MEMO: usize = 1_000_000;
/// Shorter choices are as quick without a table. Each takes a kilobyte, so a program that is written out gets few.
const FEWEST_TABLED_BRANCHES: usize = 4;
const MOST_TABLED_OPS: usize = 2000;

/// What is remembered before each choice.
#[derive(Clone, Copy)]
enum Remembers {
    Failure,
    /// The same, in a look-ahead that sets groups, where nothing may be skipped.
    FailureInLook,
    /// Also the end of the enclosing look-ahead or atomic group.
    Outcome {
        only_ahead: bool,
    },
}

struct Compiler<'a> {
    program: Program,
    groups: Groups<'a>,
    room: usize,
    memo: Option<Remembers>,
    /// The place of each call that is not written out, and its group.
    calls: Option<Vec<(u32, usize)>>,
    singles: BTreeMap<*const Node, Rc<Single>>,
    looks_behind: bool,
    /// Some literal has matches of different lengths, as "ß" has under `/i`.
    lengths_vary: bool,
}

/// Whether a program with a memo has each call replaced by its group.
pub fn writes_out_calls(tree: &Tree) -> bool {
    let fits = |groups: &Groups| !groups.is_recursive() && groups.size(&tree.root) <= ROOM_WITH_MEMO;
    Groups::of(tree).is_ok_and(|groups| groups.called.is_empty() || fits(&groups))
}

pub fn compile(tree: &Tree, charset: Charset, memoizes: bool) -> Parsed<Program> {
    let root = &tree.root;
    let program = Program {
        ops: Vec::new(),
        lookaheads: Vec::new(),
        slot_count: tree.group_count * 2,
        group_count: tree.group_count,
        memo_count: 0,
        inner_memo_count: 0,
        charset,
        layout: charset.layout(),
        reads_groups: root.contains(&Node::reads_groups),
        has_levels: root.contains(&|node| matches!(node, Node::Backreference { level: Some(_), .. })),
    };
    let mut compiler = Compiler {
        program,
        groups: Groups::of(tree)?,
        room: if memoizes { ROOM_WITH_MEMO } else { ROOM },
        memo: memoizes.then_some(Remembers::Failure),
        calls: None,
        singles: BTreeMap::new(),
        looks_behind: false,
        lengths_vary: false,
    };
    compiler.whole(root)?;
    let mut program = compiler.program;
    program.find_lookaheads();
    program.drop_useless_yields();
    program.fill_choices();
    program.ops.shrink_to_fit();
    Ok(program)
}

impl Compiler<'_> {
    fn here(&self) -> u32 {
        self.program.ops.len() as u32
    }

    fn push(&mut self, op: Op) {
        self.program.ops.push(op);
    }

    fn has_room_for(&self, node: &Node) -> bool {
        self.groups.size(node) <= self.room.saturating_sub(self.program.ops.len())
    }

    fn new_slot(&mut self) -> u32 {
        self.program.slot_count += 1;
        self.program.slot_count as u32 - 1
    }

    /// Room for an instruction whose target is not known yet.
    fn reserve(&mut self) -> u32 {
        self.push(Op::Succeed);
        self.here() - 1
    }

    fn reserve_split(&mut self) -> u32 {
        let next = |count: &mut usize| std::mem::replace(count, *count + 1) as u32;
        let program = &mut self.program;
        program.ops.extend(self.memo.map(|memo| match memo {
            Remembers::Failure | Remembers::FailureInLook => Op::Memo(next(&mut program.memo_count)),
            Remembers::Outcome { only_ahead } => {
                Op::Rare(Rare::InnerMemo { index: next(&mut program.inner_memo_count), only_ahead })
            }
        }));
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

    fn with_memo(&mut self, memo: Option<Remembers>, body: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let outer = std::mem::replace(&mut self.memo, memo);
        body(self).map(|()| self.memo = outer)
    }

    fn whole(&mut self, root: &Node) -> Parsed<()> {
        let has_calls = !self.groups.called.is_empty();
        if has_calls && (self.groups.is_recursive() || self.program.has_levels || !self.has_room_for(root)) {
            self.calls = Some(Vec::new());
            let (_current, free) = (self.new_slot(), self.new_slot());
            self.push(Op::Rare(Rare::Set { slot: free, value: 0 }));
        }
        if self.is_subroutine(0) { self.call(0) } else { self.node(root) }?;
        self.push(Op::Succeed);
        // What follows a subroutine depends on its caller.
        self.memo = None;
        let mut entries = vec![0; self.groups.called.len()];
        for (group, entry) in entries.iter_mut().enumerate() {
            if let Some(node) = self.groups.called[group].filter(|_| self.calls.is_some()) {
                *entry = self.here();
                self.definition(group, node)?;
                self.push(Op::Rare(Rare::Return));
            }
        }
        let calls = self.calls.take().into_iter().flatten();
        calls.for_each(|(at, group)| self.patch(at, Op::Rare(Rare::Call(entries[group]))));
        Ok(())
    }

    fn is_subroutine(&self, group: usize) -> bool {
        self.calls.is_some() && self.groups.called[group].is_some()
    }

    fn call(&mut self, group: usize) -> Parsed<()> {
        let Some(calls) = &mut self.calls else {
            return self.groups.called[group].map_or(Ok(()), |node| self.definition(group, node));
        };
        calls.push((self.program.ops.len() as u32, group));
        self.reserve();
        Ok(())
    }

    fn definition(&mut self, group: usize, node: &Node) -> Parsed<()> {
        let (Node::Capture { body, .. }, 1..) = (node, group) else { return self.node(node) };
        let (start, end) = (group as u32 * 2, group as u32 * 2 + 1);
        let sees_it_open = |inner: &Node| match inner {
            Node::Backreference { groups, .. } => groups.contains(&group),
            Node::Condition { group: tested, .. } => *tested == group,
            _ => inner.is_call() && (self.calls.is_some() || self.program.reads_groups),
        };
        if self.program.has_levels || body.contains(&sees_it_open) {
            let start = self.new_slot();
            self.program.ops.extend([Op::Rare(Rare::Set { slot: end, value: UNSET }), Op::Save(start)]);
            return self.node(body).map(|()| self.push(Op::Rare(Rare::Close { group: group as u32, start })));
        }
        self.push(Op::Save(start));
        self.node(body).map(|()| self.push(Op::Save(end)))
    }

    fn node(&mut self, node: &Node) -> Parsed<()> {
        check_depth()?;
        match node {
            Node::Text { codes, fold } => self.text(codes, *fold),
            Node::Class { .. } | Node::Any { .. } => self.class(node)?,
            Node::Anchor(anchor) => self.push(Op::Anchor(*anchor)),
            Node::Sequence(nodes) => nodes.iter().try_for_each(|node| self.node(node))?,
            Node::Choice(branches) => self.choice(branches, Compiler::node)?,
            Node::Repeat { .. } => self.repeat(node)?,
            &Node::Capture { group, .. } if !self.is_subroutine(group) => self.definition(group, node)?,
            &Node::Capture { group, .. } | &Node::Call(group) => self.call(group)?,
            Node::Atomic(body) => self.atomic(body)?,
            Node::Look { behind, negated, body } => {
                let kind = if *negated { Inner::Refute } else { Inner::Assert };
                if *behind { self.look_behind(kind, body) } else { self.inner(kind, body) }?
            }
            Node::Backreference { groups, level, fold } => {
                let level = level.map(|level| level.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
                self.push(Op::Rare(Rare::Backreference { groups: Rc::new(groups.clone()), level, fold: *fold }))
            }
            Node::Condition { group, branches } => self.condition(*group as u32, branches)?,
            Node::Absent(body) => self.absent(body)?,
            Node::Keep => self.push(Op::Save(0)),
            Node::LineBreak => self.push(self.line_break()),
            Node::Grapheme => self.push(Op::Rare(Rare::Grapheme)),
        }
        Ok(())
    }

    fn choice<T>(&mut self, branches: &[T], compile: fn(&mut Self, &T) -> Parsed<()>) -> Parsed<()> {
        let Some((last, others)) = branches.split_last() else { return Ok(()) };
        if branches.len() >= FEWEST_TABLED_BRANCHES && self.memo.is_none() && self.program.ops.len() < MOST_TABLED_OPS {
            self.push(Op::Choose(Box::default()));
        }
        let mut exits = Vec::new();
        for branch in others {
            let split = self.reserve_split();
            compile(self, branch)?;
            exits.push(self.reserve());
            self.patch_split(split, true);
        }
        compile(self, last)?;
        exits.into_iter().for_each(|exit| self.patch(exit, Op::Jump(self.here())));
        Ok(())
    }

    fn atomic(&mut self, inside: &Node) -> Parsed<()> {
        if let &Node::Repeat { ref body, min, max, greedy: true } = inside
            && let Some(set) = self.char_set(body, false).filter(|_| self.memo.is_none())
        {
            self.push(Op::Run { set, min, max, yields: false });
            return Ok(());
        }
        self.inner(Inner::Atomic, inside)
    }

    fn enclose(&mut self, kind: Inner, body: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let start = self.reserve();
        body(self)?;
        self.push(Op::Leave);
        self.patch(start, Op::Enter { kind, next: self.here() });
        Ok(())
    }

    fn inner(&mut self, kind: Inner, body: &Node) -> Parsed<()> {
        let sets_groups = || body.contains(&|node| matches!(node, Node::Capture { .. } | Node::Call(_) | Node::Keep));
        let memo = self.memo.map(|outer| match (kind, outer) {
            _ if kind == Inner::Refute || !sets_groups() => Remembers::Outcome { only_ahead: false },
            (Inner::Atomic, Remembers::Failure) => Remembers::Outcome { only_ahead: true },
            (Inner::Atomic, _) => outer,
            _ => Remembers::FailureInLook,
        });
        self.enclose(kind, |this| this.with_memo(memo, |this| this.node(body)))
    }

    /// Its length is bounded, so it needs no memo.
    fn look_behind(&mut self, kind: Inner, body: &Node) -> Parsed<()> {
        let outer = std::mem::replace(&mut self.looks_behind, true);
        let branches = |this: &mut Self| this.choice(body.branches(), Compiler::branch_behind);
        self.enclose(kind, |this| this.with_memo(None, branches)).map(|()| self.looks_behind = outer)
    }

    fn branch_behind(&mut self, branch: &Node) -> Parsed<()> {
        let len = self.groups.fixed_len(branch).ok_or("invalid pattern in look-behind")?;
        let back = self.reserve();
        self.lengths_vary = self.calls.is_some() && branch.contains(&Node::is_call);
        self.node(branch)?;
        // No character folds to more than three.
        let (min, max) = if self.lengths_vary { (len.div_ceil(3), len.saturating_mul(3)) } else { (len, len) };
        self.patch(back, Op::Rare(Rare::Back { min, max }));
        self.program.ops.extend((min != max).then_some(Op::Rare(Rare::Rejoin)));
        Ok(())
    }

    /// What its body matches depends on how much of the text it may see, so it has no memo.
    fn absent(&mut self, body: &Node) -> Parsed<()> {
        let start = self.reserve();
        self.with_memo(None, |this| this.node(body))?;
        self.push(Op::Succeed);
        self.patch(start, Op::Rare(Rare::Absent { next: self.here() }));
        Ok(())
    }

    fn condition(&mut self, group: u32, [then, otherwise]: &[Node; 2]) -> Parsed<()> {
        let test = self.reserve();
        self.node(then)?;
        let exit = self.reserve();
        self.patch(test, Op::Rare(Rare::JumpIfUnset { group, target: self.here() }));
        self.node(otherwise)?;
        self.patch(exit, Op::Jump(self.here()));
        Ok(())
    }
}
