//! The order of the walk, and every way of leaving an instruction other than falling through.

use super::state::{Edge, FrameState, Registers};
use super::tables::ObjectKind;
use super::{Analysis, Builder, Ended, Flow, MOST_NODES};
use crate::ir::{End, OriginId, Reason, Test, Type, Val};
use crate::runtime::{self, helper};
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::rc::Rc;
use tancho_frontend::{Pc, Reg};
use tancho_interp::profile::{Threaded, seen};
use tancho_vm::{Code, Gc, Value, class, id};

/// Paths are taken up in the order of these keys: a position, then zero for a forward jump to it. A jump back to a
/// loop that was entered in the middle waits at the loop's end instead, with a number that gives the head.
type Waiting = (Pc, Pc);

/// The walk through one frame's iseq.
pub struct Scope {
    pub analysis: Rc<Analysis>,
    /// Identifies the chain of inlined calls that leads here.
    key: u64,
    waiting: BTreeMap<Waiting, Vec<Edge>>,
    /// The loops being built, with their back edges so far.
    open_loops: Vec<(Pc, Vec<Edge>)>,
    returns: Vec<Edge>,
}

impl Builder<'_> {
    pub fn frame(&self) -> &FrameState {
        self.state.frames.last().expect("a frame")
    }

    pub fn frame_mut(&mut self) -> &mut FrameState {
        self.state.frames.last_mut().expect("a frame")
    }

    fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("a scope")
    }

    pub fn profile(&self) -> &'static mut Threaded {
        Threaded::of(self.frame().code)
    }

    pub fn seen(&self) -> u16 {
        self.profile().seen(self.frame().pc)
    }

    /// Identifies the current instruction, in this inlined copy, from one walk to the next.
    pub fn place_key(&self) -> u64 {
        let frame = self.scopes.last().zip(self.state.frames.last()).map(|(scope, frame)| (scope.key, frame.pc));
        foldhash::quality::FixedState::default().hash_one(frame)
    }

    pub fn push_empty_scope(
        &mut self,
        code: Gc<Code>,
        this: Val,
        context: Val,
        env: Option<Val>,
        is_constructor: bool,
    ) {
        let key = self.place_key() ^ code.value().bits();
        self.built.roots.push(code.value());
        let analysis = self.analysis(code);
        self.scopes.push(Scope {
            analysis,
            key,
            waiting: BTreeMap::new(),
            open_loops: Vec::new(),
            returns: Vec::new(),
        });
        let mut registers = Registers::dead(code.register_count);
        registers[..Reg::FIRST_LOCAL.index()].copy_from_slice(&[Some(this), Some(context)]);
        self.state.frames.push(FrameState { code, pc: 0, registers, env, variables: None, is_constructor });
    }

    pub fn push_scope(&mut self, code: Gc<Code>, this: Val, context: Val, params: &[Val], is_constructor: bool) {
        let mut fixed = [&[this, context], params].concat();
        fixed.resize(code.fixed_registers as usize, self.constant(Value::NIL));
        let has_env = code.needs_env || super::scopes::is_open(code);
        let env = has_env.then(|| self.new_object(ObjectKind::Env { code, finished: false }, &fixed));
        self.push_empty_scope(code, this, context, env, is_constructor);
        if env.is_none() {
            self.frame_mut().registers.iter_mut().zip(fixed).for_each(|(register, value)| *register = Some(value));
        }
        self.add_variables();
    }

    /// Walks the innermost frame from `pc` until every path has left it, and returns those that returned.
    pub fn walk_from(&mut self, pc: Pc) -> Vec<Edge> {
        self.go_to(pc);
        self.walk_waiting((0, 0), (Pc::MAX, 0));
        self.scopes.pop().map(|scope| scope.returns).unwrap_or_default()
    }

    fn walk_waiting(&mut self, first: Waiting, last: Waiting) {
        while let Some(key) = self.scope().waiting.range(first..=last).next().map(|(&key, _)| key)
            && self.built.graph.nodes.len() <= MOST_NODES
        {
            let pc = if key.1 == 0 { key.0 } else { Pc::MAX - key.1 };
            let edges = self.scope().waiting.remove(&key).unwrap_or_default();
            let _ = self.merge(edges).and_then(|_| match self.scope().analysis.loop_ends.get(&pc).copied() {
                Some(end) => self.build_loop(pc, end),
                None => self.walk_straight(pc),
            });
        }
    }

    /// Walks one turn of a loop, and returns its back edges.
    pub fn walk_loop_body(&mut self, head: Pc, end: Pc) -> Vec<Edge> {
        let inside = (head + 1, 0)..=(end.max(head + 1), 0);
        // Paths that enter the loop in the middle get a copy of their own, later.
        let outsiders: Vec<_> = self.scope().waiting.extract_if(inside.clone(), |key, _| key.0 <= end).collect();
        self.scope().open_loops.push((head, Vec::new()));
        let _ = self.walk_straight(head);
        if end > head {
            self.walk_waiting(*inside.start(), *inside.end());
        }
        self.scope().waiting.extend(outsiders);
        self.scope().open_loops.pop().map(|open| open.1).unwrap_or_default()
    }

    fn walk_straight(&mut self, mut pc: Pc) -> Flow<()> {
        let (code, analysis) = (self.frame().code, self.scope().analysis.clone());
        loop {
            self.frame_mut().pc = pc;
            self.origin = OriginId(self.built.origins.len() as u32);
            self.built.origins.push((code, pc));
            self.stress()?;
            self.translate(&code.get().iseq.insns[pc as usize])?;
            pc += 1;
            if analysis.is_target[pc as usize] {
                self.go_to(pc);
                return Err(Ended);
            }
        }
    }

    /// Moves an edge's innermost frame to `pc`, and drops what is dead there.
    fn arrive(&self, mut edge: Edge, pc: Pc) -> Edge {
        let analysis = &self.scopes[edge.state.frames.len() - 1].analysis;
        if let Some(frame) = edge.state.frames.last_mut() {
            frame.pc = pc;
            frame.registers.keep(|reg| analysis.is_live_in(pc, reg));
        }
        edge
    }

    fn send_to(&mut self, edge: Edge, pc: Pc) {
        let edge = self.arrive(edge, pc);
        self.scopes[edge.state.frames.len() - 1].waiting.entry((pc, 0)).or_default().push(edge);
    }

    pub fn go_to(&mut self, pc: Pc) {
        let edge = self.edge(None);
        self.send_to(edge, pc);
    }

    /// Goes to `target` unless `condition` holds.
    pub fn go_unless(&mut self, condition: Val, target: Pc) -> Flow<()> {
        self.split(condition, |builder, edge| builder.send_to(edge, target))
    }

    pub fn loop_back(&mut self, head: Pc) -> Flow<()> {
        let edge = self.edge(None);
        let (edge, scope) = (self.arrive(edge, head), self.scope());
        match scope.open_loops.iter_mut().rfind(|open| open.0 == head) {
            Some(open) => open.1.push(edge),
            None => scope.waiting.entry((scope.analysis.loop_ends[&head], Pc::MAX - head)).or_default().push(edge),
        }
        Err(Ended)
    }

    /// `Insn::Switch`. It falls through for values that the table cannot judge.
    pub fn switch(&mut self, value: Val) -> Flow<()> {
        let is_core = |builder: &mut Self, class| builder.assume_core(class, id!("==="));
        if self.seen() == 0
            || ![class::INTEGER, class::SYMBOL, class::STRING].into_iter().all(|class| is_core(self, class))
        {
            return Ok(());
        }
        let table = self.profile().switch_table(self.frame().pc);
        if let Some(constant) = self.known_value(value).filter(|constant| !constant.is_heap()) {
            let Some(target) = table.target(constant) else { return Ok(()) };
            self.go_to(target);
            return Err(Ended);
        }
        let has_symbols = table.immediates.iter().any(|&(key, _)| key & 1 == 0);
        if !table.strings.is_empty()
            || self.seen() & seen::UNUSUAL != 0
            || (has_symbols && table.immediates.iter().any(|&(key, _)| key & 1 == 1))
        {
            let table_address = self.address_of(table, "switch table");
            let target = self.call_leaf(helper!(runtime::switch_target), &[table_address, value], Type::FIXNUM);
            let targets = table
                .immediates
                .iter()
                .map(|case| case.1)
                .chain(table.strings.iter().map(|case| case.1))
                .chain([table.otherwise]);
            let mut cases: Vec<_> = targets.map(|target| (target as u64, target)).collect();
            cases.sort();
            cases.dedup();
            let target = self.untag(target);
            self.jump_table(target, &cases);
            return Ok(());
        }
        let is_expected = self.test(if has_symbols { Test::Symbol } else { Test::Fixnum }, value);
        let mut unexpected = None;
        if self.split(is_expected, |_, edge| unexpected = Some(edge)).is_ok() {
            let value = self.tagged(value);
            let (key, shift) = if has_symbols { (value, 0) } else { (self.untag(value), 1) };
            let cases: Vec<_> =
                table.immediates.iter().map(|&(key, target)| ((key as i64 >> shift) as u64, target)).collect();
            self.jump_table(key, &cases);
            self.go_to(table.otherwise);
        }
        self.resume(unexpected.ok_or(Ended)?);
        Ok(())
    }

    /// Goes on where `key` is none of the cases.
    fn jump_table(&mut self, key: Val, cases: &[(u64, Pc)]) {
        // The cases that have never run then share one snapshot.
        self.exit(Reason::NeverRan);
        let mut blocks = BTreeMap::new();
        let cases = cases
            .iter()
            .map(|&(key, target)| (key, *blocks.entry(target).or_insert_with(|| self.new_block(self.block))))
            .collect();
        let otherwise = self.new_block(self.block);
        self.end(End::Switch(key, cases, otherwise));
        for (target, block) in blocks {
            self.send_to(Edge { block, state: self.state.clone(), value: None }, target);
        }
        self.block = otherwise;
    }

    /// Pops the frames above the first `depth`.
    pub fn pop_frames(&mut self, depth: usize) {
        while self.state.frames.len() > depth {
            let env = self.state.frames.pop().and_then(|frame| frame.env);
            env.into_iter().for_each(|env| self.finish_env(env));
        }
    }

    /// Returns `value` from the frame at `index`.
    pub fn return_from(&mut self, index: usize, value: Val) -> Flow<()> {
        let frame = &self.state.frames[index];
        let mut value = frame.registers[Reg::SELF.index()].filter(|_| frame.is_constructor).unwrap_or(value);
        if index == 0 {
            value = self.tagged(value);
            self.pop_frames(0);
            self.end(End::Return(value));
        } else {
            self.pop_frames(index);
            let edge = self.edge(Some(value));
            self.scopes[index].returns.push(edge);
        }
        Err(Ended)
    }
}
