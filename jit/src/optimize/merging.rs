//! Joining paths.

use super::state::{Edge, Variable};
use super::tables::{ObjectKind, VirtualObject};
use super::{Builder, Ended, Flow};
use crate::ir::{BlockId, End, Kinds, Op, Repr, Type, Val};

/// What a block parameter must be able to hold.
#[derive(Clone, Copy, PartialEq)]
pub struct Demand {
    pub ty: Type,
    /// Some input is not tagged, so it pays not to tag the parameter.
    pub untagged: Option<Repr>,
}

impl Demand {
    pub fn join(self, other: Demand, types: fn(Type, Type) -> Type) -> Demand {
        Demand { ty: types(self.ty, other.ty), untagged: self.untagged.or(other.untagged) }
    }

    pub fn repr(self) -> Repr {
        match self.untagged {
            Some(Repr::Word) => Repr::Word,
            Some(_) if self.ty.is(Kinds::FLOAT) => Repr::Float,
            Some(_) if self.ty.is(Kinds::BOOL) => Repr::Bool,
            _ => Repr::Tagged,
        }
    }
}

/// A value for each edge.
type Inputs = smallvec::SmallVec<[Val; 4]>;

/// The values that differ between the edges of one join.
struct Join<'a> {
    edges: &'a [Edge],
    target: BlockId,
    /// For each edge, the arguments of its jump.
    passed: Vec<Vec<Val>>,
    objects: Vec<(Inputs, VirtualObject)>,
}

impl Builder<'_> {
    pub fn demand(&self, value: Val) -> Demand {
        let node = self.node(value);
        let is_float_constant = matches!(node.op, Op::Const(_)) && node.ty.is(Kinds::FLOAT);
        let untagged =
            if is_float_constant { Some(Repr::Float) } else { Some(node.repr).filter(|&repr| repr != Repr::Tagged) };
        Demand { ty: self.type_of(value), untagged }
    }

    pub fn add_phi(&mut self, block: BlockId, demand: Demand) -> Val {
        let phi = self.add_node(Op::Phi, &[], demand.repr(), demand.ty);
        self.built.graph.nodes[phi.index()].block = block;
        self.built.graph.blocks[block.index()].params.push(phi);
        phi
    }

    /// Ends the current block with a jump that passes `values` to the parameters of `target`.
    pub fn jump_with(&mut self, target: BlockId, values: &[Val]) {
        let params = self.built.graph.blocks[target.index()].params.clone();
        let args =
            values.iter().zip(params).map(|(&value, param)| self.convert(value, self.node(param).repr)).collect();
        self.end(End::Jump(target, args));
    }

    pub fn merge_values(&mut self, edges: Vec<Edge>) -> Flow {
        self.merge(edges)?.ok_or(Ended)
    }

    /// Goes on where `edges` meet, with the merged value if they carry one.
    pub fn merge(&mut self, mut edges: Vec<Edge>) -> Flow<Option<Val>> {
        if edges.len() <= 1 {
            return edges.pop().map(|edge| self.resume(edge)).ok_or(Ended);
        }
        edges.iter_mut().for_each(|edge| edge.state.forget_unreachable(edge.value));
        let dominator = edges.iter().fold(edges[0].block, |common, edge| self.dominators.common(common, edge.block));
        let target = self.new_block(dominator);
        self.built.graph.blocks[target.index()].is_cold =
            edges.iter().all(|edge| self.built.graph.blocks[edge.block.index()].is_cold);

        let mut state = edges[0].state.clone();
        state.checkpoint =
            state.checkpoint.filter(|_| edges.iter().all(|edge| edge.state.checkpoint == state.checkpoint));
        state.newest = None;
        for object in edges[0].state.objects.iter() {
            if edges.iter().any(|edge| edge.state.object(object.id).is_some_and(|other| other.kind != object.kind)) {
                self.mark_escaping(object.site);
            }
        }
        state.objects.retain(|id| edges.iter().all(|edge| edge.state.object(id).is_some()));

        let mut join = Join { edges: &edges, target, passed: vec![Vec::new(); edges.len()], objects: Vec::new() };
        let is_alike = |index: usize| {
            edges.iter().all(|edge| edge.state.frames[index].registers.is_shared_with(&state.frames[index].registers))
        };
        for (variable, before) in state.variables_but(is_alike) {
            if edges[1..].iter().all(|edge| edge.state.read(variable) == Some(before)) {
                continue;
            }
            let after = self.join(&mut join, &|_, edge| edge.state.read(variable));
            // A Phi costs a register, which only a variable of the program is worth.
            let is_wanted = !matches!(variable, Variable::Memory(address) if !address.alias.is_variable());
            if after != Some(before) {
                state.write(variable, after.filter(|_| is_wanted));
            }
        }
        let value = self.join(&mut join, &|_, edge| edge.value);
        let Join { passed, objects, .. } = join;
        objects.into_iter().for_each(|(_, object)| state.objects.insert(object));
        for (edge, values) in edges.into_iter().zip(passed) {
            self.resume(edge);
            self.jump_with(target, &values);
        }
        (self.block, self.state) = (target, state);
        Ok(value)
    }

    /// What stands after the join for the value that `read` gives on each edge.
    fn join(&mut self, join: &mut Join, read: &dyn Fn(usize, &Edge) -> Option<Val>) -> Option<Val> {
        let inputs: Inputs = join.edges.iter().enumerate().map(|(at, edge)| read(at, edge)).collect::<Option<_>>()?;
        if inputs.iter().all(|&input| input == inputs[0]) {
            return Some(inputs[0]);
        } else if let Some(object) = self.join_objects(join, &inputs) {
            return Some(object);
        }
        let demands = join.edges.iter().zip(&inputs).map(|(edge, &input)| {
            self.block = edge.block;
            self.demand(input)
        });
        let demand = demands.reduce(|all, one| all.join(one, Type::union))?;
        join.passed.iter_mut().zip(inputs).for_each(|(values, input)| values.push(input));
        Some(self.add_phi(join.target, demand))
    }

    /// One virtual object for those that the edges have made, if they are alike and nothing else stands for them.
    fn join_objects(&mut self, join: &mut Join, inputs: &Inputs) -> Option<Val> {
        let edges = join.edges;
        if let Some((_, object)) = join.objects.iter().find(|(known, _)| known == inputs) {
            return Some(object.id);
        }
        let objects: Vec<_> =
            edges.iter().zip(inputs).map(|(edge, &id)| edge.state.object(id)).collect::<Option<_>>()?;
        let (kind, len) = (objects[0].kind, objects[0].fields.len());
        let site = objects.iter().fold(0u64, |key, object| key.rotate_left(1) ^ object.site);
        let is_taken = |at: usize| {
            edges.iter().all(|edge| edge.state.object(inputs[at]).is_some())
                || join.objects.iter().any(|(known, _)| known[at] == inputs[at])
        };
        if !matches!(kind, ObjectKind::Array | ObjectKind::Plain { .. } | ObjectKind::Unwind { .. })
            || objects.iter().any(|object| object.kind != kind || object.fields.len() != len)
            || (0..edges.len()).any(is_taken)
            || self.plan.escaping.contains(&site)
        {
            return None;
        }
        self.plan.joined.insert(site, objects.iter().map(|object| object.site).collect());
        let id = self.add_node(Op::Virtual, &[], Repr::Tagged, self.node(inputs[0]).ty);
        // It is listed before its fields are joined, as they may lead back to it.
        let place = join.objects.len();
        join.objects.push((inputs.clone(), VirtualObject { id, site, kind, fields: Vec::new() }));
        for index in 0..len {
            let field = self.join(join, &|at, _| Some(objects[at].fields[index]));
            join.objects[place].1.fields.extend(field);
        }
        Some(id)
    }
}
