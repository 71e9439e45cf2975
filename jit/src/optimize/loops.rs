//! Loops. The head gets a parameter only for what earlier walks saw the body change.
//!
//! A small innermost loop has its first turn peeled off. The guards and loads of that turn then dominate the
//! loop, which is how invariant ones are hoisted.

use super::memory::Alias;
use super::merging::Demand;
use super::state::{Edge, State, Variable};
use super::{Builder, Flow};
use crate::ir::{Op, Repr, Type};
use crate::switches::Optimization;
use foldhash::HashMap;
use tancho_frontend::Pc;

const LARGEST_PEELED: usize = 500;

/// A variable, named in a way that holds from one walk to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name {
    Register(usize, usize),
    Field(u64, usize),
    Memory(Alias),
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Varies(Demand),
    /// The body leaves it unknown.
    Lost,
}

#[derive(Default)]
pub struct LoopPlan {
    changes: HashMap<Name, Change>,
    /// Unknown until the body has been measured.
    peels: Option<bool>,
}

fn name_of(state: &State, variable: Variable) -> Name {
    match variable {
        Variable::Register { frame, index } => Name::Register(frame, index),
        Variable::Field { object, index } => Name::Field(state.object(object).map_or(0, |object| object.site), index),
        Variable::Memory(address) => Name::Memory(address.alias),
    }
}

impl Builder<'_> {
    fn loop_plan(&mut self, key: u64) -> &mut LoopPlan {
        self.plan.loops.entry(key).or_default()
    }

    /// Builds the loop from `head` to `end`. The current path is at its head.
    pub fn build_loop(&mut self, head: Pc, end: Pc) -> Flow<()> {
        let place = self.place_key();
        let copies = self.loop_counts.entry(place).or_default();
        *copies += 1;
        let key = place.wrapping_add(*copies);
        if self.loop_plan(key).peels == Some(true) {
            let edges = self.walk_loop_body(head, end);
            self.merge(edges)?;
        }
        let before = (self.built.graph.nodes.len(), self.loops_built, self.calls_made);
        let has_back_edge = self.build_turns(key, head, end)?;
        // A walk that has supposed something false may have left the body early.
        if self.loop_plan(key).peels.is_none() && (has_back_edge || !self.plan.has_changed) {
            let is_simple = (self.loops_built, self.calls_made) == (before.1, before.2);
            let is_wanted =
                has_back_edge && is_simple && !self.is_quick() && self.request.switches.is_on(Optimization::Peeling);
            let peels = is_wanted && self.built.graph.nodes.len() - before.0 <= LARGEST_PEELED;
            self.loop_plan(key).peels = Some(peels);
            self.plan.has_changed |= peels;
        }
        self.loops_built += has_back_edge as usize;
        Ok(())
    }

    /// Supposes, from the start, that the registers which the body assigns vary.
    fn seed(&mut self, key: u64, head: Pc, end: Pc) {
        let (frame, code) = (self.state.frames.len() - 1, self.frame().code);
        for reg in code.iseq.insns[head as usize..=end as usize].iter().filter_map(|insn| insn.dst()) {
            if let Some(value) = self.frame().registers[reg.index()].filter(|&value| self.node(value).op != Op::Virtual)
            {
                let demand = self.demand(value);
                let demand = Demand { ty: Type { max: Type::FIXNUM.max, ..demand.ty }, ..demand };
                self.loop_plan(key).changes.insert(Name::Register(frame, reg.index()), Change::Varies(demand));
            }
        }
    }

    /// Returns whether the body ever goes round.
    fn build_turns(&mut self, key: u64, head: Pc, end: Pc) -> Flow<bool> {
        self.state.forget_unreachable(None);
        if self.loop_plan(key).peels.is_none() {
            self.seed(key, head, end);
        }
        let header = self.new_block(self.block);
        let (mut inside, mut varying, mut inputs) = (self.state.clone(), Vec::new(), Vec::new());
        for (variable, value) in self.state.variables() {
            let name = name_of(&self.state, variable);
            match self.loop_plan(key).changes.get(&name).copied() {
                Some(Change::Varies(demand)) => {
                    let phi = self.add_phi(header, demand.join(self.demand(value), Type::union));
                    inside.write(variable, Some(phi));
                    varying.push(variable);
                    inputs.push(value);
                }
                Some(Change::Lost) => inside.write(variable, None),
                None => {}
            }
        }
        self.jump_with(header, &inputs);
        (inside.checkpoint, inside.newest) = (None, None);
        (self.block, self.state) = (header, inside.clone());
        self.poll()?;

        let edges = self.walk_loop_body(head, end);
        let has_back_edge = !edges.is_empty();
        for edge in edges {
            if self.check_back_edge(key, &inside, header, edge) {
                let values: Vec<_> = varying.iter().filter_map(|&variable| self.state.read(variable)).collect();
                self.jump_with(header, &values);
            }
        }
        Ok(has_back_edge)
    }

    /// Resumes `edge`, and says whether it meets what the head supposed. If not, the plan learns why.
    fn check_back_edge(&mut self, key: u64, supposed: &State, header: crate::ir::BlockId, edge: Edge) -> bool {
        self.resume(edge);
        let mut agrees = true;
        for object in supposed.objects.iter() {
            if self.state.object(object.id).is_some_and(|now| now.kind != object.kind) {
                self.mark_escaping(object.site);
            }
        }
        for (variable, before) in supposed.variables() {
            let is_phi = self.node(before).op == Op::Phi && self.node(before).block == header;
            let change = match (self.state.read(variable), variable) {
                (Some(now), _) if now == before => continue,
                (Some(now), _) if is_phi && self.fits_phi(before, now) => continue,
                (Some(_), Variable::Memory(address)) if !address.alias.is_variable() => Change::Lost,
                (Some(now), _) => Change::Varies(self.demand(before).join(self.demand(now), Type::widen)),
                // The object was dropped as unreachable, so the loop will not read this.
                (None, Variable::Field { .. }) if !is_phi => continue,
                (None, Variable::Field { object, .. }) => {
                    supposed.object(object).into_iter().for_each(|object| self.mark_escaping(object.site));
                    Change::Lost
                }
                (None, _) => Change::Lost,
            };
            let planned = self.loop_plan(key).changes.entry(name_of(supposed, variable)).or_insert(change);
            *planned = match (*planned, change) {
                (Change::Varies(old), Change::Varies(new)) => Change::Varies(old.join(new, Type::union)),
                _ => Change::Lost,
            };
            agrees = false;
        }
        self.plan.has_changed |= !agrees;
        agrees
    }

    fn fits_phi(&self, phi: crate::ir::Val, value: crate::ir::Val) -> bool {
        let (phi, demand) = (self.node(phi), self.demand(value));
        let would_box = phi.repr == Repr::Tagged && Demand { ty: phi.ty, ..demand }.repr() == Repr::Float;
        phi.ty.contains(demand.ty) && !would_box
    }
}
